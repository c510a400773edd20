//! What the scattered props collide as.

use crate::base::geometry::Collider;
use crate::base::memo::Keyed;
use crate::export::paths;
use crate::scatter::{Collision, Instance, Scattered, Spawn};
use crate::terrain::level::Level;
use glam::{Quat, Vec3, Vec3Swizzles};
use std::collections::BTreeMap;

/// One collider of one prop, in its place.
#[derive(Clone, serde::Serialize)]
pub struct PropCollider {
    /// That of the prop's model, as a node may have it.
    pub name: String,
    pub shape: Keyed<Collider>,
    /// From the level's origin.
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

/// Fits each model once.
pub struct Fitter<'a> {
    level: &'a Level,
    scattered: &'a Scattered,
    shapes: BTreeMap<(u16, Collision), Vec<Keyed<Collider>>>,
}

impl<'a> Fitter<'a> {
    pub fn new(level: &'a Level, scattered: &'a Scattered) -> Self {
        Self { level, scattered, shapes: BTreeMap::new() }
    }

    /// A prop collides without its snow, and only in the play area.
    pub fn colliders(&mut self, instance: &Instance) -> Vec<PropCollider> {
        let mesh = &self.level.mesh;
        let position = instance.position - self.level.offset();
        let collides = mesh.collides
            && mesh.leeway([position.xz(); 2]) == 0.0
            && instance.scale.element_product() != 0.0;
        let (Spawn::Prop { prop, collision, .. }, true) = (instance.spawn, collides) else {
            return Vec::new();
        };
        let number = self.scattered.props[usize::from(prop)].bare.unwrap_or(prop);
        let prop = &self.scattered.props[usize::from(number)];
        let shapes = self.shapes.entry((number, collision)).or_insert_with(|| match collision {
            Collision::Nothing => Vec::new(),
            Collision::Authored => prop.colliders.clone(),
            Collision::Fitted(fit) => {
                vec![Collider::fitted(fit, &prop.model.pose(None).mesh).into()]
            }
        });
        let &Instance { rotation, scale, .. } = instance;
        let placed = |shape: &Keyed<Collider>| PropCollider {
            name: paths::model_node(&prop.label),
            shape: shape.clone(),
            position: position.as_vec3(),
            rotation,
            scale,
        };
        shapes.iter().filter(|shape| !shape.mesh.triangles.is_empty()).map(placed).collect()
    }
}
