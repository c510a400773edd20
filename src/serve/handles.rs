//! The places in a recipe that can be dragged.

use crate::base::memo::Key;
use crate::base::syntax::{Node, Value};
use crate::terrain::level::Level;
use glam::{DMat4, DQuat, DVec3, EulerRot, Vec3Swizzles};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A recipe may have 100,000 edits, and the page could not use so many.
const MOST: usize = 5000;
/// Metres over the ground of a view's `[x, z]`.
const EYE_HEIGHT: f64 = 1.7;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Structure,
    Road,
    Water,
    Area,
    Spline,
    Edit,
    View,
}

/// Where a handle's position is written.
pub enum Written {
    /// As a member of an object, which may lack it.
    Member(&'static str),
    /// As an item of the object's `points`.
    Point(usize),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Handle {
    pub kind: Kind,
    /// The name of what it belongs to. The handles of one owner are joined by a line.
    pub owner: String,
    /// The number of the owner's first handle.
    line: usize,
    /// Whether the user gave that name.
    is_named: bool,
    /// From the level's origin.
    position: DVec3,
    has_height: bool,
    /// Whether it keeps to the ground as it moves.
    is_grounded: bool,
    /// Degrees about Y, if it can be turned.
    pub turn: Option<f64>,
    /// Whether points can be added beside it, and it removed.
    pub is_listed: bool,
    /// Why it cannot be dragged, if it cannot.
    pub lock: Option<&'static str>,
    #[serde(skip)]
    pub object: Arc<Node>,
    #[serde(skip)]
    pub written: Written,
    /// From its own coordinates to the world's.
    #[serde(skip)]
    pub frame: DMat4,
}

#[derive(Default, Serialize)]
pub struct Handles {
    /// It differs whenever the list may.
    pub edition: String,
    pub list: Vec<Handle>,
}

impl Handle {
    pub fn node(&self) -> Option<&Node> {
        match self.written {
            Written::Member(key) => self.object.get(key),
            Written::Point(index) => self.object.get("points")?.items().get(index),
        }
    }
}

pub fn number(node: &Node) -> f64 {
    if let Value::Number(number) = node.value { number } else { 0.0 }
}

/// An `[x, z]` has a Y of 0.
pub fn vector(node: Option<&Node>) -> DVec3 {
    match node.map_or(&[][..], Node::items) {
        [x, z] => DVec3::new(number(x), 0.0, number(z)),
        [x, y, z] => DVec3::new(number(x), number(y), number(z)),
        _ => DVec3::ZERO,
    }
}

fn is_set(object: &Node, key: &str) -> bool {
    matches!(object.get(key), Some(Node { value: Value::Bool(true), .. }))
}

/// Those of some keys that an object has.
fn given(object: &Node, keys: [&'static str; 2]) -> Vec<&'static str> {
    keys.into_iter().filter(|key| object.get(key).is_some()).collect()
}

/// Tells one written value from every other.
fn identity(node: &Node) -> (&str, u32) {
    (&node.place.source.name, node.place.offset)
}

/// Each node of a tree, with its key if it has one.
fn walk<'a>(key: &'a str, node: &'a Node, visit: &mut impl FnMut(&'a str, &'a Node)) {
    visit(key, node);
    node.items().iter().for_each(|item| walk("", item, visit));
    node.members().iter().for_each(|(key, member)| walk(key, member, visit));
}

/// What the handles of one thing share.
#[derive(Clone)]
struct Owner {
    kind: Kind,
    name: String,
    is_named: bool,
    frame: DMat4,
    is_grounded: bool,
    is_repeated: bool,
}

impl Owner {
    fn new(kind: Kind, name: Option<&str>, path: String) -> Self {
        let (is_named, name) = (name.is_some(), name.map_or(path, String::from));
        Self {
            kind,
            name,
            is_named,
            frame: DMat4::IDENTITY,
            is_grounded: false,
            is_repeated: false,
        }
    }
}

struct Finder<'a> {
    level: &'a Level,
    /// Every value under a `params`.
    parameters: BTreeSet<(&'a str, u32)>,
    list: Vec<Handle>,
}

impl Handles {
    /// `root` is the recipe, with its files and parameters filled in.
    pub fn of(root: &Node, level: &Level) -> Self {
        let mut parameters = BTreeSet::new();
        let mut texts = BTreeMap::new();
        walk("", root, &mut |key, node| {
            texts.entry(&node.place.source.name).or_insert(&node.place.source.text);
            if key == "params" {
                walk("", node, &mut |_, node| parameters.extend([identity(node)]));
            }
        });
        let mut finder = Finder { level, parameters, list: Vec::new() };
        finder.recipe(root);
        let mut list = finder.list;
        let key = |own: &Handle| own.node().map(identity).map(|(name, at)| (name.to_owned(), at));
        let mut uses = BTreeMap::new();
        list.iter().filter_map(key).for_each(|key| *uses.entry(key).or_insert(0) += 1);
        for handle in list.iter_mut().filter(|own| key(own).is_some_and(|key| uses[&key] > 1)) {
            handle.lock.get_or_insert("It is in a file that is used more than once.");
        }
        Self { edition: Key::of(&texts).to_string(), list }
    }
}

impl Finder<'_> {
    fn recipe(&mut self, root: &Node) {
        let members = |key| root.get(key).map_or(&[][..], Node::members);
        for (name, structure) in members("structures") {
            let owner = Owner::new(Kind::Structure, Some(name), String::new());
            let owner = Owner { is_grounded: is_set(structure, "on_ground"), ..owner };
            // Y comes before Z, so a turn about it is one about the vertical only without that.
            let rotation = vector(structure.get("rotate"));
            let can_turn = rotation.z == 0.0
                && structure.get("face").is_none()
                && self.lock(structure, "rotate").is_none();
            self.members(&owner, structure, &["at"], can_turn.then_some(rotation.y));
        }
        for (name, view) in members("views") {
            let owner = Owner::new(Kind::View, Some(name), String::new());
            let is_named = view.get("target").is_some_and(|own| own.text().is_some());
            self.members(&owner, view, if is_named { &["eye"] } else { &["eye", "target"] }, None);
        }
        for (name, water) in members("water") {
            let owner = Owner::new(Kind::Water, Some(name), String::new());
            for (_, keys) in water.members() {
                self.members(&owner, keys, &given(keys, ["at", "from"]), None);
                self.points(&owner, keys);
            }
        }
        if let Some(area) = root.get("play_area") {
            self.members(
                &Owner::new(Kind::Area, None, "play_area".into()),
                area,
                &given(area, ["min", "max"]),
                None,
            );
        }
        for (number, road) in root.get("roads").map_or(&[][..], Node::items).iter().enumerate() {
            let name = road.get("name").and_then(Node::text);
            self.points(&Owner::new(Kind::Road, name, format!("roads[{number}]")), road);
        }
        for (number, track) in root.get("tracks").map_or(&[][..], Node::items).iter().enumerate() {
            self.points(&Owner::new(Kind::Spline, None, format!("tracks[{number}]")), track);
        }
        for (name, steps) in members("scatter") {
            let owner = Owner::new(Kind::Spline, None, format!("scatter.{name}"));
            walk("", steps, &mut |key, node| {
                if key == "spline" {
                    self.points(&owner, node);
                }
            });
        }
        self.edits(root.get("volume"), &Owner::new(Kind::Edit, None, "volume".into()));
    }

    fn edits(&mut self, list: Option<&Node>, group: &Owner) {
        for (index, edit) in list.map_or(&[][..], Node::items).iter().take(MOST).enumerate() {
            let name = edit.get("name").and_then(Node::text);
            let mut owner = Owner {
                frame: group.frame,
                is_grounded: is_set(edit, "on_ground"),
                is_repeated: group.is_repeated || edit.get("repeat").is_some(),
                ..Owner::new(Kind::Edit, name, format!("{}[{index}]", group.name))
            };
            let shape = |key| edit.members().iter().find_map(|(_, operation)| operation.get(key));
            if edit.get("at").is_some() {
                self.members(&owner, edit, &["at"], None);
            }
            let [x, y, z] = vector(edit.get("rotate")).map(f64::to_radians).to_array();
            owner.frame *= DMat4::from_scale_rotation_translation(
                DVec3::splat(edit.get("scale").map_or(1.0, number)),
                DQuat::from_euler(EulerRot::XYZEx, x, y, z),
                vector(edit.get("at")),
            );
            shape("tube").into_iter().for_each(|tube| self.points(&owner, tube));
            if owner.is_grounded {
                owner.frame.w_axis.y += self.ground(owner.frame.w_axis.truncate());
            }
            self.edits(shape("group"), &owner);
        }
    }

    /// Why a member of an object cannot be rewritten where it is used, if it cannot.
    fn lock(&self, object: &Node, key: &str) -> Option<&'static str> {
        let node = object.get(key).unwrap_or(object);
        let mut is_parameter =
            object.get(key).is_some() && node.written_key().as_deref() != Some(key);
        if let Some(list) = object.get(key) {
            walk("", list, &mut |_, inner| {
                is_parameter |= !std::ptr::eq(inner, list) && inner.written_key().is_some();
            });
        }
        if !node.place.source.is_file {
            Some("It comes from --set.")
        } else if is_parameter || self.parameters.contains(&identity(node)) {
            Some("It comes from a parameter.")
        } else {
            None
        }
    }

    fn members(&mut self, owner: &Owner, object: &Node, keys: &[&'static str], turn: Option<f64>) {
        let line = self.list.len();
        for &key in keys {
            let lock = self.lock(object, key);
            let handle =
                self.handle(owner, &object.clone().into(), Written::Member(key), lock, line);
            self.list.extend(handle.map(|handle| Handle { turn, ..handle }));
        }
    }

    fn points(&mut self, owner: &Owner, object: &Node) {
        let line = self.list.len();
        let lock = self.lock(object, "points");
        let object = &Arc::new(object.clone());
        for index in 0..object.get("points").map_or(0, |points| points.items().len()) {
            let handle = self.handle(owner, object, Written::Point(index), lock, line);
            self.list.extend(handle);
        }
    }

    fn handle(
        &self,
        owner: &Owner,
        object: &Arc<Node>,
        written: Written,
        lock: Option<&'static str>,
        line: usize,
    ) -> Option<Handle> {
        if self.list.len() >= MOST {
            return None;
        }
        let repeat = owner.is_repeated.then_some("It is repeated.");
        let mut handle = Handle {
            kind: owner.kind,
            owner: owner.name.clone(),
            line,
            is_named: owner.is_named,
            position: DVec3::ZERO,
            has_height: true,
            is_grounded: true,
            turn: None,
            // A tube with a radius for each point would need one more.
            is_listed: matches!(written, Written::Point(_))
                && object.get("radius").is_none_or(|own| own.items().is_empty()),
            lock: lock.or(repeat),
            object: object.clone(),
            written,
            frame: owner.frame,
        };
        handle.has_height = handle.node().is_none_or(|node| node.items().len() == 3);
        handle.is_grounded = owner.is_grounded || !handle.has_height;
        let mut position = owner.frame.transform_point3(vector(handle.node()));
        if handle.is_grounded {
            position.y += self.ground(position);
            position.y += if matches!(owner.kind, Kind::View) { EYE_HEIGHT } else { 0.0 };
        }
        handle.position = position - self.level.offset();
        Some(handle)
    }

    /// The height of the heightmap, or of any water on it, under a point of the world.
    fn ground(&self, point: DVec3) -> f64 {
        let Some(ground) = &self.level.terrain.ground else { return 0.0 };
        let [min, max] = self.level.terrain.lattice.corners(self.level.baked_rect());
        ground.top_at((point.xz() - self.level.origin).clamp(min, max)).into()
    }
}
