//! Whether an element of the source can be an element that was seen.

use super::trail::Steps;
use crate::eval::{Element, Evaluator, Marks, SCOPED, Traits, View, fits};
use crate::ground::Assumption;
use crate::request::{Detail, Step};
use crate::text::{fold_name, is_same_name, without_prefix};

/// How far the page may differ from its source. Each is tried only if the one before finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tolerance {
    Strict,
    /// A script has changed classes.
    Restyled,
    /// A script has inserted or removed siblings.
    Shifted,
    /// A script has wrapped or moved the element.
    Moved,
}

impl Tolerance {
    pub fn assumption(self) -> Option<Assumption> {
        match self {
            Self::Strict => None,
            Self::Restyled => Some(Assumption::Restyled),
            Self::Shifted => Some(Assumption::Shifted),
            Self::Moved => Some(Assumption::Moved),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Mismatch,
    Possible,
    /// The source spells out an id or a class that was seen.
    Named,
}

/// Compares all but the tag and the position.
pub(super) fn element<'a>(
    evaluator: &mut Evaluator<'a>,
    view: &'a View<'a>,
    element: &'a Element<'a>,
    step: &Step,
    tolerance: Tolerance,
) -> Fit {
    if let Some(selector) = evaluator.selector(element) {
        return match selector.selects(&step.tag, step.id.as_deref(), &step.classes) {
            true if selector.has_names() => Fit::Named,
            true => Fit::Possible,
            false => Fit::Mismatch,
        };
    }
    let is_strict = tolerance == Tolerance::Strict || step.detail == Detail::Selector;
    let ids = evaluator.ids(view, element);
    let id_fits = match &step.id {
        Some(seen) => ids.iter().any(|id| fits(id, seen) || (!is_strict && id.is_empty())),
        None => step.detail == Detail::Selector || ids.iter().any(|id| fits(id, "")),
    };
    if !id_fits {
        return Fit::Mismatch;
    }
    let classes = evaluator.classes(view, element);
    let word = evaluator.class_word(element).filter(|_| step.detail != Detail::Selector);
    let seen = || step.classes.iter().filter(|class| !is_generated(&evaluator.marks, class));
    let is_spelled = |seen: &String| classes.possible.iter().any(|class| is_same(class, seen));
    let is_possible =
        |seen: &String| is_spelled(seen) || classes.possible.iter().any(|class| fits(class, seen));
    let was_seen = |class: &&str| step.classes.iter().any(|seen| is_same(class, seen));
    let has_word = |word| seen().any(|class| class.split(['-', '_']).any(|part| part == word));
    let is_named = step.id.as_ref().is_some_and(|seen| ids.contains(&&**seen))
        || step.classes.iter().any(is_spelled)
        || word.is_some_and(has_word);
    if word.is_some() && !is_named && seen().next().is_some() {
        return Fit::Mismatch;
    }
    let classes_fit = if is_strict {
        seen().all(is_possible)
            && (step.detail != Detail::All || classes.certain.iter().all(was_seen))
    } else {
        is_named
            || classes.certain.is_empty()
            || (step.detail == Detail::Start && seen().all(is_possible))
    };
    match (classes_fit, is_named) {
        (false, _) => Fit::Mismatch,
        (true, false) => Fit::Possible,
        (true, true) => Fit::Named,
    }
}

/// For each step, the names of the components that its classes and its id could be made of.
pub(super) fn makers(path: &[Step]) -> Vec<Vec<String>> {
    let names = |class: &String| {
        let class = class.trim_end_matches("-root");
        [class, class.split_once('-').map_or(without_prefix(class), |(_, rest)| rest)]
            .map(fold_name)
    };
    let is_name = |class: &&String| {
        !["has-", "is-", "no-", "with-"].iter().any(|state| class.starts_with(state))
    };
    path.iter()
        .map(|step| step.classes.iter().chain(&step.id).filter(is_name).flat_map(names).collect())
        .collect()
}

/// The steps that look like the element that a package's component makes: each has a class that the
/// component was given, or one made of the component's name, as `ui-card` is of `<UiCard>`.
pub(super) fn steps_made_by(traits: &Traits, path: &[Step], makers: &[Vec<String>]) -> Steps {
    let is_given = |seen: &&String| traits.classes.iter().any(|class| is_same(class, seen));
    let is_made = |step: &Step, makers: &[String]| {
        let mut given = step.classes.iter().chain(&step.id).filter(is_given);
        let has_given = given
            .any(|class| !is_utility(class) || step.classes.iter().all(|class| is_given(&class)));
        // Where all classes were seen, its element has all that it was given.
        let is_seen = |class: &&str| step.classes.iter().any(|seen| is_same(class, seen));
        let lacks_given = step.detail == Detail::All && !traits.sure_classes.iter().all(is_seen);
        let is_named = makers.iter().any(|name| traits.names.contains(&&**name));
        match traits.tag {
            Some(tag) => {
                tag == step.tag && !lacks_given && (is_named || has_given || traits.is_button)
            }
            None => is_named || (has_given && !lacks_given),
        }
    };
    let steps = path.iter().zip(makers).enumerate();
    steps.fold(Steps::default(), |steps, (depth, (step, makers))| {
        steps.with(depth, is_made(step, makers))
    })
}

/// Whether a class only sets one style, and so is on many elements.
fn is_utility(class: &str) -> bool {
    const STARTS: [&str; 14] = [
        "flex", "grid", "block", "relative", "absolute", "items", "justify", "text", "font", "w",
        "h", "gap", "border", "rounded",
    ];
    STARTS.contains(&class.split('-').next().unwrap_or_default())
}

/// Whether the source's `class` shows as `seen`. A path spells `>` in a class as `_`.
fn is_same(class: &str, seen: &str) -> bool {
    if let Some(name) = class.strip_prefix(SCOPED) {
        // As in `_hero_x1`, `Home_hero__x1` and `home-module--hero--x1`.
        let parts = || seen.split('_').flat_map(|part| part.split("--"));
        let is_at = |start| {
            (1..=3).any(|count| {
                is_same_name(&parts().skip(start).take(count).collect::<String>(), name)
            })
        };
        return parts().count() > 1 && (0..parts().count()).any(is_at);
    }
    class.len() == seen.len()
        && class
            .bytes()
            .zip(seen.bytes())
            .all(|(own, seen)| own == seen || (own, seen) == (b'>', b'_'))
}

/// Whether a compiler adds such a class. A short one such as `s-title` is a person's.
fn is_generated(marks: &Marks, class: &str) -> bool {
    marks.class_prefixes.iter().any(|prefix| class.starts_with(prefix))
        || (class.starts_with("s-") && class.len() > 8)
}
