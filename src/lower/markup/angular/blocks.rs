//! `@if`, `@for`, `@switch`, `@defer` and `@let`.

use std::ops::Range;

use super::code::Code;
use super::scan::BLOCK;
use super::{Embedded, IMPLICIT, Template, Variable, as_text};
use crate::ir::{Expr, Operator, Pattern, Property, Site, Stmt};
use crate::limits;
use crate::lower::Unparsed;
use crate::lower::markup::tree::{Element, Node};

/// The variables that every `@for` has.
const COUNTERS: [&str; 6] = ["$index", "$count", "$first", "$last", "$even", "$odd"];

/// A block's keyword and the range of its parameters.
fn head(block: &Element) -> Option<(&str, Range<usize>)> {
    let head = block.attributes.first().filter(|_| block.name == BLOCK)?;
    Some((&head.name, head.range.clone()))
}

fn keyword(block: &Element) -> &str {
    head(block).map_or("", |(keyword, _)| keyword)
}

fn parameters(block: &Element) -> Range<usize> {
    head(block).map_or(0..0, |(_, parameters)| parameters)
}

/// Whether `next` is a further branch of the block `one`.
pub(super) fn continues(one: &Node, next: &Node) -> bool {
    let [one, next] = [one, next].map(|node| node.as_element().map_or("", keyword));
    !one.is_empty()
        && matches!(next, "else if" | "else" | "empty" | "placeholder" | "loading" | "error")
}

/// `body` for each item of `list`, with the context that `@for` and `ngFor` give.
pub(super) fn repeated(site: Site, list: &str, body: Embedded) -> Expr {
    let index = || site.name("%index");
    let count = || site.name(list).member("length");
    let number = |number: &str| site.name("%number").call(vec![site.fixed(number)]);
    let is_even =
        || index().binary(Operator::Remainder, number("2")).binary(Operator::Equal, number("0"));
    let context = [
        (IMPLICIT, site.name("%item")),
        ("index", index()),
        ("count", count()),
        ("first", index().binary(Operator::Equal, number("0"))),
        ("last", index().binary(Operator::Add, number("1")).binary(Operator::Equal, count())),
        ("even", is_even()),
        ("odd", is_even().not()),
    ];
    let context = site.object(context.map(|(name, value)| Property::named(name, value)).into());
    let names = vec![Pattern::name("%item"), Pattern::name("%index")];
    site.name(list).each(names, body.shown_with(context))
}

impl<'s> Template<'_, 's> {
    /// The block `first`, with the branches that follow it.
    pub(super) fn blocks(&mut self, first: &Element, later: &[&Node]) -> Expr {
        let site = self.site(first);
        let later = later.iter().filter_map(|node| node.as_element());
        let blocks: Vec<_> = [first].into_iter().chain(later).collect();
        // Each branch lowers one level deeper than the one before it.
        let branches = if keyword(first) == "switch" { first.children.len() } else { blocks.len() };
        if branches > limits::NESTING {
            self.lowerer.fault = Some(Unparsed::TooDeep(limits::NESTING));
            return site.null();
        }
        match keyword(first) {
            "if" => blocks.iter().rev().fold(site.null(), |rest, block| self.branch(block, rest)),
            "for" => self.each(first, blocks.get(1).copied()),
            "switch" => self.switch(first),
            "defer" => blocks.iter().fold(site.null(), |other, block| {
                site.name("%state").choose(self.block_content(block), other)
            }),
            "let" => {
                let declaration = self.read(parameters(first), None, |code| {
                    let name = code.word().filter(|_| code.eat("="))?;
                    Some(Stmt::Let(Pattern::name(name), code.piped()?.keyed(name)))
                });
                self.declared.extend(declaration);
                site.null()
            }
            // Plural forms, or a branch without its block.
            _ => as_text(site.unknown()),
        }
    }

    fn block_content(&mut self, block: &Element) -> Expr {
        self.embedded_nodes(self.site(block), Vec::new(), &block.children).shown()
    }

    fn branch(&mut self, block: &Element, otherwise: Expr) -> Expr {
        let site = self.site(block);
        if keyword(block) == "else" {
            return self.block_content(block);
        }
        let head = self.read(parameters(block), None, |code| {
            let test = code.piped()?;
            let has_alias = code.eat(";") && code.eat_word("as");
            Some((test, if has_alias { Some(code.word()?) } else { None }))
        });
        let (test, alias) = head.unwrap_or_else(|| (site.unknown(), None));
        let Some(alias) = alias else { return test.choose(self.block_content(block), otherwise) };
        let test = self.declare(test);
        let then = self.embedded_nodes(site, vec![(alias, IMPLICIT.to_owned())], &block.children);
        let context = site.object(vec![Property::named(IMPLICIT, site.name(&test))]);
        site.name(&test).choose(then.shown_with(context), otherwise)
    }

    fn each(&mut self, block: &Element, empty: Option<&Element>) -> Expr {
        let site = self.site(block);
        let head = self.read(parameters(block), None, loop_head);
        let (list, variables) = head.unwrap_or_else(|| (site.unknown(), Vec::new()));
        let list = self.declare(list);
        let items = repeated(site, &list, self.embedded_nodes(site, variables, &block.children));
        let Some(empty) = empty else { return items };
        let empty =
            site.name(&list).member("length").choose(site.null(), self.block_content(empty));
        site.list(vec![items, empty])
    }

    fn switch(&mut self, block: &Element) -> Expr {
        let site = self.site(block);
        let subject = self.expression(parameters(block), None);
        let subject = self.declare(subject);
        let (mut cases, mut values, mut default) = (Vec::new(), Vec::new(), site.null());
        for case in block.children.iter().filter_map(Node::as_element) {
            if keyword(case) == "default" {
                default = self.block_content(case);
                continue;
            }
            values.push(self.expression(parameters(case), None));
            if self.lowerer.text(case.range.clone()).ends_with('{') {
                let equals = |value| site.name(&subject).binary(Operator::Equal, value);
                let test = values
                    .drain(..)
                    .map(equals)
                    .reduce(|one, other| one.binary(Operator::Or, other));
                cases.push((test.unwrap_or(site.null()), self.block_content(case)));
            }
        }
        cases.into_iter().rev().fold(default, |rest, (test, view)| test.choose(view, rest))
    }
}

/// `item of list; track item.id; let at = $index`.
fn loop_head<'s>(code: &mut Code<'_, '_, 's>) -> Option<(Expr, Vec<Variable<'s>>)> {
    let field = |counter: &str| counter.trim_start_matches('$').to_owned();
    let item = code.word().filter(|_| code.eat_word("of"))?;
    let mut variables = vec![(item, IMPLICIT.to_owned())];
    variables.extend(COUNTERS.map(|counter| (counter, field(counter))));
    let list = code.piped()?;
    while code.eat(";") {
        if code.eat_word("track") {
            code.piped()?;
        }
        while code.eat_word("let") || code.eat(",") {
            variables.push((code.word().filter(|_| code.eat("="))?, field(code.word()?)));
        }
    }
    Some((list, variables))
}
