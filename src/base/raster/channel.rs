//! One channel of a picture.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub enum Channel {
    R,
    G,
    B,
    A,
    /// A channel or layer of an OpenEXR file.
    Named(String),
}

impl From<String> for Channel {
    fn from(name: String) -> Self {
        match name.as_str() {
            "r" => Self::R,
            "g" => Self::G,
            "b" => Self::B,
            "a" => Self::A,
            _ => Self::Named(name),
        }
    }
}

impl JsonSchema for Channel {
    fn schema_name() -> Cow<'static, str> {
        "Channel".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "examples": ["r", "g", "b", "a"] })
    }
}
