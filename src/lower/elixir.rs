//! Elixir: the `~H` templates in a module, and the plain data that templates show.

use super::Lowerer;
use super::markup::phoenix;
use crate::ir::{CHILDREN, Expr, Kind, Operator, PROPS, Pattern, Property, Site, Stmt};
use crate::text::{Dialect, Form, Host};

/// Real data nests a few levels.
const DEEPEST: usize = 32;

/// Exports each function with a `~H` template as a component.
pub(super) fn lower(lowerer: &mut Lowerer) {
    let (source, site) = (lowerer.source, lowerer.site(0..0));
    let (mut function, mut components) = ("", Vec::<(&str, Expr)>::new());
    let (mut assigns, mut defaults, mut declared) = (Vec::new(), Vec::new(), Vec::new());
    let mut rest = source;
    while !rest.is_empty() {
        let (line, mut next) = rest.split_at(rest.find('\n').map_or(rest.len(), |end| end + 1));
        let code = line.trim_start();
        if let Some(head) = code.strip_prefix("def ").or_else(|| code.strip_prefix("defp ")) {
            function = word(head);
            declared.extend(defaults.drain(..).map(|default| (function, default)));
        }
        let from = |at: usize| &rest[at..];
        if code.starts_with('#') {
        } else if let Some((template, after)) = line.find("~H").and_then(|at| sigil(from(at + 2))) {
            let mut view = phoenix::view(lowerer, lowerer.range_of(template), Dialect::Heex);
            // Any clause of a function may be the one that runs.
            if let Some((_, earlier)) = components.pop_if(|(name, _)| *name == function) {
                view = site.list(vec![site.unknown().choose(earlier, view)]);
            }
            components.push((function, view));
            next = after;
        } else if let Some((_, after)) = line.find("\"\"\"").and_then(|at| sigil(from(at))) {
            next = after;
        } else if let Some((head, at)) = line.strip_prefix("  attr").zip(line.find("default: ")) {
            let value = Reader { lowerer, rest: from(at + "default: ".len()), depth: 0 }.value();
            defaults.push(Property::named(word(head.trim_start_matches([' ', '(', ':'])), value));
        } else if let Some(at) = line.find("render(conn, :") {
            let mut reader = Reader { lowerer, rest: from(at + "render(conn, :".len()), depth: 0 };
            reader.word();
            assigns.extend(if reader.eat(",") { reader.keywords() } else { Vec::new() });
        } else if let Some(at) = line.find("assign(") {
            assigns
                .extend(Reader { lowerer, rest: from(at + "assign(".len()), depth: 0 }.assigns());
        } else if let Some(name) = code.strip_prefix('@').map(word) {
            let value =
                Reader { lowerer, rest: from(line.len() - code.len() + 1 + name.len()), depth: 0 }
                    .value();
            lowerer.module.body.push(Stmt::Let(Pattern::name(&format!("@{name}")), value));
        }
        rest = next;
    }
    // Each action or event may be the one that set a name.
    let maybe =
        |assign| Property::Spread(site.unknown().choose(site.object(vec![assign]), site.null()));
    lowerer.export("%assigns", site.object(assigns.into_iter().map(maybe).collect()));
    for (name, view) in components {
        let own =
            declared.extract_if(.., |(function, _)| *function == name).map(|(_, default)| default);
        let given = site.object(own.chain([Property::Spread(site.name("%given"))]).collect());
        let props = match name {
            "render" => site.name("reactive").call(vec![site.name("%%assigns")]),
            _ => given,
        };
        let (params, setup) =
            (vec![Pattern::name("%given")], vec![Stmt::Let(Pattern::name(PROPS), props)]);
        lowerer
            .module
            .body
            .push(Stmt::Let(Pattern::name(name), view.site.function(params, setup, view)));
        lowerer.export(name, site.name(name));
    }
}

/// The content of the sigil or heredoc whose delimiter starts `rest`, and the source after it.
fn sigil(rest: &str) -> Option<(&str, &str)> {
    let delimiters =
        [("\"\"\"", "\"\"\""), ("'''", "'''"), ("\"", "\""), ("|", "|"), ("[", "]"), ("(", ")")];
    let (inside, close) =
        delimiters.into_iter().find_map(|(open, close)| Some((rest.strip_prefix(open)?, close)))?;
    Some(inside.split_once(close).unwrap_or((inside, &inside[inside.len()..])))
}

fn word(text: &str) -> &str {
    &text[..text
        .find(|char: char| !char.is_alphanumeric() && !"_?!".contains(char))
        .unwrap_or(text.len())]
}

/// Lowers code in a template. All but data, assigns and slots is unknown.
pub(super) fn expression(lowerer: &Lowerer, code: &str) -> Expr {
    let mut reader = Reader { lowerer, rest: code, depth: 0 };
    let value = reader.value();
    if reader.rest.trim().is_empty() { value } else { value.site.expr(Kind::Unknown(vec![value])) }
}

struct Reader<'l, 's, 'c> {
    lowerer: &'l Lowerer<'s>,
    rest: &'c str,
    depth: usize,
}

impl<'c> Reader<'_, '_, 'c> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'c str {
        let word = word(self.rest.trim_start());
        self.eat(word);
        word
    }

    fn site(&self) -> Site {
        self.lowerer.site(self.lowerer.range_of(&self.rest[..0]))
    }

    /// The arguments of `assign`, after any socket: `:key, value` or `key: value, …`.
    fn assigns(&mut self) -> Vec<Property> {
        _ = (self.eat("socket") || self.eat("assigns")) && self.eat(",");
        if !self.eat(":") {
            return self.keywords();
        }
        let key = self.word();
        self.eat(",");
        let value = self.value();
        vec![Property::named(key, if self.eat(")") { value } else { self.site().unknown() })]
    }

    fn keywords(&mut self) -> Vec<Property> {
        let mut pairs = Vec::new();
        while let key = self.word()
            && self.eat(": ")
        {
            let value = self.value();
            let is_whole = self.eat(",") || self.rest.trim_start().starts_with([')', '}']);
            pairs.push(Property::named(key, if is_whole { value } else { self.site().unknown() }));
        }
        pairs
    }

    fn value(&mut self) -> Expr {
        self.depth += 1;
        let mut value = if self.depth > DEEPEST { self.site().unknown() } else { self.operand() };
        for _ in 0..DEEPEST {
            if self.rest.starts_with('.') && self.eat(".") {
                value = value.member(self.word());
            } else if self.rest.starts_with("[:") && self.eat("[:") {
                value = value.member(self.word());
                self.eat("]");
            }
        }
        if self.depth <= DEEPEST && self.eat("||") {
            value = value.binary(Operator::Or, self.value());
        }
        self.depth -= 1;
        value
    }

    fn operand(&mut self) -> Expr {
        let site = self.site();
        if self.eat("\"") {
            return self.string();
        } else if self.eat("@") {
            return match self.word() {
                "inner_block" | "inner_content" => site.name(PROPS).member(CHILDREN),
                name if self.is_module_code() => site.name(&format!("@{name}")),
                name => site.name(PROPS).member(name),
            };
        } else if self.eat("%{") {
            let object = site.object(self.keywords());
            return if self.eat("}") { object } else { site.unknown() };
        } else if self.eat("[") {
            let items = self.items();
            return if self.eat("]") { site.list(items) } else { site.expr(Kind::Unknown(items)) };
        }
        match self.word() {
            "" => site.unknown(),
            digits
                if digits.bytes().all(|byte| byte.is_ascii_digit())
                    && !self.rest.starts_with('.') =>
            {
                site.expr(Kind::Number(
                    self.lowerer.literal(self.lowerer.range_of(digits), Form::Bare(Host::Elixir)),
                ))
            }
            name if self.eat("(") => {
                let arguments = self.items();
                self.eat(")");
                site.name(if name == "render_slot" { "%render_slot" } else { name }).call(arguments)
            }
            name => site.name(name),
        }
    }

    /// Outside a template, `@name` is a module attribute. Only there does the code run on to the
    /// file's end.
    fn is_module_code(&self) -> bool {
        self.lowerer.range_of(self.rest).end == self.lowerer.source.len()
    }

    fn items(&mut self) -> Vec<Expr> {
        let mut items = Vec::new();
        while !self.rest.trim_start().starts_with([']', ')']) && (items.is_empty() || self.eat(","))
        {
            // Keywords at the end are one more item: `gettext("Hi %{name}", name: @name)`.
            let code = self.rest.trim_start();
            let has_keywords = code[word(code).len()..].starts_with(": ");
            items.push(if has_keywords {
                self.site().object(self.keywords())
            } else {
                self.value()
            });
        }
        items
    }

    fn string(&mut self) -> Expr {
        let (site, text) = (self.site(), self.rest);
        let mut is_escaped = false;
        let closes = |char: char| {
            let closes = char == '"' && !is_escaped;
            is_escaped = char == '\\' && !is_escaped;
            closes
        };
        let Some(end) = text.find(closes) else { return site.unknown() };
        self.rest = &text[end + 1..];
        if !text[..end].replace("\\#", "").contains("#{") {
            return Expr::text(
                self.lowerer
                    .literal(self.lowerer.range_of(&text[..end]), Form::String('"', Host::Elixir)),
            );
        }
        let part = |raw: &str| {
            Expr::text(
                self.lowerer.literal(self.lowerer.range_of(raw), Form::String('"', Host::Elixir)),
            )
        };
        let mut pieces = text[..end].split("#{");
        let mut parts: Vec<_> = pieces.next().map(part).into_iter().collect();
        for piece in pieces {
            parts.push(site.unknown());
            parts.extend(piece.split_once('}').map(|(_, after)| part(after)));
        }
        site.joined(parts)
    }
}
