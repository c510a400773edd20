//! A script as it is known before it runs: its function, and the words that it uses.

use super::language::{MAX_CALLS, described, number, reader};
use super::reads::attributes_read;
use crate::base::math::Seed;
use crate::base::syntax::Node;
use anyhow::{Result, anyhow, bail};
use rhai::{ASTNode, EvalAltResult, Expr, FnCallExpr, Position, Stmt};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

/// The most characters of a script's own text that are shown at a time.
const SHOWN: usize = 500;

/// The function that is called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Point,
    Generate,
}

impl Entry {
    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Generate => "generate",
        }
    }
}

pub struct Source {
    /// The name that messages give its file.
    pub file: String,
    pub text: String,
    pub entry: Entry,
    /// Where the entry's body starts.
    pub start: Position,
    /// Its properties, keys and strings, among which are the attributes that it sets.
    pub words: BTreeSet<String>,
    /// The only attributes that it can see on its own point, if they are known.
    reads: Option<BTreeSet<String>>,
    /// The layer that each call of `near` names, or `None` where that is worked out.
    pub layers: Vec<Option<String>>,
}

/// A script with all that its step gives it.
pub struct Script {
    pub source: Source,
    pub params: BTreeMap<Box<str>, Node>,
    /// Metres on the map.
    pub reach: f64,
    pub seed: Seed,
    /// The name of its own layer.
    pub layer: String,
    /// The layers that `near` may name, with their places in the plan. Its own has none.
    pub layers: BTreeMap<String, Option<usize>>,
    /// The named attributes that points have when they come to it.
    pub given: BTreeSet<String>,
}

/// Text of a script's own on one line, cut short.
pub fn shown(text: &str) -> String {
    let plain = |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars()
        .take(SHOWN)
        .map(plain)
        .chain(text.chars().nth(SHOWN).map(|_| "...".into()))
        .collect()
}

fn located(file: &str, at: Position, message: impl Display) -> String {
    format!("{file}:{}:{}: {message}", at.line().unwrap_or(1), at.position().unwrap_or(1))
}

impl Source {
    pub fn new(file: String, text: String, params: &BTreeMap<Box<str>, Node>) -> Result<Self> {
        let tree = reader()
            .compile(&text)
            .map_err(|error| anyhow!(located(&file, error.1, shown(&error.0.to_string()))))?;
        let defined = [Entry::Point, Entry::Generate].into_iter().filter_map(|entry| {
            let function =
                tree.iter_fn_def().find(|own| own.name == entry.name() && own.params.len() == 1)?;
            Some((entry, function))
        });
        let [(entry, function)] = defined.collect::<Vec<_>>()[..] else {
            bail!(located(
                &file,
                Position::START,
                "a script must define exactly one of `fn point(p)` and `fn generate(cell)`"
            ));
        };
        let mut words = BTreeSet::new();
        let mut layers = Vec::new();
        tree.walk(&mut |path| {
            match path.last() {
                Some(ASTNode::Expr(Expr::Property(names, _))) => {
                    words.extend([names.2.to_string()])
                }
                Some(ASTNode::Expr(Expr::StringConstant(text, _))) => {
                    words.extend([text.to_string()])
                }
                Some(ASTNode::Expr(Expr::Map(map, _))) => {
                    words.extend(map.1.keys().map(|key| key.to_string()))
                }
                Some(
                    ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _))
                    | ASTNode::Stmt(Stmt::FnCall(call, _)),
                ) => {
                    layers.extend((call.name == "near").then(|| layer_of(call, params)));
                }
                _ => {}
            }
            true
        });
        let used = params.iter().filter(|(name, _)| words.contains(&***name));
        words.extend(used.flat_map(|(_, value)| texts_in(value)).collect::<Vec<_>>());
        let (start, reads) = (function.body.start_position(), attributes_read(&text, function));
        Ok(Self { file, text, entry, start, words, reads, layers })
    }

    /// Whether its point's map must have an attribute. A point that comes back is placed by the first four.
    pub fn needs(&self, name: &str) -> bool {
        ["x", "y", "z", "height"].contains(&name)
            || self.reads.as_ref().is_none_or(|names| names.contains(name))
    }

    /// A message with its file, line and column. One with no place is put at the entry.
    pub fn at(&self, place: Position, message: impl Display) -> String {
        located(&self.file, if place.is_none() { self.start } else { place }, message)
    }

    /// Says what went wrong in a run, at the innermost place that is known.
    pub fn explain(&self, mut error: EvalAltResult) -> String {
        let mut place = error.take_position();
        while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
            error = *inner;
            place = error.take_position().or_else(place);
        }
        let message = match error {
            EvalAltResult::ErrorRuntime(value, _) | EvalAltResult::ErrorTerminated(value, _) => {
                match value.is_string() || number(&value).is_some() {
                    true => value.to_string(),
                    false => format!("the script threw {}", described(&value)),
                }
            }
            EvalAltResult::ErrorStackOverflow(_) => {
                format!("calls are nested over {MAX_CALLS} deep; look for an endless recursion")
            }
            EvalAltResult::ErrorPropertyNotFound(name, _) => {
                format!("this has no `{name}`; check the spelling, or test with `\"{name}\" in`")
            }
            other => other.to_string(),
        };
        self.at(place, shown(&message))
    }
}

/// The layer in `near(p, LAYER, radius)`, if that is a string or a parameter.
fn layer_of(call: &FnCallExpr, params: &BTreeMap<Box<str>, Node>) -> Option<String> {
    match call.args.iter().nth_back(1)? {
        Expr::StringConstant(name, _) => Some(name.to_string()),
        Expr::FnCall(inner, _) if inner.name == "param" => match inner.args.first()? {
            Expr::StringConstant(name, _) => params.get(name.as_str())?.text().map(String::from),
            _ => None,
        },
        _ => None,
    }
}

fn texts_in(node: &Node) -> Vec<String> {
    let keys = node.members().iter().map(|(key, _)| key.to_string());
    let inner = node.items().iter().chain(node.members().iter().map(|(_, value)| value));
    node.text().map(String::from).into_iter().chain(keys).chain(inner.flat_map(texts_in)).collect()
}
