//! Hugo's menus.

use super::super::{Site, lists};
use super::objects::{page, pages, params, setting};
use crate::eval::{Evaluator, Sink, Times, UseKind, Value};

/// The menus in the settings, with the pages that add themselves to them.
pub(super) fn menus<'a>(vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
    let mut entries: Vec<(&str, Value)> = Vec::new();
    for key in ["menu", "menus"] {
        let declared = setting(vm, site, key);
        for (menu, _) in vm.fields(declared).known {
            entries.extend(vm.items(menu.value).iter().map(|entry| (menu.name, entry.value)));
        }
        for own in pages(vm, site) {
            let data = params(vm, own);
            let joined = vm.path(data, &[key]);
            if let Value::Null = joined {
                continue;
            }
            let object = page(vm, site, own);
            let made = [("name", "LinkTitle"), ("weight", "Weight")]
                .map(|(name, field)| (name, vm.member(object, field)));
            let made = vm.object(&made);
            let names = vm.call_method(vm.list([]), "concat", &[joined]);
            let names: Vec<_> =
                vm.items(names).iter().filter_map(|name| vm.known(name.value)).collect();
            entries.extend(names.into_iter().map(|name| (name, made)));
            if let Value::Object(_) = joined {
                let menus = vm.fields(joined).known;
                entries.extend(
                    menus.iter().map(|(menu, _)| (menu.name, vm.merged(&[made, menu.value]))),
                );
            }
        }
    }
    let entries: Vec<_> =
        entries.into_iter().map(|(menu, value)| Entry::new(vm, menu, value)).collect();
    let entries = vm.slice(&entries);
    let menus: Vec<_> = entries
        .iter()
        .map(|entry| (entry.menu, vm.lazy(move |vm| menu(vm, entries, entry.menu, Value::Null))))
        .collect();
    vm.object(&menus)
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    menu: &'a str,
    value: Value<'a>,
    parent: Value<'a>,
    /// The parent's name, or `None` at the top.
    above: Option<&'a str>,
}

impl<'a> Entry<'a> {
    fn new(vm: &mut Evaluator<'a>, menu: &'a str, value: Value<'a>) -> Self {
        let parent = lists::field(vm, value, "parent");
        Self { menu, value, parent, above: vm.known(parent) }
    }
}

/// The entries of the menu `name` below `parent`.
fn menu<'a>(
    vm: &mut Evaluator<'a>,
    entries: &'a [Entry<'a>],
    name: &'a str,
    parent: Value<'a>,
) -> Value<'a> {
    let (above, mut own) = (vm.known(parent), Vec::new());
    for entry in entries.iter().filter(|entry| (entry.menu, entry.above) == (name, above)) {
        let [identifier, label] =
            ["identifier", "name"].map(|key| lists::field(vm, entry.value, key));
        vm.note_sink(parent, Sink::Lookup);
        vm.note_sink(entry.parent, Sink::Lookup);
        let key = vm.or_default(identifier, label);
        let children = vm.lazy(move |vm| {
            if vm.known(key).is_none() { vm.list([]) } else { menu(vm, entries, name, key) }
        });
        let has_children = vm.native(move |vm, _| {
            let children = vm.force(children);
            Value::from_truth(lists::is_filled(vm, children))
        });
        let made = [
            ("Children", vm.constant(children)),
            ("HasChildren", has_children),
            ("URL", Value::State),
            ("Page", Value::State),
        ];
        own.push(vm.extended(entry.value, &made));
    }
    by_weight(vm, vm.list(own))
}

/// Menu entries by their weights, with those that have none last, and then by their names.
pub(super) fn by_weight<'a>(vm: &mut Evaluator<'a>, list: Value<'a>) -> Value<'a> {
    let Value::List(items) = vm.force(list) else { return lists::some(vm, list) };
    let mut ranked = Vec::new();
    for item in items {
        if item.times == Times::Many {
            return vm.shuffled(items);
        }
        let [weight, name] = ["weight", "name"].map(|key| lists::field(vm, item.value, key));
        let weight = match vm.force(weight) {
            Value::Number(0.0, _) | Value::Null => i64::MAX,
            Value::Number(weight, _) => weight as i64,
            _ => return vm.shuffled(items),
        };
        ranked.push(((weight, vm.known(name).map(str::to_lowercase)), name, *item));
    }
    ranked.sort_by(|one, other| one.0.cmp(&other.0));
    for peers in ranked.chunk_by(|one, other| one.0.0 == other.0.0).filter(|peers| peers.len() > 1)
    {
        if peers[0].0.1.is_none() || peers.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return vm.shuffled(items);
        }
        let taint = peers.iter().fold(0, |taint, (_, name, _)| taint | vm.taint(*name));
        vm.note(taint, UseKind::Inspected);
    }
    Value::List(vm.slice(&ranked.into_iter().map(|(.., item)| item).collect::<Vec<_>>()))
}
