//! The occurrences in what a server template copies to its output.

use std::collections::BTreeMap;

use super::name::Name;
use super::places::{self, Standing};
use crate::ir::{Literal, Site};
use crate::project::Skeleton;
use crate::text::{Edit, Form, decode_with_map, encode_in_place};

/// What becomes of the occurrences in one template.
#[derive(Default)]
pub(super) struct Verdicts<'a> {
    /// For each of its literals, the edits of the value and the occurrences that they rename.
    pub renamed: BTreeMap<Site, (&'a Literal, Vec<Edit>, Vec<Site>)>,
    pub left: Vec<(Site, &'static str)>,
}

/// One such literal holds many tags, so it is judged by the markup that all of them make.
pub(super) fn judge<'a>(skeleton: &Skeleton<'a>, name: &Name) -> Verdicts<'a> {
    let mut verdicts = Verdicts::default();
    let Some(module) = skeleton.lower(&[]) else { return verdicts };
    for (text, standing) in places::literals(&module, false, &[], |value| name.is_in(value)) {
        let raw = skeleton.text.get(text.site.range()).unwrap_or_default();
        let (decoded, start) = (decode_with_map(text.form, raw), text.site.range().start);
        let standing = match standing {
            Standing::Markup | Standing::Other(_) => standing,
            // A heading's text is given to what stands around it.
            _ if matches!(text.form, Form::Markdown(_)) => Standing::Markup,
            _ => Standing::Other("it is in a script"),
        };
        for range in name.occurrences(&text.value) {
            let source = decoded.source_of(&range);
            let site = Site::new(text.site.file, start + source.start..start + source.end);
            // Code stands between the words of this phrase.
            let Some(holder) = skeleton.holder(site) else { continue };
            let edits = standing.edits(text, &range, name.new).and_then(|edits| {
                let own = edits.into_iter().map(|edit| {
                    Edit::new(
                        edit.range.start - range.start..edit.range.end - range.start,
                        edit.text,
                    )
                });
                spell(text.form.within(holder.form), &raw[source], &own.collect::<Vec<_>>())
            });
            match edits {
                Ok(edits) => {
                    let offset = (site.start - holder.site.start) as usize;
                    let (_, all, sites) =
                        verdicts.renamed.entry(holder.site).or_insert((holder, vec![], vec![]));
                    all.extend(edits.into_iter().map(|edit| edit.shifted(offset)));
                    sites.push(site);
                }
                Err(reason) => verdicts.left.push((site, reason)),
            }
        }
    }
    verdicts
}

fn spell(form: Form, old: &str, edits: &[Edit]) -> Result<Vec<Edit>, &'static str> {
    encode_in_place(form, old, edits).ok_or(places::UNSPELLABLE)
}
