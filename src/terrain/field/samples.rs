//! Seeded random terrain for property tests. Every shape, operation and modifier belongs here.

use super::*;
use crate::base::geometry::MaterialId;
use crate::base::math::{Seed, noise, rotation};
use crate::base::raster::Raster;
use glam::{DVec2, DVec3};

/// What edits are made of: rock, and the first two that are not built in.
const MATERIALS: [MaterialId; 3] = [MaterialId::ROCK, MaterialId(4), MaterialId(5)];

/// A stream of draws from one seed.
pub struct Dice(Seed);

impl Dice {
    pub fn new(number: u64) -> Self {
        Self(Seed::new(number))
    }

    /// Smooth noise over a raster, which is the same until the next draw.
    pub fn waves(&self, x: usize, z: usize) -> f32 {
        noise::planar(self.0, x as f64 / 7.0, z as f64 / 7.0)
    }

    pub fn roll(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.with(1);
        self.0.between(low, high)
    }

    pub fn one_in(&mut self, times: f64) -> bool {
        self.roll(0.0, times) < 1.0
    }

    fn vector(&mut self, low: f64, high: f64) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| self.roll(low, high)))
    }

    fn shape(&mut self) -> Shape {
        let size = self.vector(1.5, 7.0);
        match self.roll(0.0, 9.0) as u8 {
            5 => Shape::Cone(Cone { radius: size.x, half_height: size.y }),
            6 => Shape::Prism(Prism {
                outline: [(); 5].map(|()| self.vector(-8.0, 8.0).truncate()).into(),
                half_height: size.y,
            }),
            7 => Shape::Plane(Plane { normal: self.vector(-1.0, 1.0).normalize() }),
            8 => {
                // An octahedron with a face missing.
                let face = |n: u8| {
                    let [x, y, z] = [0, 1, 2].map(|axis| {
                        (DVec3::AXES[axis] * size * if n >> axis & 1 == 0 { 1.5 } else { -1.5 })
                            .as_vec3()
                    });
                    if n.count_ones().is_multiple_of(2) { [x, y, z] } else { [x, z, y] }
                };
                Shape::Model(Model::new(vec![(String::new(), (0..7).map(face).collect())]))
            }
            0 => Shape::Sphere(Sphere { radius: size.x }),
            1 => Shape::Cuboid(Cuboid { half_size: size, round: self.roll(-1.0, 1.0).max(0.0) }),
            2 => Shape::Cylinder(Cylinder { radius: size.x, half_height: size.y }),
            3 => Shape::Torus(Torus { radius: size.x + 2.0, tube_radius: size.y / 3.0 }),
            _ => Shape::Segment(
                Segment::new((DVec3::ZERO, size.x / 2.0), (self.vector(-12.0, 12.0), size.y / 2.0))
                    .with_floor((size.z.fract() - 0.4).max(0.0)),
            ),
        }
    }

    fn edits(&mut self, depth: u8) -> Vec<Edit> {
        (0..self.roll(1.0, 6.0) as usize).map(|index| self.edit(depth, index == 0)).collect()
    }

    fn edit(&mut self, depth: u8, is_first: bool) -> Edit {
        let operation = match self.roll(0.0, 12.0) as u8 {
            _ if is_first => Operation::Add,
            0 => Operation::Intersect,
            1 => Operation::Paint,
            2..7 => Operation::Subtract,
            _ => Operation::Add,
        };
        // Shapes on whole numbers put the surface through lattice points.
        let mut placement =
            Placement { position: self.vector(2.0, 22.0).round(), ..Placement::IDENTITY };
        if self.one_in(2.0) {
            placement.rotation = rotation(self.vector(0.0, 360.0));
            placement.scale =
                if operation == Operation::Intersect { 3.0 } else { self.roll(0.7, 1.4) };
        }
        let solid = if depth > 0 && self.one_in(5.0) {
            Solid::Group(self.edits(depth - 1))
        } else {
            Solid::Shape(self.shape(), placement)
        };
        let material = MATERIALS[(self.0.with(2).unit() * 3.0) as usize];
        let mut edit = Edit::new(operation, solid, material);
        edit.blend = self.roll(-3.0, 3.0).max(0.0);
        edit.roughen = self.one_in(4.0).then(|| Roughen {
            amplitude: self.roll(0.1, 1.2),
            wavelength: self.roll(5.0, 12.0),
            seed: self.0,
        });
        edit
    }
}

/// About 25 cells a side.
pub fn random_terrain(dice: &mut Dice) -> Terrain {
    let hills = Dice(dice.0);
    let relief = dice.roll(-3.0, 16.0).max(0.0) as f32;
    let heights = Raster::from_fn(26, 23, |x, z| 10.0 + relief * hills.waves(x, z));
    let pixel_size = if dice.one_in(4.0) { DVec2::new(1.0, 1.3) } else { DVec2::ONE };
    let is_hole = |x: usize, z: usize| hills.waves(z * 3, x * 3) > 0.6;
    let holes = dice.one_in(5.0).then(|| Raster::from_fn(26, 23, is_hole).into());
    let ground = (!dice.one_in(4.0)).then(|| Ground { holes, ..Ground::new(heights, pixel_size) });
    let cell_size = (ground.is_none() || dice.one_in(3.0)).then(|| dice.roll(0.7, 1.5));
    Terrain::new(ground, dice.edits(2), cell_size, None).unwrap_or_else(|_| random_terrain(dice))
}
