//! The engines' own filters and functions for lists and objects.

use super::filters::derived;
use super::runtime::{Call, call_helper, syntax_of, unmarked};
use crate::eval::{Arguments, Evaluator, Item, Times, UseKind, Value};
use crate::text::Syntax;

/// A longer range of numbers is a list of unknown length.
const LONGEST_RANGE: f64 = 200.0;

pub(super) fn call<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Option<Value<'a>> {
    let subject = call.at(0);
    let of_object = |vm: &mut Evaluator<'a>, method| {
        vm.each(subject, |vm, value| match value {
            Value::Object(_) => listed(vm, value, method),
            _ => value,
        })
    };
    Some(match call.name {
        "%index" | "get" | "attr" => vm.each(subject, |vm, owner| index(vm, call, owner)),
        "%keys" | "keys" => of_object(vm, |_, key, _| key),
        "values" => of_object(vm, |_, _, value| value),
        "%pairs" | "items" => of_object(vm, |vm, key, value| vm.list([key, value])),
        "%by_key" => vm.each(subject, |vm, value| by_key(vm, value)),
        "%many" => Value::Concat(vm.slice(&[subject.times(Times::Many)])),
        "%range" => range(vm, subject, call.at(1)),
        "range" if call.values.0.len() == 1 => {
            let numbers = range(vm, Value::number(0), subject);
            vm.call_method(numbers, "slice", &[Value::number(0), subject])
        }
        "%contains" => vm.each(subject, |vm, owner| match owner {
            Value::Object(_) => Value::from_truth(vm.has(owner, call.at(1))),
            _ => vm.call_method(owner, "includes", &[call.at(1)]),
        }),
        "%skip" => vm.call_method(subject, "slice", &[call.at(1)]),
        "%limit" | "limit" | "take" => {
            vm.call_method(subject, "slice", &[Value::number(0), call.at(1)])
        }
        "%slice" => vm.call_method(subject, "slice", &[call.at(1), call.at(2)]),
        "first" => vm.each(subject, |vm, list| end(vm, list, false)),
        "last" => vm.each(subject, |vm, list| end(vm, list, true)),
        "size" | "length" | "count" => vm.each(subject, size),
        "reverse" => vm.call_method(subject, "reverse", &[]),
        "list" | "to_a" | "compact" => subject,
        "concat" | "push" => vm.call_method(subject, "concat", &[call.at(1)]),
        "merge" => vm.each(subject, |vm, first| match first {
            Value::List(_) => vm.call_method(first, "concat", &[call.at(1)]),
            _ => vm.merged(&[first, call.at(1)]),
        }),
        "join" | "split" => {
            let text = vm.each(subject, |_, text| unmarked(text).unwrap_or(text));
            vm.call_method(text, call.name, &[call.at(1)])
        }
        "map" if syntax_of(call) == Some(Syntax::Liquid) => {
            vm.map(subject, vm.native(move |vm, item| vm.index(item.at(0), call.at(1))))
        }
        "where" if call.values.0.len() == 3 => having(vm, subject, call.at(1), call.at(2)),
        "sort" | "sort_natural" if call.values.0.len() == 2 => sorted(vm, subject, call.at(1)),
        "batch" => batches(vm, subject, call.at(1)),
        "%some" | "sort" | "sort_natural" | "uniq" | "unique" | "shuffle" | "slice"
        | "where_exp" | "where" | "dictsort" | "select" | "reject" | "selectattr"
        | "rejectattr" => {
            let list = if call.name == "dictsort" {
                of_object(vm, |vm, key, value| vm.list([key, value]))
            } else {
                subject
            };
            some(vm, list)
        }
        "group_by" | "group_by_exp" => {
            let items = some(vm, subject);
            vm.many(vm.extended(Value::UNKNOWN, &[("items", items)]))
        }
        _ => return None,
    })
}

/// Some of a list's items, in any order. Of a text it is some part.
pub(super) fn some<'a>(vm: &mut Evaluator<'a>, list: Value<'a>) -> Value<'a> {
    vm.each(list, |vm, list| match list {
        Value::List(items) => vm.shuffled(vm.at_least(Times::Maybe, items)),
        Value::Text(_) | Value::Concat(_) => derived(vm, &[list]),
        Value::Object(_) => {
            let values = listed(vm, list, |_, _, value| value);
            some(vm, values)
        }
        _ => list,
    })
}

/// What a loop gets: the items of a list, or the values of an object with their keys.
pub(super) fn keyed<'a>(
    vm: &mut Evaluator<'a>,
    over: Value<'a>,
) -> Vec<(Item<'a>, Option<Value<'a>>)> {
    let items = match over {
        Value::Object(_) => {
            let fields = vm.fields(over);
            let others =
                fields.others.iter().map(|value| (value.times(Times::Many), Some(Value::State)));
            let mut rounds = Vec::new();
            for (field, times) in &fields.known {
                let key = field.key.map(|key| Value::Text(vm.literal(key)));
                rounds.push((
                    field.value.times(*times),
                    Some(key.unwrap_or_else(|| vm.computed(field.name, 0))),
                ));
            }
            return rounds.into_iter().chain(others).collect();
        }
        Value::Number(..) => {
            vm.note_count(over);
            vm.slice(&[Value::State.times(Times::Many)])
        }
        _ => vm.items(over),
    };
    items.iter().map(|item| (*item, None)).collect()
}

fn listed<'a>(
    vm: &mut Evaluator<'a>,
    object: Value<'a>,
    make: fn(&mut Evaluator<'a>, Value<'a>, Value<'a>) -> Value<'a>,
) -> Value<'a> {
    let mut items = Vec::new();
    for (item, key) in keyed(vm, object) {
        items.push(make(vm, key.unwrap_or(Value::State), item.value).times(item.times));
    }
    Value::List(vm.slice(&items))
}

/// Go goes through a map in the order of its keys.
fn by_key<'a>(vm: &mut Evaluator<'a>, value: Value<'a>) -> Value<'a> {
    let Value::Object(_) = value else { return value };
    let mut fields = vm.fields(value);
    if !fields.others.is_empty() || fields.known.iter().any(|(_, times)| *times != Times::Once) {
        return some(vm, value);
    }
    fields.known.sort_by_key(|(field, _)| field.name);
    vm.object(&fields.known.iter().map(|(field, _)| (field.name, field.value)).collect::<Vec<_>>())
}

pub(super) fn is_filled<'a>(vm: &mut Evaluator<'a>, value: Value<'a>) -> Option<bool> {
    let least = match value {
        Value::List(items) => items.iter().map(|item| item.times).min(),
        _ => {
            let fields = vm.fields(value);
            let open = fields.others.first().map(|_| Times::Many);
            fields.known.iter().map(|(_, times)| *times).chain(open).min()
        }
    };
    least.map_or(Some(false), |least| (least == Times::Once).then_some(true))
}

/// `owner[key]`. Some engines call what they find there, or fall back on a filter of that name.
fn index<'a>(vm: &mut Evaluator<'a>, call: Call<'a>, owner: Value<'a>) -> Value<'a> {
    let key = vm.each(call.at(1), |_, key| unmarked(key).unwrap_or(key));
    let name = if let Value::Text(piece) = key { Some(piece.text) } else { None };
    let filter = |vm: &mut Evaluator<'a>, name| {
        call_helper(vm, Call { name, values: Arguments(vm.slice(&[owner])), ..call })
    };
    match (owner, name) {
        (Value::Object(_), Some(name)) => {
            let found = vm.index(owner, key);
            match vm.force(found) {
                Value::Null if syntax_of(call) == Some(Syntax::Go) => field(vm, owner, name),
                Value::Null
                    if matches!(name, "items" | "keys" | "values")
                        && syntax_of(call) == Some(Syntax::Django) =>
                {
                    filter(vm, name)
                }
                Value::Null if name == "size" => size(vm, owner),
                getter @ Value::Native(_) => vm.call(getter, &[]),
                _ if call.name == "get" => vm.or_default(found, call.at(2)),
                found => found,
            }
        }
        (Value::List(_), Some(name)) if let Ok(at) = name.parse() => {
            vm.index(owner, Value::number(at))
        }
        (Value::List(_) | Value::Text(_) | Value::Concat(_), Some(name)) => match name {
            "first" | "last" | "size" | "length" => filter(vm, name),
            _ if syntax_of(call) == Some(Syntax::Go) => filter(vm, name),
            _ => Value::Null,
        },
        _ => vm.index(owner, key),
    }
}

/// A field by its name in any case, as Hugo reads its settings.
pub(super) fn field<'a>(vm: &mut Evaluator<'a>, owner: Value<'a>, name: &'a str) -> Value<'a> {
    vm.each(owner, |vm, owner| {
        if let Some(value) = vm.get(owner, name) {
            return value;
        }
        let fields = vm.fields(owner).known;
        let spelled = fields.iter().rfind(|(field, _)| field.name.eq_ignore_ascii_case(name));
        vm.member(owner, spelled.map_or(name, |(field, _)| field.name))
    })
}

fn size<'a>(vm: &mut Evaluator<'a>, value: Value<'a>) -> Value<'a> {
    match value {
        Value::Null => Value::number(0),
        Value::Object(_) => {
            let values = listed(vm, value, |_, _, value| value);
            vm.member(values, "length")
        }
        _ => vm.member(value, "length"),
    }
}

fn end<'a>(vm: &mut Evaluator<'a>, list: Value<'a>, is_last: bool) -> Value<'a> {
    let Value::List(_) = list else {
        return if let Value::Null = list { list } else { derived(vm, &[list]) };
    };
    let list = if is_last { vm.call_method(list, "reverse", &[]) } else { list };
    vm.index(list, Value::number(0))
}

/// The numbers from `first` to `last`.
pub(super) fn range<'a>(vm: &mut Evaluator<'a>, first: Value<'a>, last: Value<'a>) -> Value<'a> {
    vm.note_count(last);
    match (vm.force(first), vm.force(last)) {
        (Value::Number(first @ 0.0.., _), Value::Number(last @ ..=LONGEST_RANGE, _))
            if first <= last =>
        {
            vm.list((first as usize..=last as usize).map(Value::number))
        }
        _ => vm.many(Value::State),
    }
}

/// The value at a path such as `data.title`, in any case.
pub(super) fn at_path<'a>(vm: &mut Evaluator<'a>, item: Value<'a>, path: &'a str) -> Value<'a> {
    path.split('.').filter(|name| !name.is_empty()).fold(item, |owner, name| field(vm, owner, name))
}

/// The items whose field at `path` is `wanted`, or holds it.
pub(super) fn having<'a>(
    vm: &mut Evaluator<'a>,
    list: Value<'a>,
    path: Value<'a>,
    wanted: Value<'a>,
) -> Value<'a> {
    let Some(path) = vm.known(path) else { return some(vm, list) };
    let test = vm.native(move |vm, item| {
        let value = at_path(vm, item.at(0), path);
        vm.each(value, |vm, value| match value {
            Value::List(_) => vm.call_method(value, "includes", &[wanted]),
            _ => Value::from_truth(vm.equal(value, wanted)),
        })
    });
    let list =
        vm.each(list, |vm, list| if let Value::Object(_) = list { some(vm, list) } else { list });
    vm.call_method(list, "filter", &[test])
}

/// The items in the order of the number at `path`, if each has one of its own.
pub(super) fn sorted<'a>(vm: &mut Evaluator<'a>, list: Value<'a>, path: Value<'a>) -> Value<'a> {
    let list = match vm.force(list) {
        object @ Value::Object(_) => listed(vm, object, |_, _, value| value),
        list => list,
    };
    let (Value::List(items), Some(path)) = (list, vm.known(path)) else {
        return some(vm, list);
    };
    let mut ranked = Vec::new();
    for item in items {
        let rank = at_path(vm, item.value, path);
        let taint = vm.taint(rank);
        vm.note(taint, UseKind::Inspected);
        match vm.force(rank) {
            Value::Number(rank, _) if item.times != Times::Many => ranked.push((rank, *item)),
            _ => return vm.shuffled(items),
        }
    }
    ranked.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    if ranked.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return vm.shuffled(items);
    }
    Value::List(vm.slice(&ranked.into_iter().map(|(_, item)| item).collect::<Vec<_>>()))
}

fn batches<'a>(vm: &mut Evaluator<'a>, list: Value<'a>, size: Value<'a>) -> Value<'a> {
    match (vm.force(list), vm.force(size)) {
        (Value::List(items), Value::Number(size @ 1.0.., _))
            if items.iter().all(|item| item.times == Times::Once) =>
        {
            vm.list(items.chunks(size as usize).map(Value::List))
        }
        _ => {
            let batch = some(vm, list);
            vm.many(batch)
        }
    }
}
