//! Keeps a large map in a temporary file, which has no name and so cannot be left behind.

use crate::base::raster::{Pixels, Raster, Rect};
use anyhow::anyhow;
use parking_lot::Mutex;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

/// The same pixels, read from such a file a page at a time. `fail` hears of any page that cannot be.
pub fn paged(
    raster: &Raster<f32>,
    fail: impl Fn(anyhow::Error) + Send + Sync + 'static,
) -> io::Result<Pixels<f32>> {
    let mut out = BufWriter::with_capacity(1 << 20, tempfile::tempfile()?);
    for page in raster.whole().each_page() {
        for y in page.y..page.end()[1] {
            out.write_all(bytemuck::cast_slice(&raster.row(y)[page.x..page.end()[0]]))?;
        }
    }
    let file = Mutex::new(out.into_inner()?);
    let whole_width = raster.width;
    let read = move |Rect { x, y, width, height }| {
        let mut page = Raster::filled(width, height, 0.0);
        let start = (y * whole_width + x * height) * size_of::<f32>();
        let mut file = file.lock();
        let sought = file.seek(SeekFrom::Start(start as u64));
        if let Err(error) =
            sought.and_then(|_| file.read_exact(bytemuck::cast_slice_mut(&mut page.values)))
        {
            fail(anyhow!(
                "cannot read a map back from its temporary file: {error}; set TMPDIR to another folder"
            ));
        }
        page
    };
    Ok(Pixels::paged([raster.width, raster.height], read))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_comes_back_as_it_was() {
        for (width, height) in [(2, 2), (64, 32), (97, 70)] {
            let raster = Raster::from_fn(width, height, |x, y| (x + 100 * y) as f32);
            assert!(paged(&raster, |error| panic!("{error}")).unwrap().readable() == raster);
        }
    }
}
