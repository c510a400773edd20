//! A scratch project to bake in, and readers of its outputs that share no code with the product.

mod dice;
mod glb;
mod model;
mod tiff;

pub use dice::Dice;
pub use glb::Glb;
pub use model::{ball_model, slabs};
pub use tiff::Tiff;

use glam::DVec3;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const BINARY: &str = env!("CARGO_BIN_EXE_snowbake");

pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> image::RgbaImage {
        image::load_from_memory(&self.read(name)).unwrap().into_rgba8()
    }

    /// Writes a 16-bit gray PNG of values from 0 to 1, and returns them as stored.
    pub fn gray(
        &self,
        name: &str,
        [width, height]: [u32; 2],
        value: impl Fn(f64, f64) -> f64,
    ) -> Vec<f64> {
        let pixel =
            |x: u32, y: u32| image::Luma([(value(x.into(), y.into()) * 65_535.0).round() as u16]);
        let picture = image::ImageBuffer::from_fn(width, height, pixel);
        self.write(name, "");
        picture.save(self.path(name)).unwrap();
        picture.iter().map(|&stored| f64::from(stored) / 65_535.0).collect()
    }

    /// Writes a map as `count` by `count` tiles of `side` pixels, named `STEM_xX_yY.png`.
    pub fn tiles(
        &self,
        stem: &str,
        [count, side, overlap]: [u32; 3],
        value: impl Fn(f64, f64) -> f64,
    ) {
        for (x, y) in (0..count).flat_map(|y| (0..count).map(move |x| (x, y))) {
            let [west, north] = [x, y].map(|tile| f64::from(tile * (side - overlap)));
            self.gray(&format!("{stem}_x{x}_y{y}.png"), [side; 2], |x, z| {
                value(west + x, north + z)
            });
        }
    }

    pub fn command(&self, args: &[&str]) -> Command {
        // `make arm` names an emulator.
        let mut command = Command::new(std::env::var("EMULATOR").unwrap_or(BINARY.into()));
        command.args(std::env::var("EMULATOR").map(|_| BINARY));
        command.current_dir(self.0.path()).args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// Runs a command in so many kilobytes of address space.
    #[cfg(target_os = "linux")]
    pub fn run_within(&self, kilobytes: u32, args: &[&str]) -> Output {
        let script = format!(r#"ulimit -v {kilobytes}; exec "$0" "$@""#);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, BINARY]).args(args);
        shell.current_dir(self.0.path()).output().unwrap()
    }

    /// Runs a command that must succeed, and returns its standard output.
    pub fn succeed(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command that must exit 1, and returns its standard error.
    pub fn fail(&self, args: &[&str]) -> String {
        let output = self.run(args);
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(1), "{args:?}: {message}");
        message
    }

    /// Bakes a recipe as the level `level`, and returns its stats.
    pub fn bake(&self, recipe: &Value) -> Value {
        self.write("level.bake.json", recipe.to_string());
        let stats = self.succeed(&["bake", "level.bake.json", "--stats=json"]);
        serde_json::from_str::<Value>(&stats).unwrap()["levels"][0].take()
    }

    /// Bakes a recipe without pictures, and reads its mesh.
    pub fn mesh(&self, recipe: &Value) -> (Glb, Value) {
        let mut recipe = recipe.clone();
        recipe["sprites"] = false.into();
        recipe["maps"] = false.into();
        let stats = self.bake(&recipe);
        (Glb::read(&self.read("baked/level/level.glb")), stats)
    }

    /// The nodes of one of the level's files whose names start in some way.
    pub fn nodes(&self, file: &str, start: &str) -> Glb {
        Glb::part(&self.read(&format!("baked/level/{file}.glb")), |node, _| node.starts_with(start))
    }

    /// The positions of a scatter layer's points.
    pub fn positions(&self, layer: &str) -> Vec<DVec3> {
        let points = self.json("baked/level/level_points.json")["layers"][layer].take();
        let position = |point: &Value| serde_json::from_value(point["position"].clone()).unwrap();
        points.as_array().unwrap().iter().map(position).collect()
    }

    /// The error that a recipe is refused with.
    pub fn refusal(&self, recipe: impl ToString) -> String {
        self.write("level.bake.json", recipe.to_string()).fail(&["bake", "-q", "level.bake.json"])
    }

    /// Every file under a folder, by its path from there.
    pub fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        fn walk(folder: &Path, prefix: &str, files: &mut BTreeMap<String, Vec<u8>>) {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
                if entry.path().is_dir() {
                    walk(&entry.path(), &format!("{name}/"), files);
                } else {
                    files.insert(name, fs::read(entry.path()).unwrap());
                }
            }
        }
        let mut files = BTreeMap::new();
        walk(&self.path(folder), "", &mut files);
        files
    }

    /// The paths of the files that are in only one of two folders, or differ between them.
    pub fn differences(&self, first: &str, second: &str) -> BTreeSet<String> {
        let [first, second] = [first, second].map(|folder| self.tree(folder));
        let paths = first.keys().chain(second.keys());
        paths.filter(|&path| first.get(path) != second.get(path)).cloned().collect()
    }
}

/// Rolling hills from 0.1 to 0.9, with no symmetry.
pub fn hills(x: f64, z: f64) -> f64 {
    0.5 + 0.25 * libm::sin(x * 0.13 + 1.0) * libm::cos(z * 0.09)
        + 0.15 * libm::sin(x * 0.05 + z * 0.21)
}

#[track_caller]
pub fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "expected {parts:?} in: {message}");
}
