//! What is known of each language.

/// A language that copyback does not evaluate.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Language {
    extensions: &'static [&'static str],
    pub(super) layout: Layout,
    pub(super) code: &'static Code,
    /// How the name of a file of tests starts or ends, without its extension.
    tests: &'static [&'static str],
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Layout {
    Code,
    /// HTML with code in these holes.
    Markup(&'static [Hole]),
    Pug,
}

/// As much of a programming language as it takes to find its strings.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Code {
    /// Each one's start and end.
    pub comments: &'static [(&'static str, &'static str)],
    /// Those whose start is longer come first.
    pub quotes: &'static [Quote],
    /// What starts a string that runs to a line with a chosen name. It is read as the first of
    /// these quotes, or as the second if the name is in single quotes.
    pub heredoc: Option<(&'static str, [Quote; 2])>,
    /// Whether letters before a quote make a string raw or formatted, as in Python.
    pub has_prefixes: bool,
    /// Whether a `/` can start a regular expression.
    pub has_patterns: bool,
}

/// One kind of string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quote {
    pub open: &'static str,
    pub close: &'static str,
    pub escapes: Escapes,
    pub holes: &'static [Hole],
    /// Whether a brace is written twice, as in an f-string.
    pub doubles_braces: bool,
    /// Whether it is a pattern, a command or a character, and so never copy.
    pub is_code: bool,
}

/// What a backslash does in a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Escapes {
    All,
    /// It escapes only the quote and itself.
    Quote,
    None,
}

/// Code inside a string or markup. Without an end, it is a variable's name.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Hole {
    pub open: &'static str,
    pub close: Option<&'static str>,
}

impl Language {
    /// The language that a file's name declares, unless the file holds tests or a copied package.
    pub fn of(path: &str) -> Option<&'static Self> {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (stem, extension) = name.rsplit_once('.')?;
        let has_extension = |own: &&str| own.eq_ignore_ascii_case(extension);
        let language = LANGUAGES.iter().find(|it| it.extensions.iter().any(has_extension))?;
        let is_test = |mark: &&str| stem.starts_with(mark) || stem.ends_with(mark);
        let is_copied = folders.split('/').any(|folder| COPIED.contains(&folder));
        (!is_copied && !language.tests.iter().any(is_test)).then_some(language)
    }

    /// Whether its files are code throughout, and not markup with code in it.
    pub fn is_code(&self) -> bool {
        self.layout == Layout::Code
    }

    /// Whether projects build its files into pages of HTML, and keep both.
    pub fn is_built_ahead(&self) -> bool {
        self.layout == Layout::Pug
    }
}

impl Quote {
    const fn new(open: &'static str, close: &'static str, escapes: Escapes) -> Self {
        Self { open, close, escapes, holes: &[], doubles_braces: false, is_code: false }
    }

    const fn of(quote: &'static str, escapes: Escapes) -> Self {
        Self::new(quote, quote, escapes)
    }

    const fn with(self, holes: &'static [Hole]) -> Self {
        Self { holes, ..self }
    }

    const fn code(self) -> Self {
        Self { is_code: true, ..self }
    }

    /// Whether brackets inside it are counted, as in Ruby's `%q(a (b))`.
    pub fn nests(&self) -> bool {
        [")", "]", "}"].contains(&self.close)
    }
}

impl Hole {
    const fn new(open: &'static str, close: &'static str) -> Self {
        Self { open, close: Some(close) }
    }

    const fn variable(open: &'static str) -> Self {
        Self { open, close: None }
    }

    /// `$5` names no variable.
    pub fn opens(&self, text: &str) -> bool {
        let is_name = |rest: &str| {
            rest.starts_with(|char: char| char.is_alphabetic() || "_@{".contains(char))
        };
        text.strip_prefix(self.open).is_some_and(|rest| self.close.is_some() || is_name(rest))
    }
}

/// The folders that package managers fill.
const COPIED: [&str; 3] = ["vendor", "site-packages", "__pycache__"];

static LANGUAGES: [Language; 7] = [
    Language {
        extensions: &["py"],
        layout: Layout::Code,
        code: &PYTHON,
        tests: &["test_", "_test", "conftest"],
    },
    Language {
        extensions: &["rb", "ru"],
        layout: Layout::Code,
        code: &RUBY,
        tests: &["_test", "_spec"],
    },
    Language { extensions: &["go"], layout: Layout::Code, code: &GO, tests: &["_test"] },
    Language {
        extensions: &["php", "phtml"],
        layout: Layout::Markup(&[Hole::new("<?", "?>")]),
        code: &PHP,
        tests: &[],
    },
    Language { extensions: &["pug", "jade"], layout: Layout::Pug, code: &JAVASCRIPT, tests: &[] },
    Language {
        extensions: &["erb", "eta", "ftl", "jsp", "mustache", "swig", "tera", "vto"],
        layout: Layout::Markup(&[
            Hole::new("{{", "}}"),
            Hole::new("{%", "%}"),
            Hole::new("{#", "#}"),
            Hole::new("<%", "%>"),
            Hole::new("${", "}"),
            Hole::new("<#", ">"),
            Hole::new("#{", "}"),
        ]),
        code: &UNKNOWN,
        tests: &[],
    },
    // Any brace or `@` may start code: in Razor, Smarty, or HTML whose holes no dialect claims.
    Language {
        extensions: &["cshtml", "dust", "edge", "htm", "html", "latte", "razor", "riot", "tpl"],
        layout: Layout::Markup(&[
            Hole::new("<?", "?>"),
            Hole::new("<%", "%>"),
            Hole::new("${", "}"),
            Hole::new("<#", ">"),
            Hole::new("[[", "]]"),
            Hole::new("[(", ")]"),
            Hole::new("{", "}"),
            Hole::variable("@"),
        ]),
        code: &UNKNOWN,
        tests: &[],
    },
];

const UNKNOWN: Code =
    Code { comments: &[], quotes: &[], heredoc: None, has_prefixes: false, has_patterns: false };

pub(super) const FORMAT_FIELD: &[Hole] = &[Hole::new("{", "}")];
const PYTHON: Code = Code {
    comments: &[("#", "\n")],
    quotes: &[
        Quote::of("\"\"\"", Escapes::All),
        Quote::of("'''", Escapes::All),
        Quote::of("\"", Escapes::All),
        Quote::of("'", Escapes::All),
    ],
    has_prefixes: true,
    ..UNKNOWN
};

const RUBY_HOLES: &[Hole] = &[Hole::new("#{", "}"), Hole::variable("#@"), Hole::variable("#$")];
const RUBY: Code = Code {
    comments: &[("#", "\n"), ("\n=begin", "\n=end"), ("$'", ""), ("$\"", ""), ("$`", "")],
    quotes: &[
        Quote::of("\"", Escapes::All).with(RUBY_HOLES),
        Quote::of("'", Escapes::Quote),
        Quote::of("`", Escapes::All).with(RUBY_HOLES).code(),
        Quote::new("%q(", ")", Escapes::Quote),
        Quote::new("%q{", "}", Escapes::Quote),
        Quote::new("%q[", "]", Escapes::Quote),
        Quote::new("%Q(", ")", Escapes::All).with(RUBY_HOLES),
        Quote::new("%Q{", "}", Escapes::All).with(RUBY_HOLES),
        Quote::new("%Q[", "]", Escapes::All).with(RUBY_HOLES),
        Quote::new("%(", ")", Escapes::All).with(RUBY_HOLES),
        Quote::new("%{", "}", Escapes::All).with(RUBY_HOLES),
        Quote::new("%w(", ")", Escapes::Quote).code(),
        Quote::new("%w[", "]", Escapes::Quote).code(),
        Quote::new("%r{", "}", Escapes::All).code(),
        Quote::new("%r(", ")", Escapes::All).code(),
    ],
    heredoc: Some((
        "<<",
        [Quote::of("\n", Escapes::All).with(RUBY_HOLES), Quote::of("\n", Escapes::None)],
    )),
    has_patterns: true,
    ..UNKNOWN
};

const PHP_HOLES: &[Hole] = &[Hole::variable("$")];
const PHP: Code = Code {
    comments: &[("//", "\n"), ("#", "\n"), ("/*", "*/")],
    quotes: &[
        Quote::of("\"", Escapes::All).with(PHP_HOLES),
        Quote::of("'", Escapes::Quote),
        Quote::of("`", Escapes::All).code(),
    ],
    heredoc: Some((
        "<<<",
        [Quote::of("\n", Escapes::All).with(PHP_HOLES), Quote::of("\n", Escapes::None)],
    )),
    ..UNKNOWN
};

const GO: Code = Code {
    comments: &[("//", "\n"), ("/*", "*/")],
    quotes: &[
        Quote::of("\"", Escapes::All),
        Quote::of("`", Escapes::None),
        Quote::of("'", Escapes::All).code(),
    ],
    ..UNKNOWN
};

const JAVASCRIPT: Code = Code {
    comments: &[("//", "\n"), ("/*", "*/")],
    quotes: &[
        Quote::of("\"", Escapes::All),
        Quote::of("'", Escapes::All),
        Quote::of("`", Escapes::All).with(&[Hole::new("${", "}")]),
    ],
    has_patterns: true,
    ..UNKNOWN
};
