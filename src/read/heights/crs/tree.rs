//! The syntax of well-known text: `KEYWORD["name", 1.5, CHILD[...]]`.

const MAX_DEPTH: usize = 16;

pub struct Node<'a> {
    keyword: &'a str,
    /// Strings, numbers and bare words, in order.
    pub values: Vec<&'a str>,
    pub children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    /// The node that a text starts with, and the rest of the text.
    pub fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        Self::parse_nested(text, 0)
    }

    fn parse_nested(text: &'a str, depth: usize) -> Option<(Self, &'a str)> {
        let (keyword, mut rest) = text.split_once(['[', '('])?;
        let mut node = Self { keyword: keyword.trim(), values: Vec::new(), children: Vec::new() };
        loop {
            rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            if let Some(after) = rest.strip_prefix([']', ')']) {
                return Some((node, after));
            } else if let Some(quoted) = rest.strip_prefix('"') {
                let (value, after) = quoted.split_once('"')?;
                node.values.push(value);
                rest = after;
                continue;
            }
            let (word, after) = rest.split_at(rest.find([',', '[', '(', ']', ')'])?);
            if !after.starts_with(['[', '(']) {
                node.values.push(word.trim());
                rest = after;
            } else if depth < MAX_DEPTH {
                let (child, after) = Self::parse_nested(rest, depth + 1)?;
                node.children.push(child);
                rest = after;
            } else {
                return None;
            }
        }
    }

    pub fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(self.keyword))
    }

    pub fn name(&self) -> &'a str {
        self.values.first().copied().unwrap_or_default()
    }

    /// The value that follows the name.
    pub fn number(&self) -> Option<f64> {
        self.values.get(1)?.parse().ok()
    }

    pub fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    /// The first such node at any depth, this one included.
    pub fn find(&self, keywords: &[&str]) -> Option<&Self> {
        if self.is(keywords) {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.find(keywords))
    }
}
