//! What steps know while they are checked: names, other layers, and how many points there may be.

use super::attributes::{Attributes, Texts};
use super::step::{Located, MAX_POINTS, Step, sequence};
use super::variable::{Kind, Variable};
use crate::base::geometry::model::Prop;
use crate::base::math::Seed;
use crate::base::memo::Key;
use crate::base::raster::{Channel, Draped};
use crate::base::syntax::values::{BoolOr, Deferred, Either};
use crate::base::syntax::{Cursor, Node, Value, nearest};
use crate::terrain::field::Volume;
use crate::terrain::level::Level;
use crate::terrain::snow::cap::{CapKeys, ModelSnow};
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The longest chain of layers that read one another.
const MAX_CHAIN: usize = 32;

/// Loads what steps name.
pub trait Resources {
    /// Loads a model. One file always gives the same `Arc`.
    fn prop(&mut self, at: &Cursor) -> Result<Arc<Prop>>;
    /// Values from 0 to 1, in level coordinates.
    fn mask(&mut self, at: &Cursor, channel: Option<Channel>) -> Result<Draped<f32>>;
    fn volume(&mut self, at: &Cursor) -> Result<Volume>;
    /// A script's text.
    fn script(&mut self, at: &Cursor) -> Result<String>;
    /// The names in one of the recipe's sections.
    fn names(&self, section: &str) -> Vec<String>;
    fn warnings(&mut self) -> &mut Vec<String>;
}

/// What points refer to by number.
#[derive(Default)]
pub struct Catalogue {
    /// The names of markers.
    pub strings: Vec<String>,
    pub props: Vec<Arc<Prop>>,
    /// The number of each prop with snow, with that of the bare one and what is to be laid on it.
    pub snowy: Vec<(usize, u16, ModelSnow)>,
    pub fits_colliders: bool,
}

pub struct PlannedLayer {
    pub name: String,
    pub step: Step,
    /// Of all that its steps were made from, but for the level.
    pub key: Key,
    /// Whether another layer reads its points.
    pub is_read: bool,
    pub attributes: Attributes,
    pub most: f64,
    /// The most points that it may have after any of its steps.
    pub peak: f64,
}

/// What belongs to the layer that is being checked.
struct Open {
    name: String,
    seed: Seed,
    /// Of all that its steps have been told so far.
    key: Key,
    attributes: Attributes,
    /// What is to be checked again just before the current step runs.
    checks: Vec<Step>,
    /// How many steps of each kind it has had.
    counts: BTreeMap<String, i64>,
    peak: f64,
}

pub struct Scope<'a> {
    pub level: &'a Level,
    resources: &'a mut dyn Resources,
    /// An upper estimate of the points so far.
    pub most: f64,
    /// An upper estimate of the metres of segments so far.
    pub length: f64,
    /// The seed of the current step. Adding a step of another kind does not change it.
    pub seed: Seed,
    /// The recipe's `params`, and then those of each sub-graph that is open.
    pub params: Vec<Node>,
    lower_step: LowerStep,
    section: Cursor<'a>,
    catalogue: Catalogue,
    done: Vec<PlannedLayer>,
    /// Each is read by the one before.
    open: Vec<Open>,
}

/// Checks one step. Steps hold lists of steps, so the scope is given this and does not import it.
type LowerStep = fn(&Cursor, &mut Scope) -> Result<Step>;

/// Each layer comes after those that it reads.
pub fn check_layers<'a>(
    at: &Cursor<'a>,
    params: &Cursor,
    level: &'a Level,
    resources: &'a mut dyn Resources,
    lower_step: LowerStep,
) -> Result<(Vec<PlannedLayer>, Catalogue)> {
    let params = vec![
        params.node().cloned().unwrap_or_else(|| Node { value: Value::Null, place: at.place() }),
    ];
    let mut scope = Scope {
        level,
        resources,
        most: 0.0,
        length: 0.0,
        seed: level.seed,
        params,
        lower_step,
        section: at.clone(),
        catalogue: Catalogue::default(),
        done: Vec::new(),
        open: Vec::new(),
    };
    for name in at.decode::<BTreeMap<String, Deferred<()>>>()?.keys() {
        scope.plan(name, at)?;
    }
    Ok((scope.done, scope.catalogue))
}

impl Scope<'_> {
    fn current(&mut self) -> &mut Open {
        let last = self.open.len() - 1;
        &mut self.open[last]
    }

    /// All that a step learns from the scope passes through here, and so into its layer's key.
    fn tell<T: Serialize>(&mut self, value: T) -> T {
        let open = self.current();
        open.key = Key::of(&(open.key, &value));
        value
    }

    /// The place in the plan of the layer that `at` names, and how many points it may have.
    pub fn layer(&mut self, name: &str, at: &Cursor) -> Result<(usize, f64)> {
        let index = self.plan(name, at)?;
        self.done[index].is_read = true;
        self.tell(self.done[index].key);
        Ok((index, self.done[index].most))
    }

    /// Checks a layer, unless that is done, and returns its place.
    fn plan(&mut self, name: &str, at: &Cursor) -> Result<usize> {
        if let Some(index) = self.done.iter().position(|layer| layer.name == name) {
            return Ok(index);
        }
        let list = self.section.key(name);
        if list.node().is_none() {
            let known =
                self.section.node().map_or(&[][..], Node::members).iter().map(|(name, _)| &**name);
            return Err(at.error(format_args!(
                "is {name:?}, which is no layer; the nearest is {:?}",
                nearest(name, known).unwrap_or_default()
            )));
        } else if let Some(first) = self.open.iter().position(|open| open.name == name) {
            let cycle: Vec<_> = self.open[first..]
                .iter()
                .map(|open| open.name.as_str())
                .chain([name])
                .map(|name| name.escape_debug().to_string())
                .collect();
            return Err(
                at.error(format_args!("makes a cycle of layers, {}; break it", cycle.join(" -> ")))
            );
        } else if self.open.len() >= MAX_CHAIN {
            return Err(
                at.error(format_args!("makes a chain of over {MAX_CHAIN} layers; merge some"))
            );
        }
        let outer = (
            std::mem::take(&mut self.most),
            self.seed,
            self.params.split_off(1),
            std::mem::take(&mut self.length),
        );
        self.open.push(Open {
            name: name.into(),
            seed: self.level.seed.with_text(name),
            key: Key::of(&(name, list.node())),
            attributes: Attributes::new(Texts::new(
                self.level.materials.iter().map(|own| own.name.clone()),
            )),
            checks: Vec::new(),
            counts: BTreeMap::new(),
            peak: 0.0,
        });
        let step = self.steps(&list)?;
        let most = self.most;
        let planned = self.open.pop().map(|Open { name, key, attributes, peak, .. }| {
            PlannedLayer { name, step, key, is_read: false, attributes, most, peak }
        });
        self.done.extend(planned);
        self.most = outer.0;
        self.seed = outer.1;
        self.length = outer.3;
        self.params.extend(outer.2);
        Ok(self.done.len() - 1)
    }

    /// As [`Self::layer`], for a step that brings that layer's points, and so its attributes, into this one.
    pub fn adopt(&mut self, name: &str, at: &Cursor) -> Result<(usize, f64)> {
        let (index, most) = self.layer(name, at)?;
        let attributes = self.done[index].attributes.clone();
        self.attributes().adopt(&attributes).map_err(|fault| at.error(fault))?;
        let origin = at.origin();
        self.current().checks.push(Box::new(move |points, world| {
            let adopted = world.attributes.lock().adopt(&world.layers[index].attributes);
            adopted.map_err(|fault| Located(origin.error(fault).to_string()))?;
            Ok(points)
        }));
        Ok((index, most))
    }

    /// A list of steps as one. An absent list does nothing.
    pub fn steps(&mut self, at: &Cursor) -> Result<Step> {
        at.if_given(Cursor::decode::<Vec<Deferred<()>>>)?;
        let mut list = Vec::new();
        let outer = std::mem::take(&mut self.current().checks);
        for at in at.items() {
            let kind =
                at.node().and_then(|node| node.members().first()).map_or("", |(kind, _)| kind);
            let open = self.current();
            let count = open.counts.entry(kind.into()).and_modify(|count| *count += 1).or_default();
            self.seed = open.seed.with_text(kind).with(*count);
            let step = (self.lower_step)(&at, self)?;
            list.append(&mut self.current().checks);
            list.push(step);
            self.current().peak = self.most.max(self.current().peak);
            let all = self.most + self.done.iter().map(|layer| layer.most).sum::<f64>();
            if all > MAX_POINTS {
                return Err(at.error(format_args!("could take the level to {all:.0} points, and the limit is {MAX_POINTS}; ask for fewer")));
            }
        }
        self.current().checks = outer;
        Ok(sequence(list))
    }

    pub fn layer_name(&mut self) -> String {
        self.current().name.clone()
    }

    pub fn has_layer(&self, name: &str) -> bool {
        self.section.key(name).node().is_some()
    }

    /// Those that the layer's points have so far.
    pub fn attributes(&mut self) -> &mut Attributes {
        &mut self.current().attributes
    }

    /// Checks the kinds of attributes now, and again just before the step runs, when scripts have shown theirs.
    pub fn check<T>(
        &mut self,
        check: impl Fn(&mut Attributes) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let found = check(self.attributes())?;
        self.current().checks.push(Box::new(move |points, world| {
            check(&mut world.attributes.lock()).map_err(|error| Located(error.to_string()))?;
            Ok(points)
        }));
        Ok(found)
    }

    /// The attribute that a step writes a value of `kind` to, which is made if it is new.
    pub fn target(&mut self, name: &str, kind: Kind, at: &Cursor) -> Result<Variable> {
        let (name, origin) = (name.to_owned(), at.origin());
        self.check(move |all| all.put(&name, Some(kind)).map_err(|fault| origin.error(fault)))
    }

    /// A number or vector that a step changes in place: the one that `at` names, or else `density`.
    pub fn numeric(&mut self, name: Option<&str>, at: &Cursor) -> Result<Variable> {
        let name = name.unwrap_or("density");
        let all = self.attributes();
        all.variable(name)
            .ok_or_else(|| at.error(format_args!("is wrong: {}", all.unknown(name))))?;
        self.target(name, Kind::Number, at)
    }

    /// The number that stands for a string in an attribute.
    pub fn text(&mut self, text: &str) -> f64 {
        self.attributes().texts.number(text)
    }

    pub fn marker(&mut self, text: &str) -> usize {
        let number = intern(&mut self.catalogue.strings, text.into(), PartialEq::eq);
        self.tell(number)
    }

    pub fn param(&mut self, name: &str) -> Option<Node> {
        let value = self.params.iter().rev().find_map(|params| params.get(name))?.clone();
        Some(self.tell(value))
    }

    /// Every parameter. Of two with one name, the later counts.
    pub fn all_params(&mut self) -> Vec<(Box<str>, Node)> {
        self.tell(self.params.iter().flat_map(Node::members).cloned().collect())
    }

    pub fn script(&mut self, at: &Cursor) -> Result<String> {
        self.resources.script(at).map(|text| self.tell(text))
    }

    pub fn mask(&mut self, at: &Cursor, channel: Option<Channel>) -> Result<Draped<f32>> {
        self.resources.mask(at, channel).map(|mask| self.tell(mask))
    }

    pub fn volume(&mut self, at: &Cursor) -> Result<Volume> {
        self.resources.volume(at).map(|volume| self.tell(volume))
    }

    /// The name that `at` gives of something in a section of the recipe. `None` stands for all of it.
    pub fn name_in(
        &self,
        section: &str,
        key: BoolOr<String>,
        at: &Cursor,
    ) -> Result<Option<String>> {
        let names = self.resources.names(section);
        match key {
            Either::First(true) => Ok(None),
            Either::First(false) => Err(at.error("must be a name, or `true` for any")),
            Either::Second(name) if names.contains(&name) => Ok(Some(name)),
            Either::Second(name) => {
                let hint = nearest(&name, names.iter().map(String::as_str))
                    .map_or("add it there".into(), |own| format!("the nearest is {own:?}"));
                Err(at.error(format_args!("is {name:?}, which is not in `{section}`; {hint}")))
            }
        }
    }

    /// Notes that a step asks for colliders of its own.
    pub fn fit_colliders(&mut self) {
        self.catalogue.fits_colliders = true;
    }

    pub fn warn(&mut self, warning: String) {
        self.resources.warnings().push(warning);
    }

    pub fn prop(&mut self, at: &Cursor) -> Result<(usize, Arc<Prop>)> {
        let prop = self.resources.prop(at)?;
        let number = intern(&mut self.catalogue.props, prop.clone(), Arc::ptr_eq);
        Ok(self.tell((number, prop)))
    }

    /// The number of the prop that is prop number `bare` under the snow that `at` describes.
    pub fn snowy_prop(&mut self, bare: u16, keys: &CapKeys, at: &Cursor) -> Result<usize> {
        let Catalogue { props, snowy, .. } = &mut self.catalogue;
        let prop = props[usize::from(bare)].clone();
        let settings = keys.lower(at, &prop.model, self.level.seed, self.resources.warnings())?;
        if let Some(&(known, ..)) =
            snowy.iter().find(|known| (known.1, &known.2) == (bare, &settings))
        {
            return Ok(self.tell(known));
        }
        let number = props.len();
        props.push(Prop { bare: Some(bare), ..(*prop).clone() }.into());
        snowy.push((number, bare, settings));
        Ok(self.tell(number))
    }
}

fn intern<T>(list: &mut Vec<T>, item: T, is_same: impl Fn(&T, &T) -> bool) -> usize {
    list.iter().position(|known| is_same(known, &item)).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
