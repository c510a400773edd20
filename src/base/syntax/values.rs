//! The kinds of value that keys take. Each checks its own range and describes itself to the schema.

use glam::{DVec2, DVec3};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{
    self, Deserialize, Deserializer, IgnoredAny, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

/// No length, angle or factor is larger, so that no product of a few of them overflows.
const LARGEST: f64 = 1e9;

/// Implements `JsonSchema` for a type that is spelt out wherever it is used.
macro_rules! inline_schema {
    ([$($generics:tt)*] $type:ty, |$generator:pat_param| $schema:expr) => {
        impl<$($generics)*> JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

macro_rules! number {
    ($(#[$doc:meta])* $name:ident, $wanted:literal, $range:expr, $schema:tt) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name(pub f64);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                match f64::deserialize(input)? {
                    value if value.abs() > LARGEST => Err(de::Error::custom(format!("must be within ±{LARGEST:e}, but is {value:e}"))),
                    value if ($range).contains(&value) => Ok(Self(value)),
                    value => Err(de::Error::custom(format!("must be {}, but is {value}", $wanted))),
                }
            }
        }

        inline_schema!([] $name, |_| json_schema!($schema));
    };
}

number!(Number, "a number", -LARGEST..=LARGEST, { "type": "number" });
number!(Positive, "above 0", 1.0 / LARGEST..=LARGEST, { "type": "number", "exclusiveMinimum": 0 });
number!(NotNegative, "0 or more", 0.0..=LARGEST, { "type": "number", "minimum": 0 });
number!(Fraction, "from 0 to 1", 0.0..=1.0, { "type": "number", "minimum": 0, "maximum": 1 });

/// Degrees, measured as yaw is: 0 is south and 90 east. A compass point may stand for them.
#[derive(Clone, Copy, Debug)]
pub struct Azimuth(pub f64);

/// The compass points, in steps of 22.5° from the south.
const COMPASS: [&str; 16] = [
    "s", "sse", "se", "ese", "e", "ene", "ne", "nne", "n", "nnw", "nw", "wnw", "w", "wsw", "sw",
    "ssw",
];

impl Azimuth {
    pub fn of_compass(text: &str) -> Option<Self> {
        let steps = COMPASS.iter().position(|point| point.eq_ignore_ascii_case(text))?;
        Some(Self(22.5 * steps as f64))
    }
}

impl<'de> Deserialize<'de> for Azimuth {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match TextOr::<String, Number>::deserialize(input)? {
            Either::Second(degrees) => Ok(Self(degrees.0)),
            Either::First(text) => match Self::of_compass(&text) {
                Some(azimuth) => Ok(azimuth),
                None => Err(de::Error::custom(format!(
                    "must be degrees, or a compass point such as \"nw\", but is {text:?}"
                ))),
            },
        }
    }
}

inline_schema!([] Azimuth, |_| json_schema!({ "anyOf": [{ "type": "number" }, { "enum": COMPASS }] }));

/// X and Z.
pub type MapPlace = [Number; 2];

pub fn map_place(parts: MapPlace) -> DVec2 {
    DVec2::from_array(parts.map(|part| part.0))
}

pub type Vector = [Number; 3];

pub fn vector(parts: Vector) -> DVec3 {
    DVec3::from_array(parts.map(|part| part.0))
}

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer<const MIN: u64, const MAX: u64>(pub usize);

impl<'de, const MIN: u64, const MAX: u64> Deserialize<'de> for Integer<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match f64::deserialize(input)? {
            value if value.fract() == 0.0 && (MIN as f64..=MAX as f64).contains(&value) => {
                Ok(Self(value as usize))
            }
            value => Err(de::Error::custom(format!(
                "must be a whole number from {MIN} to {MAX}, but is {value}"
            ))),
        }
    }
}

inline_schema!([const MIN: u64, const MAX: u64] Integer<MIN, MAX>, |_| json_schema!({ "type": "integer", "minimum": MIN, "maximum": MAX }));

/// `"#rrggbb"`, held as linear light.
#[derive(Clone, Copy, Debug)]
pub struct Color(pub glam::Vec3);

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input)?;
        let digits = text
            .strip_prefix('#')
            .filter(|hex| hex.len() == 6 && hex.bytes().all(|b| b.is_ascii_hexdigit()));
        match digits.and_then(|hex| u32::from_str_radix(hex, 16).ok()).map(u32::to_be_bytes) {
            Some([_, red, green, blue]) => {
                Ok(Self(crate::base::math::color::from_srgb([red, green, blue])))
            }
            None => Err(de::Error::custom(format!(
                "must be a colour such as \"#a0b4c8\", but is {text:?}"
            ))),
        }
    }
}

inline_schema!([] Color, |_| json_schema!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" }));

/// A value that its own module decodes later, from the cursor. The schema shows it as a `T`.
pub struct Deferred<T>(PhantomData<T>);

impl<'de, T> Deserialize<'de> for Deferred<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(input).map(|_| Self(PhantomData))
    }
}

inline_schema!([T: JsonSchema] Deferred<T>, |generator| generator.subschema_for::<T>());

/// Stands in the schema for keys that are declared elsewhere, so that what they hold can hold them
/// in turn.
macro_rules! definition {
    ($(#[$doc:meta])* $name:ident, $keys:literal) => {
        $(#[$doc])*
        pub struct $name;

        inline_schema!([] $name, |_| json_schema!({ "$ref": concat!("#/definitions/", $keys) }));
    };
}

definition!(
    /// One edit of a volume.
    EditObject,
    "EditKeys"
);
definition!(
    /// One step of a scatter layer.
    StepObject,
    "StepKeys"
);

/// A list of edits, or a file that holds one.
pub type Edits = Deferred<ListOr<Vec<EditObject>, PathOr<FileKeys>>>;

/// The kinds of JSON value, as bits, by which an [`Either`] chooses.
pub mod kind {
    pub const BOOL: u8 = 1;
    pub const NUMBER: u8 = 2;
    pub const TEXT: u8 = 4;
    pub const LIST: u8 = 8;
    pub const OBJECT: u8 = 16;
}

/// An `A` where the value is of one of the `KINDS`, or else a `B`. Unlike an untagged enum, it
/// keeps the place and wording of errors inside either.
#[derive(Clone, Copy, Debug)]
pub enum Either<const KINDS: u8, A, B> {
    First(A),
    Second(B),
}

pub type BoolOr<B> = Either<{ kind::BOOL }, bool, B>;
pub type TextOr<A, B> = Either<{ kind::TEXT }, A, B>;
pub type ListOr<A, B> = Either<{ kind::LIST }, A, B>;
/// An object with a `path`, or that path alone.
pub type PathOr<B> = TextOr<String, B>;

impl<B: Default> BoolOr<B> {
    /// The keys of a section that is on unless it is `false`.
    pub fn unless_off(section: Option<Self>) -> Option<B> {
        match section {
            Some(Self::First(false)) => None,
            Some(Self::Second(keys)) => Some(keys),
            _ => Some(B::default()),
        }
    }
}

impl<B: Default> PathOr<B> {
    /// The keys beside the path, which `Cursor::file` reads.
    pub fn keys(self) -> B {
        if let Self::Second(keys) = self { keys } else { B::default() }
    }
}

struct Chooser<const KINDS: u8, A, B>(PhantomData<(A, B)>);

impl<'de, const KINDS: u8, A: Deserialize<'de>, B: Deserialize<'de>> Chooser<KINDS, A, B> {
    fn choose<D: Deserializer<'de>>(kind: u8, input: D) -> Result<Either<KINDS, A, B>, D::Error> {
        if KINDS & kind != 0 {
            A::deserialize(input).map(Either::First)
        } else {
            B::deserialize(input).map(Either::Second)
        }
    }
}

impl<'de, const KINDS: u8, A: Deserialize<'de>, B: Deserialize<'de>> Visitor<'de>
    for Chooser<KINDS, A, B>
{
    type Value = Either<KINDS, A, B>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("given a value")
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Self::Value, E> {
        Self::choose(kind::BOOL, value.into_deserializer())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self::Value, E> {
        Self::choose(kind::NUMBER, value.into_deserializer())
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Self::Value, E> {
        Self::choose(kind::TEXT, value.into_deserializer())
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<Self::Value, S::Error> {
        Self::choose(kind::LIST, SeqAccessDeserializer::new(&mut items))
    }

    fn visit_map<M: MapAccess<'de>>(self, members: M) -> Result<Self::Value, M::Error> {
        Self::choose(kind::OBJECT, MapAccessDeserializer::new(members))
    }
}

impl<'de, const KINDS: u8, A: Deserialize<'de>, B: Deserialize<'de>> Deserialize<'de>
    for Either<KINDS, A, B>
{
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Chooser(PhantomData))
    }
}

inline_schema!([const KINDS: u8, A: JsonSchema, B: JsonSchema] Either<KINDS, A, B>, |generator| {
    json_schema!({ "anyOf": [generator.subschema_for::<A>(), generator.subschema_for::<B>()] })
});

/// The keyword by which the schema says that a key names a file, and what of it decides the outputs.
pub const FILE_KEYWORD: &str = "x-file";
/// The value of [`FILE_KEYWORD`] for a file whose path is also written to the outputs.
pub const LABELLED: &str = "path and contents";

/// The path of a file, whose contents count in the digest. It is read through the cursor, which knows
/// the folder that it is relative to.
#[derive(Default)]
pub struct FilePath<const IS_LABEL: bool = false>;

/// The path of a file, which also labels it in the outputs.
pub type LabelPath = FilePath<true>;

impl<'de, const IS_LABEL: bool> Deserialize<'de> for FilePath<IS_LABEL> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input).map(|_| Self)
    }
}

inline_schema!([const IS_LABEL: bool] FilePath<IS_LABEL>, |_| {
    json_schema!({ "type": "string", FILE_KEYWORD: if IS_LABEL { LABELLED } else { "contents" } })
});

/// The value of [`FILE_KEYWORD`] for a raster, which may be in tiles.
pub const TILED: &str = "tiles";

/// The path of a raster, a pattern or glob of tiles, or a list of them.
#[derive(Default)]
pub struct RasterPath;

impl<'de> Deserialize<'de> for RasterPath {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        ListOr::<Vec<String>, String>::deserialize(input).map(|_| Self)
    }
}

inline_schema!([] RasterPath, |_| {
    json_schema!({ "type": ["string", "array"], "items": { "type": "string" }, FILE_KEYWORD: TILED })
});

/// A file, and nothing else.
#[derive(Default, serde::Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileKeys {
    /// Relative to the file that names it.
    #[serde(rename = "path")]
    _path: FilePath,
}
