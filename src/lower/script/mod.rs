//! JavaScript, TypeScript and JSX, as a file or inside markup.

pub(super) mod angular;
mod class;
mod expr;
mod jsx;
mod module;
mod stmt;
mod types;

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::time::Instant;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::{Lowerer, Unparsed};
use crate::ir::{Expr, Pattern, Site, Stmt};
use crate::limits;
use crate::text::Host;

/// The tree-sitter grammar for a script. TSX also reads `.js` files best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grammar {
    JavaScript,
    TypeScript,
    Tsx,
}

/// Lowers the statements in `range`. Imports and exports go to the module.
pub(super) fn program(
    lowerer: &mut Lowerer,
    range: Range<usize>,
    grammar: Grammar,
    host: Host,
) -> Vec<Stmt> {
    let fragment =
        Fragment { range, grammar, host, around: ("", ""), inserts: Vec::new(), gaps: Vec::new() };
    fragment.lower(lowerer, |script, root| Some(script.block(root))).unwrap_or_default()
}

/// Lowers statements that stand between the parts of a text. Each of `inserts` stands for the
/// source at its site, and each of `gaps` ends a line.
pub(super) fn interleaved(
    lowerer: &mut Lowerer,
    range: Range<usize>,
    inserts: Vec<Expr>,
    gaps: Vec<Range<usize>>,
) -> Vec<Stmt> {
    let (grammar, host) = (Grammar::JavaScript, Host::Ejs);
    let fragment = Fragment { range, grammar, host, around: ("", ""), inserts, gaps };
    fragment.lower(lowerer, |script, root| Some(script.block(root))).unwrap_or_default()
}

/// Lowers an expression in markup. Each of `inserts` stands for the source at its site.
pub(super) fn expression(
    lowerer: &mut Lowerer,
    range: Range<usize>,
    host: Host,
    inserts: Vec<Expr>,
) -> Expr {
    let site = lowerer.site(range.clone());
    let fragment = Fragment {
        range,
        grammar: Grammar::TypeScript,
        host,
        around: ("[", "\n]"),
        inserts,
        gaps: Vec::new(),
    };
    let lowered = fragment.lower(lowerer, |script, root| {
        let items = children(root.named_child(0)?.named_child(0)?);
        Some(items.last().map_or(site.null(), |item| script.expr(*item)))
    });
    lowered.unwrap_or_else(|| site.unknown())
}

/// Lowers the names that markup binds, as in `v-for="(item, index) in …"`.
pub(super) fn patterns(lowerer: &mut Lowerer, range: Range<usize>) -> Vec<Pattern> {
    let (grammar, host) = (Grammar::TypeScript, Host::File);
    let fragment = Fragment {
        range,
        grammar,
        host,
        around: ("(", ")=>0"),
        inserts: Vec::new(),
        gaps: Vec::new(),
    };
    let lowered = fragment
        .lower(lowerer, |script, root| Some(script.params(root.named_child(0)?.named_child(0)?)));
    lowered.unwrap_or_default()
}

/// Some source to parse, with the text around it that makes it a program.
struct Fragment {
    range: Range<usize>,
    grammar: Grammar,
    host: Host,
    around: (&'static str, &'static str),
    inserts: Vec<Expr>,
    gaps: Vec<Range<usize>>,
}

impl Fragment {
    fn lower<T>(
        self,
        lowerer: &mut Lowerer,
        lower: impl FnOnce(&mut Script, Node) -> Option<T>,
    ) -> Option<T> {
        let Some(tree) = parse(&self.mask(lowerer), self.grammar, lowerer.deadline) else {
            lowerer.fault = Some(Unparsed::TooSlow);
            return None;
        };
        let Self { range, host, around, inserts, .. } = self;
        let mut script = Script { lowerer, range, lead: around.0.len(), host, inserts, depth: 0 };
        script.note_errors(tree.root_node());
        lower(&mut script, tree.root_node())
    }

    /// The source as the grammar can read it. `grammars/README.md` has the reasons.
    fn mask(&self, lowerer: &Lowerer) -> Vec<u8> {
        let code = lowerer
            .text(self.range.clone())
            .bytes()
            .map(|byte| if byte == b'&' { b'|' } else { byte });
        let mut mask: Vec<u8> =
            self.around.0.bytes().chain(code).chain(self.around.1.bytes()).collect();
        let at = |offset: usize| offset - self.range.start + self.around.0.len();
        for gap in &self.gaps {
            mask[at(gap.start)..at(gap.end)].fill(b'\n');
        }
        for insert in &self.inserts {
            mask[at(insert.site.range().start)..at(insert.site.range().end)].fill(b'$');
            // Without it, a bracket on the next line would call the insert.
            if self.gaps.binary_search_by_key(&insert.site.range().end, |gap| gap.start).is_ok() {
                mask[at(insert.site.range().end)] = b';';
            }
        }
        mask
    }
}

fn parse(text: &[u8], grammar: Grammar, deadline: Instant) -> Option<Tree> {
    thread_local!(static PARSER: RefCell<Parser> = RefCell::default());
    let language = match grammar {
        Grammar::JavaScript => tree_sitter_javascript::LANGUAGE,
        Grammar::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        Grammar::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
    };
    let mut in_time = |_: &ParseState| {
        if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    PARSER.with_borrow_mut(|parser| {
        // This also resets a parse that ran out of time.
        parser.set_language(&language.into()).ok().filter(|()| Instant::now() < deadline)?;
        let options = ParseOptions::new().progress_callback(&mut in_time);
        parser.parse_with_options(
            &mut |at, _| text.get(at..).unwrap_or_default(),
            None,
            Some(options),
        )
    })
}

/// Lowers the nodes of one parsed fragment.
struct Script<'l, 's> {
    lowerer: &'l mut Lowerer<'s>,
    range: Range<usize>,
    /// The length of the text put before the fragment.
    lead: usize,
    host: Host,
    inserts: Vec<Expr>,
    depth: usize,
}

impl<'s> Script<'_, 's> {
    fn range(&self, node: Node) -> Range<usize> {
        let offset =
            |at: usize| (self.range.start + at.saturating_sub(self.lead)).min(self.range.end);
        offset(node.start_byte())..offset(node.end_byte())
    }

    fn site(&self, node: Node) -> Site {
        self.lowerer.site(self.range(node))
    }

    fn text(&self, node: Node) -> &'s str {
        self.lowerer.text(self.range(node))
    }

    fn field_text(&self, node: Node, field: &str) -> &'s str {
        node.child_by_field_name(field).map_or("", |child| self.text(child))
    }

    /// The range inside a string's quotes.
    fn inside(&self, node: Node) -> Range<usize> {
        let Range { start, end } = self.range(node);
        // The parser makes up a closing quote where there is none.
        let is_closed =
            !node.has_error() || !node.children(&mut node.walk()).any(|child| child.is_missing());
        start + 1..end.saturating_sub(is_closed.into()).max(start + 1)
    }

    /// Runs `lower` one level deeper, unless that is past the limit.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= limits::NESTING {
            self.lowerer.fault = Some(Unparsed::TooDeep(limits::NESTING));
            return None;
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        Some(lowered)
    }

    fn note_errors(&mut self, root: Node) {
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if node.is_error() || node.is_missing() {
                self.lowerer.module.errors.push(self.site(node));
            } else if node.has_error() {
                pending.extend(node.children(&mut node.walk()));
            }
        }
    }
}

/// A node's named children, without comments.
fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}
