//! Elements that a framework's model knows only as a style sheet would: by a class or an id.

use super::value::Value;
use super::{Element, Evaluator};

/// The prop that holds such an element's selector: `li`, `nav.menu`, `h1#top`, or several with
/// commas between them. A class that ends in `_` is the start of a CSS module's.
pub(crate) const SELECTOR: &str = "%selector";

/// The prop of a kit's box that holds a word of its own class, as `col` is of `el-col` and `col-md-4`.
pub(super) const CLASS_WORD: &str = "%word";

#[derive(Clone, Copy)]
pub(crate) struct Selector<'a>(&'a str);

impl<'a> Evaluator<'a> {
    pub fn class_word(&mut self, element: &Element<'a>) -> Option<&'a str> {
        self.get(element.props, CLASS_WORD).and_then(|word| self.known(word))
    }

    pub fn selector(&mut self, element: &Element<'a>) -> Option<Selector<'a>> {
        // It is written first, so that no other element's props need be searched.
        let Value::Object([_, super::Entry::Field(first), ..]) = element.props else { return None };
        (first.name == SELECTOR).then(|| self.known(first.value).map(Selector))?
    }
}

impl Selector<'_> {
    /// Whether it asks for more than a tag.
    pub fn has_names(self) -> bool {
        self.0.contains(['.', '#'])
    }

    pub fn selects(self, tag: &str, id: Option<&str>, classes: &[String]) -> bool {
        let has_class = |own: &str| {
            classes.iter().any(|seen| seen == own || (own.ends_with('_') && seen.starts_with(own)))
        };
        self.0.split(',').any(|selector| {
            let (own_tag, name) =
                selector.split_at(selector.find(['.', '#']).unwrap_or(selector.len()));
            let has_name = match name.split_at_checked(1) {
                Some(("#", own)) => id == Some(own),
                Some((_, own)) => has_class(own),
                None => true,
            };
            has_name && (own_tag.is_empty() || own_tag == tag)
        })
    }
}
