//! Rules 5, 12, 16 and 17: turns edits of a text into edits of its source.

use std::ops::Range;

use super::escape::escape;
use super::{
    Dialect, Edit, Form, Host, Scalar, decode, decode_with_map, is_space, markdown, splice,
};

/// The edits of `source` that make the text at `range` read as `edits` would leave it.
///
/// Only the changed words are respelled, unless they need escapes and the text has no entity or
/// wrapping to keep: then a spelling that holds the whole text verbatim is preferred.
pub(crate) fn encode(
    form: Form,
    source: &str,
    range: Range<usize>,
    edits: &[Edit],
) -> Option<Vec<Edit>> {
    if let Form::Markdown(features) = form {
        return Some(vec![markdown::encode(features, (source, true), range, edits)?]);
    }
    let raw = source.get(range.clone())?;
    let wanted = splice(&decode(form, raw), edits);
    let in_place = encode_in_place(form, raw, edits);
    let words = |text: &str| text.trim_matches(is_space).to_owned();
    let holds_wanted = |edits: &[Edit]| splice(raw, edits).contains(&words(&wanted));
    let nothing_to_keep = words(&decode(form, raw)) == words(raw) && !words(raw).contains('\n');
    // A text that is never closed has no quote to replace.
    let is_inside = |edit: &Edit| source.get(edit.range.clone()).is_some();
    let whole = || respell_whole(form, raw, range.clone(), &wanted).filter(is_inside);
    match in_place {
        Some(edits) if nothing_to_keep && !holds_wanted(&edits) => {
            let verbatim = whole().filter(|edit| edit.text.contains(&words(&wanted)));
            Some(verbatim.map_or_else(|| shifted(edits, range.start), |edit| vec![edit]))
        }
        Some(edits) => Some(shifted(edits, range.start)),
        None => whole().map(|edit| vec![edit]),
    }
}

/// Like [`encode`], but the delimiters stay and the edits are relative to `raw`.
pub(crate) fn encode_in_place(form: Form, raw: &str, edits: &[Edit]) -> Option<Vec<Edit>> {
    if let Form::Markdown(features) = form {
        return Some(vec![markdown::encode(features, (raw, false), 0..raw.len(), edits)?]);
    }
    let decoded = decode_with_map(form, raw);
    let wanted = splice(&decoded.text, edits);
    let reads_right = |edits: &Vec<Edit>| {
        let spelled = splice(raw, edits);
        decode(form, &spelled) == wanted
            && (form != Form::Yaml(Scalar::Plain) || is_plain(&spelled, raw))
    };
    let respell = |edit: &Edit| {
        Some(Edit::new(decoded.source_of(&edit.range), escape(form, &edit.text, raw)?))
    };
    // New words can join their neighbours into an entity, as `&` does before `copy;`.
    let respell_all = || respell(&Edit::new(0..decoded.text.len(), wanted.as_str()));
    let words = edits.iter().map(respell).collect::<Option<Vec<_>>>();
    words.filter(reads_right).or_else(|| Some(vec![respell_all()?]).filter(reads_right))
}

/// `text` as it is spelled in `form`, with nothing beside it.
pub(crate) fn escaped(form: Form, text: &str) -> Option<String> {
    Some(splice("", &encode_in_place(form, "", &[Edit::new(0..0, text)])?))
}

/// `text` as a JavaScript string with its quotes, verbatim if some quotes allow that.
pub(crate) fn string_literal(text: &str, preferred: char, host: Host) -> Option<String> {
    let allowed = |quote: &char| match host {
        Host::Directive(outer) => *quote != outer,
        Host::Angular { inline, outer } => ![inline, outer, Some('`')].contains(&Some(*quote)),
        Host::Elixir | Host::Json => *quote == '"',
        Host::Name => *quote != '`',
        _ => true,
    };
    let spell = |quote| Some((quote, escape(Form::String(quote, host), text, "")?));
    let spellings: Vec<_> =
        [preferred, '"', '\'', '`'].into_iter().filter(allowed).filter_map(spell).collect();
    let verbatim = spellings.iter().find(|(_, spelled)| spelled == text);
    let (quote, spelled) = verbatim.or(spellings.first())?;
    Some(format!("{quote}{spelled}{quote}"))
}

/// Writes `wanted` in another form, replacing the delimiters too.
fn respell_whole(form: Form, raw: &str, range: Range<usize>, wanted: &str) -> Option<Edit> {
    let with_quotes = range.start.saturating_sub(1)..range.end + 1;
    let expression = |text: &str, dialect| {
        let host = if dialect == Dialect::Heex { Host::Elixir } else { Host::File };
        Some(format!("{{{}}}", string_literal(text, '"', host)?))
    };
    match form {
        Form::String(quote, host) => {
            Some(Edit::new(with_quotes, string_literal(wanted, quote, host)?))
        }
        Form::Markup(Dialect::Jsx) => {
            // Spaces that both texts have at an edge stay outside the braces.
            let decoded = decode_with_map(form, raw);
            let both = |has: fn(&str) -> bool| usize::from(has(&decoded.text) && has(wanted));
            let lead = both(|text| text.starts_with(' '));
            let trail = both(|text| text.len() > 1 && text.ends_with(' '));
            let source = decoded.source_of(&(lead..decoded.text.len() - trail));
            let text = expression(wanted.get(lead..wanted.len() - trail)?, Dialect::Jsx)?;
            Some(Edit::new(source, text).shifted(range.start))
        }
        Form::Attribute(dialect, quote) => {
            let quoted = |quote: char| {
                (dialect != Dialect::Angular(Some(quote))).then_some(())?;
                let spelled = escape(Form::Attribute(dialect, Some(quote)), wanted, "")?;
                Some(format!("{quote}{spelled}{quote}"))
            };
            let verbatim =
                ['"', '\''].into_iter().filter_map(quoted).find(|text| text.contains(wanted));
            let text = verbatim.or_else(|| match dialect {
                Dialect::Html | Dialect::Vue | Dialect::Eex | Dialect::Angular(_) => quoted('"'),
                _ => expression(wanted, dialect),
            })?;
            Some(Edit::new(if quote.is_some() { with_quotes } else { range }, text))
        }
        Form::Quoted(quote, syntax) => {
            Some(Edit::new(with_quotes, super::template::requoted(syntax, quote, wanted)?))
        }
        Form::Toml { is_multiline: false } => {
            Some(Edit::new(with_quotes, string_literal(wanted, '"', Host::Json)?))
        }
        Form::Yaml(Scalar::Block) => None,
        Form::Yaml(style) => {
            let quoted = |(quote, style)| {
                Some(format!("{quote}{}{quote}", escape(Form::Yaml(style), wanted, "")?))
            };
            let spellings = [('"', Scalar::Double), ('\'', Scalar::Single)].map(quoted);
            let verbatim = spellings.iter().flatten().find(|text| text.contains(wanted));
            let text = verbatim.or(spellings[0].as_ref())?;
            Some(Edit::new(if style == Scalar::Plain { range } else { with_quotes }, text))
        }
        _ => None,
    }
}

/// Whether YAML 1.1 and 1.2 both read `raw`, unquoted, as that string, wherever `old` stood.
fn is_plain(raw: &str, old: &str) -> bool {
    const FLOW: [char; 5] = [',', '[', ']', '{', '}'];
    const WORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    let numeric = |word: &str| word.starts_with(|char: char| char.is_ascii_digit());
    raw.starts_with(char::is_alphanumeric)
        && !raw.ends_with([' ', ':'])
        && (!raw.contains(FLOW) || old.contains(FLOW))
        && ![": ", ":\n", ":\r", " #", "\n#"].iter().any(|marker| raw.contains(marker))
        && !WORDS.iter().any(|word| raw.eq_ignore_ascii_case(word))
        && !raw.split(' ').all(numeric)
        && !is_timestamp(raw)
}

/// Whether YAML 1.1 may read `raw` as a date, with a time and a zone.
fn is_timestamp(raw: &str) -> bool {
    let has_year = raw.split_once('-').is_some_and(|(year, _)| year.parse::<u16>().is_ok());
    has_year && raw.chars().all(|char| char.is_ascii_digit() || "-+:. \tTtZ".contains(char))
}

fn shifted(edits: Vec<Edit>, by: usize) -> Vec<Edit> {
    edits.into_iter().map(|edit| edit.shifted(by)).collect()
}
