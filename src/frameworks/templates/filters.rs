//! The engines' own filters and functions for texts, and their conditions.

use super::runtime::{self, Call, call_helper, escaped, safe, syntax_of, unmarked};
use super::{lists, nesting, translations};
use crate::eval::{Arguments, Evaluator, Sink, UseKind, Value, WILD};
use crate::ir::CHILDREN;
use crate::lower::template::MACRO;
use crate::text::Syntax;

/// Those that only make some other text of theirs, or a number. None does anything else with it.
const DERIVES: &str = "\
    abs absolute_url addslashes array_to_sentence_string capitalize_all ceil center cgi_escape cut date \
    date_to_long_string date_to_rfc822 date_to_string date_to_xmlschema divided_by dump escapejs \
    filesizeformat float floatformat floor format indent inspect int intcomma json json_encode jsonify \
    linebreaks number_format number_of_words pluralize relative_url round slug slugify strftime \
    stringformat time times timesince tojson uri_escape url url_encode urlencode urlize wordcount \
    wordwrap yesno";

/// Those that change only spaces, which a browser collapses anyway.
const TRIMS: &str =
    "strip trim lstrip rstrip chomp strip_newlines normalize_whitespace spaceless string";

type Test = fn(&str) -> bool;

/// Those that give a text back as it is, if it passes their test.
const KEEPS: [(&str, Test); 6] = [
    ("strip_html striptags plainify htmlUnescape", |text| !text.contains(['<', '&'])),
    ("smartify emojify", |text| {
        !text.contains(['"', '\'', ':']) && !text.contains("--") && !text.contains("...")
    }),
    ("nl2br newline_to_br linebreaksbr", |text| !text.trim().contains('\n')),
    ("upper upcase", |text| text.to_uppercase() == text),
    ("lower downcase", |text| text.to_lowercase() == text),
    ("title", |text| text.split([' ', '-']).all(is_capitalized)),
];

fn is_capitalized(text: &str) -> bool {
    let mut chars = text.chars();
    chars.next().is_none_or(|first| !first.is_lowercase()) && !chars.any(char::is_uppercase)
}

fn is_among(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|known| known == name)
}

pub(super) fn call<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Option<Value<'a>> {
    let subject = call.at(0);
    Some(match call.name {
        "escape" | "e" | "escape_once" | "xml_escape" | "force_escape" | "forceescape" => {
            escaped(vm, subject)
        }
        "safe" | "raw" => safe(vm, subject),
        "%truthy" => subject,
        "%filled" | "%present" => vm.each(subject, |vm, value| holds(vm, call.name, value)),
        "%returned" => vm.each(subject, |_, result| match result {
            Value::List([returned]) => returned.value,
            _ => call.at(1),
        }),
        "%nothing" => {
            call.values.0.iter().for_each(|value| _ = vm.is_exploring().then(|| vm.force(*value)));
            Value::Null
        }
        "%address" => vm.computed("/", 0),
        "%call" => invoke(vm, call),
        "%method" => method(vm, call),
        "default" | "d" | "default_if_none" => default(vm, call),
        "append" => vm.concat([subject, call.at(1)]),
        "prepend" => vm.concat([call.at(1), subject]),
        "%next" => arithmetic(vm, subject, Value::number(1), |a, b| a + b),
        "%add" | "add" | "plus" => add(vm, subject, call.at(1)),
        "minus" => arithmetic(vm, subject, call.at(1), |a, b| a - b),
        "times" if call.values.0.len() == 2 => arithmetic(vm, subject, call.at(1), |a, b| a * b),
        "modulo" => arithmetic(vm, subject, call.at(1), |a, b| a % b),
        "t" | "translate" if syntax_of(call) == Some(Syntax::Liquid) => {
            translations::liquid(vm, call)
        }
        "markdownify" => nesting::markdown(vm, call.site, subject),
        "remove" | "replace" | "remove_first" | "replace_first" => replace(vm, call),
        "capitalize" | "capfirst" => kept(vm, subject, is_capitalized),
        "truncate" | "truncatechars" | "truncatewords" => truncate(vm, call),
        name if let Some((_, test)) = KEEPS.iter().find(|(names, _)| is_among(names, name)) => {
            let text = if name == "strip_html" || name == "plainify" {
                inline(vm, subject)
            } else {
                subject
            };
            kept(vm, text, test)
        }
        name if is_among(TRIMS, name) => subject,
        name if is_among(DERIVES, name) => derived(vm, call.values.0),
        _ => return None,
    })
}

/// Whether a value counts as true: where only nil and false do not, or nothing that is empty does.
fn holds<'a>(vm: &mut Evaluator<'a>, test: &str, value: Value<'a>) -> Value<'a> {
    let truth = match value {
        Value::Text(_) | Value::Concat(_) | Value::Number(..) if test == "%present" => Some(true),
        Value::List(_) | Value::Object(_) if test == "%filled" => lists::is_filled(vm, value),
        _ => vm.truth(value),
    };
    Value::from_truth(truth)
}

fn default<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Value<'a> {
    // Jinja's keeps an empty value, unless it is told not to.
    let keeps_empty = call.name == "default_if_none"
        || (matches!(syntax_of(call), Some(Syntax::Jinja | Syntax::Nunjucks))
            && call.values.0.len() < 3);
    if keeps_empty {
        return vm.or_default(call.at(0), call.at(1));
    }
    vm.each(call.at(0), |vm, value| match holds(vm, "%filled", value) {
        Value::Bool(true) => value,
        // Hugo's keeps `false`.
        _ if matches!(value, Value::Bool(_)) && syntax_of(call) == Some(Syntax::Go) => value,
        Value::Bool(false) => call.at(1),
        _ => vm.either([value, call.at(1)]),
    })
}

/// `%call(callee, name, …)`: a macro, a function in the site's data, or else the helper `name`.
fn invoke<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Value<'a> {
    let name = vm.known(call.at(1)).unwrap_or_default();
    let values = call.values.0.get(2..).unwrap_or_default();
    vm.each(call.at(0), |vm, callee| match callee {
        Value::Object(_) if let Some(function) = vm.get(callee, MACRO) => {
            vm.call(function, &[&[call.named], values].concat())
        }
        _ if callee.is_function() => vm.call(callee, values),
        _ => call_helper(vm, Call { name, values: Arguments(values), ..call }),
    })
}

/// `%method(owner, name, …)`: a member that can be called, or else the filter of that name.
fn method<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Value<'a> {
    let name = vm.known(call.at(1)).unwrap_or_default();
    let values = call.values.0.get(2..).unwrap_or_default();
    vm.each(call.at(0), |vm, owner| {
        let member = if let Value::Object(_) = owner { vm.member(owner, name) } else { owner };
        match vm.force(member) {
            callee @ (Value::Object(_) | Value::Closure(_) | Value::Native(_)) => invoke(
                vm,
                Call {
                    values: Arguments(vm.slice(&[&[callee, call.at(1)], values].concat())),
                    ..call
                },
            ),
            _ if owner.is_unknown() && values.is_empty() => owner,
            member if member.is_unknown() && syntax_of(call) == Some(Syntax::Go) => {
                derived(vm, values)
            }
            member if member.is_unknown() => {
                runtime::unknown(vm, Call { values: Arguments(values), ..call })
            }
            _ => call_helper(
                vm,
                Call { name, values: Arguments(vm.slice(&[&[owner], values].concat())), ..call },
            ),
        }
    })
}

/// A text that is made of `values` in some way.
pub(super) fn derived<'a>(vm: &mut Evaluator<'a>, values: &[Value<'a>]) -> Value<'a> {
    Value::Unknown(values.iter().fold(0, |taint, value| taint | vm.taint(*value)))
}

/// `text` where a filter leaves it as it is. The new text must pass the same test.
pub(super) fn kept<'a>(
    vm: &mut Evaluator<'a>,
    text: Value<'a>,
    passes: impl Fn(&str) -> bool,
) -> Value<'a> {
    vm.each(text, |vm, text| {
        let taint = vm.taint(text);
        vm.note(taint, UseKind::Inspected);
        let is_text = matches!(text, Value::Text(_) | Value::Concat(_) | Value::Null);
        let is_kept = is_text && vm.spellings(text).iter().all(|spelling| passes(spelling));
        if is_kept { text } else { Value::Unknown(taint) }
    })
}

/// Notes that `text` must not gain any of `marks`, which engines spell in different ways.
pub(super) fn without_new<'a>(vm: &mut Evaluator<'a>, text: Value<'a>, marks: &[&str]) {
    vm.map_pieces(text, &mut |vm, piece| {
        let count = |text: &str| marks.iter().map(|mark| text.matches(mark).count()).sum::<usize>();
        let old = piece.literal().map_or(0, |literal| count(&literal.value));
        for (bit, _) in vm.new_texts(piece.taint).into_iter().filter(|(_, new)| count(new) > old) {
            vm.note(bit, UseKind::Sink(Sink::Markup));
        }
        Value::Null
    });
}

fn truncate<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Value<'a> {
    let Value::Number(most, _) = vm.force(call.at(1)) else { return derived(vm, call.values.0) };
    let length = |text: &str| {
        if call.name == "truncatewords" {
            text.split_whitespace().count()
        } else {
            text.chars().count()
        }
    };
    kept(vm, call.at(0), |text| !text.contains(WILD) && length(text) as f64 <= most)
}

fn replace<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Value<'a> {
    vm.note_sink(call.at(1), Sink::Logic);
    match vm.known(call.at(1)) {
        Some("<p>" | "</p>") => inline(vm, call.at(0)),
        Some(sought) => kept(vm, call.at(0), |text| !text.contains(WILD) && !text.contains(sought)),
        None => derived(vm, call.values.0),
    }
}

/// Rendered Markdown without its paragraph, if that is all of it.
pub(super) fn inline<'a>(vm: &mut Evaluator<'a>, blocks: Value<'a>) -> Value<'a> {
    vm.each(blocks, |vm, blocks| {
        let Value::List([only]) = blocks else { return blocks };
        let content = match vm.force(only.value) {
            Value::Node(node) if node.name == "p" => vm.path(node.props, &[CHILDREN]),
            _ => return blocks,
        };
        match content {
            // It has been read as markup, and must not be read again.
            Value::List([text]) if matches!(text.value, Value::Text(_)) => escaped(vm, text.value),
            content => content,
        }
    })
}

fn add<'a>(vm: &mut Evaluator<'a>, left: Value<'a>, right: Value<'a>) -> Value<'a> {
    let [left, right] =
        [left, right].map(|side| vm.force(side)).map(|side| unmarked(side).unwrap_or(side));
    let is_text = |side: &Value| matches!(side, Value::Text(_) | Value::Concat(_));
    match (left, right) {
        (Value::List(_), _) => vm.call_method(left, "concat", &[right]),
        _ if [left, right].iter().any(is_text) => vm.concat([left, right]),
        _ => arithmetic(vm, left, right, |a, b| a + b),
    }
}

pub(super) fn arithmetic<'a>(
    vm: &mut Evaluator<'a>,
    left: Value<'a>,
    right: Value<'a>,
    work: fn(f64, f64) -> f64,
) -> Value<'a> {
    vm.note_count(left);
    vm.note_count(right);
    match (vm.force(left), vm.force(right)) {
        (Value::Number(left, _), Value::Number(right, _)) => Value::Number(work(left, right), None),
        _ => derived(vm, &[left, right]),
    }
}
