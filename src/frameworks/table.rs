//! TanStack Table, which renders nothing itself: the project loops over its rows and columns.

use crate::eval::{Evaluator, Framework, Import, Times, Value};
use crate::project::Conventions;

pub(super) struct TanStackTable;

impl Conventions for TanStackTable {}

impl Framework for TanStackTable {
    fn modules(&self) -> &'static [&'static str] {
        &["@tanstack/react-table", "@tanstack/vue-table", "@tanstack/svelte-table"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        table_export(vm, import.name)
    }
}

pub(super) fn table_export<'a>(vm: &mut Evaluator<'a>, name: &'a str) -> Option<Value<'a>> {
    Some(match name {
        "useReactTable" | "useVueTable" | "createSvelteTable" => {
            vm.native(|vm, arguments| table_of(vm, arguments.at(0)))
        }
        "flexRender" => {
            vm.native(|vm, arguments| flex_render(vm, arguments.at(0), arguments.at(1)))
        }
        "FlexRender" => vm.native(|vm, arguments| {
            let [content, context] =
                ["render", "props"].map(|name| vm.member(arguments.at(0), name));
            flex_render(vm, content, context)
        }),
        "createColumnHelper" => {
            let accessor = vm.native(|vm, arguments| {
                vm.extended(arguments.at(1), &[("accessorKey", arguments.at(0))])
            });
            vm.constant(vm.object(&[
                ("accessor", accessor),
                ("display", vm.identity()),
                ("group", vm.identity()),
            ]))
        }
        _ => return None,
    })
}

fn flex_render<'a>(vm: &mut Evaluator<'a>, content: Value<'a>, context: Value<'a>) -> Value<'a> {
    vm.each(content, |vm, content| {
        if content.is_function() { vm.node("", Some(content), context) } else { content }
    })
}

/// The user can hide columns, and sort, filter and page the rows.
fn table_of<'a>(vm: &mut Evaluator<'a>, options: Value<'a>) -> Value<'a> {
    let [data, columns] = ["data", "columns"].map(|name| vm.member(options, name));
    let columns = vm.lazy(move |vm| {
        let columns = vm.items(columns);
        Value::List(vm.at_least(Times::Maybe, columns))
    });
    let groups = vm.lazy(move |vm| {
        let header = vm.native(|vm, column| cell_of(vm, column.at(0), Value::State));
        let headers = vm.map(columns, header);
        vm.list([vm.extended(Value::State, &[("headers", headers)])])
    });
    let rows = vm.lazy(move |vm| {
        let row = vm.native(move |vm, item| row_of(vm, item.at(0), columns));
        let items = vm.items(data);
        let items = vm.shuffled(items);
        vm.map(items, row)
    });
    let model = vm.constant(vm.extended(Value::State, &[("rows", rows)]));
    vm.extended(Value::State, &[("getHeaderGroups", vm.constant(groups)), ("getRowModel", model)])
}

fn row_of<'a>(vm: &mut Evaluator<'a>, item: Value<'a>, columns: Value<'a>) -> Value<'a> {
    let value = vm.native(move |vm, key| vm.index(item, key.at(0)));
    let row = vm.extended(Value::State, &[("original", item), ("getValue", value)]);
    let cells = vm.lazy(move |vm| {
        vm.map(columns, vm.native(move |vm, column| cell_of(vm, column.at(0), row)))
    });
    vm.extended(row, &[("getVisibleCells", vm.constant(cells))])
}

/// A header or a cell, which is its own context.
fn cell_of<'a>(vm: &mut Evaluator<'a>, definition: Value<'a>, row: Value<'a>) -> Value<'a> {
    let value = vm.lazy(move |vm| {
        let item = vm.member(row, "original");
        match ["accessorFn", "accessorKey"].iter().find_map(|name| vm.get(definition, name)) {
            Some(read) if vm.force(read).is_function() => vm.call(read, &[item]),
            Some(key) => vm.index(item, key),
            None => Value::State,
        }
    });
    let definition = vm.merged(&[vm.object(&[("cell", value)]), definition]);
    let (column, value) =
        (vm.extended(Value::State, &[("columnDef", definition)]), vm.constant(value));
    let cell = vm.extended(
        Value::State,
        &[("column", column), ("row", row), ("getValue", value), ("renderValue", value)],
    );
    vm.extended(cell, &[("getContext", vm.constant(cell))])
}
