use super::decode::Mismatch;
use super::{Node, Value};
use anyhow::{Error, Result, anyhow};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A key of the recipe, for errors to point at. An absent key points at the object that lacks it.
#[derive(Clone)]
pub struct Cursor<'a> {
    nearest: &'a Node,
    is_present: bool,
    /// Such as `volume[1].subtract`.
    path: String,
}

/// Where a key was written. It outlives the recipe, so that a later stage can point an error at the key.
#[derive(Clone)]
pub struct Origin {
    place: super::Place,
    pub path: String,
}

impl Origin {
    /// `message` carries on from the key's name, as in "must be above 0".
    pub fn error(&self, message: impl Display) -> Error {
        let subject = if self.path.is_empty() { "the recipe" } else { &self.path };
        anyhow!("{}: {subject} {message}", self.place)
    }
}

impl<'a> Cursor<'a> {
    pub fn root(node: &'a Node) -> Self {
        Self { nearest: node, is_present: true, path: String::new() }
    }

    /// A node that errors call by `path`.
    pub fn named(node: &'a Node, path: &str) -> Self {
        Self { nearest: node, is_present: true, path: path.into() }
    }

    pub fn place(&self) -> super::Place {
        self.nearest.place.clone()
    }

    pub fn node(&self) -> Option<&'a Node> {
        self.is_present.then_some(self.nearest)
    }

    /// What `read` makes of the key, if it is there.
    pub fn if_given<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.is_present.then(|| read(self)).transpose()
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    fn step(&self, child: Option<&'a Node>, path: String) -> Self {
        Self { nearest: child.unwrap_or(self.nearest), is_present: child.is_some(), path }
    }

    pub fn key(&self, key: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        self.step(
            self.node().and_then(|node| node.get(key)),
            format!("{}{dot}{}", self.path, key.escape_debug()),
        )
    }

    pub fn item(&self, index: usize) -> Self {
        self.step(
            self.node().and_then(|node| node.items().get(index)),
            format!("{}[{index}]", self.path),
        )
    }

    pub fn items(&self) -> impl Iterator<Item = Self> {
        (0..self.node().map_or(0, |node| node.items().len())).map(|index| self.item(index))
    }

    pub fn origin(&self) -> Origin {
        Origin { place: self.place(), path: self.path.clone() }
    }

    /// As [`Origin::error`].
    pub fn error(&self, message: impl Display) -> Error {
        self.origin().error(message)
    }

    /// The file that this string, or this object's `path`, names.
    pub fn file(&self) -> Result<PathBuf> {
        let node = self.node().map(|node| node.get("path").unwrap_or(node));
        node.and_then(file_named_by).ok_or_else(|| self.error("needs the path of a file"))
    }

    pub fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        let node = self.node().ok_or_else(|| self.error("is missing"))?;
        serde_path_to_error::deserialize(node).map_err(|error| {
            let at = error.path().iter().fold(self.clone(), |at, segment| match segment {
                Segment::Seq { index } => at.item(*index),
                Segment::Map { key } | Segment::Enum { variant: key } => at.key(key),
                Segment::Unknown => at,
            });
            match error.into_inner() {
                Mismatch::Value(message) => at.error(message),
                Mismatch::Key(message) => {
                    anyhow!("{}: {} {message}", at.nearest.place.of_key(), at.path)
                }
            }
        })
    }
}

/// Paths in a file are relative to that file, and may use either slash.
fn file_named_by(node: &Node) -> Option<PathBuf> {
    let source = &node.place.source;
    match &node.value {
        Value::Text(text) if text.is_empty() => None,
        Value::Text(text) if source.is_file => Some(source.folder.join(super::text::path(text))),
        Value::Text(text) => Some(Path::new(&**text).to_owned()),
        _ => None,
    }
}
