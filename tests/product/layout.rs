//! The source is laid out as the architecture page says.

use crate::manual::texts;
use std::collections::{BTreeMap, BTreeSet};
use syn::visit::{self, Visit};

type Path = Vec<String>;

/// What one file defines and names, outside its `mod tests`.
#[derive(Default)]
struct Module {
    items: BTreeSet<String>,
    /// What each `use` brings in, by the name that it then has.
    imports: BTreeMap<String, Path>,
    /// Every path in it, but those that it only passes on with `pub use`.
    named: Vec<Path>,
}

impl Module {
    fn import(&mut self, mut path: Path, tree: &syn::UseTree, is_public: bool) {
        let name = match tree {
            syn::UseTree::Path(next) => {
                path.push(next.ident.to_string());
                return self.import(path, &next.tree, is_public);
            }
            syn::UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|own| self.import(path.clone(), own, is_public));
            }
            syn::UseTree::Name(own) => &own.ident,
            syn::UseTree::Rename(own) => &own.ident,
            syn::UseTree::Glob(_) => return,
        };
        path.extend((name != "self").then(|| name.to_string()));
        self.named.extend((!is_public).then(|| path.clone()));
        self.imports.insert(path.last().unwrap().clone(), path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &syn::Item) {
        self.items.extend(match item {
            syn::Item::Mod(own) if own.ident == "tests" => return,
            syn::Item::Use(own) => {
                let is_public = !matches!(own.vis, syn::Visibility::Inherited);
                return self.import(Vec::new(), &own.tree, is_public);
            }
            syn::Item::Fn(own) => Some(own.sig.ident.to_string()),
            syn::Item::Const(syn::ItemConst { ident, .. })
            | syn::Item::Enum(syn::ItemEnum { ident, .. })
            | syn::Item::Struct(syn::ItemStruct { ident, .. })
            | syn::Item::Trait(syn::ItemTrait { ident, .. })
            | syn::Item::Type(syn::ItemType { ident, .. }) => Some(ident.to_string()),
            _ => None,
        });
        visit::visit_item(self, item);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.named.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        visit::visit_path(self, path);
    }
}

/// Each module by its path from the crate's root.
struct Crate(BTreeMap<Path, Module>);

impl Crate {
    fn read() -> Self {
        let module = |(file, source): (String, String)| {
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&source).unwrap());
            let path = file.trim_end_matches(".rs").trim_end_matches("/mod");
            (path.split('/').map(String::from).collect(), module)
        };
        let files = texts("src", ".rs").into_iter();
        let is_module = |file: &str| !["build.rs", "lib.rs", "main.rs"].contains(&file);
        Self(files.filter(|(file, _)| is_module(file)).map(module).collect())
    }

    /// The module that defines what a path names, if that is in this crate.
    fn definer(&self, from: &[String], path: &[String]) -> Option<Path> {
        let (first, rest) = path.split_first()?;
        let child = [from, &path[..1]].concat();
        match first.as_str() {
            "crate" => self.definer(&[], rest),
            "super" => self.definer(&from[..from.len() - 1], rest),
            _ if self.0.contains_key(&child) && !rest.is_empty() => self.definer(&child, rest),
            _ if self.0.get(from)?.items.contains(first) => Some(from.into()),
            _ => {
                let import = self.0[from].imports.get(first).filter(|own| own[0] != *first)?;
                self.definer(from, &[import, rest].concat())
            }
        }
    }

    /// The other modules whose items each one names.
    fn uses(&self) -> BTreeMap<&Path, BTreeSet<Path>> {
        let used = |own: &Path| {
            let definers = self.0[own].named.iter().filter_map(|path| self.definer(own, path));
            definers.filter(|other| other != own).collect()
        };
        self.0.keys().map(|own| (own, used(own))).collect()
    }
}

#[test]
fn modules_use_only_those_above_them_and_the_pure_ones_do_no_io() {
    let table = include_str!("../../docs/architecture.md")
        .lines()
        .skip_while(|line| !line.starts_with("| Module"))
        .take_while(|line| line.starts_with('|'));
    let order: Vec<&str> =
        table.filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    let rank = |module: &str| order.iter().position(|&listed| listed == module).expect(module);
    let all = Crate::read();
    for (own, used) in all.uses() {
        let below = used.iter().find(|other| rank(&other[0]) > rank(&own[0]));
        assert_eq!(below, None, "{own:?}");
        let is_io = |path: &&Path| match &path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["std", "fs" | "env" | "time" | "process", ..] => true,
            [.., last] => ["println", "eprintln", "stdout", "stderr"].contains(last),
            [] => false,
        };
        let io = all.0[own].named.iter().find(is_io).filter(|_| rank(&own[0]) < rank("store"));
        assert_eq!(io, None, "{own:?}");
    }
}

#[test]
fn no_files_import_one_another_in_a_circle() {
    let all = Crate::read();
    let mut uses = all.uses();
    let path = |text: &str| -> Path { text.split('/').map(String::from).collect() };
    assert!(uses[&path("terrain/snow/rules/foot")].contains(&path("terrain/snow/layer")));
    // What is left once nothing more can be peeled from either end lies on a circle.
    loop {
        let before = uses.clone();
        uses.retain(|&module, used| {
            used.iter().any(|other| before.contains_key(other))
                && before.values().any(|others| others.contains(module))
        });
        if uses.len() == before.len() {
            break;
        }
    }
    assert!(uses.is_empty(), "{:?}", uses.keys());
}
