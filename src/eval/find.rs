//! Expressions that are picked by their look, each with a scope in which it can be evaluated.

use std::ptr;

use super::value::Value;
use super::{Evaluator, Scope};
use crate::ir::{Expr, FileId, Kind, Literal, Stmt, each_in_block};

impl<'a> Evaluator<'a> {
    /// Whether `expr` gives `literal` whoever calls the code around it, and nothing else.
    pub fn gives_only(&mut self, expr: &Expr, literal: &Literal) -> bool {
        let found = self.find_exprs(expr.site.file, &|other| ptr::eq(other, expr));
        found.first().is_some_and(|(expr, scope)| {
            let value = self.eval(expr, scope);
            let value = self.force(value);
            matches!(value, Value::Number(..))
                && value.literal().is_some_and(|own| own.site == literal.site)
        })
    }

    /// The expressions of `file` that are `wanted`, each with its scope, in functions too.
    pub fn find_exprs(
        &mut self,
        file: FileId,
        wanted: &dyn Fn(&Expr) -> bool,
    ) -> Vec<(&'a Expr, &'a Scope<'a>)> {
        let mut found = Vec::new();
        if let Some((module, scope)) = self.world.module(file).zip(self.module_scope(file)) {
            self.find_in_block(&module.body, scope, wanted, &mut found);
        }
        found
    }

    pub(super) fn find_in_block(
        &mut self,
        block: &'a [Stmt],
        scope: &'a Scope<'a>,
        wanted: &dyn Fn(&Expr) -> bool,
        found: &mut Vec<(&'a Expr, &'a Scope<'a>)>,
    ) {
        let mut pending = Vec::new();
        for statement in block {
            if let Stmt::If(_, then, otherwise) = statement {
                for branch in [then, otherwise] {
                    let scope = self.enter(branch, scope, &[], &[]);
                    self.find_in_block(branch, scope, wanted, found);
                }
            } else {
                each_in_block(std::slice::from_ref(statement), &mut |expr| pending.push(expr));
            }
        }
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                _ if wanted(expr) => found.push((expr, scope)),
                Kind::Function(function) => {
                    let scope =
                        self.enter(&function.body, scope, &function.params, &[Value::UNKNOWN; 4]);
                    self.find_in_block(&function.body, scope, wanted, found);
                }
                _ => expr.each_part(&mut |part| pending.push(part)),
            }
        }
    }
}
