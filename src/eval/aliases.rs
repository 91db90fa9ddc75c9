//! Variables that may be changed under another name, as in `function flip(list) { list.reverse() }`.

use std::ptr;

use rustc_hash::FxHashMap;

use super::writes::{Change, Mutation, Step};
use crate::ir::{Expr, Function, Kind, Module, Pattern, Stmt};

/// By the address of each expression that gives a variable such a name, what may happen to it.
pub(super) fn lent(module: &Module) -> FxHashMap<usize, (&Expr, Change)> {
    let (mut blocks, mut calls, mut changed) =
        (vec![&module.body[..]], Vec::new(), FxHashMap::default());
    module.walk(&mut |expr| {
        changed.extend(changed_by(expr));
        match &expr.kind {
            Kind::Function(function) => blocks.push(&function.body),
            Kind::Call(callee, arguments) => {
                calls.extend(callee.name().map(|name| (expr, name, arguments)))
            }
            _ => {}
        }
    });
    let mut lent = Vec::new();
    for statement in blocks.into_iter().flatten() {
        match statement {
            Stmt::Let(Pattern::Name(name), Expr { kind: Kind::Function(function), .. }) => {
                let Some((place, change)) = changed_param(function, &changed) else { continue };
                let own = calls.iter().filter(|(_, callee, _)| **callee == **name);
                lent.extend(own.filter_map(|(call, _, arguments)| {
                    Some((*call, (arguments.get(place)?, change)))
                }));
            }
            Stmt::Let(Pattern::Name(name), value) => {
                lent.extend(changed.get(&**name).map(|change| (value, (value, *change))));
            }
            // An imported function whose result is dropped is called for what it changes.
            Stmt::Expr(call @ Expr { kind: Kind::Call(callee, arguments), .. }) => {
                let is_imported =
                    module.imports.iter().any(|import| Some(&*import.local) == callee.name());
                let list = arguments.first().filter(|_| is_imported);
                lent.extend(list.map(|list| (call, (list, Change::Disturb))));
            }
            _ => {}
        }
    }
    lent.retain(|(_, (variable, _))| variable.name().is_some());
    lent.into_iter().map(|(expr, lent)| (ptr::from_ref(expr).addr(), lent)).collect()
}

/// The variable whose items `expr` moves, or whose fields it may all overwrite.
fn changed_by(expr: &Expr) -> Option<(&str, Change)> {
    let Mutation { variable, path, change, .. } = Mutation::of(expr)?;
    let is_assign = matches!(expr.called(), Some(("assign", _)));
    match (&path[..], change) {
        ([], Change::Disturb) | ([Step::Computed(_)], Change::Set) => {
            Some((variable, Change::Disturb))
        }
        ([], Change::Set) if is_assign => Some((variable, Change::Overwrite)),
        _ => None,
    }
}

fn changed_param(
    function: &Function,
    changed: &FxHashMap<&str, Change>,
) -> Option<(usize, Change)> {
    function.params.iter().enumerate().find_map(|(place, param)| match param {
        Pattern::Name(name) => Some((place, *changed.get(&**name)?)),
        _ => None,
    })
}
