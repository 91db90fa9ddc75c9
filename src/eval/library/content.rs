//! Files that are read without an import: globs, collections, static data and mock servers.

use super::super::uses::Sink;
use super::super::value::{Arguments, Foreign, Value};
use super::super::{Evaluator, WILD, fits};
use crate::ir::{CHILDREN, Expr, FRONT_MATTER, FileId, Kind};
use crate::lower::Language;
use crate::project::{folder_of, folders_above, join, stem_of};
use crate::text::fold_name;

impl<'a> Evaluator<'a> {
    pub(super) fn content_export(
        &mut self,
        from: FileId,
        package: &'a str,
        name: &'a str,
    ) -> Option<Value<'a>> {
        Some(match (package, name) {
            ("astro:content", "getCollection") => self.native(move |this, arguments| {
                let entries = this.collection(from, arguments.at(0));
                let entries = if arguments.0.len() > 1 {
                    this.call_method(entries, "filter", &arguments.0[1..])
                } else {
                    entries
                };
                let entries = this.items(entries);
                this.shuffled(entries)
            }),
            ("astro:content", "getEntry" | "getEntryBySlug") => {
                self.native(move |this, arguments| {
                    let is_wanted = this.native(move |this, entry| {
                        let id = this.member(entry.at(0), "id");
                        Value::from_truth(this.equal(id, arguments.at(1)))
                    });
                    let entries = this.collection(from, arguments.at(0));
                    this.call_method(entries, "find", &[is_wanted])
                })
            }
            ("react-markdown" | "markdown-to-jsx", "default") => self.native(|this, arguments| {
                let text = this.member(arguments.at(0), CHILDREN);
                // The project may give any element a component of its own.
                let content = this.markdown(text);
                this.node("", Some(Value::UNKNOWN), this.object(&[(CHILDREN, content)]))
            }),
            ("astro:content", "render") => self.identity(),
            ("content-collections", _) => {
                return self.content_collection(from, name.strip_prefix("all")?);
            }
            ("", "queryCollection" | "queryContent") => {
                self.native(move |this, arguments| this.content_query(from, arguments.at(0)))
            }
            ("", "useFetch" | "useLazyFetch") => self.native(move |this, arguments| {
                this.note_sink(this.list(arguments.0.iter().copied()), Sink::Value);
                let body = this.served(from, arguments.at(0)).unwrap_or(Value::UNKNOWN);
                this.extended(Value::State, &[("data", Value::Ref(this.alloc(body)))])
            }),
            ("mockjs", "mock")
            | ("msw", "json")
            | (_, "cloneDeep")
            | ("lodash/cloneDeep", _)
            | ("dompurify" | "isomorphic-dompurify", "sanitize")
            | ("", "defineEventHandler" | "eventHandler") => self.identity(),
            _ => return None,
        })
    }

    /// `import(…)`, whose specifier may have unknown parts.
    pub(super) fn import_dynamically(&mut self, from: FileId, specifier: Value<'a>) -> Value<'a> {
        self.note_sink(specifier, Sink::Address);
        let project = self.world.project;
        let mut modules = Vec::new();
        for specifier in self.spellings(specifier) {
            if specifier.contains(WILD) {
                let files = self.files_like(from, &specifier);
                // Of many languages or pages, only those that hold a text of the batch can matter.
                let holders = files.iter().filter(|file| project.all_holders().contains(file));
                modules.extend(holders.map(|file| Value::Module(*file)).chain([Value::State]));
                files
                    .into_iter()
                    .for_each(|file| project.note_reader(file, stem_of(project.path(from))));
            } else {
                modules.push(self.import(from, self.intern(&specifier), "*"));
            }
        }
        self.either(modules)
    }

    /// The files whose path fits a specifier with unknown parts.
    fn files_like(&self, from: FileId, specifier: &str) -> Vec<FileId> {
        let project = self.world.project;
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
    pub(super) fn glob(&mut self, from: FileId, arguments: Arguments<'a>) -> Value<'a> {
        let Some(pattern) = self.known(arguments.at(0)) else { return Value::UNKNOWN };
        let (eager, export) =
            (self.member(arguments.at(1), "eager"), self.member(arguments.at(1), "import"));
        let (is_eager, export) = (self.truth(eager) == Some(true), self.known(export));
        let (folder, rest) =
            pattern.split_at(folder_of(pattern.split(['*', '{']).next().unwrap_or_default()).len());
        let Ok(glob) = globset::GlobBuilder::new(rest).literal_separator(true).build() else {
            return Value::UNKNOWN;
        };
        let (glob, project) = (glob.compile_matcher(), self.world.project);
        let files = self.files_like(from, &format!("{folder}{WILD}"));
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
            let module = self.lazy(move |this| {
                export
                    .map_or(Value::Module(file), |export| this.member(Value::Module(file), export))
            });
            project.note_reader(file, "import.meta.glob");
            fields.push((
                self.intern(&format!("{folder}{below}")),
                if is_eager { module } else { self.constant(module) },
            ));
        }
        self.object(&fields)
    }

    /// The documents and data files in a folder, each with its data.
    fn documents(&mut self, folder: &str, reader: &'a str) -> Vec<(FileId, Value<'a>, Value<'a>)> {
        let project = self.world.project;
        let mut documents = Vec::new();
        for (file, path) in project.under(folder) {
            let export = match project.language(file) {
                Language::Markdown { .. } => FRONT_MATTER,
                Language::Json | Language::Yaml => "default",
                _ => continue,
            };
            project.note_reader(file, reader);
            let id =
                self.computed(&format!("{}{}", folder_of(&path[folder.len()..]), stem_of(path)), 0);
            documents.push((
                file,
                id,
                self.lazy(move |this| this.member(Value::Module(file), export)),
            ));
        }
        documents
    }

    /// One of Astro's collections.
    fn collection(&mut self, from: FileId, name: Value<'a>) -> Value<'a> {
        let Some(name) = self.known(name) else { return Value::UNKNOWN };
        let package = self.world.project.package_of(from);
        let folders = ["src/content", "src/data", "content", "src"]
            .map(|folder| format!("{package}{folder}/{name}/"));
        let Some(documents) = folders
            .iter()
            .map(|folder| self.documents(folder, "astro:content"))
            .find(|found| !found.is_empty())
        else {
            return Value::UNKNOWN;
        };
        let entry = |(file, name, data)| {
            let id = self.lazy(move |this| {
                let slug = this.member(data, "slug");
                this.or_default(slug, name)
            });
            let rendered = self.extended(Value::UNKNOWN, &[("Content", Value::Module(file))]);
            self.extended(
                rendered,
                &[("id", id), ("slug", id), ("data", data), ("render", self.constant(rendered))],
            )
        };
        self.list(documents.into_iter().map(entry))
    }

    /// A query of Nuxt Content: the documents at `name`, or else all. Its conditions are not read.
    fn content_query(&mut self, from: FileId, name: Value<'a>) -> Value<'a> {
        let project = self.world.project;
        let folder = format!("{}content/", project.package_of(from));
        let mut documents = self.documents(&folder, "queryCo");
        let name = self.known(name).unwrap_or_default().trim_matches('/');
        let is_named = |(file, ..): &(FileId, Value, Value)| {
            project.path(*file)[folder.len()..].split(['/', '.']).any(|part| part == name)
        };
        if documents.iter().any(is_named) {
            documents.retain(is_named);
        }
        let document = |(file, _, data)| {
            self.merged(&[Value::State, data, self.object(&[("body", Value::Module(file))])])
        };
        let documents: Vec<_> = documents.into_iter().map(document).collect();
        let one = self.either(documents);
        self.query_of(one)
    }

    fn query_of(&self, document: Value<'a>) -> Value<'a> {
        let (one, all) = (self.constant(document), self.constant(self.many(document)));
        let narrowed = self.native(move |this, _| this.query_of(document));
        let narrowing = ["path", "where", "order", "sort", "select", "only", "limit"]
            .map(|name| (name, narrowed));
        self.object(
            &[&narrowing[..], &[("first", one), ("findOne", one), ("all", all), ("find", all)]]
                .concat(),
        )
    }

    /// `allPosts` of the content-collections package.
    fn content_collection(&mut self, from: FileId, plural: &str) -> Option<Value<'a>> {
        let project = self.world.project;
        let package = project.package_of(from);
        let config = project.complete(package, "content-collections")?;
        let definitions = self.find_exprs(config, &|expr| expr.field("directory").is_some());
        let definition = definitions.into_iter().find_map(|(expr, scope)| {
            let definition = self.eval(expr, scope);
            let name = self.member(definition, "name");
            fold_name(plural)
                .starts_with(fold_name(self.known(name)?).trim_end_matches(['s', 'y']))
                .then_some(definition)
        })?;
        let [folder, transform] =
            ["directory", "transform"].map(|name| self.member(definition, name));
        let folder = join(package, self.known(folder)?)?;
        let mut entries = Vec::new();
        for (file, id, data) in self.documents(&format!("{folder}/"), "content-collections") {
            let content = self.node("", Some(Value::Module(file)), Value::Null);
            let document = self.extended(
                data,
                &[("content", content), ("_meta", self.extended(Value::UNKNOWN, &[("path", id)]))],
            );
            entries.push(if let Value::Null = transform {
                document
            } else {
                self.lazy(move |this| this.call(transform, &[document, Value::UNKNOWN]))
            });
        }
        Some(self.list(entries))
    }

    /// The answer to a request, where the project itself holds it.
    pub(super) fn response(
        &mut self,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        (matches!(callee.name, "fetch" | "$fetch") || callee.package == "axios").then_some(())?;
        let url = if let options @ Value::Object(_) = self.force(arguments.at(0)) {
            self.member(options, "url")
        } else {
            arguments.at(0)
        };
        let body = self.served(self.site.file, url)?;
        // Interceptors often unwrap the response, and a real server may answer in its place.
        let response =
            self.extended(Value::State, &[("data", body), ("json", self.constant(body))]);
        Some(if callee.name == "fetch" { response } else { self.either([response, body]) })
    }

    fn served(&mut self, from: FileId, url: Value<'a>) -> Option<Value<'a>> {
        let project = self.world.project;
        let [url] = &self.spellings(url)[..] else { return None };
        let url = url.split('?').next().filter(|url| url.len() > 1)?;
        let relative = url.trim_start_matches(['.', '/']);
        let file = ["", "public/", "static/"].iter().find_map(|folder| {
            project.find(&format!("{}{folder}{relative}", project.package_of(from)))
        });
        if let Some(file) = file
            .or_else(|| project.complete(folder_of(project.path(from)), url))
            .filter(|file| project.language(*file).is_data())
        {
            project.note_reader(file, stem_of(project.path(file)));
            return self.export(file, "default");
        }
        let handlers = ["", ".get"].map(|method| format!("server/{relative}{method}"));
        if let Some(file) =
            handlers.iter().find_map(|handler| project.complete(project.package_of(from), handler))
        {
            project.note_reader(file, url);
            return self
                .export(file, "default")
                .map(|handler| self.call(handler, &[Value::UNKNOWN]));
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
        for &file in
            project.all_holders().iter().filter(|file| project.path(**file).contains("mock"))
        {
            for (call, scope) in self.find_exprs(file, &is_handler) {
                let handler = self.eval(call.called()?.1.last()?, scope);
                project.note_reader(file, url);
                bodies.push(self.call(handler, &[Value::UNKNOWN]));
            }
        }
        (!bodies.is_empty()).then(|| self.either(bodies))
    }
}
