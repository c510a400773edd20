//! Finds the part of a canvas that is worth keeping.

use crate::raster::{Picture, Rect};

/// The smallest rectangle around every pixel with any alpha.
pub fn opaque_bounds(picture: &Picture) -> Option<Rect> {
    let shows = |pixel: &[u8; 4]| pixel[3] > 0;
    let span = |y: usize| {
        let row = picture.row(y);
        let (first, last) = (row.iter().position(shows)?, row.iter().rposition(shows)?);
        Some(Rect { x: first, y, width: last - first + 1, height: 1 })
    };
    (0..picture.height).filter_map(span).reduce(Rect::union)
}

/// One crop for all the pictures. If all are empty it is one pixel: engines read size 0 as "all".
pub fn uniform<'a>(pictures: impl Iterator<Item = &'a Picture>) -> Rect {
    let crop = pictures.filter_map(opaque_bounds).reduce(Rect::union);
    crop.unwrap_or(Rect { x: 0, y: 0, width: 1, height: 1 })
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
    fn a_uniform_crop_holds_every_frame_and_is_never_empty() {
        let frames = [dots(&[(1, 6)]), dots(&[]), dots(&[(7, 2)])];
        assert_eq!(uniform(frames.iter()), Rect { x: 1, y: 2, width: 7, height: 5 });
        assert_eq!(uniform(frames[1..2].iter()), Rect { x: 0, y: 0, width: 1, height: 1 });
    }
}
