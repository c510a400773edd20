/// A byte offset into an expression, and what is wrong there.
pub type Fault = (usize, String);

const SYMBOLS: [&str; 20] = [
    "<=", ">=", "==", "!=", "&&", "||", "<", ">", "+", "-", "*", "/", "%", "!", "?", ":", "(", ")",
    ",", ".",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    Text(&'a str),
    Name(&'a str),
    Symbol(&'a str),
    End,
}

/// Each token with its offset. The last is [`Token::End`].
pub fn tokens(text: &str) -> Result<Vec<(usize, Token<'_>)>, Fault> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let offset = text.len() - rest.len();
        let (token, length) = if first.is_ascii_digit()
            || (first == '.' && rest[1..].starts_with(|c: char| c.is_ascii_digit()))
        {
            let run = rest
                .find(|c: char| !c.is_ascii_digit() && !".eE+-".contains(c))
                .unwrap_or(rest.len());
            let longest = (1..=run.min(40))
                .rev()
                .find_map(|length| Some((Token::Number(rest[..length].parse().ok()?), length)));
            longest.ok_or((offset, "this is no number".to_owned()))?
        } else if first == '\'' || first == '"' {
            let (inside, _) = rest[1..]
                .split_once(first)
                .ok_or((offset, "this quote is never closed".to_owned()))?;
            (Token::Text(inside), inside.len() + 2)
        } else if first.is_alphabetic() || first == '_' || first == '$' {
            let length = rest
                .char_indices()
                .skip(1)
                .find(|&(_, c)| !c.is_alphanumeric() && c != '_')
                .map_or(rest.len(), |(at, _)| at);
            (Token::Name(&rest[..length]), length)
        } else {
            let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            let symbol = symbol.ok_or_else(|| {
                (offset, format!("{first:?} is no operator; there are {}", SYMBOLS[..15].join(" ")))
            })?;
            (Token::Symbol(symbol), symbol.len())
        };
        tokens.push((offset, token));
        rest = rest[length..].trim_start();
    }
    tokens.push((text.len(), Token::End));
    Ok(tokens)
}
