//! How to read a file, where it does not say.

use super::metadata::Metadata;
use crate::base::raster::Channel;
use schemars::JsonSchema;
use serde::Deserialize;
use std::fmt;

#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub purpose: Purpose,
    pub channel: Option<Channel>,
    pub encoding: Encoding,
    pub nodata: NoData,
    pub raw: Option<RawLayout>,
    pub flip_y: bool,
    /// The layout of the first tile of a RAW set, since a flat tile could be taken for any.
    pub raw_of_set: Option<RawLayout>,
    /// What a `.vrt` says of the file. It overrides what the file says itself.
    pub outer: Metadata,
    /// A file beside it places it on the Earth. `decode` works this out.
    pub is_placed: bool,
}

/// Which stored value means a void.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum NoData {
    /// The one that the file declares, and any that can only be a sentinel.
    #[default]
    Found,
    Value(f64),
    Never,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Heights,
    /// Transparent pixels count as black, as in a painted mask.
    Mask,
    /// One channel of a picture, whose values are never lengths or sentinels.
    Colour,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    /// Brighter is higher.
    #[default]
    Gray,
    /// Metres are −10000 + (65536 R + 256 G + B) / 10.
    TerrainRgb,
    /// Metres are 256 R + G + B / 256 − 32768.
    Terrarium,
}

impl Encoding {
    /// The metres of black, and of one step of blue.
    pub(super) fn code(self) -> Option<(f64, f64)> {
        match self {
            Self::Gray => None,
            Self::TerrainRgb => Some((-10_000.0, 0.1)),
            Self::Terrarium => Some((-32_768.0, 1.0 / 256.0)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RawType {
    U8,
    U16,
    I16,
    F32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Endian {
    #[default]
    Little,
    Big,
}

/// What is known of a file's layout.
#[derive(Clone, Copy, Debug, Default)]
pub struct RawLayout {
    pub width: Option<usize>,
    pub height: Option<usize>,
    pub kind: Option<RawType>,
    pub endian: Option<Endian>,
    /// Gray, gray and alpha, RGB or RGBA, interleaved.
    pub channels: Option<usize>,
}

impl RawType {
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::F32 => 4,
        }
    }

    pub(super) fn white(self) -> Option<f64> {
        match self {
            Self::U8 => Some(255.0),
            Self::U16 => Some(65_535.0),
            Self::I16 => Some(32_767.0),
            Self::F32 => None,
        }
    }
}

impl fmt::Display for RawType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Endian {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}
