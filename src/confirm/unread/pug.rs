//! The texts of Pug, and the strings of the JavaScript in it.

use super::Scanner;
use super::languages::{Code, Hole};
use super::markup::starts_tag;

const HOLES: &[Hole] = &[
    Hole { open: "#{", close: Some("}") },
    Hole { open: "!{", close: Some("}") },
    Hole { open: "#[", close: Some("]") },
];
/// The rest of such a line is JavaScript.
const CONTROL: [&str; 9] =
    ["if", "else", "unless", "each", "for", "while", "case", "when", "mixin"];
/// The rest of such a line names a file or a block.
const STRUCTURE: [&str; 6] = ["doctype", "extends", "include", "block", "append", "prepend"];

impl Scanner<'_> {
    pub(super) fn pug(&mut self, code: &'static Code) {
        while !self.is_done() {
            let indent = self.eat_while(|char| char == ' ' || char == '\t').len();
            self.statement(code, indent);
            self.skip_to("\n");
            self.eat("\n");
        }
    }

    fn statement(&mut self, code: &'static Code, indent: usize) {
        let line = &self.source[self.at..self.line_end()];
        let word = line.split([' ', '(', ':']).next().unwrap_or_default();
        if line.is_empty() || STRUCTURE.contains(&word) {
            return;
        }
        if line.starts_with("//") || line.starts_with(':') {
            self.at = self.block_end(indent);
        } else if line.trim_end() == "-" {
            self.until(self.block_end(indent), |block| block.code(code, None));
        } else if line.starts_with('-') || CONTROL.contains(&word) {
            self.until(self.line_end(), |line| line.code(code, None));
        } else if self.eat("|") || line.starts_with('<') {
            self.eat(" ");
            self.until(self.line_end(), |line| line.inline(code, None));
        } else {
            self.element(code, indent);
        }
    }

    /// Reads `li: a.link(href="/") Home`, or the call of a mixin.
    fn element(&mut self, code: &'static Code, indent: usize) {
        let mut name = self.head(code);
        while self.eat(":") {
            self.eat_while(|char| char == ' ');
            name = self.head(code);
        }
        let is_script = matches!(name.as_str(), "script" | "style");
        let is_block = self.source[self.at..self.line_end()].trim_end() == ".";
        let end = if is_block { self.block_end(indent) } else { self.line_end() };
        if is_script {
            self.at = end;
        } else if self.eat("=") || self.eat("!=") {
            self.until(end, |line| line.code(code, None));
        } else if (is_block && self.eat(".")) || self.eat(" ") {
            self.until(end, |text| text.inline(code, None));
        }
    }

    /// Passes a tag's name, id, classes and attributes, and gives the name.
    fn head(&mut self, code: &'static Code) -> String {
        let is_name = |char: char| char.is_alphanumeric() || "-_".contains(char);
        self.eat("+");
        let name = self.eat_while(is_name).to_ascii_lowercase();
        loop {
            let rest = self.rest();
            if self.eat("(") {
                self.nested(|attributes| attributes.code(code, Some(")")));
            } else if rest.starts_with("#{") {
                self.hole(code, HOLES);
            } else if rest
                .strip_prefix(['.', '#', '&', ':'])
                .is_some_and(|it| it.starts_with(is_name))
            {
                self.step();
                self.eat_while(is_name);
            } else {
                return name;
            }
        }
    }

    /// Reads text with HTML tags and `#[em tags]` in it, up to and including `end`.
    fn inline(&mut self, code: &'static Code, end: Option<char>) {
        let is_end = |rest: &str| end.is_some_and(|end| rest.starts_with(end));
        while !self.is_done() {
            self.text(code, HOLES, end, |rest| {
                is_end(rest) || starts_tag(rest) || rest.starts_with("#[")
            });
            if is_end(self.rest()) {
                return self.step();
            } else if !self.eat("#[") {
                self.tag(code, HOLES);
                continue;
            }
            self.head(code);
            if self.eat("=") || self.eat("!=") {
                self.nested(|inner| inner.code(code, Some("]")));
            } else {
                self.eat(" ");
                self.nested(|inner| inner.inline(code, Some(']')));
            }
        }
    }

    fn line_end(&self) -> usize {
        self.at + self.rest().lines().next().unwrap_or_default().len()
    }

    /// The end of the lines after this one that stand deeper than `indent`.
    fn block_end(&self, indent: usize) -> usize {
        let is_inside =
            |line: &&str| line.trim().is_empty() || line.len() - line.trim_start().len() > indent;
        let mut lines = self.rest().split_inclusive('\n');
        let own = lines.next().unwrap_or_default().len();
        let end = self.at + own + lines.take_while(is_inside).map(str::len).sum::<usize>();
        self.source[..end].trim_end().len().max(self.at)
    }
}
