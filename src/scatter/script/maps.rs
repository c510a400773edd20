//! Points as Rhai's maps, and back.

use super::language::{described, number};
use crate::scatter::attributes::{Attributes, Texts};
use crate::scatter::point::Point;
use crate::scatter::variable::{BUILT_IN, Kind, Variable};
use glam::{DVec2, DVec3};
use parking_lot::Mutex;
use rhai::{Dynamic, Identifier, Map};
use std::collections::BTreeMap;

/// The most named attributes of a layer that a script adds to, and the most bytes in a string or a name.
const MAX_ATTRIBUTES: usize = 100;
const MAX_TEXT: usize = 1000;

pub fn array(parts: &[f64]) -> Dynamic {
    Dynamic::from_array(parts.iter().map(|&part| Dynamic::from_float(part)).collect())
}

/// The attributes that a map is made with.
pub struct Fields {
    /// In order of name, as a map has them.
    list: Vec<(Identifier, Variable, Kind)>,
    blank: Map,
    texts: Texts,
}

impl Fields {
    pub fn new(attributes: &Attributes, is_shown: impl Fn(&str, Variable) -> bool) -> Self {
        let named = attributes.named().map(|(name, kind)| (name, Variable::named(name), kind));
        let all = BUILT_IN
            .into_iter()
            .chain(named)
            .filter(|&(name, variable, _)| is_shown(name, variable));
        let mut list: Vec<(Identifier, _, _)> =
            all.map(|(name, variable, kind)| (name.into(), variable, kind)).collect();
        list.sort_by(|a, b| a.0.cmp(&b.0));
        let blank = list.iter().map(|own| (own.0.clone(), Dynamic::UNIT)).collect();
        Self { list, blank, texts: attributes.texts.clone() }
    }

    pub fn values(&self, point: &Point) -> impl Iterator<Item = DVec3> {
        self.list.iter().map(|own| own.1.get(point))
    }

    pub fn map(&self, values: impl Iterator<Item = DVec3>) -> Dynamic {
        let mut map = self.blank.clone();
        for ((entry, (_, _, kind)), value) in map.values_mut().zip(&self.list).zip(values) {
            *entry = match kind {
                Kind::Number => Dynamic::from_float(value.x),
                Kind::Bool => Dynamic::from_bool(value.x != 0.0),
                Kind::Vector => array(&value.to_array()),
                Kind::String => self.texts.text(value.x).into(),
            };
        }
        Dynamic::from_map(map)
    }
}

/// The place that a map gives, from its `x`, `y` and `z` or its `position`: whichever differs from what it had.
/// The height is `None` if it gives none.
pub fn place_of(map: &Map, had: Option<DVec3>) -> Result<(DVec2, Option<f64>), String> {
    let whole =
        map.get("position").map(|value| read_as("position", Kind::Vector, value)).transpose()?;
    let axis = |axis: usize, name: &str| -> Result<Option<f64>, String> {
        let own = map
            .get(name)
            .map(|value| read_as(name, Kind::Number, value))
            .transpose()?
            .map(|own| own.x);
        let changed = own.filter(|&own| had.is_none_or(|had| had[axis] != own));
        Ok(changed.or(whole.map(|whole| whole[axis])).or(own))
    };
    match (axis(0, "x")?, axis(2, "z")?) {
        (Some(x), Some(z)) => Ok((DVec2::new(x, z), axis(1, "y")?)),
        _ => Err("gives a point without `x` and `z`; give it both".into()),
    }
}

/// A number, a boolean or a vector.
#[inline]
fn read(name: &str, value: &Dynamic) -> Result<(Kind, DVec3), String> {
    let vector = || match &value.as_array_ref().ok()?[..] {
        [x, y, z] => Some((Kind::Vector, DVec3::new(number(x)?, number(y)?, number(z)?))),
        _ => None,
    };
    let boolean = || value.as_bool().ok().map(|own| (Kind::Bool, DVec3::splat(own.into())));
    match number(value)
        .map(|own| (Kind::Number, DVec3::splat(own)))
        .or_else(vector)
        .or_else(boolean)
    {
        Some(found) if found.1.is_finite() => Ok(found),
        Some((_, parts)) => {
            let what = if parts.is_nan() { "NaN" } else { "infinity" };
            Err(format!(
                "puts {what} in `{name}`; look for a division by 0, or the root of a negative number"
            ))
        }
        None => Err(format!(
            "puts {} in `{name}`; an attribute is a number, a boolean, a string or [x, y, z]",
            described(value)
        )),
    }
}

fn read_as(name: &str, held: Kind, value: &Dynamic) -> Result<DVec3, String> {
    match read(name, value) {
        Ok((kind, parts)) if held.takes(kind) => Ok(parts),
        Err(fault) if !value.is_string() => Err(fault),
        _ => Err(format!("puts {} in `{name}`, which holds {held}", described(value))),
    }
}

/// Writes what a script returned onto points. Its errors carry on from the function's name.
pub struct Writer<'a> {
    /// The layer's attributes, which all threads add to, and as they were before the step.
    shared: &'a Mutex<Attributes>,
    before: Attributes,
    /// Each attribute that this thread has written, with the kind of its last value.
    written: BTreeMap<Identifier, (Variable, Kind)>,
    pub texts: Texts,
}

impl<'a> Writer<'a> {
    pub fn new(shared: &'a Mutex<Attributes>, before: &Attributes) -> Self {
        Self {
            shared,
            before: before.clone(),
            written: BTreeMap::new(),
            texts: before.texts.clone(),
        }
    }

    fn target(&mut self, name: &Identifier, kind: Kind) -> Result<Variable, String> {
        if let Some(&(variable, _)) = self.written.get(name).filter(|own| own.1 == kind) {
            return Ok(variable);
        }
        let mut all = self.shared.lock();
        let held = all.variable(name).and_then(|own| own.1);
        // A number may fill a vector only if that does not depend on which point came first.
        let is_new = self.before.variable(name).is_none_or(|own| own.1.is_none());
        if let Some(held) = held.filter(|&held| is_new && held != kind) {
            return Err(format!(
                "puts {kind} in `{name}`, and {held} on another point; keep to one kind"
            ));
        } else if held.is_none() && (name.len() > MAX_TEXT || all.named().count() >= MAX_ATTRIBUTES)
        {
            return Err(format!(
                "makes over {MAX_ATTRIBUTES} attributes, or a name of over {MAX_TEXT} bytes; use fewer"
            ));
        }
        let variable = all.put(name, Some(kind))?;
        self.written.insert(name.clone(), (variable, kind));
        Ok(variable)
    }

    fn value(&mut self, name: &str, value: &Dynamic) -> Result<(Kind, DVec3), String> {
        match value.as_immutable_string_ref() {
            Ok(text) if text.len() > MAX_TEXT => {
                Err(format!("puts over {MAX_TEXT} bytes in `{name}`; shorten the string"))
            }
            Ok(text) => Ok((Kind::String, DVec3::splat(self.texts.number(&text)))),
            Err(_) => read(name, value),
        }
    }

    /// Sets what differs from the values that the script was `given`, but for the place. What a map says of the
    /// surface is passed over if it `was_looked_up`, since it is then of another place.
    pub fn write(
        &mut self,
        map: &Map,
        was_looked_up: bool,
        given: (&Fields, &[DVec3]),
        point: &mut Point,
    ) -> Result<(), String> {
        let mut given = given.0.list.iter().zip(given.1).peekable();
        for (name, value) in map {
            let had = given.next_if(|(field, _)| field.0 == *name).or_else(|| {
                while given.next_if(|(field, _)| field.0 < *name).is_some() {}
                given.next_if(|(field, _)| field.0 == *name)
            });
            let (kind, value) = self.value(name, value)?;
            let is_passed =
                |variable: Variable| variable.moves() || (was_looked_up && variable.is_measured());
            if had.is_some_and(|(field, &had)| (field.2, had) == (kind, value))
                || self.before.variable(name).is_some_and(|own| is_passed(own.0))
            {
                continue;
            }
            self.target(name, kind)?.set(point, value);
        }
        Ok(())
    }
}
