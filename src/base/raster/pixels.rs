//! A raster that is either held whole, or made a page at a time as it is read.

use super::{Raster, Rect, Tap};
use foldhash::HashMap;
use glam::DVec2;
use serde::{Serialize, Serializer};
use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::ops::{Add, Mul, Sub};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Pixels along a page's side, and the pages that a thread holds before it drops them all.
const PAGE: usize = 32;
const MOST_PAGES: usize = 2048;
/// Rows that are hashed at a time.
const BAND: usize = 256;

pub trait Pixel: bytemuck::NoUninit + Send + Sync {}
impl<T: bytemuck::NoUninit + Send + Sync> Pixel for T {}

#[derive(Clone)]
pub struct Pixels<T> {
    pub width: usize,
    pub height: usize,
    /// The pixels that can be read, and that count in a key. Any other reads as the nearest of them.
    window: Rect,
    source: Storage<T>,
}

type Fill<T> = Arc<dyn Fn(Rect) -> Raster<T> + Send + Sync>;

#[derive(Clone)]
enum Storage<T> {
    Held(Arc<Raster<T>>),
    /// With a number that no other has.
    Paged(u64, Fill<T>),
}

/// A source's number, and the page's place among its pages.
type PageId = (u64, [usize; 2]);

thread_local! {
    /// Each thread has pages of its own, so reading takes no lock.
    static PAGES: RefCell<HashMap<PageId, Rc<dyn Any>>> = RefCell::default();
}

impl Rect {
    /// The pages that hold it, on a raster of this size.
    pub fn pages(self, [width, height]: [usize; 2]) -> Self {
        let [x, y] = [self.x, self.y].map(|at| at - at % PAGE);
        let right = (self.x + self.width).next_multiple_of(PAGE).min(width);
        let bottom = (self.y + self.height).next_multiple_of(PAGE).min(height);
        Self { x, y, width: right - x, height: bottom - y }
    }

    /// Cuts the rectangle of a whole raster into its pages, row by row.
    pub fn each_page(self) -> impl Iterator<Item = Self> {
        let page = move |x, y| Self { x, y, width: 1, height: 1 }.pages([self.width, self.height]);
        (0..self.height)
            .step_by(PAGE)
            .flat_map(move |y| (0..self.width).step_by(PAGE).map(move |x| page(x, y)))
    }
}

impl<T: Copy> From<Arc<Raster<T>>> for Pixels<T> {
    fn from(raster: Arc<Raster<T>>) -> Self {
        let window @ Rect { width, height, .. } = raster.whole();
        Self { width, height, window, source: Storage::Held(raster) }
    }
}

impl<T: Copy> From<Raster<T>> for Pixels<T> {
    fn from(raster: Raster<T>) -> Self {
        Arc::new(raster).into()
    }
}

impl<T: Pixel> Serialize for Pixels<T> {
    /// The window is read in bands, so that no large part of it is copied at once.
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let window @ Rect { y, height, .. } = self.window;
        let band = |top: usize| {
            let band = self.part(Rect { y: top, height: BAND.min(y + height - top), ..window });
            // Hashed apart, so that the run starts where the vector code can take it.
            *blake3::hash(bytemuck::cast_slice(&band.values)).as_bytes()
        };
        let bands: Vec<_> = (y..y + height).step_by(BAND).map(band).collect();
        (self.size(), window, bands).serialize(out)
    }
}

impl<T> fmt::Debug for Pixels<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} x {} pixels", self.width, self.height)
    }
}

impl<T: Pixel> Pixels<T> {
    /// `fill` makes the pixels of a page, and must always make the same.
    pub fn paged(
        [width, height]: [usize; 2],
        fill: impl Fn(Rect) -> Raster<T> + Send + Sync + 'static,
    ) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let window = Rect { x: 0, y: 0, width, height };
        Self { width, height, window, source: Storage::Paged(number, Arc::new(fill)) }
    }

    /// The same pixels, of which only those between two places can be read. Places count in pixels.
    #[must_use]
    pub fn share(&self, corners: [DVec2; 2]) -> Self {
        Self { window: Rect::around(corners, self.size()), ..self.clone() }
    }

    /// A copy of all that can be read.
    pub fn readable(&self) -> Raster<T> {
        self.part(self.window)
    }

    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    /// The raster, if it is held whole.
    pub fn held(&self) -> Option<&Raster<T>> {
        match &self.source {
            Storage::Held(raster) => Some(raster),
            Storage::Paged(..) => None,
        }
    }

    /// Takes that raster.
    pub fn into_held(self) -> Result<Raster<T>, Self> {
        match self.source {
            Storage::Held(raster) => Ok(Arc::unwrap_or_clone(raster)),
            Storage::Paged(..) => Err(self),
        }
    }

    #[inline(never)]
    fn page(&self, number: u64, fill: &Fill<T>, x: usize, y: usize) -> Rc<Raster<T>> {
        let id = (number, [x / PAGE, y / PAGE]);
        let found = PAGES.with_borrow(|pages| pages.get(&id).cloned());
        found.and_then(|page| page.downcast().ok()).unwrap_or_else(|| {
            let rect = Rect { x, y, width: 1, height: 1 }.pages(self.size());
            let page = Rc::new(fill(rect));
            PAGES.with_borrow_mut(|pages| {
                if pages.len() == MOST_PAGES {
                    pages.clear();
                }
                pages.insert(id, page.clone());
            });
            page
        })
    }

    #[inline]
    pub fn get(&self, x: usize, y: usize) -> T {
        let Rect { x: left, y: top, width, height } = self.window;
        let inside = (x.max(left).min(left + width - 1), y.max(top).min(top + height - 1));
        debug_assert_eq!((x, y), inside, "a stage read beyond its share");
        let (x, y) = inside;
        match &self.source {
            Storage::Held(raster) => raster[(x, y)],
            Storage::Paged(number, fill) => self.page(*number, fill, x, y)[(x % PAGE, y % PAGE)],
        }
    }

    /// Adds `count` pixels of a row to `out`, from `(x, y)` eastwards.
    pub fn read_row(&self, mut x: usize, y: usize, count: usize, out: &mut Vec<T>) {
        let end = x + count;
        match &self.source {
            _ if !self.window.holds(x, y) || end > self.window.x + self.window.width => {
                out.extend((x..end).map(|x| self.get(x, y)))
            }
            Storage::Held(raster) => out.extend_from_slice(&raster.row(y)[x..end]),
            Storage::Paged(number, fill) => {
                while x < end {
                    let count = (PAGE - x % PAGE).min(end - x);
                    let page = self.page(*number, fill, x, y);
                    out.extend_from_slice(&page.row(y % PAGE)[x % PAGE..][..count]);
                    x += count;
                }
            }
        }
    }

    pub fn part(&self, Rect { x, y, width, height }: Rect) -> Raster<T> {
        let mut values = Vec::with_capacity(width * height);
        (y..y + height).for_each(|y| self.read_row(x, y, width, &mut values));
        Raster { width, height, values }
    }

    #[inline]
    pub fn taps(&self, pixel: DVec2) -> (Tap, Tap) {
        (Tap::new(pixel.x, self.width), Tap::new(pixel.y, self.height))
    }

    /// As [`Raster::mix`].
    #[inline]
    pub fn mix<V>(&self, taps @ (x, y): (Tap, Tap), value: impl Fn(T) -> V) -> V
    where
        V: Copy + Add<Output = V> + Sub<Output = V> + Mul<f32, Output = V>,
    {
        match &self.source {
            Storage::Held(raster)
                if self.window.holds(x.first, y.first) && self.window.holds(x.second, y.second) =>
            {
                raster.mix(taps, value)
            }
            _ => y.mix(|row| x.mix(|column| value(self.get(column, row)))),
        }
    }

    /// Other pixels, which are held if these are.
    pub fn derived<U: Pixel>(
        &self,
        [width, height]: [usize; 2],
        value: impl Fn(&Self, usize, usize) -> U + Send + Sync + 'static,
    ) -> Pixels<U> {
        if let Storage::Held(_) = self.source {
            return Raster::from_fn_parallel(width, height, |x, y| value(self, x, y)).into();
        }
        let own = self.clone();
        Pixels::paged([width, height], move |rect| {
            Raster::from_fn(rect.width, rect.height, |x, y| value(&own, rect.x + x, rect.y + y))
        })
    }

    pub fn map<U: Pixel>(&self, convert: impl Fn(T) -> U + Send + Sync + 'static) -> Pixels<U> {
        match self.source.clone() {
            Storage::Held(raster) => raster.map(convert).into(),
            Storage::Paged(_, fill) => {
                Pixels::paged(self.size(), move |rect| fill(rect).map(&convert))
            }
        }
    }

    /// As many pixels of one value, which are held if these are.
    pub fn blank<U: Pixel>(&self, value: U) -> Pixels<U> {
        match self.source {
            Storage::Held(_) => Raster::filled(self.width, self.height, value).into(),
            Storage::Paged(..) => Pixels::paged(self.size(), move |rect| {
                Raster::filled(rect.width, rect.height, value)
            }),
        }
    }

    /// Gives some pixels other values.
    pub fn set(&mut self, changes: impl Iterator<Item = ((usize, usize), T)>) {
        let fill = match &mut self.source {
            Storage::Held(raster) => {
                let raster = Arc::make_mut(raster);
                return changes.for_each(|(at, value)| raster[at] = value);
            }
            Storage::Paged(_, fill) => fill.clone(),
        };
        let mut by_page = HashMap::<_, Vec<_>>::default();
        for ((x, y), value) in changes {
            by_page
                .entry([x / PAGE, y / PAGE])
                .or_default()
                .push(([x, y].map(|at| (at % PAGE) as u8), value));
        }
        *self = Self::paged(self.size(), move |rect| {
            let mut page = fill(rect);
            for &([x, y], value) in
                by_page.get(&[rect.x / PAGE, rect.y / PAGE]).into_iter().flatten()
            {
                page[(x.into(), y.into())] = value;
            }
            page
        });
    }
}

impl Pixels<f32> {
    /// The same, with 0 for each NaN.
    #[must_use]
    pub fn without_voids(self) -> Self {
        let filled = |value: f32| if value.is_nan() { 0.0 } else { value };
        match self.into_held() {
            Ok(mut raster) => {
                raster.values.iter_mut().for_each(|value| *value = filled(*value));
                raster.into()
            }
            Err(paged) => paged.map(filled),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_read_as_the_whole_does() {
        let value = |x: usize, y: usize| (x * 31 + y * 7) as f32;
        let size = [3000, 2600];
        let paged = Pixels::paged(size, move |rect| {
            Raster::from_fn(rect.width, rect.height, |x, y| value(rect.x + x, rect.y + y))
        });
        let [held, paged] = [Raster::from_fn(size[0], size[1], value).into(), paged].map(|all| {
            let mut doubled = all.map(|value| 2.0 * value);
            doubled.set([((127, 128), -1.0), ((2999, 2599), -2.0)].into_iter());
            let between = doubled.mix(doubled.taps(DVec2::new(127.5, 127.25)), |value| value);
            (doubled.part(Rect { x: 5, y: 3, width: 2995, height: 2597 }), between)
        });
        assert!(held == paged);
    }
}
