//! Which attributes of its point a script can see. Each one in the map makes every call slower.

use super::language::reader;
use rhai::{ASTFlags, Expr, ScriptFuncDef, ScriptFuncPayload, Stmt, Token};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The names after `p.` in a text, if all that `fn point(p)` does with `p` besides is return it. Any other mention
/// of `p`, anywhere, might show the whole map, and gives `None`.
pub fn attributes_read(text: &str, point: &ScriptFuncDef) -> Option<BTreeSet<String>> {
    let parameter = point.params.first()?.as_str();
    let ScriptFuncPayload::Statements(body) = &point.body;
    let tokens = tokens(text);
    let mut names = BTreeSet::new();
    let mut others = 0;
    for start in 0..tokens.len() {
        match &tokens[start..] {
            [Token::Identifier(own), after @ ..] if **own == parameter => match after {
                [Token::Period, Token::Identifier(name), next, ..] if !starts_call(next) => {
                    names.insert(name.to_string());
                }
                _ => others += 1,
            },
            _ => {}
        }
    }
    // One of the others declares it.
    (others == 1 + returns(body.statements(), parameter, true)).then_some(names)
}

/// Whether a name before this token is that of a method. Empty brackets are one token.
fn starts_call(token: &Token) -> bool {
    matches!(token, Token::LeftParen | Token::Unit | Token::Bang)
}

/// As the parser takes them, which alone knows where the code within a string starts and ends.
fn tokens(text: &str) -> Vec<Token> {
    let tokens = Rc::new(RefCell::new(Vec::new()));
    let taken = tokens.clone();
    let mut engine = reader();
    #[expect(deprecated, reason = "Rhai marks its unstable functions so")]
    engine.on_parse_token(move |token, _, _| {
        taken.borrow_mut().push(token.clone());
        token
    });
    engine.compile(text).map(|_| tokens.take()).unwrap_or_default()
}

/// How often a block, or an `if` in it, returns a variable. A block that `ends` its function returns its last value.
fn returns(block: &[Stmt], variable: &str, ends: bool) -> usize {
    let is_it = |value: &Expr| matches!(value, Expr::Variable(own, ..) if own.1 == variable);
    let count = |(index, statement): (usize, &Stmt)| {
        let is_last = ends && index + 1 == block.len();
        let within = |inner: &[Stmt]| returns(inner, variable, is_last);
        match statement {
            Stmt::Return(Some(value), ASTFlags::NONE, _) => is_it(value).into(),
            Stmt::Expr(value) => (is_last && is_it(value)).into(),
            Stmt::If(flow, _) => within(flow.body.statements()) + within(flow.branch.statements()),
            _ => 0,
        }
    };
    block.iter().enumerate().map(count).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<Vec<String>> {
        let tree = reader().compile(text).unwrap();
        let point = tree.iter_fn_def().find(|own| own.name == "point").unwrap();
        attributes_read(text, point).map(Vec::from_iter)
    }

    #[test]
    fn a_point_that_is_only_returned_shows_what_is_named() {
        for body in [
            "p.age = p.scale[1]; p",
            "if p.scale.y > 1 { return p; } p.age = 1; return p;",
            "if p.age > 1 { p } else if p.scale.len() > 1 { () } else { p }",
            "print(`${p.age}`); [1].map(|n| p.scale)",
        ] {
            assert_eq!(read(&format!("fn point(p) {{ {body} }}")).unwrap(), ["age", "scale"]);
        }
    }

    #[test]
    fn any_other_mention_shows_all() {
        for body in [
            "p[name()]",
            "name() in p",
            "p.keys()",
            "p.keys( )",
            "p.contains(name())",
            "p?.age",
            "print(`${p}`); p",
            "let q = p; q",
            "let q = if true { p }; q",
            "[p]",
            "(|| { return p; }).call()",
            "try { throw p; } catch (q) { print(q) }",
            "near(p, name(), 1)",
        ] {
            assert_eq!(read(&format!("fn point(p) {{ {body} }}")), None, "{body}");
        }
        assert_eq!(read("fn point(p) { peek!() } fn peek() { return p; }"), None);
    }
}
