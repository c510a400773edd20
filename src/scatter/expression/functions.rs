//! Every operator and function, with the kinds that it takes and gives.

use crate::base::math::sin_cos;
use crate::scatter::Kind::{self, Bool, Number, String, Vector};
use glam::DVec3;

/// What it takes and gives.
#[derive(Clone, Copy)]
pub enum Signature {
    /// So many numbers or vectors, part by part. It gives a vector if any is one.
    Parts(usize),
    Fixed(&'static [Kind], Kind),
}

use Signature::{Fixed, Parts};

pub struct Function(pub &'static str, pub Signature, pub fn([DVec3; 3]) -> DVec3);

fn boolean(holds: bool) -> DVec3 {
    DVec3::splat(holds.into())
}

fn pairwise(a: DVec3, b: DVec3, function: fn(f64, f64) -> f64) -> DVec3 {
    DVec3::new(function(a.x, b.x), function(a.y, b.y), function(a.z, b.z))
}

const fn choice(kinds: &'static [Kind]) -> Function {
    Function("?", Fixed(kinds, kinds[1]), |[when, a, b]| if when.x != 0.0 { a } else { b })
}

const fn equal(kinds: &'static [Kind]) -> Function {
    Function("==", Fixed(kinds, Bool), |[a, b, _]| boolean(a == b))
}

pub static FUNCTIONS: &[Function] = &[
    Function("+", Parts(2), |[a, b, _]| a + b),
    Function("-", Parts(2), |[a, b, _]| a - b),
    Function("-", Parts(1), |[a, ..]| -a),
    Function("*", Parts(2), |[a, b, _]| a * b),
    Function("/", Parts(2), |[a, b, _]| a / b),
    Function("%", Parts(2), |[a, b, _]| pairwise(a, b, f64::rem_euclid)),
    Function("<", Fixed(&[Number, Number], Bool), |[a, b, _]| boolean(a.x < b.x)),
    Function("<=", Fixed(&[Number, Number], Bool), |[a, b, _]| boolean(a.x <= b.x)),
    Function(">", Fixed(&[Number, Number], Bool), |[a, b, _]| boolean(a.x > b.x)),
    Function(">=", Fixed(&[Number, Number], Bool), |[a, b, _]| boolean(a.x >= b.x)),
    equal(&[Number, Number]),
    equal(&[Bool, Bool]),
    equal(&[String, String]),
    equal(&[Vector, Vector]),
    Function("&&", Fixed(&[Bool, Bool], Bool), |[a, b, _]| a.min(b)),
    Function("||", Fixed(&[Bool, Bool], Bool), |[a, b, _]| a.max(b)),
    Function("!", Fixed(&[Bool], Bool), |[a, ..]| 1.0 - a),
    choice(&[Bool, Number, Number]),
    choice(&[Bool, Bool, Bool]),
    choice(&[Bool, String, String]),
    choice(&[Bool, Vector, Vector]),
    Function("min", Parts(2), |[a, b, _]| a.min(b)),
    Function("max", Parts(2), |[a, b, _]| a.max(b)),
    Function("clamp", Parts(3), |[a, low, high]| a.max(low).min(high)),
    Function("mix", Parts(3), |[a, b, t]| a + (b - a) * t),
    Function("abs", Parts(1), |[a, ..]| a.abs()),
    Function("floor", Parts(1), |[a, ..]| a.floor()),
    Function("round", Parts(1), |[a, ..]| a.round()),
    Function("sqrt", Parts(1), |[a, ..]| a.map(f64::sqrt)),
    Function("pow", Parts(2), |[a, b, _]| pairwise(a, b, libm::pow)),
    Function("sin", Parts(1), |[a, ..]| a.map(|degrees| sin_cos(degrees).0)),
    Function("cos", Parts(1), |[a, ..]| a.map(|degrees| sin_cos(degrees).1)),
    Function("int", Parts(1), |[a, ..]| a.trunc()),
    Function("int", Fixed(&[Bool], Number), |[a, ..]| a),
    Function("float", Fixed(&[Bool], Number), |[a, ..]| a),
    Function("float", Fixed(&[Number], Number), |[a, ..]| a),
    Function("bool", Fixed(&[Number], Bool), |[a, ..]| boolean(a.x != 0.0)),
    Function("vec", Fixed(&[Number], Vector), |[a, ..]| a),
    Function("vec", Fixed(&[Number, Number, Number], Vector), |[x, y, z]| {
        DVec3::new(x.x, y.x, z.x)
    }),
    Function("length", Fixed(&[Vector], Number), |[a, ..]| DVec3::splat(a.length())),
    Function("dot", Fixed(&[Vector, Vector], Number), |[a, b, _]| DVec3::splat(a.dot(b))),
    Function(".x", Fixed(&[Vector], Number), |[a, ..]| DVec3::splat(a.x)),
    Function(".y", Fixed(&[Vector], Number), |[a, ..]| DVec3::splat(a.y)),
    Function(".z", Fixed(&[Vector], Number), |[a, ..]| DVec3::splat(a.z)),
];

impl Signature {
    /// What it gives for these arguments, if it takes them.
    pub fn result(self, kinds: &[Kind]) -> Option<Kind> {
        match self {
            Fixed(taken, result) => (taken == kinds).then_some(result),
            Parts(count) => {
                let fits = kinds.len() == count
                    && kinds.iter().all(|kind| matches!(kind, Number | Vector));
                fits.then(|| if kinds.contains(&Vector) { Vector } else { Number })
            }
        }
    }
}
