//! Finds the points near a place, through a grid whose cells follow their density.

use super::Point;
use anyhow::{Result, ensure};
use glam::{DVec2, IVec2, Vec3Swizzles};

/// The most pairs of points that a step may look at.
const MAX_PAIRS: f64 = 4e9;

pub struct Neighbours<P> {
    points: P,
    reach: f64,
    min: DVec2,
    cell: f64,
    size: IVec2,
    /// Where each cell's run of `sorted` starts, and one more for the end.
    starts: Vec<u32>,
    /// Each point's place on the map, and its index.
    sorted: Vec<(DVec2, u32)>,
}

impl<P: AsRef<[Point]> + Clone> Neighbours<P> {
    pub fn new(held: P, reach: f64) -> Self {
        let points = held.as_ref();
        let places = || points.iter().map(|point| point.position.xz());
        let min = places().reduce(DVec2::min).unwrap_or_default();
        let extent = places().reduce(DVec2::max).unwrap_or_default() - min;
        let count = points.len().max(1) as f64;
        let cell = reach
            .max((extent.element_product() / count).sqrt())
            .max(extent.max_element() / count)
            .max(1e-9);
        let size = (extent / cell).as_ivec2() + 1;
        let mut grid = Self {
            points: held.clone(),
            reach,
            min,
            cell,
            size,
            starts: Vec::new(),
            sorted: vec![Default::default(); points.len()],
        };
        let cells: Vec<usize> = places().map(|place| grid.index(grid.cell_at(place))).collect();
        grid.starts = vec![0; grid.index(size - 1) + 2];
        cells.iter().for_each(|&cell| grid.starts[cell] += 1);
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        for (index, &cell) in cells.iter().enumerate().rev() {
            grid.starts[cell] -= 1;
            grid.sorted[grid.starts[cell] as usize] = (points[index].position.xz(), index as u32);
        }
        grid
    }

    /// Refuses a reach so long that visiting all the neighbours of `visitors` points would take hours.
    pub fn check_work(&self, visitors: usize) -> Result<()> {
        let crowding: f64 = self
            .starts
            .windows(2)
            .map(|run| f64::from(run[1] - run[0]))
            .map(|count| count * count)
            .sum();
        let pairs = 9.0 * crowding / self.sorted.len().max(1) as f64 * visitors as f64;
        ensure!(
            pairs <= MAX_PAIRS,
            "would compare {pairs:.0e} pairs of points within {} m; shorten that, or thin the points first",
            self.reach
        );
        Ok(())
    }

    fn cell_at(&self, place: DVec2) -> IVec2 {
        ((place - self.min) / self.cell).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    fn index(&self, cell: IVec2) -> usize {
        cell.y as usize * self.size.x as usize + cell.x as usize
    }

    /// The points closer than the reach, with their distances, in no lasting order.
    #[inline]
    pub fn near(&self, here: &Point) -> impl Iterator<Item = (&Point, f64)> {
        self.within(here, self.reach)
    }

    /// The same for any other reach.
    #[inline]
    pub fn within(&self, here: &Point, reach: f64) -> impl Iterator<Item = (&Point, f64)> {
        let place = here.position.xz();
        let low = self.cell_at(place - reach);
        let high = self.cell_at(place + reach);
        let row = move |y| {
            &self.sorted[self.starts[self.index(low.with_y(y))] as usize
                ..self.starts[self.index(high.with_y(y)) + 1] as usize]
        };
        let close = (low.y..high.y + 1)
            .flat_map(row)
            .filter(move |(other, _)| other.distance_squared(place) < reach * reach);
        let measured = close
            .map(|&(_, index)| &self.points.as_ref()[index as usize])
            .map(|other| (other, here.offset_to(other).length()));
        measured.filter(move |&(_, distance)| distance < reach)
    }

    /// As [`Self::near`], in order of seed. Sums in that order do not depend on far points.
    pub fn near_in_order(&self, here: &Point) -> Vec<(&Point, f64)> {
        let mut near: Vec<_> = self.near(here).collect();
        near.sort_by_key(|(point, _)| point.seed);
        near
    }
}
