//! Snow rounds off towards a brink, such as the edge of a roof. A square edge would show the lattice
//! as teeth.

use super::foot;
use super::rule::{Rule, SnowSite};
use crate::terrain::field::Grid;
use crate::terrain::snow::{Brink, NearWall, SnowLayer, SnowPlane};
use glam::{IVec2, Vec2, Vec3Swizzles};

/// The rule reads three columns away, but follows `foot`, which reads farther.
pub const RULE: Rule = Rule { reach: foot::RULE.reach, apply };

/// A top up to this steep is extended over a corner that is too tight for the lattice.
pub const FLAT_SLOPE: f32 = 0.6;
/// Cells by which a straight top may miss the next column.
pub const MAX_BEND: f32 = 0.06;

fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    if !site.has_walls() {
        return;
    }
    let lattice = site.solid.lattice();
    let cell = lattice.cell as f32;
    // Most edits are far under the ground, and open ground has no brink unless an edit shows beside it.
    let mut is_near_edit = Grid::filled(site.tops.rect, false);
    for edited in site.tops.rect.columns().filter(|&at| !site.tops[at].is_open) {
        site.around(edited, 2).for_each(|at| is_near_edit[at] = true);
    }
    let columns = site.tops.rect.columns().filter(|&at| is_near_edit[at]);
    let brinks: Vec<_> = columns.filter_map(|at| Some((at, brink_at(site, layer, at)?))).collect();
    for &(at, brink) in &brinks {
        let depth = brink.plane.top - site.tops[at].height + brink.depth(cell);
        layer.set_near_wall(at, NearWall::Brink(brink), depth);
    }
    // Snow that clings to a leaning wall stays under the lip.
    for (at, brink) in brinks {
        let lip = Brink { nearness: 1.0, ..brink }.depth(cell);
        for near in site.around(at, 1) {
            let top = site.tops[near];
            let most = brink.plane.extended(lattice, near - at).top + lip - top.height;
            let is_rounded = matches!(layer.near_wall(near), NearWall::Brink(_));
            if !is_rounded && !top.is_open && !top.is_gentle() && most > 0.0 {
                layer.columns[near].depth = layer[near].depth.min(most);
            }
        }
    }
}

fn brink_at(site: &SnowSite, layer: &SnowLayer, at: IVec2) -> Option<Brink> {
    site.solid.edits_near(at)?;
    let cell = site.solid.lattice().cell as f32;
    let over_corner = plane_over_corner(site, layer, at);
    let plane = over_corner.or_else(|| layer.gentle_plane(site.tops, at))?;
    let (distance, outward) = nearest_wall(site, at, plane)?;
    let nearness = 1.0 - distance.max(0.0) / (Brink::WIDTH * cell);
    let mut brink = Brink { plane, nearness, outward };
    // Snow over a corner is no deeper than on the top.
    brink.plane.top = plane.top.min(site.tops[at].height + (plane.depth - brink.depth(cell)));
    let inward = -outward.round().as_ivec2();
    let is_corner = over_corner.is_some() || is_straight(site, layer, at, inward);
    (nearness > 0.0 && is_corner).then_some(brink)
}

/// Whether a top runs straight on to the next column. A ball or a tube is round enough already.
fn is_straight(site: &SnowSite, layer: &SnowLayer, at: IVec2, step: IVec2) -> bool {
    let lattice = site.solid.lattice();
    let slack = MAX_BEND * lattice.cell as f32;
    let next = at + step;
    let meets = |plane: SnowPlane| {
        (plane.extended(lattice, step).top - site.tops[next].height).abs() < slack
    };
    site.tops[at].is_on(site.solid.ground[at], slack)
        || (site.tops.rect.contains(next) && layer.gentle_plane(site.tops, at).is_some_and(meets))
}

/// For a column that stands on the rounded corner of a flat top: that top, extended to it.
fn plane_over_corner(site: &SnowSite, layer: &SnowLayer, at: IVec2) -> Option<SnowPlane> {
    let lattice = site.solid.lattice();
    let top = site.tops[at];
    if top.is_open || !top.exists() {
        return None;
    }
    let steepest = FLAT_SLOPE.min(top.slope.length() - MAX_BEND / 2.0);
    let planes = site.around(at, 1).filter_map(|near| {
        let plane = layer.gentle_plane(site.tops, near)?.extended(lattice, at - near);
        let is_just_over = (0.0..lattice.cell as f32).contains(&(plane.top - top.height));
        (plane.slope.length() < steepest
            && is_just_over
            && is_straight(site, layer, near, near - at))
        .then_some(plane)
    });
    planes.min_by(|a, b| a.slope.length_squared().total_cmp(&b.slope.length_squared()))
}

/// The distance to where a top ends in an edit's wall, within two columns, and the wall's normal.
fn nearest_wall(site: &SnowSite, at: IVec2, plane: SnowPlane) -> Option<(f32, Vec2)> {
    let lattice = site.solid.lattice();
    let is_open = site.tops[at].is_open;
    let wall_before = |near: IVec2| {
        let top = site.tops[near];
        let ground = site.solid.ground[near];
        let y = f64::from(plane.extended(lattice, near - at).top) - Brink::UNDER_TOP * lattice.cell;
        let is_no_edit = is_open && (top.is_open || !ground.exists());
        if is_no_edit || f64::from(top.height) > y - lattice.cell {
            return None;
        }
        let normal = site.solid.normal(near, ground, lattice.point(near, 0).with_y(y), 0.02);
        (normal.y.abs() < 0.5).then(|| {
            let run = lattice.place(near) - lattice.place(at);
            let outward = normal.xz().normalize();
            (run - outward * site.solid.value(near, y).min(run.length()), outward)
        })
    };
    let walls = site.around(at, 2).filter_map(wall_before);
    let (to_wall, outward) =
        walls.min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))?;
    Some((to_wall.dot(outward) as f32, outward.as_vec2()))
}
