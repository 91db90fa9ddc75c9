//! Rules 9 to 11 and 21: what else the program does with a text that is about to change.

use std::fmt::Display;

use rustc_hash::FxHashSet;

use super::namesakes;
use super::showing::{Reach, Showing};
use crate::eval::{Evaluator, Sink, Taint, Use, UseKind, World};
use crate::ir::{FileId, Literal, Site};
use crate::limits;
use crate::locate::{Change, readers_of};
use crate::refusal::{Code, Refusal, quoted};
use crate::rule::Rule;

/// A change to audit, with how its literal reaches the page.
pub(super) type Subject<'s, 'a> = (&'s Change<'a>, Showing<'s, 'a>);

/// The other uses of a literal.
#[derive(Clone, Default)]
pub(super) struct Audit<'a> {
    /// The keys, cases and type members that must stay equal to it.
    pub partners: Vec<&'a Literal>,
    /// Where the program computes with it.
    pub arithmetic: Option<Site>,
    /// Whether any code reads its characters.
    pub is_inspected: bool,
    /// Whether a method of strings is called on it.
    pub is_called_on: bool,
    pub reach: Reach,
    /// Where else it shows, or describes something.
    pub also_at: Vec<Site>,
    /// How many more times the edited element shows it, as a list may.
    pub repeats: usize,
    /// The files that were read for its uses.
    pub files: Vec<FileId>,
}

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
                .and_then(|flow| flow.judge(bit, subjects[*index]));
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

    fn judge(&self, bit: usize, (change, way): Subject<'_, 'a>) -> Result<Audit<'a>, Refusal> {
        let project = self.world.project;
        let literal = change.literal;
        let refuse = |why: &dyn Display, site| coupled(self.world, literal, why, site);
        let mut audit = Audit {
            partners: self.partners[bit].clone(),
            files: self.files.clone(),
            reach: uses_of(&self.uses, bit).map(Reach::of).max().unwrap_or_default(),
            ..Audit::default()
        };
        if project.path(literal.site.file).ends_with("package.json") {
            return Err(refuse(&"it is also a setting of the package", literal.site));
        }
        let is_number = super::retype::is_number(literal);
        // Handing a catalog to a library is how its messages are loaded.
        let is_message = project.language_at(literal.site).is_some();
        let sinks = uses_of(&self.uses, bit).filter_map(|found| match found.kind {
            UseKind::Sink(sink) => Some((sink, found.site)),
            UseKind::Given { is_written_there }
                if !is_message && !way.may_be_given(is_written_there) =>
            {
                Some((Sink::Code, found.site))
            }
            _ => None,
        });
        let sinks =
            sinks.filter(|(sink, _)| audit.reach == Reach::Shown || !way.may_pass_through(*sink));
        let (breaking, computing): (Vec<_>, Vec<_>) = sinks.partition(|(sink, _)| {
            !is_number || matches!(sink, Sink::Address | Sink::Name | Sink::Clash | Sink::Lookup)
        });
        if let Some((sink, site)) = breaking.into_iter().min() {
            let is_about_keys = matches!(sink, Sink::Clash | Sink::Lookup | Sink::OtherReader);
            let rule = if is_about_keys { Rule::EqualKeys } else { Rule::BroadDependencies };
            return Err(refuse(&sink, site).by_rule(rule));
        }
        let is_numeric = |text: &str| text.parse::<f64>().is_ok();
        // A script or a theme shows it where no tag stands.
        let is_its_own = |site: Site| {
            site.contains(literal.site)
                || (!way.is_own() && project.place(site) == project.place(literal.site))
        };
        let mut is_indexed = false;
        audit.arithmetic = computing.first().map(|(_, site)| *site);
        for found in uses_of(&self.uses, bit) {
            match found.kind {
                UseKind::Indexed if !std::mem::replace(&mut is_indexed, true) => {
                    if let Some(site) = namesakes::mention(self.world, literal) {
                        return Err(refuse(&"it is also a key, which this may look up", site)
                            .by_rule(Rule::EqualKeys));
                    }
                }
                UseKind::Arithmetic
                    if !is_number
                        && is_numeric(&literal.value)
                        && !is_numeric(&change.new_value()) =>
                {
                    return Err(refuse(&"the program also computes with it", found.site));
                }
                UseKind::Arithmetic => audit.arithmetic = Some(found.site),
                UseKind::Inspected => audit.is_inspected = true,
                UseKind::CalledOn => audit.is_called_on = true,
                UseKind::Shown(None) if is_number => audit.arithmetic = Some(found.site),
                UseKind::Shown(Some(shown))
                    if audit.partners.iter().any(|partner| partner.site == shown.site) =>
                {
                    return Err(refuse(
                        &"it must stay equal to another text on the page",
                        shown.site,
                    ));
                }
                UseKind::Shown(_) | UseKind::Describes
                    if way.tags().all(|(_, tag)| tag != found.site)
                        && found.site.end > 0
                        && !is_its_own(found.site) =>
                {
                    audit.also_at.push(found.site)
                }
                _ => {}
            }
        }
        // A list may hold one value twice.
        let is_at_leaf = |found: &&Use| {
            matches!(found.kind, UseKind::Shown(Some(_))) && Some(found.site) == way.tag()
        };
        if way.is_own() {
            audit.repeats = uses_of(&self.uses, bit).filter(is_at_leaf).count().saturating_sub(1);
        }
        let describes =
            uses_of(&self.uses, bit).any(|found| matches!(found.kind, UseKind::Describes));
        if describes && let Some(selector) = project.selector_of(&literal.value, &self.files) {
            let reason =
                format!("{} cannot change alone: a selector asks for it", quoted(&literal.value));
            return Err(
                Refusal::new(Code::Coupled, reason).at([project.place(literal.site), selector])
            );
        }
        let is_stored = uses_of(&self.uses, bit).any(|found| matches!(found.kind, UseKind::Stored));
        let files = self
            .files
            .iter()
            .filter(|_| is_stored)
            .flat_map(|file| [vec![*file], project.importers(*file)].concat());
        let tested = namesakes::tested(
            self.world,
            files.chain(project.schema_of(literal.site.file)),
            literal,
            &audit.partners,
        );
        if let Some(site) = tested {
            return Err(refuse(&"this may be compared with it", site));
        }
        if !is_number {
            let member = namesakes::type_member(self.world, literal, &audit.partners, way);
            audit.partners.extend(member.map_err(|site| {
                refuse(&"it is also a member of a type that other code uses", site)
            })?);
        }
        Ok(audit)
    }
}

/// The refusal to change `literal`, because of its use at `site`.
pub(super) fn coupled(world: World, literal: &Literal, why: impl Display, site: Site) -> Refusal {
    let reason = format!("{} cannot change alone: {why}", quoted(&literal.value));
    Refusal::new(Code::Coupled, reason)
        .at([literal.site, site].map(|site| world.project.place(site)))
}

fn uses_of<'u, 'a>(uses: &'u [Use<'a>], bit: usize) -> impl Iterator<Item = &'u Use<'a>> {
    uses.iter().filter(move |found| found.taint >> bit & 1 == 1)
}
