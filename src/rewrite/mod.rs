//! From an origin and a new text to verified changes of files.

mod couple;
mod followers;
mod guard;
mod judge;
mod markup;
mod namesakes;
mod replacement;
mod retype;
mod settle;
mod showing;
mod translations;
mod verified;
mod verify;

use self::judge::Audit;
use self::showing::Showing;
use crate::eval::{Consequence, World};
use crate::ir::Literal;
use crate::locate::{Change, Finding, Way};
use crate::project::is_generated;
use crate::refusal::{Code, Refusal, quoted};
use crate::rule::Rule;

pub(crate) use guard::admit;
pub(crate) use replacement::Replacement;
pub(crate) use settle::{settle, shares};
pub(crate) use showing::Reach;
pub(crate) use translations::Languages;
pub(crate) use verified::{FileChange, Share, Verified};

/// All that one op changes.
#[derive(Default)]
pub(crate) struct Rewrite<'a> {
    /// Each origin, followed by what is renamed with it.
    pub writes: Vec<Replacement<'a>>,
    pub notes: Vec<String>,
    /// The rules that decided what is written.
    pub rules: Vec<Rule>,
    pub reach: Reach,
    /// The keys that are renamed with the text.
    pub renamed: Vec<crate::ir::Site>,
    /// The other places in the source that show the text.
    pub also_at: Vec<String>,
    /// Whether the markup that holds the text is rendered more than once.
    pub is_repeated: bool,
    /// Whether code stands between the new source and the page that could treat it differently.
    is_in_doubt: bool,
    /// Whether the source spelled out all of the old text.
    was_whole: bool,
}

/// The rewrite for each of `ways`.
pub(crate) fn rewrites<'a>(
    world: World<'a>,
    ways: &[&Way<'a>],
) -> Vec<Result<Rewrite<'a>, Refusal>> {
    let subjects: Vec<_> = ways
        .iter()
        .flat_map(|way| changes(way).iter().map(move |change| (change, Showing::Traced(way))))
        .collect();
    let mut audits = couple::audit(world, &subjects).into_iter();
    let rewrite = |way: &&Way<'a>| {
        let audits: Vec<_> = audits.by_ref().take(changes(way).len()).collect();
        let mut rewrite = Rewrite { was_whole: way.is_whole, ..Rewrite::default() };
        changes(way).iter().zip(audits).try_for_each(|(change, audit)| {
            rewrite.add(world, change, Showing::Traced(way), audit?)
        })?;
        rewrite.writes.iter().try_for_each(|write| refuse_generated(world, write))?;
        Ok(rewrite)
    };
    ways.iter().map(rewrite).collect()
}

/// The rewrite for each of `changes`, whose literals were not found by way of a page.
pub(crate) fn rewrites_in_place<'a>(
    world: World<'a>,
    changes: &[Change<'a>],
) -> Vec<Result<Rewrite<'a>, Refusal>> {
    let showings = showing::untraced(world, changes);
    let subjects: Vec<_> = changes.iter().zip(showings).collect();
    let rewrite = |(&(change, showing), audit): (&couple::Subject<'_, 'a>, Result<_, _>)| {
        let mut rewrite = Rewrite::default();
        rewrite.add(world, change, showing, audit?)?;
        rewrite.writes.iter().try_for_each(|write| refuse_generated(world, write))?;
        // There is no place to locate again.
        Ok(Rewrite { is_in_doubt: false, ..rewrite })
    };
    subjects.iter().zip(couple::audit(world, &subjects)).map(rewrite).collect()
}

fn changes<'w, 'a>(way: &'w Way<'a>) -> &'w [Change<'a>] {
    if let Finding::Origin(changes) = &way.finding { changes } else { &[] }
}

impl<'a> Rewrite<'a> {
    pub fn note_repeats(&mut self, text: &str) {
        self.is_repeated = true;
        let text = quoted(text);
        self.notes.push(format!(
            "the markup that holds {text} is rendered more than once, and each will follow"
        ));
    }

    fn add(
        &mut self,
        world: World<'a>,
        change: &Change<'a>,
        way: Showing,
        audit: Audit<'a>,
    ) -> Result<(), Refusal> {
        let (project, literal) = (world.project, change.literal);
        let (old, new) = (quoted(&literal.value), change.new_value());
        let (write, rule) = retype::write(world, change, way, &audit)?;
        let is_display_only = rule == Some(Rule::NumbersInUse);

        self.is_in_doubt |= audit.is_inspected || rule.is_some() || !audit.partners.is_empty();
        self.reach = self.reach.max(audit.reach);
        self.writes.push(write);
        self.rules.extend(rule);
        self.rules.push(if change.is_markup { Rule::LeafOnly } else { Rule::EditTheData });
        if is_display_only {
            self.notes.push(format!(
                "{} stays a number at {}; only its display changed",
                literal.value,
                project.place(literal.site)
            ));
            return Ok(());
        }
        for partner in &audit.partners {
            self.writes.push(retype::renamed(world, partner, &new)?);
            self.notes.push(format!(
                "{old} was renamed at {} too, where it is looked up or compared",
                project.place(partner.site)
            ));
            self.rules.push(Rule::LookupKeys);
            self.renamed.push(partner.site);
        }
        self.add_consequences(world, literal, &new)?;
        if audit.repeats > 0 {
            self.is_repeated = true;
            let times = if audit.repeats == 1 {
                "once".to_owned()
            } else {
                format!("{} times", audit.repeats)
            };
            self.notes.push(format!("the same markup shows {old} {times} more, which will follow"));
        }
        let mut places: Vec<_> =
            audit.also_at.iter().map(|site| project.place(*site).to_string()).collect();
        places.sort();
        places.dedup();
        self.also_at.extend_from_slice(&places);

        if !places.is_empty() {
            let more = if places.len() > 3 {
                format!(" and {} more places", places.split_off(3).len())
            } else {
                String::new()
            };
            self.notes.push(format!(
                "{old} is also used at {}{more}, which will follow",
                places.join(", ")
            ));
        }
        Ok(())
    }

    /// Adds what the app's frameworks make of the text.
    fn add_consequences(
        &mut self,
        world: World<'a>,
        literal: &'a Literal,
        new: &str,
    ) -> Result<(), Refusal> {
        let frameworks = world.frameworks_of(world.project.app_of(literal.site.file));
        for consequence in
            frameworks.flat_map(|framework| framework.consequences(world, literal, new))
        {
            match consequence {
                Consequence::Rewrites(other, text) => {
                    self.writes.push(retype::renamed(world, other, &text)?)
                }
                Consequence::Breaks(why, site) => {
                    return Err(judge::coupled(world, literal, why, site));
                }
                Consequence::Note(note) => self.notes.push(note),
                Consequence::IsMessage { .. } => {}
            }
        }
        Ok(())
    }
}

fn refuse_generated(world: World, write: &Replacement) -> Result<(), Refusal> {
    let (project, site) = (world.project, write.site());
    if project.text(site.file).is_ok_and(is_generated) || project.is_compiled(site.file) {
        return Err(Refusal::new(
            Code::Generated,
            format!("{} is generated", project.path(site.file)),
        )
        .at([project.place(site)]));
    }
    Ok(())
}
