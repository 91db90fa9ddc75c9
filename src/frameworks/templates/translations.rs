//! The catalogs that templates read: gettext's, Rails', Laravel's, Symfony's and Liquid's.

use super::runtime::{Call, escaped, safe, unmarked};
use super::{Site, filters};
use crate::eval::{Arguments, Consequence, Evaluator, Value, World};
use crate::frameworks::catalogs::{
    self, Count, Format, Id, Keys, Library, Locale, Lookup, Namespace, Po, Routing,
};
use crate::frameworks::gettext;
use crate::ir::{Expr, FileId, Literal};
use crate::lower::Language;
use crate::project::{App, folders_above};
use crate::text::message::Syntax;
use crate::text::{self, Form};

/// A server mostly has the language in front of its URLs, or else not in them at all.
const SERVER: Library = Library {
    source: Some("en"),
    routing: |_, _| Routing::Prefixed { except: None },
    ..Library::PLAIN
};

static GETTEXT: Library = Library {
    name: "gettext",
    extensions: &["po"],
    syntax: Some(Syntax::Printf),
    unread: &["py", "txt"],
    id_of: gettext_ids,
    compiler,
    ..SERVER
};

static LARAVEL: Library = Library {
    name: "Laravel",
    extensions: &["json", "php"],
    syntax: Some(Syntax::Colons { has_forms: false }),
    unread: &["php"],
    id_of: |expr| ids(expr, "%laravel_t"),
    ..SERVER
};

static SYMFONY: Library = Library {
    name: "Symfony",
    extensions: &["yaml", "yml", "json", "po"],
    keys: Keys::FLAT_FIRST,
    syntax: Some(Syntax::Percents),
    unread: &["php"],
    id_of: |expr| ids(expr, "%symfony_trans"),
    ..SERVER
};

/// Rails and Liquid, whose keys are no copy.
static KEYED: Library = Library { name: "keyed", extensions: &["yml", "yaml", "json"], ..SERVER };

pub(super) fn consequences<'a>(
    world: World<'a>,
    literal: &'a Literal,
    new: &str,
) -> Vec<Consequence<'a>> {
    let library = match world.project.language(literal.site.file) {
        Language::Po => &GETTEXT,
        Language::Template { syntax, .. } => match syntax {
            text::Syntax::Jinja | text::Syntax::Django => &GETTEXT,
            text::Syntax::Blade => &LARAVEL,
            text::Syntax::Twig => &SYMFONY,
            _ => return Vec::new(),
        },
        _ => return Vec::new(),
    };
    catalogs::consequences(world, library, literal, new)
}

fn compiler(app: App, catalog: &str) -> Option<&'static str> {
    let has = |name| folders_above(catalog).any(|at| app.project.has(&format!("{at}{name}")));
    if catalog.ends_with("/django.po") && has("manage.py") {
        Some("python manage.py compilemessages")
    } else {
        // Gettext for Elixir has the same folders, and compiles by itself.
        let is_babel = catalog.contains("/LC_MESSAGES/") && !catalog.contains("priv/");
        is_babel.then_some(if has("babel.cfg") { "pybabel compile" } else { "msgfmt" })
    }
}

/// The ids in `model(id, options)`.
fn ids<'m>(expr: &'m Expr, model: &str) -> Vec<Id<'m>> {
    match expr.called() {
        Some((name, [id, options])) if name == model => {
            gettext::ids(|name| if name == "id" { Some(id) } else { options.field(name) })
        }
        _ => Vec::new(),
    }
}

fn gettext_ids(expr: &Expr) -> Vec<Id<'_>> {
    let mut ids = ids(expr, "%gettext");
    for id in &mut ids {
        if id.literals().any(is_plain) {
            id.spellings = &PLAIN_SPELLINGS;
        }
    }
    ids
}

/// Whether a `%` in the text is a percent sign, which the engine doubles to make the id.
fn is_plain(literal: &Literal) -> bool {
    matches!(literal.form, Form::Template(_) | Form::Quoted(_, text::Syntax::Django))
}

/// The id of such a text, and that of a block that is `trimmed`.
const PLAIN_SPELLINGS: [fn(&str) -> String; 2] = [doubled, |text| {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    doubled(&lines.collect::<Vec<_>>().join(" "))
}];

fn doubled(text: &str) -> String {
    text.replace('%', "%%").replace("%%(", "%(")
}

/// A call of `%gettext` or its like: an id, and the options that the lowerer has gathered.
#[derive(Clone, Copy)]
struct Request<'a> {
    id: Value<'a>,
    options: Value<'a>,
    /// With the `count`.
    values: Value<'a>,
}

impl<'a> Request<'a> {
    fn new(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Self {
        let options = arguments.at(1);
        let [count, values] = ["count", "values"].map(|name| vm.member(options, name));
        let counts = vm.object(&[("count", count), ("num", count), ("%count%", count)]);
        let id = vm.each(arguments.at(0), |_, id| unmarked(id).unwrap_or(id));
        Self { id, options, values: vm.merged(&[counts, values]) }
    }

    fn option(self, vm: &mut Evaluator<'a>, name: &'a str) -> Value<'a> {
        vm.path(self.options, &[name])
    }

    /// The message is HTML, and its values are not.
    fn as_markup(self, vm: &mut Evaluator<'a>, syntax: Syntax) -> Format<'a> {
        let values = vm.map_values(self.values, |vm, value| vm.lazy(move |vm| escaped(vm, value)));
        Format::text(syntax, values)
    }
}

/// `{% trans %}`, `{% blocktrans %}` and `_()` in Django and Jinja.
pub(super) fn gettext<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    from: FileId,
    arguments: Arguments<'a>,
) -> Value<'a> {
    let request = Request::new(vm, arguments);
    let context = request.option(vm, "context");
    let po = Po { context: vm.known(context).unwrap_or_default(), takes_fuzzy: false, ..Po::ANY };
    let format = request.as_markup(vm, Syntax::Printf);
    let default = gettext::default(vm, request.id, request.options);
    let content = vm.map_pieces(default, &mut |vm, piece| match piece.literal() {
        Some(literal) if is_plain(literal) => Value::Text(piece),
        _ => format.show(vm, Value::Text(piece), None),
    });
    let format = Format { content: Some(content), ..format };
    let lookup = Lookup { default, ..Lookup::new(vm, &GETTEXT, request.id, format) };
    let text = lookup.run_with(vm, &|vm, locale, id| {
        let ids = PLAIN_SPELLINGS.iter().map(|spelling| spelling(id)).chain([id.to_owned()]);
        ids.map(|id| po.find(vm, locale, &id)).find(|found| !found.is_empty()).unwrap_or_default()
    });
    // Django's `_()` shows `%%` as two signs. So do Jinja's calls in their older style, which also
    // escape the message.
    let is_tag = matches!(request.option(vm, "is_tag"), Value::Bool(true));
    let doubtful: &[_] = match site.project.language(from) {
        Language::Template { syntax: text::Syntax::Django, .. } if is_tag => &["%("],
        Language::Template { syntax: text::Syntax::Jinja, .. } if !is_tag => &["%", "<", "&"],
        _ => &["%"],
    };
    filters::without_new(vm, text, doubtful);
    safe(vm, text)
}

/// Rails' `t`, where a key that starts with a dot is below the name of its view.
pub(super) fn rails<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    from: FileId,
    arguments: Arguments<'a>,
) -> Value<'a> {
    let request = Request::new(vm, arguments);
    let [scope, default, count] =
        ["scope", "default", "count"].map(|name| vm.path(request.values, &[name]));
    let keys = vm.spellings(request.id);
    let (prefix, separator) = if keys.iter().all(|key| key.starts_with('.')) {
        let view = site.path(from).split_once("views/").map_or("", |(_, view)| view);
        let view = view.split('.').next().unwrap_or_default().replace("/_", "/");
        (vm.computed(&view.replace('/', "."), 0), "")
    } else if let Value::List(_) = scope {
        let dot = vm.computed(".", 0);
        (vm.call_method(scope, "join", &[dot]), ".")
    } else {
        (scope, ".")
    };
    let is_html = keys.iter().all(|key| key.ends_with("_html") || key.ends_with(".html"));
    let format = match is_html {
        true => request.as_markup(vm, Syntax::PercentBraces),
        false => Format::text(Syntax::PercentBraces, request.values),
    };
    // Of a key that is missing it makes a text of its own.
    let default = if default.literal().is_some() { default } else { Value::State };
    let lookup =
        Lookup { prefix, separator, default, ..Lookup::new(vm, &KEYED, request.id, format) };
    let text = lookup.run_with(vm, &|vm, locale, key| counted(vm, locale, key, count));
    if is_html { safe(vm, text) } else { text }
}

/// The messages for `key`, or those of their plural forms that `count` may pick.
fn counted<'a>(
    vm: &mut Evaluator<'a>,
    locale: Locale<'a>,
    key: &str,
    count: Value<'a>,
) -> Vec<Value<'a>> {
    let mut found = Vec::new();
    for message in locale.find(vm, key) {
        if let (Value::Object(_), false) = (message, matches!(count, Value::Null)) {
            let count = Count::new(vm, count, locale.language);
            let zero = vm.get(message, "zero").filter(|_| count.number == Some(0));
            let forms = count.forms(false).iter().filter(|_| zero.is_none());
            found.extend(forms.filter_map(|form| vm.get(message, form)).chain(zero));
        } else {
            found.push(message);
        }
    }
    found
}

/// Laravel's `__`: a whole text in a JSON file, or else `file.key` in a PHP file.
pub(super) fn laravel<'a>(
    vm: &mut Evaluator<'a>,
    _: Site<'a>,
    _: FileId,
    arguments: Arguments<'a>,
) -> Value<'a> {
    let request = Request::new(vm, arguments);
    let has_forms = !matches!(request.option(vm, "count"), Value::Null);
    let format = Format::text(Syntax::Colons { has_forms }, request.values);
    Lookup::new(vm, &LARAVEL, request.id, format).run_with(vm, &|vm, locale, key| {
        let whole = locale.find_in(vm, Namespace::Exactly(None), key, Keys::FLAT);
        match key.split_once('.').filter(|_| whole.is_empty()) {
            Some((file, key)) => {
                locale.find_in(vm, Namespace::Exactly(Some(file)), key, Keys::FLAT_FIRST)
            }
            None => whole,
        }
    })
}

/// Twig's `trans`, as Symfony has it.
pub(super) fn symfony<'a>(
    vm: &mut Evaluator<'a>,
    site: Site<'a>,
    from: FileId,
    arguments: Arguments<'a>,
) -> Value<'a> {
    let request = Request::new(vm, arguments);
    // A catalog that is not read may hold the text, or a translation that needs its id.
    let is_xliff = |extension| {
        !site.project.unlisted(&format!("{}translations/", site.home), extension).is_empty()
    };
    let has_xliff = vm.memo(&format!("xliff:{}", site.home), |_| {
        Value::Bool(["xlf", "xliff"].into_iter().any(is_xliff))
    });
    if let Value::Bool(true) = has_xliff {
        return vm.call(Value::UNKNOWN, &[request.id]);
    }
    let domain = request.option(vm, "domain");
    let default = site.text(from).split_once("trans_default_domain");
    let default = default.and_then(|(_, rest)| super::routes::leading_string(rest));
    let domain = vm.known(domain).or(default).unwrap_or("messages");
    let format = Format::text(Syntax::Percents, request.values);
    Lookup::new(vm, &SYMFONY, request.id, format).run_with(vm, &|vm, locale, key| {
        let found = locale.find_in(vm, Namespace::Exactly(Some(domain)), key, SYMFONY.keys);
        if found.is_empty() { Po { domain, ..Po::ANY }.find(vm, locale, key) } else { found }
    })
}

/// Liquid's `t`, as a filter or a tag. Shopify escapes a message, and Jekyll's plugins do not.
pub(super) fn liquid<'a>(vm: &mut Evaluator<'a>, call: Call<'a>) -> Value<'a> {
    let (count, format) =
        (vm.path(call.named, &["count"]), Format::text(Syntax::I18next, call.named));
    let lookup = Lookup { default: Value::State, ..Lookup::new(vm, &KEYED, call.at(0), format) };
    let text = lookup.run_with(vm, &|vm, locale, key| counted(vm, locale, key, count));
    filters::without_new(vm, text, &["<", "&"]);
    text
}
