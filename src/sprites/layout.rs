//! Decides where frames go on the pages of a sheet.

use crate::level::SheetRules;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageLayout {
    pub size: [usize; 2],
    /// Each frame's index, and its top left corner inside its extrusion.
    pub slots: Vec<(usize, [usize; 2])>,
}

/// Lays equal frames out in reading order, on pages as nearly square as they can be.
pub fn grid(count: usize, frame: [usize; 2], rules: &SheetRules) -> Vec<PageLayout> {
    let step = frame.map(|side| side + 2 * rules.extrude + rules.padding);
    let [max_columns, max_rows] = step.map(|step| ((rules.max_size + rules.padding) / step).max(1));
    let page = |first: usize| {
        let held = (count - first).min(max_columns * max_rows);
        let size = |columns: usize| {
            [columns * step[0], held.div_ceil(columns) * step[1]].map(|s| s - rules.padding)
        };
        let squarest = (held.div_ceil(max_rows)..=max_columns).min_by_key(|&columns| {
            let [width, height] = size(columns);
            (width.max(height), width * height)
        });
        let columns = squarest.unwrap_or(max_columns);
        let corner = |slot: usize| {
            [slot % columns * step[0], slot / columns * step[1]].map(|at| at + rules.extrude)
        };
        PageLayout {
            size: size(columns),
            slots: (0..held).map(|slot| (first + slot, corner(slot))).collect(),
        }
    };
    (0..count).step_by(max_columns * max_rows).map(page).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_parted_by_padding_and_two_extrusions() {
        let slots = vec![(0, [1, 1]), (1, [15, 1]), (2, [1, 13])];
        assert_eq!(grid(3, [10, 8], &SheetRules::DEFAULT), [PageLayout { size: [26, 22], slots }]);
    }

    #[test]
    fn what_does_not_fit_goes_on_further_pages() {
        let pages = grid(5, [2045, 2045], &SheetRules::DEFAULT);
        assert_eq!(pages[0].size, [4096, 4096]);
        assert_eq!(pages[1..], [PageLayout { size: [2047, 2047], slots: vec![(4, [1, 1])] }]);
        assert_eq!(grid(5, [2046, 2046], &SheetRules::DEFAULT).len(), 5);
    }
}
