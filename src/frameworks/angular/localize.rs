//! Angular's own translation, which marks texts with `i18n` and `$localize` and replaces them in the build.

use crate::eval::{Arguments, Consequence, Evaluator, Value, World};
use crate::ir::Literal;
use crate::text::{Dialect, Form};

/// `` $localize`:meaning:Text` `` shows its text without the notes between colons.
pub(super) fn localize<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    vm.map_pieces(arguments.at(0), &mut |vm, piece| {
        let text = piece.text.strip_prefix(':').and_then(|rest| rest.split_once(':'));
        let start = piece.text.len() - text.map_or(piece.text, |(_, text)| text).len();
        vm.part(piece, start..piece.text.len(), Form::Plain)
    })
}

/// A marked text without an `@@id` is found in its translations by its wording.
pub(super) fn consequence<'a>(world: World<'a>, literal: &Literal) -> Option<Consequence<'a>> {
    let source = world.project.text(literal.site.file).ok()?;
    let before = source.get(..literal.site.range().start)?;
    let notes = match literal.form {
        Form::String('`', _) | Form::TemplatePart(_) => {
            let start = before.rfind('`').filter(|at| before[..*at].ends_with("$localize"))?;
            source.get(start..literal.site.range().end)?
        }
        Form::Markup(Dialect::Angular(_)) => marks_of_tag(source, before, "i18n")?,
        Form::Attribute(Dialect::Angular(_), _) => {
            marks_of_tag(source, before, &format!("i18n-{}", literal.key.as_deref()?))?
        }
        _ => return None,
    };
    let why = "Angular finds its translations by its wording, so they no longer apply; give it an `@@id`, or translate it again";
    (!notes.contains("@@")).then(|| {
        Consequence::Note(format!("{:?} is marked for translation: {why}", literal.value.trim()))
    })
}

/// The last start tag that begins in `before`, if it has the attribute `name`.
fn marks_of_tag<'s>(source: &'s str, before: &str, name: &str) -> Option<&'s str> {
    let tag = source[before.rfind('<')?..].split('>').next()?;
    tag.split(|char: char| char.is_ascii_whitespace() || char == '=')
        .any(|own| own == name)
        .then_some(tag)
}
