//! Gathers a level's recipe from its file, the command line and the volume files that they name.

use super::syntax::{Cursor, Node, Place, Source, Value, parse};
use super::{Files, read_as};
use crate::paths::{RECIPE_SUFFIX, check_name};
use anyhow::{Context, Result, anyhow, ensure};
use std::path::{Path, PathBuf};

/// Keys whose bare string stands for `{"path": ...}`.
const PATH_SHORTHANDS: [&[&str]; 3] = [&["heightmap"], &["snow"], &["volume"]];

/// What a level is baked from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    Recipe(PathBuf),
    Heightmap(PathBuf),
}

impl Input {
    pub fn path(&self) -> &Path {
        let (Self::Recipe(path) | Self::Heightmap(path)) = self;
        path
    }

    /// The level's name, unless its recipe gives another.
    pub fn default_name(&self) -> String {
        let file = self.path().file_name().unwrap_or_default().to_string_lossy();
        let stem = file
            .strip_suffix(RECIPE_SUFFIX)
            .or(file.rsplit_once('.').map(|(stem, _)| stem))
            .unwrap_or(&file);
        match self {
            Self::Heightmap(_) => stem.strip_suffix("_height").unwrap_or(stem).into(),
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
        match parse(&Source::option(origin, value)) {
            Ok(node) => Self::at(key, node),
            Err(_) => Self::text(origin, key, value),
        }
    }

    pub fn text(origin: &str, key: &str, value: &str) -> Self {
        Self::at(
            key,
            Node {
                value: Value::Text(value.into()),
                place: Place::new(&Source::option(origin, ""), 0),
            },
        )
    }

    fn at(key: &str, node: Node) -> Self {
        Self(expand_shorthands(key.rsplit('.').fold(node, Node::under)))
    }
}

/// A level's keys, merged into one tree in which every list of edits is spelt out.
pub struct Recipe {
    pub name: String,
    pub(super) root: Node,
}

impl Recipe {
    pub fn assemble(input: &Input, settings: &[Setting], files: &dyn Files) -> Result<Self> {
        let path = input.path();
        let mut root = match input {
            Input::Recipe(_) => {
                let bytes =
                    files.read(path).map_err(|error| anyhow!("{} {error:#}", path.display()))?;
                expand_shorthands(parse_file(path, &bytes)?)
            }
            Input::Heightmap(_) => {
                Setting::text(&path.display().to_string(), "heightmap", &path.to_string_lossy()).0
            }
        };
        ensure!(
            matches!(root.value, Value::Object(_)),
            "{}: a recipe must be an object, such as {{\"heightmap\": \"height.png\"}}",
            root.place
        );
        settings.iter().for_each(|setting| root.merge(setting.0.clone()));

        let at = Cursor::root(&root).key("volume");
        if at.node().is_some_and(|volume| volume.get("path").is_some()) {
            at.decode::<super::values::FileKeys>()?;
            let edits = read_as(&at, files, |path, bytes| Ok(parse_file(path, bytes)))??;
            root.remove("volume");
            root.merge(edits.under("volume"));
        }

        let at = Cursor::root(&root).key("name");
        let name = if at.node().is_some() { at.decode()? } else { input.default_name() };
        check_name(&name).map_err(|error| at.error(format_args!("{error}; set another `name`")))?;
        Ok(Self { name, root })
    }
}

fn parse_file(path: &Path, bytes: &[u8]) -> Result<Node> {
    let text = String::from_utf8(bytes.to_vec())
        .with_context(|| format!("{} is not text; save it as UTF-8", path.display()))?;
    parse(&Source::file(path, text))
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
