//! `copyback.toml`: the checks that a project declares.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::{digest, limits};

pub(crate) const FILE: &str = "copyback.toml";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
pub(super) const SCRIPTS: [&str; 8] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Config {
    version: Option<u32>,
    #[serde(default, rename = "check")]
    pub checks: Vec<Check>,
}

/// Its JSON is what the frozen digest covers, so a key that is not set must stay out of it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Check {
    pub id: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub purpose: String,
    /// Invariant: exactly one of `command` and `server` is not empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub server: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extensions: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<f64>,
}

impl Config {
    /// A project with no such file, or a FIFO or device of that name, declares no checks.
    pub fn read(root: &Path) -> Result<Self, Error> {
        let path = root.join(FILE);
        let is_special = path.metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir());
        if path.symlink_metadata().is_err() || is_special {
            return Ok(Self::default());
        }
        if !path.canonicalize().is_ok_and(|real| real.starts_with(root) && real.is_file()) {
            return Err(Error::Config("it is not a regular file inside the root".to_owned()));
        }
        let bounded = File::open(&path).map(|file| file.take(limits::CONFIG_BYTES as u64 + 1));
        let text = bounded.and_then(io::read_to_string).map_err(Error::io("read", &path))?;
        if text.len() > limits::CONFIG_BYTES {
            let what = "the size of copyback.toml in bytes";
            return Err(Error::Limit { what, limit: limits::CONFIG_BYTES });
        }
        Self::parse(&text).map_err(Error::Config)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let config: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        if let Some(version) = config.version.filter(|&version| version != 1) {
            return Err(format!("it has version {version}, and this copyback reads version 1"));
        }
        let mut ids = HashSet::new();
        for check in &config.checks {
            let problem = if check.id.trim().is_empty() {
                "needs an `id` that is not blank"
            } else if !ids.insert(&check.id) {
                "is declared twice"
            } else if check.command.is_empty() == check.server.is_empty() {
                "needs either a `command` or a `server`"
            } else if !check.is_server() && !check.extensions.is_empty() {
                "has `extensions`, which only a `server` takes"
            } else if check.timeout.is_some_and(|time| !(0.001..=86_400.0).contains(&time)) {
                "needs a `timeout` from 0.001 to 86400 seconds"
            } else {
                continue;
            };
            return Err(format!("the check {:?} {problem}", check.id));
        }
        Ok(config)
    }

    /// Comments, layout and line ends do not count.
    pub fn digest(&self) -> String {
        digest::of(serde_json::to_string(&self.checks).expect("a check has string keys"))
    }
}

impl Check {
    /// One of copyback's own layers.
    pub fn built_in(command: &[&str]) -> Self {
        let words = command.iter().map(|&word| word.to_owned()).collect();
        Self { id: command.join(" "), command: words, ..Self::default() }
    }

    pub fn is_server(&self) -> bool {
        !self.server.is_empty()
    }

    pub fn timeout(&self) -> Duration {
        self.timeout.map_or(DEFAULT_TIMEOUT, Duration::from_secs_f64)
    }

    /// Whether the language server is shown this file.
    pub fn serves(&self, path: &str) -> bool {
        let extension = extension(path);
        if !self.extensions.is_empty() {
            let is_it = |own: &String| own.trim_start_matches('.').eq_ignore_ascii_case(&extension);
            return self.extensions.iter().any(is_it);
        }
        let named = |framework: &&str| {
            let names = self.server.iter().filter_map(|word| Path::new(word).file_name()?.to_str());
            names.into_iter().any(|name| name.starts_with(framework))
        };
        match ["vue", "svelte", "astro"].into_iter().find(named) {
            Some(framework) => extension == framework,
            None => SCRIPTS.contains(&extension.as_str()),
        }
    }
}

/// In lower case, with no dot.
pub(super) fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::Config;

    const PLAIN: &str =
        "[[check]]\nid = \"проверка\"\ncommand = [\"npm\", \"test\"]\ntimeout = 60\n";

    #[test]
    fn the_way_it_is_saved_does_not_change_the_digest() {
        let digest = |text: &str| Config::parse(text).unwrap().digest();
        for saved in [
            format!("\u{feff}{PLAIN}"),
            PLAIN.replace('\n', "\r\n"),
            PLAIN.replace('"', "'").replace("60", "60.0"),
            format!("version = 1\n# Ours\n\n{}", PLAIN.trim_end()),
        ] {
            assert_eq!(digest(&saved), digest(PLAIN), "{saved:?}");
        }
        assert_ne!(digest(&PLAIN.replace("60", "61")), digest(PLAIN));
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, message) in [
            (PLAIN.replace("command", "Command"), "unknown field `Command`"),
            (PLAIN.replace("check", "checks"), "unknown field `checks`"),
            (PLAIN.replace("[\"npm\", \"test\"]", "\"npm test\""), "expected a sequence"),
            (PLAIN.replace("[\"npm\", \"test\"]", "[]"), "either a `command` or a `server`"),
            (format!("{PLAIN}server = [\"x\"]"), "either a `command` or a `server`"),
            (format!("{PLAIN}extensions = [\"js\"]"), "only a `server`"),
            (PLAIN.replace("60", "nan"), "needs a `timeout`"),
            (PLAIN.replace("60", "-1"), "needs a `timeout`"),
            (PLAIN.repeat(2), "declared twice"),
            (format!("version = 2\n{PLAIN}"), "version 2"),
        ] {
            let error = Config::parse(&text).err().unwrap();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn a_server_is_shown_its_own_kind_of_file() {
        let serves = |keys: &str, path| {
            Config::parse(&format!("[[check]]\nid = 'a'\n{keys}")).unwrap().checks[0].serves(path)
        };
        assert!(serves("server = ['typescript-language-server']", "a/B.TSX"));
        assert!(!serves("server = ['/home/vue-shop/tls']", "a.vue"));
        assert!(serves("server = ['npx', 'svelteserver']", "a.svelte"));
        assert!(serves("server = ['x']\nextensions = ['.JSON']", "a.json"));
        assert!(!serves("server = ['x']\nextensions = ['json']", "a.ts"));
    }
}
