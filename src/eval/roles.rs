//! What a package's component does with each prop: an allow-list, and what a kit's table adds.

use super::props::sink_of;
use super::uses::Sink;
use crate::ir::CHILDREN;
use crate::text::is_same_name;

/// The names of props and fields that are shown.
const CAPTIONS: &str = "\
    label title subtitle subheader heading subheading headline tagline description text caption \
    header headerName footer content body message summary details legend primary secondary tab \
    helperText help hint extra tip tooltip error errorMessage okText cancelText confirmText \
    emptyText loadingText badge badgeContent count prefix suffix prepend append addonBefore \
    addonAfter checkedChildren unCheckedChildren question answer";

/// The names of lists whose items are shown.
const LISTS: &str = "\
    items options columns tabs steps links actions menu menus model fields headers nav routes \
    breadcrumb breadcrumbs data treeData rules marks sections groups labels words strings";

/// Fields that make an item a link, whose `name` is then its text.
const ADDRESSES: [&str; 6] = ["to", "href", "url", "path", "route", "link"];

/// Fields that are not shown even where any other may be.
const LOOKS: [&str; 9] =
    ["key", "icon", "color", "style", "link", "route", "target", "prefix", "image"];

/// What is known of a component that is not read.
#[derive(Clone, Copy)]
pub(crate) struct Facts {
    /// Props that it shows, though they are not named as captions.
    pub shows: &'static [&'static str],
    /// Props that only describe it, whatever they are named.
    pub describes: &'static [&'static str],
    /// Props of which it may show any field, as a table does with its rows.
    pub records: &'static [&'static str],
    /// Props whose text is also its value, unless it is given one.
    pub submits: &'static [&'static str],
    /// The element that it makes, unless its props ask for another.
    pub tag: Option<&'static str>,
    /// Whether it is just that element around its children.
    pub is_box: bool,
    /// A word that one class of such a box surely has.
    pub class_word: Option<&'static str>,
    /// The element that it makes for each `variant`.
    pub tags: &'static [(&'static str, &'static str)],
    /// Whether it shows only some of its children, or is such a child.
    pub chooses: bool,
    /// Whether it may show its content at the end of the page.
    pub leaves: bool,
    /// Whether it has no texts of its own.
    pub is_mute: bool,
    /// Whether an address makes it a link.
    pub is_button: bool,
}

impl Facts {
    pub const PLAIN: Self = Self {
        shows: &[],
        describes: &[],
        records: &[],
        submits: &[],
        tag: None,
        is_box: false,
        class_word: None,
        tags: &[],
        chooses: false,
        leaves: false,
        is_mute: false,
        is_button: false,
    };

    pub(super) fn role(&self, prop: &str) -> Role {
        match prop {
            _ if prop == CHILDREN || prop.starts_with('#') => Role::Content,
            _ if self.records.contains(&prop) => Role::Records,
            _ if self.shows.contains(&prop) => Role::Caption,
            _ if self.describes.contains(&prop) => Role::Description,
            _ => Role::by_name(prop),
        }
    }
}

/// What a value is to the component that gets it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Its children, or a slot.
    Content,
    Caption,
    /// Texts, or objects with captions.
    Items,
    /// Objects of which any field may show.
    Records,
    /// An object in a list of any other name.
    Entry,
    /// It is no text of the page, and nothing depends on it.
    Description,
    /// Anything else.
    Setting,
}

impl Role {
    fn by_name(name: &str) -> Self {
        let is_among =
            |names: &str| names.split_ascii_whitespace().any(|own| is_same_name(own, name));
        if is_among(CAPTIONS) {
            Self::Caption
        } else if is_among(LISTS) || name == CHILDREN {
            Self::Items
        } else {
            Self::Setting
        }
    }

    pub fn is_shown(self) -> bool {
        matches!(self, Self::Content | Self::Caption | Self::Items | Self::Records)
    }

    /// The role of an object in a list that has this role, `depth` levels inside a prop.
    pub fn of_object(self, depth: usize) -> Self {
        if self == Self::Setting && depth == 0 { Self::Entry } else { self }
    }

    /// The role of the field `name` of an object that has this role. `has` knows its other fields.
    pub fn of_field(self, name: &str, has: impl Fn(&str) -> bool) -> Self {
        match self {
            Self::Setting | Self::Description => self,
            Self::Records if may_show(name) => self,
            Self::Records => Self::Setting,
            _ if name == "name" && (self == Self::Items || ADDRESSES.into_iter().any(has)) => {
                Self::Caption
            }
            _ => Self::by_name(name),
        }
    }
}

/// Whether a prop or field of this name holds words for people.
pub(crate) fn is_caption(name: &str) -> bool {
    Role::by_name(name) == Role::Caption
}

/// Whether a field of a record may be shown.
pub(crate) fn may_show(name: &str) -> bool {
    let is_address = matches!(sink_of(name), Some(Sink::Address | Sink::Name)) && name != "name";
    !is_address && !LOOKS.contains(&name)
}

pub(super) fn is_handler(prop: &str) -> bool {
    prop.starts_with('@')
        || prop.starts_with("on:")
        || prop.strip_prefix("on").is_some_and(|event| event.starts_with(char::is_uppercase))
}
