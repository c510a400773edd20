//! Dresses a level with points, by rules.
//!
//! A layer is a list of steps, each of which takes points and gives points. The whole level is always
//! scattered, and a region keeps its share. Every random choice is keyed by the layer's name and by
//! integer cells or a point's own seed, so order, threads and chunks change nothing.

mod attributes;
mod curve;
mod expression;
mod ground_rule;
mod neighbours;
mod placed;
mod point;
mod probe;
mod scope;
mod script;
mod shade;
mod sink;
mod spawn;
mod step;
mod steps;
mod variable;

pub use attributes::Texts;
pub use curve::{Curve, CurveKeys};
pub use expression::Formula;
pub use ground_rule::ground_rule;
pub use placed::{Attribute, Instance, MIRROR, PlacedLayer, Pose, Scattered};
pub use probe::surfaces_under;
pub use scope::Resources;
pub use spawn::{Collision, Spawn};
pub use steps::StepKeys;
pub use variable::Kind;

use crate::base::geometry::Material;
use crate::base::memo::{Key, Keyed, Memo};
use crate::base::syntax::Cursor;
use crate::terrain::level::Level;
use crate::terrain::snow::cap::{caps, snowed};
use anyhow::{Result, anyhow, ensure};
use attributes::Attributes;
use glam::{DVec3, Vec3Swizzles};
use parking_lot::Mutex;
use point::Point;
use scope::{Catalogue, PlannedLayer};
use std::sync::Arc;
use step::{Finished, Located, MAX_POINTS, Step, World, sequence};
use variable::Variable;

/// A floor that is this many metres under the ground still keeps points off it.
const ON_STRUCTURE: f32 = 0.1;

/// A layer is kept between bakes if it has at most so many points, on a level of so many columns. More would fill
/// the cache, or take long to hash.
const KEPT_POINTS: f64 = 2e5;
const KEPT_COLUMNS: usize = 20_000_000;

/// Every layer's steps, checked.
pub struct ScatterPlan {
    /// Each comes after those that it reads.
    layers: Vec<PlannedLayer>,
    catalogue: Catalogue,
}

/// One layer to scatter.
#[derive(serde::Serialize)]
struct Job<'a> {
    level: &'a Keyed<Level>,
    /// The layer's key, which stands for the rest, and whether others read it.
    key: (Key, bool),
    #[serde(skip)]
    plan: &'a ScatterPlan,
    #[serde(skip)]
    layer: &'a PlannedLayer,
    /// The layers before it.
    #[serde(skip)]
    done: &'a [Finished],
}

/// What comes of a layer.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Outcome {
    count: usize,
    /// Empty unless another layer reads it.
    read: Finished,
    /// `None` if it is not written.
    placed: Option<PlacedLayer>,
    printed: Vec<String>,
}

impl Job<'_> {
    fn run(self) -> Result<Outcome> {
        let Self { level, layer, plan, .. } = self;
        let world = World {
            level,
            layers: self.done,
            attributes: layer.attributes.running().into(),
            splines: Mutex::default(),
            printed: Mutex::default(),
        };
        let points =
            (layer.step)(Vec::new(), &world).map_err(|error| match error.is::<Located>() {
                true => error,
                false => anyhow!("the scatter layer {:?} {error}", layer.name),
            })?;
        let count = points.len();
        let attributes = world.attributes.into_inner();
        let read = match layer.is_read {
            true => Finished { points: points[..].into(), attributes: attributes.clone() },
            false => Finished::default(),
        };
        let placed = (!layer.name.starts_with('_')).then(|| {
            plan.place(level, &layer.name, attributes, points, world.splines.into_inner())
        });
        Ok(Outcome { count, read, placed, printed: world.printed.into_inner() })
    }
}

impl ScatterPlan {
    /// Checks the `scatter` section at `at`, with the recipe's `params`.
    pub fn new(
        at: &Cursor,
        params: &Cursor,
        level: &Level,
        resources: &mut dyn Resources,
    ) -> Result<Self> {
        let (layers, catalogue) = scope::check_layers(at, params, level, resources, steps::lower)?;
        Ok(Self { layers, catalogue })
    }

    /// An upper estimate of the points in all layers.
    pub fn most_points(&self) -> f64 {
        self.layers.iter().map(|layer| layer.peak).sum()
    }

    /// Whether any step asks for colliders of its own.
    pub fn fits_colliders(&self) -> bool {
        self.catalogue.fits_colliders
    }

    /// Gives the props their snow. Where points go does not depend on it.
    pub fn lay_snow(&mut self, snow: &Material, memo: &impl Memo) {
        for (number, _, settings) in &self.catalogue.snowy {
            let prop = Arc::make_mut(&mut self.catalogue.props[*number]);
            prop.model = snowed(&prop.model, settings, snow, |faces, settings| {
                memo.run("caps", (faces, settings), |(faces, settings)| caps(faces, settings))
                    .to_vec()
            });
        }
    }

    pub fn run(&self, level: &Level, memo: &impl Memo) -> Result<Scattered> {
        let level = Keyed::from(Level { colormap: None, ..level.clone() }.unpainted());
        let columns = level.terrain.lattice.rect.width() * level.terrain.lattice.rect.height();
        let mut done = Vec::new();
        let mut layers = Vec::new();
        let mut printed = Vec::new();
        let mut count = 0;
        for layer in &self.layers {
            let job = Job {
                key: (layer.key, layer.is_read),
                level: &level,
                plan: self,
                layer,
                done: &done,
            };
            let outcome = match layer.most <= KEPT_POINTS && columns <= KEPT_COLUMNS {
                true => (*memo.try_run("layer", job, |job, _| job.run())?).clone(),
                false => job.run()?,
            };
            count += outcome.count;
            // Random steps may make somewhat more than the plan foresaw.
            let most = 1.5 * MAX_POINTS;
            ensure!(
                count as f64 <= most,
                "the scatter layer {:?} takes the level over {most} points; thin it out",
                layer.name
            );
            done.push(outcome.read);
            layers.extend(outcome.placed);
            printed.extend(outcome.printed);
        }
        layers.sort_by(|a, b| a.name.cmp(&b.name));
        let Catalogue { props, strings, .. } = &self.catalogue;
        let mut scattered =
            Scattered { layers, props: props.clone(), strings: strings.clone(), printed };
        shade::darken(&mut scattered);
        Ok(scattered)
    }

    fn place(
        &self,
        level: &Level,
        name: &str,
        attributes: Attributes,
        mut points: Vec<Point>,
        mut splines: Vec<Vec<DVec3>>,
    ) -> PlacedLayer {
        let props = &self.catalogue.props;
        points.retain(|point| !is_adrift(point) && !is_in_structure(level, point));
        sink::sink(level, props, &mut points);
        for point in points.iter_mut().filter(|point| point.under.snow <= 0.0) {
            if let Spawn::Prop { prop, .. } = &mut point.spawn {
                *prop = props[usize::from(*prop)].bare.unwrap_or(*prop);
            }
        }
        let variables: Vec<_> = attributes.named().map(|(name, _)| Variable::named(name)).collect();
        let instance = |(point, shade): (Point, u8)| Instance {
            shade,
            values: variables.iter().map(|variable| variable.get(&point)).collect(),
            position: point.position,
            rotation: point.rotation.normalize(),
            scale: point.scale,
            spawn: point.spawn,
            is_grounded: point.is_grounded && !point.under.is_water,
            drop: 0.0,
        };
        splines.retain(|spline| level.bakes(spline[0] - level.offset()));
        points.retain(|point| level.bakes(point.position - level.offset()));
        let shades = shade::steps(level, &points);
        let instances = points.into_iter().zip(shades).map(instance).collect();
        PlacedLayer {
            name: name.into(),
            attributes: attributes
                .named()
                .map(|(name, kind)| Attribute { name: name.into(), kind })
                .collect(),
            texts: attributes.texts,
            instances,
            splines,
        }
    }
}

/// Whether a point has come to stand on water without being put there. A marker may.
fn is_adrift(point: &Point) -> bool {
    point.is_grounded
        && point.under.is_water
        && !point.is_afloat
        && !matches!(point.spawn, Spawn::Marker(_))
}

/// Whether a point is inside a structure. One on the ground that is no marker must not be under one either.
fn is_in_structure(level: &Level, point: &Point) -> bool {
    let place = point.position.xz() - level.origin;
    let needs_sky = point.is_grounded && !matches!(point.spawn, Spawn::Marker(_));
    let floor = point.position.y as f32 - if needs_sky { point.under.snow } else { 0.0 };
    let mut near = level.structures.iter().filter(|structure| {
        place.clamp(structure.bounds.min.xz(), structure.bounds.max.xz()) == place
    });
    near.any(|structure| {
        let over = structure
            .surfaces(place)
            .take_while(|surface| surface.position.y > floor - ON_STRUCTURE * f32::from(needs_sky));
        over.filter(|surface| surface.snow == 0.0)
            .last()
            .is_some_and(|lowest| needs_sky || lowest.normal.y > 0.0)
    })
}
