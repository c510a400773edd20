//! Puts trimmed frames on pages. All passes share one layout.

use super::layout::{self, PageLayout};
use super::{Frame, frame, trim};
use crate::base::raster::{Picture, Rect};
use crate::spec::{Pass, SheetRules};

/// Where one frame went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// An index into the frames given.
    pub frame: usize,
    /// The part kept, on the untrimmed canvas.
    pub crop: Rect,
    /// Where the part that is kept lies on the page.
    pub on_page: Rect,
}

pub struct Page {
    pub size: [usize; 2],
    /// The places of the page's frames. A sheet's are consecutive and in order.
    pub placements: Vec<Placement>,
}

/// Frames come in runs of `run`, each of which stays on one page if it can.
pub fn pages(frames: &[Frame], run: usize, rules: &SheetRules) -> Vec<Page> {
    let crops = trim::crops(frames.iter().map(|frame| frame.0.values()), rules.trim);
    let sizes: Vec<_> = crops.iter().map(|crop| [crop.width, crop.height]).collect();
    let place = |(frame, [x, y]): (usize, [usize; 2])| {
        let crop = crops[frame];
        Placement { frame, crop, on_page: Rect { x, y, ..crop } }
    };
    let page = |PageLayout { size, slots }| Page {
        size,
        placements: slots.into_iter().map(place).collect(),
    };
    layout::lay_out(&sizes, run, rules).into_iter().map(page).collect()
}

impl Page {
    pub fn paint(&self, frames: &[Frame], pass: Pass, extrude: usize) -> Picture {
        let mut picture = Picture::filled(self.size[0], self.size[1], frame::empty(pass));
        for &Placement { frame, crop, on_page } in &self.placements {
            let piece = extruded(&frames[frame][pass], crop, extrude);
            picture.paste(&piece, on_page.x - extrude, on_page.y - extrude);
        }
        picture
    }
}

/// The crop, with its edge pixels repeated `border` times on every side.
fn extruded(picture: &Picture, crop: Rect, border: usize) -> Picture {
    let inside = |at: usize, side: usize| at.saturating_sub(border).min(side - 1);
    Picture::from_fn(crop.width + 2 * border, crop.height + 2 * border, |x, y| {
        picture[(crop.x + inside(x, crop.width), crop.y + inside(y, crop.height))]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extrusion_repeats_the_crops_own_edge() {
        let picture = Picture::from_fn(4, 3, |x, y| [(10 * y + x) as u8; 4]);
        let grown = extruded(&picture, Rect { x: 1, y: 1, width: 2, height: 1 }, 1);
        assert_eq!(grown.map(|pixel| pixel[0]).values, [11, 11, 12, 12].repeat(3));
    }
}
