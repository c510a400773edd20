//! Which channels of an OpenEXR file to read. A file has parts, and a part's channels form layers
//! by their names: `AO.R` is the channel `R` of the layer `AO`.

use crate::base::raster::Channel;
use anyhow::{Result, bail};
use exr::meta::header::Header;

/// What terrain tools call the layer of heights.
const HEIGHT_NAMES: [&str; 4] = ["height", "heights", "heightmap", "elevation"];
/// An error lists no more channels than this.
const LISTED: usize = 40;

/// Channels of one part, by their index in it.
pub struct Selection {
    pub part: usize,
    /// Gray, or red.
    pub first: usize,
    pub green_and_blue: Option<[usize; 2]>,
    pub alpha: Option<usize>,
}

struct ExrLayer {
    part: usize,
    /// Starts with the part's name, where the file has several. Empty for the main layer.
    name: String,
    /// The last word of each name, and the channel's index in its part.
    channels: Vec<(String, usize)>,
}

fn joined(first: &str, second: &str) -> String {
    let dot = if first.is_empty() || second.is_empty() { "" } else { "." };
    format!("{first}{dot}{second}")
}

fn layers(headers: &[Header]) -> Vec<ExrLayer> {
    let mut layers: Vec<ExrLayer> = Vec::new();
    for (part, header) in headers.iter().enumerate().filter(|(_, header)| !header.deep) {
        let part_name = header.own_attributes.layer_name.as_ref().filter(|_| headers.len() > 1);
        let part_name = part_name.map(ToString::to_string).unwrap_or_default();
        for (index, channel) in header.channels.list.iter().enumerate() {
            let whole = channel.name.to_string();
            let (prefix, last) = whole.rsplit_once('.').unwrap_or(("", &whole));
            // Some writers repeat the part's name in those of its channels.
            let name = if prefix == part_name { prefix.into() } else { joined(&part_name, prefix) };
            match layers.iter_mut().find(|layer| layer.part == part && layer.name == name) {
                Some(layer) => layer.channels.push((last.into(), index)),
                None => layers.push(ExrLayer { part, name, channels: vec![(last.into(), index)] }),
            }
        }
    }
    layers
}

impl ExrLayer {
    fn channel(&self, wanted: &str) -> Option<usize> {
        self.channels
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(wanted))
            .map(|found| found.1)
    }

    fn names(&self) -> impl Iterator<Item = (String, usize)> {
        self.channels.iter().map(|(last, index)| (joined(&self.name, last), *index))
    }

    /// The layer as a picture, if it has red or gray.
    fn picture(&self) -> Option<Selection> {
        Some(Selection {
            part: self.part,
            first: self.channel("R").or_else(|| self.channel("Y"))?,
            green_and_blue: self.channel("G").zip(self.channel("B")).map(Into::into),
            alpha: self.channel("A"),
        })
    }

    fn alone(&self, first: usize) -> Selection {
        Selection { part: self.part, first, green_and_blue: None, alpha: None }
    }

    /// The layer as a picture, or its only channel.
    fn whole(&self) -> Option<Selection> {
        self.picture()
            .or_else(|| (self.channels.len() == 1).then(|| self.alone(self.channels[0].1)))
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// A channel by its whole name, or else a layer.
fn named(layers: &[ExrLayer], is_wanted: impl Fn(&str) -> bool) -> Option<Selection> {
    let channels = layers.iter().flat_map(|layer| {
        layer.names().filter(|(name, _)| is_wanted(name)).map(|(_, index)| layer.alone(index))
    });
    only(channels).or_else(|| only(layers.iter().filter(|layer| is_wanted(&layer.name)))?.whole())
}

/// The main layer, or the one named for heights, or the only one there is.
fn usual(layers: &[ExrLayer]) -> Option<Selection> {
    let is_height = |name: &str| HEIGHT_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name));
    only(layers.iter().filter(|layer| layer.name.is_empty()).filter_map(ExrLayer::picture))
        .or_else(|| named(layers, is_height))
        .or_else(|| only(layers.iter())?.whole())
        .or_else(|| {
            // One picture among passes such as depth, unless a part could be what is meant.
            let picture = only(layers.iter().filter_map(ExrLayer::picture))?;
            layers.iter().all(|layer| layer.part == picture.part).then_some(picture)
        })
}

pub fn select(headers: &[Header], channel: Option<&Channel>) -> Result<Selection> {
    let layers = layers(headers);
    let (found, fault) = match channel {
        _ if layers.is_empty() => bail!("holds only deep data; export it as a flat picture"),
        Some(Channel::Named(wanted)) => (
            named(&layers, |name| name == wanted),
            format!("has no one channel named `{}`", wanted.escape_debug()),
        ),
        _ => (usual(&layers), "has several channels that could be the one to read".into()),
    };
    let Some(selection) = found else {
        let names = layers.iter().flat_map(ExrLayer::names).take(LISTED);
        let names: Vec<_> = names.map(|(name, _)| format!("`{}`", name.escape_debug())).collect();
        bail!("{fault}; set `channel` to one of {}", names.join(", "));
    };
    Ok(selection)
}
