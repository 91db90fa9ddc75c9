//! A heading's anchor is made from its text, so the project's links to it must follow an edit.

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::outline::{self, Heading};
use super::paths::is_document;
use crate::eval::{Consequence, Evaluator, World};
use crate::ir::{FileId, Literal};
use crate::project::{folder_of, join, stem_of};
use crate::refusal::quoted;
use crate::text::Form;
use crate::text::markdown::{Feature, Features};

/// What follows for links when `literal` becomes `new`.
pub(super) fn follow<'a>(
    world: World<'a>,
    literal: &'a Literal,
    new: &str,
) -> Vec<Consequence<'a>> {
    let (Form::Markdown(features), document) = (literal.form, literal.site.file) else {
        return Vec::new();
    };
    let headings = outline::headings(world, document);
    let before = anchors(features, &headings, literal, &literal.value);
    let after = anchors(features, &headings, literal, new);
    let mut consequences = Vec::new();
    for (old, new) in before.iter().zip(&after).filter(|(old, new)| old != new) {
        let place = world.project.place(literal.site);
        let [from, to] = [old, new].map(|anchor| quoted(&format!("#{anchor}")));
        let mut count = 0;
        for (link, path) in links_to(world, old) {
            match &targets(world, link.site.file, path)[..] {
                [only] if *only == document => {
                    consequences.push(Consequence::Rewrites(link, format!("{path}#{new}")));
                    count += 1;
                }
                others if others.is_empty() || others.contains(&document) => {
                    let link = world.project.place(link.site);
                    consequences.push(Consequence::Note(format!(
                        "the link at {link} was left, and may need {to}: its page is not known"
                    )));
                }
                _ => {}
            }
        }
        let links = match count {
            0 => "links from other sites will not follow".to_owned(),
            1 => "1 link to it was changed".to_owned(),
            _ => format!("{count} links to it were changed"),
        };
        consequences.push(Consequence::Note(format!(
            "the heading at {place} moves the anchor {from} to {to}; {links}"
        )));
    }
    consequences
}

/// The anchors that `headings` get, if `edited` reads as `text`. Equal ones are numbered.
fn anchors(features: Features, headings: &[Heading], edited: &Literal, text: &str) -> Vec<String> {
    let mut anchors: Vec<String> = Vec::new();
    if !headings.iter().any(|heading| heading.holds(edited)) {
        return anchors;
    }
    let mut counts = rustc_hash::FxHashMap::<_, usize>::default();
    for heading in headings.iter().filter(|heading| !heading.has_id) {
        let read = |own: &&Literal| {
            let own_text = if own.site == edited.site { text } else { &own.value };
            // The dash that `--` becomes is in no anchor.
            let is_set = own.form != Form::Plain && features.has(Feature::SmartPunctuation);
            if is_set { own_text.replace("--", "—") } else { own_text.to_owned() }
        };
        let slug = slug(features, heading.texts.iter().map(read).collect::<String>().trim());
        let earlier = counts.entry(slug.clone()).and_modify(|count| *count += 1).or_default();
        anchors.push(if *earlier == 0 { slug } else { format!("{slug}-{earlier}") });
    }
    anchors
}

fn slug(features: Features, text: &str) -> String {
    let slug = if features.has(Feature::Vue) {
        let is_break = |char: char| {
            char.is_whitespace() || char.is_ascii_punctuation() || "“”‘’".contains(char)
        };
        let letters = text.nfkd().filter(|char| !('\u{300}'..='\u{36f}').contains(char));
        letters
            .map(|char| if is_break(char) { '-' } else { char })
            .collect::<String>()
            .to_lowercase()
    } else {
        github_slug(text)
    };
    if !features.has_any(&[Feature::Vue, Feature::Components]) {
        return slug;
    }
    let words: Vec<_> = slug.split('-').filter(|word| !word.is_empty()).collect();
    let lead = if slug.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit()) {
        "_"
    } else {
        ""
    };
    format!("{lead}{}", words.join("-"))
}

/// The rule of github-slugger, which most generators use.
pub(super) fn github_slug(text: &str) -> String {
    let is_kept = |char: &char| {
        char.is_alphanumeric()
            || "-_ ".contains(*char)
            || unicode_normalization::char::is_combining_mark(*char)
    };
    text.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

/// The addresses within the site that end in `anchor`, each with what stands before the `#`.
fn links_to<'a>(world: World<'a>, anchor: &str) -> Vec<(&'a Literal, &'a str)> {
    // Other letters may be percent-encoded.
    let start: String = anchor.chars().take_while(char::is_ascii).collect();
    let mut links = Vec::new();
    for file in world.project.mentioning(&format!("#{start}")) {
        world.module(file).into_iter().for_each(|module| {
            module.each_literal(&mut |literal| {
                let Some((path, fragment)) = literal.value.split_once('#') else { return };
                let is_address =
                    !literal.is_markup() && !path.contains([' ', ':']) && !path.starts_with("//");
                if is_address && percent_decode_str(fragment).decode_utf8_lossy() == anchor {
                    links.push((literal, path));
                }
            });
        });
    }
    links
}

/// The documents that a link in `from` to `path` may lead to.
fn targets(world: World, from: FileId, path: &str) -> Vec<FileId> {
    let project = world.project;
    let (own, path) = (project.path(from), path.split('?').next().unwrap_or_default());
    if path.is_empty() {
        return is_document(own).then_some(from).into_iter().collect();
    }
    let page = path.trim_end_matches(".html");
    let document_in = |folder: &str| {
        let stem = join(folder, page)?;
        let ends = ["", ".md", ".mdx", "/index.md", "/index.mdx", "/README.md"];
        let files = ends.iter().filter_map(|end| project.find(&format!("{stem}{end}")));
        files.into_iter().find(|file| is_document(project.path(*file)))
    };
    if !path.starts_with('/') && is_document(own) {
        // Where a page's URL ends in a slash, the page is a folder to its links.
        let as_folder = format!("{}{}", folder_of(own), stem_of(own));
        return [folder_of(own), &as_folder].into_iter().filter_map(document_in).collect();
    }
    let names = page.trim_end_matches(".mdx").trim_end_matches(".md").split('/');
    let url: Vec<_> = names.filter(|name| !name.is_empty()).map(str::to_owned).collect();
    let url = Some(&**world.arena.alloc(url));
    let (_, mut files) = Evaluator::new(World { url, ..world }).page_roots();
    files.retain(|file| project.package_of(*file) == project.package_of(from));
    // Another kind of page is a target too, but one with no such heading.
    if files.iter().any(|file| is_document(project.path(*file))) {
        files.retain(|file| is_document(project.path(*file)));
    }
    files.sort_unstable();
    files.dedup();
    files
}
