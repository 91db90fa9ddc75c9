//! What the project takes from packages and from the browser: modelled, or else foreign.

use super::framework::Import;
use super::value::{Arguments, Foreign, Value};
use super::{Evaluator, SCOPED, Scope};
use crate::ir::FileId;
use crate::text::fold_name;

impl<'a> Evaluator<'a> {
    pub fn package_export(&mut self, from: FileId, module: &'a str, name: &'a str) -> Value<'a> {
        self.modelled(Import { from, module, name })
            .unwrap_or_else(|| self.foreign(module, name, &[]))
    }

    /// The model of an export, if a framework has one.
    pub fn modelled(&mut self, import: Import<'a>) -> Option<Value<'a>> {
        if is_css_module(import.module) && !matches!(import.name, "default" | "*") {
            return Some(self.computed(&format!("{SCOPED}{}", fold_name(import.name)), 0));
        }
        self.models_of(import.module).iter().find_map(|model| model.export(self, import))
    }

    /// A name that no scope declares: a global, or one that a framework imports by itself.
    pub fn global(&mut self, name: &'a str, scope: &'a Scope<'a>) -> Option<Value<'a>> {
        self.language_global(name)
            .or_else(|| self.ask(scope.file, |framework, this| framework.global(this, name, scope)))
            .or_else(|| self.shared_global(name, scope.file))
    }

    /// A member of something foreign that is modelled, as `React.useState` is.
    pub(super) fn modelled_member(
        &mut self,
        owner: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        let (from, module) = (self.site.file, owner.package);
        let is_namespace = owner.owner.is_none();
        match module {
            "" if owner.owner.is_some() => None,
            "" if owner.name == "window" => self.shared_global(name, from),
            "" => self.global_member(owner.name, name),
            _ => (self.models_of(module).iter().find_map(|model| model.member(self, owner, name)))
                .or_else(|| is_namespace.then(|| self.modelled(Import { from, module, name }))?),
        }
    }

    /// Whether a framework knows a member of `foreign` that gives a message.
    pub(super) fn translates(&mut self, foreign: &'a Foreign<'a>) -> bool {
        self.models_of(foreign.package)
            .iter()
            .any(|model| model.member(self, foreign, "t").is_some())
    }

    pub(super) fn call_foreign(
        &mut self,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Value<'a> {
        let mut models = self.models_of(callee.package).iter();
        if let Some(result) = models.find_map(|model| model.call(self, callee, arguments)) {
            return result;
        } else if callee.package.is_empty()
            && let Some(element) = self.dom_call(callee.name, arguments)
        {
            return element;
        }
        self.note_handed_over(arguments.0, Some(callee));
        self.response(callee, arguments).unwrap_or_else(|| self.result_of(callee, arguments))
    }

    /// The unknown result of a call, with no use of its arguments on record.
    pub fn result_of(&self, callee: &'a Foreign<'a>, arguments: Arguments<'a>) -> Value<'a> {
        let given = self.slice(&[callee.given, arguments.0].concat());
        Value::Foreign(self.alloc(Foreign {
            owner: Some(callee),
            is_result: true,
            given,
            ..*callee
        }))
    }

    /// What the project itself answers to a request for `url`.
    pub fn served(&mut self, from: FileId, url: Value<'a>) -> Option<Value<'a>> {
        let url = self.known(url)?.split('?').next().filter(|url| url.len() > 1)?;
        self.ask(from, |framework, this| framework.serve(this, from, url))
    }

    /// The answer to a request, where the project itself holds it.
    fn response(&mut self, callee: &'a Foreign<'a>, arguments: Arguments<'a>) -> Option<Value<'a>> {
        let is_global = callee.package.is_empty() && matches!(callee.name, "fetch" | "$fetch");
        (is_global || callee.package == "axios").then_some(())?;
        let url = match self.force(arguments.at(0)) {
            options @ Value::Object(_) => self.member(options, "url"),
            url => url,
        };
        let body = self.served(self.site.file, url)?;
        // Interceptors often unwrap the response, and a real server may answer in its place.
        let response =
            self.extended(Value::State, &[("data", body), ("json", self.constant(body))]);
        Some(if callee.name == "fetch" { response } else { self.either([response, body]) })
    }

    /// The project's own component inside a package's wrapper, as in `connect(…)(Cart)`.
    pub(super) fn wrapped_component(&mut self, wrapper: &'a Foreign<'a>) -> Option<Value<'a>> {
        let last = self.force(*wrapper.given.last().filter(|_| wrapper.is_result)?);
        matches!(last, Value::Closure(_)).then_some(last)
    }

    pub(super) fn generated_export(
        &mut self,
        from: FileId,
        source: &'a str,
        name: &'a str,
    ) -> Option<Value<'a>> {
        // A package's settings may lie in a file of its own name, where a base URL finds them.
        let project = self.world.project;
        let is_namesake = project.app_of(from).file(source) == project.resolve(from, source);
        let is_modelled =
            || self.world.frameworks.iter().any(|own| own.modules().contains(&source));
        let is_package = is_modelled() && is_namesake;
        let import = Import { from, module: source, name };
        self.ask(from, |framework, this| framework.generated(this, import))
            .or_else(|| is_package.then(|| self.package_export(from, source, name)))
    }
}

fn is_css_module(specifier: &str) -> bool {
    specifier.rsplit('.').nth(1) == Some("module")
}
