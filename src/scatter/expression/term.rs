//! A parsed expression: its kind, and its value at a point.

use super::functions::result;
use super::tokens::Fault;
use crate::base::math::Seed;
use crate::base::math::noise::patches;
use crate::scatter::attributes::Attributes;
use crate::scatter::point::Point;
use crate::scatter::variable::{Kind, Variable};
use glam::DVec3;

pub enum Term {
    Constant(DVec3, Kind),
    Read(Variable, Kind),
    /// Reads an attribute of this name, whose kind a script decides.
    ReadOpen(Variable, String),
    /// Uniform in `0..1`, for each point.
    Random(Seed),
    Noise {
        seed: Seed,
        offset: usize,
        wavelength: Box<Term>,
    },
    Call {
        name: &'static str,
        offset: usize,
        function: fn([DVec3; 3]) -> DVec3,
        arguments: Vec<Term>,
    },
}

impl Term {
    pub fn number(value: f64, kind: Kind) -> Self {
        Self::Constant(DVec3::splat(value), kind)
    }

    /// `None` while it depends on an open attribute.
    pub fn kind(&self, attributes: &Attributes) -> Result<Option<Kind>, Fault> {
        match self {
            Self::Constant(_, kind) | Self::Read(_, kind) => Ok(Some(*kind)),
            Self::ReadOpen(_, name) => Ok(attributes.variable(name).and_then(|(_, kind)| kind)),
            Self::Random(_) => Ok(Some(Kind::Number)),
            Self::Noise { offset, wavelength, .. } => match wavelength.kind(attributes)? {
                Some(Kind::Number) | None
                    if wavelength.constant().is_none_or(|own| own.x > 0.0) =>
                {
                    Ok(Some(Kind::Number))
                }
                _ => Err((*offset, "`noise` takes a wavelength in metres, above 0".into())),
            },
            Self::Call { name, offset, arguments, .. } => {
                let kinds: Vec<_> =
                    arguments.iter().map(|term| term.kind(attributes)).collect::<Result<_, _>>()?;
                result(name, &kinds).map_err(|fault| (*offset, fault))
            }
        }
    }

    pub fn value(&self, point: &Point) -> DVec3 {
        match self {
            Self::Constant(value, _) => *value,
            Self::Read(variable, _) | Self::ReadOpen(variable, _) => variable.get(point),
            Self::Random(seed) => DVec3::splat(point.seed_for(*seed).unit().into()),
            Self::Noise { seed, wavelength, .. } => {
                DVec3::splat(patches(*seed, point.position.with_y(0.0), wavelength.value(point).x))
            }
            Self::Call { function, arguments, .. } => function(std::array::from_fn(|n| {
                arguments.get(n).map_or(DVec3::ZERO, |term| term.value(point))
            })),
        }
    }

    fn is_constant(&self) -> bool {
        match self {
            Self::Constant(..) => true,
            Self::Call { arguments, .. } => arguments.iter().all(Self::is_constant),
            _ => false,
        }
    }

    /// Its value, if that is the same for every point.
    pub fn constant(&self) -> Option<DVec3> {
        self.is_constant().then(|| self.value(&Point::new(DVec3::ZERO, Seed::new(0))))
    }
}
