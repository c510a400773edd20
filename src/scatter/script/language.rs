//! The Rhai that scripts are written in. It has no files, imports or clock, and its maths is the same on every machine.

use super::budget::{CALL_BYTES, too_large};
use crate::base::meter;
use rhai::packages::{
    ArithmeticPackage, BasicArrayPackage, BasicFnPackage, BasicIteratorPackage, BasicMapPackage,
    BasicMathPackage, BasicStringPackage, LogicPackage, MoreStringPackage, Package,
};
use rhai::{Array, Dynamic, Engine, EvalAltResult, ImmutableString, Map, OptimizationLevel};

/// The most calls within calls, and brackets or blocks within others.
pub const MAX_CALLS: usize = 64;
const MAX_NESTING: usize = 128;
/// The most items or characters in one value, where memory cannot be metered.
const UNMETERED_ITEMS: usize = 50_000;

pub type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// An integer or a float.
#[inline]
pub fn number(value: &Dynamic) -> Option<f64> {
    value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)).ok()
}

/// The numbers that a function was given.
pub fn numbers<const N: usize>(function: &str, values: [Dynamic; N]) -> Outcome<[f64; N]> {
    match values.iter().find(|value| number(value).is_none()) {
        Some(wrong) => {
            Err(format!("`{function}` takes numbers, but was given {}", described(wrong)).into())
        }
        None => Ok(values.map(|value| number(&value).unwrap_or_default())),
    }
}

/// Registers a function of two numbers, each of which may be an integer.
pub fn register_pair<T: Clone + 'static>(
    engine: &mut Engine,
    name: &str,
    function: impl Fn(f64, f64) -> Outcome<T> + Clone + 'static,
) {
    let [first, second, third] = [(); 3].map(|()| function.clone());
    engine.register_fn(name, move |a: f64, b: i64| first(a, b as f64));
    engine.register_fn(name, move |a: i64, b: f64| second(a as f64, b));
    engine.register_fn(name, move |a: i64, b: i64| third(a as f64, b as f64));
    engine.register_fn(name, function);
}

/// A value's type, for a message.
pub fn described(value: &Dynamic) -> String {
    match value.as_array_ref() {
        Ok(items) => format!("an array of {}", items.len()),
        _ if number(value).is_some() => "a number".into(),
        _ if value.is_bool() => "a boolean".into(),
        _ if value.is_string() || value.is_char() => "a string".into(),
        _ if value.is_map() => "a map".into(),
        _ if value.is_unit() => "`()`".into(),
        _ => "a function or a range".into(),
    }
}

/// An engine that can read a script, and has no functions to run it with.
pub fn reader() -> Engine {
    let mut engine = Engine::new_raw();
    // The optimiser would work out constants, with no limit and with the platform's maths.
    engine.set_optimization_level(OptimizationLevel::None);
    engine.set_max_expr_depths(MAX_NESTING, MAX_NESTING);
    for word in ["import", "export", "eval"] {
        engine.disable_symbol(word);
    }
    engine
}

/// An engine to run this text with.
pub fn runner(text: &str) -> Engine {
    let mut engine = reader();
    let packages = [
        ArithmeticPackage::new().as_shared_module(),
        BasicArrayPackage::new().as_shared_module(),
        BasicFnPackage::new().as_shared_module(),
        BasicIteratorPackage::new().as_shared_module(),
        BasicMapPackage::new().as_shared_module(),
        BasicMathPackage::new().as_shared_module(),
        BasicStringPackage::new().as_shared_module(),
        LogicPackage::new().as_shared_module(),
        MoreStringPackage::new().as_shared_module(),
    ];
    for package in packages {
        engine.register_global_module(package);
    }
    engine.set_max_call_levels(MAX_CALLS);
    // A misspelt attribute would be `()`, which compares as false without a word.
    engine.set_fail_on_invalid_map_property(true);
    // Rhai's quick operators cannot be replaced, and its `**` is the platform's.
    engine.set_fast_operators(!text.contains("**"));
    if !meter::is_connected() {
        // These walk a whole array each time that it changes, so they are far slower than the meter.
        engine
            .set_max_array_size(UNMETERED_ITEMS)
            .set_max_map_size(UNMETERED_ITEMS)
            .set_max_string_size(UNMETERED_ITEMS);
    }
    add_maths(&mut engine);
    add_ranges(&mut engine);
    add_axes(&mut engine);
    tame_growth(&mut engine);
    engine
}

/// Each takes integers too. One for floats alone must be there to hide Rhai's own.
fn add_maths(engine: &mut Engine) {
    type Unary = fn(f64) -> f64;
    let unary: [(&str, Unary); 23] = [
        ("sin", libm::sin),
        ("cos", libm::cos),
        ("tan", libm::tan),
        ("asin", libm::asin),
        ("acos", libm::acos),
        ("atan", libm::atan),
        ("sinh", libm::sinh),
        ("cosh", libm::cosh),
        ("tanh", libm::tanh),
        ("asinh", libm::asinh),
        ("acosh", libm::acosh),
        ("atanh", libm::atanh),
        ("exp", libm::exp),
        ("ln", libm::log),
        ("log", libm::log10),
        ("sqrt", f64::sqrt),
        ("floor", f64::floor),
        ("ceiling", f64::ceil),
        ("ceil", f64::ceil),
        ("round", f64::round),
        ("to_radians", f64::to_radians),
        ("to_degrees", f64::to_degrees),
        ("to_float", |x| x),
    ];
    for (name, function) in unary {
        engine.register_fn(name, function).register_fn(name, move |x: i64| function(x as f64));
    }
    type Binary = fn(f64, f64) -> f64;
    let binary: [(&str, Binary); 5] = [
        ("atan", libm::atan2),
        ("hypot", libm::hypot),
        ("pow", libm::pow),
        ("**", libm::pow),
        ("log", |x, base| libm::log(x) / libm::log(base)),
    ];
    for (name, function) in binary {
        register_pair(engine, name, move |a, b| Ok(function(a, b)));
    }
    engine.register_fn("**", |x: i64, y: i64| -> Outcome<i64> {
        let power = u32::try_from(y).ok().and_then(|y| x.checked_pow(y));
        power
            .ok_or_else(|| format!("{x} ** {y} is no integer that can be held; use a float").into())
    });
    engine.register_fn("**=", |x: &mut f64, y: f64| *x = libm::pow(*x, y));
    engine.register_fn("**=", |x: &mut f64, y: i64| *x = libm::pow(*x, y as f64));
    engine.register_fn("to_int", |x: i64| x);
    engine.register_fn("clamp", |x: Dynamic, low: Dynamic, high: Dynamic| {
        numbers("clamp", [x, low, high]).map(|[x, low, high]| x.max(low).min(high))
    });
    engine.register_fn("mix", |a: Dynamic, b: Dynamic, t: Dynamic| {
        numbers("mix", [a, b, t]).map(|[a, b, t]| a + (b - a) * t)
    });
}

/// Attributes and parameters are floats, so a loop may count up to one.
fn add_ranges(engine: &mut Engine) {
    for name in ["..", "range"] {
        engine.register_fn(name, |from: i64, to: f64| from..to.ceil() as i64);
        engine.register_fn(name, |from: f64, to: f64| from.ceil() as i64..to.ceil() as i64);
        engine.register_fn(name, |from: f64, to: i64| from.ceil() as i64..to);
    }
    engine.register_fn("..=", |from: i64, to: f64| from..=to.floor() as i64);
    engine.register_fn("..=", |from: f64, to: f64| from.ceil() as i64..=to.floor() as i64);
    engine.register_fn("..=", |from: f64, to: i64| from.ceil() as i64..=to);
}

/// `.x`, `.y` and `.z` of a vector, and `.x` and `.z` of a place on the map.
fn add_axes(engine: &mut Engine) {
    fn part<'a>(items: &'a mut Array, axis: &str) -> Outcome<&'a mut Dynamic> {
        match (axis, &mut items[..]) {
            ("x", [part, _] | [part, _, _])
            | ("y", [_, part, _])
            | ("z", [_, part] | [_, _, part]) => Ok(part),
            _ => Err(format!(
                "this array has no `{axis}`; a vector is [x, y, z], and a place is [x, z]"
            )
            .into()),
        }
    }
    for axis in ["x", "y", "z"] {
        engine.register_get(axis, move |items: &mut Array| part(items, axis).cloned());
        engine.register_set(axis, move |items: &mut Array, value: Dynamic| {
            part(items, axis).map(|part| *part = value)
        });
    }
}

/// Memory is metered between operations, so no one operation may take much more than there already is.
fn tame_growth(engine: &mut Engine) {
    fn absent(name: &str) -> Outcome<()> {
        Err(format!("`{name}` is not to be had here; use a loop").into())
    }
    fn replace(text: &mut ImmutableString, old: &str, new: &str) -> Outcome<()> {
        if (text.matches(old).count() * new.len()) as u64 > CALL_BYTES {
            return Err(too_large().into());
        }
        *text = text.replace(old, new).into();
        Ok(())
    }
    engine.register_fn("pad", |items: &mut Array, count: i64, item: Dynamic| -> Outcome<()> {
        let start = meter::Reading::now();
        while (items.len() as i64) < count {
            items.push(item.clone());
            if start.since().held().max(size_of_val(&items[..]) as u64) > CALL_BYTES {
                return Err(too_large().into());
            }
        }
        Ok(())
    });
    engine.register_fn("pad", |_: &mut ImmutableString, _: i64, _: char| absent("pad"));
    engine.register_fn("pad", |_: &mut ImmutableString, _: i64, _: &str| absent("pad"));
    engine.register_fn("to_json", |_: &mut Map| absent("to_json"));
    engine.register_fn("replace", replace);
    engine.register_fn("replace", |text: &mut ImmutableString, old: char, new: &str| {
        replace(text, &old.to_string(), new)
    });
}
