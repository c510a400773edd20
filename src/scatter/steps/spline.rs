use super::prelude::*;
use super::surface::on_open_ground;
use crate::scatter::curve::{Curve, CurveKeys, heading};
use crate::scatter::probe::{Probe, blocks, cell_at};
use crate::terrain::field::{ColumnRect, Prism, Shape};
use crate::terrain::level::Level;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "spline_step")]
pub struct Keys {
    /// The curve.
    spline: CurveKeys,
    /// About this many metres between points along it. Each faces along it with its +X.
    spacing: Option<Positive>,
    /// In place of `spacing`: points a square metre on the open ground inside it.
    per_m2: Option<Positive>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let curve = keys.spline.lower(&at.key("spline"), scope.level)?;
    let seed = scope.seed;
    match (keys.spacing, keys.per_m2) {
        (Some(Positive(spacing)), None) => {
            let gaps = move |curve: &Curve| (curve.length() / spacing).round().max(1.0);
            scope.most += gaps(&curve) + 1.0;
            source(move |level| {
                let curve = curve.on(level);
                let gaps = gaps(&curve);
                let point = |n: i64| {
                    let (position, direction) = curve.at(curve.length() * n as f64 / gaps);
                    Point::facing(position, heading(direction), seed.with(n))
                };
                settled(
                    level,
                    (0..gaps as i64 + i64::from(!curve.is_closed)).map(point).collect(),
                    curve.is_draped,
                )
            })
        }
        (None, Some(Positive(per_m2))) => {
            scope.most += per_m2
                * scope
                    .level
                    .terrain
                    .lattice
                    .place(columns_around(&curve, scope.level).cells())
                    .element_product();
            source(move |level| {
                let curve = curve.on(level);
                let around = columns_around(&curve, level);
                let inside =
                    Shape::Prism(Prism { outline: curve.outline().into(), half_height: 1.0 });
                let spans = blocks(level)
                    .into_par_iter()
                    .map(|block| block.clipped(around))
                    .filter(|rect| rect.cells().min_element() > 0);
                let is_inside =
                    |place: DVec2| inside.distances([DVec3::new(place.x, 0.0, place.y)])[0] < 0.0;
                spans
                    .flat_map_iter(|rect| {
                        on_open_ground(
                            level,
                            &Probe::new(level, rect),
                            rect,
                            per_m2,
                            seed,
                            is_inside,
                        )
                        .into_iter()
                        .filter(|point| !point.under.is_water)
                    })
                    .collect()
            })
        }
        _ => Err(at.error("needs exactly one of `spacing` and `per_m2`")),
    }
}

fn columns_around(curve: &Curve, level: &Level) -> ColumnRect {
    let cells = curve.outline().into_iter().map(|corner| cell_at(level, corner).0);
    let cells = cells.map(|cell| ColumnRect { min: cell, max: cell + 1 });
    cells.reduce(ColumnRect::union).unwrap_or(level.terrain.lattice.rect)
}
