//! Places templates in the level: groups, repeats and `on_ground`.

use super::template::{Body, Tube};
use super::{Surroundings, Template};
use crate::base::geometry::MaterialId;
use crate::base::math::{rotation, spline};
use crate::base::syntax::values::vector;
use crate::terrain::field::{Edit, Operation, Placement, Roughen, Segment, Shape, Solid};
use glam::{DVec3, Vec3Swizzles};

/// A smooth tube keeps to its spline within this share of its radius.
const SPLINE_TOLERANCE: f64 = 0.01;

/// The inside of a group, or of the level itself.
#[derive(Clone, Copy)]
pub struct EditFrame<'a> {
    around: &'a Surroundings<'a>,
    placement: Placement,
    /// How far `on_ground` has raised it, which an edit on the ground itself must not count twice.
    lift: f64,
    material: MaterialId,
}

impl<'a> EditFrame<'a> {
    pub fn top(around: &'a Surroundings<'a>) -> Self {
        let placement = Placement {
            position: -DVec3::new(around.origin.x, 0.0, around.origin.y),
            ..Placement::IDENTITY
        };
        Self { around, placement, lift: 0.0, material: MaterialId::ROCK }
    }

    /// The inside of a structure.
    pub fn of_structure(
        around: &'a Surroundings<'a>,
        scale: f64,
        position: DVec3,
        material: MaterialId,
    ) -> Self {
        Self {
            around,
            placement: Placement { scale, position, ..Placement::IDENTITY },
            lift: 0.0,
            material,
        }
    }

    pub(super) fn place(&self, templates: &[Template]) -> Vec<Edit> {
        let copies = |template: &Template| 0..template.repeat.map_or(1, |repeat| repeat.count.0);
        templates
            .iter()
            .flat_map(|template| copies(template).map(|copy| self.edit(template, copy as f64)))
            .collect()
    }

    /// How much further a point must rise for its Y to count from the heightmap.
    fn rise(&self, p: DVec3) -> f64 {
        self.around.ground.map_or(0.0, |ground| f64::from(ground.height_at(p.xz())) - self.lift)
    }

    fn edit(&self, template: &Template, copy: f64) -> Edit {
        let shift = template.repeat.map_or(Placement::IDENTITY, |repeat| Placement {
            scale: 1.0,
            rotation: rotation(DVec3::Y * repeat.turn.map_or(0.0, |turn| turn.0) * copy),
            position: repeat.step.map_or(DVec3::ZERO, vector) * copy,
        });
        let placement = self.placement.of(&shift).of(&template.placement);
        let mut inner =
            Self { placement, material: template.material.unwrap_or(self.material), ..*self };
        if template.on_ground {
            let rise = self.rise(placement.position);
            inner.placement.position.y = placement.position.y + rise;
            inner.lift = self.lift + rise;
        }
        let solid = match &template.body {
            Body::Shape(shape) => Solid::Shape(shape.clone(), inner.placement),
            Body::Tube(tube) => Solid::Group(inner.segments(tube, template.on_ground)),
            Body::Group(templates) => Solid::Group(inner.place(templates)),
        };
        let mut edit = Edit::new(template.operation, solid, inner.material);
        edit.name = template.name.clone();
        edit.blend = template.blend * self.placement.scale;
        edit.roughen = template.roughen.map(|keys| Roughen {
            amplitude: keys.amplitude.0 * self.placement.scale,
            wavelength: keys.wavelength.map_or(8.0 * keys.amplitude.0, |length| length.0)
                * self.placement.scale,
            seed: self.around.seed,
        });
        edit
    }

    fn segments(&self, tube: &Tube, on_ground: bool) -> Vec<Edit> {
        let placed = tube.points.iter().map(|&point| self.placement.apply(point));
        let points: Vec<DVec3> =
            placed.map(|p| if on_ground { p + DVec3::Y * self.rise(p) } else { p }).collect();
        let tolerance =
            tube.smooth.then(|| SPLINE_TOLERANCE * tube.thinnest_radius() * self.placement.scale);
        let knot = |(point, place): spline::Corner| {
            let [from, to] =
                [0, 1].map(|next| tube.radii[(place as usize + next) % tube.radii.len()]);
            (point, (from + (to - from) * place.fract()) * self.placement.scale)
        };
        let segment = |ends: &[spline::Corner]| {
            let shape =
                Shape::Segment(Segment::new(knot(ends[0]), knot(ends[1])).with_floor(tube.floor));
            Edit::new(Operation::Add, Solid::Shape(shape, Placement::IDENTITY), self.material)
        };
        spline::polyline(&points, tube.closed, tolerance).windows(2).map(segment).collect()
    }
}
