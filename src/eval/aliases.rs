//! Lists that may be reordered under another name, as in `function flip(list) { list.reverse() }`.

use std::ptr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::writes::{Change, Mutation, Step};
use crate::ir::{Expr, Function, Kind, Module, Pattern, Stmt};

/// By the address of each expression that gives a variable such a name, that variable.
pub(super) fn lent(module: &Module) -> FxHashMap<usize, &Expr> {
    let (mut blocks, mut calls, mut reordered) =
        (vec![&module.body[..]], Vec::new(), FxHashSet::default());
    module.walk(&mut |expr| {
        reordered.extend(reordered_by(expr));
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
                let Some(place) = reordered_param(function, &reordered) else { continue };
                let own = calls.iter().filter(|(_, callee, _)| **callee == **name);
                lent.extend(
                    own.filter_map(|(call, _, arguments)| Some((*call, arguments.get(place)?))),
                );
            }
            Stmt::Let(Pattern::Name(name), value) if reordered.contains(&**name) => {
                lent.push((value, value))
            }
            // An imported function whose result is dropped is called for what it changes.
            Stmt::Expr(call @ Expr { kind: Kind::Call(callee, arguments), .. }) => {
                let is_imported =
                    module.imports.iter().any(|import| Some(&*import.local) == callee.name());
                lent.extend(arguments.first().filter(|_| is_imported).map(|list| (call, list)));
            }
            _ => {}
        }
    }
    lent.retain(|(_, list)| list.name().is_some());
    lent.into_iter().map(|(expr, list)| (ptr::from_ref(expr).addr(), list)).collect()
}

/// The variable whose items `expr` moves.
fn reordered_by(expr: &Expr) -> Option<&str> {
    let Mutation { variable, path, change, .. } = Mutation::of(expr)?;
    matches!((&path[..], change), ([], Change::Disturb) | ([Step::Computed(_)], Change::Set))
        .then_some(variable)
}

fn reordered_param(function: &Function, reordered: &FxHashSet<&str>) -> Option<usize> {
    let is_reordered =
        |param: &Pattern| matches!(param, Pattern::Name(name) if reordered.contains(&**name));
    function.params.iter().position(is_reordered)
}
