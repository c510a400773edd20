//! The functions that a script calls to learn about the level.

use super::budget::Budget;
use super::language::{Outcome, numbers, register_pair};
use super::maps::{Fields, place_of};
use super::source::{Script, shown};
use super::surroundings::{Searched, Surface};
use crate::base::math::Seed;
use crate::base::math::noise::patches;
use crate::base::memo::Keyed;
use crate::base::meter::unmetered;
use crate::base::syntax::{Node, Value};
use crate::scatter::attributes::Attributes;
use crate::scatter::point::{Point, Under};
use crate::terrain::level::Level;
use glam::{DVec2, DVec3};
use rhai::{Array, Dynamic, Engine, Map};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// The most lines of a step that are shown.
pub const MAX_PRINTED: usize = 20;
/// The most points that `near` returns.
const MAX_NEAR: usize = 10_000;
/// What a look at the surface counts as, in operations.
const LOOK: u64 = 100;
/// Metres by which rounding may pass the reach.
const SLACK: f64 = 1e-6;
/// The tag of a map that `surface` or `near` gave.
pub const LOOKED_UP: i32 = 1;

/// The point or the square that a call is on.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub min: DVec2,
    pub max: DVec2,
    pub seed: Seed,
    /// A point's position, and whether it stands on open ground.
    pub point: Option<(DVec3, bool)>,
}

/// What one thread's engine knows.
pub struct Host {
    script: Arc<Script>,
    pub budget: Budget,
    /// `None` while the lines outside functions run.
    pub anchor: Cell<Option<Anchor>>,
    /// The random numbers that this call has drawn.
    draws: Cell<i64>,
    /// Whether this call has looked at the surface.
    pub has_looked: Cell<bool>,
    pub printed: RefCell<Vec<String>>,
    surface: RefCell<Surface>,
    surface_fields: Fields,
    layers: BTreeMap<String, (Arc<Searched>, Fields)>,
    noise_seed: Seed,
}

impl Host {
    pub fn new(
        script: &Arc<Script>,
        level: &Keyed<Level>,
        attributes: &Attributes,
        layers: &BTreeMap<String, Arc<Searched>>,
    ) -> Self {
        Self {
            script: script.clone(),
            budget: Budget::default(),
            anchor: Cell::new(None),
            draws: Cell::new(0),
            has_looked: Cell::new(false),
            printed: RefCell::default(),
            surface: Surface::of(level).into(),
            surface_fields: Fields::new(attributes, |_, variable| variable.is_measured()),
            layers: layers
                .iter()
                .map(|(name, own)| (name.clone(), (own.clone(), own.fields())))
                .collect(),
            noise_seed: level.seed,
        }
    }

    pub fn begin(&self, anchor: Option<Anchor>) {
        self.anchor.set(anchor);
        self.draws.set(0);
        self.has_looked.set(false);
        self.budget.restart();
    }

    /// Refuses a place, with a `radius` round it, that is not all within reach. `deed` is a verb for the message.
    pub fn check_reach(&self, deed: &str, place: DVec2, radius: f64) -> Result<Anchor, String> {
        let anchor = self.anchor.get().ok_or_else(|| {
            format!("{deed} the level from outside a function; move this into one")
        })?;
        let distance = place.distance(place.clamp(anchor.min, anchor.max)) + radius;
        let reach = self.script.reach;
        if !distance.is_finite() {
            return Err(format!(
                "{deed} a place that is NaN or infinite; look for a division by 0"
            ));
        } else if distance > reach + SLACK {
            let from = if anchor.point.is_some() { "from its point" } else { "outside its cell" };
            return Err(format!(
                "{deed} a place {distance:.3} m {from}, past its `reach` of {reach} m; raise `reach` in the step"
            ));
        }
        Ok(anchor)
    }

    /// Whether a block has been sampled depends on the calls before, so that work must not count.
    pub fn under(&self, place: DVec2) -> Option<Under> {
        unmetered(|| self.surface.borrow_mut().at(place))
    }

    fn random(&self) -> f64 {
        let seed = self.anchor.get().map_or(self.script.seed, |anchor| anchor.seed);
        seed.with(self.draws.replace(self.draws.get() + 1) ^ i64::MIN).unit().into()
    }

    fn surface(&self, place: DVec2) -> Outcome<Dynamic> {
        let anchor = self.check_reach("`surface` looks at", place, 0.0)?;
        self.budget.charge(LOOK);
        self.has_looked.set(true);
        Ok(self.under(place).map_or(Dynamic::UNIT, |under| {
            let mut point = Point::new(DVec3::ZERO, anchor.seed);
            point.under = under;
            looked_up(&self.surface_fields, &point)
        }))
    }

    /// The nearest is first.
    fn near(&self, from: &Map, layer: &str, radius: f64) -> Outcome<Array> {
        let had = self.anchor.get().and_then(|anchor| anchor.point);
        let (place, y) = place_of(from, had.map(|own| own.0))
            .map_err(|fault| format!("the call of `near` {fault}"))?;
        let anchor = self.check_reach("`near` looks at", place, radius.abs())?;
        let (searched, fields) = self.layers.get(layer).ok_or_else(|| {
            format!("`near` names {layer:?}, which is no layer that it can read; write a layer's name out in the script or in `params`")
        })?;
        let mut here = Point::new(DVec3::new(place.x, y.unwrap_or_default(), place.y), anchor.seed);
        here.is_grounded = y.is_none() || had.is_none_or(|own| own.1);
        let is_itself = |other: &Point| {
            layer == self.script.layer && other.seed_for(self.script.seed) == anchor.seed
        };
        let others = searched
            .neighbours
            .within(&here, radius.max(0.0))
            .filter(|(other, _)| !is_itself(other));
        let mut found: Vec<_> = others.take(MAX_NEAR + 1).collect();
        if found.len() > MAX_NEAR {
            return Err(format!("`near` finds over {MAX_NEAR} points; shorten its radius").into());
        }
        found.sort_by_key(|&(other, distance)| (distance.to_bits(), other.seed));
        Ok(found.into_iter().map(|(other, _)| looked_up(fields, other)).collect())
    }

    fn print(&self, text: &str) {
        let mut printed = self.printed.borrow_mut();
        if printed.len() <= MAX_PRINTED {
            unmetered(|| printed.push(shown(text)));
        }
    }

    /// Gives an engine its functions and its limits.
    pub fn serve(self: &Rc<Self>, engine: &mut Engine) {
        let host = self.clone();
        engine.on_progress(move |counted| host.budget.fault(counted).map(Dynamic::from));
        let host = self.clone();
        engine.on_print(move |text| host.print(text));
        let host = self.clone();
        engine.on_debug(move |text, _, _| host.print(text));
        let host = self.clone();
        engine.register_fn("param", move |name: &str| -> Outcome<Dynamic> {
            let found = host.script.params.get(name).map(dynamic);
            found.ok_or_else(|| format!("`{name}` is not in `params`; add it there").into())
        });
        let host = self.clone();
        engine.register_fn("random", move || host.random());
        let host = self.clone();
        register_pair(engine, "random", move |low, high| Ok(low + (high - low) * host.random()));
        let seed = self.noise_seed;
        let noise = move |x: f64, z: f64, wavelength: f64| -> Outcome<f64> {
            match wavelength > 0.0 {
                true => Ok(patches(seed, DVec3::new(x, 0.0, z), wavelength)),
                false => Err("`noise` takes a wavelength in metres, above 0".into()),
            }
        };
        // Rhai finds a function far sooner by the very types that it is given.
        engine.register_fn("noise", noise);
        engine.register_fn("noise", move |x: f64, z: f64, wavelength: i64| {
            noise(x, z, wavelength as f64)
        });
        engine.register_fn("noise", move |x: Dynamic, z: Dynamic, wavelength: Dynamic| {
            numbers("noise", [x, z, wavelength])
                .and_then(|[x, z, wavelength]| noise(x, z, wavelength))
        });
        let host = self.clone();
        register_pair(engine, "surface", move |x, z| host.surface(DVec2::new(x, z)));
        let host = self.clone();
        engine.register_fn("near", move |from: Map, layer: &str, radius: Dynamic| {
            host.near(&from, layer, numbers("near", [radius])?[0])
        });
    }
}

fn looked_up(fields: &Fields, point: &Point) -> Dynamic {
    let mut map = fields.map(fields.values(point));
    map.set_tag(LOOKED_UP);
    map
}

/// Every number is a float, so that no division of one is rounded.
fn dynamic(node: &Node) -> Dynamic {
    match &node.value {
        Value::Null => Dynamic::UNIT,
        Value::Bool(value) => (*value).into(),
        Value::Number(value) => (*value).into(),
        Value::Text(text) => (**text).into(),
        Value::List(items) => Dynamic::from_array(items.iter().map(dynamic).collect()),
        Value::Object(members) => Dynamic::from_map(
            members.iter().map(|(key, value)| ((**key).into(), dynamic(value))).collect(),
        ),
    }
}
