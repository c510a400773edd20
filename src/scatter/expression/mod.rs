//! Expressions over a point's attributes, typed and resolved when the recipe loads.
//!
//! The expression crates are unmaintained, copyleft, or dynamically typed, and use the platform's
//! maths library; none could name a misspelt attribute before a bake.

mod functions;
mod parse;
mod term;
mod tokens;

pub use parse::Names;
pub use term::Term;

use super::attributes::Attributes;
use super::scope::Scope;
use super::{Kind, Point};
use crate::base::math::Seed;
use crate::base::syntax::{Cursor, Node, Origin};
use anyhow::{Error, Result};
use glam::DVec3;
use std::sync::Arc;
use tokens::Fault;

/// How the schema shows an expression: its text, or a plain value.
pub type Formula = crate::base::syntax::values::Deferred<serde_json::Value>;

#[derive(Clone)]
pub struct Expression {
    term: Arc<Term>,
    text: Arc<str>,
    origin: Origin,
}

fn error(origin: &Origin, text: &str, (offset, message): Fault) -> Error {
    let character = text[..offset].chars().count() + 1;
    origin.error(format_args!("is wrong at character {character} of {text:?}: {message}"))
}

impl Expression {
    /// From a string, or a plain number, boolean or vector. `seed` is for its random numbers, if it may have any.
    /// Its kinds are still to be checked.
    pub fn parse(at: &Cursor, names: &mut dyn Names, seed: Option<Seed>) -> Result<Self> {
        let origin = at.origin();
        let text = at.node().and_then(Node::text);
        let term = match text {
            Some(text) => {
                parse::parse(text, names, seed).map_err(|fault| error(&origin, text, fault))?
            }
            None => at
                .node()
                .and_then(|node| parse::literal(node, names))
                .ok_or_else(|| at.error("must be an expression, a number or [x, y, z]"))?,
        };
        Ok(Self { term: term.into(), text: text.unwrap_or_default().into(), origin })
    }

    /// One that is part of a step.
    pub fn new(at: &Cursor, scope: &mut Scope, seed: Seed) -> Result<Self> {
        let expression = Self::parse(at, scope, Some(seed))?;
        let own = expression.clone();
        scope.check(move |all| own.kind(all)).map(|_| expression)
    }

    /// One that must be true or false.
    pub fn condition(at: &Cursor, scope: &mut Scope) -> Result<Self> {
        let condition = Self::new(at, scope, scope.seed)?;
        let own = condition.clone();
        scope.check(move |all| match own.kind(all)? {
            Some(Kind::Bool) | None => Ok(()),
            Some(kind) => Err(own.origin.error(format_args!(
                "must be true or false, but gives {kind}; compare it with something"
            ))),
        })?;
        Ok(condition)
    }

    /// `None` while it depends on what a script will give.
    pub fn kind(&self, attributes: &Attributes) -> Result<Option<Kind>> {
        self.term.kind(attributes).map_err(|fault| error(&self.origin, &self.text, fault))
    }

    pub fn value(&self, point: &Point) -> DVec3 {
        self.term.value(point)
    }

    pub fn holds(&self, point: &Point) -> bool {
        self.value(point).x != 0.0
    }

    /// Its value, if that is the same for every point.
    pub fn constant(&self) -> Option<DVec3> {
        self.term.constant()
    }
}

impl Names for Scope<'_> {
    fn read(&mut self, name: &str) -> Result<Term, String> {
        match self.attributes().variable(name) {
            Some((variable, Some(kind))) => Ok(Term::Read(variable, kind)),
            Some((variable, None)) => Ok(Term::ReadOpen(variable, name.into())),
            None => Err(self.attributes().unknown(name)),
        }
    }

    fn text(&mut self, text: &str) -> f64 {
        Scope::text(self, text)
    }

    fn param(&mut self, name: &str) -> Option<Node> {
        Scope::param(self, name)
    }

    fn noise_seed(&self) -> Seed {
        self.level.seed
    }
}
