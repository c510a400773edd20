//! Packs the frames of many sheets onto shared pages.

use super::layout::{fits_one_page, last_that, lay_out};
use super::{Frame, Page, Placement};
use crate::base::raster::Rect;
use crate::spec::{Pass, SheetRules};
use std::collections::{BTreeMap, BTreeSet};

pub struct Packed {
    /// Their placements number the frames that were given, and leave out repeats.
    pub pages: Vec<Page>,
    /// For each frame, its page and its place there.
    pub places: Vec<(usize, Rect)>,
}

/// `frames` are trimmed, and each fits a page. They come in runs of the given lengths, each of which
/// stays on one page if it can. Equal frames on a page are stored once.
pub fn pack(frames: &[Frame], runs: impl Iterator<Item = usize>, rules: &SheetRules) -> Packed {
    let mut firsts = BTreeMap::new();
    let first_equal = |(index, frame): (usize, &Frame)| {
        let mut hasher = blake3::Hasher::new();
        frame.0.values().for_each(|picture| _ = hasher.update(picture.values.as_flattened()));
        *firsts.entry((frame[Pass::Color].width, *hasher.finalize().as_bytes())).or_insert(index)
    };
    let stored: Vec<usize> = frames.iter().enumerate().map(first_equal).collect();
    let distinct =
        |from: usize, to: usize| stored[from..to].iter().copied().collect::<BTreeSet<_>>();
    let size =
        |&index: &usize| [frames[index][Pass::Color].width, frames[index][Pass::Color].height];
    let ends: Vec<usize> = runs
        .scan(0, |end, length| {
            *end += length;
            Some(*end)
        })
        .collect();

    let mut packed = Packed { pages: Vec::new(), places: Vec::new() };
    while packed.places.len() < frames.len() {
        let first = packed.places.len();
        let fits = |&end: &usize| fits_one_page(distinct(first, end).iter().map(size), rules);
        let later = &ends[ends.partition_point(|&end| end <= first)..];
        let end = last_that(later.into(), fits)
            .or_else(|| last_that((first + 1..later[0]).collect(), fits))
            .unwrap_or(first + 1);
        let own = Vec::from_iter(distinct(first, end));
        let layout = lay_out(&own.iter().map(size).collect::<Vec<_>>(), own.len(), rules).remove(0);
        let place = |(slot, [x, y]): (usize, [usize; 2])| {
            let crop = frames[own[slot]][Pass::Color].whole();
            Placement { frame: own[slot], crop, on_page: Rect { x, y, ..crop } }
        };
        let placements: Vec<_> = layout.slots.into_iter().map(place).collect();
        let on_page =
            |frame: &usize| placements[own.partition_point(|other| other < frame)].on_page;
        packed
            .places
            .extend(stored[first..end].iter().map(|frame| (packed.pages.len(), on_page(frame))));
        packed.pages.push(Page { size: layout.size, placements });
    }
    packed
}
