//! Crossings between two columns.

use super::dusting::dusted_near;
use super::edge::Edge;
use super::{Crossing, Patch, brink, lifted, top_crossing};
use crate::base::geometry::MaterialId;
use crate::terrain::snow::NearWall;
use glam::IVec2;

/// The crossing on the edge at `y_index` from a solid column to its airy neighbour, kept `margin` of
/// the edge from its ends.
pub fn horizontal_crossing(
    patch: &Patch,
    inside: IVec2,
    outside: IVec2,
    y_index: i32,
    margin: f64,
) -> Crossing {
    let [from, to] = [inside, outside].map(|at| patch.lattice().point(at, y_index));
    let is_open_ground = patch.tops[inside].is_open
        && patch.tops[outside].is_open
        && y_index >= patch.signs[inside].underside
        && y_index >= patch.signs[outside].highest;
    let mut crossing = if is_open_ground {
        let [near, far] = [inside, outside].map(|at| f64::from(patch.height(at)));
        between_tops(patch, inside, outside, (near - from.y) / (near - far))
    } else if !patch.solid.ground[outside].exists() && patch.is_earth(inside, y_index) {
        // The wall of a hole stands on the last column that has ground.
        Crossing::bare(from, (to - from).normalize().as_vec3(), MaterialId::ROCK)
    } else {
        edited_crossing(patch, inside, outside, y_index)
    };
    let edge = to - from;
    let share = (crossing.position - from).dot(edge) / edge.length_squared();
    crossing.position = from + edge * share.max(margin).min(1.0 - margin);
    crossing
}

#[inline]
fn between_tops(patch: &Patch, from: IVec2, to: IVec2, share: f64) -> Crossing {
    top_crossing(patch, from).towards(&top_crossing(patch, to), share)
}

fn edited_crossing(patch: &Patch, inside: IVec2, outside: IVec2, y_index: i32) -> Crossing {
    let edge = Edge::new(&patch.solid, inside, outside, y_index);
    let y = edge.y();
    let [near, far] = [inside, outside].map(|at| patch.height(at));
    let is_under_snow = y < f64::from(near) && is_solid_up_to_top(patch, inside, y_index);
    let is_exposed = y >= f64::from(patch.tops[outside].height);
    if is_under_snow
        && y_index >= patch.signs[outside].highest
        && share_a_plane(patch, inside, outside)
    {
        return between_tops(patch, inside, outside, (f64::from(near) - y) / f64::from(near - far));
    }
    let wall = patch.snow.near_wall(inside);
    let at_brink = match *wall {
        NearWall::Brink(brink) if is_under_snow => brink::crossing(patch, &edge, brink),
        _ => None,
    };
    let crossing = at_brink.unwrap_or_else(|| {
        let rock = edge.exit(|_| y).map(|share| (share, edge.bare(share, y)));
        let is_shed = patch.snow[inside].depth == 0.0 && matches!(wall, NearWall::Foot(_));
        let may_be_snow = is_under_snow && !is_shed && (is_exposed || rock.is_none());
        let snow = may_be_snow.then(|| lifted::crossing(patch, &edge, rock)).flatten();
        snow.or(rock.map(|(_, rock)| rock)).unwrap_or_else(|| edge.bare(0.5, y))
    });
    // A steep, snowy far column is more of the same face, and not the snow at its foot.
    let is_same_face = crossing.snow > 0.0
        && crossing.cos_slope > 0.3
        && is_exposed
        && !patch.tops[outside].is_gentle()
        && !matches!(patch.snow.near_wall(outside), NearWall::Buried(_));
    if is_same_face { crossing } else { dusted_near(patch, crossing, outside, y) }
}

/// Whether one gentle plane of snow covers both columns, so that it is straight between them.
fn share_a_plane(patch: &Patch, a: IVec2, b: IVec2) -> bool {
    let lattice = patch.lattice();
    let plane = |at: IVec2| match *patch.snow.near_wall(at) {
        NearWall::Buried(plane) => Some(plane),
        NearWall::Brink(brink) => Some(brink.plane),
        _ => patch.snow.gentle_plane(&patch.tops, at),
    };
    plane(a).zip(plane(b)).is_some_and(|(first, second)| {
        let misses = [
            first.extended(lattice, b - a).top - second.top,
            second.extended(lattice, a - b).top - first.top,
        ];
        misses.iter().all(|miss| miss.abs() < 0.1 * lattice.cell as f32)
    })
}

/// Whether a column is unbroken from `y_index` to its top.
fn is_solid_up_to_top(patch: &Patch, at: IVec2, y_index: i32) -> bool {
    let top = f64::from(patch.tops[at].height);
    let is_between = |&change: &i32| change > y_index && patch.lattice().height(change) < top;
    !patch.signs.changes(&patch.signs[at]).iter().any(is_between)
}
