//! Changes to the text of a file, which leave its comments, spacing, line endings and encoding as they are.

use super::{Node, text};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use std::ops::Range;

/// Some text in place of a range of a [`SourceText`](super::SourceText).
pub struct Splice {
    range: Range<usize>,
    text: String,
}

/// The tokens of a node's file from an offset on, each with its range. Comments are left out.
fn tokens(node: &Node, from: usize) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut scanner = Scanner::new(&node.place.source.text[from..], &ScannerOptions::default());
    let all = std::iter::from_fn(move || {
        let token = scanner.scan().ok()??;
        Some((token, from + scanner.token_start()..from + scanner.token_end()))
    });
    all.filter(|(token, _)| !matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)))
}

fn span(node: &Node) -> Range<usize> {
    let start = node.place.offset as usize;
    let mut depth = 0;
    let last = tokens(node, start).find(|(token, _)| {
        depth += i32::from(matches!(token, Token::OpenBrace | Token::OpenBracket));
        depth -= i32::from(matches!(token, Token::CloseBrace | Token::CloseBracket));
        depth == 0
    });
    start..last.map_or(start, |(_, range)| range.end)
}

fn comma_after(node: &Node) -> Option<Range<usize>> {
    tokens(node, span(node).end).next().filter(|(token, _)| *token == Token::Comma).map(|own| own.1)
}

/// The line break and the spaces before a node and its key, if it starts a line.
fn indent(node: &Node) -> Option<&str> {
    let before = &node.place.source.text[..node.place.key_offset as usize];
    Some(&before[before.rfind('\n')?..]).filter(|line| line.trim().is_empty())
}

impl Node {
    /// The key that it was written under, if any.
    pub fn written_key(&self) -> Option<String> {
        let at = (self.place.key_offset != self.place.offset).then_some(self.place.key_offset)?;
        match tokens(self, at as usize).next()?.0 {
            Token::String(key) => Some(key.into()),
            Token::Word(key) => Some(key.into()),
            _ => None,
        }
    }
}

impl Splice {
    fn insert(at: usize, text: String) -> Self {
        Self { range: at..at, text }
    }

    pub fn replace(node: &Node, text: String) -> Self {
        Self { range: span(node), text }
    }

    /// Adds an item to a list, after this one.
    pub fn add_item(item: &Node, text: &str) -> Self {
        Self::insert(span(item).end, format!(",{}{text}", indent(item).unwrap_or(" ")))
    }

    /// Takes an item and one comma out of a list.
    pub fn remove_item(items: &[Node], index: usize) -> Vec<Self> {
        let item = &items[index];
        let text = &item.place.source.text;
        let mut range = span(item);
        let comma = comma_after(item).or_else(|| comma_after(&items[index.checked_sub(1)?]));
        let rest = text[range.end..].lines().next().unwrap_or_default();
        match indent(item) {
            Some(line) if matches!(rest.trim(), "" | ",") => range.start -= line.len(),
            None if text[..range.start].ends_with(' ') => range.start -= 1,
            _ if rest.starts_with(", ") => range.end += 2,
            _ => {}
        }
        let comma = comma.filter(|comma| !range.contains(&comma.start));
        comma.into_iter().chain([range]).map(|range| Self { range, text: String::new() }).collect()
    }

    /// Adds a member at the end of an object that is just as its file has it.
    pub fn add_member(object: &Node, text: &str) -> Vec<Self> {
        let closer = span(object).end - 1;
        let source = &object.place.source.text;
        let end = source[..closer].trim_end().len();
        let last = object.members().last().map(|(_, last)| last);
        // What comes last may be a comment, which runs to the end of its line.
        let line = object.members().iter().rev().find_map(|(_, member)| indent(member));
        let gap = if source[end..closer].contains('\n') { line.unwrap_or("\n  ") } else { " " };
        let comma = last.filter(|last| comma_after(last).is_none());
        let comma = comma.map(|last| Self::insert(span(last).end, ",".into()));
        comma.into_iter().chain([Self::insert(end, format!("{gap}{text}"))]).collect()
    }
}

/// The bytes of a file after some splices that do not overlap. `None` if its encoding is too damaged for that.
pub fn spliced(bytes: &[u8], mut splices: Vec<Splice>) -> Option<Vec<u8>> {
    splices.sort_by_key(|splice| splice.range.start);
    let stored = text::Stored::of(bytes);
    let (mut changed, mut expected) = (bytes.to_vec(), text::decode(bytes));
    for Splice { range, text } in splices.into_iter().rev() {
        changed
            .splice(stored.offset(range.start)?..stored.offset(range.end)?, stored.encode(&text));
        expected.replace_range(range, &text);
    }
    (text::decode(&changed) == expected).then_some(changed)
}

#[cfg(test)]
mod tests {
    use super::super::{SourceText, parse};
    use super::*;

    fn change(bytes: &[u8], splices: impl Fn(&Node) -> Vec<Splice>) -> Vec<u8> {
        spliced(bytes, splices(&parse(&SourceText::file("a".as_ref(), bytes)).unwrap())).unwrap()
    }

    #[test]
    fn a_file_keeps_its_encoding_and_its_line_endings() {
        let forms: [fn(&str) -> Vec<u8>; 5] = [
            |text| text.into(),
            |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
            |text| text.chars().map(|own| own as u8).collect(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| text.replace('\n', "\r").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for form in forms {
            let changed = change(&form("{ // café\n  a: 1.50 // one\n}"), |root| {
                let number = Splice::replace(&root.members()[0].1, "22".into());
                [number].into_iter().chain(Splice::add_member(root, "b: 2")).collect()
            });
            assert_eq!(changed, form("{ // café\n  a: 22, // one\n  b: 2\n}"));
        }
    }

    #[test]
    fn an_item_goes_with_one_comma_and_no_comment() {
        for (list, index, left) in [
            ("[[1], [2], [3]]", 0, "[[2], [3]]"),
            ("[[1], [2], [3]]", 1, "[[1], [3]]"),
            ("[[1], [2], [3]]", 2, "[[1], [2]]"),
            ("[\n 1,\n 2,\n 3\n]", 1, "[\n 1,\n 3\n]"),
            ("[\n 1, // a\n 2\n]", 1, "[\n 1 // a\n]"),
            ("[1, // a\n 2]", 1, "[1 // a\n ]"),
        ] {
            let changed = change(list.as_bytes(), |root| Splice::remove_item(root.items(), index));
            assert_eq!(String::from_utf8(changed).unwrap(), left);
        }
    }
}
