//! Bare samples without a header, whose size and type must be given or inferred.

use crate::read::heights::plane::Plane;
use crate::read::heights::{
    Endian, NoData, Purpose, RawLayout, RawType, Reading, Samples, check_size,
};
use anyhow::{Result, bail};
use std::fmt;

pub const EXTENSIONS: [&str; 4] = ["raw", "r8", "r16", "r32"];

/// Another byte order or sign is the right one if it is this many times smoother than the usual one.
const FAR_SMOOTHER: f64 = 8.0;
/// From this many times smoother, it may be.
const SMOOTHER: f64 = 2.0;

/// One way to read the whole file.
#[derive(Clone, Copy)]
struct Grid {
    width: usize,
    height: usize,
    kind: RawType,
    endian: Endian,
    channels: usize,
}

impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let layout = ["", " gray and alpha", " RGB", " RGBA"][self.channels - 1];
        write!(out, "{} x {} {}{layout}", self.width, self.height, self.kind)
    }
}

impl Grid {
    /// The grid of this type that has exactly `length` bytes: a square, unless a side is given.
    fn fitting(length: usize, kind: RawType, known: RawLayout) -> Option<Self> {
        let channels = known.channels.unwrap_or(1);
        let count = length / (kind.bytes() * channels);
        let width = known.width.or(known.height.map(|rows| count / rows)).unwrap_or(count.isqrt());
        let height = known.height.or(known.width.map(|columns| count / columns)).unwrap_or(width);
        let grid = Self { width, height, kind, endian: known.endian.unwrap_or_default(), channels };
        (width * height * kind.bytes() * channels == length).then_some(grid)
    }

    fn row(self, bytes: &[u8], y: usize) -> Vec<f32> {
        fn each<const N: usize>(
            row: &[u8],
            endian: Endian,
            read: impl Fn([u8; N]) -> f32,
        ) -> Vec<f32> {
            let little = |mut sample: [u8; N]| {
                if endian == Endian::Big {
                    sample.reverse();
                }
                sample
            };
            row.as_chunks().0.iter().map(|&sample| read(little(sample))).collect()
        }
        let length = self.width * self.kind.bytes() * self.channels;
        let row = &bytes[y * length..][..length];
        match self.kind {
            RawType::U8 => each(row, self.endian, |[byte]| byte.into()),
            RawType::U16 => each(row, self.endian, |pair| u16::from_le_bytes(pair).into()),
            RawType::I16 => each(row, self.endian, |pair| i16::from_le_bytes(pair).into()),
            RawType::F32 => each(row, self.endian, f32::from_le_bytes),
        }
    }

    /// A few dozen rows, spread evenly.
    fn some_rows(self, bytes: &[u8]) -> Vec<Vec<f32>> {
        (0..self.height).step_by(self.height.div_ceil(48)).map(|y| self.row(bytes, y)).collect()
    }

    /// The mean step between neighbours. For floats, one to or from a wild value counts as huge.
    fn roughness(self, bytes: &[u8]) -> f64 {
        let rows = self.some_rows(bytes);
        let steps = rows.iter().flat_map(|row| row.windows(self.channels + 1)).map(|run| {
            let pair = [run[0], run[self.channels]];
            let is_sane = pair.iter().all(|&value| is_likely_height(value));
            if is_sane { f64::from((pair[1] - pair[0]).abs()) } else { 1e6 }
        });
        let steps = steps.filter(|step| *step <= 1e7);
        steps.sum::<f64>() / (rows.len() * self.width) as f64
    }

    /// Whether the values look like terrain: of a sane size, and nearer to their neighbours than
    /// to their mean.
    fn is_plausible(self, bytes: &[u8]) -> bool {
        let values = self.some_rows(bytes).concat();
        let count = values.len() as f64;
        if self.kind == RawType::F32 {
            return values.iter().filter(|&&value| is_likely_height(value)).count() as f64
                > 0.98 * count;
        }
        let mean = values.iter().map(|&value| f64::from(value)).sum::<f64>() / count;
        let spread =
            values.iter().map(|&value| (f64::from(value) - mean).abs()).sum::<f64>() / count;
        self.roughness(bytes) <= 0.6 * spread
    }

    /// Whether its floats run from 0 to 1, and none is as tiny as other bytes would spell.
    fn is_weights(self, bytes: &[u8]) -> bool {
        let is_weight = |&value: &f32| value == 0.0 || (1e-9..=1.0).contains(&value);
        self.some_rows(bytes).iter().flatten().all(is_weight)
    }

    /// Whether the bytes give away their channels: alpha is opaque, or colours are gray, throughout.
    fn shows_channels(self, bytes: &[u8]) -> bool {
        let size = self.kind.bytes();
        let fits = |pixel: &[u8]| match self.channels {
            3 => pixel[size..] == pixel[..2 * size],
            _ => pixel[pixel.len() - size..].iter().all(|&byte| byte == u8::MAX),
        };
        bytes.chunks(size * self.channels).all(fits) && bytes.iter().any(|&byte| byte != bytes[0])
    }

    /// The other byte orders and signs that the recipe leaves open, and that could mean something else.
    fn rivals(self, bytes: &[u8], reading: &Reading) -> Vec<Self> {
        let given = reading.raw.unwrap_or_default();
        // Eight-bit values in the high byte would only look smoother for being smaller.
        let is_widened = self.kind.bytes() == 2 && bytes.iter().step_by(2).all(|&low| low == 0);
        let mut rivals = vec![self];
        if given.endian.is_none() && self.kind.bytes() > 1 && !is_widened {
            rivals.push(Self { endian: Endian::Big, ..self });
        }
        let has_high_void = matches!(reading.nodata, NoData::Value(value) if value > 32_767.0);
        if given.kind.is_none() && self.kind == RawType::U16 && !has_high_void {
            let signed = rivals.iter().map(|&grid| Self { kind: RawType::I16, ..grid });
            // White alone is -1, and is no sign of negative numbers.
            let goes_negative =
                |grid: &Self| grid.some_rows(bytes).iter().flatten().any(|&value| value < -1.0);
            rivals.extend(signed.filter(goes_negative).collect::<Vec<_>>());
        }
        rivals
    }

    /// The smoothest of its rivals, and how many times smoother that is.
    fn smoothest(self, bytes: &[u8], reading: &Reading) -> (Self, f64) {
        let own = self.roughness(bytes);
        let rivals = self.rivals(bytes, reading).into_iter();
        let gains = rivals.map(|rival| (rival, own / rival.roughness(bytes)));
        gains.fold((self, 1.0), |best, next| if next.1 > 1.01 * best.1 { next } else { best })
    }

    /// In the byte order and sign that its values show.
    fn settled(self, bytes: &[u8], reading: &Reading) -> Result<Self> {
        let (rival, gain) = self.smoothest(bytes, reading);
        if (SMOOTHER..FAR_SMOOTHER).contains(&gain) {
            bail!(
                "is somewhat smoother as {} {}-endian than as {} {}-endian, and could be either; set `raw.type` and `raw.endian` to the right ones",
                rival.kind,
                rival.endian,
                self.kind,
                self.endian
            );
        }
        Ok(if gain < SMOOTHER { self } else { rival })
    }
}

/// Voids count as likely.
fn is_likely_height(value: f32) -> bool {
    value == 0.0 || value.is_nan() || value <= -3e38 || (1e-9..1e6).contains(&value.abs())
}

fn infer(extension: &str, bytes: &[u8], known: RawLayout, reading: &Reading) -> Result<Grid> {
    const USUAL: [RawType; 3] = [RawType::U16, RawType::F32, RawType::U8];
    let kind = known.kind.or(match extension {
        "r8" => Some(RawType::U8),
        "r16" => Some(RawType::U16),
        "r32" => Some(RawType::F32),
        _ => None,
    });
    let length = bytes.len();
    let fitting = |kinds: &[RawType], known| -> Vec<Grid> {
        kinds.iter().filter_map(|&kind| Grid::fitting(length, kind, known)).collect()
    };
    let pictures = |kinds: &[RawType], known: RawLayout| -> Vec<Grid> {
        (2..=4)
            .flat_map(|count| fitting(kinds, RawLayout { channels: Some(count), ..known }))
            .collect()
    };
    if kind.is_none() && known.channels.is_none() {
        // Wide samples come first, since their opaque alpha is also that of narrow ones.
        let mut grids =
            [RawType::U16, RawType::U8].into_iter().flat_map(|kind| pictures(&[kind], known));
        if let Some(grid) = grids.find(|grid| grid.shows_channels(bytes)) {
            return Ok(grid);
        }
    }
    let listed =
        |grids: &[Grid]| grids.iter().map(Grid::to_string).collect::<Vec<_>>().join(" or ");
    let grids = fitting(kind.as_ref().map_or(&USUAL[..], std::slice::from_ref), known);
    let is_plausible = |grid: &&Grid| grid.smoothest(bytes, reading).0.is_plausible(bytes);
    if reading.purpose == Purpose::Colour && known.channels.is_none() {
        // Floats are no picture's usual type, and some colours spell likely ones.
        let is_gray = grids
            .iter()
            .filter(is_plausible)
            .any(|grid| kind.is_some() || grid.kind != RawType::F32);
        let kinds = kind.map_or(vec![RawType::U8, RawType::U16], |kind| vec![kind]);
        let mut coloured = pictures(&kinds, known).into_iter().filter(|grid| grid.channels > 2);
        let is_float = |grid: &Grid| grid.kind == RawType::F32 && grid.is_weights(bytes);
        if let Some(grid) = coloured.next().filter(|_| !is_gray && !grids.iter().any(is_float)) {
            return Ok(grid);
        }
    }
    if let [grid] = grids[..] {
        return Ok(grid);
    }
    if !grids.is_empty() {
        let mut plausible = grids.iter().filter(is_plausible);
        if let (Some(&grid), None) = (plausible.next(), plausible.next()) {
            return Ok(grid);
        }
        bail!(
            "has {length} bytes, which could be {}: set `raw` to its width, height and type",
            listed(&grids)
        );
    }
    let shape = match (known.width, known.height) {
        (Some(width), Some(height)) => format!("{width} x {height}"),
        (Some(width), None) => format!("rows of {width}"),
        (None, Some(height)) => format!("{height} rows of"),
        (None, None) => "a square of".into(),
    };
    let kind = kind.map_or("u8, u16 or f32".into(), |kind| kind.to_string());
    let mut squares = fitting(&USUAL, RawLayout::default());
    if squares.is_empty() {
        squares = pictures(&[RawType::U8, RawType::U16], RawLayout::default());
    }
    let fits =
        if squares.is_empty() { String::new() } else { format!("; it fits {}", listed(&squares)) };
    bail!(
        "has {length} bytes, which is not {shape} {kind}{fits}: set `raw` to its width, height and type, and its channels if it has several"
    )
}

pub fn decode(extension: &str, bytes: &[u8], reading: &Reading) -> Result<Samples> {
    let given = reading.raw.unwrap_or_default();
    // Each tile shows its own byte order and sign, so that a flat first one decides neither.
    let unsigned = |kind| if kind == RawType::I16 { RawType::U16 } else { kind };
    let known = reading.raw_of_set.map_or(given, |first| RawLayout {
        kind: given.kind.or(first.kind.map(unsigned)),
        endian: given.endian,
        ..first
    });
    let grid = infer(extension, bytes, known, reading)?;
    check_size(grid.width, grid.height, bytes.len())?;
    let grid @ Grid { width, height, kind, endian, channels } = grid.settled(bytes, reading)?;
    let mut plane = Plane::new([width, height], channels, kind.white(), reading)?;
    (0..height).try_for_each(|y| plane.put((0, y), &grid.row(bytes, y)))?;
    let layout = if channels > 1 { format!(", {}", plane.layout()) } else { String::new() };
    let mut samples = plane.finish(format!("RAW, {kind} {endian}-endian{layout}"));
    samples.raw = Some(RawLayout {
        width: Some(width),
        height: Some(height),
        kind: Some(kind),
        endian: Some(endian),
        channels: Some(channels),
    });
    Ok(samples)
}
