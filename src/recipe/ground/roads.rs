//! The `roads` list.

use crate::base::geometry::Material;
use crate::base::math::{Bounds, sin_cos};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{BoolOr, Fraction, NotNegative, Number, Positive};
use crate::recipe::materials;
use crate::terrain::field::Ground;
use crate::terrain::roads::{Knot, Road};
use crate::terrain::snow::Plough;
use anyhow::Result;
use glam::{DVec2, IVec2, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Deserialize;

/// The most stations of all roads, and the most pixels that they may reshape, each as often as a stretch
/// reaches it.
const MAX_STATIONS: f64 = 2e6;
const MAX_WORK: f64 = 4e9;
/// A heightmap is resampled for earthworks up to this many pixels.
const MAX_RESAMPLED: f64 = 3e8;
const STEEPEST: f64 = 80.0;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoadKeys {
    /// Two or more: `[x, z]` follows the ground, and `[x, y, z]` fixes the height there.
    points: Vec<Vec<Number>>,
    /// Find a way between the points within `max_slope`, round structures and water. Default `false`.
    route: Option<bool>,
    /// Follow a spline through the points. Default: as `route`.
    smooth: Option<bool>,
    /// Join the last point to the first. Default `false`.
    closed: Option<bool>,
    /// Of the bed, which is level from side to side. Default 4.
    width: Option<Positive>,
    /// Metres over which cut and fill return to the ground. Default: the width.
    shoulder: Option<NotNegative>,
    /// The steepest that the bed climbs, in degrees. Default 10.
    max_slope: Option<NotNegative>,
    /// Of the bed. Default: the ground's own.
    material: Option<String>,
    /// Ploughs it: packed snow stays on the bed, between banks. Default `false`.
    cleared: Option<BoolOr<ClearedKeys>>,
    /// Names it for `scatter` and `tracks`.
    name: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ClearedKeys {
    /// The metres of packed snow that stay; 0 bares the bed. Default 0.03.
    left: Option<NotNegative>,
    /// The share of the rest that is piled along its sides. Default 1.
    banks: Option<Fraction>,
}

/// Where roads are built.
pub struct RoadSite<'a> {
    pub ground: Option<&'a Ground>,
    pub origin: DVec2,
    pub cell_size: Option<f64>,
    pub materials: &'a [Material],
    /// The factor on the snow of each of those, if any has one.
    pub snow: &'a [f32],
}

pub fn lower(
    at: &Cursor,
    given: Vec<RoadKeys>,
    site: &RoadSite,
    warnings: &mut Vec<String>,
) -> Result<Vec<Road>> {
    let roads = given.into_iter().zip(at.items()).map(|(keys, at)| keys.lower(&at, site));
    let roads = roads.collect::<Result<Vec<_>>>()?;
    if roads.is_empty() {
        return Ok(roads);
    }
    let ground = site
        .ground
        .ok_or_else(|| at.error("reshapes the heightmap, and the level has none; add one"))?;
    let extent = ground.extent();
    let pixel = resampling(ground, site.cell_size)
        .map_or(ground.pixel_size, |gaps| extent / gaps.as_dvec2());
    check(at, &roads, pixel.max_element(), extent, warnings)?;
    Ok(roads)
}

/// The gaps that earthworks need between the heightmap's pixels, if its own are coarser than the cells.
pub fn resampling(ground: &Ground, cell_size: Option<f64>) -> Option<IVec2> {
    let cell = cell_size.filter(|&cell| cell < ground.pixel_size.max_element())?;
    let gaps = (ground.extent() / cell).round().max(DVec2::ONE);
    // A lattice beyond this is refused when it is made.
    (gaps.element_product() < MAX_RESAMPLED).then_some(gaps.as_ivec2())
}

/// The `points` of a road or a river, which `at` holds.
pub fn knots(
    at: &Cursor,
    points: &[Vec<Number>],
    origin: DVec2,
    is_closed: bool,
) -> Result<Vec<Knot>> {
    let knot = |(parts, at): (&Vec<Number>, Cursor)| match parts[..] {
        [x, z] => Ok(Knot { place: DVec2::new(x.0, z.0) - origin, height: None }),
        [x, y, z] => Ok(Knot { place: DVec2::new(x.0, z.0) - origin, height: Some(y.0) }),
        _ => Err(at.error("must be [x, z], or [x, y, z] to fix the height")),
    };
    let mut knots = points.iter().zip(at.items()).map(knot).collect::<Result<Vec<_>>>()?;
    if is_closed && knots.len() > 2 && knots.first() == knots.last() {
        knots.pop();
    }
    if knots.len() < 2 {
        return Err(at.error(format_args!("needs at least 2 points, but has {}", knots.len())));
    } else if let Some(before) = knots.windows(2).position(|pair| pair[0].place == pair[1].place) {
        return Err(at
            .item(before + 1)
            .error("is at the same X and Z as the point before it; remove it"));
    }
    Ok(knots)
}

fn check(
    at: &Cursor,
    roads: &[Road],
    pixel: f64,
    extent: DVec2,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let mut stations = 0.0;
    let mut work = 0.0;
    for (number, (road, at)) in roads.iter().zip(at.items()).enumerate() {
        let line = road.line();
        let own = line
            .windows(2)
            .map(|ends| ends[0].0.distance(ends[1].0) / road.spacing(pixel) + 1.0)
            .sum::<f64>();
        stations += own;
        work += own * (DVec2::splat(2.0 * road.reach()).min(extent) / pixel).element_product();
        if stations > MAX_STATIONS || work > MAX_WORK {
            return Err(at.error(
                "takes the roads past what can be built; shorten them, or narrow their `shoulder`",
            ));
        } else if road.name.is_some() && roads[..number].iter().any(|other| other.name == road.name)
        {
            return Err(at.key("name").error("is another road's too; rename it"));
        }
        let bounds = Bounds::around(line.iter().map(|corner| corner.0)).grown(road.reach());
        if bounds.max.xz().min_element() < 0.0 || bounds.min.xz().cmpgt(extent).any() {
            warnings.push(format!("{} lies wholly outside the level; check its points", at.path()));
        } else if road.width < 2.0 * pixel {
            warnings.push(format!(
                "{} is {} m wide, under two cells of {} m, and its bed will not be level; a mesh.cell_size of {} would hold it",
                at.path(), road.width, pixel as f32, road.width / 2.0
            ));
        }
    }
    Ok(())
}

impl RoadKeys {
    fn lower(self, at: &Cursor, site: &RoadSite) -> Result<Road> {
        let is_closed = self.closed.unwrap_or(false);
        let is_routed = self.route.unwrap_or(false);
        let knots = knots(&at.key("points"), &self.points, site.origin, is_closed)?;
        let is_off = |knot: &Knot| {
            site.ground
                .is_some_and(|ground| knot.place.clamp(DVec2::ZERO, ground.extent()) != knot.place)
        };
        let degrees = self.max_slope.map_or(10.0, |slope| slope.0);
        if let Some(number) = knots.iter().position(is_off).filter(|_| is_routed) {
            return Err(at
                .key("points")
                .item(number)
                .error("is outside the level, where no `route` can be found; move it inside"));
        } else if degrees > STEEPEST {
            return Err(at
                .key("max_slope")
                .error(format_args!("must be at most {STEEPEST} degrees, but is {degrees}")));
        }
        let (rise, run) = sin_cos(degrees);
        let width = self.width.map_or(4.0, |width| width.0);
        let material =
            self.material.map(|name| materials::find(&at.key("material"), &name, site.materials));
        let material = material.transpose()?;
        let plough =
            self.cleared.and_then(|key| BoolOr::unless_off(Some(key))).map(|keys| Plough {
                left: keys.left.map_or(0.03, |left| left.0 as f32),
                banks: keys.banks.map_or(1.0, |banks| banks.0 as f32),
            });
        Ok(Road {
            plough,
            name: self.name,
            knots,
            is_routed,
            is_smooth: self.smooth.unwrap_or(is_routed),
            is_closed,
            width,
            shoulder: self.shoulder.map_or(width, |shoulder| shoulder.0),
            grade: rise / run,
            material,
            is_cleared: plough.is_some()
                || material.is_some_and(|id| site.snow.get(usize::from(id.0)) == Some(&0.0)),
        })
    }
}
