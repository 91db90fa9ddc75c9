//! The tags for the syntax that dialects add.

use super::document::Document;
use super::syntax::{Directive, Found, Kind};
use super::{CODE, CONTAINER, CONTENTS, FOREIGN};
use crate::lower::markup::tree::{Attribute, Element};
use crate::lower::{Grammar, Unparsed, script};
use crate::text::markdown::Feature;
use crate::text::{Dialect, Form, Host, Scalar};

impl<'s> Document<'_, 's> {
    pub(super) fn extension(&mut self, Found { kind, range }: &Found) -> Result<(), Unparsed> {
        let (range, source) = (range.clone(), self.lowerer.text(range.clone()));
        match kind {
            Kind::Markup | Kind::HtmlBlock => self.scan(range)?,
            Kind::Statements => {
                let statements = script::program(self.lowerer, range, Grammar::Tsx, Host::File);
                self.lowerer.module.body.extend(statements);
            }
            Kind::Foreign => self.tree.open(Element::new(FOREIGN, range), true)?,
            Kind::Contents => self.tree.open(Element::new(CONTENTS, range), true)?,
            Kind::Snippet => {
                let mut element = Element::new(CODE, range);
                self.describe_title(&mut element, source);
                self.tree.open(element, true)?;
            }
            Kind::Fence if source.trim_start_matches(':').is_empty() => {
                if let Some(name) = self.fences.pop() {
                    self.tree.close(&name);
                }
            }
            Kind::Fence => {
                let element = if self.features.has(Feature::Components) {
                    self.component(source)
                } else {
                    self.container(source)
                };
                self.fences.push(element.name.clone());
                self.tree.open(element, false)?;
            }
            Kind::Slot => {
                self.tree.close_child("template");
                let mut slot = Element::new("template", range.clone());
                let name = source.split('{').next().unwrap_or_default().to_owned();
                slot.attributes.push(Attribute { name, value: None, range });
                self.tree.open(slot, false)?;
            }
            Kind::Directive => self.directive(source)?,
        }
        Ok(())
    }

    /// `::: tip Title` or `:::tip[Title]`.
    fn container(&self, line: &'s str) -> Element {
        let mut element = Element::new(CONTAINER, self.lowerer.range_of(line));
        let head = Directive::of(line.trim_start_matches([':', ' ']));
        let title = head.label.unwrap_or(head.rest.split(" {").next().unwrap_or_default().trim());
        let place = |text: &str| (!text.is_empty()).then(|| self.lowerer.range_of(text));
        self.describe(&mut element, "type", place(head.name), Form::Plain);
        self.describe(&mut element, "title", place(title), self.form());
        element
    }

    fn directive(&mut self, source: &'s str) -> Result<(), Unparsed> {
        let element = if self.features.has(Feature::Components) {
            self.component(source)
        } else {
            Element::new(FOREIGN, self.lowerer.range_of(source))
        };
        let name = element.name.clone();
        self.tree.open(element, false)?;
        if let Some(label) = Directive::of(source).label {
            self.text(self.lowerer.range_of(label))?;
        }
        self.tree.close(&name);
        Ok(())
    }

    /// MDC's `::name{props}`, perhaps with more props in YAML below it.
    fn component(&self, source: &'s str) -> Element {
        let head = Directive::of(source);
        let name = if head.name.is_empty() { "span" } else { head.name };
        let mut element = Element::new(name, self.lowerer.range_of(source));
        let mut props = head.attributes.unwrap_or_default();
        while let Some((before, rest)) = props.split_once('=') {
            let quote = rest.chars().next().filter(|quote| "\"'`".contains(*quote));
            let rest = &rest[usize::from(quote.is_some())..];
            let (value, rest) = rest.split_once(quote.unwrap_or(' ')).unwrap_or((rest, ""));
            let name = before.rsplit(' ').next().unwrap_or_default();
            let is_json = name.starts_with(':') && value.starts_with(['[', '{']);
            let (name, form) = if is_json {
                (&name[1..], Form::Json)
            } else {
                (name, Form::Attribute(Dialect::Vue, quote))
            };
            self.describe(&mut element, name, Some(self.lowerer.range_of(value)), form);
            props = rest;
        }
        let data = source.splitn(3, '\n').nth(2).and_then(|rest| rest.rsplit_once('\n'));
        let data = data.map(|(data, _)| self.lowerer.range_of(data));
        self.describe(&mut element, "", data, Form::Yaml(Scalar::Block));
        element
    }
}
