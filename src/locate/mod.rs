//! Finds the origin of an observed text: from the page's entry down, and else from the files that
//! hold the text up.

mod align;
mod attribute;
mod choose;
mod count;
mod fit;
mod holders;
mod origin;
mod pages;
mod readers;
mod reading;
mod refusal;
mod repeats;
mod search;
mod trail;
mod upstream;
mod way;
mod witness;

use self::choose::Choice;
use self::search::Search;
use self::upstream::TooMany;
use crate::eval::{Evaluator, Root, World};
use crate::ir::FileId;
use crate::project::Project;
use crate::refusal::Refusal;
use crate::request::Op;

pub(crate) use choose::Ruling;
pub(crate) use holders::all_queries;
pub(crate) use origin::Change;
pub(crate) use pages::Pages;
pub(crate) use readers::readers_of;
pub(crate) use refusal::look_alikes;
pub(crate) use way::{Finding, Way};

/// What was found out about one op.
pub(crate) struct Inquiry<'a> {
    pub verdict: Result<Way<'a>, Refusal>,
    /// The other ways that meet the path, each with what ruled it out if anything did.
    pub rivals: Vec<(Way<'a>, Option<Ruling>)>,
}

impl Inquiry<'_> {
    /// The same, but refused if its way is only inferred.
    pub fn proved(self, project: &Project, op: &Op) -> Self {
        let verdict =
            self.verdict.and_then(|way| match way.assumed.iter().next() {
                Some(assumption) if !way.is_chosen => Err(refusal::unconfirmed(op, assumption)
                    .at(way.site().map(|site| project.place(site)))),
                _ => Ok(way),
            });
        Self { verdict, ..self }
    }
}

/// Locates the ops of one page, which share the views that it opens.
pub(crate) struct Locator<'a> {
    evaluator: Evaluator<'a>,
    /// The files that the page's URL chooses.
    routed: Vec<FileId>,
    roots: Vec<Root<'a>>,
}

impl<'a> Locator<'a> {
    pub fn new(world: World<'a>) -> Self {
        let mut evaluator = Evaluator::new(world);
        let (roots, routed) = evaluator.page_roots();
        Self { evaluator, routed, roots }
    }

    pub fn locate(&mut self, op: &Op) -> Inquiry<'a> {
        let world = self.evaluator.world;
        match self.search(op, op, |search| search.choose()) {
            Ok((Choice { winner, rivals }, ways)) => Inquiry {
                verdict: refusal::verdict(world, op, &self.routed, winner, &rivals, &ways),
                rivals,
            },
            Err(refusal) => Inquiry { verdict: Err(refusal), rivals: Vec::new() },
        }
    }

    /// Whether the op's place can read as its new text, taken from one of `files`. What `was_whole`
    /// in the source must be so again.
    pub fn shows_new_text(
        &mut self,
        op: &Op,
        files: &[FileId],
        was_whole: bool,
    ) -> Result<bool, Refusal> {
        let done = Op { old: op.new.clone(), is_saved_twice: false, ..op.clone() };
        let ((), ways) = self.search(&done, op, |_| {})?;
        let sites = ways
            .iter()
            .filter(|way| way.finding.origin().is_some() && (way.is_whole || !was_whole))
            .flat_map(|way| &way.literals);
        Ok(sites.into_iter().any(|site| files.contains(&site.file)))
    }

    /// Whether the markup that holds the way's text is rendered more than once.
    pub fn is_repeated(&mut self, way: &Way<'a>) -> bool {
        repeats::is_repeated(&mut self.evaluator, way)
    }

    /// Finds the ways to the op's place, and lets `judge` weigh them.
    fn search<T>(
        &mut self,
        op: &Op,
        on_disk: &Op,
        judge: impl FnOnce(&mut Search<'_, 'a>) -> T,
    ) -> Result<(T, Vec<Way<'a>>), Refusal> {
        let Self { evaluator, routed, roots } = self;
        let mut search = Search::new(evaluator, op, on_disk, routed, roots);
        let choice = search.run().map(|()| judge(&mut search));
        let ways = search.ways;
        if self.evaluator.is_exhausted() {
            // What it evaluated last is wrong, and must not be kept for the next op.
            *self = Self::new(self.evaluator.world);
            return Err(refusal::too_long(on_disk));
        }
        self.evaluator.renew_budget();
        Ok((choice.map_err(|TooMany| refusal::too_common(on_disk))?, ways))
    }
}
