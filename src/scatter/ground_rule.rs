//! An expression over the bare ground, in place of a point.

use super::attributes::{Attributes, Texts};
use super::expression::{Expression, Names, Term};
use super::point::Point;
use super::variable::{Kind, Variable};
use crate::base::math::Seed;
use crate::base::syntax::{Cursor, Node, nearest};
use crate::terrain::field::{GroundPlane, upward};
use anyhow::Result;
use glam::{DVec2, DVec3};

const VARIABLES: [(&str, Variable); 5] = [
    ("x", Variable::Axis(0)),
    ("z", Variable::Axis(2)),
    ("height", Variable::Height),
    ("slope", Variable::Slope),
    ("aspect", Variable::Aspect),
];

struct GroundNames<'a> {
    params: &'a Cursor<'a>,
    seed: Seed,
    texts: Texts,
}

impl Names for GroundNames<'_> {
    fn read(&mut self, name: &str) -> Result<Term, String> {
        let found = VARIABLES.iter().find(|own| own.0 == name);
        found.map(|own| Term::Read(own.1, Kind::Number)).ok_or_else(|| {
            let known = VARIABLES.map(|own| own.0);
            let nearest = nearest(name, known).unwrap_or_default();
            format!(
                "the ground has no `{name}`, but has {}; the nearest is `{nearest}`",
                known.join(", ")
            )
        })
    }

    fn text(&mut self, text: &str) -> f64 {
        self.texts.number(text)
    }

    fn param(&mut self, name: &str) -> Option<Node> {
        self.params.key(name).node().cloned()
    }

    fn noise_seed(&self) -> Seed {
        self.seed
    }
}

/// Checks the expression at `at`. The rule gives a weight from 0 to 1, at a place in the world.
pub fn ground_rule(
    at: &Cursor,
    params: &Cursor,
    seed: Seed,
) -> Result<impl Fn(DVec2, GroundPlane) -> f32 + Send + Sync + Clone + use<>> {
    let expression =
        Expression::parse(at, &mut GroundNames { params, seed, texts: Texts::default() }, None)?;
    if let Some(kind @ (Kind::Vector | Kind::String)) = expression.kind(&Attributes::default())? {
        return Err(
            at.error(format_args!("must give a weight, or true or false, but gives {kind}"))
        );
    }
    Ok(move |place: DVec2, plane: GroundPlane| {
        let mut point = Point::new(DVec3::new(place.x, plane.height.into(), place.y), seed);
        point.under.height = point.position.y;
        point.under.normal = upward(plane.slope);
        let weight = expression.value(&point).x as f32;
        if weight.is_nan() { 0.0 } else { weight.clamp(0.0, 1.0) }
    })
}
