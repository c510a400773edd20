//! The plain interpreter of the bare solid, which the fast stages are held to. It skips nothing.

use super::{AIR, Edit, Grid, GroundPlane, Solid, Terrain, Top, Tops, root, upward};
use glam::{DVec3, IVec2};

fn distance(edit: &Edit, p: DVec3) -> f64 {
    let smooth = match &edit.solid {
        Solid::Shape(shape, placement) => placement.distance(shape, p),
        Solid::Group(inner) => value(inner, AIR, p),
    };
    edit.roughened(smooth, p)
}

/// The field at `p`, where the ground's distance is `start`.
fn value(edits: &[Edit], start: f64, p: DVec3) -> f64 {
    edits.iter().fold(start, |before, edit| edit.combine(before, distance(edit, p)))
}

pub struct PlainSolid<'a> {
    pub terrain: &'a Terrain,
    pub ground: Grid<GroundPlane>,
}

impl<'a> PlainSolid<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, ground: terrain.ground_planes(terrain.lattice.rect) }
    }

    /// The field at a point that has `ground` under it.
    pub fn value(&self, ground: GroundPlane, p: DVec3) -> f64 {
        value(&self.terrain.edits, ground.distance(p.y), p)
    }

    pub fn on_column(&self, at: IVec2, y: f64) -> f64 {
        self.value(self.ground[at], self.terrain.lattice.point(at, 0).with_y(y))
    }

    pub fn is_inside(&self, at: IVec2, y_index: i32) -> bool {
        let lattice = &self.terrain.lattice;
        y_index <= lattice.ceiling
            && self.on_column(at, lattice.height(y_index.max(lattice.bottom))) < 0.0
    }

    /// The highest Y index up to `from` that is solid, or that is air.
    pub fn highest(&self, at: IVec2, from: i32, is_inside: bool) -> Option<i32> {
        let downwards = (self.terrain.lattice.bottom..=from).rev();
        downwards.into_iter().find(|&y_index| self.is_inside(at, y_index) == is_inside)
    }

    /// The outward normal, by central differences over `step` cells to each side.
    pub fn normal(&self, ground: GroundPlane, p: DVec3, step: f64) -> DVec3 {
        let cell = self.terrain.lattice.cell;
        let up = upward(ground.slope).as_dvec3();
        let at = |offset: DVec3| {
            value(&self.terrain.edits, ground.distance(p.y) + up.dot(offset), p + offset)
                .min(4.0 * cell)
        };
        let change = DVec3::AXES.map(|axis| axis * (step * cell)).map(|by| at(by) - at(-by));
        DVec3::from_array(change).normalize_or(DVec3::Y)
    }

    /// The material of the last edit that makes or paints the surface at `p`.
    pub fn material(&self, ground: GroundPlane, p: DVec3) -> crate::base::geometry::MaterialId {
        use crate::base::geometry::MaterialId;
        fn find(edits: &[Edit], start: f64, p: DVec3, slack: f64) -> MaterialId {
            let Some((edit, earlier)) = edits.split_last() else { return MaterialId::GROUND };
            let before = value(earlier, start, p);
            let own = distance(edit, p);
            let owns = match edit.operation {
                super::Operation::Add => own < before,
                super::Operation::Subtract => -own > before,
                super::Operation::Intersect => own > before,
                super::Operation::Paint => own < slack,
            };
            match &edit.solid {
                _ if !owns || own >= edit.reach => find(earlier, start, p, slack),
                Solid::Group(inner) => find(inner, AIR, p, slack),
                Solid::Shape(..) => edit.material,
            }
        }
        find(&self.terrain.edits, ground.distance(p.y), p, 0.05 * self.terrain.lattice.cell)
    }

    /// A column's top, by scanning down from the sky.
    pub fn top(&self, at: IVec2, kind: Tops) -> Top {
        let lattice = &self.terrain.lattice;
        let ground = self.ground[at];
        let Some(solid) = self.highest(at, lattice.ceiling, true) else {
            return self.edited_top(at, kind, None);
        };
        let ends = [solid, solid + 1].map(|y_index| lattice.height(y_index));
        if ends.iter().all(|&y| self.on_column(at, y) == ground.distance(y)) {
            return Top::of_ground(&ground);
        }
        self.edited_top(at, kind, root::between(ends, lattice.cell, |y| self.on_column(at, y)))
    }

    fn edited_top(&self, at: IVec2, kind: Tops, height: Option<f64>) -> Top {
        let lattice = &self.terrain.lattice;
        let ground = self.ground[at];
        if kind == Tops::Heightmap {
            let just_under = f64::from(ground.height) - 0.01 * lattice.cell;
            let remains = ground.exists()
                && self.is_inside(at, ground.sign_change(lattice) - 1)
                && self.on_column(at, just_under) < 0.0;
            return if remains {
                Top { is_open: false, ..Top::of_ground(&ground) }
            } else {
                Top::NONE
            };
        }
        height.map_or(Top::NONE, |height| {
            let [under, over] = [-0.03, 0.03].map(|cells| {
                self.normal(
                    ground,
                    lattice.point(at, 0).with_y(height + cells * lattice.cell),
                    0.01,
                )
            });
            Top::of_edit(height, under, || over)
        })
    }
}
