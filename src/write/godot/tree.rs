//! A tree of nodes, as a `.tscn` file. Any text may go into it.

use glam::{DVec3, Mat3, Quat, Vec3};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fmt::Write;

/// A node's path from the root.
#[derive(Clone)]
pub struct NodePath(String);

/// The properties of a node or a resource: each one's name, and its value as the file has it.
pub type Properties = Vec<(&'static str, String)>;

#[derive(Default)]
pub struct Tree {
    externals: Vec<String>,
    resources: Vec<String>,
    nodes: Vec<String>,
    paths: BTreeSet<String>,
}

pub fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            // Godot's strings end at this.
            '\0' => quoted.push(char::REPLACEMENT_CHARACTER),
            _ if c.is_control() => drop(write!(quoted, "\\u{:04x}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// A constructor of floats, such as `Vector3(1, 2, 3)`.
pub fn floats(kind: &str, values: impl IntoIterator<Item = f32>) -> String {
    let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
    format!("{kind}({})", values.join(", "))
}

pub fn array(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub fn dictionary<'a>(entries: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let entries = entries.into_iter().map(|(key, value)| format!("{}: {value}", string(key)));
    format!("{{\n{}\n}}", entries.collect::<Vec<_>>().join(",\n"))
}

/// An attribute of a point, or an object of them. A list is a vector.
pub fn variant(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        Value::Array(parts) => {
            floats("Vector3", parts.iter().map(|part| part.as_f64().unwrap_or(0.0) as f32))
        }
        Value::Object(keys) => dictionary(keys.iter().map(|(key, value)| (&**key, variant(value)))),
        _ => value.to_string(),
    }
}

/// The name, with `_` for each character that Godot keeps out of the names of nodes.
pub fn node_name(name: &str) -> String {
    if name.is_empty() { "_".into() } else { name.replace(['.', ':', '@', '/', '"', '%'], "_") }
}

const UID: &str = "uid://";

/// A scene's identifier, made from a `seed`. It is a number of 63 bits, in the digits that Godot writes.
pub fn uid(seed: &str) -> String {
    const DIGITS: &[u8] = b"abcdefghijklmnopqrstuvwxy012345678";
    let hash = blake3::hash(seed.as_bytes());
    // Twelve digits fit, and the first must not be the one for 0.
    let digit = |(place, &byte): (usize, &u8)| {
        char::from(DIGITS[(usize::from(byte) % DIGITS.len()).max(usize::from(place == 0))])
    };
    hash.as_bytes().iter().take(12).enumerate().map(digit).collect()
}

/// The identifier in the first line of a scene's file.
pub fn uid_of(file: &[u8]) -> Option<String> {
    let head = str::from_utf8(file.split(|&byte| byte == b'\n').next()?).ok()?;
    let (uid, _) = head.strip_prefix("[gd_scene ")?.split_once(UID)?.1.split_once('"')?;
    (!uid.is_empty() && uid.bytes().all(|byte| byte.is_ascii_alphanumeric())).then(|| uid.into())
}

fn block(header: String, properties: Properties) -> String {
    let lines = properties.into_iter().map(|(name, value)| format!("\n{name} = {value}"));
    format!("[{header}]{}", lines.collect::<String>())
}

impl Tree {
    /// Returns the value that stands for a file, whose `path` is relative to the scene's.
    pub fn external(&mut self, kind: &str, path: &str) -> String {
        let id = self.externals.len() + 1;
        self.externals
            .push(format!(r#"[ext_resource type="{kind}" path={} id="{id}"]"#, string(path)));
        format!(r#"ExtResource("{id}")"#)
    }

    /// Returns the value that stands for it.
    pub fn resource(&mut self, kind: &str, properties: Properties) -> String {
        let id = format!("{kind}_{}", self.resources.len());
        self.resources.push(block(format!(r#"sub_resource type="{kind}" id="{id}""#), properties));
        format!(r#"SubResource("{id}")"#)
    }

    /// It comes before any other node.
    pub fn root(&mut self, name: &str, properties: Properties) -> NodePath {
        let header = format!(r#"node name={} type="Node3D""#, string(&node_name(name)));
        self.nodes.push(block(header, properties));
        NodePath(".".into())
    }

    pub fn node(
        &mut self,
        parent: &NodePath,
        name: &str,
        kind: &str,
        properties: Properties,
    ) -> NodePath {
        self.add(parent, name, &format!(r#"type="{kind}""#), properties)
    }

    /// `scene` is what [`Self::external`] gave.
    pub fn instance(&mut self, parent: &NodePath, name: &str, scene: &str) {
        self.add(parent, name, &format!("instance={scene}"), Vec::new());
    }

    /// A plain node in the group of that name.
    pub fn grouped(&mut self, parent: &NodePath, name: &str, group: &str) {
        self.add(parent, name, &format!(r#"type="Node3D" groups=[{}]"#, string(group)), Vec::new());
    }

    /// A name that a sibling has gains a number.
    fn add(
        &mut self,
        parent: &NodePath,
        name: &str,
        fields: &str,
        properties: Properties,
    ) -> NodePath {
        let folder = if parent.0 == "." { String::new() } else { format!("{}/", parent.0) };
        let stem = node_name(name);
        let mut name = stem.clone();
        for number in 2.. {
            if self.paths.insert(format!("{folder}{name}")) {
                break;
            }
            name = format!("{stem}_{number}");
        }
        let header = format!("node name={} parent={} {fields}", string(&name), string(&parent.0));
        self.nodes.push(block(header, properties));
        NodePath(folder + &name)
    }

    pub fn finish(self, uid: &str) -> String {
        let head = vec![format!(r#"[gd_scene format=3 uid="{UID}{uid}"]"#)];
        [head, self.externals, self.resources, self.nodes].concat().join("\n\n") + "\n"
    }
}

/// The rows of the matrix that scales and then turns.
pub fn rows(rotation: Quat, scale: Vec3) -> [Vec3; 3] {
    let basis = Mat3::from_quat(rotation) * Mat3::from_diagonal(scale);
    [0, 1, 2].map(|row| basis.row(row))
}

pub fn transform(rows: [Vec3; 3], place: DVec3) -> String {
    floats("Transform3D", rows.into_iter().chain([place.as_vec3()]).flat_map(|row| row.to_array()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_quotes_and_siblings_differ() {
        let mut tree = Tree::default();
        let root = tree.root("a", Vec::new());
        for name in ["x\"]\n[y\\", "x.]\n[y\\"] {
            tree.node(&root, name, "Node3D", vec![("metadata/name", string(name))]);
        }
        let text = tree.finish(&uid("a"));
        assert!(text.contains(r#"[node name="x_]\u000a[y\\" parent="." type="Node3D"]"#), "{text}");
        assert!(text.contains(r#"name="x_]\u000a[y\\_2""#), "{text}");
        assert!(text.contains(r#"metadata/name = "x\"]\u000a[y\\""#), "{text}");
    }
}
