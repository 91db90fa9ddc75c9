//! What some language servers want beyond the protocol.

use serde_json::{Value, json};

/// The answer to one item of `workspace/configuration`. Most servers name their own section, and
/// have defaults. ESLint's names none, and fails on each key that is missing.
pub(super) fn settings(item: &Value, root_uri: &str) -> Value {
    if item["section"] != "" {
        return json!({});
    }
    json!({
        "validate": "on",
        "run": "onType",
        "nodePath": null,
        "workspaceFolder": { "uri": root_uri, "name": "root" },
        "experimental": { "useFlatConfig": false },
        "problems": { "shortenToSingleLine": false },
        "rulesCustomizations": [],
        "onIgnoredFiles": "off",
    })
}

/// Why a server that sends this message can judge nothing. It would wait for ever, or go on to
/// report no error. The text continues "the check …".
pub(super) fn impasse(method: &str, params: &Value) -> Option<&'static str> {
    /// The `state` of `eslint/status` for a file that could not be linted.
    const ESLINT_ERROR: u64 = 3;
    Some(match method {
        "tsserver/request" => {
            "cannot use this server: it leaves types to an editor's TypeScript plug-in; \
             declare `command = [\"vue-tsc\", \"--noEmit\"]` in its place"
        }
        "eslint/noLibrary" => "cannot use this server: it finds no `eslint` package in the project",
        "eslint/noConfig" => "cannot use this server: it finds no configuration for ESLint",
        "eslint/status" if params["state"] == ESLINT_ERROR => {
            "cannot use this server: ESLint failed; `npx eslint` says why"
        }
        _ => return None,
    })
}
