//! A number as a program formats it, such as `12,000` or `4.50`.

use super::is_plain_number;

#[derive(Clone, Copy)]
pub(crate) enum Figure {
    /// `toLocaleString()`, in a language that puts commas between thousands.
    Grouped,
    /// `toFixed(decimals)`.
    Fixed(usize),
}

impl Figure {
    /// How the plain `number` shows, unless it would be rounded.
    pub fn show(self, number: &str) -> Option<String> {
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let (whole, fraction) = match self {
            Self::Grouped => {
                (grouped(whole), (fraction.len() <= 3).then_some(fraction.to_owned())?)
            }
            Self::Fixed(decimals) => (
                whole.to_owned(),
                (fraction.len() <= decimals).then(|| format!("{fraction:0<decimals$}"))?,
            ),
        };
        Some(if fraction.is_empty() { whole } else { format!("{whole}.{fraction}") })
    }

    /// The plain number that shows as `text`, if there is one.
    pub fn read(self, text: &str) -> Option<String> {
        let digits = text.replace(',', "");
        let number = if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            &digits
        };
        (is_plain_number(number) && self.show(number)? == text).then(|| number.to_owned())
    }
}

fn grouped(whole: &str) -> String {
    let mut grouped = whole.to_owned();
    let first = usize::from(whole.starts_with('-')) + 1;
    for at in (first..whole.len()).rev().skip(2).step_by(3) {
        grouped.insert(at, ',');
    }
    grouped
}
