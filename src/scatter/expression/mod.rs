//! Expressions over a point's attributes, typed and resolved when the recipe loads.
//!
//! The expression crates are unmaintained, copyleft, or dynamically typed, and use the platform's
//! maths library; none could name a misspelt attribute before a bake.

mod functions;
mod parse;
mod term;
mod tokens;

use super::scope::Scope;
use super::{Kind, Point};
use crate::base::math::Seed;
use crate::base::syntax::{Cursor, Node, Value};
pub use term::Expression;
use term::Term;

use anyhow::Result;
use glam::DVec3;

/// How the schema shows an expression: its text, or a plain value.
pub type Formula = crate::base::syntax::values::Deferred<serde_json::Value>;

impl Expression {
    /// From a string, or a plain number, boolean or vector. `seed` is for its random numbers.
    pub fn new(at: &Cursor, scope: &mut Scope, seed: Seed) -> Result<Self> {
        match at.node().map(|node| (node, node.text())) {
            Some((_, Some(text))) => {
                parse::parse(text, scope, seed).map_err(|(offset, message)| {
                    at.error(format_args!(
                        "is wrong at character {} of {text:?}: {message}",
                        text[..offset].chars().count() + 1
                    ))
                })
            }
            found => found
                .and_then(|(node, _)| Self::literal(node, scope))
                .ok_or_else(|| at.error("must be an expression, a number or [x, y, z]")),
        }
    }

    /// One that must be true or false.
    pub fn condition(at: &Cursor, scope: &mut Scope) -> Result<Self> {
        match Self::new(at, scope, scope.seed)? {
            condition @ Self { kind: Kind::Bool, .. } => Ok(condition),
            Self { kind, .. } => Err(at.error(format_args!(
                "must be true or false, but gives {kind}; compare it with something"
            ))),
        }
    }

    /// A string here is taken as it is, and not parsed.
    fn literal(node: &Node, scope: &mut Scope) -> Option<Self> {
        let number =
            |node: &Node| if let Value::Number(number) = node.value { Some(number) } else { None };
        let (value, kind) = match (&node.value, node.items()) {
            (Value::Number(number), _) => (DVec3::splat(*number), Kind::Number),
            (Value::Bool(boolean), _) => (DVec3::splat((*boolean).into()), Kind::Bool),
            (Value::Text(text), _) => (DVec3::splat(scope.text(text) as f64), Kind::String),
            (_, [x, y, z]) => (DVec3::new(number(x)?, number(y)?, number(z)?), Kind::Vector),
            _ => return None,
        };
        Some(Self { term: Term::Constant(value), kind })
    }

    pub fn value(&self, point: &Point) -> DVec3 {
        self.term.value(point)
    }

    pub fn holds(&self, point: &Point) -> bool {
        self.value(point).x != 0.0
    }

    /// Its value, if that is the same for every point.
    pub fn constant(&self) -> Option<DVec3> {
        self.term.is_constant().then(|| self.value(&Point::new(DVec3::ZERO, Seed::new(0))))
    }
}
