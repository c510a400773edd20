use super::prelude::*;
use crate::base::geometry::Outline;
use crate::base::math::Seed;
use crate::scatter::curve::CurveKeys;
use crate::scatter::neighbours::Neighbours;
use crate::scatter::step::World;
use crate::terrain::field::shore_of;
use crate::terrain::level::Level;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "distance_step")]
pub struct Keys {
    /// The layer to measure from.
    layer: Option<String>,
    /// In place of `layer`: the curve to measure from.
    spline: Option<CurveKeys>,
    /// In place of `layer`: the structure to measure from, on the map. `true` means any.
    structure: Option<BoolOr<String>>,
    /// In place of `layer`: the water whose shore to measure from. `true` means any.
    water: Option<BoolOr<String>>,
    /// Keep the points at least this many metres away.
    min: Option<NotNegative>,
    /// Keep the points under this many metres away.
    max: Option<Positive>,
}

/// Says of each point whether it is under so many metres away.
type IsWithin = Box<dyn Fn(&[Point], f64, &World) -> Vec<bool> + Send + Sync>;

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let min = keys.min.map_or(0.0, |min| min.0);
    let max = keys.max.map(|max| max.0);
    let is_within: IsWithin = match (keys.layer, keys.spline, keys.structure, keys.water) {
        _ if keys.min.is_none() && max.is_none() => {
            return Err(at.error("needs `min`, `max` or both"));
        }
        (Some(name), None, None, None) => {
            let (layer, _) = scope.layer(&name, &at.key("layer"))?;
            Box::new(move |points, reach, world| {
                are_near(points, &world.layers[layer].points, reach)
            })
        }
        (None, Some(spline), None, None) => {
            let curve = spline.lower(&at.key("spline"), scope.level)?;
            Box::new(move |points, reach, world| {
                let curve = curve.on(world.level);
                points.par_iter().map(|point| curve.distance_to(point.position) < reach).collect()
            })
        }
        (None, None, Some(key), None) => {
            let name = scope.name_in("structures", key, &at.key("structure"))?;
            Box::new(move |points, reach, world| {
                by_structures(points, name.as_ref(), reach, world.level)
            })
        }
        (None, None, None, Some(key)) => {
            let name = scope.name_in("water", key, &at.key("water"))?;
            Box::new(move |points, reach, world| {
                by_water(points, name.as_ref(), reach, world.level)
            })
        }
        _ => {
            return Err(at.error("needs exactly one of `layer`, `spline`, `structure` and `water`"));
        }
    };
    Ok(Box::new(move |points, world| {
        let mut verdicts =
            max.map_or_else(|| vec![true; points.len()], |max| is_within(&points, max, world));
        if min > 0.0 {
            verdicts
                .iter_mut()
                .zip(is_within(&points, min, world))
                .for_each(|(kept, is_close)| *kept &= !is_close);
        }
        Ok(kept(points, verdicts))
    }))
}

fn are_near(points: &[Point], others: &[Point], reach: f64) -> Vec<bool> {
    let others = Neighbours::new(others, reach);
    points.par_iter().map(|point| others.near(point).next().is_some()).collect()
}

fn by_structures(points: &[Point], name: Option<&String>, reach: f64, level: &Level) -> Vec<bool> {
    let structures =
        level.structures.iter().filter(|own| name.is_none_or(|name| *name == own.name));
    let outlines: Vec<_> = structures
        .map(|own| {
            let corners = own
                .bare
                .vertices
                .iter()
                .map(|vertex| (own.position + own.rotation * vertex.position).xz());
            (own.bounds.grown(reach), Outline::around(corners))
        })
        .collect();
    let is_within = |point: &Point| {
        let place = point.position.xz() - level.origin;
        outlines.iter().any(|(around, outline)| {
            place.clamp(around.min.xz(), around.max.xz()) == place
                && outline.distance(place) < reach
        })
    };
    points.par_iter().map(is_within).collect()
}

fn by_water(points: &[Point], name: Option<&String>, reach: f64, level: &Level) -> Vec<bool> {
    let Some(ground) = &level.terrain.ground else { return vec![false; points.len()] };
    let is_named = |number: usize| name.is_none_or(|name| *name == level.waters[number].name);
    let shore =
        (0..ground.waters.len()).filter(|&own| is_named(own)).flat_map(|own| shore_of(ground, own));
    let standing = |p: DVec3| {
        let mut point = Point::new(p + level.offset(), Seed::new(0));
        point.is_grounded = true;
        point
    };
    let mut verdicts = are_near(points, &shore.map(standing).collect::<Vec<_>>(), reach);
    verdicts.par_iter_mut().zip(points).for_each(|(is_near, point)| {
        *is_near |= ground
            .flood_at(point.position.xz() - level.origin)
            .is_some_and(|(number, _)| is_named(number));
    });
    verdicts
}
