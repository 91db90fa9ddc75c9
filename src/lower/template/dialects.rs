//! The table for each dialect. How it spells a text is in `text/template.rs`.

use super::{Reader, blade, ejs, go, handlebars, jinja, liquid, ruby, shortcodes};
use crate::ir::Expr;
use crate::text::Syntax;

/// Lowers the tag that the reader stands in, with any block that it starts.
pub(super) type Lower = fn(&mut Reader) -> Expr;

pub(super) struct Dialect {
    pub syntax: Syntax,
    /// Each opening delimiter with its closing one. The first that fits is taken.
    pub delimiters: &'static [(&'static str, &'static str, Hole)],
    /// The marks beside a delimiter that remove the spaces outside it.
    pub trims: &'static [char],
    /// Whether a closing delimiter inside a string is part of the string.
    pub minds_strings: bool,
    /// Its tags, in groups that dialects can share. The first that fits is taken.
    pub tags: &'static [&'static [(&'static str, Role)]],
    pub code: Code,
    /// Whether output is escaped unless it says otherwise.
    pub escapes: bool,
    /// The helper that says whether a value counts as true.
    pub truth: &'static str,
    pub loops: Loops,
    /// The functions, filters and tags that translate, each with the name that models it.
    pub translators: &'static [(&'static str, &'static str)],
    /// Lowers a tag that is not listed.
    pub other: Lower,
    /// Lowers code whose value is shown, and is told whether it is shown unescaped.
    pub output: fn(&mut Reader, bool) -> Expr,
    /// Lowers all of a template.
    pub whole: Lower,
}

/// What stands between two delimiters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hole {
    Output,
    RawOutput,
    Tag,
    /// A tag if it starts with the name of one, and else output.
    Either,
    /// Statements, one after another.
    Statements,
    Comment,
    /// Nothing: the delimiter is text, but for the character at this offset.
    Escape(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    If,
    Unless,
    ElseIf,
    Else,
    Case,
    When,
    End,
    Break,
    Continue,
    /// It shows nothing, and sets nothing.
    Silent,
    /// It shows its block as it is.
    Transparent,
    /// Up to its end, all is text.
    Raw,
    /// Up to its end, all is ignored.
    Comment,
    /// It holds one tag on each line.
    Lines,
    Own(Lower),
}

/// The grammar of expressions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Code {
    /// `name | filter(argument)`.
    Python,
    /// `name | filter: argument`.
    Filters,
    /// `function argument (inner argument)`.
    Prefix,
    Ruby,
    Php,
}

#[derive(Clone, Copy)]
pub(super) struct Loops {
    /// The variable that describes the round.
    pub variable: &'static str,
    /// Its fields that count from zero, and from one.
    pub counters: [&'static str; 2],
    /// The helper that makes a list of an object. Without one, a loop gets values with their keys.
    pub listing: Option<&'static str>,
    /// Whether what a round sets is seen after it.
    pub leaks: bool,
}

impl Dialect {
    pub fn listed(&self) -> impl Iterator<Item = (&'static str, Role)> {
        self.tags.iter().flat_map(|group| group.iter().copied())
    }

    pub fn role(&self, name: &str, code: &str) -> Role {
        match self.listed().find(|(known, _)| *known == name) {
            // Blade's `@empty` divides a loop, unless it tests something.
            Some(("empty", _)) if !code.trim().is_empty() => Role::Own(blade::test),
            Some((_, role)) => role,
            None if name.starts_with("end") => Role::End,
            None => Role::Own(self.other),
        }
    }
}

impl Role {
    /// Whether it stands inside a block, and does not divide or end one.
    pub fn is_inside(self) -> bool {
        !matches!(self, Self::ElseIf | Self::Else | Self::When | Self::End)
    }
}

pub(super) fn of(syntax: Syntax) -> &'static Dialect {
    match syntax {
        Syntax::Jinja => &JINJA,
        Syntax::Django => &DJANGO,
        Syntax::Nunjucks => &NUNJUCKS,
        Syntax::Twig => &TWIG,
        Syntax::Liquid => &LIQUID,
        Syntax::Go => &GO,
        Syntax::Shortcodes => &SHORTCODES,
        Syntax::Handlebars => &HANDLEBARS,
        Syntax::Ejs => &EJS,
        Syntax::Erb => &ERB,
        Syntax::Blade | Syntax::Component | Syntax::Binding => &BLADE,
    }
}

const GETTEXT: &[(&str, &str)] = &[
    ("_", "%gettext"),
    ("gettext", "%gettext"),
    ("ngettext", "%gettext"),
    ("pgettext", "%gettext"),
    ("trans", "%gettext"),
];

const JINJA: Dialect = Dialect {
    syntax: Syntax::Jinja,
    delimiters: &[("{{", "}}", Hole::Output), ("{%", "%}", Hole::Tag), ("{#", "#}", Hole::Comment)],
    trims: &['-'],
    minds_strings: true,
    tags: &[jinja::TAGS],
    code: Code::Python,
    escapes: true,
    truth: "%filled",
    loops: Loops {
        variable: "loop",
        counters: ["index0", "index"],
        listing: Some("%keys"),
        leaks: false,
    },
    translators: GETTEXT,
    other: |it| it.unknown_tag(),
    output: |it, is_raw| it.output(is_raw),
    whole: |it| it.body(),
};

const DJANGO: Dialect = Dialect {
    syntax: Syntax::Django,
    trims: &[],
    minds_strings: false,
    tags: &[jinja::DJANGO_TAGS, jinja::TAGS],
    code: Code::Filters,
    loops: Loops { variable: "forloop", counters: ["counter0", "counter"], ..JINJA.loops },
    ..JINJA
};

const NUNJUCKS: Dialect = Dialect {
    syntax: Syntax::Nunjucks,
    truth: "%truthy",
    loops: Loops { listing: Some("%pairs"), leaks: true, ..JINJA.loops },
    translators: &[],
    ..JINJA
};

const TWIG: Dialect = Dialect {
    syntax: Syntax::Twig,
    trims: &['-', '~'],
    loops: Loops { listing: None, leaks: true, ..JINJA.loops },
    translators: &[("trans", "%symfony_trans")],
    output: |it, _| jinja::twig_output(it),
    ..JINJA
};

const LIQUID: Dialect = Dialect {
    syntax: Syntax::Liquid,
    delimiters: &[("{{", "}}", Hole::Output), ("{%", "%}", Hole::Tag)],
    minds_strings: false,
    tags: &[liquid::TAGS],
    code: Code::Filters,
    escapes: false,
    truth: "%present",
    loops: Loops { variable: "forloop", ..NUNJUCKS.loops },
    translators: &[],
    ..JINJA
};

const GO: Dialect = Dialect {
    syntax: Syntax::Go,
    delimiters: &[
        ("{{/*", "}}", Hole::Comment),
        ("{{- /*", "}}", Hole::Comment),
        ("{{", "}}", Hole::Either),
    ],
    tags: &[go::TAGS],
    code: Code::Prefix,
    loops: Loops { variable: "%loop", ..TWIG.loops },
    translators: &[("i18n", "%hugo_i18n"), ("T", "%hugo_i18n"), ("lang.Translate", "%hugo_i18n")],
    output: |it, _| go::action(it),
    ..JINJA
};

const SHORTCODES: Dialect = Dialect {
    syntax: Syntax::Shortcodes,
    delimiters: &[
        ("{{</*", "*/>}}", Hole::Comment),
        ("{{%/*", "*/%}}", Hole::Comment),
        ("{{<", ">}}", Hole::Either),
        ("{{%", "%}}", Hole::Either),
    ],
    trims: &[],
    tags: &[&[("/", Role::End)]],
    output: |it, _| shortcodes::call(it),
    ..GO
};

const HANDLEBARS: Dialect = Dialect {
    syntax: Syntax::Handlebars,
    delimiters: &[
        ("\\{{", "", Hole::Escape(0)),
        ("{{!<", "}}", Hole::Statements),
        ("{{!--", "--}}", Hole::Comment),
        ("{{~!--", "--~}}", Hole::Comment),
        ("{{!", "}}", Hole::Comment),
        ("{{~!", "}}", Hole::Comment),
        ("{{{", "}}}", Hole::RawOutput),
        ("{{&", "}}", Hole::RawOutput),
        ("{{", "}}", Hole::Either),
    ],
    trims: &['~'],
    tags: &[handlebars::TAGS],
    code: Code::Prefix,
    loops: Loops { variable: "@", counters: ["index", "number"], listing: None, leaks: false },
    translators: &[],
    other: |it| handlebars::layout(it),
    output: |it, is_raw| handlebars::output(it, is_raw),
    whole: |it| handlebars::template(it),
    ..JINJA
};

const EJS: Dialect = Dialect {
    syntax: Syntax::Ejs,
    delimiters: &[
        ("<%%", "", Hole::Escape(2)),
        ("<%#", "%>", Hole::Comment),
        ("<%=", "%>", Hole::Output),
        ("<%-", "%>", Hole::RawOutput),
        ("<%", "%>", Hole::Tag),
    ],
    trims: &['_'],
    minds_strings: false,
    tags: &[],
    whole: |it| ejs::template(it),
    ..JINJA
};

const ERB: Dialect = Dialect {
    syntax: Syntax::Erb,
    delimiters: &[
        ("<%%", "", Hole::Escape(2)),
        ("<%#", "%>", Hole::Comment),
        ("<%==", "%>", Hole::RawOutput),
        ("<%=", "%>", Hole::Output),
        ("<%-", "%>", Hole::Statements),
        ("<%", "%>", Hole::Statements),
    ],
    trims: &[],
    minds_strings: false,
    tags: &[ruby::TAGS],
    code: Code::Ruby,
    truth: "%present",
    loops: Loops { variable: "%loop", ..NUNJUCKS.loops },
    translators: &[("t", "%rails_t"), ("translate", "%rails_t")],
    other: |it| ruby::statement(it),
    output: |it, is_raw| ruby::output(it, is_raw),
    ..JINJA
};

const BLADE: Dialect = Dialect {
    syntax: Syntax::Blade,
    delimiters: &[
        ("@{{", "", Hole::Escape(0)),
        ("@{!!", "", Hole::Escape(0)),
        ("@@", "", Hole::Escape(0)),
        ("{{--", "--}}", Hole::Comment),
        ("{!!", "!!}", Hole::RawOutput),
        ("{{", "}}", Hole::Output),
        ("<?=", "?>", Hole::RawOutput),
        ("<?php", "?>", Hole::Statements),
    ],
    trims: &[],
    minds_strings: false,
    tags: &[blade::TAGS],
    code: Code::Php,
    loops: Loops { counters: ["index", "iteration"], ..TWIG.loops },
    translators: &[
        ("__", "%laravel_t"),
        ("trans", "%laravel_t"),
        ("trans_choice", "%laravel_t"),
        ("lang", "%laravel_t"),
        ("choice", "%laravel_t"),
    ],
    other: |it| blade::other(it),
    ..JINJA
};
