//! The source is laid out as the architecture page says.

use crate::manual::texts;
use std::collections::{BTreeMap, BTreeSet};

#[test]
fn modules_use_only_those_above_them_and_the_pure_ones_do_no_io() {
    let table = include_str!("../../docs/architecture.md")
        .lines()
        .skip_while(|line| !line.starts_with("| Module"))
        .take_while(|line| line.starts_with('|'));
    let order: Vec<&str> = table
        .filter_map(|line| line.split('`').nth(1).filter(|_| line.starts_with("| `")))
        .collect();
    let rank = |module: &str| order.iter().position(|&listed| listed == module);
    for (path, source) in texts("src", ".rs")
        .into_iter()
        .filter(|(path, _)| !["build.rs", "lib.rs", "main.rs"].contains(&path.as_str()))
    {
        let own = rank(path.split(['/', '.']).next().unwrap())
            .unwrap_or_else(|| panic!("{path} is not in the table"));
        let code = source.split("#[cfg(test)]\nmod tests").next().unwrap();
        for used in code.split("crate::").skip(1) {
            let names = used
                .strip_prefix('{')
                .map_or(used.split(|c: char| !c.is_alphabetic()).next().unwrap(), |list| {
                    list.split('}').next().unwrap()
                });
            assert!(
                names.split(',').all(|name| rank(name.trim()).is_some_and(|used| used <= own)),
                "{path} uses {names}"
            );
        }
        let impure =
            ["std::fs", "std::env", "std::time", "std::process", "println!", "stdout", "stderr"];
        assert!(
            Some(own) >= rank("store") || !impure.iter().any(|name| code.contains(name)),
            "{path} is not pure"
        );
    }
}

/// Each module's code by its path from the crate's root, without comments and tests.
struct Modules(BTreeMap<String, String>);

/// The paths that a `use` tree stands for.
fn paths_in(tree: &str) -> Vec<String> {
    let Some((prefix, rest)) = tree.split_once('{') else { return vec![tree.trim().into()] };
    let mut depth = 0;
    let branches = rest.trim_end().strip_suffix('}').unwrap().split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    });
    let paths = branches.flat_map(paths_in).filter(|path| !path.is_empty());
    paths.map(|path| format!("{}{path}", prefix.trim())).collect()
}

impl Modules {
    fn read() -> Self {
        let module = |(file, source): (String, String)| {
            let path = file.trim_end_matches(".rs").trim_end_matches("/mod").replace('/', "::");
            let code = source.split("#[cfg(test)]\nmod tests").next().unwrap();
            let lines = code.lines().map(|line| line.split("//").next().unwrap());
            (format!("crate::{path}"), lines.collect::<Vec<_>>().join("\n"))
        };
        Self(texts("src", ".rs").into_iter().map(module).collect())
    }

    /// What a module imports, and with `is_public` what it passes on.
    fn imports(&self, module: &str, is_public: bool) -> Vec<String> {
        let trees = self.0[module].split(';').filter_map(|statement| {
            let (before, tree) = statement.split_once("use ")?;
            // What is not at the start of a line is in a string, or part of a longer word.
            let visibility = before.rsplit('\n').next()?;
            (if is_public {
                ["pub ", "pub(crate) ", "pub(super) "].contains(&visibility)
            } else {
                visibility.is_empty()
            })
            .then_some(tree)
        });
        trees.flat_map(paths_in).collect()
    }

    /// The module that defines what a path names, if that is in this crate.
    fn definer(&self, from: &str, path: &str) -> Option<String> {
        let (first, rest) = path.split_once("::").unwrap_or((path, ""));
        let next = match first {
            "crate" => "crate".into(),
            "super" => from.rsplit_once("::")?.0.into(),
            _ => format!("{from}::{first}"),
        };
        if next == "crate" || self.0.contains_key(&next) {
            return self.definer(&next, rest);
        }
        self.0.get(from)?;
        let imports = [false, true].map(|is_public| self.imports(from, is_public)).concat();
        let import = imports.iter().find(|import| {
            !import.starts_with(first)
                && import.trim_end_matches("::self").ends_with(&format!("::{first}"))
        });
        match import {
            Some(import) => {
                self.definer(from, &format!("{}::{rest}", import.trim_end_matches("::self")))
            }
            None => ["fn", "struct", "enum", "type", "const", "trait"]
                .iter()
                .any(|kind| first.len() > 1 && self.0[from].contains(&format!("{kind} {first}")))
                .then(|| from.into()),
        }
    }

    fn used_by(&self, module: &str) -> BTreeSet<String> {
        let code = self.0[module].split(';').filter(|statement| !statement.contains("use "));
        let words =
            code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)));
        let inline = words.filter(|word| word.contains("::")).map(String::from);
        let paths = self.imports(module, false).into_iter().chain(inline);
        paths.filter_map(|path| self.definer(module, &path)).filter(|used| used != module).collect()
    }
}

#[test]
fn no_files_import_one_another_in_a_circle() {
    let modules = Modules::read();
    let mut uses: BTreeMap<&String, _> =
        modules.0.keys().map(|module| (module, modules.used_by(module))).collect();
    assert!(uses[&"crate::snow::foot".to_owned()].contains("crate::snow::layer"));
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
