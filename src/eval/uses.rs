//! Watches some literals, and records what the program does with them besides showing them.

use rustc_hash::FxHashMap;

use super::Evaluator;
use super::value::{Field, Taint, Value};
use crate::ir::{Literal, Site};

/// One use of the watched literals in `taint`.
#[derive(Clone, Copy)]
pub(crate) struct Use<'a> {
    pub taint: Taint,
    pub site: Site,
    pub kind: UseKind<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum UseKind<'a> {
    /// As text on the page. Without a literal, a text that was computed from it.
    Shown(Option<&'a Literal>),
    /// In an attribute that only describes, such as `alt`.
    Describes,
    Arithmetic,
    /// Code reads its characters, and so may not show a new text as it showed the old one.
    Inspected,
    /// A method is called on it that only strings have.
    CalledOn,
    /// It is put into a variable or a piece of state.
    Stored,
    /// The program makes a key of it, and reads that by a value from elsewhere.
    Indexed,

    /// It is compared with this literal or looks up this key, which must go on being equal.
    Partner(&'a Literal),
    /// It goes to code that is not read, in a place of which nothing is known.
    Given {
        /// Whether it is written in that very prop or call, and so may have no other purpose.
        is_written_there: bool,
    },
    Sink(Sink),
}

/// A use that a new text could break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(crate) enum Sink {
    #[error("the new text is already a key or a case here")]
    Clash,
    #[error("it is also part of an address")]
    Address,
    #[error("it is also part of an id or a class")]
    Name,
    #[error("it is also a value that is submitted or stored")]
    Value,
    #[error("it also sets an attribute or a style")]
    Attribute,
    #[error("it is also passed to code outside the project")]
    Code,
    #[error("it also goes into a string of HTML, which would read the new text as markup")]
    Markup,
    #[error("the program also branches on its spelling")]
    Logic,
    #[error("as a key, the new text would change the order of the list")]
    Order,
    #[error("it is also compared with a value from elsewhere")]
    Outside,
    #[error("it also looks up a key that cannot be renamed")]
    Lookup,
    #[error("another reader may need the old key")]
    OtherReader,
    #[error("it also goes into code that is too long to follow")]
    Unfollowed,
}

#[derive(Default)]
pub(super) struct Watch<'a> {
    literals: FxHashMap<Site, Taint>,
    /// By the address of their text, which a key that is computed from one shares.
    texts: FxHashMap<usize, Taint>,
    /// For each bit, the text that its literals are about to get.
    new_texts: Vec<&'a str>,
    pub uses: Vec<Use<'a>>,
    /// The watched literals that the code has lately had in hand.
    pub touched: Taint,
    /// The deep taint of values by their address, and by whether views count.
    pub depths: FxHashMap<(usize, bool), Taint>,
    /// Whether functions, and values that hold them, may get hold of a watched literal.
    pub reaches: FxHashMap<usize, bool>,
    /// Whether a watched literal may be a translated message.
    pub has_messages: bool,
    /// Whether a file that is explored is read without an import.
    pub has_readers: bool,
}

impl<'a> Watch<'a> {
    pub fn taint_of(&self, literal: &Literal) -> Taint {
        self.literals.get(&literal.site).copied().unwrap_or(0)
    }

    pub fn new_texts(&self, taint: Taint) -> Vec<(Taint, &'a str)> {
        let bits = self.new_texts.iter().enumerate().map(|(index, text)| (1 << index, *text));
        bits.filter(|(bit, _)| taint & bit != 0).collect()
    }

    /// The bits of the watched literals that are written inside `site`.
    pub fn taint_within(&self, site: Site) -> Taint {
        self.literals
            .iter()
            .filter(|(own, _)| site.contains(**own))
            .fold(0, |all, (_, bit)| all | bit)
    }
}

impl<'a> Evaluator<'a> {
    /// Watches literals that will all get `new_text`, and gives their bit. There are 64 bits.
    pub fn watch(
        &mut self,
        literals: impl IntoIterator<Item = &'a Literal>,
        new_text: &str,
    ) -> Taint {
        let Some(bit) = Taint::checked_shl(1, self.watch.new_texts.len() as u32) else { return 0 };
        self.watch.new_texts.push(self.intern(new_text));
        for literal in literals {
            let site = literal.site;
            *self.watch.literals.entry(site).or_default() |= bit;
            self.watch.has_messages |= self.world.project.may_hold_messages(site.file);
            self.watch.texts.insert(literal.value.as_ptr().addr(), bit);
        }
        bit
    }

    /// Watches only `literals`, as if nothing had been explored.
    pub fn start_watching(&mut self, literals: Vec<&'a Literal>, new_text: &str) {
        self.agenda.start_over();
        self.memos.clear();
        self.watch(literals, new_text);
    }

    pub fn stop_watching(&mut self) {
        self.watch = Watch::default();
    }

    pub fn uses(&self) -> &[Use<'a>] {
        &self.watch.uses
    }

    pub fn note(&mut self, taint: Taint, kind: UseKind<'a>) {
        if taint != 0 {
            self.watch.uses.push(Use { taint, site: self.site, kind });
        }
    }

    /// Notes a sink for those of the literals in `taint` whose new text `breaks` it.
    pub(super) fn note_if_new(&mut self, taint: Taint, sink: Sink, breaks: impl Fn(&str) -> bool) {
        if taint != 0 {
            let broken = self.watch.new_texts(taint).into_iter().filter(|(_, new)| breaks(new));
            self.note(broken.fold(0, |all, (bit, _)| all | bit), UseKind::Sink(sink));
        }
    }

    pub fn note_count(&mut self, count: Value<'a>) {
        let taint = self.taint(count);
        self.note(taint, UseKind::Arithmetic);
    }

    /// Notes a sink for the watched literals anywhere inside `value`.
    pub fn note_sink(&mut self, value: Value<'a>, sink: Sink) {
        let taint = self.taint_inside(value, false);
        self.note(taint, UseKind::Sink(sink));
    }

    /// The watched literals that `value` is made from, as a string or a number.
    pub fn taint(&mut self, value: Value<'a>) -> Taint {
        let mut taint = 0;
        if !self.watch.literals.is_empty() {
            self.each(value, |this, option| {
                taint |= match option {
                    Value::Text(piece) | Value::Number(_, Some(piece)) => piece.taint,
                    Value::Unknown(taint) => taint,
                    Value::Concat(parts) => {
                        parts.iter().fold(0, |taint, part| taint | this.taint(part.value))
                    }
                    Value::Foreign(foreign) => this
                        .guesses(foreign)
                        .iter()
                        .fold(0, |taint, guess| taint | this.taint(*guess)),
                    _ => 0,
                };
                Value::Null
            });
        }
        self.watch.touched |= taint;
        taint
    }

    /// The watched literals anywhere inside `value`.
    pub(super) fn deep_taint(&mut self, value: Value<'a>) -> Taint {
        self.taint_inside(value, true)
    }

    pub fn taint_inside(&mut self, value: Value<'a>, in_views: bool) -> Taint {
        let mut taint = 0;
        if self.watch.literals.is_empty() {
            return 0;
        }
        self.each(value, |this, option| {
            let key = option.address().map(|address| (address, in_views));
            if let Some(known) = key.and_then(|key| this.watch.depths.get(&key)) {
                taint |= known;
                return Value::Null;
            }
            this.watch.depths.extend(key.map(|key| (key, 0)));
            let (mut own, mut inside) = (0, Vec::new());
            match option {
                Value::List(items) => inside.extend(items.iter().map(|item| item.value)),
                Value::Node(node) if in_views => inside.push(node.props),
                Value::Foreign(foreign) => inside.extend(foreign.given),
                Value::Object(_) => {
                    let fields = this.fields(option);
                    own = fields
                        .known
                        .iter()
                        .filter_map(|(field, _)| field.key)
                        .fold(0, |own, key| own | this.watch.taint_of(key));
                    inside.extend(
                        fields.known.iter().map(|(field, _)| field.value).chain(fields.others),
                    );
                }
                _ => own = this.taint(option),
            }
            own =
                inside.into_iter().fold(own, |own, inner| own | this.taint_inside(inner, in_views));
            this.watch.depths.extend(key.map(|key| (key, own)));
            taint |= own;
            Value::Null
        });
        taint
    }

    pub(super) fn note_comparison(
        &mut self,
        own: Value<'a>,
        other: Value<'a>,
        is_equal: Option<bool>,
    ) {
        let taint = self.taint(own);
        let taint = if taint == 0 { return } else { taint & !self.taint(other) };
        let whole =
            |value| if let Value::Text(piece) = value { piece.whole_literal() } else { None };
        let kind = match (own, other, is_equal) {
            (Value::Number(_, Some(piece)), _, Some(true) | None)
                if piece.literal().is_some_and(is_id) =>
            {
                UseKind::Sink(Sink::Name)
            }
            (Value::Number(..), ..) => UseKind::Arithmetic,
            (_, Value::State | Value::Null | Value::Bool(_), _) => return,
            (_, Value::Text(piece), Some(false)) => {
                return self.note_if_new(taint, Sink::Clash, |new| new == piece.text);
            }
            (.., Some(false)) => return,
            (.., Some(true)) => {
                whole(own).and(whole(other)).map_or(UseKind::Sink(Sink::Logic), UseKind::Partner)
            }
            (.., None) => UseKind::Sink(Sink::Outside),
        };
        self.note(taint, kind);
    }

    pub(super) fn note_lookup(&mut self, object: Value<'a>, key: Value<'a>) {
        let taint = self.taint(key);
        match (object, key) {
            _ if taint == 0 => {}
            (Value::State | Value::Null, _) => {}
            (Value::List(_), Value::Number(..)) => self.note(taint, UseKind::Arithmetic),
            (Value::Object(_), Value::Text(piece) | Value::Number(_, Some(piece)))
                if piece.whole_literal().is_some() =>
            {
                let fields = self.fields(object);
                self.note_if_new(taint, Sink::Clash, |new| new != piece.text && fields.has(new));
                let is_open = fields
                    .others
                    .iter()
                    .any(|other| matches!(other, Value::Unknown(_) | Value::Foreign(_)));
                self.note(if is_open { taint } else { 0 }, UseKind::Sink(Sink::Lookup));
            }
            (Value::Object([]), _) => {}
            _ => self.note(taint, UseKind::Sink(Sink::Lookup)),
        }
    }

    /// A field is read by a key that is made from the watched literals in `reader`.
    pub(super) fn note_read(&mut self, field: Field<'a>, reader: Taint) {
        let own = field.key.map_or(0, |key| self.watch.taint_of(key));
        self.note(own & !reader, UseKind::Sink(Sink::OtherReader));
        let derived =
            self.watch.texts.get(&field.name.as_ptr().addr()).copied().unwrap_or(0) & !own;
        self.note(derived & !reader, UseKind::Indexed);
        let own = own | derived;
        self.note(reader & !own, field.key.map_or(UseKind::Sink(Sink::Lookup), UseKind::Partner));
    }

    pub(super) fn note_shown(&mut self, value: Value<'a>) {
        self.each(value, |this, option| {
            match option {
                Value::Text(piece) | Value::Number(_, Some(piece)) => {
                    this.note(piece.taint, UseKind::Shown(piece.literal()))
                }
                Value::List(items) | Value::Concat(items) => {
                    items.iter().for_each(|item| this.note_shown(item.value))
                }
                Value::Closure(_) => {
                    let content = this.call(option, &[Value::State]);
                    this.note_shown(content);
                }
                _ => {
                    let taint = this.taint(option);
                    this.note(taint, UseKind::Shown(None));
                }
            }
            Value::Null
        });
    }

    /// The texts that the watched literals in `taint` are about to get, each with its bit.
    pub fn new_texts(&self, taint: Taint) -> Vec<(Taint, &'a str)> {
        self.watch.new_texts(taint)
    }
}

fn is_id(literal: &Literal) -> bool {
    literal.key.as_deref().is_some_and(|key| matches!(key, "id" | "key") || key.ends_with("Id"))
}
