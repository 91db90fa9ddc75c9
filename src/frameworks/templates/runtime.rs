//! The functions that `lower/template/` makes up: includes, blocks, loops and escaping.

use super::{Site, filters, lists, nesting, translations};
use crate::eval::{Arguments, Evaluator, Item, Piece, Sink, Times, Value, WILD};
use crate::ir::{CHILDREN, FileId};
use crate::lower::Language;
use crate::lower::template::{ARGUMENTS, BLOCKS, RENDER, SCOPE, STOP, TEXT};
use crate::text::Syntax;

/// A call of a filter, a function or a tag.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub site: Site<'a>,
    pub from: FileId,
    pub name: &'a str,
    /// A filter's subject is the first.
    pub values: Arguments<'a>,
    /// The object of named arguments.
    pub named: Value<'a>,
}

impl<'a> Call<'a> {
    pub fn at(self, index: usize) -> Value<'a> {
        self.values.at(index)
    }
}

/// A function that is told the site and the template that call it.
type Intrinsic = for<'a> fn(&mut Evaluator<'a>, Site<'a>, FileId, Arguments<'a>) -> Value<'a>;

pub(super) fn global<'a>(vm: &mut Evaluator<'a>, name: &str, from: FileId) -> Option<Value<'a>> {
    let function: Intrinsic = match name {
        "%helper" => helper,
        "%include" => include,
        "%extend" => extend,
        "%block" => block,
        "%loop" => |vm, _, _, arguments| repeat(vm, arguments),
        "%markup" => |vm, _, _, arguments| nesting::html(vm, arguments.at(0)),
        "%template_view" => |vm, site, from, _| site.view(vm, from, site.is_page(from)),
        "%gettext" => translations::gettext,
        "%rails_t" => translations::rails,
        "%laravel_t" => translations::laravel,
        "%symfony_trans" => translations::symfony,
        "%hugo_i18n" => super::hugo::translate,
        _ => return None,
    };
    // Finding the site anew for each call would be slow.
    let key = format!("{name}:{}", from.0);
    Some(vm.memo(&key, |vm| match Site::of(vm.world.project, from) {
        Some(site) => vm.native(move |vm, arguments| function(vm, site, from, arguments)),
        None => Value::UNKNOWN,
    }))
}

fn helper<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    from: FileId,
    arguments: Arguments<'a>,
) -> Value<'a> {
    let name = vm.known(arguments.at(0)).unwrap_or_default();
    let values = Arguments(arguments.0.get(2..).unwrap_or_default());
    call_helper(vm, Call { site, from, name, values, named: arguments.at(1) })
}

pub(super) fn call_helper<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Value<'a> {
    let own = call.site.renderer.helper(vm, call);
    own.or_else(|| filters::call(vm, call))
        .or_else(|| lists::call(vm, call))
        .unwrap_or_else(|| unknown(vm, call))
}

/// What code that is not read makes of its arguments. It may show a block that it is given.
pub(super) fn unknown<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Value<'a> {
    let mut block = None;
    let mut given = call.values.0.to_vec();
    for (field, _) in vm.fields(call.named).known {
        match field.name {
            CHILDREN => block = Some(field.value),
            _ => given.push(field.value),
        }
    }
    if vm.is_exploring() {
        vm.call(Value::UNKNOWN, &given);
    }
    block.map_or(Value::UNKNOWN, |block| wrapped(vm, block))
}

/// A template that is not in the project, around `text`.
pub(super) fn wrapped<'a>(vm: &mut Evaluator<'a>, text: Value<'a>) -> Value<'a> {
    let content = vm.lazy(move |vm| nesting::html(vm, text));
    vm.node("", Some(Value::UNKNOWN), vm.object(&[(CHILDREN, content)]))
}

/// The start of a page's `content`, in a list of pages.
pub(super) fn excerpt<'a>(vm: &Evaluator<'a>, content: Value<'a>) -> Value<'a> {
    vm.lazy(move |vm| wrapped(vm, content))
}

pub(super) fn syntax_of(call: Call) -> Option<Syntax> {
    match call.site.project.language(call.from) {
        Language::Template { syntax, .. } => Some(syntax),
        _ => None,
    }
}

/// Runs a template under those whose blocks are in `derived`. It gives [`TEXT`] and [`SCOPE`].
pub(super) fn render<'a>(
    vm: &mut Evaluator<'a>,
    file: FileId,
    scope: Value<'a>,
    derived: Value<'a>,
) -> Value<'a> {
    match vm.export(file, RENDER) {
        Some(template) => vm.call(template, &[scope, derived]),
        // A document without code, or a file that cannot be read.
        None if vm.world.module(file).is_some() => {
            let view = vm.node("", Some(Value::Module(file)), Value::Null);
            vm.object(&[(TEXT, view), (SCOPE, scope)])
        }
        None => Value::UNKNOWN,
    }
}

pub(super) fn text_of<'a>(vm: &mut Evaluator<'a>, file: FileId, scope: Value<'a>) -> Value<'a> {
    let rendered = render(vm, file, scope, Value::Null);
    vm.member(rendered, TEXT)
}

/// The output of a document, as HTML.
pub(super) fn content_of<'a>(vm: &mut Evaluator<'a>, file: FileId, scope: Value<'a>) -> Value<'a> {
    let text = text_of(vm, file, scope);
    match (vm.world.project.language(file), Site::of(vm.world.project, file)) {
        (Language::Template { is_markdown: true, .. }, Some(site)) => {
            nesting::markdown(vm, site, text)
        }
        _ => text,
    }
}

/// What `run` gives for each template that `name` may mean, and for one that is missing.
fn each_named<'a>(
    vm: &mut Evaluator<'a>,
    find: impl Fn(&str) -> Vec<FileId>,
    name: Value<'a>,
    run: impl Fn(&mut Evaluator<'a>, Option<FileId>) -> Value<'a>,
) -> Value<'a> {
    vm.note_sink(name, Sink::Lookup);
    let mut files = Vec::new();
    for name in vm.spellings(name) {
        let found = if name.contains(WILD) { Vec::new() } else { find(&name) };
        files.extend(found.is_empty().then_some(None));
        files.extend(found.into_iter().map(Some));
    }
    files.sort_unstable();
    files.dedup();
    let results: Vec<_> = files.into_iter().map(|file| run(vm, file)).collect();
    vm.either(results)
}

/// `%include(kind, name, scope, arguments)`.
fn include<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    from: FileId,
    arguments: Arguments<'a>,
) -> Value<'a> {
    let (kind, given) = (vm.known(arguments.at(0)).unwrap_or_default(), arguments.at(3));
    let scope = vm.extended(vm.merged(&[arguments.at(2), given]), &[(ARGUMENTS, given)]);
    let find = |name: &str| site.renderer.find(site, kind, name, from);
    each_named(vm, find, arguments.at(1), |vm, file| match file {
        Some(file) => render(vm, file, scope, Value::Null),
        None => {
            // A package's component may show its slot, and its caption.
            let slot = vm.member(given, "slot");
            let content = vm.lazy(move |vm| nesting::html(vm, slot));
            let props = vm.extended(given, &[("slot", Value::Null), (CHILDREN, content)]);
            let text = if kind == "component" {
                vm.node("", Some(Value::UNKNOWN), props)
            } else {
                Value::UNKNOWN
            };
            vm.extended(Value::UNKNOWN, &[(TEXT, text)])
        }
    })
}

/// `%extend(name, scope, chain)`.
fn extend<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    from: FileId,
    arguments: Arguments<'a>,
) -> Value<'a> {
    let (scope, chain) = (arguments.at(1), arguments.at(2));
    let find = |name: &str| site.renderer.find(site, "layout", name, from);
    each_named(vm, find, arguments.at(0), |vm, file| match file {
        Some(file) => render(vm, file, scope, chain),
        None => vm.extended(
            Value::UNKNOWN,
            &[(TEXT, vm.lazy(move |vm| blocks_anywhere(vm, chain, scope)))],
        ),
    })
}

/// A layout that is not in the project, which may show any of the blocks in any place.
pub(super) fn blocks_anywhere<'a>(
    vm: &mut Evaluator<'a>,
    chain: Value<'a>,
    scope: Value<'a>,
) -> Value<'a> {
    let layers = vm.items(chain);
    let all = vm.merged(&layers.iter().map(|layer| layer.value).collect::<Vec<_>>());
    let mut slots = Vec::new();
    for (block, _) in vm.fields(all).known {
        let view = vm.lazy(move |vm| {
            let text = show_block(vm, layers, block.name, scope, chain, Value::UNKNOWN);
            nesting::html(vm, text)
        });
        slots.push((vm.intern(&format!("#{}", block.name)), view));
    }
    vm.node("", Some(Value::UNKNOWN), vm.object(&slots))
}

/// `%block(chain, name, scope, [default])`.
fn block<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    from: FileId,
    arguments: Arguments<'a>,
) -> Value<'a> {
    let Some(name) = vm.known(arguments.at(1)) else { return Value::UNKNOWN };
    let (chain, scope) = (arguments.at(0), arguments.at(2));
    let missing = vm.lazy(move |vm| {
        if let [default] = vm.items(arguments.at(3)) {
            return default.value;
        }
        // Go's templates can call those that any other file defines.
        let file = site.renderer.find(site, "block", name, from).pop();
        let Some(blocks) = file.and_then(|file| vm.export(file, BLOCKS)) else {
            return Value::UNKNOWN;
        };
        show_block(vm, vm.items_of([blocks]), name, scope, vm.list([blocks]), Value::UNKNOWN)
    });
    let layers = vm.items(chain);
    show_block(vm, layers, name, scope, chain, missing)
}

/// The first block of that name in `layers`, which is given the next to show in its turn.
fn show_block<'a>(
    vm: &mut Evaluator<'a>,
    layers: &'a [Item<'a>],
    name: &'a str,
    scope: Value<'a>,
    chain: Value<'a>,
    missing: Value<'a>,
) -> Value<'a> {
    let Some((layer, later)) = layers.split_first() else { return missing };
    let replaced = vm.lazy(move |vm| show_block(vm, later, name, scope, chain, missing));
    match vm.get(layer.value, name) {
        // A template that is run by itself has no others above it.
        Some(block) if layer.times == Times::Once => vm.call(block, &[scope, replaced, chain]),
        _ => replaced,
    }
}

/// `%loop(over, variables, round)`: runs the rounds in order, each with the variables of the last.
fn repeat<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    vm.each(arguments.at(0), |vm, over| {
        let rounds = lists::keyed(vm, over);
        let is_counted = rounds.iter().all(|(item, _)| item.times == Times::Once);
        let length = if is_counted { Value::number(rounds.len()) } else { Value::State };
        let (mut carried, mut texts) = (arguments.at(1), Vec::new());
        let (mut least, mut is_placed) = (Times::Once, true);
        for (at, (item, key)) in rounds.into_iter().enumerate() {
            is_placed &= item.times != Times::Many;
            let index = if is_placed { Value::number(at) } else { Value::State };
            is_placed &= item.times == Times::Once;
            let times = item.times.max(least);
            if times == Times::Many {
                carried = vm.map_values(carried, |vm, value| {
                    vm.lazy(move |vm| vm.either([value, Value::State]))
                });
            }
            let given = [key.unwrap_or(index), index, length, carried];
            let round = vm.lazy(move |vm| {
                vm.each(item.value, |vm, value| {
                    vm.call(arguments.at(2), &[&[value][..], &given].concat())
                })
            });
            texts.push(vm.lazy(move |vm| vm.member(round, TEXT)).times(times));
            carried = after_round(vm, carried, round, times);
            match vm.get(carried, STOP).map_or(Some(false), |stop| vm.truth(stop)) {
                Some(true) => break,
                Some(false) => {}
                None => least = Times::Maybe,
            }
        }
        vm.object(&[(TEXT, Value::Concat(vm.slice(&texts))), (SCOPE, carried)])
    })
}

/// The variables of `before` once a round has run `times`.
fn after_round<'a>(
    vm: &mut Evaluator<'a>,
    before: Value<'a>,
    round: Value<'a>,
    times: Times,
) -> Value<'a> {
    let mut variables = Vec::new();
    for (old, _) in vm.fields(before).known {
        let value = vm.lazy(move |vm| {
            let new = vm.path(round, &[SCOPE, old.name]);
            if times == Times::Once { new } else { vm.either([old.value, new]) }
        });
        variables.push((old.name, value));
    }
    vm.object(&variables)
}

/// `text` with the mark that it is HTML already: an empty text that is escaped.
pub(super) fn safe<'a>(vm: &mut Evaluator<'a>, text: Value<'a>) -> Value<'a> {
    let mark = vm.computed("", 0);
    let mark = escaped(vm, mark);
    vm.each(text, |vm, text| match text {
        Value::Text(_) | Value::Concat(_) => vm.concat([mark, text]),
        _ => text,
    })
}

/// `text` as the engine shows it where it escapes all that is not marked safe.
pub(super) fn escaped<'a>(vm: &mut Evaluator<'a>, text: Value<'a>) -> Value<'a> {
    vm.each(text, |vm, text| match text {
        Value::Text(piece) => Value::Text(vm.alloc(Piece { is_escaped: true, ..piece.clone() })),
        _ if unmarked(text).is_some() => text,
        Value::Concat(parts) => {
            let escape = |part: &Item<'a>| escaped(vm, part.value).times(part.times);
            let parts: Vec<_> = parts.iter().map(escape).collect();
            Value::Concat(vm.slice(&parts))
        }
        // Each engine has a way of its own to print a list or an object.
        Value::Object(_) | Value::Bool(_) => Value::UNKNOWN,
        _ => text,
    })
}

/// The text under the mark of [`safe`], if it has one.
pub(super) fn unmarked(text: Value) -> Option<Value> {
    let Value::Concat([Item { value: Value::Text(mark), .. }, text]) = text else { return None };
    (mark.is_escaped && mark.text.is_empty()).then_some(text.value)
}
