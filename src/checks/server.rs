//! Asks a language server for the errors in a set of files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use super::config::{SCRIPTS, extension};
use super::connection::{Connection, Trouble};
use crate::commit::Target;
use crate::outcome::Place;

const TSSERVER: &str = "typescript.tsserverRequest";
/// How long a server that pushes its diagnostics must be silent to count as finished.
const QUIET: Duration = Duration::from_millis(750);

/// An error. Warnings and hints are dropped.
pub(super) struct Diagnostic {
    pub place: Place,
    code: Value,
    message: String,
}

impl Diagnostic {
    pub fn same_message(&self, other: &Self) -> bool {
        self.place.file == other.place.file && self.message == other.message
    }

    pub fn same_code(&self, other: &Self) -> bool {
        self.place.file == other.place.file && self.code == other.code && !self.code.is_null()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.place, self.message)
    }
}

/// How a server gives its diagnostics, best first.
#[derive(Clone, Copy, PartialEq)]
enum Delivery {
    /// In answer to `textDocument/diagnostic`.
    Pull,
    /// In answer to a request that it passes on to TypeScript's own server.
    Tsserver,
    /// Whenever it likes. Nothing says that it has finished, so it is waited for.
    Push,
}

pub(super) struct Server {
    connection: Connection,
    root: PathBuf,
    delivery: Delivery,
    /// The text of each open document.
    open: BTreeMap<String, String>,
    /// Changed files that are not open, as they were at the last run; `None` before the first.
    unopened: Option<BTreeMap<String, Option<String>>>,
    version: i32,
}

impl Server {
    pub fn start(command: &mut Command, root: &Path, deadline: Instant) -> Result<Self, Trouble> {
        let mut connection = Connection::start(command, uri(root), deadline)?;
        let params = json!({
            "processId": std::process::id(),
            "clientInfo": { "name": "copyback", "version": env!("CARGO_PKG_VERSION") },
            "rootUri": uri(root),
            "workspaceFolders": [{ "uri": uri(root), "name": "root" }],
            "capabilities": {
                "textDocument": { "diagnostic": {}, "publishDiagnostics": {} },
                "workspace": { "didChangeWatchedFiles": {} },
            },
            "initializationOptions": {
                // A check must not download type packages.
                "disableAutomaticTypingAcquisition": true,
                // Servers built on Volar do not start without this.
                "typescript": { "tsdk": typescript_library(root) },
            },
        });
        let answer = connection.request("initialize", params)?;
        connection.notify("initialized", json!({}));
        let capabilities = &answer["capabilities"];
        let delivery = if capabilities["diagnosticProvider"].is_object() {
            Delivery::Pull
        } else if items(&capabilities["executeCommandProvider"]["commands"]).any(|c| c == TSSERVER)
        {
            Delivery::Tsserver
        } else {
            Delivery::Push
        };
        let (root, open) = (root.to_owned(), BTreeMap::new());
        Ok(Self { connection, root, delivery, open, unopened: None, version: 0 })
    }

    /// The errors in `files` as they are on the disk. They may depend on the `changed` files.
    pub fn errors(
        &mut self,
        files: &BTreeSet<String>,
        changed: &BTreeSet<String>,
        deadline: Instant,
    ) -> Result<Vec<Diagnostic>, Trouble> {
        self.connection.deadline = deadline;
        self.announce(changed.difference(files))?;
        let mut texts = BTreeMap::new();
        for path in files {
            texts.extend(self.read(path)?.map(|text| (path.clone(), text)));
        }
        self.show(texts)?;
        let mut pushed =
            if self.delivery == Delivery::Push { self.await_pushed()? } else { HashMap::new() };
        let mut errors = Vec::new();
        for path in self.open.keys().cloned().collect::<Vec<_>>() {
            let document = json!({ "textDocument": { "uri": self.uri(&path) } });
            let list = match self.delivery {
                Delivery::Pull => {
                    self.connection.request("textDocument/diagnostic", document)?["items"].take()
                }
                Delivery::Tsserver => self.ask_tsserver(&path)?,
                Delivery::Push => pushed.remove(&decoded(&self.uri(&path))).unwrap_or_default(),
            };
            let is_error = |item: &&Value| item["severity"].as_u64().is_none_or(|level| level == 1);
            errors.extend(items(&list).filter(is_error).map(|item| {
                let line = item["range"]["start"]["line"].as_u64().unwrap_or(0) as usize;
                Diagnostic {
                    place: Place { file: path.clone(), line: line.saturating_add(1) },
                    code: item["code"].clone(),
                    message: item["message"].as_str().unwrap_or_default().to_owned(),
                }
            }));
        }
        self.connection.published.clear();
        Ok(errors)
    }

    /// Tells of changes to files that the server reads by itself, such as a JSON catalog: its own
    /// watcher would notice them too late.
    fn announce<'a>(&mut self, paths: impl Iterator<Item = &'a String>) -> Result<(), Trouble> {
        let is_warm = self.unopened.is_some();
        let old = self.unopened.take().unwrap_or_default();
        let mut now = BTreeMap::new();
        for path in paths.cloned().chain(old.keys().cloned()) {
            now.insert(path.clone(), self.read(&path)?);
        }
        let differs = |path: &&String| is_warm && old.get(*path) != now.get(*path);
        let paths: Vec<&String> = now.keys().filter(differs).collect();
        if !paths.is_empty() {
            let change = |path: &&String| json!({ "uri": self.uri(path), "type": 2 });
            let changes: Vec<Value> = paths.iter().map(change).collect();
            self.connection
                .notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
        }
        // TypeScript's server ignores that notice.
        let is_module = |kind: String| kind == "json" || SCRIPTS.contains(&kind.as_str());
        if self.delivery == Delivery::Tsserver
            && paths.iter().any(|path| is_module(extension(path)))
        {
            self.tsserver("reloadProjects", json!({}))?;
        }
        self.unopened = Some(now);
        Ok(())
    }

    /// Makes `texts` the open documents.
    fn show(&mut self, texts: BTreeMap<String, String>) -> Result<(), Trouble> {
        // A server need not publish again for a document that stayed open and has not changed.
        let reopen = self.delivery == Delivery::Push;
        let mut open = std::mem::take(&mut self.open);
        for (path, _) in open.extract_if(.., |path, _| reopen || !texts.contains_key(path)) {
            let params = json!({ "textDocument": { "uri": self.uri(&path) } });
            self.connection.notify("textDocument/didClose", params);
        }
        if reopen && self.version > 0 {
            // Closing is answered with empty lists, which must not be taken for new results.
            self.await_quiet()?;
            self.connection.published.clear();
        }
        self.version += 1;
        for (path, text) in &texts {
            let mut document = json!({ "uri": self.uri(path), "version": self.version });
            match open.get(path) {
                Some(old) if old == text => {}
                Some(_) => {
                    let params =
                        json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
                    self.connection.notify("textDocument/didChange", params);
                }
                None => {
                    document["languageId"] = language(path).into();
                    document["text"] = text.as_str().into();
                    self.connection
                        .notify("textDocument/didOpen", json!({ "textDocument": document }));
                }
            }
        }
        self.open = texts;
        Ok(())
    }

    /// The last list for each decoded URI, once every open document has one.
    fn await_pushed(&mut self) -> Result<HashMap<String, Value>, Trouble> {
        let wanted: Vec<String> = self.open.keys().map(|path| decoded(&self.uri(path))).collect();
        let mut lists = HashMap::new();
        while !wanted.iter().all(|uri| lists.contains_key(uri)) {
            if self.connection.published.is_empty() {
                self.connection.receive(self.connection.deadline)?;
                continue;
            }
            self.await_quiet()?;
            for mut params in self.connection.published.drain(..) {
                let uri = decoded(params["uri"].as_str().unwrap_or_default());
                lists.insert(
                    uri,
                    params.get_mut("diagnostics").map(Value::take).unwrap_or_default(),
                );
            }
        }
        Ok(lists)
    }

    fn await_quiet(&mut self) -> Result<(), Trouble> {
        loop {
            let quiet = Instant::now() + QUIET;
            match self.connection.receive(quiet.min(self.connection.deadline)) {
                Err(Trouble::Timeout) if quiet < self.connection.deadline => return Ok(()),
                received => received?,
            };
        }
    }

    /// A file's errors from TypeScript's own server, in the protocol's shape.
    fn ask_tsserver(&mut self, path: &str) -> Result<Value, Trouble> {
        let mut list = Vec::new();
        for kind in ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"] {
            let answer = self.tsserver(kind, json!({ "file": self.uri(path) }))?;
            if !answer["body"].is_array() {
                return Err(Trouble::Answer { method: kind, message: answer.to_string() });
            }
            list.extend(items(&answer["body"]).filter(|item| item["category"] == "error").map(|item| {
                let line = item["start"]["line"].as_u64().unwrap_or(1).saturating_sub(1);
                json!({ "range": { "start": { "line": line } }, "code": item["code"], "message": item["text"] })
            }));
        }
        Ok(list.into())
    }

    fn tsserver(&mut self, command: &str, arguments: Value) -> Result<Value, Trouble> {
        let params = json!({ "command": TSSERVER, "arguments": [command, arguments, {}] });
        self.connection.request("workspace/executeCommand", params)
    }

    /// As an editor would show it: with no byte order mark. `None` if it is gone or not UTF-8.
    fn read(&self, path: &str) -> Result<Option<String>, Trouble> {
        let text =
            Target::read_at(&self.root, path).map_err(|_| Trouble::Unreadable(path.to_owned()))?;
        Ok(text.map(|text| text.trim_start_matches('\u{feff}').to_owned()))
    }

    fn uri(&self, path: &str) -> String {
        uri(&self.root.join(path))
    }
}

fn uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/"));
    }
    format!("file://{}", utf8_percent_encode(&path, ESCAPED))
}

/// Servers differ in what they escape.
fn decoded(uri: &str) -> String {
    percent_decode_str(uri).decode_utf8_lossy().into_owned()
}

fn typescript_library(root: &Path) -> Option<String> {
    let mut folders = root.ancestors().map(|folder| folder.join("node_modules/typescript/lib"));
    Some(folders.find(|folder| folder.is_dir())?.to_str()?.to_owned())
}

fn language(path: &str) -> String {
    let extension = extension(path);
    let language = match extension.as_str() {
        "js" | "mjs" | "cjs" => "javascript",
        "ts" | "mts" | "cts" => "typescript",
        "jsx" => "javascriptreact",
        "tsx" => "typescriptreact",
        "md" => "markdown",
        "yml" => "yaml",
        "ex" | "exs" => "elixir",
        other => other,
    };
    language.to_owned()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
