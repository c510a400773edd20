//! One hash of everything that decides a level's outputs, and of nothing else.

use super::declared::Declared;
use super::raster_file::sidecars;
use super::scatter::label;
use super::{Files, Recipe, read_as};
use crate::formats::gltf::files_beside;
use crate::formats::heights::meaning_of_name;
use crate::formats::manifest::hash_text;
use crate::syntax::values::LABELLED;
use crate::syntax::{Cursor, Node, Value};
use anyhow::Result;
use blake3::Hasher;

impl Recipe {
    /// Files count by their contents, so the digest is the same from any folder. Comments, spacing
    /// and the order of keys do not count.
    pub fn digest(&self, files: &dyn Files) -> Result<String> {
        let mut hasher = Hasher::new();
        feed(&mut hasher, b'v', env!("SNOWBAKE_FINGERPRINT").as_bytes());
        feed(&mut hasher, b'n', self.name.as_bytes());
        feed_tree(&mut hasher, &Cursor::root(&self.root), &Declared::root(), files)?;
        Ok(hash_text(&hasher))
    }
}

/// The tag and length keep one value from running into the next.
fn feed(hasher: &mut Hasher, tag: u8, bytes: &[u8]) {
    hasher.update(&[tag]).update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
}

/// A string that is declared to name a file stands for the file's contents.
fn feed_tree(
    hasher: &mut Hasher,
    at: &Cursor,
    declared: &Declared,
    files: &dyn Files,
) -> Result<()> {
    let Some(Node { value, .. }) = at.node() else { return Ok(()) };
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
                feed_file(hasher, at, files)?;
            }
        },
        Value::List(items) => {
            feed(hasher, b'[', &(items.len() as u64).to_le_bytes());
            let declared = declared.items();
            at.items().try_for_each(|item| feed_tree(hasher, &item, &declared, files))?;
        }
        Value::Object(members) => {
            let mut keys: Vec<&str> = members.iter().map(|(key, _)| &**key).collect();
            keys.sort_unstable();
            feed(hasher, b'{', &(keys.len() as u64).to_le_bytes());
            for key in keys {
                feed(hasher, b'k', key.as_bytes());
                feed_tree(hasher, &at.key(key), &declared.key(key), files)?;
            }
        }
    }
    Ok(())
}

fn feed_file(hasher: &mut Hasher, at: &Cursor, files: &dyn Files) -> Result<()> {
    read_as(at, files, |path, bytes| {
        feed(hasher, b'f', bytes);
        feed(hasher, b'/', meaning_of_name(path).as_bytes());
        for (role, sidecar) in sidecars(path, bytes, files)?.iter() {
            feed(hasher, b'r', &[role as u8]);
            feed(hasher, b'+', sidecar);
        }
        // A missing one is an error only for a stage that needs it.
        for beside in files_beside(bytes).iter().map(|name| files.read(&path.with_file_name(name)))
        {
            feed(hasher, b'+', &beside.unwrap_or_default());
        }
        Ok(())
    })
}
