//! The XML in which GDAL keeps what a format has no place for: a TIFF tag, or an `.aux.xml` file.

use super::crs;
use super::metadata::{Band, Metadata, Placement};
use super::text::{excerpt, number};
use anyhow::{Context, Result, anyhow, bail};
use glam::DVec2;
use roxmltree::{Document, Node};

pub fn parse(text: &str) -> Result<Document<'_>> {
    Document::parse(text.trim())
        .map_err(|error| anyhow!("has damaged XML ({error}); export it again"))
}

pub fn content<'a>(node: Node<'a, '_>) -> &'a str {
    node.text().unwrap_or_default().trim()
}

pub fn value(name: &str, text: &str) -> Result<f64> {
    number(text.trim())
        .with_context(|| format!("has `{}` for its {name}; put a number there", excerpt(text)))
}

/// Both forms use these names, in different case.
pub fn set(band: &mut Band, name: &str, text: &str) -> Result<()> {
    match name.to_ascii_lowercase().as_str() {
        "scale" => band.scale = Some(value(name, text)?),
        "offset" => band.offset = Some(value(name, text)?),
        "nodatavalue" => band.nodata = Some(value(name, text)?),
        "unittype" if !text.is_empty() => band.unit = Some(text.into()),
        _ => {}
    }
    Ok(())
}

/// The `GDAL_METADATA` tag of a TIFF.
pub fn tag(text: &str) -> Result<Metadata> {
    let mut metadata = Metadata::default();
    // Most such tags hold only statistics and notes, and damage to those is harmless.
    if !text.contains("role=") {
        return Ok(metadata);
    }
    for item in parse(text)?.root_element().children() {
        let index = item.attribute("sample").and_then(|index| index.parse().ok());
        if let (Some(index), Some(role)) = (index, item.attribute("role")) {
            set(metadata.bands.entry(index).or_default(), role, content(item))?;
        }
    }
    Ok(metadata)
}

pub fn aux_file(text: &str) -> Result<Metadata> {
    let mut metadata = Metadata::default();
    if text.trim().is_empty() {
        return Ok(metadata);
    }
    let document = parse(text)?;
    for node in document.root_element().children() {
        match node.tag_name().name() {
            "SRS" => metadata.crs = crs::from_text(content(node))?,
            "GeoTransform" => metadata.placement = Some(geotransform(content(node))?),
            "PAMRasterBand" => {
                let number = node.attribute("band").and_then(|band| band.parse::<usize>().ok());
                let index = number.and_then(|number| number.checked_sub(1));
                let index = index.context("has a band without a number; export it again")?;
                let band = metadata.bands.entry(index).or_default();
                for child in node.children() {
                    set(band, child.tag_name().name(), content(child))?;
                }
            }
            _ => {}
        }
    }
    // ArcGIS has its own elements for the system and for control points.
    let find = |name: &str| document.descendants().find(|node| node.has_tag_name(name));
    if let (None, Some(wkt)) = (&metadata.crs, find("WKT")) {
        metadata.crs = crs::from_text(content(wkt))?;
    }
    metadata.has_control_points = find("GCPList").or_else(|| find("SourceGCPs")).is_some();
    Ok(metadata)
}

pub fn geotransform(text: &str) -> Result<Placement> {
    let terms = text.split(',').map(|term| value("GeoTransform", term));
    let [x, dx, x_by_row, y, y_by_column, dy] = terms.collect::<Result<Vec<_>>>()?[..] else {
        bail!("has a GeoTransform that is not six numbers; export it again");
    };
    Placement::affine(DVec2::new(x, y), DVec2::new(dx, y_by_column), DVec2::new(x_by_row, dy))
        .map(Placement::centred)
}
