//! A raster without bounds, of which only the pages that have been written take memory.

use super::Raster;
use glam::IVec2;
use serde::Serialize;
use std::collections::BTreeMap;

/// Pixels along a page's side.
const PAGE: i32 = 32;

#[derive(Clone, Debug, Serialize)]
#[serde(bound = "T: bytemuck::NoUninit + Serialize")]
pub struct Sparse<T> {
    /// The value of a pixel that has not been written.
    blank: T,
    /// The number of each page, by its row and its column.
    numbers: BTreeMap<[i32; 2], usize>,
    pages: Vec<Raster<T>>,
    /// The page that was written last, which is most often the next too.
    #[serde(skip)]
    latest: Option<([i32; 2], usize)>,
}

/// The row and column of a pixel's page, and its place on that.
#[inline]
fn locate(at: IVec2) -> ([i32; 2], (usize, usize)) {
    let page = [at.y.div_euclid(PAGE), at.x.div_euclid(PAGE)];
    (page, (at.x.rem_euclid(PAGE) as usize, at.y.rem_euclid(PAGE) as usize))
}

fn first_pixel([row, column]: [i32; 2]) -> IVec2 {
    IVec2::new(column, row) * PAGE
}

impl<T: Copy> Sparse<T> {
    pub fn new(blank: T) -> Self {
        Self { blank, numbers: BTreeMap::new(), pages: Vec::new(), latest: None }
    }

    #[inline]
    pub fn get(&self, at: IVec2) -> T {
        let (page, within) = locate(at);
        self.numbers.get(&page).map_or(self.blank, |&number| self.pages[number][within])
    }

    #[inline]
    pub fn get_mut(&mut self, at: IVec2) -> &mut T {
        let (page, within) = locate(at);
        let number = match self.latest {
            Some((latest, number)) if latest == page => number,
            _ => *self.numbers.entry(page).or_insert_with(|| {
                self.pages.push(Raster::filled(PAGE as usize, PAGE as usize, self.blank));
                self.pages.len() - 1
            }),
        };
        self.latest = Some((page, number));
        &mut self.pages[number][within]
    }

    /// How many pixels its pages hold.
    pub fn held(&self) -> usize {
        self.pages.len() * (PAGE * PAGE) as usize
    }

    /// Every pixel that its pages hold, page by page.
    pub fn pixels(&self) -> impl Iterator<Item = (IVec2, T)> {
        self.numbers.iter().flat_map(|(&page, &number)| {
            let values = (0..).zip(&self.pages[number].values);
            values
                .map(move |(n, &value)| (first_pixel(page) + IVec2::new(n % PAGE, n / PAGE), value))
        })
    }

    fn between(&self, corners: [IVec2; 2]) -> impl Iterator<Item = (&[i32; 2], &usize)> {
        let [[top, left], [bottom, right]] = corners.map(|at| locate(at).0);
        (top..=bottom).flat_map(move |row| self.numbers.range([row, left]..=[row, right]))
    }

    /// The first and last pixels of each page that reaches between two corners.
    pub fn pages(&self, corners: [IVec2; 2]) -> impl Iterator<Item = [IVec2; 2]> {
        self.between(corners).map(|(&page, _)| [first_pixel(page), first_pixel(page) + PAGE - 1])
    }

    /// A copy of just those pages.
    #[must_use]
    pub fn share(&self, corners: [IVec2; 2]) -> Self {
        let mut share = Self::new(self.blank);
        for (&page, &number) in self.between(corners) {
            share.numbers.insert(page, share.pages.len());
            share.pages.push(self.pages[number].clone());
        }
        share
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_has_the_pages_that_reach_into_it() {
        let mut all = Sparse::new(0u8);
        let places = [IVec2::new(-1, 5), IVec2::new(40, 5), IVec2::new(900, 900)];
        (1..).zip(places).for_each(|(value, at)| *all.get_mut(at) = value);
        let share = all.share([IVec2::new(-3, 0), IVec2::new(32, 8)]);
        assert_eq!(places.map(|at| share.get(at)), [1, 2, 0]);
        let written: Vec<_> = share.pixels().filter(|own| own.1 > 0).map(|own| own.0).collect();
        assert_eq!(written, places[..2]);
    }
}
