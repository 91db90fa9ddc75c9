//! Vue and Svelte: their state, their props and their built-in components.

use super::super::Evaluator;
use super::super::call::CALL;
use super::super::value::{Entry, Field, Value};
use super::{OUTLET, PAGE};
use crate::ir::{CHILDREN, FileId};

impl<'a> Evaluator<'a> {
    pub(super) fn vue_export(&mut self, package: &'a str, name: &'a str) -> Option<Value<'a>> {
        let state = self.native(|this, arguments| this.reactive(arguments.at(0)));
        let result = self.native(|this, arguments| {
            // A computed value that can be set has a getter.
            let getter = if let options @ Value::Object(_) = this.force(arguments.at(0)) {
                this.member(options, "get")
            } else {
                arguments.at(0)
            };
            Value::Ref(this.alloc(this.lazy(move |this| this.call(getter, &[]))))
        });
        Some(match (package, name) {
            (_, "ref" | "shallowRef" | "writable" | "readable" | "signal" | "useSignal") => {
                self.native(|this, arguments| this.state_ref(arguments.at(0)))
            }
            ("", "useState") => self.native(|this, arguments| {
                let initial = this.call(arguments.at(1), &[]);
                this.state_ref(initial)
            }),
            (_, "reactive" | "shallowReactive" | "$bindable") => state,
            (_, "$state") => {
                self.object(&[(CALL, state), ("raw", state), ("snapshot", self.identity())])
            }
            (_, "$derived") => self.object(&[(CALL, self.identity()), ("by", result)]),
            (_, "computed") => result,
            ("vue", "compile") => self.native(|this, arguments| this.html(arguments.at(0))),
            ("svelte/store", "derived") => {
                self.native(|this, arguments| this.call(arguments.at(1), &[arguments.at(0)]))
            }
            (_, "unref" | "toValue") => self.native(|this, arguments| this.force(arguments.at(0))),
            (
                _,
                "defineComponent"
                | "defineNuxtComponent"
                | "defineAppConfig"
                | "readonly"
                | "markRaw"
                | "toRaw"
                | "cloneDeep",
            ) => self.identity(),
            (_, "toRefs" | "storeToRefs") => self.native(|this, arguments| {
                this.map_values(arguments.at(0), |this, value| Value::Ref(this.alloc(value)))
            }),
            (_, "withDefaults") => self.native(|this, arguments| {
                let props = arguments.at(0);
                let defaults = this.fields(arguments.at(1)).known;
                let field = |(field, _): &(Field<'a>, _)| {
                    (field.name, this.defaulted_prop(props, field.name, field.value))
                };
                this.extended(props, &defaults.iter().map(field).collect::<Vec<_>>())
            }),
            (_, "provide" | "setContext") => self.native(|this, arguments| {
                let key = this.known(arguments.at(0)).unwrap_or_default();
                this.provide_from(this.site.file, key, arguments.at(1));
                Value::Null
            }),
            (_, "inject" | "getContext") => self.native(|this, arguments| {
                this.known(arguments.at(0))
                    .map_or(Value::UNKNOWN, |key| this.inject(key, arguments.at(1)))
            }),

            (_, "watch") => self.native(|this, arguments| {
                let value = this.made(arguments.at(0), &[]);
                this.call(arguments.at(1), &[value, value])
            }),
            (_, "watchEffect" | "onMounted" | "onMount" | "useHead" | "useSeoMeta") => {
                self.constant(Value::Null)
            }
            _ => return None,
        })
    }

    /// The components that need no import.
    pub(super) fn vue_component(&mut self, folded: &str, from: FileId) -> Option<Value<'a>> {
        Some(match folded {
            "transition" | "keepalive" | "suspense" | "clientonly" => self.transparent(),
            "transitiongroup" => {
                self.native(|this, arguments| match this.get(arguments.at(0), "tag") {
                    Some(tag) => this.node("", Some(tag), arguments.at(0)),
                    None => this.member(arguments.at(0), CHILDREN),
                })
            }
            "teleport" => self.native(|this, arguments| {
                let content = this.member(arguments.at(0), CHILDREN);
                let moved = this.portal(content);
                if this.get(arguments.at(0), "disabled").is_some() {
                    this.either([content, moved])
                } else {
                    moved
                }
            }),
            "routerlink" | "nuxtlink" | "nuxtlinklocale" => self.link(),
            "contentrenderer" => self.native(|this, arguments| {
                let body = this.path(arguments.at(0), &["value", "body"]);
                let content = this.node("", Some(body), Value::Null);
                this.node("", Some(Value::UNKNOWN), this.object(&[(CHILDREN, content)]))
            }),
            "nuxtimg" => self.element_like("img"),
            "nuxtpage" | "nuxt" => {
                self.native(|this, _| this.provided(OUTLET).unwrap_or(Value::UNKNOWN))
            }
            "nuxtlayout" => {
                self.native(move |this, arguments| this.nuxt_layout(from, arguments.at(0)))
            }
            "routerview" => self.router_export(from, "vue-router", "RouterView")?,
            "i18nt" | "i18n" => self.i18n_export(from, "vue-i18n", "I18nT")?,
            _ => return None,
        })
    }

    fn nuxt_layout(&mut self, from: FileId, props: Value<'a>) -> Value<'a> {
        let project = self.world.project;
        let mut name = self.get(props, "name").and_then(|name| self.known(name));
        if let Some(Value::Module(page)) = self.provided(PAGE) {
            name = name.or(project.layout_of(page));
        }
        let file = format!("layouts/{}.vue", name.unwrap_or("default"));
        match crate::project::folders_above(project.path(from))
            .find_map(|folder| project.complete(folder, &file))
        {
            Some(layout) => self.node("", Some(Value::Module(layout)), props),
            None => self.member(props, CHILDREN),
        }
    }

    fn state_ref(&mut self, initial: Value<'a>) -> Value<'a> {
        let state = self.reactive(initial);
        Value::Ref(self.alloc(state))
    }

    /// `value` as state, down through its fields.
    pub(super) fn reactive(&mut self, value: Value<'a>) -> Value<'a> {
        self.lazy(move |this| match this.force_to_ref(value) {
            object @ Value::Object([_, ..]) => this.map_values(object, Self::reactive),
            other => this.changing(other),
        })
    }

    /// `object` with `change` applied to each field's value.
    pub(in crate::eval) fn map_values(
        &mut self,
        object: Value<'a>,
        change: impl Fn(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let fields = self.fields(object);
        let mut entries: Vec<_> = fields.others.into_iter().map(Entry::Wild).collect();
        entries.extend(
            fields.known.into_iter().map(|(field, _)| {
                Entry::Field(Field { value: change(self, field.value), ..field })
            }),
        );
        Value::Object(self.slice(&entries))
    }

    fn defaulted_prop(&self, props: Value<'a>, name: &'a str, default: Value<'a>) -> Value<'a> {
        self.lazy(move |this| {
            let (given, default) =
                (this.member(props, name), this.lazy(move |this| this.call(default, &[])));
            this.or_default(given, default)
        })
    }

    /// `props`, with the defaults of their declaration.
    pub(super) fn declared_props(&mut self, declaration: Value<'a>, props: Value<'a>) -> Value<'a> {
        let mut fields = Vec::new();
        for (field, _) in self.fields(declaration).known {
            let default = self.lazy(move |this| match this.force(field.value) {
                options @ Value::Object(_) => this.member(options, "default"),
                _ => Value::Null,
            });
            fields.push((field.name, self.defaulted_prop(props, field.name, default)));
        }
        self.extended(props, &fields)
    }

    /// A component's slots by their own names.
    pub(super) fn slots(&mut self, props: Value<'a>) -> Value<'a> {
        let fields = self.fields(props);
        let slot = |(field, _): &(Field<'a>, _)| {
            let name =
                if field.name == CHILDREN { Some("default") } else { field.name.strip_prefix('#') };
            name.map(|name| (name, field.value))
        };
        let open = if fields.others.is_empty() { Value::Null } else { Value::UNKNOWN };
        self.extended(open, &fields.known.iter().filter_map(slot).collect::<Vec<_>>())
    }

    /// The `this` of a component in the Options style.
    pub(super) fn instance(&mut self, options: Value<'a>, props: Value<'a>) -> Value<'a> {
        let props = self.lazy(move |this| {
            let declaration = this.member(options, "props");
            this.declared_props(declaration, props)
        });
        let data = self.lazy(move |this| {
            let data = this.call_method(options, "data", &[]);
            this.reactive(data)
        });
        let computed = self.lazy(move |this| {
            let getters = this.member(options, "computed");
            this.map_values(getters, |this, getter| {
                this.lazy(move |this| this.call(getter, &[Value::State]))
            })
        });
        let methods = self.member(options, "methods");
        let setup = self.lazy(move |this| this.setup(options, props));
        let file = self.site.file;
        let translate = self.i18n_export(file, "", "$t").unwrap_or(Value::UNKNOWN);
        let own = self.object(&[
            ("$t", translate),
            ("$route", self.lazy(move |this| this.with_routes(file, "route"))),
            ("$http", self.foreign("", "http", &[])),
            ("$axios", self.foreign("", "axios", &[])),
            ("$router", self.lazy(move |this| this.with_routes(file, "router"))),
            ("$store", self.lazy(Self::app_state)),
            ("$emit", self.emitter(props, "@")),
        ]);
        let mixins = self.lazy(move |this| {
            let mixins = this.member(options, "mixins");
            let mixins: Vec<_> = this
                .items(mixins)
                .iter()
                .map(|mixin| match this.force(mixin.value) {
                    options @ Value::Object(_) => this.nested(|this| this.instance(options, props)),
                    _ => Value::Null,
                })
                .collect();
            this.merged(&mixins)
        });
        let instance = self.merged(&[mixins, own, props, data, computed, methods, setup]);
        self.put_on_agenda(self.lazy(move |this| {
            let watchers = this.member(options, "watch");
            for (watcher, _) in this.fields(watchers).known {
                let value = this.member(instance, watcher.name);
                let handler = this.get(watcher.value, "handler").unwrap_or(watcher.value);
                this.call(handler, &[value, value]);
            }
            Value::Null
        }));
        instance
    }

    fn setup(&mut self, options: Value<'a>, props: Value<'a>) -> Value<'a> {
        let slots = self.lazy(move |this| this.slots(props));
        let context =
            self.extended(Value::State, &[("slots", slots), ("emit", self.emitter(props, "@"))]);
        self.get(options, "setup").map_or(Value::Null, |setup| self.call(setup, &[props, context]))
    }

    /// What a component with a render function, and no template, shows.
    pub(in crate::eval) fn render_options(
        &mut self,
        options: Value<'a>,
        props: Value<'a>,
    ) -> Option<Value<'a>> {
        let render = self
            .get(options, "render")
            .or_else(|| self.get(options, "setup").map(|_| self.setup(options, props)))?;
        self.force(render).is_function().then(|| self.call(render, &[self.create_element()]))
    }
}
