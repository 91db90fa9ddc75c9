//! Variables and control flow.
//!
//! A template's variables are the fields of one object, since an include sees those of its caller.
//! Setting one makes a new object under a new name, so that each read sees just what was set before.

use super::{Reader, SCOPE, STOP, TEXT};
use crate::ir::{Expr, Kind, Operator, Pattern, Property, Stmt};

/// The variables of a function at its end.
pub(super) const FINAL: &str = "%final";
/// A loop's current value and its key.
pub(super) const ITEM: &str = "%item";
pub(super) const KEY: &str = "%key";
/// The variable that is true once the rest of a round is left out.
const SKIP: &str = "%skip";

/// The function that is being lowered.
#[derive(Default)]
pub(super) struct Frame {
    statements: Vec<Stmt>,
    /// The name of the object that holds the variables now.
    scope: String,
    /// The variables that the current block has set for the blocks around it.
    assigned: Vec<String>,
    /// Those that it has declared for itself.
    own: Vec<String>,
    /// Whether the last tag may have left the round.
    may_have_left: bool,
}

/// One way through a condition.
pub(super) struct Branch {
    test: Expr,
    text: Expr,
    scope: String,
    assigned: Vec<String>,
    may_have_left: bool,
}

impl Branch {
    pub fn with_test(self, test: Expr) -> Self {
        Self { test, ..self }
    }
}

impl Reader<'_, '_> {
    pub(super) fn scope(&self) -> Expr {
        self.site().name(&self.frame.scope)
    }

    pub(super) fn variable(&self, name: &str) -> Expr {
        self.scope().member(name)
    }

    pub(super) fn declare(&mut self, name: &str, value: Expr) {
        self.frame.statements.push(Stmt::Let(Pattern::name(name), value));
    }

    /// A new name for `value`, so that it can be used twice.
    pub(super) fn bind(&mut self, value: Expr) -> String {
        self.count += 1;
        let name = format!("%{}", self.count);
        self.declare(&name, value);
        name
    }

    /// The variables with some more.
    pub(super) fn scope_with(&self, more: Vec<Property>) -> Expr {
        self.site().object([Property::Spread(self.scope())].into_iter().chain(more).collect())
    }

    fn extend_scope(&mut self, more: Vec<Property>) {
        if !more.is_empty() {
            self.frame.scope = self.bind(self.scope_with(more));
        }
    }

    /// Sets a variable, and shows nothing.
    pub(super) fn assign(&mut self, name: &str, value: Expr) -> Expr {
        self.note_assigned(name);
        self.extend_scope(vec![Property::named(name, value)]);
        self.site().null()
    }

    /// Sets a variable that ends with the current block.
    pub(super) fn assign_own(&mut self, name: &str, value: Expr) -> Expr {
        self.frame.own.push(name.to_owned());
        self.assign(name, value)
    }

    /// Sets one field of the object in a variable.
    pub(super) fn assign_field(&mut self, name: &str, field: &str, value: Expr) -> Expr {
        let fields = vec![Property::Spread(self.variable(name)), Property::named(field, value)];
        self.assign(name, self.site().object(fields))
    }

    fn note_assigned(&mut self, name: &str) {
        let Frame { own, assigned, .. } = &mut self.frame;
        if !own.iter().chain(&*assigned).any(|known| known == name) {
            assigned.push(name.to_owned());
        }
    }

    /// A function of `params`, whose variables start as `scope`.
    pub(super) fn function(
        &mut self,
        params: Vec<Pattern>,
        scope: Expr,
        lower: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let mut site = scope.site;
        let outer = std::mem::take(&mut self.frame);
        self.frame.scope = self.bind(scope);
        let result = lower(self);
        self.declare(FINAL, self.scope());
        site.end = site.end.max(self.site().end);
        site.function(params, std::mem::replace(&mut self.frame, outer).statements, result)
    }

    /// Lowers a block that runs if `test` holds, and sees `own` variables besides.
    pub(super) fn branch(
        &mut self,
        test: Expr,
        own: Vec<Property>,
        lower: impl FnOnce(&mut Self) -> Expr,
    ) -> Branch {
        let names = own.iter().filter_map(Property::name).map(str::to_owned).collect();
        let outer_scope = self.frame.scope.clone();
        let outer_own = std::mem::replace(&mut self.frame.own, names);
        let outer_assigned = std::mem::take(&mut self.frame.assigned);
        self.extend_scope(own);
        let text = lower(self);
        self.frame.own = outer_own;
        let assigned = std::mem::replace(&mut self.frame.assigned, outer_assigned);
        Branch {
            test,
            text,
            scope: std::mem::replace(&mut self.frame.scope, outer_scope),
            may_have_left: assigned.iter().any(|name| name == SKIP),
            assigned,
        }
    }

    /// The output of the first branch whose test holds. The variables are those that it left.
    pub(super) fn choose(&mut self, branches: Vec<Branch>) -> Expr {
        let site = self.site();
        let mut names: Vec<_> =
            branches.iter().flat_map(|branch| branch.assigned.clone()).collect();
        names.sort_unstable();
        names.dedup();
        let mut values: Vec<_> = names.iter().map(|name| self.variable(name)).collect();
        let mut text = site.null();
        for branch in branches.into_iter().rev() {
            let test = self.bind(branch.test);
            let choose = |then, otherwise| site.name(&test).choose(then, otherwise);
            let pick = |(name, otherwise): (&String, Expr)| {
                let scope =
                    if branch.assigned.contains(name) { &branch.scope } else { &self.frame.scope };
                choose(site.name(scope).member(name), otherwise)
            };
            values = names.iter().zip(values).map(pick).collect();
            text = choose(branch.text, text);
            self.frame.may_have_left |= branch.may_have_left;
        }
        self.assign_all(names.iter().map(String::as_str).zip(values).collect());
        text
    }

    fn assign_all(&mut self, values: Vec<(&str, Expr)>) {
        values.iter().for_each(|(name, _)| self.note_assigned(name));
        self.extend_scope(
            values.into_iter().map(|(name, value)| Property::named(name, value)).collect(),
        );
    }

    /// A block with variables of its own.
    pub(super) fn with(
        &mut self,
        own: Vec<Property>,
        lower: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let branch = self.branch(self.site().bool(true), own, lower);
        self.choose(vec![branch])
    }

    /// Leaves out the rest of the round if `test` holds, and if `stops` the later rounds too.
    pub(super) fn leave(&mut self, test: Expr, stops: bool) -> Expr {
        let test = self.bind(test);
        if stops {
            self.assign(STOP, self.site().name(&test));
        }
        self.frame.may_have_left = true;
        self.assign(SKIP, self.site().name(&test))
    }

    /// After a tag that may leave the round, the rest of the block.
    pub(super) fn rest_unless_left(&mut self) -> Option<Expr> {
        std::mem::take(&mut self.frame.may_have_left).then(|| {
            let rest = self.branch(self.variable(SKIP).not(), Vec::new(), Self::body);
            let text = self.choose(vec![rest]);
            self.frame.may_have_left = false;
            text
        })
    }

    /// The block that follows, once for each item. `names` are made from [`ITEM`] and [`KEY`].
    pub(super) fn each(&mut self, over: Expr, names: Vec<Property>) -> Expr {
        let (site, loops) = (self.site(), self.dialect.loops);
        let over = match loops.listing {
            Some(listing) => self.helper(listing, vec![over]),
            None => over,
        };
        let over = self.bind(over);
        let mut own: Vec<_> = names.iter().filter_map(Property::name).map(str::to_owned).collect();
        own.extend([SKIP, loops.variable].map(str::to_owned));
        let mut start = vec![
            Property::Spread(site.name("%carried")),
            Property::named(SKIP, site.bool(false)),
            Property::named(loops.variable, self.round()),
        ];
        start.extend(names);

        let mut carried = Vec::new();
        let params = [ITEM, KEY, "%index", "%length", "%carried"].map(Pattern::name).into();
        let round = self.function(params, self.scope_with(start), |this| {
            this.frame.own = own;
            let text = this.body();
            carried = std::mem::take(&mut this.frame.assigned);
            site.object(vec![Property::named(TEXT, text), Property::named(SCOPE, this.scope())])
        });
        let before = |name: &String| {
            let value = if name == STOP { site.bool(false) } else { self.variable(name) };
            Property::named(name, value)
        };
        // Where a plain variable ends with the round, a field that is set in one does not.
        let leaks =
            |name: &String| loops.leaks || name == STOP || self.namespaces.contains(&&**name);
        carried.retain(leaks);
        let before = site.object(carried.iter().map(before).collect());
        let rounds = self.bind(site.name("%loop").call(vec![site.name(&over), before, round]));

        carried.retain(|name| name != STOP);
        let after = |name: &str| site.name(&rounds).member(SCOPE).member(name);
        self.assign_all(carried.iter().map(|name| (&**name, after(name))).collect());
        let is_empty = self.helper("%filled", vec![site.name(&over)]).not();
        let otherwise = self.otherwise(is_empty);
        site.expr(Kind::Template(vec![site.name(&rounds).member(TEXT), otherwise]))
    }

    /// The value of `loop` or `forloop`.
    fn round(&self) -> Expr {
        let (site, [from_zero, from_one]) = (self.site(), self.dialect.loops.counters);
        let number = || self.helper("%next", vec![site.name("%index")]);
        site.object(vec![
            Property::Spread(site.unknown()),
            Property::named(from_zero, site.name("%index")),
            Property::named(from_one, number()),
            Property::named("key", site.name(KEY)),
            Property::named("length", site.name("%length")),
            Property::named("first", site.name("%index").not()),
            Property::named("last", number().binary(Operator::Equal, site.name("%length"))),
        ])
    }
}
