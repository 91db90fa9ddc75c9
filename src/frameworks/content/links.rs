//! The project's links to anchors, and the documents that they lead to.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::docusaurus;
use super::paths::{is_document, route, unnumbered};
use crate::eval::{Evaluator, World};
use crate::ir::{FileId, Literal, Module, Site};
use crate::lower::markdown::code_of;
use crate::project::{folder_of, join, stem_of};
use crate::text::Form;

/// What a link may leave out of a document's path.
const ENDS: [&str; 7] = ["", ".md", ".mdx", "/index.md", "/index.mdx", "/_index.md", "/README.md"];

pub(super) struct Link<'a> {
    pub site: Site,
    /// What stands before the `#`, unless a template's code makes it.
    path: Option<String>,
    pub anchor: String,
    /// The literal that holds the anchor, and where in its value.
    pub holder: &'a Literal,
    pub range: Range<usize>,
}

/// The addresses within the site that may end in one of `anchors`.
pub(super) fn ending_in<'a, 's>(
    world: World<'a>,
    anchors: impl Iterator<Item = &'s String>,
) -> Vec<Link<'a>> {
    // Other letters may be percent-encoded.
    let start =
        |anchor: &String| "#".chars().chain(anchor.chars().take_while(char::is_ascii)).collect();
    let (project, starts) = (world.project, anchors.map(start).collect::<Vec<String>>());
    let files = project.mentioning_any(&starts);
    project.lower_ahead(&files);
    let mut links = Vec::new();
    for file in files {
        let own = world.module(file).into_iter().flat_map(addresses);
        links.extend(own.map(|(address, at)| Link::new(address, at, address, at)));
        let Some(skeleton) = project.skeleton(file) else { continue };
        for (address, at) in skeleton.lower(&[]).iter().flat_map(addresses) {
            let site = Site { start: address.site.start + at as u32, ..address.site };
            let is_verbatim = skeleton.text.get(address.site.range()) == Some(&address.value);
            let Some(holder) = skeleton.holder(site).filter(|_| is_verbatim) else { continue };
            let mut link =
                Link::new(address, at, holder, (site.start - holder.site.start) as usize);
            // As in `{% link kiln.md %}#cooling`.
            link.path = link.path.filter(|_| site.start > holder.site.start);
            links.push(link);
        }
    }
    links
}

/// The texts of `module` that look like an address with an anchor, each with the offset of its `#`.
fn addresses(module: &Module) -> Vec<(&Literal, usize)> {
    let (mut found, mut code) = (Vec::new(), None);
    module.walk(&mut |expr| {
        code = code_of(expr).map(|code| code.site).or(code);
        let Some(text) = expr.as_text().filter(|text| Some(text.site) != code) else { return };
        let is_prose = matches!(text.form, Form::Markup(_) | Form::Markdown(_) | Form::Template(_));
        let Some((path, _)) = text.value.split_once('#').filter(|_| !is_prose) else { return };
        let is_own = !path.trim_start().contains([' ', ':']) && !path.starts_with("//");
        found.extend(is_own.then_some((text, path.len())));
    });
    found
}

impl<'a> Link<'a> {
    /// The `#` of `address` is `at` that offset, and at `offset` in the value of `holder`.
    fn new(address: &Literal, at: usize, holder: &'a Literal, offset: usize) -> Self {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (path, anchor) = (&address.value[..at], &address.value[at + 1..]);
        let start = offset + 1;
        Self {
            site: address.site,
            path: path.trim_start().split('?').next().map(decoded),
            anchor: decoded(anchor),
            holder,
            range: start..start + anchor.len(),
        }
    }
}

pub(super) struct Resolver<'a> {
    world: World<'a>,
    /// The files of the page at each URL that has been asked for.
    pages: FxHashMap<Vec<String>, Vec<FileId>>,
}

impl<'a> Resolver<'a> {
    pub fn new(world: World<'a>) -> Self {
        Self { world, pages: FxHashMap::default() }
    }

    /// The files that `link` may lead to. None, if that is not known.
    pub fn targets(&mut self, link: &Link) -> Vec<FileId> {
        let Some(path) = link.path.as_deref() else { return Vec::new() };
        let from = link.site.file;
        let own = self.world.project.path(from);
        let locale = docusaurus::locale_of(own).into_iter();
        if path.is_empty() {
            return is_document(own).then_some(from).into_iter().collect();
        }
        if path.starts_with('/') {
            return self.at(from, locale.chain(route(path)));
        }
        // Where a page's URL ends in a slash, the page is a folder to its links.
        let as_folder = format!("{}{}", folder_of(own), stem_of(own));
        let folders = [folder_of(own), &as_folder];
        let is_index = ENDS[3..].iter().any(|end| format!("/{own}").ends_with(end));
        let is_url = is_document(own) && !is_document(path) && !is_index;
        let paths = folders[..=usize::from(is_url)].iter();
        let paths: Vec<_> = paths.filter_map(|folder| join(folder, path)).collect();
        let files: Vec<_> = paths.iter().filter_map(|path| self.document(path)).collect();
        match paths.first() {
            // The URL may differ from the file's name, by a number or a `slug`.
            Some(path) if files.is_empty() && is_url => {
                let below = path.strip_prefix(self.world.project.package_of(from)).unwrap_or(path);
                let mut files =
                    self.at(from, locale.chain(route(below).into_iter().map(unnumbered)));
                files.retain(|file| self.world.project.path(*file).starts_with(folder_of(path)));
                files
            }
            _ => files,
        }
    }

    fn document(&self, path: &str) -> Option<FileId> {
        let (project, stem) = (self.world.project, path.trim_end_matches(".html"));
        let path = |end| format!("{stem}{end}");
        let mut files =
            ENDS.iter().filter_map(|end| project.find(path(end).trim_start_matches('/')));
        files.find(|file| is_document(project.path(*file)))
    }

    /// The files of the page at `url` in the app of `from`.
    fn at<'n>(&mut self, from: FileId, url: impl Iterator<Item = &'n str>) -> Vec<FileId> {
        let (world, project) = (self.world, self.world.project);
        let page = self.pages.entry(url.map(str::to_owned).collect()).or_insert_with_key(|url| {
            let url = Some(&**world.arena.alloc(url.clone()));
            Evaluator::new(World { url, ..world }).page_roots().1
        });
        let mut files = page.clone();
        files.retain(|file| project.package_of(*file) == project.package_of(from));
        // Another kind of page is a target too, but one with no such heading.
        if files.iter().any(|file| is_document(project.path(*file))) {
            files.retain(|file| is_document(project.path(*file)));
        }
        files.sort_unstable();
        files.dedup();
        files
    }
}
