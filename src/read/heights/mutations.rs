//! Damaged files give an error or a result, never a panic or a hang.

use super::{Reading, Samples, Sidecars};
use crate::base::math::Seed;
use std::io::Cursor;
use std::path::Path;
use tiff::encoder::{Compression, TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

const HEIGHTS: usize = 16 * 16;

fn heights() -> Vec<f32> {
    (0..HEIGHTS).map(|index| (index % 16 * 3 + index / 16) as f32).collect()
}

fn decode(name: &str, bytes: &[u8]) -> anyhow::Result<Samples> {
    super::decode(Path::new(name), bytes, &Sidecars::default(), &Reading::default())
}

/// Decodes seeded mutants of a file, whose changes lie in the bytes from `start` on.
fn survives(name: &str, original: &[u8], start: usize, insertions: &[&[u8]]) {
    decode(name, original).unwrap();
    let mut outcomes = [0, 0];
    for seed in 0..4000 {
        let mut bytes = original.to_vec();
        for change in 0..=seed % 3 {
            let draw = Seed::new(seed).with(change as i64);
            let below = |part: i64, end: usize| draw.with(part).bits() as usize % end.max(1);
            let at = (start + below(0, bytes.len().saturating_sub(start))).min(bytes.len());
            let insertion = insertions[below(1, insertions.len())];
            match below(2, 8) {
                0 => bytes.truncate(at),
                1 => drop(bytes.splice(at..at, insertion.iter().copied())),
                2..5 => bytes[at..].iter_mut().zip(insertion).for_each(|(old, new)| *old = *new),
                _ => bytes[at..].iter_mut().take(1).for_each(|old| *old = below(3, 256) as u8),
            }
        }
        let outcome = decode(name, &bytes);
        if let Ok(samples) = &outcome {
            let values = &samples.values;
            assert_eq!(values.values.len(), values.width * values.height, "seed {seed}");
            assert!(!values.values.iter().any(|value| value.is_infinite()), "seed {seed}");
        }
        outcomes[usize::from(outcome.is_ok())] += 1;
    }
    assert!(outcomes[0] > 0 && outcomes[1] > 0, "{outcomes:?} refused and read");
}

const EXTREMES: [&[u8]; 7] =
    [&[0; 4], &[0xff; 4], &[0, 0, 0x80, 0x7f], &[1, 0x40], &[2], &[3], &[0xff, 0xff, 0xff, 0x7f]];

#[test]
fn mutated_raw_files_never_panic() {
    let bytes: Vec<u8> = heights().into_iter().flat_map(f32::to_le_bytes).collect();
    survives("a.raw", &bytes, 0, &EXTREMES);
    survives("a.r32", &bytes, 0, &EXTREMES);
}

#[test]
fn mutated_ascii_grids_never_panic() {
    let grid =
        b"ncols 3\nnrows 2\nxllcorner 5\nyllcorner 9\ncellsize 2\nNODATA_value -9\n1 2 3\n4 -9 6\n";
    survives("a.asc", grid, 0, &[b"-", b"e99", b"99999999999", b" nan ", b" inf ", b"\n", b"0"]);
}

#[test]
fn mutated_tiff_tags_never_panic() {
    for compression in [Compression::Uncompressed, Compression::Lzw] {
        let mut bytes = Vec::new();
        let mut tiff =
            TiffEncoder::new(Cursor::new(&mut bytes)).unwrap().with_compression(compression);
        let mut image = tiff.new_image::<Gray32Float>(16, 16).unwrap();
        image.rows_per_strip(5).unwrap();
        let tags = image.encoder();
        tags.write_tag(Tag::ModelPixelScaleTag, &[0.1, 0.1, 0.0][..]).unwrap();
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 7.0, 46.0, 0.0][..]).unwrap();
        tags.write_tag(Tag::GeoKeyDirectoryTag, &[1u16, 1, 0, 1, 2048, 0, 1, 4326][..]).unwrap();
        tags.write_tag(Tag::GdalNodata, "-9999").unwrap();
        image.write_data(&heights()).unwrap();
        let directory = u32::from_ne_bytes(bytes[4..8].try_into().unwrap());
        survives("a.tif", &bytes, directory as usize, &EXTREMES);
    }
}
