//! UI kits: their components are not read, and what is known of them is a table.

mod components;
mod packages;

use self::components::{ANY_KIT, ANY_PACKAGE};
use self::packages::{ICONS, KITS, Kit, PROVIDERS};
use crate::eval::{Evaluator, Facts, Framework, Import, Value};
use crate::ir::CHILDREN;
use crate::project::{App, Conventions, Signs, package_name};
use crate::text::{fold_name, is_same_name};

pub(super) struct Kits;

impl Conventions for Kits {
    fn signs(&self) -> Signs {
        Signs::ALWAYS
    }
}

impl Framework for Kits {
    fn modules(&self) -> &'static [&'static str] {
        &["*"]
    }

    /// The components that are so simple that they need not be opaque.
    fn export<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        Import { module, name, .. }: Import<'a>,
    ) -> Option<Value<'a>> {
        let package = package_name(module);
        let is_provider = |(own, names): &(&str, &str)| {
            *own == package && names.split(' ').any(|own| own == name)
        };
        match (package, name) {
            (_, "*") => None,
            ("@radix-ui/react-slot", "Slot" | "Root") => Some(vm.native(|vm, arguments| {
                let child = vm.member(arguments.at(0), CHILDREN);
                vm.clone_element(child, Value::Null)
            })),
            _ if ICONS.contains(&package) => Some(vm.element_like("svg")),
            _ => PROVIDERS.iter().any(is_provider).then(|| vm.transparent()),
        }
    }

    fn facts(&self, app: App, module: &str, name: &str) -> Option<Facts> {
        let found = KITS.iter().find_map(|kit| Some((kit, kit.own_name(app, module, name)?)));
        // A custom element's name starts with its namespace.
        let plain =
            name.split_once('-').filter(|_| module.is_empty()).map_or(name, |(_, rest)| rest);
        let name = found.as_ref().map_or(plain, |(_, name)| name);
        let of_kit = found.iter().flat_map(|(kit, _)| kit.rows.iter().chain(ANY_KIT));
        let is_named =
            |(names, _): &&(&str, Facts)| names.split(' ').any(|own| is_same_name(own, name));
        of_kit.chain(ANY_PACKAGE).find(is_named).map(|(_, facts)| *facts)
    }
}

impl Kit {
    /// What it calls the component without its prefix, if that is one of its own. A tag that has
    /// no import is its own if the app depends on it and the tag has its prefix.
    fn own_name(&self, app: App, module: &str, name: &str) -> Option<String> {
        let name = fold_name(name);
        let bare = name.strip_prefix(self.prefix).filter(|_| !self.prefix.is_empty());
        let is_own = match module {
            "" => bare.is_some() && self.packages.iter().any(|package| app.depends_on(package)),
            _ => self.packages.contains(&package_name(module)),
        };
        let is_prefixed = module.is_empty() || self.exports_prefix;
        is_own.then(|| bare.filter(|_| is_prefixed).unwrap_or(&name).to_owned())
    }
}
