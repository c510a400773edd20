use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file, or an option on the command line.
#[derive(Debug)]
pub struct SourceText {
    /// The name that errors give it.
    pub name: String,
    /// What its relative paths start from.
    pub folder: PathBuf,
    pub text: String,
    pub is_file: bool,
}

impl SourceText {
    pub fn file(path: &Path, bytes: &[u8]) -> Arc<Self> {
        let text = super::text::decode(bytes);
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        Arc::new(Self { name: path.display().to_string(), folder, text, is_file: true })
    }

    pub fn option(name: &str, text: &str) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            folder: PathBuf::new(),
            text: text.into(),
            is_file: false,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<SourceText>,
    /// Bytes from the start of the text to the value.
    pub offset: u32,
    /// Bytes from the start of the text to the value's key, where it has one.
    pub key_offset: u32,
}

impl Place {
    pub fn new(source: &Arc<SourceText>, offset: usize) -> Self {
        Self { source: source.clone(), offset: offset as u32, key_offset: offset as u32 }
    }

    pub fn of_key(&self) -> Self {
        Self { offset: self.key_offset, ..self.clone() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let SourceText { name, text, is_file, .. } = &*self.source;
        if !is_file {
            return out.write_str(name);
        }
        let before = &text[..text.floor_char_boundary(self.offset as usize)];
        let column = before.chars().rev().take_while(|&c| c != '\n').count();
        write!(out, "{name}:{}:{}", before.matches('\n').count() + 1, column + 1)
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub enum Value {
    Null,
    Bool(bool),
    /// Always finite.
    Number(f64),
    Text(Box<str>),
    List(Box<[Node]>),
    /// The members, in written order, with no key twice.
    Object(Box<[(Box<str>, Node)]>),
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Node {
    pub value: Value,
    #[serde(skip)]
    pub place: Place,
}

impl Node {
    pub fn members(&self) -> &[(Box<str>, Node)] {
        if let Value::Object(members) = &self.value { members } else { &[] }
    }

    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// How many values it holds, itself included.
    pub fn size(&self) -> usize {
        let inner = self.items().iter().chain(self.members().iter().map(|(_, member)| member));
        1 + inner.map(Self::size).sum::<usize>()
    }

    /// Whether it, or any value in it, is this text.
    pub fn holds_text(&self, text: &str) -> bool {
        let mut inner = self.items().iter().chain(self.members().iter().map(|(_, member)| member));
        self.text() == Some(text) || inner.any(|node| node.holds_text(text))
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.members().iter().find(|(name, _)| **name == *key).map(|(_, node)| node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let Value::Object(members) = &mut self.value else { return None };
        members.iter_mut().find(|(name, _)| **name == *key).map(|(_, node)| node)
    }

    /// An object that holds this under `key`.
    pub fn under(self, key: &str) -> Self {
        Self { place: self.place.clone(), value: Value::Object(Box::new([(key.into(), self)])) }
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        let Value::Object(members) = &mut self.value else { return None };
        let index = members.iter().position(|(name, _)| **name == *key)?;
        let mut rest = std::mem::take(members).into_vec();
        let (_, removed) = rest.remove(index);
        *members = rest.into();
        Some(removed)
    }

    /// Merges a setting, in whose path a number picks an item of a list: `volume.0.blend`.
    pub fn apply(&mut self, setting: Self) -> anyhow::Result<()> {
        let child = match (&mut self.value, setting.members()) {
            (Value::List(items), [(key, _)]) if key.parse::<usize>().is_ok() => {
                let count = items.len();
                let item = key.parse().ok().and_then(|index: usize| items.get_mut(index));
                Some(item.ok_or_else(|| {
                    anyhow::anyhow!(
                        "{}: there is no item {key} in a list of {count}; count from 0",
                        setting.place
                    )
                })?)
            }
            (_, [(key, inner)]) if !inner.members().is_empty() => self.get_mut(key),
            _ => None,
        };
        match child {
            Some(child) => child.apply(setting.members()[0].1.clone()),
            None => {
                self.merge(setting);
                Ok(())
            }
        }
    }

    /// Lays `other` over this: objects merge key by key, `null` removes a key, and all else replaces.
    pub fn merge(&mut self, other: Self) {
        let Value::Object(incoming) = other.value else { return *self = other };
        let mut members = match std::mem::replace(&mut self.value, Value::Null) {
            Value::Object(members) => members.into_vec(),
            _ => Vec::new(),
        };
        if members.is_empty() || other.place.source.is_file {
            self.place = other.place;
        }
        for (key, node) in incoming {
            let index = members.iter().position(|(name, _)| *name == key).unwrap_or_else(|| {
                members.push((key, Self { value: Value::Null, place: node.place.clone() }));
                members.len() - 1
            });
            members[index].1.merge(node);
        }
        members.retain(|(_, node)| !matches!(node.value, Value::Null));
        self.value = Value::Object(members.into());
    }
}
