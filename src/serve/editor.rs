//! Writes the page's edits into the recipe's files, and takes them back.

use super::handles::{Handle, Handles, Written, number, vector};
use crate::base::syntax::{Node, SourceText, Splice, Value, parse, spliced};
use crate::export::paths::check_name;
use crate::recipe::Input;
use crate::store::replace_file;
use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::DVec3;
use serde::Deserialize;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MOST_UNDONE: usize = 100;
const CHANGED: &str = "has changed since the page last read it, so nothing was written; try again";

#[derive(Deserialize)]
pub struct Edit {
    edition: String,
    handle: usize,
    change: Change,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Change {
    /// By so many metres in the world.
    Move(DVec3),
    /// To so many degrees about Y.
    Turn(f64),
    /// Puts a point after this one.
    Add,
    Remove,
}

/// In the world's coordinates.
#[derive(Deserialize)]
pub struct NewView {
    name: String,
    eye: DVec3,
    target: DVec3,
    fov: f64,
}

struct Done {
    path: PathBuf,
    before: Vec<u8>,
    after: Vec<u8>,
}

pub struct Editor {
    input: Input,
    done: Vec<Done>,
}

impl Editor {
    pub fn new(input: Input) -> Self {
        Self { input, done: Vec::new() }
    }

    pub fn edit(&mut self, handles: &Handles, edit: &Edit) -> Result<()> {
        let handle = handles.list.get(edit.handle).filter(|_| handles.edition == edit.edition);
        let handle = handle.with_context(|| format!("the recipe {CHANGED}"))?;
        if let Some(reason) = handle.lock {
            bail!("{} cannot be changed here. {reason}", handle.owner);
        }
        let (source, splices) = match (edit.change, &handle.written) {
            (Change::Move(by), _) => moved(handle, by)?,
            (Change::Turn(degrees), _) if handle.turn.is_some() => {
                let rotation = vector(handle.object.get("rotate")).with_y(degrees);
                set(&handle.object, "rotate", handle.object.get("rotate"), rotation)?
            }
            (change @ (Change::Add | Change::Remove), &Written::Point(index))
                if handle.is_listed =>
            {
                let points = handle.object.get("points").map_or(&[][..], Node::items);
                let splices = match change {
                    Change::Add => vec![point_after(points, index)],
                    _ if points.len() > 2 => Splice::remove_item(points, index),
                    _ => bail!("{} needs at least two points", handle.owner),
                };
                (points[index].place.source.clone(), splices)
            }
            _ => bail!("{} cannot be changed in that way", handle.owner),
        };
        self.write(&source, splices)
    }

    pub fn add_view(&mut self, view: &NewView) -> Result<()> {
        let Input::Recipe(path) = &self.input else {
            bail!(
                "a view is saved in a recipe, and {} is none; write one",
                self.input.path().display()
            )
        };
        check_name(&view.name).map_err(|error| anyhow!("the view's name {error}"))?;
        let root = parse(&SourceText::file(path, &read(path)?))?;
        ensure!(matches!(root.value, Value::Object(_)), "{} is no recipe; mend it", path.display());
        let [eye, target] = [view.eye, view.target].map(|point| list(&point.to_array()));
        let (name, fov) = (serde_json::to_string(&view.name)?, rounded(view.fov));
        let member = format!(r#"{name}: {{ "eye": {eye}, "target": {target}, "fov": {fov} }}"#);
        let splices = match root.get("views") {
            Some(views @ Node { value: Value::Object(members), .. }) => {
                let is_taken =
                    members.iter().any(|(own, _)| own.to_lowercase() == view.name.to_lowercase());
                ensure!(!is_taken, "there is a view named {name} already; choose another name");
                Splice::add_member(views, &member)
            }
            Some(other) => vec![Splice::replace(other, format!("{{ {member} }}"))],
            None => Splice::add_member(&root, &format!(r#""views": {{ {member} }}"#)),
        };
        self.write(&root.place.source, splices)
    }

    pub fn undo(&mut self) -> Result<()> {
        let Done { path, before, after } = self.done.last().context("there is nothing to undo")?;
        ensure!(
            read(path)? == *after,
            "{} has been saved since that edit, so it was not undone",
            path.display()
        );
        overwrite(path, before)?;
        self.done.pop();
        Ok(())
    }

    /// The splices are of a `source`, which its file must still hold.
    fn write(&mut self, source: &SourceText, splices: Vec<Splice>) -> Result<()> {
        let path = Path::new(&source.name);
        ensure!(source.is_file, "that comes from {}, and is in no file", source.name);
        let before = read(path)?;
        ensure!(SourceText::file(path, &before).text == source.text, "{} {CHANGED}", source.name);
        let after = spliced(&before, splices).with_context(|| {
            format!("{} cannot hold that in its encoding; save it as UTF-8", source.name)
        })?;
        if after != before {
            parse(&SourceText::file(path, &after))
                .context("that would break the file, so nothing was written")?;
            overwrite(path, &after)?;
            self.done.push(Done { path: path.into(), before, after });
            self.done.drain(..self.done.len().saturating_sub(MOST_UNDONE));
        }
        Ok(())
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// A link stays a link, and the file keeps its permissions.
fn overwrite(path: &Path, bytes: &[u8]) -> Result<()> {
    let place = fs::canonicalize(path)?;
    let permissions = fs::metadata(&place)?.permissions();
    ensure!(!permissions.readonly(), "{} is read-only; make it writable", path.display());
    replace_file(&place, |file| Ok(file.write_all(bytes)?))?;
    Ok(fs::set_permissions(place, permissions)?)
}

/// To a millimetre, and never -0.
fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3 + 0.0
}

fn list(values: &[f64]) -> String {
    let numbers: Vec<_> = values.iter().map(|&value| rounded(value).to_string()).collect();
    format!("[{}]", numbers.join(", "))
}

/// The parts of a vector that an `[x, z]` or an `[x, y, z]` holds.
fn parts(value: DVec3, like: &Node) -> Vec<f64> {
    if like.items().len() == 2 { vec![value.x, value.z] } else { value.to_array().into() }
}

type Splices = (Arc<SourceText>, Vec<Splice>);

fn moved(handle: &Handle, by: DVec3) -> Result<Splices> {
    let to = vector(handle.node()) + handle.frame.inverse().transform_vector3(by);
    set(&handle.object, "at", handle.node(), to)
}

/// Rewrites just the numbers of a `node` that differ. If there is none, the `object` gains it under a `key`.
fn set(object: &Node, key: &str, node: Option<&Node>, value: DVec3) -> Result<Splices> {
    ensure!(value.abs().max_element() <= 1e9, "that is too far");
    let Some(node) = node else {
        // The object may have been merged from several files, so it is read again as its own has it.
        let root = parse(&object.place.source)?;
        let written =
            find(&root, object.place.offset).context("that is not written in one place")?;
        ensure!(written.get(key).is_none(), "{} sets `{key}` to null; remove that", object.place);
        let member = format!(r#""{key}": {}"#, list(&value.to_array()));
        return Ok((object.place.source.clone(), Splice::add_member(written, &member)));
    };
    let changed = node.items().iter().zip(parts(value, node));
    let changed = changed.filter(|(item, value)| rounded(number(item)) != rounded(*value));
    let splices = changed.map(|(item, value)| Splice::replace(item, rounded(value).to_string()));
    Ok((node.place.source.clone(), splices.collect()))
}

fn find(node: &Node, offset: u32) -> Option<&Node> {
    let mut inner = node.items().iter().chain(node.members().iter().map(|(_, member)| member));
    if node.place.offset == offset { Some(node) } else { inner.find_map(|own| find(own, offset)) }
}

/// A point halfway to the next, or after the last as far on again.
fn point_after(points: &[Node], index: usize) -> Splice {
    let at = |index: usize| vector(points.get(index));
    let (other, share) =
        if index + 1 < points.len() { (index + 1, 0.5) } else { (index.saturating_sub(1), -1.0) };
    // It has a height only if both have.
    let like =
        [index, other].map(|own| &points[own]).into_iter().min_by_key(|own| own.items().len());
    let point = parts(at(index).lerp(at(other), share), like.unwrap_or(&points[index]));
    Splice::add_item(&points[index], &list(&point))
}
