//! The id that a macro of Lingui makes of its text.

use super::FORMS;
use crate::frameworks::catalogs::{Id, IdPart};
use crate::ir::{CHILDREN, Expr, Kind};
use crate::text::Form;

/// The macros that choose among forms, each with its name in a message.
pub(super) const CHOICES: [(&str, &str); 6] = [
    ("Plural", "plural"),
    ("plural", "plural"),
    ("SelectOrdinal", "selectordinal"),
    ("selectOrdinal", "selectordinal"),
    ("Select", "select"),
    ("select", "select"),
];

pub(super) fn id_of(expr: &Expr) -> Vec<Id<'_>> {
    let Some((described, message)) =
        message_of(expr).filter(|(described, _)| described.prop("id").is_none())
    else {
        return Vec::new();
    };
    let mut speller = Speller::default();
    speller.spell(message);
    let context = described.prop("context").and_then(Expr::as_text).map(|context| &*context.value);
    vec![Id { context, spellings: &[|id| id.trim().to_owned()], ..Id::new(speller.parts) }]
}

/// What holds the options of a macro, and its message.
fn message_of(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let Kind::Call(callee, arguments) = &expr.kind else {
        return match expr.component()? {
            "Trans" => Some((expr, expr.prop(CHILDREN)?)),
            _ => Choice::of(expr).map(|_| (expr, expr)),
        };
    };
    // `` t(i18n)`…` `` is `` t`…` ``.
    let name = callee.name().or_else(|| callee.called().map(|(name, _)| name))?;
    let first = arguments.first().filter(|_| matches!(name, "t" | "msg" | "defineMessage"));
    match first.map(|first| &first.kind) {
        Some(Kind::Text(literal)) if !matches!(literal.form, Form::String('`', _)) => None,
        Some(Kind::Text(_) | Kind::Template(_)) => Some((expr, first?)),
        Some(_) => Some((first?, first?.field("message")?)),
        None => Choice::of(expr).map(|_| (expr, expr)),
    }
}

/// The label in a message of the form that a prop or a field holds: `_0` is `=0`.
pub(super) fn label_of(name: &str) -> Option<String> {
    let name = name.strip_prefix('_').unwrap_or(name);
    match name {
        "value" | "id" | "context" | "comment" | "offset" | "key" | "render" | "component" => None,
        _ if FORMS.contains(&name) || name.parse::<u32>().is_err() => Some(name.to_owned()),
        _ => Some(format!("={name}")),
    }
}

struct Choice<'m> {
    kind: &'static str,
    value: &'m Expr,
    forms: &'m Expr,
}

impl<'m> Choice<'m> {
    fn of(expr: &'m Expr) -> Option<Self> {
        let (name, value, forms) = match expr.called() {
            Some((name, [value, forms])) => (name, value, forms),
            _ => (expr.component()?, expr.prop("value")?, expr),
        };
        CHOICES.iter().find(|(own, _)| *own == name).map(|(_, kind)| Self { kind, value, forms })
    }
}

#[derive(Default)]
struct Speller<'m> {
    parts: Vec<IdPart<'m>>,
    /// How many values without a name, and how many elements, have been numbered.
    values: usize,
    elements: usize,
}

impl<'m> Speller<'m> {
    fn add(&mut self, text: impl Into<String>) {
        self.parts.push(IdPart::Fixed(text.into()));
    }

    fn spell(&mut self, message: &'m Expr) {
        for part in message.contents() {
            match &part.kind {
                Kind::Text(literal) => self.parts.push(IdPart::Written(literal)),
                Kind::Template(parts) => parts.iter().for_each(|part| self.spell(part)),
                _ if let Some(choice) = Choice::of(part) => self.choice(&choice),
                Kind::Element(_) => self.element(part),
                _ => {
                    let name = self.name_of(part);
                    self.add(format!("{{{name}}}"));
                }
            }
        }
    }

    /// A variable keeps its name, and so does the one field of `{ name: user.name }`.
    fn name_of(&mut self, value: &Expr) -> String {
        let labelled = if let Some(("ph", [labelled])) = value.called() { labelled } else { value };
        let name = value.name().or_else(|| labelled.properties().first()?.name());
        name.map(str::to_owned).unwrap_or_else(|| {
            self.values += 1;
            (self.values - 1).to_string()
        })
    }

    fn element(&mut self, element: &'m Expr) {
        let number = self.elements;
        self.elements += 1;
        let Some(content) = element.prop(CHILDREN) else { return self.add(format!("<{number}/>")) };
        self.add(format!("<{number}>"));
        self.spell(content);
        self.add(format!("</{number}>"));
    }

    fn choice(&mut self, choice: &Choice<'m>) {
        let name = self.name_of(choice.value);
        self.add(format!("{{{name}, {},", choice.kind));
        for form in choice.forms.properties() {
            let Some(label) = form.name().and_then(label_of) else { continue };
            self.add(format!(" {label} {{"));
            // A `Trans` as a form adds no element.
            let value = form.value();
            self.spell(
                value
                    .prop(CHILDREN)
                    .filter(|_| value.component() == Some("Trans"))
                    .unwrap_or(value),
            );
            self.add("}");
        }
        self.add("}");
    }
}
