//! A checked expression, and its value at a point.

use crate::base::math::Seed;
use crate::scatter::Kind;
use crate::scatter::point::Point;
use crate::scatter::variable::Variable;
use glam::DVec3;

pub enum Term {
    Constant(DVec3),
    Read(Variable),
    /// Uniform in `0..1`, for each point.
    Random(Seed),
    Call(fn([DVec3; 3]) -> DVec3, Vec<Term>),
}

pub struct Expression {
    pub(super) term: Term,
    pub kind: Kind,
}

impl Term {
    pub fn value(&self, point: &Point) -> DVec3 {
        match self {
            Self::Constant(value) => *value,
            Self::Read(variable) => variable.get(point),
            Self::Random(seed) => DVec3::splat(point.seed_for(*seed).unit().into()),
            Self::Call(function, arguments) => function(std::array::from_fn(|n| {
                arguments.get(n).map_or(DVec3::ZERO, |term| term.value(point))
            })),
        }
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Self::Constant(_) => true,
            Self::Call(_, arguments) => arguments.iter().all(Self::is_constant),
            Self::Read(_) | Self::Random(_) => false,
        }
    }
}
