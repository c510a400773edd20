//! Solids centred on their own origin, with their axis along Y.

mod cone;
mod cuboid;
mod cylinder;
mod form;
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

use form::Form;
use glam::DVec3;

macro_rules! shapes {
    ($($name:ident),+) => {
        #[derive(Clone, Debug, serde::Serialize)]
        pub enum Shape {
            $($name($name)),+
        }

        impl Shape {
            #[inline]
            pub fn distances<const N: usize>(&self, points: [DVec3; N]) -> [f64; N] {
                let mut distances = [0.0; N];
                let pairs = distances.iter_mut().zip(&points);
                match self {
                    $(Self::$name(form) => for (distance, &p) in pairs { *distance = form.distance(p) }),+
                }
                distances
            }

            pub fn form(&self) -> &dyn Form {
                match self { $(Self::$name(form) => form),+ }
            }
        }
    };
}

shapes!(Cone, Cuboid, Cylinder, Model, Plane, Prism, Segment, Sphere, Torus);
