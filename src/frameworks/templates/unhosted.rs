//! Templates of which the project does not say what renders them.

use super::{Renderer, Site, built, data, runtime};
use crate::eval::{Evaluator, Value};
use crate::ir::FileId;
use crate::lower::Language;
use crate::lower::template::{DOT, LAYOUT, ROOT, SCOPE, SECTIONS, TEXT};
use crate::project::{Project, folder_of, folders_above, join};
use crate::text::Syntax;

/// The words after `{%` that only one dialect has. With any other it is taken for Jinja.
const TAGS: [(Syntax, &[&str]); 2] = [
    (Syntax::Liquid, &["assign", "capture", "unless", "elsif", "render", "when"]),
    (Syntax::Django, &["load", "url", "csrf_token", "static", "empty", "blocktrans"]),
];
/// What starts a block in a language that is not read.
const UNREAD: [&str; 9] = [
    "<?php",
    "<#if ",
    "<#list ",
    "<c:if ",
    "<c:forEach ",
    "{/if}",
    "{/foreach}",
    " th:if=",
    " th:each=",
];

pub(super) struct Unhosted;

impl Renderer for Unhosted {
    fn home<'p>(&self, project: &'p Project, path: &'p str) -> Option<&'p str> {
        Some(project.package_of(project.find(path)?))
    }

    fn syntax(&self, site: Site, file: FileId) -> Option<Syntax> {
        built::syntax(site, file)
    }

    fn is_output(&self, site: Site, path: &str) -> bool {
        built::is_output(site, path)
    }

    fn is_page(&self, site: Site, file: FileId) -> bool {
        is_page(site, file)
    }

    fn find(&self, site: Site, kind: &str, name: &str, from: FileId) -> Vec<FileId> {
        nearest(site, kind, name, from)
    }

    /// Without a `package.json` it is rather a server's, whose routes may be any.
    fn route<'a>(
        &self,
        _vm: &mut Evaluator<'a>,
        site: Site<'a>,
        url: &[String],
    ) -> Option<Vec<FileId>> {
        site.file("package.json").and_then(|_| built::route(site, url))
    }

    fn variables<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>) -> Value<'a> {
        let is_go = |file| {
            site.project.language(file)
                == Language::Template { syntax: Syntax::Go, is_markdown: false }
        };
        if site.templates().any(is_go) { Value::UNKNOWN } else { built::variables(vm, site) }
    }

    fn page<'a>(&self, vm: &mut Evaluator<'a>, site: Site<'a>, file: FileId) -> Value<'a> {
        built::page(vm, site, file)
    }

    fn shares(&self, site: Site, file: FileId) -> bool {
        built::is_data(site, file) && site.templates().next().is_some()
    }
}

/// Whether the file is a template that is not just a part of the pages of others.
pub(super) fn is_page(site: Site, file: FileId) -> bool {
    const PARTS: [&str; 6] = ["partials", "partial", "layouts", "includes", "macros", "components"];
    let mut folders = folder_of(site.path(file)).split('/');
    site.is_template(file)
        && !folders.any(|folder| PARTS.contains(&folder.trim_start_matches('_')))
        && !is_layout(site, file)
}

/// Whether the view is a document that shows another as its `body`.
fn is_layout(site: Site, file: FileId) -> bool {
    let text = site.text(file);
    let shows_body = |mark: &&str| {
        text.split(mark)
            .skip(1)
            .any(|rest| rest.trim_start().split([' ', '%', '}', '-']).next() == Some("body"))
    };
    (text.contains("<body") || site.path(file).contains("layout"))
        && ["<%-", "{{{"].iter().any(shows_body)
}

/// A view inside the layout that it asks for, or else the one called `named`, or else any.
pub(super) fn in_layout<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    file: FileId,
    variables: Value<'a>,
    named: Option<&str>,
) -> Value<'a> {
    let rendered = runtime::render(vm, file, variables, Value::Null);
    let body = vm.member(rendered, TEXT);
    let [asked, sections] = [LAYOUT, SECTIONS].map(|name| vm.path(rendered, &[SCOPE, name]));
    let name = vm.known(asked).or(named);
    let layouts = match name {
        Some(name) => [format!("layouts/{name}"), name.to_owned()]
            .iter()
            .map(|name| nearest(site, "layout", name, file))
            .find(|found| !found.is_empty())
            .unwrap_or_default(),
        None if vm.spellings(body).iter().any(|text| text.contains("<body")) => Vec::new(),
        None => site.templates().filter(|layout| is_layout(site, *layout)).collect(),
    };
    if layouts.is_empty() {
        return if name.is_some() { runtime::wrapped(vm, body) } else { body };
    }
    // Panini has the body as a partial.
    let sections = vm.extended(sections, &[("body", vm.constant(body))]);
    let body = runtime::safe(vm, body);
    let fields = [("body", body), ("content", body), ("contents", body), (SECTIONS, sections)];
    let scope = vm.extended(variables, &fields);
    let pages: Vec<_> = layouts.into_iter().map(|file| runtime::text_of(vm, file, scope)).collect();
    vm.either(pages)
}

/// All is unknown, but for what the lowerers keep among the variables.
pub(super) fn variables<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    vm.extended(Value::UNKNOWN, &[DOT, ROOT, LAYOUT, SECTIONS].map(|name| (name, Value::Null)))
}

/// The language of a file of HTML by the holes in it, unless they only show values.
pub(super) fn language(text: &str) -> Option<Language> {
    let markup = without_examples(text);
    let words = |open: &'static str| {
        let codes = markup.iter().flat_map(move |part| part.split(open).skip(1));
        codes.filter_map(|code| {
            code.trim_start_matches(['-', '~', '_', ' ']).split([' ', '-', '}', '%', '(']).next()
        })
    };
    let syntax = if words("{%")
        .any(|word| word.starts_with("end") || matches!(word, "include" | "extends"))
    {
        let is_used = |tags: &[&str]| words("{%").any(|word| tags.contains(&word));
        TAGS.iter().find(|(_, tags)| is_used(tags)).map_or(Syntax::Jinja, |(syntax, _)| *syntax)
    } else if words("{{").any(|word| word.starts_with(['/', '>']) && !word.starts_with("/*")) {
        Syntax::Handlebars
    } else if words("{{").any(|word| matches!(word, "end" | "template")) {
        Syntax::Go
    } else if words("<%").any(|word| word == "end") {
        Syntax::Erb
    } else if markup.iter().any(|part| part.contains("<% }") && !part.contains("htmlWebpackPlugin"))
        || words("<%").any(|word| word == "include")
    {
        Syntax::Ejs
    } else {
        return UNREAD
            .iter()
            .any(|mark| markup.iter().any(|part| part.contains(mark)))
            .then_some(Language::Unread);
    };
    Some(Language::Template { syntax, is_markdown: false })
}

/// The text outside scripts and samples of code, where a plain page may hold templates of any kind.
fn without_examples(mut text: &str) -> Vec<&str> {
    const ELEMENTS: [&str; 4] = ["script", "pre", "code", "textarea"];
    let mut parts = Vec::new();
    let element = |rest: &str| ELEMENTS.into_iter().find(|name| rest.starts_with(name));
    while let Some((at, name)) =
        text.match_indices('<').find_map(|(at, _)| Some((at, element(&text[at + 1..])?)))
    {
        parts.push(&text[..at]);
        text = text[at..].split_once(&format!("</{name}")).map_or("", |(_, after)| after);
    }
    parts.push(text);
    parts
}

/// The templates that `name` may mean: from the caller's folder or one above it, or else any by
/// that name.
pub(super) fn nearest(site: Site, kind: &str, name: &str, from: FileId) -> Vec<FileId> {
    if kind == "block" {
        return site
            .templates()
            .filter(|file| site.text(*file).contains(&format!("define \"{name}\"")))
            .collect();
    }
    let at = |folder: &str| {
        let path = join(folder, name)?;
        let named = site
            .file(&path)
            .into_iter()
            .chain(site.files(&format!("{path}.")).map(|(file, _)| file));
        named.into_iter().find(|file| *file != from && data::is_document(site.path(*file)))
    };
    let own = folder_of(site.path(from));
    let near = match site.project.language(from) {
        _ if kind == "page" => at("views"),
        Language::Template { syntax: Syntax::Handlebars, .. } if kind == "include" => {
            folders_above(own).find_map(|folder| at(&format!("{folder}partials")))
        }
        Language::Template { syntax: Syntax::Ejs, .. } => folders_above(own).find_map(at),
        _ if name.starts_with('.') => at(own),
        // A name is from the root of the templates, which is the outermost folder that has it.
        _ => folders_above(own).filter_map(at).last(),
    };
    let ends_in_name = |file: &FileId| {
        let path = format!("/{}", site.path(*file));
        path.ends_with(&format!("/{name}"))
            || path.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with(&format!("/{name}")))
    };
    near.map_or_else(|| site.templates().filter(ends_in_name).collect(), |file| vec![file])
}
