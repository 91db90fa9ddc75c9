//! The selectors of components, directives and `ng-content`: tags, attributes, classes and `:not`.

/// Whether `selector` selects an element with `features`, which has a line for each.
pub(super) fn selects(selector: &str, features: &str) -> bool {
    selector.split(',').map(str::trim).any(|compound| {
        let mut parts = compound.split(":not(");
        let has_all =
            |compound: &str| simple(compound).all(|own| features.lines().any(|line| line == own));
        !compound.is_empty()
            && parts.next().is_some_and(has_all)
            && parts.all(|negated| !has_all(negated.trim_end().trim_end_matches(')')))
    })
}

/// The tag of the element that is made for a component which no template names.
pub(super) fn host_tag(selector: &str) -> &str {
    match selector.split([',', '[', '.', ':']).next().unwrap_or_default().trim() {
        "" if selector.is_empty() => "ng-component",
        "" => "div",
        tag => tag,
    }
}

/// `a[href="x"].b` gives `a`, `[href=x]` and `.b`.
fn simple(mut compound: &str) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || {
        let first = compound.chars().next()?.len_utf8();
        let end = match compound.starts_with('[') {
            true => compound.find(']').map(|at| at + 1),
            false => compound[first..].find(['[', '.']).map(|at| at + first),
        };
        let own;
        (own, compound) = compound.split_at(end.unwrap_or(compound.len()));
        Some(own.replace(['"', '\''], ""))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_parts_of_one_alternative_must_hold() {
        let button = "button\n[type]\n[type=submit]\n.wide";
        for selector in ["button", "a, [type]", "button[type='submit'].wide", "button:not([href])"]
        {
            assert!(selects(selector, button), "{selector}");
        }
        for selector in ["", "a[type]", "[type=reset]", ".narrow", "button:not(.wide)"] {
            assert!(!selects(selector, button), "{selector}");
        }
    }
}
