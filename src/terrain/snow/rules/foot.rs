//! A steep face that sheds its own snow is still buried by the snow in front of it. Otherwise it
//! would stand in a ragged moat.

use super::rule::{Rule, SnowSite};
use super::{fall, shed};
use crate::terrain::snow::{NearWall, SnowLayer, SnowPlane};
use glam::{IVec2, Vec2};

pub const RULE: Rule = Rule { reach: 4, apply };

fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    if !site.has_walls() || site.snow.shed.is_none() {
        return;
    }
    let columns = site.tops.rect.columns();
    let feet: Vec<_> =
        columns.filter_map(|at| Some((at, snow_in_front(site, layer, at)?))).collect();
    for (at, front) in feet {
        let top = site.tops[at].height;
        let fallen = fall::depth(site.snow, site.solid.lattice().place(at), top);
        let depth = (front.top + front.depth - top).min(shed::kept(site.snow, fallen, Vec2::ZERO));
        let own = layer[at].depth;
        let wall = if depth > own { NearWall::Buried(front) } else { NearWall::Foot(front) };
        layer.set_near_wall(at, wall, own.max(depth));
    }
}

/// The mean of the gentle tops nearby that run into a steep column's solid. The nearest count most.
fn snow_in_front(site: &SnowSite, layer: &SnowLayer, at: IVec2) -> Option<SnowPlane> {
    let lattice = site.solid.lattice();
    let top = site.tops[at];
    let signs = site.solid.signs[at];
    if top.is_open || top.is_gentle() || !signs.has_solid() {
        return None;
    }
    // Its `top` counts from this column's.
    let mut sum = SnowPlane { top: 0.0, slope: Vec2::ZERO, depth: 0.0 };
    let mut total = 0.0;
    for near in site.around(at, RULE.reach) {
        let Some(plane) = layer.gentle_plane(site.tops, near) else { continue };
        let plane = plane.extended(lattice, at - near);
        if plane.top <= top.height && lattice.y_index_above(plane.top.into()) > signs.underside {
            let weight = ((near - at).length_squared().pow(2) as f32).recip();
            sum.top += (plane.top - top.height) * weight;
            sum.slope += plane.slope * weight;
            sum.depth += plane.depth * weight;
            total += weight;
        }
    }
    (total > 0.0).then(|| SnowPlane {
        top: top.height + sum.top / total,
        slope: sum.slope / total,
        depth: sum.depth / total,
    })
}
