//! Files that are read without an import: globs, collections, static data and mock servers.

use crate::eval::*;
use crate::ir::{CHILDREN, Expr, FRONT_MATTER, FileId, Kind};
use crate::lower::Language;
use crate::project::{Conventions, Signs};
use crate::project::{folder_of, folders_above, join, stem_of};
use crate::text::fold_name;

pub(crate) struct Content;

impl Conventions for Content {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for Content {
    fn modules(&self) -> &'static [&'static str] {
        &["*"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        content_export(vm, import.from, import.module, import.name)
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        Some(match name {
            "import" | "require" => {
                vm.native(move |vm, arguments| import_dynamically(vm, scope.file, arguments.at(0)))
            }
            "import.meta" => {
                let glob = vm.native(move |vm, arguments| glob_files(vm, scope.file, arguments));
                let eager = vm.native(move |vm, arguments| {
                    vm.call(glob, &[arguments.at(0), vm.object(&[("eager", Value::Bool(true))])])
                });
                vm.extended(Value::UNKNOWN, &[("glob", glob), ("globEager", eager)])
            }
            _ => return content_export(vm, scope.file, "", name),
        })
    }

    fn component<'a>(&self, vm: &mut Evaluator<'a>, tag: &'a str, _: FileId) -> Option<Value<'a>> {
        crate::text::is_same_name(tag, "ContentRenderer").then(|| {
            vm.native(|vm, arguments| {
                let body = vm.path(arguments.at(0), &["value", "body"]);
                let content = vm.node("", Some(body), Value::Null);
                vm.node("", Some(Value::UNKNOWN), vm.object(&[(CHILDREN, content)]))
            })
        })
    }

    fn serve<'a>(&self, vm: &mut Evaluator<'a>, from: FileId, url: &'a str) -> Option<Value<'a>> {
        served(vm, from, url)
    }
}

pub(crate) fn content_export<'a>(
    vm: &mut Evaluator<'a>,
    from: FileId,
    package: &'a str,
    name: &'a str,
) -> Option<Value<'a>> {
    Some(match (package, name) {
        ("astro:content", "getCollection") => vm.native(move |vm, arguments| {
            let entries = collection_of(vm, from, arguments.at(0));
            let entries = if arguments.0.len() > 1 {
                vm.call_method(entries, "filter", &arguments.0[1..])
            } else {
                entries
            };
            let entries = vm.items(entries);
            vm.shuffled(entries)
        }),
        ("astro:content", "getEntry" | "getEntryBySlug") => vm.native(move |vm, arguments| {
            let is_wanted = vm.native(move |vm, entry| {
                let id = vm.member(entry.at(0), "id");
                Value::from_truth(vm.equal(id, arguments.at(1)))
            });
            let entries = collection_of(vm, from, arguments.at(0));
            vm.call_method(entries, "find", &[is_wanted])
        }),
        ("react-markdown" | "markdown-to-jsx", "default") => vm.native(|vm, arguments| {
            let text = vm.member(arguments.at(0), CHILDREN);
            // The project may give any element a component of its own.
            let content = vm.markdown(text, crate::text::markdown::Features::UNSURE);
            vm.node("", Some(Value::UNKNOWN), vm.object(&[(CHILDREN, content)]))
        }),
        ("astro:content", "render") => vm.identity(),
        ("content-collections", _) => {
            return content_collection(vm, from, name.strip_prefix("all")?);
        }
        ("", "queryCollection" | "queryContent") => {
            vm.native(move |vm, arguments| content_query(vm, from, arguments.at(0)))
        }
        ("", "useFetch" | "useLazyFetch") => vm.native(move |vm, arguments| {
            vm.note_sink(vm.list(arguments.0.iter().copied()), Sink::Value);
            let body = vm.served(from, arguments.at(0)).unwrap_or(Value::UNKNOWN);
            vm.extended(Value::State, &[("data", Value::Ref(vm.alloc(body)))])
        }),
        ("mockjs", "mock")
        | ("msw", "json")
        | (_, "cloneDeep")
        | ("lodash/cloneDeep", _)
        | ("dompurify" | "isomorphic-dompurify", "sanitize") => vm.identity(),
        _ => return None,
    })
}

/// `import(…)`, whose specifier may have unknown parts.
pub(crate) fn import_dynamically<'a>(
    vm: &mut Evaluator<'a>,
    from: FileId,
    specifier: Value<'a>,
) -> Value<'a> {
    vm.note_sink(specifier, Sink::Address);
    let project = vm.world.project;
    let mut modules = Vec::new();
    for specifier in vm.spellings(specifier) {
        if specifier.contains(WILD) {
            let files = files_like(vm, from, &specifier);
            // Of many languages or pages, only those that hold a text of the batch can matter.
            let holders = files.iter().filter(|file| project.all_holders().contains(file));
            modules.extend(holders.map(|file| Value::Module(*file)).chain([Value::State]));
            files
                .into_iter()
                .for_each(|file| project.note_reader(file, stem_of(project.path(from))));
        } else {
            modules.push(vm.import(from, vm.intern(&specifier), "*"));
        }
    }
    vm.either(modules)
}

/// The files whose path fits a specifier with unknown parts.
fn files_like<'a>(vm: &Evaluator<'a>, from: FileId, specifier: &str) -> Vec<FileId> {
    let project = vm.world.project;
    let package = project.package_of(from);
    let patterns = match specifier.split_once('/') {
        Some(("." | "..", _)) => vec![join(folder_of(project.path(from)), specifier)],
        Some(("" | "@" | "~", rest)) => {
            vec![join(package, rest), join(package, &format!("src/{rest}"))]
        }
        Some(("$lib", rest)) => vec![join(package, &format!("src/lib/{rest}"))],
        _ => Vec::new(),
    };
    let matching = |pattern: String| {
        let below = project.under(pattern.split(WILD).next().unwrap_or_default());
        below
            .filter(move |(_, path)| {
                fits(&pattern, path) || fits(&format!("{pattern}.{WILD}"), path)
            })
            .map(|(file, _)| file)
    };
    patterns.into_iter().flatten().flat_map(matching).collect()
}

/// `import.meta.glob`.
pub(crate) fn glob_files<'a>(
    vm: &mut Evaluator<'a>,
    from: FileId,
    arguments: Arguments<'a>,
) -> Value<'a> {
    let Some(pattern) = vm.known(arguments.at(0)) else { return Value::UNKNOWN };
    let (eager, export) =
        (vm.member(arguments.at(1), "eager"), vm.member(arguments.at(1), "import"));
    let (is_eager, export) = (vm.truth(eager) == Some(true), vm.known(export));
    let (folder, rest) =
        pattern.split_at(folder_of(pattern.split(['*', '{']).next().unwrap_or_default()).len());
    let Ok(glob) = globset::GlobBuilder::new(rest).literal_separator(true).build() else {
        return Value::UNKNOWN;
    };
    let (glob, project) = (glob.compile_matcher(), vm.world.project);
    let files = files_like(vm, from, &format!("{folder}{WILD}"));
    let depth = |path: &str| folders_above(path).count();
    let top = files
        .iter()
        .map(|file| folder_of(project.path(*file)))
        .min_by_key(|folder| depth(folder))
        .unwrap_or_default();
    let name =
        folder.trim_end_matches('/').rsplit('/').next().filter(|name| !name.starts_with('.'));
    let base = name
        .and_then(|name| top.rfind(&format!("{name}/")).map(|at| at + name.len() + 1))
        .unwrap_or(top.len());
    let mut fields = Vec::new();
    for file in files.into_iter().filter(|file| *file != from) {
        let Some(below) = project.path(file).get(base..).filter(|below| glob.is_match(below))
        else {
            continue;
        };
        let module = vm.lazy(move |vm| {
            export.map_or(Value::Module(file), |export| vm.member(Value::Module(file), export))
        });
        project.note_reader(file, "import.meta.glob");
        fields.push((
            vm.intern(&format!("{folder}{below}")),
            if is_eager { module } else { vm.constant(module) },
        ));
    }
    vm.object(&fields)
}

/// The documents and data files in a folder, each with its data.
fn documents_in<'a>(
    vm: &mut Evaluator<'a>,
    folder: &str,
    reader: &'a str,
) -> Vec<(FileId, Value<'a>, Value<'a>)> {
    let project = vm.world.project;
    let mut documents = Vec::new();
    for (file, path) in project.under(folder) {
        let export = match project.language(file) {
            Language::Markdown { .. } => FRONT_MATTER,
            Language::Json | Language::Yaml => "default",
            _ => continue,
        };
        project.note_reader(file, reader);
        let id = vm.computed(&format!("{}{}", folder_of(&path[folder.len()..]), stem_of(path)), 0);
        documents.push((file, id, vm.lazy(move |vm| vm.member(Value::Module(file), export))));
    }
    documents
}

/// One of Astro's collections.
fn collection_of<'a>(vm: &mut Evaluator<'a>, from: FileId, name: Value<'a>) -> Value<'a> {
    let Some(name) = vm.known(name) else { return Value::UNKNOWN };
    let package = vm.world.project.package_of(from);
    let folders = ["src/content", "src/data", "content", "src"]
        .map(|folder| format!("{package}{folder}/{name}/"));
    let Some(documents) = folders
        .iter()
        .map(|folder| documents_in(vm, folder, "astro:content"))
        .find(|found| !found.is_empty())
    else {
        return Value::UNKNOWN;
    };
    let entry = |(file, name, data)| {
        let id = vm.lazy(move |vm| {
            let slug = vm.member(data, "slug");
            vm.or_default(slug, name)
        });
        let rendered = vm.extended(Value::UNKNOWN, &[("Content", Value::Module(file))]);
        vm.extended(
            rendered,
            &[("id", id), ("slug", id), ("data", data), ("render", vm.constant(rendered))],
        )
    };
    vm.list(documents.into_iter().map(entry))
}

/// A query of Nuxt Content: the documents at `name`, or else all. Its conditions are not read.
fn content_query<'a>(vm: &mut Evaluator<'a>, from: FileId, name: Value<'a>) -> Value<'a> {
    let project = vm.world.project;
    let folder = format!("{}content/", project.package_of(from));
    let mut documents = documents_in(vm, &folder, "queryCo");
    let name = vm.known(name).unwrap_or_default().trim_matches('/');
    let is_named = |(file, ..): &(FileId, Value, Value)| {
        project.path(*file)[folder.len()..].split(['/', '.']).any(|part| part == name)
    };
    if documents.iter().any(is_named) {
        documents.retain(is_named);
    }
    let document = |(file, _, data)| {
        vm.merged(&[Value::State, data, vm.object(&[("body", Value::Module(file))])])
    };
    let documents: Vec<_> = documents.into_iter().map(document).collect();
    let one = vm.either(documents);
    query_of(vm, one)
}

fn query_of<'a>(vm: &Evaluator<'a>, document: Value<'a>) -> Value<'a> {
    let (one, all) = (vm.constant(document), vm.constant(vm.many(document)));
    let narrowed = vm.native(move |vm, _| query_of(vm, document));
    let narrowing =
        ["path", "where", "order", "sort", "select", "only", "limit"].map(|name| (name, narrowed));
    vm.object(
        &[&narrowing[..], &[("first", one), ("findOne", one), ("all", all), ("find", all)]]
            .concat(),
    )
}

/// `allPosts` of the content-collections package.
fn content_collection<'a>(vm: &mut Evaluator<'a>, from: FileId, plural: &str) -> Option<Value<'a>> {
    let project = vm.world.project;
    let package = project.package_of(from);
    let config = project.complete(package, "content-collections")?;
    let definitions = vm.find_exprs(config, &|expr| expr.field("directory").is_some());
    let definition = definitions.into_iter().find_map(|(expr, scope)| {
        let definition = vm.eval(expr, scope);
        let name = vm.member(definition, "name");
        fold_name(plural)
            .starts_with(fold_name(vm.known(name)?).trim_end_matches(['s', 'y']))
            .then_some(definition)
    })?;
    let [folder, transform] = ["directory", "transform"].map(|name| vm.member(definition, name));
    let folder = join(package, vm.known(folder)?)?;
    let mut entries = Vec::new();
    for (file, id, data) in documents_in(vm, &format!("{folder}/"), "content-collections") {
        let content = vm.node("", Some(Value::Module(file)), Value::Null);
        let document = vm.extended(
            data,
            &[("content", content), ("_meta", vm.extended(Value::UNKNOWN, &[("path", id)]))],
        );
        entries.push(if let Value::Null = transform {
            document
        } else {
            vm.lazy(move |vm| vm.call(transform, &[document, Value::UNKNOWN]))
        });
    }
    Some(vm.list(entries))
}

fn served<'a>(vm: &mut Evaluator<'a>, from: FileId, url: &'a str) -> Option<Value<'a>> {
    let project = vm.world.project;
    let relative = url.trim_start_matches(['.', '/']);
    let file = ["", "public/", "static/"].iter().find_map(|folder| {
        project.find(&format!("{}{folder}{relative}", project.package_of(from)))
    });
    if let Some(file) = file
        .or_else(|| project.complete(folder_of(project.path(from)), url))
        .filter(|file| project.language(*file).is_data())
    {
        project.note_reader(file, stem_of(project.path(file)));
        return vm.export(file, "default");
    }
    let names_url = |expr: &Expr| {
        let mut names = false;
        expr.walk(&mut |inner| {
            names |= matches!(&inner.kind, Kind::Text(literal) if *literal.value == *url)
        });
        names
    };
    let is_handler = |expr: &Expr| match expr.called() {
        Some(("mock" | "get" | "post", [pattern, _, ..])) => names_url(pattern),
        _ => false,
    };
    let mut bodies = Vec::new();
    for &file in project.all_holders().iter().filter(|file| project.path(**file).contains("mock")) {
        for (call, scope) in vm.find_exprs(file, &is_handler) {
            let handler = vm.eval(call.called()?.1.last()?, scope);
            project.note_reader(file, url);
            bodies.push(vm.call(handler, &[Value::UNKNOWN]));
        }
    }
    (!bodies.is_empty()).then(|| vm.either(bodies))
}
