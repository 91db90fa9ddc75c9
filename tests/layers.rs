//! The shape that `docs/architecture.md` gives the source.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

/// A module imports only those after it, so there is no circle.
const LAYERS: &str = "
    cli editor corpus survey explain partial rename impeccable workflow confirm fallback checks
    commit engine rewrite locate frameworks eval project lower ir text request
    outcome refusal ground rule place error process parallel diff disk scaffolding token digest limits";

/// The modules that know languages, and leave frameworks to `frameworks/`.
const NEUTRAL: [&str; 3] = ["eval", "locate", "rewrite"];
const FRAMEWORKS: &str = "
    angular astro django docusaurus eleventy flask gatsby hugo i18next jekyll laravel nextjs nuxt
    paraglide phoenix pinia preact rails react redux remix starlight svelte sveltekit tanstack
    vitepress vue vuepress vuex zustand";

/// A file of `src/` without its comments and tests.
struct Source {
    path: String,
    module: String,
    code: String,
}

fn sources() -> Vec<Source> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = ignore::Walk::new(&folder).map(|entry| entry.unwrap().into_path());
    let source = |file: std::path::PathBuf| {
        let path = file.strip_prefix(&folder).unwrap().to_str()?.replace('\\', "/");
        let module = path.strip_suffix(".rs")?.split('/').next()?.to_owned();
        let text = fs::read_to_string(&file).unwrap().replace('\r', "");
        let lines = text.split("#[cfg(test)]\nmod tests {").next()?.lines();
        let lines = lines.map(|line| if line.trim_start().starts_with("//") { "" } else { line });
        let code = lines.collect::<Vec<_>>().join("\n");
        let is_product = !matches!(&*module, "lib" | "main") && !path.ends_with("/tests.rs");
        is_product.then_some(Source { path, module, code })
    };
    files.filter_map(source).collect()
}

/// The modules of the crate's root that `code` names, `depth` modules below that root.
fn imports(code: &str, depth: usize) -> Vec<&str> {
    let from_root = Regex::new(&format!(r"\b(crate::|(super::){{{depth}}})")).unwrap();
    let name = |text| str::split(text, |char: char| !char.is_alphanumeric() && char != '_').next();
    let mut names = Vec::new();
    for found in from_root.find_iter(code) {
        let rest = &code[found.end()..];
        names.extend(name(rest));
        // `crate::{digest, text::{self, Form}}`
        let mut nesting = 0;
        for (at, char) in rest.char_indices() {
            nesting += i32::from(char == '{') - i32::from(char == '}');
            match (nesting, char) {
                (..=0, _) => break,
                (1, '{' | ',') => names.extend(name(rest[at + 1..].trim_start())),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn every_spelling_of_an_import_is_seen() {
    let code =
        "use crate::{\n a, b::{self, C},\n d,\n}; crate::e::f(); use super::super::g; super::h";
    assert_eq!(imports(code, 2), ["a", "b", "d", "e", "g"]);
}

#[test]
fn imports_point_down_the_layers() {
    let layer = |module: &str| LAYERS.split_whitespace().position(|name| name == module);
    let mut offences = Vec::new();
    for Source { path, module, code } in sources() {
        let Some(own) = layer(&module) else {
            offences.push(format!("{module} has no place in LAYERS"));
            continue;
        };
        let depth = path.trim_end_matches("/mod.rs").split('/').count();
        let upward = imports(&code, depth).into_iter().filter(|name| layer(name) < Some(own));
        offences.extend(upward.map(|name| format!("{path} imports {name}")));
    }
    offences.dedup();
    assert!(offences.is_empty(), "{offences:#?}");
}

#[test]
fn the_engine_names_no_framework() {
    // Some languages have their framework's name.
    let language = Regex::new(r"\b(Dialect|Host|Syntax)::\w+").unwrap();
    let word = Regex::new("[A-Z]?[a-z0-9]+|[A-Z]+").unwrap();
    let mut offences = Vec::new();
    for Source { path, code, .. } in sources().iter().filter(|it| NEUTRAL.contains(&&*it.module)) {
        for (number, line) in (1..).zip(code.lines()) {
            let line = language.replace_all(line, "").replace("\"next/", "nextjs ");
            let words = word.find_iter(&line).map(|word| word.as_str().to_lowercase());
            let named = words.filter(|word| FRAMEWORKS.split_whitespace().any(|name| name == word));
            offences.extend(named.map(|name| format!("{path}:{number} names {name}")));
        }
    }
    assert!(offences.is_empty(), "{offences:#?}");
}

#[test]
fn only_one_module_starts_programs() {
    let starts = Regex::new(r"\.(spawn|output)\(\)|process_group").unwrap();
    let offenders = sources().into_iter().filter(|it| it.module != "process");
    let offenders: Vec<_> =
        offenders.filter(|it| starts.is_match(&it.code)).map(|it| it.path).collect();
    assert!(offenders.is_empty(), "{offenders:#?}");
}
