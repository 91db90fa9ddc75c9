//! What a call of code that is not read may do with a watched literal.

use std::iter;

use super::Evaluator;
use super::uses::{Sink, UseKind};
use super::value::{Foreign, Taint, Value};
use crate::ir::Literal;

/// Words in the names of functions that only show what they get.
const TELLS: [&str; 8] =
    ["console", "alert", "confirm", "toast", "message", "notif", "error", "clipboard"];
/// Words in the names of functions that send or store all that they get.
const SENDS: [&str; 11] = [
    "fetch",
    "axios",
    "http",
    "storage",
    "urlsearchparams",
    "router",
    "navigate",
    "mutate",
    "cookie",
    "goto",
    "postmessage",
];
/// The ends of the names of options that are shown.
const CAPTIONS: [&str; 8] =
    ["title", "label", "text", "description", "message", "content", "caption", "placeholder"];

impl<'a> Evaluator<'a> {
    /// `arguments` go to `callee`, or to a function that is not known at all.
    pub(super) fn note_handed_over(
        &mut self,
        arguments: &[Value<'a>],
        callee: Option<&'a Foreign<'a>>,
    ) {
        if !self.agenda.is_active() {
            return;
        }
        let chain = iter::successors(callee, |foreign| foreign.owner);
        let names = chain.map(|foreign| foreign.name).collect::<String>().to_ascii_lowercase();
        let is_among = |words: &[&str]| words.iter().any(|word| names.contains(word));
        // A router that is being built gets the whole site, and sends none of it.
        let builds = callee.is_some_and(|callee| {
            !callee.is_result
                && (callee.name.starts_with("create") || callee.name.ends_with("Router"))
        });
        let sends =
            (is_among(&SENDS) || callee.is_some_and(|callee| callee.package == "axios")) && !builds;
        for &argument in arguments {
            if let Value::Node(_) = self.force(argument) {
                self.agenda.add_root(argument, true);
            }
            let taint = if sends {
                self.taint_inside(argument, false)
            } else {
                self.taint(argument) | self.taint_of_options(argument, true)
            };
            if callee.is_none() && taint != 0 {
                // It may be a prop, which the component's callers know.
                self.agenda.add_leak(self.site.file);
            }
            let kind = match self.force(argument) {
                _ if sends => UseKind::Sink(Sink::Value),
                Value::Number(..) => UseKind::Arithmetic,
                _ if is_among(&TELLS) => UseKind::Describes,
                _ => UseKind::Sink(Sink::Code),
            };
            self.note(taint, kind);
        }
    }

    /// The watched literals that were written elsewhere and put into a call's options, but for
    /// captions. Below the top only what the call spells out counts, not all data that it names.
    fn taint_of_options(&mut self, options: Value<'a>, is_top: bool) -> Taint {
        let call = self.site;
        let is_in_call = |own: &Literal| call.contains(own.site);
        let mut taint = 0;
        self.nested(|this| {
            let options = this.force(options);
            if let Value::List(items) = options {
                taint = items
                    .iter()
                    .fold(0, |taint, item| taint | this.taint_of_options(item.value, false));
            } else if let Value::Object(_) = options {
                for (field, _) in this.fields(options).known {
                    let name = field.name.to_ascii_lowercase();
                    let is_caption = CAPTIONS.iter().any(|caption| name.ends_with(caption));
                    if (is_top || field.key.is_some_and(is_in_call))
                        && !is_caption
                        && !this.force(field.value).literal().is_some_and(is_in_call)
                    {
                        taint |=
                            this.taint(field.value) | this.taint_of_options(field.value, false);
                    }
                }
            }
            Value::Null
        });
        taint
    }
}
