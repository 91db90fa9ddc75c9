//! What the tags of all dialects have in common.

use super::dialects::{Code, Role};
use super::scope::{Branch, FINAL, ITEM, KEY};
use super::{CHAIN, DEEPEST, MACRO, Reader, TEXT};
use crate::ir::{CHILDREN, Expr, Key, Operator, Pattern, Property, Tag};
use crate::lower::Unparsed;
use crate::text::{Dialect, Syntax};

impl<'s> Reader<'_, 's> {
    pub(super) fn statement(&mut self) -> Expr {
        let site = self.site();
        match self.dialect.role(self.tag, self.rest) {
            Role::If => {
                let test = self.condition();
                self.conditional(test)
            }
            Role::Unless => {
                let test = self.condition().not();
                self.conditional(test)
            }
            Role::Case => self.case(),
            role @ (Role::Break | Role::Continue) => {
                // As in `@break($last)` and `next if done`.
                let test = if self.is_done() { site.bool(true) } else { self.modifier() };
                self.leave(test, matches!(role, Role::Break))
            }
            Role::Transparent => self.body_to_end(),
            Role::Own(lower) => lower(self),
            _ => site.null(),
        }
    }

    pub(super) fn modifier(&mut self) -> Expr {
        let is_negated = !self.eat("if") && self.eat("unless");
        if is_negated { self.condition().not() } else { self.condition() }
    }

    /// The rest of the tag, as a test.
    pub(super) fn condition(&mut self) -> Expr {
        let value = self.whole_expression();
        self.truth(value)
    }

    pub(super) fn truth(&self, value: Expr) -> Expr {
        self.helper(self.dialect.truth, vec![value])
    }

    /// The block that follows if `test` holds, with its other branches.
    pub(super) fn conditional(&mut self, test: Expr) -> Expr {
        let first = self.branch(test, Vec::new(), Self::body);
        self.other_branches(vec![first])
    }

    pub(super) fn other_branches(&mut self, mut branches: Vec<Branch>) -> Expr {
        while let Some(role) = self.take_tag(|role| matches!(role, Role::ElseIf | Role::Else)) {
            branches.push(match role {
                Role::ElseIf if self.tag.ends_with("with") => self.narrowed(),
                Role::ElseIf => {
                    let test = self.condition();
                    self.branch(test, Vec::new(), Self::body)
                }
                // A chained helper, as in `{{else unless done}}`, has its own idea of a test.
                _ if !self.is_done() => self.branch(self.site().unknown(), Vec::new(), Self::body),
                _ => self.branch(self.site().bool(true), Vec::new(), Self::body),
            });
        }
        self.finish(branches)
    }

    fn finish(&mut self, mut branches: Vec<Branch>) -> Expr {
        if branches.len() > DEEPEST {
            self.lowerer.fault = Some(Unparsed::TooDeep(DEEPEST));
            branches.clear();
        }
        self.end();
        self.choose(branches)
    }

    /// The end of a loop, with what it shows if it `is_empty`.
    pub(super) fn otherwise(&mut self, is_empty: Expr) -> Expr {
        let filled = self.branch(is_empty.not(), Vec::new(), |this| this.site().null());
        self.other_branches(vec![filled])
    }

    fn case(&mut self) -> Expr {
        let site = self.site();
        let subject = (!self.is_done()).then(|| self.whole_expression());
        let subject = subject.map(|subject| self.bind(subject));
        let mut branches = vec![self.branch(site.bool(false), Vec::new(), Self::body)];
        while let Some(role) = self.take_tag(|role| matches!(role, Role::When | Role::Else)) {
            let mut test = site.bool(matches!(role, Role::Else));
            for value in self.values() {
                let fits = match &subject {
                    // PHP's cases fall through, and Ruby's match ranges and classes.
                    Some(_) if self.dialect.code == Code::Php => self.unknown(vec![value]),
                    Some(_) if self.dialect.code == Code::Ruby && value.as_text().is_none() => {
                        site.unknown()
                    }
                    Some(subject) => site.name(subject).binary(Operator::Equal, value),
                    None => self.truth(value),
                };
                test = test.binary(Operator::Or, fits);
            }
            branches.push(self.branch(test, Vec::new(), Self::body));
        }
        self.finish(branches)
    }

    /// The values of a `when`.
    fn values(&mut self) -> Vec<Expr> {
        let mut values = Vec::new();
        while !self.is_done()
            && values.len() < DEEPEST
            && (values.is_empty() || self.eat(",") || self.eat("or"))
        {
            values.push(self.operand());
        }
        values
    }

    /// `a, b` before a loop's `in`, each with its part of the item.
    pub(super) fn loop_names(&mut self) -> Vec<Property> {
        let (site, mut names) = (self.site(), Vec::new());
        self.eat("(");
        while names.is_empty() || self.eat(",") {
            names.push(self.word());
        }
        self.eat(")");
        let part = |(index, name): (usize, &&str)| {
            let value = match (names.len(), self.dialect.loops.listing, index) {
                (1, ..) | (_, None, 1) => site.name(ITEM),
                (_, None, _) => site.name(KEY),
                _ => self.field(site.name(ITEM), &index.to_string()),
            };
            Property::named(name, value)
        };
        names.iter().enumerate().map(part).collect()
    }

    /// The block that follows, as the value of `name`.
    pub(super) fn captured(&mut self, name: &'s str) -> Expr {
        let outer = self.key.replace(name);
        let text = self.body_to_end();
        self.key = outer;
        // Only Nunjucks forgets that it has escaped this text already.
        if self.dialect.syntax == Syntax::Nunjucks { text } else { self.safe(text) }
    }

    pub(super) fn safe(&self, text: Expr) -> Expr {
        self.helper("safe", vec![text])
    }

    /// Defines the block `name` as what `lower` gives.
    pub(super) fn define_block(&mut self, name: &str, lower: impl FnOnce(&mut Self) -> Expr) {
        let params = ["%given", "%super", CHAIN].map(Pattern::name).into();
        let block = self.function(params, self.site().name("%given"), lower);
        self.blocks.push(Property::named(name, block));
    }

    /// Shows the most derived block of that name.
    pub(super) fn show_block(&self, name: Expr, scope: Expr) -> Expr {
        name.site.name("%block").call(vec![self.site().name(CHAIN), name, scope])
    }

    /// What the block that this one replaces shows.
    pub(super) fn replaced_block(&self) -> Expr {
        self.safe(self.site().name("%super"))
    }

    /// Renders another template. `kind` says where its engine looks for it.
    pub(super) fn render(&self, kind: &str, name: Expr, scope: Expr, arguments: Expr) -> Expr {
        let site = name.site;
        site.name("%include").call(vec![site.fixed(kind), name, scope, arguments])
    }

    /// The output of a template that sees the variables here, and `arguments`.
    pub(super) fn include(&self, name: Expr, arguments: Vec<Property>) -> Expr {
        self.render("include", name, self.scope(), self.site().object(arguments)).member(TEXT)
    }

    /// A macro with the parameters that follow, whose text is the block that follows.
    pub(super) fn macro_value(&mut self, scope: Expr) -> Expr {
        let site = self.site();
        let (mut params, mut own) = (vec![Pattern::name("%named")], vec![Property::Spread(scope)]);
        own.push(Property::named("caller", site.name("%named").member("caller")));
        let has_params = self.eat("(");
        while has_params
            && let name = self.word()
            && !name.is_empty()
        {
            let default = if self.eat("=") { self.expression().keyed(name) } else { site.null() };
            let given =
                site.name(name).binary(Operator::Coalesce, site.name("%named").member(name));
            own.push(Property::named(name, given.binary(Operator::Coalesce, default)));
            params.push(Pattern::name(name));
            self.eat(",");
        }
        self.eat(")");
        let code = self.rest;
        let function = self.function(params, site.object(own), |this| {
            let text = this.body_to_end();
            this.safe(text)
        });
        self.rest = code;
        site.object(vec![Property::named(MACRO, function)])
    }

    /// The variables that a macro sees: it may call those that are defined after it.
    pub(super) fn final_scope(&mut self) -> Expr {
        let name = self.bind(self.site().name(FINAL));
        self.site().name(&name)
    }

    /// A tag of the project or of a package. It may show its block, and may set a variable.
    pub(super) fn unknown_tag(&mut self) -> Expr {
        let name = self.tag;
        let (mut arguments, target) = self.tag_arguments();
        if self.paired.contains(name) {
            let content = self.uncertain_block();
            arguments.named.push(Property::Pair(Key::Name(CHILDREN.into()), content));
        }
        let result = self.call_helper(&format!("%tag:{name}"), arguments);
        match target {
            Some(target) => self.assign(target, result),
            None => result,
        }
    }

    /// The block that follows, or one of its other branches.
    pub(super) fn uncertain_block(&mut self) -> Expr {
        let first = self.branch(self.site().bool(true), Vec::new(), Self::body);
        let is_alone = matches!(self.next_role(), Some(Role::End));
        let test = if is_alone { self.site().bool(true) } else { self.site().unknown() };
        self.other_branches(vec![first.with_test(test)])
    }

    /// Code that is not read, which may show `text` inside elements of its own.
    pub(super) fn wrapper(&self, text: Expr) -> Expr {
        let site = text.site;
        let content = Property::named(CHILDREN, site.name("%markup").call(vec![text]));
        site.element(Tag::Computed(site.unknown()), vec![content], Dialect::Html)
    }
}
