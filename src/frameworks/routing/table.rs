//! Tables of routes, written as nested objects or as elements.

use super::{Fit, Order, Path, Pattern};
use crate::eval::{Evaluator, Times, Value};
use crate::ir::CHILDREN;

/// Real tables nest a few levels.
const DEEPEST: usize = 12;

/// How a router reads its table.
#[derive(Clone, Copy)]
pub(crate) struct Table {
    /// Of two that are equal, the earlier wins.
    pub order: Order,
    /// Whether a route also fits every URL below it, unless it says `exact`.
    pub fits_below: bool,
    /// Whether a path that starts with `/` leaves out those of the routes around it.
    pub has_absolute_paths: bool,
    /// The routes inside one.
    pub children: for<'a> fn(&mut Evaluator<'a>, Value<'a>) -> Value<'a>,
}

/// One way down a table.
#[derive(Clone)]
pub(crate) struct Branch<'a> {
    /// The outermost first.
    pub records: Vec<Value<'a>>,
    /// `None` where a path is not known.
    pub fit: Option<Fit>,
}

/// A place in a table.
#[derive(Clone)]
struct Above<'a> {
    records: Vec<Value<'a>>,
    pattern: Option<Pattern>,
    /// Whether each of the records is surely in the table.
    is_sure: bool,
}

impl Table {
    /// A table of objects, in which the first route that fits wins.
    pub const LISTED: Self = Self {
        order: |_, _| std::cmp::Ordering::Equal,
        fits_below: false,
        has_absolute_paths: true,
        children: |vm, record| vm.member(record, CHILDREN),
    };

    /// The branches of `table` that may be shown at `path`.
    pub fn shown<'a>(
        self,
        vm: &mut Evaluator<'a>,
        table: Value<'a>,
        path: &Path,
    ) -> Vec<Branch<'a>> {
        let top = Above { records: Vec::new(), pattern: Some(Pattern::default()), is_sure: true };
        let mut branches = Vec::new();
        self.add_entries(vm, table, &top, path, &mut branches);
        let fits =
            branches.iter().enumerate().filter_map(|(at, own)| Some((at, own.fit.as_ref()?)));
        let sure: Vec<_> = fits.filter(|(_, fit)| fit.is_sure).collect();
        let is_outranked = |at: usize, fit: &Fit| {
            sure.iter().any(|(place, rival)| (self.order)(rival, fit).then(at.cmp(place)).is_gt())
        };
        let stands = |(at, branch): &(usize, &Branch)| {
            !branch.fit.as_ref().is_some_and(|fit| is_outranked(*at, fit))
        };
        branches.iter().enumerate().filter(stands).map(|(_, branch)| branch.clone()).collect()
    }

    fn add_entries<'a>(
        self,
        vm: &mut Evaluator<'a>,
        entries: Value<'a>,
        above: &Above<'a>,
        path: &Path,
        branches: &mut Vec<Branch<'a>>,
    ) {
        let options = vm.options(entries);
        let above = Above { is_sure: above.is_sure && options.len() == 1, ..above.clone() };
        for entry in options {
            vm.nested(|vm| {
                match *entry {
                    _ if above.records.len() > DEEPEST => {}
                    Value::List(items) => items.iter().for_each(|item| {
                        let is_sure = above.is_sure && item.times == Times::Once;
                        let above = Above { is_sure, ..above.clone() };
                        self.add_entries(vm, item.value, &above, path, branches);
                    }),
                    Value::Node(node) => self.add_record(vm, node.props, &above, path, branches),
                    Value::Object(_) => self.add_record(vm, *entry, &above, path, branches),
                    _ if entry.is_unknown() => {
                        let records = [&above.records[..], &[Value::UNKNOWN]].concat();
                        branches.push(Branch { records, fit: None });
                    }
                    _ => {}
                }
                Value::Null
            });
        }
    }

    fn add_record<'a>(
        self,
        vm: &mut Evaluator<'a>,
        record: Value<'a>,
        above: &Above<'a>,
        path: &Path,
        branches: &mut Vec<Branch<'a>>,
    ) {
        let mut has = |names: &[&'a str]| names.iter().any(|name| vm.get(record, name).is_some());
        let (has_path, is_index) = (has(&["path"]), has(&["index"]));
        // The browser shows the URL that a redirect leads to.
        let redirects = has(&["redirect", "redirectTo", "to"]);
        let is_sure = above.is_sure && !has(&["canMatch", "matcher", "outlet"]);
        let fits_below =
            self.fits_below && !matches!(vm.path(record, &["exact"]), Value::Bool(true));
        let children = (self.children)(vm, record);
        let is_layout = !has_path && !is_index && !matches!(vm.force(children), Value::Null);
        let records = [&above.records[..], &[record]].concat();
        for pattern in self.patterns(vm, record, above) {
            let own = Above { records: records.clone(), pattern, is_sure };
            self.add_entries(vm, children, &own, path, branches);
            let fit = match own.pattern {
                _ if redirects || is_layout => continue,
                Some(pattern) if fits_below => pattern.and_below().fit(path).map(Some),
                Some(pattern) => pattern.fit(path).map(Some),
                None => Some(None),
            };
            let Some(fit) = fit else { continue };
            let fit = fit.map(|fit| Fit { is_sure: fit.is_sure && is_sure, is_index, ..fit });
            branches.push(Branch { records: own.records, fit });
        }
    }

    /// The whole pattern of each of a record's paths. One that is not known is `None`.
    fn patterns<'a>(
        self,
        vm: &mut Evaluator<'a>,
        record: Value<'a>,
        above: &Above<'a>,
    ) -> Vec<Option<Pattern>> {
        let mut paths = Vec::new();
        for name in ["path", "alias"] {
            match vm.path(record, &[name]) {
                Value::Null => paths.extend((name == "path").then_some(Some(""))),
                Value::List(items) => paths.extend(items.iter().map(|item| vm.known(item.value))),
                path => paths.push(vm.known(path)),
            }
        }
        let whole = |path: Option<&str>| {
            let own = Pattern::with_colons(path?);
            let is_absolute = self.has_absolute_paths && path?.starts_with('/');
            if is_absolute { Some(own) } else { Some(above.pattern.as_ref()?.join(&own)) }
        };
        paths.into_iter().map(whole).collect()
    }
}

/// A route's component, where a function without params may only load it.
pub(crate) fn loaded_component<'a>(vm: &mut Evaluator<'a>, component: Value<'a>) -> Value<'a> {
    match vm.force(component) {
        Value::Closure(closure) if closure.function.params.is_empty() => vm.call(component, &[]),
        component => component,
    }
}
