//! Imports and exports.

use tree_sitter::Node;

use super::{Script, children};
use crate::ir::{DEFAULT, Export, Import, Name, Pattern, Stmt};

impl Script<'_, '_> {
    pub(super) fn import(&mut self, node: Node) {
        let Some(source) = self.specifier(node) else { return };
        let mut names = Vec::new();
        let clause = children(node).into_iter().find(|child| child.kind() == "import_clause");
        for part in clause.map(children).unwrap_or_default() {
            match part.kind() {
                "identifier" => names.push(("default", self.text(part))),
                "namespace_import" => {
                    names.extend(part.named_child(0).map(|local| ("*", self.text(local))))
                }
                _ => names.extend(children(part).into_iter().map(|item| self.renamed(item))),
            }
        }
        if names.is_empty() {
            names.push(("*", ""));
        }
        let import = |(name, local): (&str, &str)| Import {
            local: local.into(),
            source: source.clone(),
            name: name.into(),
        };
        self.lowerer.module.imports.extend(names.into_iter().map(import));
    }

    pub(super) fn export(&mut self, node: Node, block: &mut Vec<Stmt>) {
        let is_default = node.children(&mut node.walk()).any(|child| child.kind() == "default");
        let mut names: Vec<(Name, Name)> = Vec::new();
        if let Some(declaration) = node.child_by_field_name("declaration") {
            let before = block.len();
            self.statement(declaration, block);
            for local in block[before..].iter().flat_map(Stmt::names) {
                names.push((local.into(), if is_default { "default" } else { local }.into()));
            }
        } else if let Some(value) = node.child_by_field_name("value") {
            block.push(Stmt::Let(Pattern::name(DEFAULT), self.expr(value)));
            names.push((DEFAULT.into(), "default".into()));
        }
        for part in children(node) {
            let listed = match part.kind() {
                "export_clause" => {
                    children(part).into_iter().map(|item| self.renamed(item)).collect()
                }
                "namespace_export" => {
                    vec![("*", part.named_child(0).map_or("", |name| self.text(name)))]
                }
                _ => Vec::new(),
            };
            names.extend(listed.into_iter().map(|(local, name)| (local.into(), name.into())));
        }
        let source = self.specifier(node);
        let module = &mut self.lowerer.module;
        if let Some(source) = source.clone().filter(|_| names.is_empty()) {
            module.exports.push(Export::All { source });
        }
        for (mut local, name) in names {
            if let Some(source) = source.clone() {
                let imported = std::mem::replace(&mut local, format!("%export {name}").into());
                module.imports.push(Import { local: local.clone(), source, name: imported });
            }
            module.exports.push(Export::Local { name, local });
        }
    }

    fn specifier(&self, node: Node) -> Option<Name> {
        Some(self.lowerer.text(self.inside(node.child_by_field_name("source")?)).into())
    }
}

impl<'s> Script<'_, 's> {
    /// Both names of `a as b`, or `a` twice.
    fn renamed(&self, item: Node) -> (&'s str, &'s str) {
        let (name, alias) = (self.field_text(item, "name"), self.field_text(item, "alias"));
        (name, if alias.is_empty() { name } else { alias })
    }
}
