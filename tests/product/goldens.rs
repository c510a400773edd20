//! Small recipes that between them use every stage, held to the hash of every output.
//!
//! `make goldens` records what they bake now.

use crate::support::Project;
use image::{Rgba, RgbaImage};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/goldens");
/// Larger pictures are kept at this many pixels a side. Their hashes are of the whole file.
const KEPT_SIDE: u32 = 192;

/// What one recipe baked.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// The level's digest when its hashes last changed.
    digest: String,
    /// By path. The manifest's leaves out the digest and the keys, which differ in each build.
    hashes: BTreeMap<String, String>,
}

fn kept_folder(name: &str) -> PathBuf {
    Path::new(FOLDER).join("expected").join(name)
}

impl Record {
    /// Empty for a new golden.
    fn kept(name: &str) -> Self {
        let file = fs::read(kept_folder(name).join("hashes.json"));
        file.map_or_else(|_| Self::default(), |bytes| serde_json::from_slice(&bytes).unwrap())
    }

    fn of(files: &BTreeMap<String, Vec<u8>>) -> Self {
        let manifest = String::from_utf8(files["manifest.json"].clone()).unwrap();
        let parsed: serde_json::Value = serde_json::from_str(&manifest).unwrap();
        let digest = parsed["digest"].as_str().unwrap().to_owned();
        let hash = |bytes: &[u8]| blake3::hash(bytes).to_hex()[..32].to_owned();
        let mut hashes: BTreeMap<_, _> =
            files.iter().map(|(path, bytes)| (path.clone(), hash(bytes))).collect();
        let (lasting, _) = manifest.split_once(",\n  \"keys\"").unwrap_or((&manifest, ""));
        hashes.insert("manifest.json".into(), hash(lasting.replace(&digest, "").as_bytes()));
        Self { digest, hashes }
    }

    /// The paths that are in only one of two records, or differ between them.
    fn changes<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a String> {
        let paths = self.hashes.keys().chain(other.hashes.keys());
        paths.filter(|&path| self.hashes.get(path) != other.hashes.get(path)).collect()
    }
}

fn kept_picture(bytes: &[u8]) -> Option<RgbaImage> {
    let picture = image::load_from_memory(bytes).ok()?;
    let is_large = picture.width().max(picture.height()) > KEPT_SIDE;
    Some(if is_large { picture.thumbnail(KEPT_SIDE, KEPT_SIDE) } else { picture }.into_rgba8())
}

/// Black where two pictures agree, and plain to see where they differ by even one level.
fn difference(expected: &RgbaImage, actual: &RgbaImage) -> RgbaImage {
    let width = expected.width().max(actual.width());
    let height = expected.height().max(actual.height());
    RgbaImage::from_fn(width, height, |x, y| {
        let pair = expected.get_pixel_checked(x, y).zip(actual.get_pixel_checked(x, y));
        let gap = pair.map_or(255, |(a, b)| (0..4).map(|n| a[n].abs_diff(b[n])).max().unwrap());
        Rgba([if gap > 0 { 255 } else { 0 }, gap.saturating_mul(4), 0, 255])
    })
}

/// Where the picture of an output is kept under `folder`.
fn picture_path(folder: &Path, output: &str, ending: &str) -> PathBuf {
    fs::create_dir_all(folder).unwrap();
    folder.join(output.replace('/', "-")).with_extension(ending)
}

fn leave_pictures(folder: &Path, output: &str, expected: &RgbaImage, actual: &RgbaImage) {
    let difference = difference(expected, actual);
    for (kind, picture) in [("expected", expected), ("actual", actual), ("difference", &difference)]
    {
        picture.save(picture_path(folder, output, &format!("{kind}.png"))).unwrap();
    }
}

fn rewrite(folder: &Path, record: &Record, files: &BTreeMap<String, Vec<u8>>) {
    drop(fs::remove_dir_all(folder));
    fs::create_dir_all(folder).unwrap();
    let text = serde_json::to_string_pretty(record).unwrap() + "\n";
    fs::write(folder.join("hashes.json"), text).unwrap();
    for (output, bytes) in files {
        if let Some(picture) = kept_picture(bytes) {
            picture.save(picture_path(folder, output, "png")).unwrap();
        }
    }
}

/// Says how a golden differs from its record, if it does.
fn compare(name: &str, files: &BTreeMap<String, Vec<u8>>) -> Option<String> {
    let kept = kept_folder(name);
    let expected = Record::kept(name);
    let actual = Record::of(files);
    let changes = expected.changes(&actual);
    if changes.is_empty() {
        return None;
    } else if expected.digest == actual.digest {
        return Some(format!(
            "{name} changed {changes:?} under an unchanged digest, so old bakes would pass for fresh: \
             make the digest cover whatever changed"
        ));
    } else if std::env::var_os("REWRITE_GOLDENS").is_some() {
        rewrite(&kept, &actual, files);
        return None;
    }
    let evidence = Path::new(env!("CARGO_TARGET_TMPDIR")).join("goldens").join(name);
    drop(fs::remove_dir_all(&evidence));
    for &output in &changes {
        let before = image::open(picture_path(&kept, output, "png")).ok();
        let now = files.get(output).and_then(|bytes| kept_picture(bytes));
        if let Some((before, now)) = before.zip(now) {
            leave_pictures(&evidence, output, &before.into_rgba8(), &now);
        }
    }
    Some(format!(
        "{name} changed {changes:?}; any pictures are in {}. If that is meant, run `make goldens`",
        evidence.display()
    ))
}

#[test]
fn every_golden_bakes_the_recorded_bytes() {
    let project = Project::new();
    project.succeed(&["bake", FOLDER]);
    let levels = fs::read_dir(project.path("baked")).unwrap();
    let names: BTreeSet<String> =
        levels.map(|level| level.unwrap().file_name().into_string().unwrap()).collect();
    assert!(names.len() >= 12, "{names:?}");
    let faults = names.iter().filter_map(|name| {
        let mut files = project.tree(&format!("baked/{name}"));
        files.retain(|path, _| !path.starts_with(".snowbake/"));
        compare(name, &files)
    });
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_dry_run_lists_what_each_golden_writes() {
    let plans = Project::new().succeed(&["bake", FOLDER, "--dry-run", "--stats=json"]);
    let plans: serde_json::Value = serde_json::from_str(&plans).unwrap();
    for plan in plans["levels"].as_array().unwrap() {
        let name = plan["name"].as_str().unwrap();
        let written = Record::kept(name).hashes.into_keys();
        // Further pages cannot be known beforehand, and import settings are the user's.
        let is_planned =
            |path: &String| ["_p2", "_p3", ".import"].iter().all(|part| !path.contains(part));
        let written: serde_json::Value = written.filter(is_planned).collect();
        assert_eq!(plan["planned_files"], written, "{name}");
    }
}

#[test]
fn a_changed_picture_leaves_expected_actual_and_difference() {
    let project = Project::new();
    let expected = RgbaImage::from_pixel(2, 1, Rgba([9, 9, 9, 255]));
    let mut actual = expected.clone();
    actual[(1, 0)][2] = 10;
    leave_pictures(&project.path("left"), "maps/a.png", &expected, &actual);
    assert_eq!(project.picture("left/maps-a.expected.png"), expected);
    assert_eq!(project.picture("left/maps-a.actual.png"), actual);
    assert_eq!(
        project.picture("left/maps-a.difference.png").into_raw(),
        [0, 0, 0, 255, 255, 4, 0, 255]
    );
}
