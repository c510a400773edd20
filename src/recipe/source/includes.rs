//! Replaces the names of volume files with the edits in them, and parameters with their values.
//!
//! The lists are first counted, each file once, so that a runaway volume is refused before any of
//! it is made.

use super::params::Params;
use crate::base::syntax::values::{Deferred, FileKeys, PathOr};
use crate::base::syntax::{Cursor, Node, Value};
use crate::recipe::{Files, MAX_NESTING, read_json};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;

const OPERATIONS: [&str; 4] = ["add", "subtract", "intersect", "paint"];
/// Shapes, after repeats.
const MAX_EDITS: f64 = 100_000.0;
/// Points of tubes and prisms, after repeats.
const MAX_POINTS: f64 = 400_000.0;

#[derive(Clone, Copy, Default)]
struct Size {
    edits: f64,
    points: f64,
    /// Groups within groups.
    depth: usize,
}

struct Includes<'a> {
    files: &'a dyn Files,
    params: &'a Params,
    counted: BTreeMap<PathBuf, (Node, Size)>,
    /// The files being counted, outermost first.
    open: Vec<PathBuf>,
}

/// Errors call the list by `path`.
pub fn expand(list: &mut Node, path: &str, files: &dyn Files, params: &Params) -> Result<()> {
    params.fill(list, path)?;
    let mut includes = Includes { files, params, counted: BTreeMap::new(), open: Vec::new() };
    includes.count(&Cursor::named(list, path), 0)?;
    includes.expand(list)
}

fn names_a_file(list: &Node) -> bool {
    list.text().is_some() || list.get("path").is_some()
}

impl Includes<'_> {
    fn count(&mut self, at: &Cursor, depth: usize) -> Result<Size> {
        let too_deep =
            || at.error(format_args!("is nested over {MAX_NESTING} groups deep; flatten it"));
        if depth > MAX_NESTING {
            return Err(too_deep());
        }
        if !at.node().is_some_and(names_a_file) {
            return self.count_list(at, depth);
        }
        at.decode::<PathOr<FileKeys>>()?;
        let file = self.files.identity(&at.file()?);
        if self.open.contains(&file) {
            return Err(at.error(format_args!(
                "names {}, which makes a cycle; a group cannot hold itself",
                at.file()?.display()
            )));
        }
        if !self.counted.contains_key(&file) {
            let mut list = read_json(at, self.files)?;
            self.params.fill(&mut list, at.path())?;
            self.open.push(file.clone());
            let size = self.count_list(&Cursor::named(&list, at.path()), depth)?;
            self.open.pop();
            self.counted.insert(file.clone(), (list, size));
        }
        Some(self.counted[&file].1)
            .filter(|size| depth + size.depth <= MAX_NESTING)
            .ok_or_else(too_deep)
    }

    fn count_list(&mut self, at: &Cursor, depth: usize) -> Result<Size> {
        at.decode::<Vec<Deferred<()>>>()?;
        let mut total = Size::default();
        for (index, edit) in at.node().map_or(&[][..], Node::items).iter().enumerate() {
            let mut size = Size { edits: 1.0, ..Size::default() };
            for (key, shape) in OPERATIONS.iter().filter_map(|key| Some((key, edit.get(key)?))) {
                if shape.get("group").is_some() {
                    let inner = self.count(&at.item(index).key(key).key("group"), depth + 1)?;
                    size = Size {
                        edits: size.edits.max(inner.edits),
                        points: size.points + inner.points,
                        depth: size.depth.max(inner.depth + 1),
                    };
                }
                let lists = [("tube", "points"), ("prism", "outline")]
                    .map(|(kind, key)| shape.get(kind)?.get(key));
                size.points +=
                    lists.iter().flatten().map(|list| list.items().len() as f64).sum::<f64>();
            }
            let copies = match edit.get("repeat").and_then(|repeat| repeat.get("count")) {
                Some(Node { value: Value::Number(count), .. }) => count.max(1.0),
                _ => 1.0,
            };
            total = Size {
                edits: total.edits + size.edits * copies,
                points: total.points + size.points * copies,
                depth: total.depth.max(size.depth),
            };
            for (count, limit, what) in [
                (total.edits, MAX_EDITS, "edits"),
                (total.points, MAX_POINTS, "points of tubes and prisms"),
            ] {
                if count > limit {
                    return Err(at.item(index).error(format_args!(
                        "takes the volume past {limit} {what}, repeats included; use fewer"
                    )));
                }
            }
        }
        Ok(total)
    }

    fn expand(&self, list: &mut Node) -> Result<()> {
        if names_a_file(list) {
            let path = Cursor::root(list).file()?;
            let counted = self.counted.get(&self.files.identity(&path));
            *list = counted
                .ok_or_else(|| {
                    Cursor::root(list).error("names a file that moved during the bake; bake again")
                })?
                .0
                .clone();
        }
        let Value::List(edits) = &mut list.value else { return Ok(()) };
        for edit in edits {
            for key in OPERATIONS {
                if let Some(group) = edit.get_mut(key).and_then(|shape| shape.get_mut("group")) {
                    self.expand(group)?;
                }
            }
        }
        Ok(())
    }
}
