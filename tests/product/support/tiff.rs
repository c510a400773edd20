//! A writer of little-endian TIFFs, with the layouts and tags that encoders leave out.

use std::collections::BTreeMap;
use std::io::Write;

/// One directory of 16-bit samples, in tiles of 16 x 16 pixels.
#[derive(Clone)]
pub struct Tiff {
    /// Each tag's type, count and bytes.
    tags: BTreeMap<u16, (u16, usize, Vec<u8>)>,
    pub tiles: Vec<Vec<u8>>,
}

impl Tiff {
    /// `side` pixels square, with the `N` bands that `pixel` gives.
    pub fn new<const N: usize>(side: u16, pixel: impl Fn(u16, u16) -> [u16; N]) -> Self {
        let across = side.div_ceil(16);
        let tile = |tile: u16| {
            let pixels = (0..256)
                .map(|at| pixel(tile % across * 16 + at % 16, tile / across * 16 + at / 16));
            pixels.flatten().flat_map(u16::to_le_bytes).collect()
        };
        let tiff = Self { tags: BTreeMap::new(), tiles: (0..across * across).map(tile).collect() };
        [(256, side), (257, side), (258, 16), (262, 1), (277, N as u16), (322, 16), (323, 16)]
            .into_iter()
            .fold(tiff, |tiff, (tag, value)| tiff.shorts(tag, &[value]))
    }

    pub fn shorts(mut self, tag: u16, values: &[u16]) -> Self {
        self.tags.insert(tag, (3, values.len(), bytemuck::cast_slice(values).into()));
        self
    }

    pub fn doubles(mut self, tag: u16, values: &[f64]) -> Self {
        self.tags.insert(tag, (12, values.len(), bytemuck::cast_slice(values).into()));
        self
    }

    pub fn text(mut self, tag: u16, text: &str) -> Self {
        self.tags.insert(tag, (2, text.len() + 1, format!("{text}\0").into()));
        self
    }

    /// Makes it a GeoTIFF with these keys, whose north-west corner is at `corner`.
    pub fn placed(self, corner: [f64; 2], step: f64, keys: &[[u16; 2]]) -> Self {
        let entries = keys.iter().flat_map(|&[id, value]| [id, 0, 1, value]);
        let directory: Vec<u16> = [1, 1, 1, keys.len() as u16].into_iter().chain(entries).collect();
        self.doubles(33_550, &[step, step, 0.0])
            .doubles(33_922, &[0.0, 0.0, 0.0, corner[0], corner[1], 0.0])
            .shorts(34_735, &directory)
    }

    /// Compresses the tiles, by the code of LZW, deflate, PackBits or Zstandard.
    pub fn compressed(mut self, code: u16) -> Self {
        for tile in &mut self.tiles {
            *tile = match code {
                5 => weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8)
                    .encode(tile)
                    .unwrap(),
                8 => {
                    let mut encoder =
                        flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
                    encoder.write_all(tile).unwrap();
                    encoder.finish().unwrap()
                }
                32_773 => tile.chunks(128).flat_map(|run| [&[127], run].concat()).collect(),
                _ => ruzstd::encoding::compress_to_vec(
                    &tile[..],
                    ruzstd::encoding::CompressionLevel::Fastest,
                ),
            };
        }
        self.shorts(259, &[code])
    }

    pub fn bytes(self) -> Vec<u8> {
        Self::file([self])
    }

    /// An empty tile is left out, as in a sparse file.
    pub fn file(directories: impl IntoIterator<Item = Self>) -> Vec<u8> {
        let mut file = b"II*\0\0\0\0\0".to_vec();
        let mut link = 4;
        let append = |file: &mut Vec<u8>, bytes: &[u8]| {
            let offset = if bytes.is_empty() { 0 } else { file.len() as u32 };
            file.extend(bytes);
            offset.to_le_bytes()
        };
        for Self { mut tags, tiles } in directories {
            let offsets = tiles.iter().flat_map(|tile| append(&mut file, tile)).collect();
            let lengths = tiles.iter().flat_map(|tile| (tile.len() as u32).to_le_bytes()).collect();
            tags.extend([(324, (4, tiles.len(), offsets)), (325, (4, tiles.len(), lengths))]);
            let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
            for (tag, (kind, count, mut bytes)) in tags {
                if bytes.len() > 4 {
                    bytes = append(&mut file, &bytes).into();
                }
                bytes.resize(4, 0);
                directory.extend([tag, kind].into_iter().flat_map(u16::to_le_bytes));
                directory.extend((count as u32).to_le_bytes().into_iter().chain(bytes));
            }
            let offset = append(&mut file, &directory);
            file[link..link + 4].copy_from_slice(&offset);
            link = file.len();
            file.extend([0; 4]);
        }
        file
    }
}
