//! The volume as plain data, and the formulas that every evaluator shares.

use crate::base::geometry::MaterialId;
use crate::base::math::{Bounds, Seed, noise};
use crate::terrain::field::Shape;
use glam::{DMat3, DVec3};

/// The value where there is no solid near.
pub const AIR: f64 = 1e30;

/// A point within this many cells of a shape's face counts as inside it. Two shapes that touch then
/// overlap, so no lattice point on their joint is left outside both.
const OVERLAP: f64 = 1e-6;
/// The depth in metres of such a point: too little to move a vertex.
const JUST_INSIDE: f64 = 1e-30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Operation {
    Add,
    Subtract,
    Intersect,
    /// Changes the material and leaves the solid alone.
    Paint,
}

/// Scales, then turns, then moves.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Placement {
    pub scale: f64,
    pub rotation: DMat3,
    pub position: DVec3,
}

impl Placement {
    pub const IDENTITY: Self =
        Self { scale: 1.0, rotation: DMat3::IDENTITY, position: DVec3::ZERO };

    pub fn apply(&self, local: DVec3) -> DVec3 {
        self.rotation * (local * self.scale) + self.position
    }

    /// `inner`, then this.
    pub fn of(&self, inner: &Self) -> Self {
        let scale = self.scale * inner.scale;
        let rotation = self.rotation * inner.rotation;
        Self { scale, rotation, position: self.apply(inner.position) }
    }

    #[inline]
    pub(in crate::terrain::field) fn distance(&self, shape: &Shape, p: DVec3) -> f64 {
        self.distances(shape, [p])[0]
    }

    #[inline(always)]
    pub(super) fn distances<const N: usize>(&self, shape: &Shape, points: [DVec3; N]) -> [f64; N] {
        let mut local = points.map(|p| self.rotation.transpose_mul_vec3(p - self.position));
        if self.scale != 1.0 {
            local = local.map(|p| p / self.scale);
        }
        shape.distances(local).map(|distance| distance * self.scale)
    }

    fn bounds(&self, shape: &Shape) -> Bounds {
        let extent = |sign: f64| {
            let support =
                |axis: DVec3| shape.form().support(self.rotation.transpose_mul_vec3(axis * sign));
            DVec3::from_array(DVec3::AXES.map(support)) * self.scale
        };
        Bounds { min: self.position - extent(-1.0), max: self.position + extent(1.0) }
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub enum Solid {
    Shape(Shape, Placement),
    /// Edits that start from air. They are already placed in the level.
    Group(Vec<Edit>),
}

/// Noise that moves a surface in and out by up to `amplitude` metres.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Roughen {
    pub amplitude: f64,
    pub wavelength: f64,
    pub seed: Seed,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Edit {
    pub operation: Operation,
    pub solid: Solid,
    /// Metres of fillet.
    pub blend: f64,
    pub roughen: Option<Roughen>,
    /// On a group, each edit's own is what shows.
    pub material: MaterialId,
    pub name: Option<std::sync::Arc<str>>,
    /// At this distance and beyond, the solid counts as absent. That is part of the field's
    /// definition, so skipping far edits is exact. Set by [`prepare`].
    pub(in crate::terrain::field) reach: f64,
    /// Holds every point nearer than `reach`.
    pub(in crate::terrain::field) influence: Bounds,
    /// [`OVERLAP`] in metres, on a shape.
    pub(super) overlap: f64,
}

impl Edit {
    pub fn new(operation: Operation, solid: Solid, material: MaterialId) -> Self {
        Self {
            operation,
            solid,
            blend: 0.0,
            roughen: None,
            material,
            name: None,
            reach: AIR,
            influence: Bounds::EVERYTHING,
            overlap: 0.0,
        }
    }

    pub(in crate::terrain::field) fn amplitude(&self) -> f64 {
        self.roughen.map_or(0.0, |roughen| roughen.amplitude)
    }

    /// The most that [`Self::roughened`] changes a distance.
    pub(in crate::terrain::field) fn displacement(&self) -> f64 {
        self.amplitude() + self.overlap
    }

    /// The solid's distance at `p`, given that of its smooth form.
    #[inline]
    pub(in crate::terrain::field) fn roughened(&self, distance: f64, p: DVec3) -> f64 {
        let distance =
            if distance.abs() < self.overlap { distance.min(-JUST_INSIDE) } else { distance };
        match self.roughen {
            Some(Roughen { amplitude, wavelength, seed }) if distance - amplitude < self.reach => {
                // One wave is a bump and a hollow, each a unit of noise wide.
                distance + amplitude * f64::from(noise::craggy(seed, p * (2.0 / wavelength)))
            }
            _ => distance,
        }
    }

    /// The field after this edit. It never falls as `before` rises, and it is monotonic in
    /// `distance`, so the ends of two ranges give the range of the result.
    #[inline]
    pub(in crate::terrain::field) fn combine(&self, before: f64, distance: f64) -> f64 {
        match self.operation {
            Operation::Intersect if distance >= self.reach => AIR,
            _ if distance >= self.reach => before,
            Operation::Add => smooth_min(before, distance, self.blend),
            Operation::Subtract => -smooth_min(-before, distance, self.blend),
            Operation::Intersect => -smooth_min(-before, -distance, self.blend),
            Operation::Paint => before,
        }
    }

    /// Whether a point on the surface takes this edit's material.
    pub(in crate::terrain::field) fn owns(&self, before: f64, distance: f64) -> bool {
        match self.operation {
            Operation::Add => distance < before,
            Operation::Subtract => -distance > before,
            Operation::Intersect => distance > before,
            Operation::Paint => distance < 0.0,
        }
    }

    /// Holds the solid, its roughness and the swelling of its fillet.
    pub fn bounds(&self, within: &Bounds) -> Bounds {
        let mut smooth = match &self.solid {
            Solid::Shape(shape, placement) => placement.bounds(shape),
            Solid::Group(edits) => solid_bounds(edits, Bounds::EMPTY, within),
        };
        if let Some((low, high, normal)) = self.plane_heights(within) {
            *(if normal > 0.0 { &mut smooth.max.y } else { &mut smooth.min.y }) =
                if normal > 0.0 { high } else { low };
        }
        smooth.grown(self.amplitude() + self.blend / 4.0).intersection(within)
    }

    /// The lowest and highest that a plane lies across `within`, and the Y of its normal. One too
    /// near to upright counts as a wall without end.
    pub(in crate::terrain::field) fn plane_heights(
        &self,
        within: &Bounds,
    ) -> Option<(f64, f64, f64)> {
        let Solid::Shape(Shape::Plane(plane), placement) = &self.solid else { return None };
        let normal = placement.rotation * plane.normal;
        let offset = within.center() - placement.position;
        let half_size = within.size() / 2.0;
        let middle = placement.position.y - (offset.x * normal.x + offset.z * normal.z) / normal.y;
        let spread = (half_size.x * normal.x.abs() + half_size.z * normal.z.abs()) / normal.y.abs();
        (normal.y.abs() > 0.1 && spread.is_finite()).then_some((
            middle - spread,
            middle + spread,
            normal.y,
        ))
    }
}

/// The quadratic smooth minimum, which rounds the crease where `a` and `b` are within `radius`.
#[inline]
fn smooth_min(a: f64, b: f64, radius: f64) -> f64 {
    let least = if a < b { a } else { b };
    let overlap = radius - (a - b).abs();
    if overlap > 0.0 { least - overlap * overlap / (4.0 * radius) } else { least }
}

/// Holds what is solid, inside `within`, once `edits` are applied to a solid held by `start`.
pub fn solid_bounds(edits: &[Edit], start: Bounds, within: &Bounds) -> Bounds {
    edits.iter().fold(start, |solid, edit| match edit.operation {
        Operation::Add => solid.union(&edit.bounds(within)),
        Operation::Intersect => solid.intersection(&edit.bounds(within)),
        Operation::Subtract | Operation::Paint => solid,
    })
}

/// Gives each edit a reach that keeps the field whole within `needed` metres of the surface.
pub fn prepare(edits: &mut [Edit], cell: f64, needed: f64) {
    let mut widest_blend = 0.0f64;
    for edit in edits.iter_mut().rev() {
        // This fillet, and every later one, reads the distance that far out.
        widest_blend = widest_blend.max(edit.blend);
        edit.reach = needed + 1.25 * widest_blend;
        edit.overlap = if let Solid::Shape(..) = edit.solid { OVERLAP * cell } else { 0.0 };
        let margin = edit.reach + edit.displacement();
        if let Solid::Shape(Shape::Model(model), placement) = &mut edit.solid {
            model.fit(cell / placement.scale);
        }
        edit.influence = match &mut edit.solid {
            Solid::Shape(shape, placement) => {
                placement.bounds(shape).grown(margin * shape.form().lipschitz_bound())
            }
            Solid::Group(inner) => {
                prepare(inner, cell, margin);
                influence_of(inner)
            }
        };
    }
}

/// Holds every point that a group of these edits may change.
pub(super) fn influence_of(group: &[Edit]) -> Bounds {
    let added = group.iter().filter(|edit| edit.operation == Operation::Add);
    added.fold(Bounds::EMPTY, |all, edit| all.union(&edit.influence))
}
