//! What the components of Angular's UI kits do besides showing their children and captions, where
//! their names do not say it as other kits' do.

use crate::eval::{Entry, Evaluator, Facts, Field, Value};
use crate::text::is_same_name;

const PLAIN: Facts = Facts::PLAIN;

/// Tags, and attributes that make an element a component.
const ROWS: &[(&str, Facts)] = &[
    (
        "mat-table cdk-table mat-tree nz-table p-table p-treetable p-tree p-dataview p-carousel \
         p-timeline p-orderlist p-picklist p-organizationchart ngx-datatable ag-grid-angular mtx-grid",
        Facts {
            records: &["dataSource", "data", "value", "rows", "rowData", "source", "target"],
            ..PLAIN
        },
    ),
    ("p-tag p-badge p-chip", Facts { shows: &["value"], ..PLAIN }),
    ("matBadge", Facts { shows: &["matBadge"], ..PLAIN }),
    ("matTooltip pTooltip ngbTooltip", Facts { shows: &["tooltip"], leaves: true, ..PLAIN }),
    (
        "mat-select mat-autocomplete nz-select ng-select p-select p-dropdown p-multiselect",
        Facts { shows: &["placeholder"], leaves: true, ..PLAIN },
    ),
    ("mat-tab-group mat-stepper nz-tabset nz-tabs", Facts { chooses: true, ..PLAIN }),
];

/// The components that hand their content to their parent, and are not on the page themselves.
const WITHOUT_ELEMENT: &str = "\
    mat-tab mat-step mat-menu mat-autocomplete nz-tab nz-option nz-modal nz-drawer nz-dropdown-menu \
    nz-descriptions-item nz-timeline-item ng-option ngx-datatable-column";

/// The props for a tooltip, which any element may have beside those of its component.
const TOOLTIPS: [&str; 4] = ["matTooltip", "pTooltip", "ngbTooltip", "nzTooltipTitle"];

pub(super) fn facts(name: &str) -> Option<Facts> {
    let is_named = |names: &str| names.split_ascii_whitespace().any(|own| is_same_name(own, name));
    ROWS.iter().find(|(names, _)| is_named(names)).map(|(_, facts)| *facts)
}

pub(super) fn has_no_element(tag: &str) -> bool {
    WITHOUT_ELEMENT.split_ascii_whitespace().any(|own| own == tag)
}

/// `props` by the names that other kits have for them: NG-ZORRO's `nzTitle` is a `title`.
pub(super) fn plain_props<'a>(vm: &mut Evaluator<'a>, props: Value<'a>) -> Value<'a> {
    let fields = vm.fields(props).known;
    let renamed = |(field, _): &(Field<'a>, _)| {
        let name = match field.name.strip_prefix("nz").and_then(|rest| rest.split_at_checked(1)) {
            _ if TOOLTIPS.contains(&field.name) => "tooltip",
            Some((first, rest)) if first != "-" => vm.intern(&(first.to_ascii_lowercase() + rest)),
            _ => field.name,
        };
        Entry::field(name, field.value)
    };
    Value::Object(vm.slice(&fields.iter().map(renamed).collect::<Vec<_>>()))
}
