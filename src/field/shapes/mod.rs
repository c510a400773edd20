//! Solids centred on their own origin, with their axis along Y.

mod cone;
mod cuboid;
mod cylinder;
mod model;
mod plane;
mod prism;
mod segment;
mod sphere;
mod torus;

pub use cone::Cone;
pub use cuboid::Cuboid;
pub use cylinder::Cylinder;
pub use model::Model;
pub use plane::Plane;
pub use prism::Prism;
pub use segment::Segment;
pub use sphere::Sphere;
pub use torus::Torus;

use glam::{DVec2, DVec3};

trait Form {
    /// Signed distance to the surface.
    fn distance(&self, p: DVec3) -> f64;

    /// How far the solid extends along a unit direction.
    fn support(&self, direction: DVec3) -> f64;

    /// The width of its thinnest part.
    fn thickness(&self) -> f64;

    /// The most that `distance` changes over one unit.
    fn lipschitz_bound(&self) -> f64 {
        1.0
    }
}

macro_rules! shapes {
    ($($name:ident),+) => {
        #[derive(Clone, Debug)]
        pub enum Shape {
            $($name($name)),+
        }

        impl Shape {
            #[inline]
            pub fn distance(&self, p: DVec3) -> f64 {
                match self { $(Self::$name(form) => form.distance(p)),+ }
            }

            fn form(&self) -> &dyn Form {
                match self { $(Self::$name(form) => form),+ }
            }
        }
    };
}

shapes!(Cone, Cuboid, Cylinder, Model, Plane, Prism, Segment, Sphere, Torus);

impl Shape {
    pub fn support(&self, direction: DVec3) -> f64 {
        self.form().support(direction)
    }

    pub fn thickness(&self) -> f64 {
        self.form().thickness()
    }

    pub fn lipschitz_bound(&self) -> f64 {
        self.form().lipschitz_bound()
    }
}

/// Distance from the Y axis.
#[inline]
fn radial(p: DVec3) -> f64 {
    (p.x * p.x + p.z * p.z).sqrt()
}

/// Distance to a flat outline extruded along Y, given the distances beyond its side and its caps.
#[inline]
fn extruded(side: f64, cap: f64) -> f64 {
    side.max(cap).min(0.0) + DVec2::new(side.max(0.0), cap.max(0.0)).length()
}

#[inline]
fn segment_distance_squared(p: DVec2, from: DVec2, to: DVec2) -> f64 {
    let offset = p - from;
    let side = to - from;
    let share = offset.dot(side) / side.length_squared().max(f64::MIN_POSITIVE);
    (offset - side * share.clamp(0.0, 1.0)).length_squared()
}
