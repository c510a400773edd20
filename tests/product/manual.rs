//! The manual is true, and the source is laid out as it says.

use crate::support::Project;
use serde_json::Value;
use std::collections::BTreeMap;

fn texts(folder: &str, extension: &str) -> BTreeMap<String, String> {
    let files = Project::new().tree(&format!("{}/{folder}", env!("CARGO_MANIFEST_DIR")));
    files
        .into_iter()
        .filter(|(name, _)| name.ends_with(extension))
        .map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap()))
        .collect()
}

fn pages() -> BTreeMap<String, String> {
    texts("docs", ".md")
        .into_iter()
        .chain([("../README.md".into(), include_str!("../../README.md").into())])
        .collect()
}

/// Each fenced block of a page, with its language.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

#[cfg(unix)]
#[test]
fn every_command_and_recipe_in_the_manual_runs() {
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_snowbake")).parent().unwrap();
    let mut ran = 0;
    for (name, page) in pages() {
        let project = Project::new();
        project.succeed(&["init"]);
        for (language, text) in blocks(&page) {
            match language {
                "sh" => {
                    let mut shell = std::process::Command::new("sh");
                    shell.args(["-ec", text]).current_dir(project.path("."));
                    let output = shell
                        .env(
                            "PATH",
                            format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()),
                        )
                        .output()
                        .unwrap();
                    assert!(
                        output.status.success(),
                        "{name}: {text}{}",
                        String::from_utf8_lossy(&output.stderr)
                    );
                }
                "jsonc" => drop(project.write("example.json", text).succeed(&[
                    "bake",
                    "example.json",
                    "--set",
                    "mesh.cell_size=8",
                ])),

                _ => continue,
            }
            ran += 1;
        }
    }
    assert!(ran >= 10, "{ran}");
}

#[test]
fn every_key_and_option_is_in_the_manual() {
    let (project, manual) = (Project::new(), pages().into_values().collect::<String>());
    let schema: Value = serde_json::from_str(&project.succeed(&["schema"])).unwrap();
    let sections = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    let keys = sections
        .filter_map(|section| section["properties"].as_object())
        .flat_map(|keys| keys.keys());
    let missing: Vec<_> = keys
        .filter(|key| {
            !["`", "\"", "."].iter().any(|before| {
                ["`", "\""].iter().any(|after| manual.contains(&format!("{before}{key}{after}")))
            })
        })
        .collect();
    assert_eq!(missing, [""; 0]);
    let help =
        ["bake", "inspect", "matte"].map(|command| project.succeed(&[command, "--help"])).concat();
    let options =
        help.split([' ', '[', '\n']).filter(|word| word.starts_with("--") && *word != "--help");
    assert_eq!(options.filter(|option| !manual.contains(option)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let pages = pages();
    for (name, page) in &pages {
        for link in page
            .split("](")
            .skip(1)
            .map(|rest| rest.split_once(')').unwrap().0)
            .filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { name } else { file.trim_start_matches("docs/") };
            assert!(
                std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(file).exists(),
                "{name}: {link}"
            );
            let headings = pages
                .get(file)
                .into_iter()
                .flat_map(|page| page.lines())
                .filter(|line| line.starts_with('#'));
            let mut anchors = headings.map(|line| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(['`', ','], "")
                    .replace(' ', "-")
            });
            assert!(anchor.is_empty() || anchors.any(|found| found == anchor), "{name}: {link}");
        }
    }
}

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
        .filter(|(path, _)| !["lib.rs", "main.rs"].contains(&path.as_str()))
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
