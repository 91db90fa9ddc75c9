//! The files that may ask for a message, or for a field of a data file, by its key.

use crate::ir::{Expr, FileId, Kind, Literal, Property, Tag};
use crate::limits;
use crate::project::{Level, Project};

/// The names under which a catalog keeps a message's text, or one of its plural forms.
const INSIDE_MESSAGES: [&str; 10] =
    ["zero", "one", "two", "few", "many", "other", "plural", "ordinal", "message", "match"];

/// The files of code that may ask for `message`: in a call or a prop, or else anywhere.
pub(crate) fn readers_of(project: &Project, message: &Literal, is_direct: bool) -> Vec<FileId> {
    let Some(key) = Key::of(project, message) else { return Vec::new() };
    let is_code = |file: &FileId| project.language(*file).has_code() && !project.is_catalog(*file);
    let mut files = if key.name.contains(' ') {
        key.spellers(project, is_code)
    } else {
        key.askers(project, is_code, is_direct)
    };
    files.truncate(limits::EXPLORED_FILES);
    files
}

struct Key<'m> {
    name: &'m str,
    /// The key of the object that holds it.
    group: Option<&'m str>,
}

impl<'m> Key<'m> {
    fn of(project: &'m Project, message: &'m Literal) -> Option<Self> {
        let levels = project.levels_of(message.site).into_iter();
        let mut names: Vec<_> = levels
            .filter_map(|level| if let Level::Name(name) = level { Some(name) } else { None })
            .collect();
        names.retain(|name| !name.is_empty());
        let is_inside = |name: &str| INSIDE_MESSAGES.contains(&name) || name.contains('=');
        while project.is_catalog(message.site.file)
            && names.len() > 1
            && names.pop_if(|last| is_inside(last)).is_some()
        {}
        let mut name = names.pop().or(message.key.as_deref())?;
        while let Some((stem, _)) = name.rsplit_once('_').filter(|(_, ending)| is_inside(ending)) {
            name = stem;
        }
        Some(Self { name, group: names.pop() })
    }

    /// A sentence that is its own id has other placeholders in the source than in the catalog.
    fn spellers(&self, project: &Project, is_code: impl Fn(&FileId) -> bool) -> Vec<FileId> {
        const SYNTAX: [&str; 4] = ["plural", "select", "selectordinal", "other"];
        let mut words: Vec<_> = self.name.split(|char: char| !char.is_alphanumeric()).collect();
        words.retain(|word| word.len() > 1 && !SYNTAX.contains(word));
        let longest = words.iter().max_by_key(|word| word.len());
        let has_all = |text: &str| words.iter().all(|word| text.contains(word));
        let files = longest.into_iter().flat_map(|word| project.mentioning(word)).filter(is_code);
        files.filter(|file| project.text(*file).is_ok_and(has_all)).collect()
    }

    fn askers(
        &self,
        project: &Project,
        is_code: impl Fn(&FileId) -> bool,
        is_direct: bool,
    ) -> Vec<FileId> {
        let passes =
            |file: &FileId, test: &dyn Fn(&str) -> bool| project.text(*file).is_ok_and(test);
        let mut files = project.mentioning(self.name);
        // Most files need not be parsed to see that the word is no key in them.
        files.retain(|file| is_code(file) && passes(file, &|text| self.may_be_in(text)));
        // A key such as `title` is everywhere, but its readers name its group too, or lie in it.
        let names_group = |file: &FileId| {
            self.group.is_some_and(|group| {
                passes(file, &|text| {
                    text.split(group).skip(1).any(|rest| self.may_follow_group(rest))
                })
            })
        };
        if files.iter().any(names_group) {
            files.retain(|file| {
                names_group(file)
                    || self.group.is_some_and(|group| project.path(*file).contains(group))
            });
        }
        files.truncate(limits::EXPLORED_FILES);
        project.lower_ahead(&files);
        files.retain(|file| {
            let mut asks = false;
            let module = project.module(*file).into_iter();
            module.for_each(|module| {
                module.walk(&mut |expr| asks = asks || self.is_asked_by(expr, is_direct))
            });
            asks
        });
        files
    }

    fn may_be_in(&self, text: &str) -> bool {
        let is_word = |char: char| char.is_alphanumeric() || char == '_';
        text.match_indices(self.name).any(|(at, name)| {
            !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word)
        })
    }

    fn may_follow_group(&self, rest: &str) -> bool {
        rest.starts_with(['\'', '"', '`', ';', ',', '}', ')', '\n', ' '])
            || rest.trim_start_matches(['?', '.', '/', ':']).starts_with(self.name)
    }

    fn is_asked_by(&self, expr: &Expr, is_direct: bool) -> bool {
        match &expr.kind {
            Kind::Element(element) if !matches!(element.tag, Tag::Html(_)) => {
                element.props.iter().map(Property::value).any(|value| self.is_spelled_by(value))
            }
            // As in `dictionary.menu.open`.
            Kind::Member(owner, name) if name.text() == Some(self.name) => {
                let group = owner.as_member().map(|(_, group)| group).or(owner.name());
                !is_direct || self.group.is_none() || group == self.group
            }
            _ if let Some((name, arguments)) = expr.called() => {
                let first = arguments.first().map(|first| first.field("id").unwrap_or(first));
                name == self.name || first.is_some_and(|first| self.is_spelled_by(first))
            }
            _ => !is_direct && self.is_spelled_by(expr),
        }
    }

    fn is_spelled_by(&self, expr: &Expr) -> bool {
        let text = match &expr.kind {
            Kind::Text(literal) => &literal.value,
            Kind::Fixed(text) => text,
            _ => return false,
        };
        let before = text.trim().strip_suffix(self.name);
        before.is_some_and(|before| before.is_empty() || before.ends_with(['.', ':', '/']))
    }
}
