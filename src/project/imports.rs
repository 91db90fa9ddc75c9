//! From an import's specifier to a file of the project.

use std::cell::{OnceCell, RefCell};
use std::path::Path;

use oxc_resolver::{ResolveOptions, TsconfigDiscovery, TsconfigOptions, TsconfigReferences};
use rustc_hash::FxHashMap;

use super::{Project, folder_of, folders_above, join, stem_of};
use crate::ir::{Expr, FileId, Kind, Property};

const EXTENSIONS: [&str; 10] =
    [".tsx", ".ts", ".jsx", ".js", ".mjs", ".vue", ".svelte", ".astro", ".json", ".mts"];

#[derive(Default)]
pub(super) struct Resolver {
    /// By the `jsconfig.json` that it follows, if any: those are not discovered.
    by_config: RefCell<FxHashMap<Option<FileId>, oxc_resolver::Resolver>>,
    /// Each workspace package's name and folder.
    packages: OnceCell<Vec<(String, String)>>,
    resolved: RefCell<FxHashMap<(String, String), Option<FileId>>>,
}

impl Project {
    /// The file that `from` means by `specifier`. `None` for a package or an asset.
    pub fn resolve(&self, from: FileId, specifier: &str) -> Option<FileId> {
        let (path, specifier) = (self.path(from), specifier.split('?').next()?);
        if specifier.starts_with('.') {
            return self.complete(folder_of(path), specifier);
        }
        if specifier.starts_with('/') {
            let served = |folder| {
                self.complete(folder, specifier)
                    .or_else(|| self.complete(&format!("{folder}public"), specifier))
            };
            return folders_above(path).find_map(served);
        }
        let key = (self.package_of(from).to_owned(), specifier.to_owned());
        if let Some(known) = self.resolver.resolved.borrow().get(&key) {
            return *known;
        }
        let is_dependency = !specifier.contains(['/', '#']) && self.depends_on(from, specifier);
        let aliased =
            || self.by_config(from, specifier).or_else(|| self.by_alias(&key.0, specifier));
        let file =
            (!is_dependency).then(aliased).flatten().or_else(|| self.in_workspace(specifier));
        self.resolver.resolved.borrow_mut().insert(key, file);
        file
    }

    /// The listed file at `relative`, which may lack its extension or `/index`.
    pub fn complete(&self, folder: &str, relative: &str) -> Option<FileId> {
        let path = join(folder, relative)?;
        let with_extension = |base: &str| {
            let rank = |(file, path): (FileId, &str)| {
                Some((
                    EXTENSIONS.iter().position(|extension| **extension == path[base.len()..])?,
                    file,
                ))
            };
            self.under(&format!("{base}.")).filter_map(rank).min().map(|(_, file)| file)
        };
        // TypeScript names its files by what they compile to.
        let compiled =
            || with_extension(path.strip_suffix(".js").or_else(|| path.strip_suffix(".jsx"))?);
        let index = || with_extension(format!("{path}/index").trim_start_matches('/'));
        self.find(&path).or_else(|| with_extension(&path)).or_else(compiled).or_else(index)
    }

    /// By `paths` and `baseUrl` in `tsconfig.json` or `jsconfig.json`, and `imports` in `package.json`.
    fn by_config(&self, from: FileId, specifier: &str) -> Option<FileId> {
        let named = |name: &str| {
            folders_above(self.path(from)).find_map(|folder| self.find(&format!("{folder}{name}")))
        };
        let jsconfig = named("jsconfig.json").filter(|_| named("tsconfig.json").is_none());
        let resolved = self.with_resolver(jsconfig, |resolver| {
            resolver.resolve_file(self.root.join(self.path(from)), specifier)
        });
        self.listed(resolved.ok()?.path())
    }

    fn with_resolver<T>(
        &self,
        jsconfig: Option<FileId>,
        resolve: impl FnOnce(&oxc_resolver::Resolver) -> T,
    ) -> T {
        let manual = |config| {
            let config_file = self.root.join(self.path(config));
            TsconfigDiscovery::Manual(TsconfigOptions {
                config_file,
                references: TsconfigReferences::Auto,
            })
        };
        let new = || {
            oxc_resolver::Resolver::new(ResolveOptions {
                tsconfig: Some(jsconfig.map_or(TsconfigDiscovery::Auto, manual)),
                extensions: EXTENSIONS.map(str::to_owned).into(),
                extension_alias: vec![(
                    ".js".to_owned(),
                    [".js", ".ts", ".tsx"].map(str::to_owned).into(),
                )],
                condition_names: ["source", "svelte", "development", "import"]
                    .map(str::to_owned)
                    .into(),
                main_fields: ["source", "svelte", "module", "main"].map(str::to_owned).into(),
                modules: Vec::new(),
                symlinks: false,
                ..ResolveOptions::default()
            })
        };
        resolve(self.resolver.by_config.borrow_mut().entry(jsconfig).or_insert_with(new))
    }

    fn listed(&self, path: &Path) -> Option<FileId> {
        self.find(
            &path.strip_prefix(&self.root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"),
        )
    }

    /// By an `alias` in a bundler's configuration, or by a framework's own.
    fn by_alias(&self, package: &str, specifier: &str) -> Option<FileId> {
        let expand = |alias: &str, target: &str| {
            let alias = alias.trim_end_matches(['/', '*']);
            let rest = specifier
                .strip_prefix(alias)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            self.complete(package, &format!("{}{rest}", target.trim_end_matches('*')))
        };
        let is_config = |(_, path): &(FileId, &str)| {
            folder_of(path) == package && stem_of(path).ends_with(".config")
        };
        let configs = self.under(package).filter(is_config).map(|(file, _)| file);
        let configs =
            configs.filter(|file| self.text(*file).is_ok_and(|text| text.contains("alias")));
        let mut declared = configs.flat_map(|config| self.aliases(config));
        let own = super::App { project: self, folder: package }
            .conventions()
            .flat_map(|framework| framework.aliases());
        let mut usual =
            own.flat_map(|(alias, targets)| targets.iter().map(move |target| (alias, target)));
        declared
            .find_map(|(alias, target)| expand(alias, target))
            .or_else(|| usual.find_map(|(alias, target)| expand(alias, target)))
    }

    /// Each alias with the first path in its value, as in `'@': resolve(__dirname, './src')`.
    fn aliases(&self, config: FileId) -> Vec<(&str, &str)> {
        let mut aliases = Vec::new();
        let Ok(module) = self.module(config) else { return aliases };
        module.walk(&mut |expr| {
            aliases.extend(
                expr.field("find")
                    .and_then(first_text)
                    .zip(expr.field("replacement").and_then(first_text)),
            );
            if let Some(Expr { kind: Kind::Object(pairs), .. }) = expr.field("alias") {
                aliases.extend(pairs.iter().filter_map(|pair| match pair {
                    Property::Pair(key, value) => key.text().zip(first_text(value)),
                    Property::Spread(_) => None,
                }));
            }
        });
        aliases
    }

    fn in_workspace(&self, specifier: &str) -> Option<FileId> {
        let packages = self.resolver.packages.get_or_init(|| {
            let package = |(file, path): (FileId, &str)| {
                let folder = path.strip_suffix("/package.json")?;
                let manifest = self.module(file).ok()?.body.first()?.expr()?;
                Some((first_text(manifest.field("name")?)?.to_owned(), folder.to_owned()))
            };
            self.under("").filter_map(package).collect()
        });
        packages.iter().find_map(|(name, folder)| {
            let rest = specifier
                .strip_prefix(name)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            let declared = |request: &str| {
                let resolved = self.with_resolver(None, |resolver| {
                    resolver.resolve(self.root.join(folder), request)
                });
                self.listed(resolved.ok()?.path())
            };
            // An entry point that is built comes from `src`.
            declared(specifier)
                .or_else(|| declared(&format!(".{rest}")))
                .or_else(|| self.complete(folder, &format!("src{rest}")))
        })
    }
}

fn first_text(expr: &Expr) -> Option<&str> {
    let mut first = None;
    expr.walk(&mut |inner| {
        if let Kind::Text(literal) = &inner.kind {
            first = first.or(Some(&*literal.value).filter(|text| !text.is_empty()));
        }
    });
    first
}
