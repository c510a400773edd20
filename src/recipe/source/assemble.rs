//! Gathers a level's recipe from its file, those that it extends, and the command line.

use super::params::Params;
use super::{graphs, includes};
use crate::base::syntax::values::{FileKeys, Integer, PathOr};
use crate::base::syntax::{Cursor, Node, Place, SourceText, Value, parse};
use crate::export::manifest::VERSION;
use crate::export::paths::{RECIPE_SUFFIX, check_name};
use crate::recipe::{Files, MAX_NESTING, read_json};
use anyhow::{Result, anyhow, ensure};
use std::path::{Path, PathBuf};

/// Keys whose bare string stands for `{"path": ...}`, so that other keys can merge in beside it.
const PATH_SHORTHANDS: [&[&str]; 5] =
    [&["heightmap"], &["heightmap", "colormap"], &["snow"], &["model"], &["sprites", "overlay"]];

/// What a level is baked from. A `prefix` tells a bare file's level from others of its name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    Recipe(PathBuf),
    /// With the companions that lie beside it.
    Heightmap {
        path: PathBuf,
        snow: Option<PathBuf>,
        volume: Option<PathBuf>,
        prefix: String,
    },
    Model {
        path: PathBuf,
        prefix: String,
    },
}

impl Input {
    pub fn path(&self) -> &Path {
        let (Self::Recipe(path) | Self::Heightmap { path, .. } | Self::Model { path, .. }) = self;
        path
    }

    /// The level's name, unless its recipe gives another.
    pub fn default_name(&self) -> String {
        let file = self.path().file_name().unwrap_or_default().to_string_lossy();
        let is_recipe = file.to_ascii_lowercase().ends_with(RECIPE_SUFFIX);
        let stem = &file[..if is_recipe {
            file.len() - RECIPE_SUFFIX.len()
        } else {
            file.rfind('.').unwrap_or(file.len())
        }];
        match self {
            Self::Heightmap { prefix, .. } => {
                format!("{prefix}{}", stem.strip_suffix("_height").unwrap_or(stem))
            }
            Self::Model { prefix, .. } => format!("{prefix}{stem}"),
            Self::Recipe(_) => stem.into(),
        }
    }
}

/// A key set from outside the recipe.
#[derive(Clone, Debug)]
pub struct Setting(Node);

impl Setting {
    /// Sets the dotted `key` to `value`, which is JSON or else a string. Errors name `origin`.
    pub fn new(origin: &str, key: &str, value: &str) -> Self {
        match parse(&SourceText::option(origin, value)) {
            Ok(node) => Self::at(key, node),
            Err(_) => Self::text(origin, key, value),
        }
    }

    pub fn text(origin: &str, key: &str, value: &str) -> Self {
        Self::at(
            key,
            Node {
                value: Value::Text(value.into()),
                place: Place::new(&SourceText::option(origin, ""), 0),
            },
        )
    }

    /// Keys past any that a recipe can have stay joined, which keeps the tree shallow.
    fn at(key: &str, node: Node) -> Self {
        let keys: Vec<&str> = key.splitn(4 * MAX_NESTING, '.').collect();
        Self(expand_shorthands(keys.into_iter().rev().fold(node, Node::under)))
    }
}

/// A level's keys, merged into one tree in which every list of edits is expanded.
pub struct Recipe {
    pub name: String,
    pub root: Node,
    /// Whether other levels are baked with it.
    pub is_in_batch: bool,
}

impl Recipe {
    /// Later ones win: `defaults`, what the input extends, the input, `settings`.
    pub fn assemble(
        input: &Input,
        defaults: Option<&Path>,
        settings: &[Setting],
        files: &dyn Files,
    ) -> Result<Self> {
        let path = input.path();
        let bare = |key, path: &Path| {
            Setting::text(&path.display().to_string(), key, &path.to_string_lossy()).0
        };
        let read = |path: &Path| {
            parse(&SourceText::file(
                path,
                &files.read(path).map_err(|error| anyhow!("{} {error:#}", path.display()))?,
            ))
        };
        let mut own = match input {
            Input::Recipe(_) => read(path)?,
            Input::Model { .. } => bare("model", path),
            Input::Heightmap { snow, volume, .. } => {
                let mut keys = bare("heightmap", path);
                [("snow", snow), ("volume", volume)]
                    .into_iter()
                    .filter_map(|(key, path)| Some(bare(key, path.as_ref()?)))
                    .for_each(|companion| keys.merge(companion));
                keys
            }
        };
        if let Some(parent) = settings.iter().rev().find_map(|setting| setting.0.get("extends")) {
            own.merge(parent.clone().under("extends"));
        }
        let defaults = defaults
            .map(|path| inherit(read(path)?, None, &mut vec![files.identity(path)], files))
            .transpose()?;
        let mut root = inherit(own, defaults, &mut vec![files.identity(path)], files)?;
        for setting in settings {
            root.apply(setting.0.clone())?;
        }
        root.remove("extends");
        // A batch may give the keys of its models to all its levels.
        let is_terrain = root.get("heightmap").is_some() || root.get("volume").is_some();
        if is_terrain
            && root
                .get("model")
                .is_some_and(|model| !model.members().is_empty() && model.get("path").is_none())
        {
            root.remove("model");
        }
        check_version(&root)?;
        expand_volumes(&mut root, files)?;
        graphs::expand_scatter(&mut root, files)?;

        let at = Cursor::root(&root).key("name");
        let name = if at.node().is_some() { at.decode()? } else { input.default_name() };
        check_name(&name).map_err(|error| at.error(format_args!("{error}; set another `name`")))?;
        Ok(Self { name, root, is_in_batch: false })
    }

    /// The file of its `model`, if it has one.
    pub fn model(&self) -> Option<PathBuf> {
        Cursor::root(&self.root).key("model").file().ok()
    }
}

/// Fills in the parameters and the files of `volume`, `water`, `roads`, `tracks` and `structures`.
fn expand_volumes(root: &mut Node, files: &dyn Files) -> Result<()> {
    let params = Params::default().with(root.get("params"));
    root.get_mut("volume")
        .map_or(Ok(()), |volume| includes::expand(volume, "volume", files, &params))?;
    for key in ["water", "roads", "tracks"] {
        root.get_mut(key).map_or(Ok(()), |list| params.fill(list, key))?;
    }
    let Some(Node { value: Value::Object(structures), .. }) = root.get_mut("structures") else {
        return Ok(());
    };
    for (name, structure) in structures {
        let path = format!("structures.{}", name.escape_debug());
        // Its own parameters may use the recipe's.
        structure
            .get_mut("params")
            .map_or(Ok(()), |own| params.fill(own, &format!("{path}.params")))?;
        let params = params.with(structure.get("params"));
        params.fill(structure, &path)?;
        if let Some(volume) = structure.get_mut("volume") {
            includes::expand(volume, &format!("{path}.volume"), files, &params)?;
        }
    }
    Ok(())
}

/// Lays one file's keys over those that it extends, or else over `defaults`. `chain` holds it and the files that extend it.
fn inherit(
    own: Node,
    defaults: Option<Node>,
    chain: &mut Vec<PathBuf>,
    files: &dyn Files,
) -> Result<Node> {
    ensure!(
        matches!(own.value, Value::Object(_)),
        "{}: a recipe must be an object, such as {{\"heightmap\": \"height.png\"}}",
        own.place
    );
    check_version(&own)?;
    let at = Cursor::root(&own).key("extends");
    let parent = if at.node().is_some_and(|node| !matches!(node.value, Value::Null)) {
        at.decode::<PathOr<FileKeys>>()?;
        let parent = files.identity(&at.file()?);
        if chain.contains(&parent) {
            return Err(at.error(format_args!(
                "names {}, which makes a cycle; remove one `extends`",
                at.file()?.display()
            )));
        } else if chain.len() > MAX_NESTING {
            return Err(
                at.error(format_args!("makes a chain of over {MAX_NESTING} files; merge some"))
            );
        }
        chain.push(parent);
        Some(inherit(read_json(&at, files)?, defaults, chain, files)?)
    } else {
        defaults
    };
    let mut merged =
        parent.unwrap_or_else(|| Node { value: Value::Null, place: own.place.clone() });
    merged.remove("name");
    merged.merge(expand_shorthands(own));
    merged.remove("$schema");
    Ok(merged)
}

/// Comes before the other keys, which a newer format may have changed.
fn check_version(root: &Node) -> Result<()> {
    let at = Cursor::root(root).key("version");
    match at.if_given(Cursor::decode::<Integer<1, { u32::MAX as u64 }>>)? {
        Some(Integer(version)) if version > VERSION as usize => Err(at.error(format_args!(
            "is {version}, but this snowbake reads recipes up to version {VERSION}; upgrade it"
        ))),
        _ => Ok(()),
    }
}

fn expand_shorthands(mut root: Node) -> Node {
    for keys in PATH_SHORTHANDS {
        let node = keys.iter().try_fold(&mut root, |node, key| node.get_mut(key));
        if let Some(node) = node.filter(|node| node.text().is_some()) {
            *node = node.clone().under("path");
        }
    }
    root
}
