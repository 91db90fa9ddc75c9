//! Which plural forms a count can pick. The rules are CLDR's, for the languages where they are
//! short. In any other, each form is possible.

use crate::eval::{Evaluator, Value};
use crate::project::base_language;

const ALL: &[&str] = &["zero", "one", "two", "few", "many", "other"];
const WITHOUT_PLURALS: &str = "id ja km ko lo ms my th vi yue zh";
/// Where `one` is for 1 alone.
const LIKE_ENGLISH: &str =
    "az bg ca de el en eo es et eu fi gl hu it ka kk nb nl nn no sq sv sw tr ur uz";
/// Where `one` is for 0 too.
const LIKE_FRENCH: &str = "bn fa fr hi";

/// A count in a language.
#[derive(Clone, Copy)]
pub(crate) struct Count<'l> {
    pub number: Option<u32>,
    language: &'l str,
}

impl<'l> Count<'l> {
    pub fn new<'a>(vm: &mut Evaluator<'a>, count: Value<'a>, language: Option<&'l str>) -> Self {
        vm.note_count(count);
        // Romance languages have a form for millions.
        let number = match vm.force(count) {
            Value::Number(number @ 0.0..1e6, _) if number.fract() == 0.0 => Some(number as u32),
            _ => None,
        };
        Self { number, language: language.map_or("", base_language) }
    }

    /// The forms that it may pick.
    pub fn forms(self, is_ordinal: bool) -> &'static [&'static str] {
        match self.number {
            Some(number) if is_ordinal && self.language == "en" => {
                match (number % 10, number % 100) {
                    (_, 11..=13) => &["other"],
                    (1, _) => &["one"],
                    (2, _) => &["two"],
                    (3, _) => &["few"],
                    _ => &["other"],
                }
            }
            _ if is_ordinal => ALL,
            _ if self.is_in(WITHOUT_PLURALS) => &["other"],
            Some(number) if self.is_in(LIKE_ENGLISH) || self.is_in(LIKE_FRENCH) => {
                let is_one = number == 1 || (number == 0 && self.is_in(LIKE_FRENCH));
                if is_one { &["one"] } else { &["other"] }
            }
            _ => ALL,
        }
    }

    /// Whether only 1 picks the form `one`, so that `4 sheep` is not that form's.
    pub fn is_one_alone(self) -> bool {
        self.is_in(LIKE_ENGLISH)
    }

    fn is_in(self, languages: &str) -> bool {
        languages.split(' ').any(|language| language == self.language)
    }
}
