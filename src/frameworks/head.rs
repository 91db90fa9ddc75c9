//! The libraries with which a component sets the page's title and its `meta` elements.

use crate::eval::{Arguments, Evaluator, Framework, Import, Replaces, TITLE_TEMPLATE, Value};
use crate::ground::Assumption;
use crate::ir::CHILDREN;
use crate::project::Conventions;

/// Each `meta` element that holds copy, with its option in Unhead's `useSeoMeta`.
const SEO_OPTIONS: [(&str, &str); 5] = [
    ("description", "description"),
    ("og:title", "ogTitle"),
    ("og:description", "ogDescription"),
    ("twitter:title", "twitterTitle"),
    ("twitter:description", "twitterDescription"),
];

pub(super) struct HeadManagers;

impl Conventions for HeadManagers {}

impl Framework for HeadManagers {
    fn modules(&self) -> &'static [&'static str] {
        &[
            "react-helmet",
            "react-helmet-async",
            "@dr.pogodin/react-helmet",
            "@docusaurus/Head",
            "unhead",
            "@unhead/*",
            "@vueuse/head",
            "@solidjs/meta",
            "next-seo",
            "astro-seo",
            "@astrolib/seo",
            "svelte-meta-tags",
        ]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        match (import.module, import.name) {
            (_, "Helmet" | "NextSeo" | "DefaultSeo" | "SEO" | "AstroSeo" | "MetaTags")
            | ("react-helmet" | "@docusaurus/Head", "default") => Some(vm.native(from_props)),
            (_, name) => composable(vm, name).or_else(|| component(vm, name)),
        }
    }
}

/// Unhead's functions, which Nuxt has too.
pub(super) fn composable<'a>(vm: &Evaluator<'a>, name: &str) -> Option<Value<'a>> {
    let names = ["useHead", "useHeadSafe", "useServerHead", "useSeoMeta", "useServerSeoMeta"];
    names.contains(&name).then(|| {
        vm.native(|vm, arguments| {
            let options = vm.lazy(move |vm| vm.made(arguments.at(0), &[]));
            from_options(vm, options)
        })
    })
}

/// `<Head>`, `<Title>` and `<Meta>`.
pub(super) fn component<'a>(vm: &Evaluator<'a>, name: &str) -> Option<Value<'a>> {
    let tag = match name {
        "Head" => "head",
        "Title" => "title",
        "Meta" => "meta",
        _ => return None,
    };
    Some(vm.native(move |vm, arguments| {
        let element = vm.lazy(move |vm| vm.node(tag, None, arguments.at(0)));
        vm.in_head(element, Replaces::All)
    }))
}

fn from_props<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let props = arguments.at(0);
    let tags = vm.lazy(move |vm| {
        let [default, children] = ["defaultTitle", CHILDREN].map(|name| vm.member(props, name));
        let (default, own) = (title(vm, default), tags(vm, props));
        vm.list([default, own, children])
    });
    vm.in_head(tags, Replaces::All)
}

/// A view that puts what `options` say into the head.
pub(super) fn from_options<'a>(vm: &Evaluator<'a>, options: Value<'a>) -> Value<'a> {
    vm.in_head(vm.lazy(move |vm| tags(vm, options)), Replaces::All)
}

/// What a site generator's theme puts into the head for a document, before the site's own name.
pub(super) fn of_theme<'a>(vm: &Evaluator<'a>, front_matter: Value<'a>) -> Value<'a> {
    let tags = vm.lazy(move |vm| {
        let [own, description] = ["title", "description"].map(|name| {
            vm.assume(Assumption::Theme, vm.lazy(move |vm| vm.member(front_matter, name)))
        });
        let bar = vm.computed(" | ", 0);
        let whole = vm.either([own, vm.concat([own, bar, Value::UNKNOWN])]);
        let mut tags = vec![title(vm, whole)];
        for (key, _) in SEO_OPTIONS {
            tags.push(meta(vm, key, if key.ends_with("title") { whole } else { description }));
        }
        vm.list(tags)
    });
    vm.in_head(tags, Replaces::Title)
}

/// The elements for a `title`, a `titleTemplate`, a `description` and a list of `meta`.
fn tags<'a>(vm: &mut Evaluator<'a>, options: Value<'a>) -> Value<'a> {
    // Any of them may be given as a getter.
    let option = |vm: &mut Evaluator<'a>, names: &[&'a str]| {
        let value = vm.path(options, names);
        vm.made(value, &[])
    };
    let own = option(vm, &["title"]);
    let mut tags = vec![title(vm, own)];
    if let Some(template) = vm.get(options, "titleTemplate") {
        tags.push(vm.node(TITLE_TEMPLATE, None, vm.object(&[(CHILDREN, template)])));
    }
    for (key, name) in SEO_OPTIONS {
        let grouped = key
            .split_once(':')
            .map(|(group, field)| [if group == "og" { "openGraph" } else { group }, field]);
        let text = match (option(vm, &[name]), grouped) {
            (Value::Null, Some(names)) => option(vm, &names),
            (text, _) => text,
        };
        tags.push(meta(vm, key, text));
    }
    let listed = option(vm, &["meta"]);
    tags.push(vm.map(listed, vm.native(listed_tag)));
    vm.list(tags)
}

/// An item of a list of `meta`: the attributes of one, or in Remix and TanStack Router a title.
fn listed_tag<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let item = arguments.at(0);
    let [own, content] = ["title", "content"].map(|name| vm.member(item, name));
    let content = vm.made(content, &[]);
    let tags = [title(vm, own), vm.node("meta", None, vm.extended(item, &[("content", content)]))];
    vm.list(tags)
}

pub(super) fn title<'a>(vm: &mut Evaluator<'a>, text: Value<'a>) -> Value<'a> {
    vm.node("title", None, vm.object(&[(CHILDREN, text)]))
}

pub(super) fn meta<'a>(vm: &mut Evaluator<'a>, key: &str, text: Value<'a>) -> Value<'a> {
    let key = vm.computed(key, 0);
    vm.node("meta", None, vm.object(&[("name", key), ("content", text)]))
}
