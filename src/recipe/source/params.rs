//! Puts the values of `params` in place of `"$name"`, in volumes, structures and roads.

use crate::base::syntax::{Cursor, Node, Value, is_name};
use anyhow::Result;

/// Text under these keys is a name or a path of its own, which may start with `$`.
const TEXTS: [&str; 5] = ["name", "material", "path", "model", "group"];
/// The most values that parameters may put in one section or file.
const MAX_VALUES: usize = 2_000_000;

/// Objects of parameters. Later ones win.
#[derive(Clone, Default)]
pub struct Params(Vec<Node>);

impl Params {
    #[must_use]
    pub fn with(&self, more: Option<&Node>) -> Self {
        Self(self.0.iter().chain(more).cloned().collect())
    }

    /// Errors call the node by `path`.
    pub fn fill(&self, node: &mut Node, path: &str) -> Result<()> {
        self.walk(node, &mut path.into(), false, &mut 0)
    }

    fn walk(
        &self,
        node: &mut Node,
        path: &mut String,
        is_text: bool,
        added: &mut usize,
    ) -> Result<()> {
        let length = path.len();
        let mut inner = |child: &mut Node, step: String, is_text: bool| {
            path.push_str(&step);
            self.walk(child, path, is_text, added).map(|()| path.truncate(length))
        };

        match &mut node.value {
            Value::List(items) => {
                let mut items = items.iter_mut().enumerate().filter(|(_, item)| may_hold_one(item));
                items.try_for_each(|(index, item)| inner(item, format!("[{index}]"), false))
            }
            Value::Object(members) => {
                let mut members = members.iter_mut().filter(|(_, member)| may_hold_one(member));
                members.try_for_each(|(key, member)| {
                    inner(member, format!(".{}", key.escape_debug()), TEXTS.contains(&&**key))
                })
            }
            Value::Text(text) => {
                let Some(name) =
                    text.strip_prefix('$').filter(|name| is_name(name)).map(str::to_owned)
                else {
                    return Ok(());
                };
                match self.0.iter().rev().find_map(|params| params.get(&name)) {
                    Some(value) => *node = value.clone(),
                    None if is_text => {}
                    None => {
                        return Err(Cursor::named(node, path).error(format_args!(
                            "uses `{name}`, which is not in `params`; add it there"
                        )));
                    }
                }
                *added += node.size();
                if *added > MAX_VALUES {
                    return Err(Cursor::named(node, path)
                        .error("makes the recipe too large, with its parameters; use fewer"));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

/// Most values hold no parameter, and so need no path.
fn may_hold_one(node: &Node) -> bool {
    node.text().is_some_and(|text| text.starts_with('$'))
        || node.items().iter().any(may_hold_one)
        || node.members().iter().any(|(_, member)| may_hold_one(member))
}
