//! Markdown's dialects, each a set of features that reading and spelling both follow.

mod marks;
mod spell;

pub(crate) use marks::{addresses, set_as};
pub(super) use spell::encode;

/// Something that one renderer takes for syntax and another for text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    /// JSX tags, `{code}`, and paragraphs of `import` and `export`.
    Mdx,
    /// The result is a Vue template.
    Vue,
    /// The result is a Svelte component, and entities are decoded on the way there.
    Svelte,
    /// `{.class}` at the end of a block, or right after a mark.
    Attributes,
    /// `{#id}` at the end of a heading.
    HeadingIds,
    /// Each heading stands in a `div`, with the link to it.
    WrappedHeadings,
    /// An `h1` stands in a `header`.
    TitleInHeader,
    /// Blocks between `:::` lines.
    Containers,
    /// `> [!NOTE]` is a container too.
    Alerts,
    /// `:name[label]{attributes}`, even inside a word.
    Directives,
    /// A bare `:name` that nothing handles shows as it was written.
    RestoredDirectives,
    /// MDC: `::card`, `:badge[label]`, `[span]`, `#slot` and `{{ binding }}`.
    Components,
    /// `$x$` and `$$`.
    Math,
    /// `:tada:`.
    EmojiCodes,
    /// `:)`.
    Emoticons,
    /// A bare URL or e-mail address is a link.
    Addresses,
    /// So is a host that starts with `www.`.
    WwwAddresses,
    /// Quotes are curled, and `--` is a dash.
    SmartPunctuation,
    /// A line break inside a paragraph is a `br`.
    Breaks,
    /// Plugins see the text once its escapes are undone, as remark's do, so no escape stops them.
    LatePlugins,
    /// A server template reads the document first, and its renderer may be older than CommonMark.
    Templated,
    /// A line with a `|` is a table, even without a rule below it.
    BareTables,
    /// The renderer, or one of its plugins, is not known: there may be more syntax than this.
    Unsure,
}

/// A dialect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Features(u32);

impl Features {
    /// CommonMark with tables, task lists, footnotes and strikethrough.
    pub const PLAIN: Self = Self(0);
    /// remark with remark-gfm.
    pub const REMARK: Self =
        Self::PLAIN.and(&[Feature::Addresses, Feature::WwwAddresses, Feature::LatePlugins]);
    /// What is left where nothing says how a document is rendered.
    pub const UNSURE: Self = Self::REMARK.and(&[
        Feature::Unsure,
        Feature::HeadingIds,
        Feature::Containers,
        Feature::Alerts,
    ]);

    #[must_use]
    pub const fn and(self, features: &[Feature]) -> Self {
        match features {
            [] => self,
            [first, rest @ ..] => Self(self.0 | 1 << *first as u32).and(rest),
        }
    }

    /// With `feature` or without it.
    #[must_use]
    pub const fn set(self, feature: Feature, is_on: bool) -> Self {
        Self(self.0 & !(1 << feature as u32) | (is_on as u32) << feature as u32)
    }

    pub const fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 == 1
    }

    pub fn has_any(self, features: &[Feature]) -> bool {
        self.0 & Self::PLAIN.and(features).0 != 0
    }

    /// Whether a document can import and run code.
    pub fn has_code(self) -> bool {
        self.has_any(&[Feature::Mdx, Feature::Vue, Feature::Svelte])
    }
}
