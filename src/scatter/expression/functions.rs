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
    /// What it gives for these arguments, if it takes them. A kind of `None` is open, and may be any.
    fn result(self, kinds: &[Option<Kind>]) -> Option<Option<Kind>> {
        match self {
            Fixed(taken, result) => {
                let fits =
                    taken.iter().zip(kinds).all(|(&own, kind)| kind.is_none_or(|kind| kind == own));
                fits.then_some(Some(result))
            }
            Parts(_) if kinds.iter().any(|kind| matches!(kind, Some(Bool | String))) => None,
            Parts(_) if kinds.contains(&Some(Vector)) => Some(Some(Vector)),
            Parts(_) => Some(Some(Number).filter(|_| !kinds.contains(&None))),
        }
    }
}

/// The forms of a function that take so many arguments. They differ only in their kinds.
pub fn forms(name: &str, count: usize) -> impl Iterator<Item = &'static Function> {
    FUNCTIONS.iter().filter(move |function| match function.1 {
        Parts(own) => function.0 == name && own == count,
        Fixed(taken, _) => function.0 == name && taken.len() == count,
    })
}

/// What a function gives for these arguments, or why it cannot take them.
pub fn result(name: &str, kinds: &[Option<Kind>]) -> Result<Option<Kind>, std::string::String> {
    let results = forms(name, kinds.len()).filter_map(|function| function.1.result(kinds));
    results.reduce(|a, b| a.filter(|_| a == b)).ok_or_else(|| {
        let named =
            |kind: &Option<Kind>| kind.map_or("a script's value".into(), |kind| kind.to_string());
        format!("`{name}` cannot take ({})", kinds.iter().map(named).collect::<Vec<_>>().join(", "))
    })
}
