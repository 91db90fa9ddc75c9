//! The pipeline from a request to verified changes. It only reads.

use std::path::Path;
use std::{slice, thread};

use bumpalo::Bump;

use crate::error::Error;
use crate::eval::World;
use crate::frameworks;
use crate::ground::Assumptions;
use crate::limits;
use crate::locate::{self, Inquiry, Pages};
use crate::outcome::{Failure, Outcome};
use crate::project::{Project, Query};
use crate::refusal::{Code, Refusal};
use crate::request::{Op, Request};
use crate::rewrite::{self, Rewrite, Verified};

/// What applying a batch would do.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) outcome: Outcome,
    pub(crate) verified: Verified,
    /// The files that planning needed, from the root.
    pub(crate) read: Vec<String>,
}

impl Plan {
    /// The result that applying the batch would give.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The changes as a unified diff.
    pub fn diff(&self) -> String {
        self.verified.diff()
    }
}

/// One op on its way through the stages.
pub(crate) struct Trace<'a> {
    /// `None` where the op could not be read.
    pub found: Option<(&'a Op, Inquiry<'a>)>,
    pub rewrite: Result<Rewrite<'a>, Refusal>,
}

/// An entry's id, and its ops.
pub(crate) type Traced<'a> = (&'a str, Vec<Trace<'a>>);

/// Opens the project at `root`, with every framework that copyback knows.
pub(crate) fn open(root: &Path) -> Result<Project, Error> {
    Project::open(root, frameworks::conventions())
}

/// Works out the changes for `request` in `project`, and writes nothing.
pub(crate) fn plan(project: &mut Project, request: &Request) -> Result<Plan, Error> {
    trace(project, request, settle)
}

/// For each entry in turn, what it assumes if it could be applied as the only one.
pub(crate) fn plan_each(
    project: &mut Project,
    request: &Request,
) -> Result<Vec<Result<Assumptions, Failure>>, Error> {
    trace(project, request, |world, entries| {
        entries
            .iter()
            .map(|entry| match settle(world, slice::from_ref(entry)).outcome.failed.pop() {
                Some(failure) => Err(failure),
                None => {
                    let ways =
                        entry.1.iter().filter_map(|op| op.found.as_ref()?.1.verdict.as_ref().ok());
                    Ok(ways.fold(Assumptions::NONE, |all, way| all | way.assumed))
                }
            })
            .collect()
    })
}

/// Locates and rewrites each op against the source as it is, and hands all to `finish`.
pub(crate) fn trace<T: Send>(
    project: &mut Project,
    request: &Request,
    finish: impl for<'a> FnOnce(World<'a>, &[Traced<'a>]) -> T + Send,
) -> Result<T, Error> {
    let queries = request.ops().flat_map(locate::all_queries).collect();
    within(project, queries, |world| finish(world, &trace_entries(world, request)))
}

/// Runs `work` on the project, which is searched for `queries` at most once.
pub(crate) fn within<T: Send>(
    project: &mut Project,
    queries: Vec<Query>,
    work: impl for<'a> FnOnce(World<'a>) -> T + Send,
) -> Result<T, Error> {
    let root = project.root().to_owned();
    let work = move || {
        project.seek(queries);
        let arena = Bump::new();
        let world =
            World { project, frameworks: frameworks::ALL, arena: &arena, patched: &[], url: None };

        work(world)
    };
    // Source nests deeper than a thread's usual stack allows.
    thread::scope(|scope| {
        let planner =
            thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, work);
        let planner = planner.map_err(Error::io("start a thread for", &root))?;
        Ok(planner.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// All ops are located first, so that their other uses can be followed together.
fn trace_entries<'a>(world: World<'a>, request: &'a Request) -> Vec<Traced<'a>> {
    let mut pages = Pages::new(world);
    let ops = request
        .entries
        .iter()
        .flat_map(|entry| &entry.ops)
        .map(|asked| asked.op().map_err(Clone::clone));
    let mut locate = |op| {
        let inquiry = pages.of(op).locate(op);
        (op, if request.needs_proof { inquiry.proved(world.project, op) } else { inquiry })
    };
    let inquiries: Vec<_> = ops.map(|op| op.map(&mut locate)).collect();
    let verdicts = inquiries.iter().flatten().map(|(_, inquiry)| &inquiry.verdict);
    let mut rewrites =
        rewrite::rewrites(world, &verdicts.flatten().collect::<Vec<_>>()).into_iter();

    let mut traces = inquiries.into_iter().map(|found| {
        let (op, inquiry) = match found {
            Ok(found) => found,
            Err(refusal) => return Trace { found: None, rewrite: Err(refusal) },
        };
        let rewrite = inquiry.verdict.as_ref().map_err(Clone::clone).and_then(|way| {
            let mut rewrite = rewrites.next().unwrap_or_else(|| Ok(Rewrite::default()))?;
            if !rewrite.writes.is_empty() && pages.of(op).is_repeated(way) {
                rewrite.note_repeats(&op.old);
            }
            rewrite.add_translations(world, op, way)?;
            Ok(rewrite)
        });
        Trace { found: Some((op, inquiry)), rewrite }
    });
    let entries = request.entries.iter();
    entries.map(|entry| (&*entry.id, traces.by_ref().take(entry.ops.len()).collect())).collect()
}

/// Keeps the entries whose every op can be written, and verifies their changes together.
pub(crate) fn settle<'a>(world: World<'a>, traced: &[Traced<'a>]) -> Plan {
    settle_with(world, traced, |_, _| None)
}

/// Like [`settle`], but `overrule` may give another verdict on an entry's op, by their indices.
pub(crate) fn settle_with<'t, 'a>(
    world: World<'a>,
    traced: &'t [Traced<'a>],
    overrule: impl Fn(usize, usize) -> Option<Result<&'t Rewrite<'a>, &'t Refusal>>,
) -> Plan {
    let entries = traced.iter().enumerate();
    let mut entries: Vec<_> =
        entries.map(|(entry, (_, ops))| rewrites_of(ops, |op| overrule(entry, op))).collect();
    let verified = rewrite::settle(world, &mut entries);
    let (mut applied, mut failed, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    let mut shares = Vec::new();
    for ((id, _), entry) in traced.iter().zip(entries) {
        match entry {
            Ok(ops) => {
                applied.push((*id).to_owned());
                shares.extend(rewrite::shares(world, id, &ops));
                notes.extend(ops.iter().flat_map(|(_, rewrite)| &rewrite.notes).cloned());
            }
            Err(refusal) => failed.push(Failure::new(id, refusal)),
        }
    }
    notes.dedup();
    notes.extend_from_slice(verified.notes());
    let verified = verified.with_shares(shares);
    let project = world.project;
    let read = project
        .lowered()
        .chain(project.undecodable())
        .map(|file| project.path(file).to_owned())
        .collect();
    Plan { outcome: Outcome::new(applied, failed, verified.files(), notes), verified, read }
}

fn rewrites_of<'t, 'a>(
    ops: &'t [Trace<'a>],
    overrule: impl Fn(usize) -> Option<Result<&'t Rewrite<'a>, &'t Refusal>>,
) -> Result<Vec<(&'t Op, &'t Rewrite<'a>)>, Refusal> {
    if ops.is_empty() {
        return Err(Refusal::new(Code::InvalidOp, "the entry has no ops"));
    }
    let rewrite = |(index, trace): (usize, &'t Trace<'a>)| {
        let rewrite = overrule(index).unwrap_or(trace.rewrite.as_ref()).map_err(Clone::clone)?;
        Ok(trace.found.as_ref().map(|(op, _)| (*op, rewrite)))
    };
    ops.iter().enumerate().map(rewrite).filter_map(Result::transpose).collect()
}
