//! Tags that open in one branch of a template and close in another.
//!
//! A string is read as markup with each uncertain part by itself, which is right only if every such
//! part closes what it opens. One that does not is joined with its neighbours, once for each way
//! in which its conditions can fall, until the whole does.

use rustc_hash::FxHashSet;

use super::Site;
use crate::eval::{Evaluator, Item, Times, Value};
use crate::ground::Assumption;
use crate::lower::markup::scan::is_balanced;
use crate::text::Form;
use crate::text::markdown::Features;

/// The ways in which a stretch can fall that are followed.
const MOST_WAYS: usize = 16;
/// The end tags after a torn part at which a stretch may end.
const MOST_ENDS: usize = 100;
/// The elements around a torn part that it may close and open again.
const MOST_LEVELS: usize = 3;

#[derive(Clone)]
enum Part<'a> {
    Whole(Item<'a>),
    /// Alternatives, of which some leave tags open or close others.
    Torn {
        options: Vec<Vec<Part<'a>>>,
        is_repeated: bool,
    },
}

/// One way in which a stretch can fall.
#[derive(Clone, Default)]
struct Way<'a> {
    items: Vec<Item<'a>>,
    text: String,
    /// The addresses of the options that it takes.
    choices: Vec<usize>,
    is_repeated: bool,
}

/// What a template's output shows.
pub(super) fn html<'a>(vm: &mut Evaluator<'a>, text: Value<'a>) -> Value<'a> {
    let parts = mended(vm, text);
    let text = joined(vm, &parts);
    vm.html(text)
}

/// The same where the output is Markdown.
pub(super) fn markdown<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, text: Value<'a>) -> Value<'a> {
    let features = site.renderer.markdown().unwrap_or(Features::UNSURE);
    vm.each(text, |vm, text| {
        let mut items = Vec::new();
        flatten(vm, text.once(), &mut items);
        let mut parts = Vec::new();
        for (at, item) in items.iter().enumerate() {
            if item.times == Times::Once && matches!(item.value, Value::Text(_) | Value::Number(..))
            {
                parts.push(*item);
                continue;
            }
            let value = item.value;
            let view = vm
                .lazy(move |vm| vm.each(value, |vm, part| markdown_part(vm, site, part)))
                .times(item.times);
            if is_alone(&items, at) {
                // After a comment Markdown makes no paragraph of the line.
                parts.push(vm.computed("<!---->", 0).once());
            }
            parts.push(view);
        }
        vm.markdown(Value::Concat(vm.slice(&parts)), features)
    })
}

/// A branch or a round is HTML if it starts with a tag, and else more Markdown.
fn markdown_part<'a>(vm: &mut Evaluator<'a>, site: Site<'a>, part: Value<'a>) -> Value<'a> {
    if !matches!(part, Value::Concat(_))
        && part.literal().is_none_or(|text| !matches!(text.form, Form::Template(_)))
    {
        return part;
    }
    let is_html = vm.spellings(part).iter().all(|text| text.trim_start().starts_with('<'));
    if is_html { html(vm, part) } else { markdown(vm, site, part) }
}

/// Whether the item has a line to itself, and so makes blocks of its own.
fn is_alone(items: &[Item], at: usize) -> bool {
    let text = |at: Option<usize>| match at.and_then(|at| items.get(at)).map(|item| item.value) {
        Some(Value::Text(piece)) => piece.text,
        Some(_) => "x",
        None => "\n",
    };
    let (before, after) = (text(at.checked_sub(1)), text(Some(at + 1)));
    before.trim_end_matches(' ').ends_with('\n')
        && after.trim_start_matches(' ').starts_with(['\n', '\r'])
}

/// Adds the parts of a string that is certain, and the others as they are.
fn flatten<'a>(vm: &mut Evaluator<'a>, item: Item<'a>, items: &mut Vec<Item<'a>>) {
    match vm.force(item.value) {
        Value::Null => {}
        Value::Text(piece) if piece.text.is_empty() && piece.literal().is_none() => {}
        Value::Concat(parts) if item.times == Times::Once => {
            vm.nested(|vm| {
                parts.iter().for_each(|part| flatten(vm, *part, items));
                Value::Null
            });
        }
        value => items.push(value.times(item.times)),
    }
}

/// The parts of `text`, with each torn one joined to its neighbours where that makes it whole.
fn mended<'a>(vm: &mut Evaluator<'a>, text: Value<'a>) -> Vec<Part<'a>> {
    let mut items = Vec::new();
    flatten(vm, text.once(), &mut items);
    vm.spend(items.len() / 4);
    let mut parts: Vec<_> = items.into_iter().map(|item| part(vm, item)).collect();
    let mut at = 0;
    while at < parts.len() {
        if matches!(parts[at], Part::Torn { .. })
            && let Some((start, end, whole)) = stretch(vm, &parts, at)
        {
            parts.splice(start..end, [Part::Whole(whole)]);
            at = start;
        }
        at += 1;
    }
    parts
}

fn part<'a>(vm: &mut Evaluator<'a>, item: Item<'a>) -> Part<'a> {
    if item.times == Times::Once && !matches!(item.value, Value::Either(_)) {
        return Part::Whole(item);
    }
    let mut options = Vec::new();
    vm.each(item.value, |vm, option| {
        options.push(mended(vm, option));
        Value::Null
    });
    let is_whole = |option: &Vec<Part>| {
        let items = option
            .iter()
            .map(|part| if let Part::Whole(item) = part { Some(spelling(*item)) } else { None });
        items.collect::<Option<String>>().is_some_and(|text| is_balanced(&text))
    };
    if options.iter().all(is_whole) {
        let options: Vec<_> = options.iter().map(|option| joined(vm, option)).collect();
        return Part::Whole(vm.either(options).times(item.times));
    }
    options.extend((item.times == Times::Maybe).then(Vec::new));
    Part::Torn { options, is_repeated: item.times == Times::Many }
}

/// The markup in an item.
fn spelling(item: Item<'_>) -> &str {
    match item.value {
        Value::Text(piece) if item.times == Times::Once && !piece.is_escaped => piece.text,
        _ => "x",
    }
}

/// The shortest stretch around the torn part at `at` that is whole, with what it shows.
fn stretch<'a>(
    vm: &mut Evaluator<'a>,
    parts: &[Part<'a>],
    at: usize,
) -> Option<(usize, usize, Item<'a>)> {
    let text = |at: usize| if let Part::Whole(item) = parts[at] { spelling(item) } else { "</" };
    let is_end = |end: &usize| text(end - 1).contains("</");
    let mut start = at;
    for _ in 0..=MOST_LEVELS {
        for end in (at + 1..=parts.len()).filter(is_end).take(MOST_ENDS) {
            let Some(ways) = ways(vm, &parts[start..end]) else { break };
            let choices = |ways: &[&Way]| -> FxHashSet<_> {
                ways.iter().flat_map(|way| way.choices.clone()).collect()
            };
            let all: Vec<_> = ways.iter().collect();
            let whole: Vec<_> = ways.iter().filter(|way| is_balanced(&way.text)).collect();
            // A way that opens a tag and does not close it is one that its author has ruled out,
            // provided that each branch has some way that is whole.
            if choices(&whole) == choices(&all) {
                let times =
                    if whole.iter().any(|way| way.is_repeated) { Times::Many } else { Times::Once };
                return Some((start, end, either(vm, &whole).times(times)));
            }
        }
        start = enclosing(vm, parts, start)?;
    }
    None
}

/// The nearest start tag before `at` that is still open there.
fn enclosing(vm: &mut Evaluator, parts: &[Part], at: usize) -> Option<usize> {
    let mut text = String::new();
    for start in (0..at).rev() {
        let Part::Whole(item) = parts[start] else { return None };
        text.insert_str(0, spelling(item));
        let name = text
            .strip_prefix('<')
            .and_then(|tag| tag.split(|char: char| !char.is_alphanumeric()).next());
        if let Some(name) = name.filter(|name| !name.is_empty()) {
            vm.spend(text.len() / 64).then_some(())?;
            if is_balanced(&format!("{text}</{name}>")) {
                return Some(start);
            }
        }
    }
    None
}

/// Each way in which `parts` can fall, unless there are too many.
fn ways<'a>(vm: &mut Evaluator<'a>, parts: &[Part<'a>]) -> Option<Vec<Way<'a>>> {
    let mut found = vec![Way::default()];
    for part in parts {
        match part {
            Part::Whole(item) => {
                for way in &mut found {
                    way.items.push(*item);
                    way.text += spelling(*item);
                }
            }
            Part::Torn { options, is_repeated } => {
                let endings = endings(vm, options, *is_repeated)?;
                (found.len() * endings.len() <= MOST_WAYS).then_some(())?;
                let longer = |way: &Way<'a>| {
                    endings.iter().map(|ending| way.then(ending)).collect::<Vec<_>>()
                };
                found = found.iter().flat_map(longer).collect();
            }
        }
    }
    vm.spend(found.iter().map(|way| way.text.len() / 64).sum()).then_some(found)
}

/// The ways of a torn part. One that is repeated stays by itself in each, as any of its rounds.
fn endings<'a>(
    vm: &mut Evaluator<'a>,
    options: &[Vec<Part<'a>>],
    is_repeated: bool,
) -> Option<Vec<Way<'a>>> {
    let mut endings = Vec::new();
    for option in options {
        for mut way in ways(vm, option)? {
            way.choices.push(std::ptr::from_ref(option).addr());
            endings.push(way);
        }
    }
    if is_repeated {
        let rounds = either(vm, &endings.iter().collect::<Vec<_>>()).times(Times::Many);
        endings.iter_mut().for_each(|way| (way.items, way.is_repeated) = (vec![rounds], true));
    }
    Some(endings)
}

impl<'a> Way<'a> {
    fn then(&self, later: &Self) -> Self {
        Self {
            items: [&self.items[..], &later.items].concat(),
            text: format!("{}{}", self.text, later.text),
            choices: [&self.choices[..], &later.choices].concat(),
            is_repeated: self.is_repeated || later.is_repeated,
        }
    }
}

fn either<'a>(vm: &mut Evaluator<'a>, ways: &[&Way<'a>]) -> Value<'a> {
    let address =
        |way: &Way<'a>| -> Vec<_> { way.items.iter().map(|item| item.value.address()).collect() };
    let mut seen = FxHashSet::default();
    let distinct = ways.iter().filter(|way| seen.insert(address(way)));
    let options: Vec<_> = distinct.map(|way| Value::Concat(vm.slice(&way.items))).collect();
    vm.either(options)
}

/// One string of all `parts`. Where the ways of the torn ones cannot be followed, each is read by
/// itself.
fn joined<'a>(vm: &mut Evaluator<'a>, parts: &[Part<'a>]) -> Value<'a> {
    let first_torn = parts.iter().position(|part| matches!(part, Part::Torn { .. }));
    if first_torn.is_some()
        && let Some(ways) = ways(vm, parts).filter(|ways| ways.iter().all(|way| !way.is_repeated))
    {
        return either(vm, &ways.iter().collect::<Vec<_>>());
    }
    let mut items = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        let item = match part {
            Part::Whole(item) => *item,
            Part::Torn { options, is_repeated } => {
                let options: Vec<_> = options.iter().map(|option| joined(vm, option)).collect();
                let text = vm.either(options);
                let view = vm.lazy(move |vm| vm.html(text));
                view.times(if *is_repeated { Times::Many } else { Times::Once })
            }
        };
        items.push(match first_torn {
            Some(first) if at >= first => {
                vm.assume(Assumption::Closed, item.value).times(item.times)
            }
            _ => item,
        });
    }
    match items[..] {
        [] => Value::Null,
        [Item { value, times: Times::Once }] => value,
        _ => Value::Concat(vm.slice(&items)),
    }
}
