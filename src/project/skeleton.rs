//! A server template as the markup or Markdown that it would be without its code.

use super::Project;
use crate::ir::{FileId, Literal, Module, Site};
use crate::lower::{Language, lower};
use crate::text::markdown::{Feature, Features};
use crate::text::{Dialect, Edit, Form, splice};

/// What the renderers of site generators have between them.
const MARKDOWN: Features = Features::PLAIN.and(&[
    Feature::Templated,
    Feature::HeadingIds,
    Feature::Addresses,
    Feature::BareTables,
]);

pub(crate) struct Skeleton<'p> {
    file: FileId,
    pub language: Language,
    /// The file's text with blanks for its code, so that each offset is one of the file too.
    pub text: String,
    /// What the template copies to its output, in order.
    parts: Vec<&'p Literal>,
}

impl Project {
    /// `None` unless `file` is a server template.
    pub fn skeleton(&self, file: FileId) -> Option<Skeleton<'_>> {
        let Language::Template { is_markdown, .. } = self.language(file) else { return None };
        let (source, mut parts) = (self.text(file).ok()?, Vec::new());
        self.module(file).ok()?.each_literal(&mut |literal| {
            parts.extend(matches!(literal.form, Form::Template(_)).then_some(literal));
        });
        parts.sort_by_key(|part| part.site);
        parts.dedup_by_key(|part| part.site);

        let mut text = String::with_capacity(source.len());
        for part in &parts {
            let code = source.get(text.len()..part.site.range().start)?;
            text.extend(code.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
            // Blanks before the words of `{{ name }} is new` would make them a block of code.
            let line = text.rfind('\n').map_or(0, |end| end + 1);
            let starts_line = line >= text.len() - code.len() && line < text.len();
            if is_markdown && starts_line && !part.value.starts_with(['\r', '\n']) {
                text.replace_range(line..=line, "x");
            }
            text += self.source(part.site);
        }
        let language = if is_markdown {
            Language::Markdown(MARKDOWN)
        } else {
            Language::Markup(Dialect::Html)
        };
        Some(Skeleton { file, language, text, parts })
    }
}

impl<'p> Skeleton<'p> {
    /// Its IR after `edits` of the file.
    pub fn lower(&self, edits: &[Edit]) -> Option<Module> {
        lower(self.language, self.file, &splice(&self.text, edits)).ok()
    }

    /// The template's own literal that holds all of `site`.
    pub fn holder(&self, site: Site) -> Option<&'p Literal> {
        let next = self.parts.partition_point(|part| part.site.start <= site.start);
        self.parts[..next].last().copied().filter(|part| site.end <= part.site.end)
    }
}
