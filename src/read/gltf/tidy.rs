//! Rewrites a file's JSON into the core glTF that the readers here know, where exporters and
//! extensions have other ways to say the same.

use serde_json::{Value, json};

const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const POINTER: &str = "KHR_animation_pointer";

pub fn tidy(root: &mut Value) {
    drop_nulls(root);
    // No camera is read, so none needs to be valid.
    root.as_object_mut().and_then(|root| root.remove("cameras"));
    for scene in objects(root, "scenes") {
        if scene.get("nodes").is_none() {
            scene["nodes"] = json!([]);
        }
    }
    objects(root, "materials").for_each(to_metallic_roughness);
    objects(root, "animations").for_each(|animation| objects(animation, "channels").for_each(aim));
}

/// The objects in a list.
pub fn objects<'a>(owner: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> {
    let items = owner.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
    items.filter(|item| item.is_object())
}

/// Some exporters write `null` for a key that they mean to leave out.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            let known = members.iter_mut().filter(|(key, _)| *key != "extras");
            known.for_each(|(_, member)| drop_nulls(member));
        }
        _ => {}
    }
}

/// A specular-glossiness material keeps its diffuse colour, as one that is no metal.
fn to_metallic_roughness(material: &mut Value) {
    let extensions = material.get_mut("extensions").and_then(Value::as_object_mut);
    let Some(old) = extensions.and_then(|all| all.remove(SPECULAR_GLOSSINESS)) else { return };
    let mut new = json!({
        "baseColorFactor": old["diffuseFactor"],
        "baseColorTexture": old["diffuseTexture"],
        "metallicFactor": 0,
        "roughnessFactor": 1.0 - old["glossinessFactor"].as_f64().unwrap_or(1.0),
    });
    drop_nulls(&mut new);
    material["pbrMetallicRoughness"] = new;
}

/// Gives every channel a node. One that points at a node's transform or weights becomes a plain one.
/// Any pointer is left as the target's `extras`.
fn aim(channel: &mut Value) {
    let Some(target) = channel.get_mut("target").filter(|target| target.is_object()) else {
        return;
    };
    let pointer = target["extensions"][POINTER]["pointer"].as_str().unwrap_or_default().to_owned();
    target["extras"] = pointer.clone().into();
    let of_node = pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
    if let Some((Ok(node), path)) = of_node.map(|(node, path)| (node.parse::<u32>(), path)) {
        target["node"] = node.into();
        target["path"] = path.into();
    } else if target.get("node").is_none() {
        target["node"] = 0.into();
        target["path"] = "pointer".into();
    }
}
