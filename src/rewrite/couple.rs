//! Rules 9 to 11 and 21: what else the program does with a text that is about to change.

use rustc_hash::FxHashSet;

use super::judge::{Audit, Uses};
use super::showing::{Reach, Showing};
use crate::eval::{Evaluator, Sink, Taint, Use, UseKind, World};
use crate::ir::{FileId, Literal};
use crate::limits;
use crate::locate::{Change, readers_of};
use crate::refusal::{Code, Refusal};

/// A change to audit, with how its literal reaches the page.
pub(super) type Subject<'s, 'a> = (&'s Change<'a>, Showing<'s, 'a>);

/// Audits each subject. Those that can have other uses are followed together, one bit each.
pub(super) fn audit<'a>(
    world: World<'a>,
    subjects: &[Subject<'_, 'a>],
) -> Vec<Result<Audit<'a>, Refusal>> {
    let mut audits = vec![Ok(Audit::default()); subjects.len()];
    for (audit, subject) in
        audits.iter_mut().zip(subjects).filter(|(_, (change, _))| change.is_markup)
    {
        *audit = super::markup::audit(world, *subject)
            .map(|()| Audit { reach: Reach::Shown, ..Audit::default() });
    }
    let valued: Vec<_> =
        (0..subjects.len()).filter(|index| !subjects[*index].0.is_markup).collect();
    let mut chunks: Vec<_> = valued.chunks(Taint::BITS as usize).collect();
    while let Some(chunk) = chunks.pop() {
        let chosen: Vec<_> = chunk.iter().map(|index| subjects[*index]).collect();
        let followed = Flow::follow(world, &chosen);
        // What is too much for all together may be little for each.
        if chunk.len() > 1 && !followed.as_ref().is_ok_and(Flow::is_whole) {
            chunks.extend(chunk.chunks(chunk.len().div_ceil(4)));
            continue;
        }
        for (bit, index) in chunk.iter().enumerate() {
            audits[*index] = followed
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|flow| flow.of(bit, subjects[*index]).judge());
        }
    }
    audits
}

/// The files that some literals can reach, and all that is done with them there.
struct Flow<'a> {
    world: World<'a>,
    files: Vec<FileId>,
    /// For each subject, the literals that must stay equal to it.
    partners: Vec<Vec<&'a Literal>>,
    uses: Vec<Use<'a>>,
}

impl<'a> Flow<'a> {
    /// Grows the flow until no watched value leaves it, and no new partner turns up.
    fn follow(world: World<'a>, subjects: &[Subject<'_, 'a>]) -> Result<Self, Refusal> {
        let project = world.project;
        let mut flow = Self {
            world,
            files: Vec::new(),
            partners: vec![Vec::new(); subjects.len()],
            uses: Vec::new(),
        };
        for (change, way) in subjects {
            let site = change.literal.site;
            flow.add([site.file]);
            if project.language_at(site).is_some() {
                flow.add(way.tag().map(|tag| tag.file));
                flow.add(readers_of(project, change.literal, true));
            }
        }
        loop {
            let mut evaluator = Evaluator::new(world);
            for ((change, _), partners) in subjects.iter().zip(&flow.partners) {
                evaluator
                    .watch(partners.iter().copied().chain([change.literal]), &change.new_value());
            }
            let leaks = evaluator.explore(&flow.files);
            if evaluator.is_exhausted() || flow.files.len() > limits::EXPLORED_FILES {
                let reason = format!(
                    "following the text's other uses takes more than the limit of {} evaluation steps or {} files",
                    limits::STEPS,
                    limits::EXPLORED_FILES
                );
                return Err(Refusal::new(Code::Limit, reason));
            }
            flow.uses = evaluator.uses().to_vec();
            let mut has_grown = flow.add_partners(subjects);
            let receivers = leaks.into_iter().flat_map(|leak| project.receivers(leak));
            let is_on_a_page =
                |(_, way): &Subject| matches!(way, Showing::Traced(way) if way.is_on_page());
            let is_live =
                |file: &FileId| !(subjects.iter().all(is_on_a_page) && project.is_unused(*file));
            has_grown |= flow.add(receivers.filter(is_live));
            if !has_grown && !flow.add_ways(subjects) {
                return Ok(flow);
            }
        }
    }

    fn is_whole(&self) -> bool {
        !self.uses.iter().any(|found| matches!(found.kind, UseKind::Sink(Sink::Unfollowed)))
    }

    /// Says whether any file was new.
    fn add(&mut self, files: impl IntoIterator<Item = FileId>) -> bool {
        let mut known: FxHashSet<_> = self.files.iter().copied().collect();
        let count = self.files.len();
        self.files.extend(files.into_iter().filter(|file| known.insert(*file)));
        self.files.len() > count
    }

    fn add_partners(&mut self, subjects: &[Subject<'_, 'a>]) -> bool {
        let mut files = Vec::new();
        for (bit, (change, _)) in subjects.iter().enumerate() {
            for found in uses_of(&self.uses, bit) {
                if let UseKind::Partner(partner) = found.kind
                    && self.partners[bit]
                        .iter()
                        .chain([&change.literal])
                        .all(|known| known.site != partner.site)
                {
                    self.partners[bit].push(partner);
                    files.push(partner.site.file);
                }
            }
        }
        // Whoever imports a partner may hand it values of its own.
        let project = self.world.project;
        self.add(files.iter().flat_map(|file| [vec![*file], project.receivers(*file)].concat()));
        !files.is_empty()
    }

    /// A literal that no file of the flow shows came to the page without an import.
    fn add_ways(&mut self, subjects: &[Subject<'_, 'a>]) -> bool {
        let is_shown =
            |bit| uses_of(&self.uses, bit).any(|found| matches!(found.kind, UseKind::Shown(_)));
        let unseen = subjects.iter().enumerate().filter(|(bit, _)| !is_shown(*bit));
        let files: Vec<_> =
            unseen.flat_map(|(_, (_, way))| way.tags().map(|(_, tag)| tag.file)).collect();
        self.add(files)
    }

    fn of<'f>(&'f self, bit: usize, (change, way): Subject<'f, 'a>) -> Uses<'f, 'a> {
        let (all, partners) = (uses_of(&self.uses, bit).collect(), &self.partners[bit]);
        Uses { world: self.world, change, way, all, partners, files: &self.files }
    }
}

fn uses_of<'u, 'a>(uses: &'u [Use<'a>], bit: usize) -> impl Iterator<Item = &'u Use<'a>> {
    uses.iter().filter(move |found| found.taint >> bit & 1 == 1)
}
