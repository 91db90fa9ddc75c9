//! Server code of the project that answers a URL with data.

use super::{FileRoute, Order, Path, params_of, shown};
use crate::eval::{CALL, Evaluator, Sink, Value};
use crate::ir::FileId;

/// The field of a response that holds its data.
const BODY: &str = "%body";

/// How a framework's endpoints are found and run.
#[derive(Clone, Copy)]
pub(crate) struct Endpoint {
    pub order: Order,
    /// The exports that answer. A request's method is not looked at, so any of them may.
    pub handlers: &'static [&'static str],
}

impl Endpoint {
    pub const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE"];

    /// What those of `routes` answer that fit `url`.
    pub fn serve<'a>(
        self,
        vm: &mut Evaluator<'a>,
        routes: &[FileRoute],
        url: &str,
    ) -> Option<Value<'a>> {
        url.starts_with('/').then_some(())?;
        let mut bodies = Vec::new();
        for found in shown(routes, &[Path::spelled(url)], self.order) {
            let params = params_of(vm, &found.fit.params);
            bodies.push(self.body(vm, found.file, params));
        }
        (!bodies.is_empty()).then(|| vm.either(bodies))
    }

    /// Follows what an endpoint answers to the code that names its URL. With none, a stranger asks.
    pub fn explore(self, vm: &mut Evaluator, route: &FileRoute) {
        let body = self.body(vm, route.file, Value::UNKNOWN);
        if vm.taint_inside(body, false) == 0 {
            return;
        }
        let url = route.pattern.fixed_start();
        let askers = vm.world.project.mentioning(&url);
        if askers.iter().any(|asker| *asker != route.file) {
            vm.share(route.file, &url);
        } else {
            vm.note_sink(body, Sink::Value);
        }
    }

    fn body<'a>(self, vm: &mut Evaluator<'a>, file: FileId, params: Value<'a>) -> Value<'a> {
        let request = vm.extended(Value::UNKNOWN, &[("params", params)]);
        let mut bodies = Vec::new();
        for name in self.handlers {
            let Some(handler) = vm.export(file, name) else { continue };
            let response = vm.call(handler, &[request, request]);
            bodies
                .push(vm.each(response, |vm, response| vm.get(response, BODY).unwrap_or(response)));
        }
        vm.either(bodies)
    }
}

/// A function that makes a response of data.
pub(crate) fn json_response<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    vm.native(|vm, arguments| vm.extended(Value::State, &[(BODY, arguments.at(0))]))
}

/// The platform's `Response`.
pub(crate) fn response_class<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    let new = vm.native(|vm, arguments| {
        vm.note_sink(vm.list(arguments.0.iter().copied()), Sink::Value);
        vm.object(&[(BODY, Value::UNKNOWN)])
    });
    vm.extended(Value::UNKNOWN, &[(CALL, new), ("json", json_response(vm))])
}
