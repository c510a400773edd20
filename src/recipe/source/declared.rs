//! Looks up what the keys of a recipe are declared to hold, in its schema.

use crate::base::syntax::values::FILE_KEYWORD;
use crate::recipe::schema;
use serde_json::Value;
use std::sync::LazyLock;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| schema().to_value());

/// Each form that the value at some place in a recipe may take. An unknown key has none.
pub struct Declared(Vec<&'static Value>);

impl Declared {
    pub fn root() -> Self {
        Self(vec![&SCHEMA])
    }

    pub fn key(&self, key: &str) -> Self {
        self.inner(|form| form["properties"].get(key).or(form.get("additionalProperties")))
    }

    pub fn items(&self) -> Self {
        self.inner(|form| form.get("items"))
    }

    /// How a file counts, if a string here names one. A string may stand for `{"path": ...}`.
    pub fn file(&self) -> Option<&'static str> {
        let shorthand = self.inner(|form| form["properties"].get("path"));
        self.0.iter().chain(&shorthand.0).find_map(|form| form[FILE_KEYWORD].as_str())
    }

    fn inner(&self, pick: impl Fn(&'static Value) -> Option<&'static Value>) -> Self {
        let mut forms = Vec::new();
        self.0.iter().filter_map(|form| pick(form)).for_each(|inner| flatten(inner, &mut forms));
        Self(forms)
    }
}

/// Lists a schema's forms, following its references and choices.
fn flatten(schema: &'static Value, forms: &mut Vec<&'static Value>) {
    let choices = schema.get("anyOf").or(schema.get("allOf")).and_then(Value::as_array);
    if let Some(name) = schema["$ref"].as_str().and_then(|to| to.strip_prefix("#/definitions/")) {
        flatten(&SCHEMA["definitions"][name], forms);
    } else if let Some(choices) = choices {
        choices.iter().for_each(|choice| flatten(choice, forms));
    } else {
        forms.push(schema);
    }
}
