//! `rename`: changes a word or phrase wherever it is copy. `docs/rename.md` describes it.

mod name;
mod places;
mod template;

use std::ops::Range;
use std::path::Path;
use std::thread;

use rustc_hash::FxHashSet;
use serde::Serialize;

use self::name::Name;
use self::places::Standing;
use self::template::Verdicts;
use crate::commit::{Lock, Stop, Write};
use crate::confirm::unread;
use crate::engine;
use crate::error::Error;
use crate::eval::World;
use crate::ir::{FileId, Literal, Site};
use crate::limits;
use crate::locate::Change;
use crate::lower::Language;
use crate::outcome::Place;
use crate::project::{self, Project, is_generated};
use crate::refusal::Code;
use crate::request::{Asked, Op};
use crate::rewrite::{self, Rewrite, Verified};
use crate::text::{Edit, Form, decode_with_map, squash};

/// Files that are parsed and audited between two reports of progress.
const FILES_AT_ONCE: usize = 64;
/// Files that hold no copy which copyback could write, but may well hold a name.
const OTHER_TEXT: [&str; 8] = ["css", "scss", "sass", "less", "svg", "txt", "xml", "webmanifest"];

/// What a rename changes, and what it leaves.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Renaming {
    pub renamed: Vec<Occurrence>,
    pub left: Vec<Occurrence>,
    pub files: Vec<String>,
    pub notes: Vec<String>,
    #[serde(skip)]
    verified: Verified,
}

/// One place that holds the old name.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Occurrence {
    #[serde(flatten)]
    pub place: Place,
    /// The source around it, on one line.
    pub excerpt: String,
    /// Why it is left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Is told how many of how many files are done.
pub(crate) type Progress<'a> = dyn Fn(usize, usize) + Sync + 'a;

impl Renaming {
    pub fn diff(&self) -> String {
        self.verified.diff()
    }

    /// Puts it on the disk as one edit, unless it changes nothing.
    pub fn write(&self, lock: &mut Lock, old: &str, new: &str) -> Result<(), Stop> {
        match self.files.as_slice() {
            [] => Ok(()),
            _ => lock.commit(&self.verified, Write::retyping(old, new)),
        }
    }
}

/// Works out the rename, and writes nothing.
pub(crate) fn preview(
    project: &mut Project,
    old: &str,
    new: &str,
    progress: &Progress<'_>,
) -> Result<Renaming, Error> {
    let op = Op { old: squash(old), new: squash(new), ..Op::default() };
    let asked = Asked::new(old, new, String::new(), Ok(op));
    let op = asked.op().map_err(|refusal| Error::Rename(refusal.reason.clone()))?;
    if op.new.is_empty() || op.new == op.old {
        return Err(Error::Rename("the new name is blank, or the same as the old".to_owned()));
    }
    let name = Name::new(&op.old, &op.new);
    let root = project.root().to_owned();
    let (mut renaming, in_other_files) = thread::scope(|scope| {
        let others = scope.spawn(|| in_other_files(&root, &name));
        let renaming = in_source(project, &name, op, progress);
        renaming.map(|renaming| {
            (renaming, others.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })?;
    renaming.left.extend(in_other_files);
    Ok(renaming)
}

fn in_source(
    project: &mut Project,
    name: &Name,
    op: &Op,
    progress: &Progress<'_>,
) -> Result<Renaming, Error> {
    engine::within(project, vec![name.query()], |world| {
        let files = world.project.holders(&name.query());
        let mut survey = Survey { world, name, proposals: Vec::new(), left: Vec::new() };
        for (index, some) in files.chunks(FILES_AT_ONCE).enumerate() {
            progress(index * FILES_AT_ONCE, files.len());
            survey.add(some);
        }
        progress(files.len(), files.len());
        survey.settle(op)
    })
}

/// Makes the rename, as one write.
pub(crate) fn apply(
    root: &Path,
    old: &str,
    new: &str,
    progress: &Progress<'_>,
) -> Result<Renaming, Error> {
    let mut lock = Lock::take(root)?;
    let mut replans = 0;
    loop {
        let mut renaming = preview(&mut engine::open(lock.root())?, old, new, progress)?;
        match renaming.write(&mut lock, old, new) {
            Ok(()) => {
                renaming.notes.append(&mut lock.notes);
                return Ok(renaming);
            }
            Err(Stop::Refused(refusal))
                if refusal.code == Code::Changed && replans < limits::REPLANS =>
            {
                replans += 1
            }
            Err(Stop::Refused(refusal)) => return Err(Error::Rename(refusal.reason)),
            Err(Stop::Fault(error)) => return Err(error),
        }
    }
}

/// The occurrences in the files that have been read so far.
struct Survey<'s, 'a> {
    world: World<'a>,
    name: &'s Name<'s>,
    /// Each with where its occurrences stand.
    proposals: Vec<(Rewrite<'a>, Vec<Site>)>,
    left: Vec<(Site, String)>,
}

impl<'a> Survey<'_, 'a> {
    fn add(&mut self, files: &[FileId]) {
        let project = self.world.project;
        project.lower_ahead(files);
        let mut found = Vec::new();
        files.iter().for_each(|file| self.add_file(*file, &mut found));
        let (changes, standings): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let rewrites = rewrite::rewrites_in_place(self.world, &changes);
        for ((standing, sites), rewrite) in standings.into_iter().zip(rewrites) {
            let rewrite = rewrite.map_err(|refusal| refusal.reason);
            match rewrite.and_then(|rewrite| {
                standing.admit(rewrite.reach).map(|()| rewrite).map_err(String::from)
            }) {
                Ok(rewrite) => self.proposals.push((rewrite, sites)),
                Err(reason) => self.leave(sites, &reason),
            }
        }
    }

    /// Adds the changes that are yet to be audited to `found`, and leaves the other occurrences.
    fn add_file(&mut self, file: FileId, found: &mut Vec<(Change<'a>, (Standing, Vec<Site>))>) {
        let project = self.world.project;
        let text = project.text(file).unwrap_or_default();
        let mut outside: Vec<_> =
            self.name.occurrences(text).map(|range| Site::new(file, range)).collect();
        let module = match project.module(file) {
            Ok(_) if is_generated(text) || project.is_compiled(file) => {
                return self.leave(outside, "the file is generated");
            }
            Ok(_) if project.is_about_the_code(file) => {
                return self.leave(outside, "the file is about the code, and no page");
            }
            Ok(module) => module,
            Err(cause) => {
                outside.extend(text.is_empty().then(|| Site::new(file, 0..0)));
                return self.leave(outside, &format!("the file cannot be read: {cause}"));
            }
        };
        let captions = project.app_of(file).captions();
        let mut literals = places::literals(module, project.is_catalog(file), &captions, |value| {
            self.name.is_in(value)
        });
        if let Some(skeleton) = project.skeleton(file) {
            literals.retain(|(literal, _)| !matches!(literal.form, Form::Template(_)));
            let Verdicts { renamed, left } = template::judge(&skeleton, self.name);
            let judged = renamed.values().flat_map(|(.., sites)| sites);
            let judged: FxHashSet<_> = judged.chain(left.iter().map(|(site, _)| site)).collect();
            outside.retain(|site| !judged.contains(site));
            left.iter().for_each(|(site, reason)| self.leave(vec![*site], reason));
            found.extend(renamed.into_values().map(|(literal, edits, sites)| {
                (change(literal, edits, literal.is_markup()), (Standing::Markup, sites))
            }));
        }
        for (literal, standing) in literals {
            outside.retain(|site| !literal.site.contains(*site));
            let (mut edits, mut ranges) = (Vec::new(), Vec::new());
            for range in self.name.occurrences(&literal.value) {
                match standing.edits(literal, &range, self.name.new) {
                    Ok(own) => {
                        edits.extend(own);
                        ranges.push(range);
                    }
                    Err(reason) => self.leave(sites_of(project, literal, [&range]), reason),
                }
            }
            if !edits.is_empty() {
                found.push((
                    change(literal, edits, standing == Standing::Markup),
                    (standing, sites_of(project, literal, &ranges)),
                ));
            }
        }
        let reason = match project.language(file) {
            Language::Markdown(_) => "it is in code, an address or a comment",
            _ => "it is in a name, an import or a comment",
        };
        self.leave(outside, reason);
    }

    fn leave(&mut self, sites: Vec<Site>, reason: &str) {
        self.left.extend(sites.into_iter().map(|site| (site, reason.to_owned())));
    }

    /// Verifies the proposals together.
    fn settle(self, op: &Op) -> Renaming {
        let Self { world, proposals, mut left, .. } = self;
        let mut entries: Vec<_> =
            proposals.iter().map(|(rewrite, _)| Ok(vec![(op, rewrite)])).collect();
        let verified = rewrite::settle(world, &mut entries);
        let (mut renamed, mut written, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for ((rewrite, sites), entry) in proposals.iter().zip(entries) {
            match entry {
                Ok(_) => {
                    renamed.extend_from_slice(sites);
                    written.extend(rewrite.writes.iter().skip(1).map(|write| write.site()));
                    notes.extend(
                        rewrite.notes.iter().filter(|_| rewrite.also_at.is_empty()).cloned(),
                    );
                }
                Err(refusal) => {
                    left.extend(sites.iter().map(|site| (*site, refusal.reason.clone())))
                }
            }
        }
        // A key is no copy, but it has been renamed with the text that looks it up.
        written.sort_unstable();
        let keys = left.extract_if(.., |(site, _)| {
            let next = written
                .partition_point(|key: &Site| (key.file, key.start) <= (site.file, site.start));
            written[..next].last().is_some_and(|key| key.contains(*site))
        });
        renamed.extend(keys.map(|(site, _)| site));
        notes.extend_from_slice(verified.notes());
        renamed.sort_unstable();
        left.sort();

        let project = world.project;
        let describe = |site: Site, reason| {
            Occurrence::new(
                project.path(site.file),
                project.text(site.file).unwrap_or_default(),
                site.range(),
                reason,
            )
        };
        let left = left.into_iter().map(|(site, reason)| describe(site, Some(reason)));
        Renaming {
            renamed: renamed.into_iter().map(|site| describe(site, None)).collect(),
            left: left.collect(),
            files: verified.files(),
            notes,
            verified,
        }
    }
}

fn change(literal: &Literal, edits: Vec<Edit>, is_markup: bool) -> Change<'_> {
    Change { literal, extent: 0..literal.value.len(), edits, is_markup, shown_by: None }
}

/// Where these ranges of a literal's value stand in its file.
fn sites_of<'r>(
    project: &Project,
    literal: &Literal,
    ranges: impl IntoIterator<Item = &'r Range<usize>>,
) -> Vec<Site> {
    let decoded = decode_with_map(literal.form, project.source(literal.site));
    let start = literal.site.range().start;
    let site =
        |range: Range<usize>| Site::new(literal.site.file, start + range.start..start + range.end);
    ranges.into_iter().map(|range| site(decoded.source_of(range))).collect()
}

/// The occurrences in style sheets, pictures and languages that copyback does not evaluate.
fn in_other_files(root: &Path, name: &Name<'_>) -> Vec<Occurrence> {
    let reason_for = |path: &str| match path.rsplit_once('.')?.1.to_ascii_lowercase() {
        _ if Language::of(path).is_some() => None,
        extension if OTHER_TEXT.contains(&&*extension) => {
            Some("copyback writes no file of this kind")
        }
        _ => unread::Language::of(path)
            .map(|_| "copyback does not evaluate this language; try `edit --confirm`"),
    };
    let mut found = Vec::new();
    for (path, reason) in project::list_by(root, reason_for) {
        let text = project::read_text(root, &path).unwrap_or_default();
        found.extend(
            name.occurrences(&text)
                .map(|range| Occurrence::new(&path, &text, range, Some(reason.to_owned()))),
        );
    }
    found
}

impl Occurrence {
    fn new(path: &str, text: &str, range: Range<usize>, reason: Option<String>) -> Self {
        const AROUND: usize = 30;
        let line = 1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..range.start]).count();
        let before =
            &text[text.floor_char_boundary(range.start.saturating_sub(AROUND))..range.start];
        let after = &text[range.end..text.floor_char_boundary(range.end + AROUND)];
        let (before, after) = (
            before.rsplit('\n').next().unwrap_or_default(),
            after.lines().next().unwrap_or_default(),
        );
        let excerpt = squash(&format!("{before}{}{after}", &text[range]));
        Self { place: Place { file: path.to_owned(), line }, excerpt, reason }
    }
}
