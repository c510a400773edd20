//! Places templates in the level: groups, repeats and `on_ground`.

use super::edit::{Edit, Operation, Placement, Roughen, Solid};
use super::shapes::{Segment, Shape};
use super::template::{Body, Template, Tube};
use crate::base::geometry::MaterialId;
use crate::base::math::{rotation, spline};
use crate::terrain::field::Ground;
use glam::{DVec3, Vec3Swizzles};

/// A smooth tube keeps to its spline within this share of its radius.
const SPLINE_TOLERANCE: f64 = 0.01;

/// A list of edits as written. Where they end up may depend on the ground.
#[derive(serde::Serialize)]
pub struct Volume {
    pub templates: Vec<Template>,
    /// Takes the list's own coordinates to the level's, or to a structure's.
    pub placement: Placement,
    /// The material of edits that name none.
    pub material: MaterialId,
}

impl Volume {
    pub fn place(&self, ground: Option<&Ground>) -> Vec<Edit> {
        let &Self { placement, material, .. } = self;
        EditFrame { ground, placement, lift: 0.0, material }.place(&self.templates)
    }

    pub fn stands_on_ground(&self) -> bool {
        fn stands(template: &Template) -> bool {
            template.on_ground
                || matches!(&template.body, Body::Group(inner) if inner.iter().any(stands))
        }
        self.templates.iter().any(stands)
    }
}

/// The inside of a group, or of the list itself.
#[derive(Clone, Copy)]
struct EditFrame<'a> {
    ground: Option<&'a Ground>,
    placement: Placement,
    /// How far `on_ground` has raised it, which an edit on the ground itself must not count twice.
    lift: f64,
    material: MaterialId,
}

impl EditFrame<'_> {
    fn place(&self, templates: &[Template]) -> Vec<Edit> {
        let copies = |template: &Template| 0..template.repeat.map_or(1, |repeat| repeat.count);
        templates
            .iter()
            .flat_map(|template| copies(template).map(|copy| self.edit(template, copy as f64)))
            .collect()
    }

    /// How much further a point must rise for its Y to count from the heightmap.
    fn rise(&self, p: DVec3) -> f64 {
        self.ground.map_or(0.0, |ground| f64::from(ground.height_at(p.xz())) - self.lift)
    }

    fn edit(&self, template: &Template, copy: f64) -> Edit {
        let shift = template.repeat.map_or(Placement::IDENTITY, |repeat| Placement {
            scale: 1.0,
            rotation: rotation(DVec3::Y * repeat.turn * copy),
            position: repeat.step * copy,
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
        edit.roughen = template.roughen.map(|own| Roughen {
            amplitude: own.amplitude * self.placement.scale,
            wavelength: own.wavelength * self.placement.scale,
            ..own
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
