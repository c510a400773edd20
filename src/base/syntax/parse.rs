//! Builds the tree from jsonc-parser's tokens, with bounded depth and little memory.

use super::{Node, Place, SourceText, Value};
use anyhow::{Error, Result, anyhow};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Deep enough for groups nested to their limit, and shallow enough for any stack.
const MAX_DEPTH: usize = 160;

struct Parser<'a> {
    source: &'a Arc<SourceText>,
    scanner: Scanner<'a>,
}

pub fn parse(source: &Arc<SourceText>) -> Result<Node> {
    let mut parser =
        Parser { source, scanner: Scanner::new(&source.text, &ScannerOptions::default()) };
    let first = parser.next()?;
    let node = parser.value(first, 0)?;
    match parser.next()? {
        None => Ok(node),
        extra => Err(parser.unexpected(extra, "the end of the file")),
    }
}

impl<'a> Parser<'a> {
    fn here(&self) -> Place {
        Place::new(self.source, self.scanner.token_start())
    }

    fn next(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => {
                    let place = Place::new(self.source, error.range().start);
                    return Err(anyhow!(
                        "{place}: this is not valid JSON: {}",
                        error.kind().to_string().to_lowercase()
                    ));
                }
            }
        }
    }

    fn unexpected(&self, found: Option<Token>, wanted: &str) -> Error {
        let found = found.map_or("the end of the file".into(), |token| {
            format!("`{}`", token.as_str().escape_debug())
        });
        anyhow!("{}: expected {wanted}, but found {found}", self.here())
    }

    fn value(&mut self, token: Option<Token<'a>>, depth: usize) -> Result<Node> {
        let place = self.here();
        let value = match token {
            _ if depth > MAX_DEPTH => {
                return Err(anyhow!("{place}: this is nested over {MAX_DEPTH} deep; flatten it"));
            }
            Some(Token::Null) => Value::Null,
            Some(Token::Boolean(value)) => Value::Bool(value),
            Some(Token::String(text)) => Value::Text(text.into()),
            Some(Token::Number(text)) => match text.parse::<f64>() {
                Ok(number) if number.is_finite() => Value::Number(number),
                _ => {
                    return Err(anyhow!(
                        "{place}: {text} is not a finite decimal number; write one, such as 1.5"
                    ));
                }
            },
            Some(Token::OpenBracket) => {
                Value::List(self.sequence(Token::CloseBracket, |parser, token| {
                    parser.value(token, depth + 1)
                })?)
            }
            Some(Token::OpenBrace) => self.object(depth)?,
            other => return Err(self.unexpected(
                other,
                "a value: a finite number, a string in quotes, true, false, a list or an object",
            )),
        };
        Ok(Node { value, place })
    }

    fn object(&mut self, depth: usize) -> Result<Value> {
        let members = self.sequence(Token::CloseBrace, |parser, token| {
            let key_offset = parser.scanner.token_start() as u32;
            let key: Box<str> = match token {
                Some(Token::String(key)) => key.into(),
                Some(Token::Word(key)) => key.into(),
                other => return Err(parser.unexpected(other, "a key in quotes, or `}`")),
            };
            let token = match parser.next()? {
                Some(Token::Colon) => parser.next()?,
                other => return Err(parser.unexpected(other, "`:`")),
            };
            let mut node = parser.value(token, depth + 1)?;
            node.place.key_offset = key_offset;
            Ok((key, node))
        })?;
        let mut seen = BTreeSet::new();
        match members.iter().find(|(key, _)| !seen.insert(key)) {
            Some((key, node)) => {
                Err(anyhow!("{}: the key {key:?} is given twice; remove one", node.place.of_key()))
            }
            None => Ok(Value::Object(members)),
        }
    }

    /// Items between commas, up to `close`. A comma may follow the last.
    fn sequence<T>(
        &mut self,
        close: Token,
        mut item: impl FnMut(&mut Self, Option<Token<'a>>) -> Result<T>,
    ) -> Result<Box<[T]>> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Some(token) if token == close => break,
                token => items.push(item(self, token)?),
            }
            match self.next()? {
                Some(Token::Comma) => {}
                Some(token) if token == close => break,
                other => {
                    return Err(self.unexpected(other, &format!("`,` or `{}`", close.as_str())));
                }
            }
        }
        Ok(items.into())
    }
}
