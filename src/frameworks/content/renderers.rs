//! Libraries that render a string of Markdown.

use super::config::dialect;
use super::config::with_installed_plugins;
use super::theme;
use crate::eval::{Arguments, Evaluator, Foreign, Framework, Import, Value};
use crate::ir::CHILDREN;
use crate::lower::Language;
use crate::project::{App, Conventions, Signs};
use crate::text::markdown::{Feature, Features};

/// remark by itself.
const BARE: Features = Features::PLAIN.and(&[Feature::LatePlugins]);

/// Each with its dialect.
const RENDERERS: [(&str, Features); 5] = [
    ("next-mdx-remote", BARE.and(&[Feature::Mdx])),
    ("@next/mdx", BARE),
    ("react-markdown", BARE),
    ("remark-html", BARE),
    ("marked", Features::PLAIN.and(&[Feature::Addresses, Feature::WwwAddresses])),
];

pub(crate) struct Renderers;

impl Conventions for Renderers {
    fn signs(&self) -> Signs {
        Signs { extensions: &["md", "mdx", "markdown"], ..Signs::NONE }
    }

    fn language(&self, app: App, _path: &str, declared: Language) -> Option<Language> {
        let mut installed = RENDERERS.iter().filter(|(package, _)| app.depends_on(package));
        let features = match (installed.next(), installed.next(), declared) {
            (Some((_, only)), None, _) => *only,
            (.., Language::Markdown(unsure)) => unsure,
            _ => return None,
        };
        dialect(declared, || with_installed_plugins(app, features))
    }
}

impl Framework for Renderers {
    fn modules(&self) -> &'static [&'static str] {
        &[
            "marked",
            "markdown-it",
            "remark",
            "unified",
            "showdown",
            "snarkdown",
            "micromark",
            "react-markdown",
            "markdown-to-jsx",
            "svelte-markdown",
            "next-mdx-remote",
            "next-mdx-remote/*",
            "dompurify",
            "isomorphic-dompurify",
            "sanitize-html",
            "html-react-parser",
        ]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        let prop = match (import.module, import.name) {
            ("react-markdown" | "markdown-to-jsx", "default") => CHILDREN,
            ("svelte-markdown", "default") | (_, "MDXRemote") => "source",
            _ => return None,
        };
        Some(vm.native(move |vm, arguments| {
            let text = vm.member(arguments.at(0), prop);
            let content = rendered(vm, import.module, text);
            // The project may give any element a component of its own.
            vm.node("", Some(Value::UNKNOWN), vm.object(&[(CHILDREN, content)]))
        }))
    }

    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let (package, text) = (callee.package, arguments.at(0));
        Some(match (package, callee.name) {
            (_, "sanitize") | ("sanitize-html", "default") => text,
            ("marked", "marked" | "parse" | "default")
            | ("markdown-it", "render")
            | ("showdown", "makeHtml")
            | ("snarkdown" | "micromark", "default" | "micromark") => rendered(vm, package, text),
            ("marked", "parseInline") | ("markdown-it", "renderInline") => {
                let blocks = rendered(vm, package, text);
                vm.each(blocks, |vm, blocks| match theme::child_nodes(vm, blocks)[..] {
                    [Value::Node(only)] if only.name == "p" => vm.member(only.props, CHILDREN),
                    _ => blocks,
                })
            }
            ("html-react-parser", "default") => vm.html(text),
            ("remark" | "unified", "process" | "processSync") => {
                let html = rendered(vm, package, text);
                vm.object(&[("toString", vm.constant(html)), ("value", html)])
            }
            ("next-mdx-remote/serialize", "serialize") => {
                vm.extended(Value::State, &[("source", text)])
            }
            _ => return None,
        })
    }
}

/// What `package` makes of a string, or of a document's body.
fn rendered<'a>(vm: &mut Evaluator<'a>, package: &str, text: Value<'a>) -> Value<'a> {
    let app = vm.world.project.app_of(vm.site().file);
    let known = RENDERERS.iter().find(|(name, _)| *name == package);
    let features = known.map_or(Features::UNSURE, |(_, features)| *features);
    let text = vm.each(text, |vm, text| match super::disk::file_of(vm, text) {
        Some(file) => theme::body(vm, Some(file)),
        None => text,
    });
    vm.markdown(text, with_installed_plugins(app, features))
}
