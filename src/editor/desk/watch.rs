//! Follows what editors and git do to the project's files.

use std::collections::HashSet;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use notify::{Config, Event, EventKindMask, PathOp, RecommendedWatcher, Watcher};

use crate::project;

pub(super) struct Watch {
    root: PathBuf,
    /// `None` where the system will not watch, as when it has run out of watches.
    watcher: Option<RecommendedWatcher>,
    changed: Arc<Mutex<HashSet<PathBuf>>>,
}

impl Watch {
    pub fn start(root: &Path) -> Self {
        let changed = Arc::<Mutex<HashSet<PathBuf>>>::default();
        let (shared, all) = (Arc::clone(&changed), root.to_owned());
        let on_event = move |event: notify::Result<Event>| {
            let event = event.ok().filter(|event| !event.need_rescan());
            let paths = event.map_or_else(|| vec![all.clone()], |event| event.paths);
            shared.lock().unwrap_or_else(PoisonError::into_inner).extend(paths);
        };
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(on_event, config).ok();
        let mut watch = Self { root: root.to_owned(), watcher, changed };
        watch.cover();
        watch
    }

    /// What has changed since the last call. The root stands for anything.
    pub fn take(&mut self) -> HashSet<PathBuf> {
        let changed = mem::take(&mut *self.changed.lock().unwrap_or_else(PoisonError::into_inner));
        if changed.iter().any(|path| path.is_dir() || path.ends_with(".gitignore")) {
            self.cover();
        }
        if self.watcher.is_some() { changed } else { HashSet::from([self.root.clone()]) }
    }

    /// Each folder is watched by itself, as a recursive watch would take in all of `node_modules`.
    fn cover(&mut self) {
        let Some(watcher) = &mut self.watcher else { return };
        let folders = project::folders(&self.root).map(PathOp::watch_non_recursive);
        if watcher.update_paths(folders.collect()).is_err() {
            self.watcher = None;
        }
    }
}
