//! Telling formats apart: by content, or by extension where there is no signature.

use super::formats::{ascii, hgt, photo, raw};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Exr,
    Tiff,
    Jpeg,
    Tga,
    WebP,
    Ascii,
    Hgt,
    Raw,
}

/// The signatures and extensions of formats that GDAL reads, and this program does not.
const FOREIGN_SIGNATURES: [(&[u8], &str); 8] = [
    (b"CDF", "NetCDF"),
    (b"\x89HDF", "HDF5 or NetCDF"),
    (b"\0\0\0\x0cjP", "JPEG 2000"),
    (b"EHFA_HEADER_TAG", "Erdas Imagine"),
    (b"SQLite format 3", "GeoPackage"),
    (b"UHL1", "DTED"),
    (b"binterr", "Binary Terrain"),
    (b"TERRAGEN", "Terragen"),
];
const FOREIGN_EXTENSIONS: [(&str, &str); 5] = [
    ("bil", "ESRI BIL"),
    ("flt", "ESRI float grid"),
    ("adf", "Arc/Info binary grid"),
    ("dem", "USGS DEM"),
    ("xyz", "XYZ text"),
];

/// A path's extension in lower case, or nothing if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Format {
    /// `is_raw` says that the recipe has a `raw` key.
    pub fn of(extension: &str, bytes: &[u8], is_raw: bool) -> Option<Self> {
        Some(match bytes {
            _ if extension == "hgt" && !is_raw && hgt::size(bytes).is_some() => Self::Hgt,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0x76, 0x2f, 0x31, 0x01, ..] => Self::Exr,
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::WebP,
            _ if ascii::is_grid(bytes) => Self::Ascii,
            _ if bytes.ends_with(b"TRUEVISION-XFILE.\0") => Self::Tga,
            _ if is_raw || raw::EXTENSIONS.contains(&extension) => Self::Raw,
            _ if extension == "hgt" => Self::Hgt,
            _ if extension == "tga" || photo::has_tga_header(bytes) => Self::Tga,
            _ => return None,
        })
    }
}

/// Why a file of no known format is refused.
pub fn refusal(extension: &str, bytes: &[u8]) -> String {
    const CONVERT: &str = "convert it with `gdal_translate IN OUT.tif`";
    let by_signature = FOREIGN_SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start));
    let by_extension = FOREIGN_EXTENSIONS.iter().find(|(known, _)| *known == extension);
    match (bytes, by_signature.map(|found| found.1).or(by_extension.map(|found| found.1))) {
        ([0x1f, 0x8b, ..], _) => "is compressed with gzip; unpack it with `gunzip`".into(),
        ([b'P', b'K', 3, 4, ..], _) => "is a zip archive; unpack it with `unzip`".into(),
        _ if bytes.starts_with(b"<VRTDataset") => format!(
            "is a GDAL VRT, which is read only as the whole `path` of a map, and by a name that ends in .vrt; name it so, or {CONVERT}"
        ),
        (_, Some(name)) => format!("is in the {name} format, which is not read; {CONVERT}"),
        (_, None) => format!(
            "is not a PNG, TIFF, OpenEXR, JPEG, TGA, WebP, SRTM tile or ASCII grid; {CONVERT}, or set `raw` if it is bare samples"
        ),
    }
}
