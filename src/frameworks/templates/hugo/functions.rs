//! Hugo's functions, its shortcodes and its translations.

use super::super::runtime::{self, Call, call_helper};
use super::super::{Site, data, filters, lists, nesting};
use super::{context, layers, menus, objects};
use crate::eval::{Arguments, Evaluator, Piece, UseKind, Value};
use crate::ir::{CHILDREN, FileId};
use crate::lower::template::DOT;
use crate::project::stem_of;
use crate::text::{Form, Syntax};

/// Each function that is some other engine's filter, with that filter.
const ALIASES: [(&str, &str); 19] = [
    ("safeHTML", "safe"),
    ("safe.HTML", "safe"),
    ("safeHTMLAttr", "safe"),
    ("htmlEscape", "escape"),
    ("htmlUnescape", "htmlUnescape"),
    ("plainify", "plainify"),
    ("emojify", "emojify"),
    ("chomp", "trim"),
    ("trim", "trim"),
    ("strings.TrimSpace", "trim"),
    ("string", "string"),
    ("upper", "upper"),
    ("lower", "lower"),
    ("title", "title"),
    ("humanize", "capitalize"),
    ("len", "length"),
    ("mod", "modulo"),
    ("merge", "merge"),
    ("split", "split"),
];

pub(super) fn call<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Option<Value<'a>> {
    let Some(name) = call.name.strip_prefix("%go:") else { return method(vm, call) };
    if let Some((_, name)) = ALIASES.iter().find(|(own, _)| *own == name) {
        return Some(call_helper(vm, Call { name, ..call }));
    }
    let (first, count) = (call.at(0), call.values.0.len());
    Some(match name {
        "site" => objects::site_object(vm, call.site),
        "page" => objects::other_page(vm, call.site),
        "hugo" => {
            let site = objects::site_object(vm, call.site);
            vm.extended(Value::State, &[("Data", vm.lazy(move |vm| vm.member(site, "Data")))])
        }
        "markdownify" => objects::rendered(vm, call.site, first),
        "isset" => vm.each(first, |vm, owner| {
            let value = match (owner, vm.known(call.at(1))) {
                (Value::Object(_) | Value::Null, Some(key)) => lists::field(vm, owner, key),
                _ => Value::State,
            };
            Value::from_truth(vm.equal(value, Value::Null).map(|is_missing| !is_missing))
        }),
        "seq" if count == 1 => lists::range(vm, Value::number(1), first),
        "seq" if count == 2 => lists::range(vm, first, call.at(1)),
        "mul" if count == 2 => filters::arithmetic(vm, first, call.at(1), |a, b| a * b),
        "div" if count == 2 => filters::arithmetic(vm, first, call.at(1), |a, b| {
            if a.fract() == 0.0 && b.fract() == 0.0 { (a / b).trunc() } else { a / b }
        }),
        "print" => vm.concat(call.values.0.iter().copied()),
        "printf" => formatted(vm, call),
        "where" if count == 3 => lists::having(vm, first, call.at(1), call.at(2)),
        "where" if matches!(vm.known(call.at(2)), Some("=" | "==" | "eq")) => {
            lists::having(vm, first, call.at(1), call.at(3))
        }
        "sort" if count == 2 => lists::sorted(vm, first, call.at(1)),
        "where" | "sort" | "uniq" | "shuffle" | "intersect" | "collections.Reverse" => {
            lists::some(vm, first)
        }
        "union" | "append" => {
            let all = vm.call_method(vm.list([]), "concat", call.values.0);
            lists::some(vm, all)
        }
        "delimit" => vm.call_method(first, "join", &[call.at(1)]),
        // Hugo's functions give a value, and do nothing else with what they get.
        _ => filters::derived(vm, call.values.0),
    })
}

/// A shortcode, or a method of a list of pages.
fn method<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Option<Value<'a>> {
    if call.name == "%shortcode" {
        return Some(shortcode(vm, call));
    } else if !call.name.starts_with(char::is_uppercase) {
        return None;
    }
    let pages = lists::some(vm, call.at(0));
    Some(match call.name {
        "ByWeight" => menus::by_weight(vm, call.at(0)),
        "Reverse" | "Limit" | "Related" => pages,
        name if name.starts_with("By") => pages,
        name if name.starts_with("GroupBy") => {
            vm.many(vm.extended(Value::State, &[("Pages", pages)]))
        }
        _ => filters::derived(vm, call.values.0),
    })
}

/// `printf`, where each verb shows its value as it is.
fn formatted<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Value<'a> {
    let Value::Text(format) = vm.force(call.at(0)) else {
        return filters::derived(vm, call.values.0);
    };
    let (mut parts, mut done) = (Vec::new(), 0);
    for (index, (at, _)) in format.text.match_indices('%').enumerate() {
        if !format.text[at + 1..].starts_with(['s', 'v', 'd']) {
            return filters::derived(vm, call.values.0);
        }
        parts.extend([vm.part(format, done..at, Form::Plain), call.at(index + 1)]);
        done = at + 2;
    }
    vm.note(format.taint, UseKind::Inspected);
    parts.push(vm.part(format, done..format.text.len(), Form::Plain));
    vm.concat(parts)
}

/// `%shortcode(name, inner, is_markdown, scope)`.
fn shortcode<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Value<'a> {
    let (name, inner) = (vm.known(call.at(0)).unwrap_or_default(), call.at(1));
    let Some(file) = call.site.renderer.find(call.site, "shortcode", name, call.from).pop() else {
        return match (name, vm.force(inner)) {
            ("ref" | "relref", _) => vm.computed("/", 0),
            (_, Value::Null) => vm.node("", Some(Value::UNKNOWN), call.named),
            _ => {
                let content = nesting::markdown(vm, call.site, inner);
                vm.node("", Some(Value::UNKNOWN), vm.extended(call.named, &[(CHILDREN, content)]))
            }
        };
    };
    let get = vm.native(move |vm, arguments| vm.index(call.named, arguments.at(0)));
    let is_named = vm.get(call.named, "0").is_none();
    let fields = [
        ("Get", get),
        ("Params", call.named),
        ("IsNamedParams", Value::Bool(is_named)),
        ("Inner", inner),
        ("InnerDeindent", inner),
        ("Page", vm.lazy(move |vm| vm.member(call.at(3), DOT))),
        ("Site", objects::site_object(vm, call.site)),
    ];
    let text = runtime::text_of(vm, file, context(vm, vm.extended(Value::State, &fields)));
    if vm.truth(call.at(2)) == Some(true) { text } else { nesting::html(vm, text) }
}

/// `%hugo_i18n(key, options)`: the message in the language of the page.
pub(in super::super) fn translate<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    _: FileId,
    arguments: Arguments<'a>,
) -> Value<'a> {
    let language = objects::language(vm, site);
    let mut files = Vec::new();
    for layer in layers(site) {
        let all = site.files(&format!("{layer}i18n/"));
        // Without a page, the uses of a message in any language are sought.
        let is_wanted = |(file, name): &(FileId, &str)| {
            vm.holds_watched(*file) || stem_of(name).eq_ignore_ascii_case(language)
        };
        files.extend(all.filter(is_wanted).map(|(file, _)| file));
    }
    files.sort_by_key(|file| !vm.holds_watched(*file));
    let mut message = Value::Null;
    for file in files.into_iter().rev() {
        let catalog = data::value_of(vm, file);
        let found = look_up(vm, catalog, arguments.at(0));
        message = vm.or_default(found, message);
    }
    vm.each(message, |vm, message| match message {
        Value::Text(piece) => with_holes(vm, piece),
        Value::Null => Value::State,
        _ => message,
    })
}

/// A catalog is a table or a list of ids. A message is a text or a table of its plural forms.
fn look_up<'a>(vm: &mut Evaluator<'a>, catalog: Value<'a>, key: Value<'a>) -> Value<'a> {
    let message = if let Value::List(_) = vm.force(catalog) {
        let id = vm.computed("id", 0);
        let entries = lists::having(vm, catalog, id, key);
        let entry = vm.index(entries, Value::number(0));
        vm.member(entry, "translation")
    } else {
        match vm.known(key) {
            Some(key) => lists::at_path(vm, catalog, key),
            None => Value::State,
        }
    };
    vm.each(message, |vm, message| match message {
        Value::Object(_) => {
            let forms: Vec<_> = ["zero", "one", "two", "few", "many", "other"]
                .iter()
                .filter_map(|form| vm.get(message, form))
                .collect();
            vm.either(forms)
        }
        _ => message,
    })
}

/// A message is a template itself. Its actions are unknown.
fn with_holes<'a>(vm: &mut Evaluator<'a>, message: &'a Piece<'a>) -> Value<'a> {
    let form = Form::Template(Syntax::Go);
    let (mut parts, mut done) = (Vec::new(), 0);
    while let Some(start) = message.text[done..].find("{{").map(|offset| done + offset) {
        parts.extend([vm.part(message, done..start, form), Value::State]);
        done = message.text[start..]
            .find("}}")
            .map_or(message.text.len(), |offset| start + offset + 2);
    }
    parts.push(vm.part(message, done..message.text.len(), form));
    vm.concat(parts)
}
