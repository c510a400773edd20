//! Decides where frames go on the pages of a sheet.

use crate::spec::{SheetLayout, SheetRules};
use std::cmp::Reverse;

/// How many widths a packed page is tried at.
const TRIED_WIDTHS: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageLayout {
    pub size: [usize; 2],
    /// Each frame's index, in order, and its top left corner inside its extrusion.
    pub slots: Vec<(usize, [usize; 2])>,
}

/// Cells on one page. A cell is a frame with its extrusion, and the padding after it.
struct Arrangement {
    extent: [usize; 2],
    corners: Vec<[usize; 2]>,
}

/// Lays out frames of these sizes, each of which must fit a page.
///
/// Frames come in runs of `run`, and a run is split between pages only if no page can hold it.
pub fn lay_out(sizes: &[[usize; 2]], run: usize, rules: &SheetRules) -> Vec<PageLayout> {
    let mut cells: Vec<_> = sizes.iter().map(|size| size.map(|side| rules.step(side))).collect();
    if rules.layout != SheetLayout::Packed {
        let largest = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).max().unwrap_or(0));
        cells.fill(largest);
    }
    let room = rules.max_size + rules.padding;
    let widest = match (rules.layout.columns(run), cells.first()) {
        (Some(columns), Some(cell)) => room.min(columns * cell[0]),
        _ => room,
    };
    let mut pages = Vec::new();
    let mut first = 0;
    while first < cells.len() {
        let fits = |&end: &usize| shelve(&cells[first..end], widest).extent[1] <= room;
        let run_end = (first / run + 1) * run;
        let end = last_that((run_end..=cells.len()).step_by(run).collect(), fits)
            .or_else(|| last_that((first + 1..run_end).collect(), fits))
            .unwrap_or(first + 1);
        let Arrangement { extent, corners } = smallest(&cells[first..end], widest, rules);
        let corners = corners.into_iter().map(|corner| corner.map(|at| at + rules.extrude));
        pages.push(PageLayout {
            size: page_size(extent, rules),
            slots: (first..).zip(corners).collect(),
        });
        first = end;
    }
    pages
}

/// Whether frames of these sizes can be packed on one page.
pub fn fits_one_page(sizes: impl Iterator<Item = [usize; 2]>, rules: &SheetRules) -> bool {
    let cells: Vec<_> = sizes.map(|size| size.map(|side| rules.step(side))).collect();
    let room = rules.max_size + rules.padding;
    shelve(&cells, room).extent[1] <= room
}

/// Bisects, and returns only a candidate that passed.
pub fn last_that(candidates: Vec<usize>, passes: impl Fn(&usize) -> bool) -> Option<usize> {
    let passed = candidates.partition_point(&passes);
    candidates[..passed].iter().copied().rfind(passes)
}

fn page_size(extent: [usize; 2], rules: &SheetRules) -> [usize; 2] {
    let size = extent.map(|side| side - rules.padding);
    if rules.power_of_two { size.map(usize::next_power_of_two) } else { size }
}

/// The best page no wider than `widest`: a grid as square as it can be, or a pack of little area.
fn smallest(cells: &[[usize; 2]], widest: usize, rules: &SheetRules) -> Arrangement {
    let narrowest = cells.iter().map(|cell| cell[0]).max().unwrap_or(1);
    let total: usize = cells.iter().map(|cell| cell[0]).sum();
    let stride = match rules.layout {
        SheetLayout::Grid { columns: Some(_) } | SheetLayout::Rows => return shelve(cells, widest),
        SheetLayout::Grid { columns: None } => narrowest,
        SheetLayout::Packed => widest.min(total).div_ceil(TRIED_WIDTHS),
    };
    let widths = (narrowest..widest.min(total)).step_by(stride).chain([widest]);
    let tried = widths.map(|width| shelve(cells, width));
    let best =
        tried.filter(|page| page.extent[1] <= rules.max_size + rules.padding).min_by_key(|page| {
            let [width, height] = page_size(page.extent, rules);
            let longer = width.max(height);
            let area = width * height;
            // A strip can have the least area, but suits no atlas or viewer.
            if rules.layout == SheetLayout::Packed {
                (area + longer * longer / 16, longer)
            } else {
                (longer, area)
            }
        });
    best.unwrap_or_else(|| shelve(cells, widest))
}

/// Fills rows of `width`, tallest cell first, each in the first row with room for it. Equal cells
/// fall in reading order.
fn shelve(cells: &[[usize; 2]], width: usize) -> Arrangement {
    let mut order: Vec<usize> = (0..cells.len()).collect();
    order.sort_by_key(|&index| Reverse(cells[index][1]));
    let narrowest = cells.iter().map(|cell| cell[0]).min().unwrap_or(0);
    let mut page = Arrangement { extent: [0; 2], corners: vec![[0; 2]; cells.len()] };
    // The next free corner of each row that may still take a cell.
    let mut rows: Vec<[usize; 2]> = Vec::new();
    for index in order {
        let [across, down] = cells[index];
        let row = rows.iter().position(|free| free[0] + across <= width).unwrap_or_else(|| {
            rows.push([0, page.extent[1]]);
            page.extent[1] += down;
            rows.len() - 1
        });
        page.corners[index] = rows[row];
        rows[row][0] += across;
        page.extent[0] = page.extent[0].max(rows[row][0]);
        if rows[row][0] + narrowest > width {
            rows.remove(row);
        }
    }
    page
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: SheetRules = SheetRules::DEFAULT;
    const BARE: SheetRules = SheetRules { padding: 0, extrude: 0, ..RULES };

    #[test]
    fn frames_are_parted_by_padding_and_two_extrusions() {
        let slots = vec![(0, [1, 1]), (1, [15, 1]), (2, [1, 13])];
        assert_eq!(lay_out(&[[10, 8]; 3], 1, &RULES), [PageLayout { size: [26, 22], slots }]);
    }

    #[test]
    fn what_does_not_fit_goes_on_further_pages() {
        let pages = lay_out(&[[2045; 2]; 5], 1, &RULES);
        assert_eq!(pages[0].size, [4096, 4096]);
        assert_eq!(pages[1..], [PageLayout { size: [2047, 2047], slots: vec![(4, [1, 1])] }]);
        assert_eq!(lay_out(&[[2046; 2]; 5], 1, &RULES).len(), 5);
    }

    #[test]
    fn a_run_is_split_only_if_no_page_holds_it() {
        let held = |count: usize, run| {
            let pages = lay_out(&vec![[10; 2]; count], run, &SheetRules { max_size: 30, ..BARE });
            pages.iter().map(|page| page.slots.len()).collect::<Vec<_>>()
        };
        assert_eq!(held(12, 4), [8, 4]);
        assert_eq!(held(22, 11), [9, 2, 9, 2]);
    }

    #[test]
    fn columns_and_powers_of_two_set_the_size() {
        let rules = SheetRules { layout: SheetLayout::Grid { columns: Some(5) }, ..BARE };
        assert_eq!(lay_out(&[[10, 7]; 6], 1, &rules)[0].size, [50, 14]);
        let rules = SheetRules { power_of_two: true, ..rules };
        assert_eq!(lay_out(&[[10, 7]; 6], 1, &rules)[0].size, [64, 16]);
    }

    #[test]
    fn packing_wastes_less_than_a_grid() {
        let sizes = [[5, 5], [20, 10], [15, 5]];
        assert_eq!(lay_out(&sizes, 1, &BARE)[0].size, [20, 30]);
        let slots = vec![(0, [0, 10]), (1, [0, 0]), (2, [5, 10])];
        let rules = SheetRules { layout: SheetLayout::Packed, ..BARE };
        assert_eq!(lay_out(&sizes, 1, &rules), [PageLayout { size: [20, 15], slots }]);
    }
}
