//! What a scatter comes to.

use super::attributes::Texts;
use super::spawn::Spawn;
use super::variable::Kind;
use crate::base::geometry::model::Prop;
use glam::{DVec3, Mat4, Quat, Vec3};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Attribute {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Instance {
    /// Metres from the world's origin, not the level's.
    pub position: DVec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub spawn: Spawn,
    /// Whether it stands on the surface, as against hanging in the air or from a wall or ceiling.
    pub is_grounded: bool,
    /// Metres by which its prop is lowered, to stand on the simplified mesh.
    pub drop: f32,
    /// How many steps darker its prop is, under a roof.
    pub shade: u8,
    /// One for each of its layer's attributes. All but vectors are in `x`.
    pub values: Vec<DVec3>,
}

/// The scale of a node that draws mirrored instances.
pub const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

/// An instance's transform within the node that draws it.
pub struct Pose {
    pub place: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Instance {
    /// From its prop's frame to one that starts at the `origin`, with the prop lowered by `drop` metres.
    pub fn transform(&self, origin: DVec3, drop: f32) -> Mat4 {
        let place = (self.position - origin).as_vec3() - Vec3::Y * drop;
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, place)
    }

    pub fn is_mirrored(&self) -> bool {
        self.scale.element_product() < 0.0
    }

    /// Its pose at a place, under a node that has [`MIRROR`] if it is mirrored. Engines tell the front of a face
    /// by the node alone, and would draw a mirrored instance of any other inside out.
    pub fn in_batch(&self, place: Vec3) -> Pose {
        let rotation = self.rotation.normalize();
        if !self.is_mirrored() {
            return Pose { place, rotation, scale: self.scale };
        }
        let [x, y, z, w] = rotation.to_array();
        Pose {
            place: place * MIRROR,
            rotation: Quat::from_xyzw(x, -y, -z, w),
            scale: self.scale * MIRROR,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct PlacedLayer {
    pub name: String,
    /// The attributes that its points have, sorted by name.
    pub attributes: Vec<Attribute>,
    /// The strings that those hold.
    pub texts: Texts,
    pub instances: Vec<Instance>,
    /// Polylines in world space. A closed one ends where it began.
    pub splines: Vec<Vec<DVec3>>,
}

/// The layers that are written, in order of name, with just the points of the baked region.
#[derive(Debug, Default, serde::Serialize)]
pub struct Scattered {
    pub layers: Vec<PlacedLayer>,
    /// Each file is one prop, however many layers use it, and one more for each kind of snow on it.
    pub props: Vec<Arc<Prop>>,
    /// The names of markers.
    pub strings: Vec<String>,
    /// What scripts printed.
    #[serde(skip)]
    pub printed: Vec<String>,
}

impl Scattered {
    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.layers.iter().flat_map(|layer| &layer.instances)
    }

    /// Each marker with its name.
    pub fn markers(&self) -> impl Iterator<Item = (&str, &Instance)> {
        self.instances().filter_map(|own| match own.spawn {
            Spawn::Marker(text) => Some((&*self.strings[usize::from(text)], own)),
            _ => None,
        })
    }

    pub fn has_props(&self) -> bool {
        self.instances().any(|point| matches!(point.spawn, Spawn::Prop { .. }))
    }

    /// Whether there is anything to put in a props file.
    pub fn spawns_anything(&self) -> bool {
        self.layers.iter().any(|layer| {
            !layer.splines.is_empty() || layer.instances.iter().any(|at| at.spawn != Spawn::Nothing)
        })
    }
}
