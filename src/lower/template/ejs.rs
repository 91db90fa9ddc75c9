//! EJS, whose code is JavaScript that runs on from one tag to the next.

use super::lex::Token;
use super::{Reader, TEXT};
use crate::ir::{Expr, Kind, Pattern, Stmt, WITH};
use crate::lower::script;
use crate::text::Host;

/// The variable that the output is added to.
const OUTPUT: &str = "%output";

/// A program in which each stretch of text and output is one statement.
pub(super) fn template(it: &mut Reader) -> Expr {
    let whole = it.lowerer.range_of(it.source);
    let site = it.lowerer.site(whole.clone());
    let (mut inserts, mut gaps) = (Vec::new(), Vec::new());
    let (mut start, mut parts) = (whole.start, Vec::new());
    loop {
        let code = match it.tokens.next() {
            Some(Token::Text(text)) => {
                it.add_text(text, &mut parts);
                continue;
            }
            Some(Token::Output { code, is_raw }) => {
                let value = value(it, code);
                parts.push(it.shown(value, is_raw));
                continue;
            }
            Some(Token::Tag { code, .. }) if let Some(text) = old_include(it, code) => {
                parts.push(text);
                continue;
            }
            Some(Token::Tag { code, .. }) => it.lowerer.range_of(code),
            None => whole.end..whole.end,
        };
        // The delimiters at either end keep the stretch apart from the code.
        let is_first = start == whole.start;
        let inside = start + usize::from(!is_first)
            ..code.start - usize::from(code.start < whole.end && code.start > start);
        if parts.is_empty() {
            gaps.push(start..code.start);
        } else {
            gaps.extend(
                [start..inside.start, inside.end..code.start]
                    .into_iter()
                    .filter(|gap| !gap.is_empty()),
            );
            let site = it.lowerer.site(inside);
            let value = Box::new(site.expr(Kind::Template(std::mem::take(&mut parts))));
            inserts.push(site.expr(Kind::Assign {
                target: Box::new(site.name(OUTPUT)),
                value,
                appends: true,
            }));
        }
        start = code.end;
        if code.start == whole.end {
            break;
        }
    }
    let errors = it.lowerer.module.errors.len();
    let mut body = prelude(it);
    body.extend(script::interleaved(it.lowerer, whole, inserts, gaps));
    if it.lowerer.module.errors.len() > errors {
        it.rest = it.lowerer.text(it.lowerer.module.errors[errors].range());
        it.fail("its code does not parse");
    }
    site.function(Vec::new(), body, site.name(OUTPUT)).call(Vec::new())
}

/// The names that a template has without declaring them.
fn prelude(it: &Reader) -> Vec<Stmt> {
    let site = it.site();
    let text = it.render("include", site.name("name"), it.scope(), site.name("data")).member(TEXT);
    let include = || site.name("%include_file");
    let params = ["name", "data"].map(Pattern::name).into();
    let names = [
        (OUTPUT, site.fixed("")),
        (WITH, it.scope()),
        ("locals", it.scope()),
        ("%include_file", site.function(params, Vec::new(), text)),
        ("include", include()),
        ("partial", include()),
    ];
    names.into_iter().map(|(name, value)| Stmt::Let(Pattern::name(name), value)).collect()
}

fn value<'s>(it: &mut Reader<'_, 's>, code: &'s str) -> Expr {
    old_include(it, code).unwrap_or_else(|| {
        let range = it.lowerer.range_of(code.trim_end().trim_end_matches(';'));
        script::expression(it.lowerer, range, Host::Ejs, Vec::new())
    })
}

/// `<% include header %>`, as EJS had it before version 3.
fn old_include(it: &Reader, code: &str) -> Option<Expr> {
    let name = code.trim().strip_prefix("include ")?.trim_start();
    (!name.starts_with('(')).then(|| it.include(it.site_of(name).fixed(name), Vec::new()))
}
