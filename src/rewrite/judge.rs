//! Whether a literal can change, given all that the program does with it.

use std::fmt::Display;

use super::showing::{Reach, Showing};
use super::{namesakes, retype};
use crate::eval::{Sink, Use, UseKind, World};
use crate::ir::{FileId, Literal, Site};
use crate::locate::Change;
use crate::outcome::Place;
use crate::refusal::{Code, Refusal, quoted};
use crate::rule::Rule;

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

/// The uses of one change's literal.
pub(super) struct Uses<'u, 'a> {
    pub world: World<'a>,
    pub change: &'u Change<'a>,
    pub way: Showing<'u, 'a>,
    pub all: Vec<&'u Use<'a>>,
    pub partners: &'u [&'a Literal],
    /// The files in which they were looked for.
    pub files: &'u [FileId],
}

impl<'a> Uses<'_, 'a> {
    pub fn judge(&self) -> Result<Audit<'a>, Refusal> {
        let reach = self.all.iter().copied().map(Reach::of).max().unwrap_or_default();
        let computing = self.check_sinks(reach)?;
        self.check_what_is_not_run()?;
        let arithmetic = self.arithmetic()?.or(computing);
        self.check_namesakes()?;
        Ok(Audit {
            partners: self.partners_and_types()?,
            arithmetic,
            is_inspected: self.first(|kind| matches!(kind, UseKind::Inspected)).is_some(),
            is_called_on: self.first(|kind| matches!(kind, UseKind::CalledOn)).is_some(),
            reach,
            also_at: self.other_showings(),
            repeats: self.repeats(),
            files: self.files.to_vec(),
        })
    }

    /// Refuses a use that the new text could break. To a number most are only computations, and
    /// this gives the first of those.
    fn check_sinks(&self, reach: Reach) -> Result<Option<Site>, Refusal> {
        let Self { way, .. } = *self;
        // Handing a catalog to a library is how its messages are loaded.
        let is_message = self.world.project.language_at(self.change.literal.site).is_some();
        let sinks = self.all.iter().filter_map(|found| match found.kind {
            UseKind::Sink(sink) => Some((sink, found.site)),
            UseKind::Given { is_written_there }
                if !is_message && !way.may_be_given(is_written_there) =>
            {
                Some((Sink::Code, found.site))
            }
            _ => None,
        });
        let sinks = sinks.filter(|(sink, _)| reach == Reach::Shown || !way.may_pass_through(*sink));
        let (breaking, computing): (Vec<_>, Vec<_>) = sinks.partition(|(sink, _)| {
            !self.is_number()
                || matches!(sink, Sink::Address | Sink::Name | Sink::Clash | Sink::Lookup)
        });
        let Some((sink, site)) = breaking.into_iter().min() else {
            return Ok(computing.first().map(|(_, site)| *site));
        };
        let is_about_keys = matches!(sink, Sink::Clash | Sink::Lookup | Sink::OtherReader);
        let rule = if is_about_keys { Rule::EqualKeys } else { Rule::BroadDependencies };
        Err(self.refusal(sink, site).by_rule(rule))
    }

    /// Refuses a use by a package manager, a selector, or a server in another language.
    fn check_what_is_not_run(&self) -> Result<(), Refusal> {
        let (project, literal) = (self.world.project, self.change.literal);
        let file = literal.site.file;
        let describes = self.first(|kind| matches!(kind, UseKind::Describes)).is_some();
        let is_data = project.language(file).is_data() && !project.is_catalog(file);
        let (why, place) = if project.path(file).ends_with("package.json") {
            ("it is also a setting of the package", project.place(literal.site))
        } else if describes
            && let Some(selector) = project.selector_of(&literal.value, &self.change.new_value())
        {
            ("a selector asks for it", selector)
        } else if is_data
            && !project.importers(file).is_empty()
            && let Some(reader) = project.unread_reader(file)
        {
            ("code in another language reads its file too", reader)
        } else {
            return Ok(());
        };
        Err(coupled_with(self.world, literal, why, place))
    }

    /// The last place that computes with it. A string of digits must stay one there.
    fn arithmetic(&self) -> Result<Option<Site>, Refusal> {
        let is_numeric = |text: &str| text.parse::<f64>().is_ok();
        if !self.is_number()
            && is_numeric(&self.change.literal.value)
            && !is_numeric(&self.change.new_value())
            && let Some(site) = self.first(|kind| matches!(kind, UseKind::Arithmetic))
        {
            return Err(self.refusal("the program also computes with it", site));
        }
        let computes = |found: &&&Use| match found.kind {
            UseKind::Shown(None) => self.is_number(),
            kind => matches!(kind, UseKind::Arithmetic),
        };
        Ok(self.all.iter().rfind(computes).map(|found| found.site))
    }

    /// Refuses it where an equal literal may have to stay equal, and cannot be renamed with it.
    fn check_namesakes(&self) -> Result<(), Refusal> {
        let (world, partners, literal) = (self.world, self.partners, self.change.literal);
        if self.first(|kind| matches!(kind, UseKind::Indexed)).is_some()
            && let Some(site) = namesakes::mention(world, literal)
        {
            let refusal = self.refusal("it is also a key, which this may look up", site);
            return Err(refusal.by_rule(Rule::EqualKeys));
        }
        let shown_partner = self.all.iter().find_map(|found| match found.kind {
            UseKind::Shown(Some(shown)) => partners.iter().find(|own| own.site == shown.site),
            _ => None,
        });
        if let Some(shown) = shown_partner {
            return Err(self.refusal("it must stay equal to another text on the page", shown.site));
        }
        let is_stored = self.first(|kind| matches!(kind, UseKind::Stored)).is_some();
        let files = (self.files.iter().filter(|_| is_stored))
            .flat_map(|file| [vec![*file], world.project.importers(*file)].concat())
            .chain(world.project.schema_of(literal.site.file));
        match namesakes::tested(world, files, literal, partners) {
            Some(site) => Err(self.refusal("this may be compared with it", site)),
            None => Ok(()),
        }
    }

    /// Its partners, with the member of a literal type that it is declared as.
    fn partners_and_types(&self) -> Result<Vec<&'a Literal>, Refusal> {
        let mut partners = self.partners.to_vec();
        if !self.is_number() {
            let member =
                namesakes::type_member(self.world, self.change.literal, self.partners, self.way);
            partners.extend(member.map_err(|site| {
                self.refusal("it is also a member of a type that other code uses", site)
            })?);
        }
        Ok(partners)
    }

    fn other_showings(&self) -> Vec<Site> {
        let (project, own) = (self.world.project, self.change.literal.site);
        // A script or a theme shows it where no tag stands.
        let is_edited = |site: Site| {
            self.way.tags().any(|(_, tag)| tag == site)
                || site.contains(own)
                || (!self.way.is_own() && project.place(site) == project.place(own))
        };
        let showings = self.all.iter();
        showings
            .filter(|found| matches!(found.kind, UseKind::Shown(_) | UseKind::Describes))
            .map(|found| found.site)
            .filter(|site| site.end > 0 && !is_edited(*site))
            .collect()
    }

    /// A list may hold one value twice.
    fn repeats(&self) -> usize {
        let leaf = self.way.tag().filter(|_| self.way.is_own());
        let is_at_leaf = |found: &&&Use| {
            matches!(found.kind, UseKind::Shown(Some(_))) && Some(found.site) == leaf
        };
        self.all.iter().filter(is_at_leaf).count().saturating_sub(1)
    }

    fn first(&self, is_wanted: impl Fn(UseKind) -> bool) -> Option<Site> {
        self.all.iter().find(|found| is_wanted(found.kind)).map(|found| found.site)
    }

    fn is_number(&self) -> bool {
        retype::is_number(self.change.literal)
    }

    fn refusal(&self, why: impl Display, site: Site) -> Refusal {
        coupled(self.world, self.change.literal, why, site)
    }
}

/// The refusal to change `literal`, because of its use at `site`.
pub(super) fn coupled(world: World, literal: &Literal, why: impl Display, site: Site) -> Refusal {
    coupled_with(world, literal, why, world.project.place(site))
}

fn coupled_with(world: World, literal: &Literal, why: impl Display, place: Place) -> Refusal {
    let reason = format!("{} cannot change alone: {why}", quoted(&literal.value));
    Refusal::new(Code::Coupled, reason).at([world.project.place(literal.site), place])
}
