//! From the page's URL to the paths that a router may be asked for: below a base, without a
//! language, or wherever middleware sends the request.

use crate::eval::{Evaluator, Value, WILD};
use crate::ir::FileId;
use crate::project::is_language_tag;
use crate::request::url_segments;

/// The field of a response that holds where it sends the request.
const REWRITE: &str = "%rewrite";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Path {
    /// Its decoded segments. One that is not known is [`WILD`].
    At(Vec<String>),
    Any,
}

impl Path {
    /// The path that `spelling` stands for.
    pub fn spelled(spelling: &str) -> Self {
        if spelling.contains(WILD) { Self::Any } else { Self::At(url_segments(spelling)) }
    }

    /// As a spelling, from `/`.
    pub fn spelling(&self) -> String {
        match self {
            Self::At(segments) => format!("/{}", segments.join("/")),
            Self::Any => WILD.to_string(),
        }
    }

    /// As the program sees it.
    pub fn value<'a>(&self, vm: &mut Evaluator<'a>) -> Value<'a> {
        let spelling = self.spelling();
        if spelling.contains(WILD) { Value::UNKNOWN } else { vm.computed(&spelling, 0) }
    }

    /// What is left of it below `base`. A base that is not known may be any start of it.
    pub fn below<'a>(&self, vm: &mut Evaluator<'a>, base: Value<'a>) -> Vec<Self> {
        let Self::At(segments) = self else { return vec![Self::Any] };
        let mut rests = Vec::new();
        for base in vm.spellings(base) {
            match Self::spelled(base.trim_start_matches('.')) {
                Self::At(base) => rests.extend(segments.strip_prefix(&base[..])),
                Self::Any => rests.extend((0..=segments.len()).map(|start| &segments[start..])),
            }
        }
        rests.sort_unstable();
        rests.dedup();
        rests.into_iter().map(|rest| Self::At(rest.to_vec())).collect()
    }

    /// Without its first segment, if that may name a language.
    pub fn without_language(&self) -> Option<Self> {
        let Self::At(segments) = self else { return None };
        let (first, rest) = segments.split_first()?;
        is_language_tag(first).then(|| Self::At(rest.to_vec()))
    }

    /// Below one more segment, which is not known.
    pub fn with_hidden_start(&self) -> Self {
        match self {
            Self::At(segments) => Self::At([&[WILD.to_string()], &segments[..]].concat()),
            Self::Any => Self::Any,
        }
    }
}

/// The function with which middleware answers a request with another page.
pub(crate) fn rewriter<'a>(vm: &Evaluator<'a>) -> Value<'a> {
    vm.native(|vm, arguments| vm.extended(Value::State, &[(REWRITE, arguments.at(0))]))
}

/// Where the middleware in `file` may send a request for `path`, given that it gave `response`.
pub(crate) fn rewritten_by<'a>(
    vm: &mut Evaluator<'a>,
    file: FileId,
    response: Value<'a>,
    path: &Path,
) -> Vec<Path> {
    let project = vm.world.project;
    let may_rewrite =
        |file: &FileId| project.text(*file).is_ok_and(|text| text.contains("rewrite("));
    let may_rewrite = may_rewrite(&file) || project.imported_by(file).iter().any(may_rewrite);
    let mut paths = Vec::new();
    for option in vm.options(response) {
        let target =
            if let Value::Object(_) = option { vm.member(*option, REWRITE) } else { *option };
        match vm.force(target) {
            Value::Null => paths.push(path.clone()),
            _ if option.is_unknown() => {
                paths.push(if may_rewrite { Path::Any } else { path.clone() })
            }
            target => paths.extend(destinations(vm, target, path)),
        }
    }
    paths.dedup();
    paths
}

/// The paths of a string or a `URL`.
fn destinations<'a>(vm: &mut Evaluator<'a>, target: Value<'a>, from: &Path) -> Vec<Path> {
    let pathname = vm.each(target, |vm, target| match target {
        Value::Foreign(url) if url.name == "URL" => url.given.first().copied().unwrap_or(target),
        Value::Object(_) => vm.member(target, "pathname"),
        _ => target,
    });
    // `/${locale}${pathname}` and `/${tenant}${pathname}` add one segment.
    let prefixed = format!("/{WILD}{}", from.spelling());
    let destination = |spelling: &String| {
        if *spelling == prefixed { from.with_hidden_start() } else { Path::spelled(spelling) }
    };
    vm.spellings(pathname).iter().map(destination).collect()
}
