//! The named attributes of a layer, and the strings that they may hold.

use super::variable::{BUILT_IN, Kind, Variable};
use crate::base::math::Seed;
use crate::base::syntax::is_name;
use crate::base::syntax::nearest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Strings as numbers. The empty one is 0, the materials count from 1, and any other is a hash, so that it is the
/// same number in every layer and on every thread.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Texts {
    materials: Vec<String>,
    /// By the bits of their numbers.
    others: BTreeMap<u64, String>,
}

impl Texts {
    pub fn new(materials: impl Iterator<Item = String>) -> Self {
        Self {
            materials: [String::new()].into_iter().chain(materials).collect(),
            others: BTreeMap::new(),
        }
    }

    pub fn number(&mut self, text: &str) -> f64 {
        /// Hashes lie between this and twice it, which an attribute can hold.
        const LEAST_HASH: f64 = (1 << 28) as f64;
        if let Some(index) = self.materials.iter().position(|own| own == text) {
            return index as f64;
        }
        let bits = LEAST_HASH.to_bits() | Seed::new(0).with_text(text).bits() >> 12;
        self.others.entry(bits).or_insert_with(|| text.into());
        f64::from_bits(bits)
    }

    pub fn text(&self, number: f64) -> &str {
        let found = self.materials.get(number as usize);
        found.or_else(|| self.others.get(&number.to_bits())).map_or("", |text| text)
    }

    pub fn extend(&mut self, other: Self) {
        self.others.extend(other.others);
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attributes {
    /// One that a script may set is *open*, with no kind, until the layer runs.
    kinds: BTreeMap<String, Option<Kind>>,
    pub texts: Texts,
    is_running: bool,
}

impl Attributes {
    pub fn new(texts: Texts) -> Self {
        Self { texts, ..Self::default() }
    }

    /// A copy in which open attributes take the kind of the first value that is put in them.
    #[must_use]
    pub fn running(&self) -> Self {
        Self { is_running: true, ..self.clone() }
    }

    /// Any attribute, built in or named.
    pub fn variable(&self, name: &str) -> Option<(Variable, Option<Kind>)> {
        let built_in = BUILT_IN.iter().find(|own| own.0 == name);
        let named = || self.kinds.get(name).map(|&kind| (Variable::named(name), kind));
        built_in.map(|&(_, variable, kind)| (variable, Some(kind))).or_else(named)
    }

    pub fn is_open(&self, name: &str) -> bool {
        self.kinds.get(name) == Some(&None)
    }

    /// The named ones that are not open, in order of name.
    pub fn named(&self) -> impl Iterator<Item = (&str, Kind)> {
        self.kinds.iter().filter_map(|(name, kind)| Some((name.as_str(), (*kind)?)))
    }

    /// Says that a name is unknown, and which known one is most like it.
    pub fn unknown(&self, name: &str) -> String {
        let known = BUILT_IN.iter().map(|own| own.0).chain(self.kinds.keys().map(String::as_str));
        let nearest = nearest(name, known).unwrap_or_default();
        format!("`{}` is no attribute here; the nearest is `{nearest}`", name.escape_debug())
    }

    /// Notes a word of a script, which may be the name of an attribute that it sets.
    pub fn open(&mut self, name: &str) {
        if is_name(name) && self.variable(name).is_none() {
            self.kinds.insert(name.into(), None);
        }
    }

    /// The attribute that a value of `kind` is written to, which is made if it is new. An error carries on
    /// from the name of what writes it.
    pub fn put(&mut self, name: &str, kind: Option<Kind>) -> Result<Variable, String> {
        match (self.variable(name), kind) {
            (Some((variable, _)), _) if variable.is_measured() => {
                Err(format!("sets `{name}`, which comes from the surface; choose another name"))
            }
            (Some((_, Some(held))), Some(kind)) if !held.takes(kind) => {
                Err(format!("puts {kind} in `{name}`, which holds {held}; choose another name"))
            }
            (Some((variable, held)), _) if held.is_some() || !self.is_running => Ok(variable),
            _ if !is_name(name) => {
                Err(format!("names the attribute {name:?}; use only letters, digits and `_`"))
            }
            _ => {
                // What comes of an attribute that no point was given is 0.
                self.kinds.insert(name.into(), kind.or(self.is_running.then_some(Kind::Number)));
                Ok(Variable::named(name))
            }
        }
    }

    /// Takes on those of another layer, whose points come into this one.
    pub fn adopt(&mut self, other: &Self) -> Result<(), String> {
        self.texts.extend(other.texts.clone());
        other.kinds.keys().filter(|name| other.is_open(name)).for_each(|name| self.open(name));
        other.named().try_for_each(|(name, kind)| self.put(name, Some(kind)).map(drop))
    }
}
