//! What code from a package may show of all that it is given.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::Evaluator;
use super::value::{Foreign, Node, Value};
use crate::ir::CHILDREN;
use crate::text::Dialect;

/// Levels of lists and objects in a prop that are searched for texts.
pub(super) const DEEPEST: usize = 10;

/// The name of a gap that stands for one item of a list, whose texts show near each other.
pub(super) const ITEM: &str = "%item";

/// Names of props and fields that configure, and are never shown.
const SETTINGS: &str = "\
    class classname style id key ref href src to url link path action method target rel type \
    variant size color icon value defaultvalue modelvalue dataindex datakey accessorkey rowkey \
    field prop slot slotname layout align justify direction position placement side trigger mode \
    theme shape status width height span gutter offset alt placeholder htmlfor for role as is \
    tag component orientation sx fill stroke rules initial animate exit transition variants \
    prefix dirname filters pagination padding margin";
/// Props that show a number as it is.
const FIGURES: [&str; 9] =
    ["count", "content", "badgeContent", "label", "title", "text", "number", "end", "value"];

/// Whether a prop, or a field inside one, may be shown.
pub(crate) fn may_show(name: &str, is_prop: bool) -> bool {
    let is_handler = name.starts_with('@')
        || name.starts_with("on:")
        || name.strip_prefix("on").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let lower = name.to_ascii_lowercase();
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| SETTINGS.split_ascii_whitespace().collect());
    let is_setting = NAMES.contains(&*lower)
        && (is_prop || !matches!(name, "status" | "type" | "role" | "position"));
    !(is_handler
        || is_setting
        || lower.starts_with("aria")
        || name.starts_with("data-")
        || lower.ends_with("classname")
        || (is_prop && name == "name"))
}

/// Whether the component of this name may show that prop.
pub(super) fn may_show_prop(component: &str, prop: &str) -> bool {
    let is_among = |words: &[&str]| {
        let component = component.to_ascii_lowercase();
        words.iter().any(|word| component.contains(word))
    };
    match prop {
        "title" => !is_among(&["button", "btn", "link"]),
        "placeholder" => is_among(&["select", "combobox", "dropdown", "value"]),
        "value" => is_among(&["stat", "badge", "chip", "tag"]) || component == "van-cell",
        "name" => is_among(&["user", "persona", "brand"]),
        _ => may_show(prop, true),
    }
}

/// Whether a component of this name usually shows its content at the end of the page.
pub(crate) fn may_leave_its_place(name: &str) -> bool {
    const WORDS: [&str; 14] = [
        "dialog", "modal", "drawer", "popover", "popup", "tooltip", "menu", "dropdown", "select",
        "portal", "sheet", "toast", "teleport", "overlay",
    ];
    let name = name.to_ascii_lowercase();
    WORDS.iter().any(|word| name.contains(word))
}

/// What has been found in one prop.
struct Offer<'a> {
    /// What the functions in it are called with.
    scope: Value<'a>,
    /// The depth at which a number is shown.
    figures_at: Option<usize>,
    seen: FxHashSet<usize>,
    found: Vec<Value<'a>>,
}

impl<'a> Evaluator<'a> {
    /// What the component of `node` may show, its children first.
    pub(super) fn offers(&mut self, node: &'a Node<'a>) -> Vec<Value<'a>> {
        let mut fields = self.fields(node.props).known;
        fields.sort_by_key(|(field, _)| field.name != CHILDREN);
        // A slot's props are made from the component's.
        let scope = self.foreign("", "", &[node.props]);
        let mut offers = Vec::new();
        for (field, _) in
            fields.into_iter().filter(|(field, _)| may_show_prop(node.name, field.name))
        {
            if field.name == CHILDREN || field.name.starts_with('#') {
                offers.push(self.lazy(move |this| {
                    if this.force(field.value).is_function() {
                        this.call(field.value, &[scope])
                    } else {
                        field.value
                    }
                }));
            } else {
                offers.push(self.lazy(move |this| {
                    // Any other number is a setting, which only happens to equal what is counted.
                    let figures_at = if node.name == ITEM {
                        Some(1)
                    } else {
                        FIGURES.contains(&field.name).then_some(0)
                    };
                    let mut offer =
                        Offer { scope, figures_at, seen: FxHashSet::default(), found: Vec::new() };
                    this.add_offers(field.value, 0, &mut offer);
                    this.either(offer.found)
                }));
            }
        }
        offers
    }

    /// A gap within a gap, which shows what `content` holds.
    pub fn opaque_part(&mut self, name: &'a str, content: Value<'a>) -> Value<'a> {
        let props = self.object(&[("content", content)]);
        let site = crate::ir::Site::default();
        Value::Node(self.alloc(Node {
            name,
            component: Some(Value::UNKNOWN),
            props,
            dialect: Dialect::Html,
            site,
            frame: self.frame,
            assumed: Default::default(),
        }))
    }

    fn add_offers(&mut self, value: Value<'a>, depth: usize, offer: &mut Offer<'a>) {
        for option in self.options(value) {
            let Offer { scope, figures_at, seen, found } = offer;
            let inside: Vec<_> = match *option {
                _ if depth > DEEPEST
                    || !self.spend(1)
                    || option.address().is_some_and(|address| !seen.insert(address)) =>
                {
                    continue;
                }
                Value::List(items) => {
                    let mut inside = Vec::new();
                    for item in
                        items.iter().flat_map(|item| self.options(item.value)).collect::<Vec<_>>()
                    {
                        match item {
                            Value::Object(_)
                                if item.address().is_some_and(|address| seen.insert(address)) =>
                            {
                                found.push(self.opaque_part(ITEM, *item))
                            }
                            _ => inside.push(*item),
                        }
                    }
                    inside
                }
                Value::Object(_) => {
                    let fields = self.fields(*option).known;
                    // Beside a label, a value is shown in a table of facts but not in a menu.
                    let has_label = fields.iter().any(|(field, _)| field.name == "label");
                    let is_shown = |name: &str| {
                        may_show(name, false) || (name == "value" && has_label && fields.len() == 2)
                    };
                    fields
                        .iter()
                        .filter(|(field, _)| is_shown(field.name))
                        .map(|(field, _)| field.value)
                        .collect()
                }
                // A function may be a component, so it is called only when it is looked into.
                Value::Closure(_) => {
                    found.push(self.node("", Some(*option), *scope));
                    continue;
                }
                Value::Foreign(foreign) if foreign.is_result => {
                    let given =
                        foreign.given.iter().flat_map(|given| self.options(*given)).copied();
                    given
                        .filter(|given| {
                            !matches!(given, Value::Text(_) | Value::Concat(_) | Value::Number(..))
                        })
                        .collect()
                }
                Value::Null | Value::Bool(_) | Value::Native(_) | Value::Module(_) => continue,
                Value::Text(piece) if !piece.text.contains(char::is_alphanumeric) && depth > 0 => {
                    continue;
                }
                Value::Number(..) if *figures_at != Some(depth) => continue,
                _ => {
                    found.push(*option);
                    continue;
                }
            };
            inside.into_iter().for_each(|inner| self.add_offers(inner, depth + 1, offer));
        }
    }

    /// The project's own values that `foreign` may be: the fields of its name in what it was given.
    pub fn guesses(&mut self, foreign: &'a Foreign<'a>) -> &'a [Value<'a>] {
        let key = (foreign.given.as_ptr().addr(), foreign.name, foreign.is_result);
        if foreign.given.is_empty() {
            return &[];
        } else if let Some(known) = self.guesses.get(&key) {
            return known;
        }
        self.guesses.insert(key, &[]);
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<_> = foreign.given.iter().map(|given| (*given, 0, false)).collect();
        while let Some((value, depth, is_named)) = pending.pop()
            && self.spend(1)
        {
            for option in self.options(value) {
                let mut add = |value, is_named| pending.push((value, depth + 1, is_named));
                match *option {
                    _ if depth > DEEPEST => {}
                    Value::Text(_) | Value::Concat(_) | Value::Number(..) if is_named => {
                        found.push(*option)
                    }
                    Value::Node(_) if is_named || (foreign.is_result && depth == 0) => {
                        found.push(*option)
                    }
                    Value::Foreign(inner) if foreign.is_result && depth == 0 => {
                        found.extend(self.guesses(inner))
                    }
                    _ if foreign.is_result
                        || option
                            .address()
                            .is_some_and(|address| !seen.insert((address, is_named))) => {}
                    Value::List(items) => items.iter().for_each(|item| add(item.value, is_named)),
                    Value::Foreign(inner) => {
                        inner.given.iter().for_each(|given| add(*given, false))
                    }
                    Value::Closure(closure)
                        if is_named || (depth < 2 && !closure.scope.is_module()) || depth == 0 =>
                    {
                        add(self.call(*option, &[Value::State; 2]), is_named);
                    }
                    Value::Object(_) => {
                        let fields = self.fields(*option).known.into_iter().map(|(field, _)| field);
                        let is_data = |name: &str| {
                            !matches!(name, "component" | "components" | "element")
                                && !name.starts_with(['#', '@'])
                        };
                        fields
                            .filter(|field| is_data(field.name))
                            .for_each(|field| add(field.value, field.name == foreign.name));
                    }
                    _ => {}
                }
            }
        }
        let found = self.slice(&found);
        self.guesses.insert(key, found);
        found
    }
}
