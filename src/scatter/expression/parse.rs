//! Parses by precedence climbing, and checks kinds as it goes.

use super::functions::FUNCTIONS;
use super::tokens::{Fault, Token, tokens};
use super::{Expression, Term};
use crate::base::math::Seed;
use crate::base::syntax::nearest;
use crate::scatter::Kind;
use crate::scatter::scope::Scope;
use glam::DVec3;

/// It bounds the depth of the tree, and so of the stack.
const MAX_TOKENS: usize = 400;
/// From the loosest to the tightest.
const PRECEDENCE: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];

type Parsed = Result<Expression, Fault>;

struct Parser<'a, 'b> {
    /// The tokens that are left, in reverse, so that the next is last.
    tokens: Vec<(usize, Token<'a>)>,
    scope: &'a mut Scope<'b>,
    seed: Seed,
}

pub fn parse<'a>(text: &'a str, scope: &'a mut Scope, seed: Seed) -> Parsed {
    let mut tokens = tokens(text)?;
    if let Some(&(offset, _)) = tokens.get(MAX_TOKENS) {
        return Err((offset, "it is too long; keep parts of it in attributes".into()));
    }
    tokens.reverse();
    let mut parser = Parser { tokens, scope, seed };
    let expression = parser.choice()?;
    match parser.next() {
        (_, Token::End) => Ok(expression),
        (offset, _) => Err((offset, "expected an operator, or the end".into())),
    }
}

fn call(offset: usize, name: &str, arguments: Vec<Expression>) -> Parsed {
    if name == "!=" {
        return call(offset, "!", vec![call(offset, "==", arguments)?]);
    }
    let kinds: Vec<Kind> = arguments.iter().map(|argument| argument.kind).collect();
    let mut named = FUNCTIONS.iter().filter(|function| function.0 == name).peekable();
    if named.peek().is_none() {
        let nearest = nearest(name, FUNCTIONS.iter().map(|function| function.0).chain(["random"]))
            .unwrap_or_default();
        return Err((offset, format!("`{name}` is unknown; the nearest is `{nearest}`")));
    }
    let Some((function, kind)) =
        named.find_map(|function| Some((function.2, function.1.result(&kinds)?)))
    else {
        let kinds: Vec<String> = kinds.iter().map(Kind::to_string).collect();
        return Err((offset, format!("`{name}` cannot take ({})", kinds.join(", "))));
    };
    Ok(Expression {
        term: Term::Call(function, arguments.into_iter().map(|argument| argument.term).collect()),
        kind,
    })
}

fn constant(value: f64, kind: Kind) -> Expression {
    Expression { term: Term::Constant(DVec3::splat(value)), kind }
}

impl<'a> Parser<'a, '_> {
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
            (_, Token::Number(number)) => Ok(constant(number, Kind::Number)),
            (_, Token::Text(text)) => Ok(constant(self.scope.text(text) as f64, Kind::String)),
            (_, Token::Name(boolean @ ("true" | "false"))) => {
                Ok(constant((boolean == "true").into(), Kind::Bool))
            }
            (_, Token::Name("params")) => self
                .expect(".")
                .and_then(|()| self.name())
                .and_then(|(offset, name)| self.param(offset, name)),
            (offset, Token::Name(name)) if name.starts_with('$') => self.param(offset, &name[1..]),
            (offset, Token::Name(name)) if self.take(&["("]).is_some() => {
                self.function(offset, name)
            }
            (offset, Token::Name(name)) => {
                let (variable, kind) =
                    self.scope.variable(name).ok_or_else(|| (offset, self.scope.unknown(name)))?;
                Ok(Expression { term: Term::Read(variable), kind })
            }
            (_, Token::Symbol("(")) => {
                self.choice().and_then(|inner| self.expect(")").map(|()| inner))
            }
            (offset, _) => Err((offset, "expected a value".into())),
        }
    }

    fn param(&mut self, offset: usize, name: &str) -> Parsed {
        let value = self.scope.param(name);
        let value =
            value.ok_or_else(|| (offset, format!("`{name}` is not in `params`; add it there")))?;
        Expression::literal(&value, self.scope).ok_or_else(|| {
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
        if name != "random" {
            return call(offset, name, arguments);
        }
        self.seed = self.seed.with(1);
        let share = Expression { term: Term::Random(self.seed), kind: Kind::Number };
        if arguments.is_empty() {
            return Ok(share);
        }
        arguments.push(share);
        call(offset, "mix", arguments)
            .map_err(|_| (offset, "`random` takes nothing, or the two ends of a range".into()))
    }
}
