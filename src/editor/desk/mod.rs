//! The editor's side of the engine: one thread with the project open, doing one thing at a time.

mod excerpt;
mod renaming;
mod save;
mod stale;
mod verdict;
mod watch;

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use tokio::sync::oneshot;

use self::stale::OwnWrites;
use self::watch::Watch;
use super::Problem;
use crate::commit::{EditId, Lock};
use crate::workflow::{Options, Workflow};

pub(super) use renaming::Reviewed;
pub(super) use save::{Progress, Save};

/// Is held during each piece of work. Whoever ends the process takes it first.
pub(crate) type Shield = Arc<Mutex<()>>;

type Work = Box<dyn FnOnce(&mut Desk) + Send>;

pub(super) struct Desk {
    root: PathBuf,
    workflow: Workflow,
    has_fallback: bool,
    has_checks: bool,
    own_writes: OwnWrites,
}

/// Where work is handed in.
pub(super) struct Hatch(mpsc::Sender<Work>);

pub(super) fn start(root: &Path, options: Options, shield: Shield) -> io::Result<Hatch> {
    let (hatch, queue) = mpsc::channel::<Work>();
    let root = root.to_owned();
    thread::Builder::new().name("desk".into()).spawn(move || {
        let mut watch = Watch::start(&root);
        let (has_fallback, has_checks) = (options.fallback.is_some(), options.check);
        let workflow = Workflow::new(&root, options);
        let mut desk =
            Desk { root, workflow, has_fallback, has_checks, own_writes: OwnWrites::default() };
        // The first verdict need not wait for the list of files. If this fails, that will say so.
        _ = desk.workflow.project();
        for work in queue {
            watch.take().iter().for_each(|path| desk.workflow.changed(path));
            let _held = shield.lock();
            // One text that the engine trips on must not end the editing of all others.
            _ = panic::catch_unwind(AssertUnwindSafe(|| work(&mut desk)));
        }
    })?;
    Ok(Hatch(hatch))
}

impl Hatch {
    /// The work is queued at once, and is done whether or not its result is awaited.
    pub fn hand_in<
        T: Send + 'static,
        F: FnOnce(&mut Desk) -> Result<T, Problem> + Send + 'static,
    >(
        &self,
        work: F,
    ) -> impl Future<Output = Result<T, Problem>> + use<T, F> {
        let (sender, result) = oneshot::channel();
        _ = self.0.send(Box::new(move |desk| _ = sender.send(work(desk))));
        async { result.await.unwrap_or(Err(Problem::Panic)) }
    }
}

impl Desk {
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn undo(&mut self, id: EditId) -> Result<(), Problem> {
        self.workflow.changed(&self.root);
        Lock::take(&self.root)?.undo_edit(id).map(drop).map_err(Problem::from)
    }

    pub fn redo(&mut self, id: EditId) -> Result<(), Problem> {
        self.workflow.changed(&self.root);
        Lock::take(&self.root)?.redo_edit(id).map(drop).map_err(Problem::from)
    }
}
