//! Content that a server reads from disk: Node's `fs` and `path`, and the parsers of what they give.

use super::paths::{is_content, is_document};
use super::{collection, theme};
use crate::eval::{Arguments, Evaluator, Foreign, Framework, Scope, Sink, Value, WILD, fits};
use crate::ir::FileId;
use crate::project::{Conventions, Signs, folder_of, join, stem_of};

/// The field of a file's text that says which file it is.
const FILE: &str = "%file";
/// What code that reads a file holds.
const READERS: [&str; 2] = ["readFile", "readJson"];

pub(crate) struct Disk;

impl Conventions for Disk {
    fn signs(&self) -> Signs {
        Signs { extensions: &["json", "yaml", "yml", "md", "mdx"], ..Signs::NONE }
    }
}

impl Framework for Disk {
    fn modules(&self) -> &'static [&'static str] {
        &[
            "fs",
            "node:fs",
            "fs/promises",
            "node:fs/promises",
            "fs-extra",
            "path",
            "node:path",
            "gray-matter",
            "front-matter",
            "yaml",
            "js-yaml",
        ]
    }

    /// On any other unknown value, `join` is taken for the method of lists.
    fn member<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        owner: &'a Foreign<'a>,
        name: &'a str,
    ) -> Option<Value<'a>> {
        matches!((owner.package, name), ("path" | "node:path", "join")).then(|| vm.native(joined))
    }

    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let first = arguments.at(0);
        Some(match (callee.package, callee.name) {
            ("path" | "node:path", "join" | "resolve") => joined(vm, arguments),
            ("path" | "node:path", name) => return part_of_path(vm, name, arguments),
            ("gray-matter", "default" | "*") => parsed(vm, first, Some(["data", "content"]))?,
            ("gray-matter", "read") => {
                let text = read(vm, first);
                parsed(vm, text, Some(["data", "content"]))?
            }
            ("front-matter", "default" | "*") => parsed(vm, first, Some(["attributes", "body"]))?,
            ("yaml", "parse") | ("js-yaml", "load") => parsed(vm, first, None)?,
            (_, "readFile" | "readFileSync") => read(vm, first),
            (_, "readJson" | "readJsonSync") => {
                let text = read(vm, first);
                parsed(vm, text, None)?
            }
            (_, "readdir" | "readdirSync") => listing(vm, first, arguments.at(1))?,
            _ => return None,
        })
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        let reads = |text: &str| text.contains(READERS[0]);
        (name == "JSON" && vm.world.project.text(scope.file).is_ok_and(reads)).then_some(())?;
        let json = vm.foreign("", name, &[]);
        let parse = vm.native(move |vm, arguments| {
            parsed(vm, arguments.at(0), None)
                .unwrap_or_else(|| vm.call_method(json, "parse", arguments.0))
        });
        Some(vm.extended(json, &[("parse", parse)]))
    }

    fn explore(&self, vm: &mut Evaluator, file: FileId) {
        let (project, path) = (vm.world.project, vm.world.project.path(file));
        if is_content(path) && !project.has_reader(file) {
            let reader = READERS.into_iter().find(|word| !project.mentioning(word).is_empty());
            reader.into_iter().for_each(|word| vm.share(file, word));
        }
    }
}

fn joined<'a>(vm: &mut Evaluator<'a>, parts: Arguments<'a>) -> Value<'a> {
    let slash = vm.computed("/", 0);
    vm.concat(parts.0.iter().flat_map(|part| [slash, *part]).skip(1))
}

/// The file whose text `text` is.
pub(super) fn file_of<'a>(vm: &mut Evaluator<'a>, text: Value<'a>) -> Option<FileId> {
    if let Value::Module(file) = vm.path(text, &[FILE]) { Some(file) } else { None }
}

/// The paths from the root that `path` may stand for. An unknown start is a folder that Node gives.
fn patterns<'a>(vm: &mut Evaluator<'a>, path: Value<'a>) -> Vec<String> {
    vm.note_sink(path, Sink::Address);
    let (project, from) = (vm.world.project, vm.site().file);
    let mut patterns = Vec::new();
    for spelling in
        vm.spellings(path).iter().filter(|spelling| spelling.contains(char::is_alphabetic))
    {
        let below = spelling.strip_prefix(&format!("{WILD}/"));
        patterns.extend(join(project.package_of(from), below.unwrap_or(spelling)));
        patterns.extend(below.and_then(|below| join(folder_of(project.path(from)), below)));
    }
    patterns.dedup();
    patterns
}

/// The text of the file at `path`.
fn read<'a>(vm: &mut Evaluator<'a>, path: Value<'a>) -> Value<'a> {
    let project = vm.world.project;
    let mut texts = Vec::new();
    for pattern in patterns(vm, path) {
        let start = pattern.split(WILD).next().unwrap_or_default();
        let is_exact = start.len() == pattern.len();
        texts.extend((!is_exact).then_some(Value::State));
        for (file, _) in
            project.under(start).filter(|(_, path)| is_content(path) && fits(&pattern, path))
        {
            if is_exact || theme::matters(vm, file) {
                project.note_reader(file, READERS[0]);
                let text = vm.object(&[(FILE, Value::Module(file))]);
                texts.push(vm.extended(text, &[("toString", vm.constant(text))]));
            }
        }
    }
    if texts.is_empty() { Value::UNKNOWN } else { vm.either(texts) }
}

/// The data in a file's `text`. With `fields`, its front matter and its body under those names.
fn parsed<'a>(
    vm: &mut Evaluator<'a>,
    text: Value<'a>,
    fields: Option<[&'a str; 2]>,
) -> Option<Value<'a>> {
    vm.options(text).iter().any(|option| file_of(vm, *option).is_some()).then_some(())?;
    Some(vm.each(text, |vm, text| {
        let Some(file) = file_of(vm, text) else { return Value::State };
        let data = collection::data(vm, file);
        let Some([head, body]) = fields.filter(|_| is_document(vm.world.project.path(file))) else {
            return data;
        };
        let content = theme::body(vm, Some(file));
        vm.extended(Value::State, &[(head, data), (body, content)])
    }))
}

/// The names in a folder. One that is no source may stand anywhere among them.
fn listing<'a>(vm: &mut Evaluator<'a>, path: Value<'a>, options: Value<'a>) -> Option<Value<'a>> {
    let project = vm.world.project;
    let folders = patterns(vm, path).into_iter().map(|folder| format!("{folder}/"));
    let folder = folders.into_iter().find(|folder| project.under(folder).next().is_some())?;
    let [is_deep, has_types] = ["recursive", "withFileTypes"].map(|name| {
        let option = vm.member(options, name);
        vm.truth(option) == Some(true)
    });
    let name = |(_, path): (FileId, &'a str)| {
        let below = &path[folder.len()..];
        below.split_once('/').filter(|_| !is_deep).map_or(below, |(inner, _)| inner)
    };
    let mut names: Vec<_> = project.under(&folder).map(name).collect();
    names.dedup();
    let entry = |name: &str| {
        let is_file = project.find(&format!("{folder}{name}")).is_some();
        let [yes, no] = [is_file, !is_file].map(|answer| vm.constant(Value::Bool(answer)));
        let name = vm.computed(name, 0);
        let fields = [("name", name), ("isFile", yes), ("isDirectory", no)];
        if has_types { vm.extended(Value::UNKNOWN, &fields) } else { name }
    };
    let entries: Vec<_> = names.into_iter().map(entry).collect();
    Some(vm.list(entries))
}

fn part_of_path<'a>(
    vm: &mut Evaluator<'a>,
    function: &str,
    arguments: Arguments<'a>,
) -> Option<Value<'a>> {
    let path = vm.known(arguments.at(0))?;
    let (name, stem) = (&path[folder_of(path).len()..], stem_of(path));
    let taint = vm.taint(arguments.at(0));
    Some(match function {
        "extname" => vm.computed(&name[stem.len()..], taint),
        "basename" => {
            let end = vm.known(arguments.at(1)).unwrap_or_default();
            vm.computed(name.strip_suffix(end).unwrap_or(name), taint)
        }
        "parse" => {
            let fields = [("name", vm.computed(stem, taint)), ("base", vm.computed(name, taint))];
            vm.extended(Value::Unknown(taint), &fields)
        }
        _ => return None,
    })
}
