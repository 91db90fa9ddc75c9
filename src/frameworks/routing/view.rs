//! What routers give to the components of a page.

use super::{Params, Path};
use crate::eval::{Evaluator, Mount, Page, Sink, Value};
use crate::ir::{CHILDREN, FileId};
use crate::project::App;

/// The context that holds the next route inside this one.
pub(crate) const OUTLET: &str = "%outlet";
pub(crate) const PARAMS: &str = "%params";
/// The context that holds what the route's loader gave.
pub(crate) const DATA: &str = "%data";

/// The first of `routes`, with the others inside it. `render` gets a route and its outlet.
pub(crate) fn nest<'a, T: Copy + 'a>(
    vm: &mut Evaluator<'a>,
    routes: &[T],
    params: Value<'a>,
    render: impl Fn(&mut Evaluator<'a>, T, Value<'a>) -> Value<'a> + Copy + 'a,
) -> Value<'a> {
    routes.iter().rev().fold(Value::Null, |outlet, &route| {
        let component = vm.native(move |vm, _| {
            vm.provide(OUTLET, outlet);
            vm.provide(PARAMS, params);
            render(vm, route, outlet)
        });
        vm.node("", Some(component), Value::Null)
    })
}

/// The page in `top` whose path is `url`, for a generator whose scripts have no params or layouts.
pub(crate) fn script_page<'a>(
    vm: &mut Evaluator<'a>,
    app: App<'a>,
    top: &str,
    url: &[String],
) -> Option<Page<'a>> {
    let file = app.file(&format!("{top}{}", url.join("/")))?;
    let view = vm.node("", Some(Value::Module(file)), Value::UNKNOWN);
    super::has_extension(app.path(file), super::SCRIPTS).then(|| Page {
        view,
        mount: Mount::App,
        files: vm.slice(&[file]),
    })
}

/// The next route inside the one that is being rendered.
pub(crate) fn outlet<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    vm.provided(OUTLET).unwrap_or(Value::UNKNOWN)
}

/// A function that gives the context `key`.
pub(crate) fn reader<'a>(vm: &Evaluator<'a>, key: &'static str) -> Value<'a> {
    vm.native(move |vm, _| vm.provided(key).unwrap_or(Value::UNKNOWN))
}

pub(crate) fn params_of<'a>(vm: &mut Evaluator<'a>, params: &Params) -> Value<'a> {
    let fields: Vec<_> =
        params.iter().map(|(name, value)| (vm.intern(name), vm.computed(value, 0))).collect();
    vm.extended(Value::UNKNOWN, &fields)
}

/// What a loader of the route that is being rendered is given.
pub(crate) fn request<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    vm.extended(Value::UNKNOWN, &[("params", vm.provided(PARAMS).unwrap_or(Value::UNKNOWN))])
}

/// The page's URL, as far as it is known.
pub(crate) fn page_url<'a>(vm: &mut Evaluator<'a>) -> Value<'a> {
    let Some(url) = vm.world.url.filter(|_| !vm.is_exploring()) else {
        return Value::UNKNOWN;
    };
    let path = Path::At(url.to_vec()).spelling();
    let spellings = [format!("{}/", path.trim_end_matches('/')), path];
    let spellings = spellings.map(|path| vm.computed(&path, 0));
    let path = vm.either(spellings);
    vm.extended(Value::UNKNOWN, &[("pathname", path)])
}

/// Notes that the params which the export `name` of a page lists become addresses.
pub(crate) fn note_addresses(vm: &mut Evaluator, page: FileId, name: &'static str) {
    let Some(list) = vm.export(page, name) else { return };
    let paths = vm.call(list, &[Value::UNKNOWN]);
    let paths = match vm.force(paths) {
        result @ Value::Object(_) => vm.member(result, "paths"),
        paths => paths,
    };
    for path in vm.items(paths) {
        let params = vm.get(path.value, "params").unwrap_or(path.value);
        vm.note_sink(params, Sink::Address);
    }
}

/// A router's link. In its older or custom forms, its child is the element.
pub(crate) fn link<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    vm.native(|vm, arguments| {
        let (props, child) = (arguments.at(0), vm.path(arguments.at(0), &[CHILDREN]));
        let is_bare = matches!(child, Value::Node(node) if node.name == "a")
            || ["legacyBehavior", "custom"]
                .iter()
                .any(|name| matches!(vm.path(props, &[name]), Value::Bool(true)));
        let has_no_tag = !matches!(child, Value::Text(_));
        match vm.path(props, &["tag"]) {
            _ if is_bare && has_no_tag => vm.call(child, &[Value::State]),
            Value::Text(tag) => vm.call(vm.element_like(tag.text), &[props]),
            _ => vm.call(vm.element_like("a"), &[props]),
        }
    })
}
