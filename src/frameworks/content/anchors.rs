//! A heading's anchor is made from its text, so the project's links to it must follow an edit.

use rustc_hash::FxHashMap;

use super::links::{self, Resolver};
use super::slugs::{self, Anchor};
use crate::eval::{Changed, Followers, World};
use crate::ir::{FileId, Literal, Site};
use crate::lower::Language;
use crate::refusal::quoted;
use crate::text::{Edit, Form, splice};

/// An anchor that becomes another.
struct Move {
    heading: Site,
    old: String,
    new: String,
    /// How many links follow it.
    links: usize,
}

/// Adds the links that must change with the headings among `changed`.
pub(super) fn follow<'a>(world: World<'a>, changed: &[Changed<'a>], followers: &mut Followers<'a>) {
    let files = changed.chunk_by(|(one, _), (other, _)| one.site.file == other.site.file);
    let mut moves: Vec<_> = files.flat_map(|changed| moves_in(world, changed)).collect();
    if moves.is_empty() {
        return;
    }
    // By the old anchor, and then by the document.
    let mut index = FxHashMap::<String, FxHashMap<FileId, usize>>::default();
    for (number, Move { heading, old, .. }) in moves.iter().enumerate() {
        index.entry(old.clone()).or_default().insert(heading.file, number);
    }
    let mut resolver = Resolver::new(world);
    for link in links::ending_in(world, index.keys()) {
        let Some(moved) = index.get(&link.anchor) else { continue };
        let mut targets = resolver.targets(&link);
        if targets.len() > 1 {
            let is_it = |own: &Anchor| own.name == link.anchor;
            targets.retain(|file| anchors_of(world, *file, &[]).iter().any(is_it));
        }
        match targets[..] {
            [only] if let Some(number) = moved.get(&only) => {
                let moved = &mut moves[*number];
                moved.links += 1;
                followers.edits.push((link.holder, Edit::new(link.range, &*moved.new)));
            }
            _ if targets.is_empty() || targets.iter().any(|file| moved.contains_key(file)) => {
                let (place, anchor) = (world.project.place(link.site), marked(&link.anchor));
                followers.notes.push(format!(
                    "the link to {anchor} at {place} was left, since its page is not known"
                ));
            }
            _ => {}
        }
    }
    followers.notes.extend(moves.iter().map(|moved| moved.note(world)));
}

impl Move {
    fn note(&self, world: World) -> String {
        let (place, old, new) =
            (world.project.place(self.heading), marked(&self.old), marked(&self.new));
        let links = match self.links {
            0 => "links from other sites will not follow".to_owned(),
            1 => "1 link to it was changed".to_owned(),
            count => format!("{count} links to it were changed"),
        };
        format!("the heading at {place} moves the anchor {old} to {new}; {links}")
    }
}

fn marked(anchor: &str) -> String {
    quoted(&format!("#{anchor}"))
}

/// The anchors that move when these literals of one file change.
fn moves_in(world: World, changed: &[Changed]) -> Vec<Move> {
    let is_prose = |(own, _): &&Changed| matches!(own.form, Form::Markdown(_) | Form::Template(_));
    let Some(file) = changed.iter().find(is_prose).map(|(literal, _)| literal.site.file) else {
        return Vec::new();
    };
    let (before, after) = (anchors_of(world, file, &[]), anchors_of(world, file, changed));
    let moved = |(old, new): (Anchor, Anchor)| {
        let is_moved = old.name != new.name && !old.is_written;
        is_moved.then_some(Move { heading: old.heading, old: old.name, new: new.name, links: 0 })
    };
    before.into_iter().zip(after).filter_map(moved).collect()
}

/// The anchors of the headings of `file`, once its literals have `changed`.
fn anchors_of(world: World, file: FileId, changed: &[Changed]) -> Vec<Anchor> {
    let project = world.project;
    let text_of = |literal: &Literal| {
        let found = changed.binary_search_by_key(&literal.site, |(own, _)| own.site);
        splice(&literal.value, found.map_or(&[], |at| &changed[at].1))
    };
    let anchors = match project.language(file) {
        Language::Markdown(features) => {
            world.module(file).map(|module| slugs::anchors(features, module, text_of))
        }
        Language::Template { is_markdown: true, .. } => {
            project.skeleton(file).and_then(|skeleton| {
                let Language::Markdown(features) = skeleton.language else { return None };
                let copied =
                    changed.iter().filter(|(own, _)| matches!(own.form, Form::Template(_)));
                let edits = copied.flat_map(|(literal, edits)| {
                    edits.iter().map(|edit| edit.clone().shifted(literal.site.range().start))
                });
                let module = skeleton.lower(&edits.collect::<Vec<_>>())?;
                Some(slugs::anchors(features, &module, |literal| literal.value.to_string()))
            })
        }
        _ => None,
    };
    anchors.unwrap_or_default()
}
