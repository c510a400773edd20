//! The manual is true.

use crate::support::Project;
use serde_json::Value;
use std::collections::BTreeMap;

pub fn texts(folder: &str, extension: &str) -> BTreeMap<String, String> {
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
pub fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// The comment on its first line.
pub fn script_name(text: &str) -> &str {
    text.lines().next().unwrap().strip_prefix("// ").unwrap()
}

/// Runs a script that must succeed, with `snowbake` on its path.
#[cfg(unix)]
fn shell(project: &Project, script: &str) {
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_snowbake")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-ec", script])
        .current_dir(project.path("."))
        .env("PATH", path)
        .output()
        .unwrap();
    assert!(output.status.success(), "{script}{}", String::from_utf8_lossy(&output.stderr));
}

/// Runs the `snowbake` line of a job for another runner, as its first shard.
#[cfg(unix)]
fn first_shard(job: &str) {
    let project = Project::new();
    project.write("levels/a.bake.json", r#"{"volume": [{"add": {"sphere": {"radius": 4}}}], "mesh": {"cell_size": 1}, "sprites": false}"#);
    let line = job[job.find("snowbake bake").unwrap()..].lines().next().unwrap();
    let line =
        line.split(" :::").next().unwrap().replace("${{ matrix.shard }}", "1").replace("{}", "1");
    shell(&project, &format!("CI_NODE_INDEX=1 CI_NODE_TOTAL=4; {line}"));
    assert!(project.path("baked/a/a.glb").exists(), "{line}");
}

/// The sample level, coarse and with small pictures, so that it is quick to bake for each example.
#[cfg(unix)]
fn small_sample() -> Project {
    let project = Project::new();
    project.succeed(&["init"]);
    let view = serde_json::json!({"size": [96, 54]});
    let plain = serde_json::json!({"texture": null, "texture_size": null});
    let small = serde_json::json!({
        "extends": "sample.json",
        "heightmap": {"cliffs": null},
        "materials": {"rock": plain, "stone": plain, "ashlar": plain},
        "structures": {"chapel": {"cell_size": 0.5}},
        "params": {"forest": 0.0005},
        "mesh": {"cell_size": 8},
        "sprites": {"size": 32, "preview": 128},
        "views": {"arch": view, "tunnel": view, "tarn": view},
    });
    // Snow on a tree takes far longer than on a post.
    project.write("props/fir.glb", project.read("props/post.glb"));
    project.write("sample.json", project.read("demo.bake.json"));
    project.write("demo.bake.json", small.to_string());
    project
}

#[cfg(unix)]
#[test]
fn every_example_in_the_manual_runs() {
    let mut ran = 0;
    for (name, page) in texts("docs", ".md") {
        let project = small_sample();
        for (language, text) in blocks(&page) {
            match language {
                "sh" if text.starts_with("parallel") => first_shard(text),
                "yaml" => first_shard(text),
                "sh" => shell(&project, text),
                "rhai" => drop(project.write(script_name(text), text)),
                "jsonc" => {
                    project.write("example.json", text);
                    let mut bake = vec!["bake", "example.json", "--set=mesh.cell_size=8"];
                    // Pictures take most of the time, so only the examples that are about them draw any.
                    for (key, off) in
                        [("sprites", "--set=sprites=false"), ("views", "--set=views=null")]
                    {
                        bake.extend((!text.contains(key)).then_some(off));
                    }
                    project.succeed(&bake);
                }
                // The tests of batches, and of conformance, run these.
                "make" | "js" => continue,
                _ => panic!("{name} has an example in {language:?}, which no test runs"),
            }
            ran += 1;
        }
    }
    assert!(ran >= 13, "{ran}");
}

#[cfg(unix)]
#[test]
fn the_readme_bakes_the_sample_level_and_its_manifest_lists_every_file() {
    let project = Project::new();
    for (language, text) in blocks(include_str!("../../README.md")) {
        assert_eq!(language, "sh");
        shell(&project, text);
    }
    let mut files = project.tree("baked/demo");
    let manifest = project.json("baked/demo/manifest.json");
    for entry in manifest["files"].as_array().unwrap() {
        let bytes = files.remove(entry["path"].as_str().unwrap()).unwrap();
        assert_eq!(entry["bytes"], bytes.len());
        assert_eq!(entry["hash"], format!("blake3:{}", blake3::hash(&bytes)));
    }
    assert_eq!(
        files.keys().collect::<Vec<_>>(),
        [".snowbake/cache", ".snowbake/lock", "manifest.json"]
    );
    let stats = project.succeed(&["bake", "level", "--stats=json"]);
    let level = &serde_json::from_str::<Value>(&stats).unwrap()["levels"][0];
    assert!(manifest["stats"].as_object().unwrap().iter().all(|(key, value)| level[key] == *value));
    assert_eq!((&level["warnings"], &level["cracks"]), (&serde_json::json!([]), &0.into()));
}

/// Its backdrop has a ledge with snow too thin to raise a vertex.
#[test]
fn the_worked_level_has_no_cracks() {
    let project = Project::new();
    project.succeed(&["init"]);
    let pages = pages();
    let page = pages.iter().find(|(name, _)| name.ends_with("level.md")).unwrap().1;
    project.write("pass.json", blocks(page).find(|block| block.0 == "jsonc").unwrap().1);
    let spared =
        ["--set=views=null", "--set=scatter=null", "--set=engines=null", "--set=maps=false"];
    let stats = project.succeed(&[&["bake", "pass.json", "--stats=json"], &spared[..]].concat());
    assert_eq!(serde_json::from_str::<Value>(&stats).unwrap()["levels"][0]["cracks"], 0);
}

#[test]
fn every_key_and_option_is_in_the_manual() {
    let project = Project::new();
    let manual = pages().into_values().collect::<String>();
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
    let help = ["bake", "serve", "inspect", "matte"]
        .map(|command| project.succeed(&[command, "--help"]))
        .concat();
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
