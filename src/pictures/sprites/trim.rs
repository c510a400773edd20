//! Finds the part of a canvas that is worth keeping.

use crate::base::raster::{Picture, Rect};
use crate::spec::Trim;

/// The smallest rectangle around every pixel with any alpha.
pub fn opaque_bounds(picture: &Picture) -> Option<Rect> {
    let shows = |pixel: &[u8; 4]| pixel[3] > 0;
    let span = |y: usize| {
        let row = picture.row(y);
        let first = row.iter().position(shows)?;
        let last = row.iter().rposition(shows)?;
        Some(Rect { x: first, y, width: last - first + 1, height: 1 })
    };
    (0..picture.height).filter_map(span).reduce(Rect::union)
}

/// Each frame's crop, which holds all of its pictures. An empty one is one pixel, because engines read size 0 as "all".
pub fn crops<'a>(
    frames: impl Iterator<Item = impl IntoIterator<Item = &'a Picture>>,
    trim: Trim,
) -> Vec<Rect> {
    let kept = |picture: &Picture| {
        if trim == Trim::None { Some(picture.whole()) } else { opaque_bounds(picture) }
    };
    let mut crops: Vec<_> =
        frames.map(|pictures| pictures.into_iter().filter_map(kept).reduce(Rect::union)).collect();
    if trim == Trim::Uniform {
        let all = crops.iter().flatten().copied().reduce(Rect::union);
        crops.fill(all);
    }
    crops.into_iter().map(|crop| crop.unwrap_or(Rect { x: 0, y: 0, width: 1, height: 1 })).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dots(places: &[(usize, usize)]) -> Picture {
        Picture::from_fn(8, 8, |x, y| [9, 9, 9, u8::from(places.contains(&(x, y)))])
    }

    #[test]
    fn the_faintest_pixel_is_kept() {
        assert_eq!(
            opaque_bounds(&dots(&[(5, 1), (2, 3)])),
            Some(Rect { x: 2, y: 1, width: 4, height: 3 })
        );
        assert_eq!(opaque_bounds(&dots(&[])), None);
    }

    #[test]
    fn a_crop_holds_its_frame_and_is_never_empty() {
        let frames = [dots(&[(1, 6)]), dots(&[]), dots(&[(7, 2)])];
        let dot = |x, y| Rect { x, y, width: 1, height: 1 };
        assert_eq!(
            crops(frames.chunks(1), Trim::Uniform),
            [Rect { x: 1, y: 2, width: 7, height: 5 }; 3]
        );
        assert_eq!(crops(frames.chunks(1), Trim::Tight), [dot(1, 6), dot(0, 0), dot(7, 2)]);
        assert_eq!(crops(frames.chunks(1), Trim::None), [frames[0].whole(); 3]);
    }
}
