//! One hash of everything that decides a level's outputs, and of nothing else.

use super::declared::Declared;
use crate::base::syntax::values::{LABELLED, TILED};
use crate::base::syntax::{Cursor, Node, Value};
use crate::export::manifest::hash_text;
use crate::read::gltf::files_beside;
use crate::read::heights::meaning_of_name;
use crate::recipe::ground::tiles::{self, Arrangement, Names};
use crate::recipe::scatter::label;
use crate::recipe::{Files, Recipe, read_as, sidecars};
use anyhow::Result;
use blake3::Hasher;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

impl Recipe {
    /// Whether it is a region of a world in tiles. Its digest then holds just the tiles that were read, and
    /// must wait until it has been lowered.
    pub fn reads_in_part(&self, files: &dyn Files) -> bool {
        let at = Cursor::root(&self.root);
        let heightmap = at.key("heightmap");
        let splat = heightmap.key("splat");
        let sections =
            [at.key("snow"), heightmap.key("colormap"), heightmap.clone(), splat.clone()];
        let is_tiled = |section: Cursor| {
            section.node().is_some_and(|node| node.items().is_empty())
                && tiles::find(&section, files).is_ok_and(|names| names.is_some())
        };
        at.key("mesh").key("region").node().is_some()
            && sections.into_iter().chain(splat.items()).any(is_tiled)
    }

    /// Files count by their contents, so the digest is the same from any folder. Comments, spacing
    /// and the order of keys do not count.
    pub fn digest(&self, files: &dyn Files) -> Result<String> {
        let mut hasher = Hasher::new();
        feed(&mut hasher, b'v', env!("SNOWBAKE_FINGERPRINT").as_bytes());
        feed(&mut hasher, b'n', self.name.as_bytes());
        let inputs = Inputs { files, is_partial: self.reads_in_part(files) };
        feed_tree(&mut hasher, &Cursor::root(&self.root), &Declared::root(), &inputs)?;
        Ok(hash_text(&hasher))
    }
}

struct Inputs<'a> {
    files: &'a dyn Files,
    is_partial: bool,
}

/// The tag and length keep one value from running into the next.
fn feed(hasher: &mut Hasher, tag: u8, bytes: &[u8]) {
    hasher.update(&[tag]).update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
}

/// A string that is declared to name a file stands for the file's contents.
fn feed_tree(hasher: &mut Hasher, at: &Cursor, declared: &Declared, inputs: &Inputs) -> Result<()> {
    let files = inputs.files;
    let Some(node @ Node { value, .. }) = at.node() else { return Ok(()) };
    let is_path = node.items().first().unwrap_or(node).text().is_some();
    if is_path
        && declared.file() == Some(TILED)
        && let Some(names) = tiles::find(at, files)?
    {
        return feed_tiles(hasher, at, &names, inputs);
    }
    match value {
        Value::Null => feed(hasher, b'0', &[]),
        Value::Bool(value) => feed(hasher, b'b', &[u8::from(*value)]),
        Value::Number(value) => feed(hasher, b'#', &value.to_le_bytes()),
        Value::Text(text) => match declared.file() {
            None => feed(hasher, b't', text.as_bytes()),
            Some(counted) => {
                if counted == LABELLED {
                    feed(hasher, b't', label(text).as_bytes());
                }
                read_as(at, files, |path, bytes| feed_file(hasher, path, bytes, files))?;
            }
        },
        Value::List(items) => {
            feed(hasher, b'[', &(items.len() as u64).to_le_bytes());
            let declared = declared.items();
            at.items().try_for_each(|item| feed_tree(hasher, &item, &declared, inputs))?;
        }
        Value::Object(members) => {
            let mut keys: Vec<&str> = members.iter().map(|(key, _)| &**key).collect();
            keys.sort_unstable();
            feed(hasher, b'{', &(keys.len() as u64).to_le_bytes());
            for key in keys {
                feed(hasher, b'k', key.as_bytes());
                feed_tree(hasher, &at.key(key), &declared.key(key), inputs)?;
            }
        }
    }
    Ok(())
}

fn feed_tiles(
    hasher: &mut Hasher,
    at: &Cursor,
    names: &Names,
    &Inputs { files, is_partial }: &Inputs,
) -> Result<()> {
    let mut paths: Vec<&PathBuf> = names.tiles.iter().map(|tile| &tile.path).collect();
    match &names.arrangement {
        Arrangement::Nothing => {}
        Arrangement::Numbered { cells, .. } => feed(hasher, b'g', bytemuck::cast_slice(cells)),
        Arrangement::Virtual(raster) => paths.extend(&raster.descriptions),
    }
    let hash = |&path: &&PathBuf| {
        let mut own = Hasher::new();
        if !is_partial || files.has_read(path) {
            let fed = files.read(path).and_then(|bytes| feed_file(&mut own, path, &bytes, files));
            fed.map_err(|error| {
                at.error(format_args!("names {}, which {error:#}", path.display()))
            })?;
        }
        Ok(own.finalize())
    };
    for hash in paths.par_iter().map(hash).collect::<Vec<Result<_>>>() {
        feed(hasher, b'h', hash?.as_bytes());
    }
    Ok(())
}

fn feed_file(hasher: &mut Hasher, path: &Path, bytes: &[u8], files: &dyn Files) -> Result<()> {
    feed(hasher, b'f', bytes);
    feed(hasher, b'/', meaning_of_name(path).as_bytes());
    for (role, sidecar) in sidecars(path, bytes, files)?.iter() {
        feed(hasher, b'r', &[role as u8]);
        feed(hasher, b'+', sidecar);
    }
    // A missing one is an error only for a stage that needs it.
    for beside in files_beside(bytes).iter().map(|name| files.read(&path.with_file_name(name))) {
        feed(hasher, b'+', &beside.unwrap_or_default());
    }
    Ok(())
}
