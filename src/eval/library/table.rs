//! TanStack Table, which renders nothing itself: the project loops over its rows and columns.

use super::super::Evaluator;
use super::super::value::{Times, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn table_export(&mut self, package: &'a str, name: &'a str) -> Option<Value<'a>> {
        (package.starts_with("@tanstack/") && package.contains("table")).then_some(())?;
        Some(match name {
            "useReactTable" | "useVueTable" | "createSvelteTable" => {
                self.native(|this, arguments| this.table(arguments.at(0)))
            }
            "flexRender" => {
                self.native(|this, arguments| this.flex_render(arguments.at(0), arguments.at(1)))
            }
            "FlexRender" => self.native(|this, arguments| {
                let [content, context] =
                    ["render", "props"].map(|name| this.member(arguments.at(0), name));
                this.flex_render(content, context)
            }),
            "createColumnHelper" => {
                let accessor = self.native(|this, arguments| {
                    this.extended(arguments.at(1), &[("accessorKey", arguments.at(0))])
                });
                self.constant(self.object(&[
                    ("accessor", accessor),
                    ("display", self.identity()),
                    ("group", self.identity()),
                ]))
            }
            _ => return None,
        })
    }

    fn flex_render(&mut self, content: Value<'a>, context: Value<'a>) -> Value<'a> {
        self.each(content, |this, content| {
            if content.is_function() { this.node("", Some(content), context) } else { content }
        })
    }

    /// The user can hide columns, and sort, filter and page the rows.
    fn table(&mut self, options: Value<'a>) -> Value<'a> {
        let [data, columns] = ["data", "columns"].map(|name| self.member(options, name));
        let columns = self.lazy(move |this| {
            let columns = this.items(columns);
            Value::List(this.at_least(Times::Maybe, columns))
        });
        let groups = self.lazy(move |this| {
            let header = this.native(|this, column| this.cell(column.at(0), Value::State));
            let headers = this.map(columns, header);
            this.list([this.extended(Value::State, &[("headers", headers)])])
        });
        let rows = self.lazy(move |this| {
            let row = this.native(move |this, item| this.row(item.at(0), columns));
            let items = this.items(data);
            let items = this.shuffled(items);
            this.map(items, row)
        });
        let model = self.constant(self.extended(Value::State, &[("rows", rows)]));
        self.extended(
            Value::State,
            &[("getHeaderGroups", self.constant(groups)), ("getRowModel", model)],
        )
    }

    fn row(&mut self, item: Value<'a>, columns: Value<'a>) -> Value<'a> {
        let value = self.native(move |this, key| this.index(item, key.at(0)));
        let row = self.extended(Value::State, &[("original", item), ("getValue", value)]);
        let cells = self.lazy(move |this| {
            this.map(columns, this.native(move |this, column| this.cell(column.at(0), row)))
        });
        self.extended(row, &[("getVisibleCells", self.constant(cells))])
    }

    /// A header or a cell, which is its own context.
    fn cell(&mut self, definition: Value<'a>, row: Value<'a>) -> Value<'a> {
        let value = self.lazy(move |this| {
            let item = this.member(row, "original");
            match ["accessorFn", "accessorKey"].iter().find_map(|name| this.get(definition, name)) {
                Some(read) if this.force(read).is_function() => this.call(read, &[item]),
                Some(key) => this.index(item, key),
                None => Value::State,
            }
        });
        let definition = self.merged(&[self.object(&[("cell", value)]), definition]);
        let (column, value) =
            (self.extended(Value::State, &[("columnDef", definition)]), self.constant(value));
        let cell = self.extended(
            Value::State,
            &[("column", column), ("row", row), ("getValue", value), ("renderValue", value)],
        );
        self.extended(cell, &[("getContext", self.constant(cell))])
    }
}
