//! Finds the levels that files, folders and globs stand for.

use super::Disk;
use crate::export::paths::{self, RECIPE_SUFFIX};
use crate::read::gltf::files_beside;
use crate::recipe::tiles::{is_vrt, open_vrt};
use crate::recipe::{Files, Input};
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const HEIGHTMAPS: [&str; 14] = [
    "png", "tif", "tiff", "exr", "r16", "r32", "raw", "asc", "hgt", "jpg", "jpeg", "tga", "webp",
    "vrt",
];
const MODELS: [&str; 2] = ["glb", "gltf"];

/// The levels, each once, and a complaint for each argument that stands for none.
#[derive(Default)]
pub struct Found {
    pub inputs: Vec<Input>,
    pub errors: Vec<(PathBuf, anyhow::Error)>,
}

pub fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| known.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

pub fn is_model(path: &Path) -> bool {
    has_extension(path, &MODELS)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// With no `arguments`, the recipes under the working folder. Nothing under `out` is found by search.
pub fn discover(arguments: &[PathBuf], out: &Path) -> Found {
    find(
        arguments,
        out,
        if arguments.is_empty() { Wanted::Recipes } else { Wanted::RecipesOrFiles },
    )
}

/// The recipes and the models in a folder.
pub fn discover_pack(pack: &Path, out: &Path) -> Found {
    find(&[pack.into()], out, Wanted::Pack)
}

/// What a folder stands for.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Recipes,
    /// Its heightmaps and models count if it has no recipe.
    RecipesOrFiles,
    Pack,
}

fn find(arguments: &[PathBuf], out: &Path, wanted: Wanted) -> Found {
    let disk = Disk::default();
    let mut found = Found::default();
    let mut files = Vec::new();
    let search = Search { out: disk.identity(out), wanted };
    let here = [PathBuf::from(".")];
    for argument in if arguments.is_empty() { &here } else { arguments } {
        match search.expand(argument) {
            Ok(paths) => files.extend(paths),
            Err(error) => found.errors.push((argument.clone(), error)),
        }
    }
    let inputs: Vec<Input> = files.into_iter().map(input).collect();
    // A companion, a tile of a VRT or a model's texture is no level of its own.
    let mut taken: BTreeSet<PathBuf> =
        inputs.iter().flat_map(belongings).map(|path| disk.identity(&path)).collect();
    found.inputs =
        inputs.into_iter().filter(|input| taken.insert(disk.identity(input.path()))).collect();
    tell_apart(&mut found.inputs);
    found
}

/// Gives bare files of one name as many of their folders as tell them apart. Folders that they all share do not count.
fn tell_apart(inputs: &mut [Input]) {
    let mut by_name = BTreeMap::<String, Vec<(Vec<String>, &mut String)>>::new();
    for input in inputs {
        let name = input.default_name().to_lowercase();
        if let Input::Heightmap { path, prefix, .. } | Input::Model { path, prefix } = input {
            let folder = Disk::default().identity(&path.with_file_name("."));
            let folders =
                folder.iter().map(|part| format!("{}_", part.to_string_lossy())).collect();
            by_name.entry(name).or_default().push((folders, prefix));
        }
    }
    for mut twins in by_name.into_values() {
        let is_shared =
            |depth: &usize| twins.iter().all(|own| own.0.get(*depth) == twins[0].0.get(*depth));
        let shared = (0..twins[0].0.len()).take_while(is_shared).count();
        for count in 1..=twins.iter().map(|own| own.0.len() - shared).max().unwrap_or(0) {
            for (folders, prefix) in &mut twins {
                **prefix = folders[folders.len().saturating_sub(count).max(shared)..].concat();
            }
            if twins.iter().map(|own| own.1.to_lowercase()).collect::<BTreeSet<_>>().len()
                == twins.len()
            {
                break;
            }
        }
    }
}

fn input(path: PathBuf) -> Input {
    if has_extension(&path, &["json"]) {
        return Input::Recipe(path);
    } else if is_model(&path) {
        return Input::Model { path, prefix: String::new() };
    }
    let name =
        Input::Heightmap { path: path.clone(), snow: None, volume: None, prefix: String::new() }
            .default_name();
    let beside = |ending: String| {
        Some(path.with_file_name(format!("{name}{ending}"))).filter(|path| path.is_file())
    };
    let own = path.extension().and_then(|extension| extension.to_str());
    let snow = own
        .into_iter()
        .chain(HEIGHTMAPS)
        .find_map(|extension| beside(format!("_snow.{extension}")));
    Input::Heightmap { snow, volume: beside("_volume.json".into()), path, prefix: String::new() }
}

fn belongings(input: &Input) -> Vec<PathBuf> {
    match input {
        Input::Recipe(_) => Vec::new(),
        Input::Heightmap { path, snow, volume, .. } => {
            let maps = snow.iter().chain([path]).filter(|path| is_vrt(path));
            let opened = maps.filter_map(|path| open_vrt(path, &Disk::default()).ok());
            let named = opened.flat_map(|(tiles, raster)| {
                tiles
                    .into_iter()
                    .map(|tile| tile.path)
                    .chain(raster.descriptions.into_iter().skip(1))
            });
            named.chain(snow.clone()).chain(volume.clone()).collect()
        }
        Input::Model { path, .. } => {
            let beside =
                Disk::default().read(path).map(|bytes| files_beside(&bytes)).unwrap_or_default();
            beside.iter().map(|name| path.with_file_name(name)).collect()
        }
    }
}

struct Search {
    out: PathBuf,
    wanted: Wanted,
}

impl Search {
    fn expand(&self, argument: &Path) -> Result<Vec<PathBuf>> {
        let pattern = argument.to_string_lossy();
        if argument.is_dir() {
            return self.folder(argument);
        } else if argument.exists() || !pattern.contains(['*', '?', '[']) {
            return Ok(vec![argument.into()]);
        }
        let mut files = Vec::new();
        for path in glob::glob(&pattern)
            .with_context(|| format!("{pattern} is neither a file nor a glob"))?
        {
            let path = path?;
            if path.is_dir() {
                files.extend(self.folder(&path).unwrap_or_default());
            } else if !path.parent().into_iter().flat_map(Path::ancestors).any(is_baked) {
                files.push(path);
            }
        }
        ensure!(!files.is_empty(), "{pattern} matches no level; check the pattern");
        Ok(files)
    }

    fn folder(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        self.walk(folder, &mut files)?;
        let is_recipe =
            |path: &PathBuf| file_name(path).to_ascii_lowercase().ends_with(RECIPE_SUFFIX);
        let has_recipes = files.iter().any(is_recipe);
        files.retain(|path| match self.wanted {
            Wanted::RecipesOrFiles if !has_recipes => {
                has_extension(path, &HEIGHTMAPS) || is_model(path)
            }
            wanted => is_recipe(path) || (wanted == Wanted::Pack && is_model(path)),
        });
        let wanted = match self.wanted {
            Wanted::Recipes => "",
            Wanted::RecipesOrFiles => ", heightmap or model",
            Wanted::Pack => " or model",
        };
        ensure!(
            !files.is_empty(),
            "{} holds no *{RECIPE_SUFFIX}{wanted}; `snowbake init` writes a level",
            folder.display()
        );
        Ok(files)
    }

    /// Hidden files are passed over, and so are links to folders, which could form a loop.
    fn walk(&self, folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut entries = entries.with_context(|| format!("cannot list {}", folder.display()))?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries.into_iter().filter(|entry| !file_name(&entry.path()).starts_with('.'))
        {
            let path = entry.path();
            if !entry.file_type()?.is_dir() {
                files.push(path);
            } else if fs::canonicalize(&path)? == self.out || is_baked(&path) {
                // Outputs may have been baked in among their recipes, but are never heightmaps.
                let mut inner = Vec::new();
                self.walk(&path, &mut inner)?;
                files.extend(inner.into_iter().filter(|path| has_extension(path, &["json"])));
            } else {
                self.walk(&path, files)?;
            }
        }
        Ok(())
    }
}

fn is_baked(folder: &Path) -> bool {
    folder.join(paths::WORK_FOLDER).is_dir()
}
