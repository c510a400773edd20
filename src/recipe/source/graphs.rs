//! Expands the `scatter` section: parameters become their values, and sub-graphs their steps.

use super::includes;
use super::params::Params;
use crate::base::syntax::values::Deferred;
use crate::base::syntax::{Cursor, Node, Value, is_name};
use crate::recipe::{Files, MAX_NESTING, read_json};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The most values in the section, once it is expanded.
const MAX_VALUES: usize = 1_000_000;
/// Under these keys are expressions, which read parameters for themselves.
const EXPRESSIONS: [&str; 4] = ["filter", "if", "order", "set"];

struct Expander<'a> {
    files: &'a dyn Files,
    /// The recipe's parameters, and then those of each open sub-graph.
    params: Vec<Node>,
    open: Vec<PathBuf>,
    values: usize,
}

pub fn expand_scatter(root: &mut Node, files: &dyn Files) -> Result<()> {
    let mut expander = Expander {
        files,
        params: root.get("params").cloned().into_iter().collect(),
        open: Vec::new(),
        values: 0,
    };
    let Some(Node { value: Value::Object(layers), .. }) = root.get_mut("scatter") else {
        return Ok(());
    };
    layers.iter_mut().try_for_each(|(name, steps)| {
        expander.value(steps, &format!("scatter.{}", name.escape_debug()))
    })
}

impl Expander<'_> {
    fn value(&mut self, node: &mut Node, path: &str) -> Result<()> {
        self.values += 1;
        if self.values > MAX_VALUES || path.len() > 2000 {
            return Err(Cursor::named(node, path)
                .error("makes `scatter` too large or too deep, with its sub-graphs; use fewer"));
        }
        let name =
            node.text().and_then(|text| text.strip_prefix('$').or(text.strip_prefix("params.")));
        if let Some(name) = name.filter(|name| is_name(name)) {
            let value = self.params.iter().rev().find_map(|params| params.get(name));
            *node = value
                .ok_or_else(|| {
                    Cursor::named(node, path).error(format_args!(
                        "uses `{name}`, which is not in `params`; add it there"
                    ))
                })?
                .clone();
            self.values += node.size();
            return Ok(());
        }
        match &mut node.value {
            Value::List(items) => items
                .iter_mut()
                .enumerate()
                .try_for_each(|(index, item)| self.value(item, &format!("{path}[{index}]"))),
            Value::Object(members) => members.iter_mut().try_for_each(|(key, member)| {
                let is_step = path.ends_with(']');
                let inner = format!("{path}.{}", key.escape_debug());
                match &**key {
                    "on" if path.ends_with("switch") => Ok(()),
                    _ if EXPRESSIONS.contains(&&**key) && !path.ends_with("cases") => Ok(()),
                    "graph" if is_step => self.graph(member, &inner),
                    "edits" => self.value(member, &inner).and_then(|()| {
                        includes::expand(member, &inner, self.files, &Params::default())
                    }),
                    _ => self.value(member, &inner),
                }
            }),
            _ => Ok(()),
        }
    }

    /// Leaves `{"params", "steps"}`.
    fn graph(&mut self, graph: &mut Node, path: &str) -> Result<()> {
        let steps = graph.remove("steps");
        self.value(graph, path)?;
        let at = Cursor::named(graph, path);
        let open = self.open.len();
        let mut whole = match steps {
            Some(steps) if graph.get("path").is_none() => steps.under("steps"),
            Some(_) => return Err(at.error("has both a `path` and `steps`; remove one")),
            None => {
                let file = self.files.identity(&at.file()?);
                if self.open.contains(&file) || open >= MAX_NESTING {
                    return Err(at.error(format_args!("names {}, which makes a cycle of sub-graphs, or a chain of over {MAX_NESTING}", at.file()?.display())));
                }
                self.open.push(file);
                let read = read_json(&at, self.files)?;
                if let Value::Object(_) = read.value { read } else { read.under("steps") }
            }
        };
        if graph.text().is_none() {
            graph.remove("path");
            whole.merge(graph.clone());
        }
        let at = Cursor::named(&whole, path).key("params");
        at.if_given(Cursor::decode::<BTreeMap<String, Deferred<()>>>)?;
        self.params.push(
            at.node()
                .cloned()
                .unwrap_or_else(|| Node { value: Value::Null, place: whole.place.clone() }),
        );
        whole
            .get_mut("steps")
            .map_or(Ok(()), |steps| self.value(steps, &format!("{path}.steps")))?;
        self.params.pop();
        self.open.truncate(open);
        *graph = whole;
        Ok(())
    }
}
