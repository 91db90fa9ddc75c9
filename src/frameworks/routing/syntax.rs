//! The two families of syntax in which routers spell a pattern: `[id]` and `:id`.

use super::{Count, Part, Pattern, Segment};

impl Segment {
    /// A file's name with `[id]`, `[[id]]`, `[...path]` or `[id=matcher]` in it.
    pub fn bracketed(mut name: &str) -> Self {
        let mut segment = Self { parts: Vec::new(), count: Count::One };
        while let Some((before, after)) = name.split_once('[') {
            let is_optional = after.starts_with('[');
            let close = if is_optional { "]]" } else { "]" };
            let Some((inside, later)) = after.trim_start_matches('[').split_once(close) else {
                break;
            };
            segment.add_text(before);
            name = later;
            if let Some(char) = escaped(inside) {
                segment.add_text(char.encode_utf8(&mut [0; 4]));
                continue;
            }
            let is_rest = inside.starts_with("...");
            if is_rest {
                segment.count = Count::Any;
            }
            let inside = inside.trim_start_matches('.');
            let (param, test) =
                inside.split_once('=').map_or((inside, None), |(param, test)| (param, Some(test)));
            segment.add_param(param, test, is_optional || is_rest);
        }
        segment.add_text(name);
        segment.settled()
    }

    /// A segment with `:id`, `:id?`, `:id(\d+)`, `:path*`, `*` or `edit?` in it.
    fn with_colons(mut text: &str) -> Self {
        if let Some(name) = text.strip_prefix('*') {
            return Self::param(if name.is_empty() { "*" } else { name }, Count::Any);
        } else if text == "(.*)" {
            return Self::param("*", Count::Any);
        } else if !text.contains(':')
            && let Some(fixed) = text.strip_suffix('?')
        {
            return Self { count: Count::Optional, ..Self::fixed(fixed) };
        }
        // React Router allows `:user-id`, where others read `:from-:to` as two.
        let has_dashes = text.starts_with(':') && text.matches(':').count() == 1;
        let is_in_name =
            |char: char| char.is_alphanumeric() || char == '_' || (char == '-' && has_dashes);
        let mut segment = Self { parts: Vec::new(), count: Count::One };
        while let Some((before, after)) = text.split_once(':') {
            let (name, after) =
                after.split_at(after.find(|c| !is_in_name(c)).unwrap_or(after.len()));
            let (regex, after) = parenthesised(after);
            let modifier = after.chars().next().filter(|char| "?*+".contains(*char));
            let is_wildcard = matches!(regex, Some(".*" | ".+"));
            match modifier {
                Some('+') => segment.count = Count::AtLeastOne,
                _ if is_wildcard || modifier == Some('*') => segment.count = Count::Any,
                _ => {}
            }
            segment.add_text(before);
            // A repeated param's test is for each of its segments.
            let repeated = regex.filter(|_| segment.count != Count::One);
            let repeated = repeated.map(|regex| format!("(?:{regex})(?:/(?:{regex}))*"));
            let test = repeated.as_deref().or(regex).filter(|regex| !regex.is_empty());
            segment.add_param(name, test, matches!(modifier, Some('?' | '*')));
            text = &after[usize::from(modifier.is_some())..];
        }
        segment.add_text(text);
        segment.settled()
    }

    pub fn add_text(&mut self, text: &str) {
        match self.parts.last_mut() {
            _ if text.is_empty() => {}
            Some(Part::Text(last)) => last.push_str(text),
            _ => self.parts.push(Part::Text(text.to_owned())),
        }
    }

    pub fn add_param(&mut self, name: &str, test: Option<&str>, is_optional: bool) {
        let (name, test) = (name.to_owned(), test.map(str::to_owned));
        self.parts.push(Part::Param { name, test, is_optional });
    }

    /// An optional param that is alone takes its whole segment with it.
    pub fn settled(mut self) -> Self {
        if matches!(self.parts[..], [Part::Param { is_optional: true, .. }])
            && self.count == Count::One
        {
            self.count = Count::Optional;
        }
        self
    }
}

impl Pattern {
    pub fn with_colons(path: &str) -> Self {
        let mut depth = 0usize;
        let is_separator = |char| {
            match char {
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            char == '/' && depth == 0
        };
        path.split(is_separator).filter(|text| !text.is_empty()).map(Segment::with_colons).collect()
    }
}

/// The character that SvelteKit's `x+2e` or `u+00e9` stands for.
fn escaped(inside: &str) -> Option<char> {
    let digits = inside.strip_prefix("x+").or_else(|| inside.strip_prefix("u+"))?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

/// What the parentheses at the start of `text` hold, and what follows them.
fn parenthesised(text: &str) -> (Option<&str>, &str) {
    let inside = text.strip_prefix('(').and_then(|rest| {
        let mut depth = 1;
        let end = rest.find(|char| {
            depth += i32::from(char == '(') - i32::from(char == ')');
            depth == 0
        })?;
        Some((Some(&rest[..end]), &rest[end + 1..]))
    });
    inside.unwrap_or((None, text))
}
