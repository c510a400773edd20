//! Parses by precedence climbing.

use super::functions::{FUNCTIONS, forms};
use super::term::Term;
use super::tokens::{Fault, Token, tokens};
use crate::base::math::Seed;
use crate::base::syntax::{Node, Value, nearest};
use crate::scatter::Kind;
use glam::DVec3;

/// It bounds the depth of the tree, and so of the stack.
const MAX_TOKENS: usize = 400;
/// From the loosest to the tightest.
const PRECEDENCE: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];

type Parsed = Result<Term, Fault>;

/// What the words of an expression stand for.
pub trait Names {
    /// The term that reads an attribute, or why there is none.
    fn read(&mut self, name: &str) -> Result<Term, String>;
    /// The number of a string.
    fn text(&mut self, text: &str) -> f64;
    fn param(&mut self, name: &str) -> Option<Node>;
    fn noise_seed(&self) -> Seed;
}

struct Parser<'a> {
    /// The tokens that are left, in reverse, so that the next is last.
    tokens: Vec<(usize, Token<'a>)>,
    names: &'a mut dyn Names,
    seed: Option<Seed>,
}

pub fn parse<'a>(text: &'a str, names: &'a mut dyn Names, seed: Option<Seed>) -> Parsed {
    let mut tokens = tokens(text)?;
    if let Some(&(offset, _)) = tokens.get(MAX_TOKENS) {
        return Err((offset, "it is too long; keep parts of it in attributes".into()));
    }
    tokens.reverse();
    let mut parser = Parser { tokens, names, seed };
    let expression = parser.choice()?;
    match parser.next() {
        (_, Token::End) => Ok(expression),
        (offset, _) => Err((offset, "expected an operator, or the end".into())),
    }
}

/// A string here is taken as it is, and not parsed.
pub fn literal(node: &Node, names: &mut dyn Names) -> Option<Term> {
    let number =
        |node: &Node| if let Value::Number(number) = node.value { Some(number) } else { None };
    Some(match (&node.value, node.items()) {
        (Value::Number(number), _) => Term::number(*number, Kind::Number),
        (Value::Bool(boolean), _) => Term::number((*boolean).into(), Kind::Bool),
        (Value::Text(text), _) => Term::number(names.text(text), Kind::String),
        (_, [x, y, z]) => {
            Term::Constant(DVec3::new(number(x)?, number(y)?, number(z)?), Kind::Vector)
        }
        _ => return None,
    })
}

fn call(offset: usize, name: &str, arguments: Vec<Term>) -> Parsed {
    if name == "!=" {
        return call(offset, "!", vec![call(offset, "==", arguments)?]);
    }
    // Too many or too few arguments are found with their kinds.
    let found =
        forms(name, arguments.len()).chain(FUNCTIONS.iter().filter(|own| own.0 == name)).next();
    let found = found.ok_or_else(|| {
        let known = FUNCTIONS.iter().map(|own| own.0).chain(["random", "noise"]);
        (
            offset,
            format!(
                "`{name}` is unknown; the nearest is `{}`",
                nearest(name, known).unwrap_or_default()
            ),
        )
    })?;
    Ok(Term::Call { name: found.0, offset, function: found.2, arguments })
}

impl<'a> Parser<'a> {
    /// The end is never used up.
    fn next(&mut self) -> (usize, Token<'a>) {
        let next = self.tokens[self.tokens.len() - 1];
        self.tokens.truncate((self.tokens.len() - 1).max(1));
        next
    }

    fn take(&mut self, symbols: &[&str]) -> Option<(usize, &'a str)> {
        let &(offset, Token::Symbol(symbol)) = self.tokens.last()? else { return None };
        symbols.contains(&symbol).then(|| self.next()).map(|_| (offset, symbol))
    }

    fn expect(&mut self, symbol: &str) -> Result<(), Fault> {
        self.take(&[symbol])
            .map(drop)
            .ok_or_else(|| (self.next().0, format!("expected `{symbol}`")))
    }

    fn choice(&mut self) -> Parsed {
        let condition = self.binary(0)?;
        let Some((offset, _)) = self.take(&["?"]) else { return Ok(condition) };
        let first = self.choice()?;
        self.expect(":")?;
        call(offset, "?", vec![condition, first, self.choice()?])
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(symbols) = PRECEDENCE.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some((offset, symbol)) = self.take(symbols) {
            left = call(offset, symbol, vec![left, self.binary(level + 1)?])?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed {
        if let Some((offset, symbol)) = self.take(&["-", "!"]) {
            return call(offset, symbol, vec![self.unary()?]);
        }
        let mut value = self.operand()?;
        while self.take(&["."]).is_some() {
            let (offset, part) = self.name()?;
            value = call(offset, &format!(".{part}"), vec![value])?;
        }
        Ok(value)
    }

    fn name(&mut self) -> Result<(usize, &'a str), Fault> {
        match self.next() {
            (offset, Token::Name(name)) => Ok((offset, name)),
            (offset, _) => Err((offset, "expected a name".into())),
        }
    }

    fn operand(&mut self) -> Parsed {
        match self.next() {
            (_, Token::Number(number)) => Ok(Term::number(number, Kind::Number)),
            (_, Token::Text(text)) => Ok(Term::number(self.names.text(text), Kind::String)),
            (_, Token::Name(boolean @ ("true" | "false"))) => {
                Ok(Term::number((boolean == "true").into(), Kind::Bool))
            }
            (_, Token::Name("params")) => self
                .expect(".")
                .and_then(|()| self.name())
                .and_then(|(offset, name)| self.param(offset, name)),
            (offset, Token::Name(name)) if name.starts_with('$') => self.param(offset, &name[1..]),
            (offset, Token::Name(name)) if self.take(&["("]).is_some() => {
                self.function(offset, name)
            }
            (offset, Token::Name(name)) => self.names.read(name).map_err(|fault| (offset, fault)),
            (_, Token::Symbol("(")) => {
                self.choice().and_then(|inner| self.expect(")").map(|()| inner))
            }
            (offset, _) => Err((offset, "expected a value".into())),
        }
    }

    fn param(&mut self, offset: usize, name: &str) -> Parsed {
        let value = self.names.param(name);
        let value =
            value.ok_or_else(|| (offset, format!("`{name}` is not in `params`; add it there")))?;
        literal(&value, self.names).ok_or_else(|| {
            (offset, format!("the parameter `{name}` is no number, boolean, string or vector"))
        })
    }

    fn function(&mut self, offset: usize, name: &str) -> Parsed {
        let mut arguments = Vec::new();
        while self.take(&[")"]).is_none() {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.choice()?);
        }
        match (name, arguments.len()) {
            ("noise", 1) => Ok(Term::Noise {
                seed: self.names.noise_seed(),
                offset,
                wavelength: arguments.remove(0).into(),
            }),
            ("noise", _) => Err((offset, "`noise` takes a wavelength in metres".into())),
            ("random", 0) => self.random(offset),
            ("random", 2) => {
                arguments.push(self.random(offset)?);
                call(offset, "mix", arguments)
            }
            ("random", _) => {
                Err((offset, "`random` takes nothing, or the two ends of a range".into()))
            }
            _ => call(offset, name, arguments),
        }
    }

    fn random(&mut self, offset: usize) -> Parsed {
        self.seed = self.seed.map(|seed| seed.with(1));
        self.seed
            .map(Term::Random)
            .ok_or_else(|| (offset, "`random` is only for points; use `noise(wavelength)`".into()))
    }
}
