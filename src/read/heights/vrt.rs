//! GDAL's virtual rasters, as far as they only lay local files side by side.
//!
//! Whatever would compute pixels, or fetch them, is refused by name.

use super::gdal_xml::{self, content, value};
use super::metadata::{Band, Metadata};
use super::text::{self, excerpt};
use super::{Georeference, crs};
use anyhow::{Context, Result, bail, ensure};
use glam::DVec2;
use roxmltree::Node;

const CONVERT: &str = "convert it with `gdal_translate IN.vrt OUT.tif`";
/// What a source may say without changing its pixels.
const PLAIN: [&str; 8] = [
    "SourceFilename",
    "OpenOptions",
    "SourceBand",
    "SourceProperties",
    "SrcRect",
    "DstRect",
    "NODATA",
    "UseMaskBand",
];

pub struct Vrt {
    pub size: [usize; 2],
    pub georeference: Option<Georeference>,
    /// Where two overlap, the later one wins.
    pub sources: Vec<VrtSource>,
}

pub struct VrtSource {
    pub path: String,
    /// If not, a relative path counts from the working folder.
    pub is_beside: bool,
    /// The outer corners of the part of the file that is used, and of the place where that goes, in pixels.
    pub from: [DVec2; 2],
    pub to: [DVec2; 2],
    /// What the VRT says of the file's pixels.
    pub metadata: Metadata,
}

fn children<'a, 'b>(node: Node<'a, 'b>) -> impl Iterator<Item = (&'a str, Node<'a, 'b>)> {
    node.children().filter(Node::is_element).map(|child| (child.tag_name().name(), child))
}

fn child<'a, 'b>(node: Node<'a, 'b>, name: &str) -> Option<Node<'a, 'b>> {
    node.children().find(|child| child.has_tag_name(name))
}

fn attribute(node: Node, name: &str) -> Result<f64> {
    let number = value(name, node.attribute(name).unwrap_or_default())?;
    ensure!(number.abs() < 1e9, "has {number} for its {name}; build it again with gdalbuildvrt");
    Ok(number)
}

pub fn parse(bytes: &[u8]) -> Result<Vrt> {
    let text = text::decode(bytes);
    let document = gdal_xml::parse(&text)?;
    let root = document.root_element();
    ensure!(
        root.has_tag_name("VRTDataset"),
        "is not a VRT of rasters; build one with gdalbuildvrt"
    );
    for node in root.descendants() {
        if node.tag_name().name().starts_with("PixelFunction") {
            bail!(
                "has a pixel function, `{}`, which is never run; {CONVERT}",
                excerpt(content(node))
            );
        }
    }
    let mut classes = root.descendants().filter_map(|node| node.attribute("subClass"));
    if let Some(class) = classes.find(|&class| class != "VRTSourcedRasterBand") {
        bail!("has a {}, which is not read; {CONVERT}", excerpt(class));
    }
    ensure!(
        child(root, "MaskBand").is_none_or(repeats_masks),
        "has a MaskBand of its own, which is not read; {CONVERT}"
    );
    let size = [attribute(root, "rasterXSize")? as usize, attribute(root, "rasterYSize")? as usize];
    ensure!(size[0] * size[1] > 0, "has no pixels; build it again with gdalbuildvrt");
    let placement = child(root, "GeoTransform").map(|node| gdal_xml::geotransform(content(node)));
    let placement = placement.transpose()?;
    ensure!(placement.is_none_or(|own| own.step.y < 0.0), "has rows that run north; {CONVERT}");
    let crs = child(root, "SRS").map(|node| crs::from_text(content(node))).transpose()?.flatten();
    let georeference =
        placement.map(|own| Georeference::new(own, size, crs.as_ref())).transpose()?;
    let shared = Metadata { placement, crs, ..Metadata::default() };
    Ok(Vrt { size, georeference, sources: sources(root, size, shared)? })
}

/// Whether a mask band only lays the masks of files side by side. Each file's own is read anyway.
fn repeats_masks(mask: Node) -> bool {
    let mut bands = mask.descendants().filter(|node| node.has_tag_name("SourceBand"));
    bands.all(|band| content(band).starts_with("mask"))
}

/// The sources of the first band. Files are read whole, so each other band must take its own from the same.
fn sources(root: Node, size: [usize; 2], mut shared: Metadata) -> Result<Vec<VrtSource>> {
    let is_alpha =
        |band: Node| child(band, "ColorInterp").is_some_and(|own| content(own) == "Alpha");
    let bands =
        root.children().filter(|&node| node.has_tag_name("VRTRasterBand") && !is_alpha(node));
    let mut first: Option<Vec<VrtSource>> = None;
    for (index, band) in bands.enumerate() {
        let mut said = Band::default();
        children(band)
            .try_for_each(|(name, node)| gdal_xml::set(&mut said, name, content(node)))?;
        shared.bands.insert(index, said);
        let listed = children(band).filter(|(name, _)| name.ends_with("Source"));
        let own = listed.map(|(_, node)| source(node, index, size)).collect::<Result<Vec<_>>>()?;
        let Some(first) = &mut first else {
            first = Some(own);
            continue;
        };
        let is_same = |(a, b): (&VrtSource, &VrtSource)| (&a.path, a.to) == (&b.path, b.to);
        ensure!(
            first.len() == own.len() && first.iter().zip(&own).all(is_same),
            "takes its bands from different files; {CONVERT}"
        );
        first
            .iter_mut()
            .zip(own)
            .for_each(|(first, own)| first.metadata.bands.extend(own.metadata.bands));
    }
    let mut sources = first
        .filter(|all| !all.is_empty())
        .context("names no file; build it again with gdalbuildvrt")?;
    for source in &mut sources {
        // The VRT's placement stands in for the file's. It only tells that the file holds lengths, and in what unit.
        source.metadata = std::mem::take(&mut source.metadata).or(shared.clone());
    }
    Ok(sources)
}

fn source(node: Node, band: usize, size: [usize; 2]) -> Result<VrtSource> {
    let file = child(node, "SourceFilename")
        .context("has a source without a file; build it again with gdalbuildvrt")?;
    let path = content(file);
    check_is_local(path)?;
    let kind = node.tag_name().name();
    let unread = (!["SimpleSource", "ComplexSource"].contains(&kind)).then_some(kind);
    let is_idle = |name, own: Node| {
        matches!(
            (name, text::number(content(own))),
            ("ScaleOffset", Some(0.0)) | ("ScaleRatio", Some(1.0))
        )
    };
    let changes = children(node).find(|&(name, own)| !PLAIN.contains(&name) && !is_idle(name, own));
    if let Some(name) = unread.or(changes.map(|(name, _)| name)) {
        bail!(
            "changes the pixels of {} with a {}, which is not read; {CONVERT}",
            path.escape_debug(),
            excerpt(name)
        );
    }
    let taken = child(node, "SourceBand").map_or("1", content);
    ensure!(
        taken.parse() == Ok(band + 1),
        "takes its band {} from band {} of {}; {CONVERT}",
        band + 1,
        excerpt(taken),
        path.escape_debug()
    );
    let corners = |name: &str| -> Result<[DVec2; 2]> {
        let Some(rect) = child(node, name) else {
            return Ok([DVec2::ZERO, DVec2::from(size.map(|side| side as f64))]);
        };
        let [x, y, width, height] =
            ["xOff", "yOff", "xSize", "ySize"].map(|name| attribute(rect, name));
        let corner = DVec2::new(x?, y?);
        let size = DVec2::new(width?, height?);
        ensure!(size.min_element() > 1e-9, "has an empty {name}; build it again with gdalbuildvrt");
        Ok([corner, corner + size])
    };
    let nodata = child(node, "NODATA").map(|own| value("NODATA", content(own))).transpose()?;
    Ok(VrtSource {
        path: path.into(),
        is_beside: file.attribute("relativeToVRT").or(file.attribute("relativetoVRT")) == Some("1"),
        from: corners("SrcRect")?,
        to: corners("DstRect")?,
        metadata: Metadata {
            bands: [(band, Band { nodata, ..Band::default() })].into(),
            ..Metadata::default()
        },
    })
}

fn check_is_local(path: &str) -> Result<()> {
    let slashed = path.replace('\\', "/");
    // One letter before a colon is a drive.
    let has_driver =
        slashed.split_once(':').is_some_and(|(start, _)| start.len() > 1 && !start.contains('/'));
    let kind = if slashed.starts_with("/vsi") {
        "a virtual file system of GDAL's"
    } else if slashed.contains("://") {
        "a URL"
    } else if slashed.starts_with("//") {
        "a path on another machine"
    } else if has_driver || slashed.starts_with('<') || slashed.is_empty() {
        "not the path of a file"
    } else {
        return Ok(());
    };
    bail!(
        "names {}, which is {kind}, and only local files are read; fetch or unpack it, and build the VRT again",
        path.escape_debug()
    )
}
