//! `--check`: a write stays only if no check is the worse for it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::time::Instant;

use serde_json::Value;

use super::Declared;
use super::config::{Check, extension};
use super::runner::{Finding, Runner};
use crate::commit::{Lock, Stop, Target, Trial, Write};
use crate::error::Error;
use crate::refusal::{Code, Refusal};
use crate::rewrite::Verified;

const PACKAGE_SCRIPT: &str = "impeccable:manual-edit-validate";

/// Language servers that stay warm from one batch to the next.
#[derive(Default)]
pub(crate) struct Servers(Runner);

/// The checks of one batch.
pub(crate) struct Gate<'a> {
    declared: Declared,
    runner: &'a mut Runner,
    deadline: Option<Instant>,
    /// What each layer found without the edit. It is asked only after a failure with the edit.
    baselines: HashMap<(Layer, String), Finding>,
    /// What the last trial that passed could not vouch for.
    doubts: Vec<String>,
}

/// In the order that they run: cheapest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Layer {
    Syntax,
    Server,
    PackageScript,
    Command,
}

impl<'a> Gate<'a> {
    pub fn new(
        root: &Path,
        servers: &'a mut Servers,
        deadline: Option<Instant>,
    ) -> Result<Self, Error> {
        let declared = Declared::read(root)?;
        if declared.ledger.mismatch()?.is_some() {
            return Err(Error::ChecksChanged);
        }
        let runner = &mut servers.0;
        Ok(Self { declared, runner, deadline, baselines: HashMap::new(), doubts: Vec::new() })
    }

    /// Writes the changes and keeps them if they pass. Returns what the user should know.
    pub fn commit(
        &mut self,
        lock: &mut Lock,
        verified: &Verified,
        write: &Write,
    ) -> Result<Vec<String>, Stop> {
        let trial = self.judge(lock, verified, write)?;
        lock.keep(trial)?;
        self.baselines.clear();
        Ok(std::mem::take(&mut self.doubts))
    }

    /// Says whether the changes would pass, and leaves nothing of them.
    pub fn probe(&mut self, lock: &mut Lock, verified: &Verified) -> Result<(), Stop> {
        let trial = self.judge(lock, verified, &Write::default())?;
        Ok(lock.take_back(trial)?)
    }

    fn judge(
        &mut self,
        lock: &mut Lock,
        verified: &Verified,
        write: &Write,
    ) -> Result<Trial, Stop> {
        let changed_before = lock.journal().files();
        let changed = changed_before.iter().cloned().chain(verified.files()).collect();
        let layers = self.layers(verified)?;
        self.doubts.clear();
        if layers.is_empty() {
            self.doubts.push("no check ran: copyback.toml declares none".to_owned());
        }
        let mut trial = lock.try_out(verified, write.clone())?;
        for (layer, check) in layers {
            let finding = match self.run(layer, &check, &changed) {
                Ok(Finding::Passed) => continue,
                Ok(Finding::CouldNotStart(why)) if layer == Layer::Syntax => {
                    self.doubts.push(format!("`{}` was skipped: {why}", check.id));
                    continue;
                }
                finding => finding,
            };
            lock.take_back(trial)?;
            self.blame(layer, &check, finding?, &changed_before)?;
            if layer != Layer::Syntax {
                let id = &check.id;
                self.doubts.push(format!("the check {id:?} fails, as it did before the edit"));
            }
            trial = lock.try_out(verified, write.clone())?;
        }
        Ok(trial)
    }

    /// With the edit taken back: refuses it unless all of the `finding` was there before.
    fn blame(
        &mut self,
        layer: Layer,
        check: &Check,
        finding: Finding,
        changed: &BTreeSet<String>,
    ) -> Result<(), Stop> {
        let refusal = |code, when: &str, finding: &Finding| {
            let failure = finding.failure().unwrap_or_default();
            Refusal::new(code, format!("{when}the check {:?} {failure}", check.id))
        };
        let is_late = self.deadline.is_some_and(|deadline| deadline <= Instant::now());
        if matches!(finding, Finding::CouldNotStart(_)) || (is_late && !finding.is_verdict()) {
            return Err(refusal(Code::Unchecked, "", &finding).into());
        }
        let key = (layer, check.id.clone());
        if !self.baselines.contains_key(&key) {
            let baseline = self.run(layer, check, changed)?;
            self.baselines.insert(key.clone(), baseline);
        }
        let baseline = &self.baselines[&key];
        if !baseline.is_verdict() {
            return Err(refusal(Code::Unchecked, "without the edit, ", baseline).into());
        }
        // Node could not read it before either, so it is no plain script: it has JSX, say.
        if layer == Layer::Syntax && !matches!(baseline, Finding::Passed) {
            return Ok(());
        }
        let added = finding.less(baseline);
        let places = match &added {
            Finding::Passed => return Ok(()),
            Finding::Errors(errors) => errors.iter().map(|error| error.place.clone()).collect(),
            _ => Vec::new(),
        };
        Err(refusal(Code::CheckFailed, "with this edit, ", &added).at(places).into())
    }

    fn run(
        &mut self,
        layer: Layer,
        check: &Check,
        changed: &BTreeSet<String>,
    ) -> Result<Finding, Error> {
        let Declared { root, ledger, .. } = &self.declared;
        let mut run = || {
            let left = self.deadline.map(|end| end.saturating_duration_since(Instant::now()));
            let limit = left.map_or(check.timeout(), |left| left.min(check.timeout()));
            self.runner.run(root, check, changed, limit)
        };
        match layer {
            Layer::Server | Layer::Command => ledger.attempt(check, changed, run),
            Layer::Syntax | Layer::PackageScript => Ok(run()),
        }
    }

    fn layers(&self, verified: &Verified) -> Result<Vec<(Layer, Check)>, Error> {
        let mut layers = Vec::new();
        for path in verified.files() {
            if matches!(extension(&path).as_str(), "js" | "mjs" | "cjs") {
                // With `./` in front, no name reads as an option.
                let check = Check::built_in(&["node", "--check", &format!("./{path}")]);
                layers.push((Layer::Syntax, check));
            }
        }
        let package = Target::read_at(&self.declared.root, "package.json")?.unwrap_or_default();
        let package: Value =
            serde_json::from_str(package.trim_start_matches('\u{feff}')).unwrap_or_default();
        if package["scripts"][PACKAGE_SCRIPT].is_string() {
            let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
            let check = Check::built_in(&[npm, "run", "--silent", PACKAGE_SCRIPT]);
            layers.push((Layer::PackageScript, Check { id: PACKAGE_SCRIPT.to_owned(), ..check }));
        }
        for check in &self.declared.config.checks {
            layers.push((
                if check.is_server() { Layer::Server } else { Layer::Command },
                check.clone(),
            ));
        }
        layers.sort_by_key(|&(layer, _)| layer);
        Ok(layers)
    }
}
