//! All that a chunk's triangles must fit. Whatever they get wrong counts as a gap in height.

use super::beds::LevelGround;
use super::cover::Cover;
use super::heights::Heights;
use super::shores::Shores;
use super::snow::{Holds, SnowColumns};
use super::triangle::{Triangle, area, bounds, each_column};
use super::zones::Zones;
use crate::terrain::level::PlayArea;
use glam::DVec2;
use glam::{IVec2, Vec2, Vec3};

/// The errors that a simplified surface may have, in metres.
#[derive(Clone, Copy)]
pub struct Limits {
    pub height: f32,
    /// How far the edge of separate snow may move.
    pub edge: f32,
}

/// The part of a bound that is left once positions have moved by their `rounding`.
pub fn tolerance(bound: f64, rounding: f64) -> f32 {
    (bound * 0.999 - rounding).max(bound / 2.0) as f32
}

pub struct Target {
    pub heights: Heights,
    /// Where vertices must show merged snow.
    pub cover: Option<Cover>,
    pub snow: Option<SnowColumns>,
    pub zones: Option<Zones>,
    pub beds: Option<LevelGround>,
    pub shores: Option<Shores>,
    pub backdrop: Option<Backdrop>,
    /// Where vertices must show the shade of structures: that, as heights.
    pub shade: Option<Heights>,
    /// Where there are cliffs: the factor on the gap that each column allows, so that it counts across the slope.
    pub slack: Option<Heights>,
}

/// A chunk that reaches beyond the play area.
pub struct Backdrop {
    pub area: PlayArea,
    /// The place of its corner, and the metres between its columns.
    pub corner: DVec2,
    pub spacing: DVec2,
}

impl Target {
    /// The metres that are added to the limits of a triangle.
    #[inline]
    fn leeway(&self, triangle: Triangle) -> f32 {
        let Some(Backdrop { area, corner, spacing }) = self.backdrop else { return 0.0 };
        let (min, max) = bounds(triangle);
        area.leeway([min, max].map(|at| corner + at.as_dvec2() * spacing)) as f32
    }

    /// Moves a column's ground, and any separate snow with it.
    pub fn set_height(&mut self, at: IVec2, height: f32) {
        if let Some(snow) = &mut self.snow {
            snow.tops.set(at, snow.tops.at(at) + (height - self.heights.at(at)));
        }
        self.heights.set(at, height);
    }

    /// The greater of `error` and the gap at any column of a triangle, under separate snow or on it.
    #[inline]
    pub fn error(&self, error: f32, triangle: Triangle) -> f32 {
        match self.slack(triangle) {
            1.0 => self.vertical_error(error, triangle),
            slack => error.max(self.vertical_error(error * slack, triangle) / slack),
        }
    }

    /// The least of its columns'.
    #[inline]
    fn slack(&self, triangle: Triangle) -> f32 {
        let Some(slack) = &self.slack else { return 1.0 };
        let mut least = triangle.iter().map(|&at| slack.at(at)).fold(f32::MAX, f32::min);
        if least > 1.0 {
            each_column(triangle, |at, _| least = least.min(slack.at(at)));
        }
        least
    }

    #[inline]
    fn vertical_error(&self, mut error: f32, triangle @ [a, b, c]: Triangle) -> f32 {
        let mut measure = |heights: &Heights| {
            if !heights.is_within(triangle, error) {
                error = error.max(heights.worst(triangle).0);
            }
        };
        measure(&self.heights);
        if let Some(snow) = self.snow.as_ref().filter(|_| area(a, b, c) > 1) {
            match snow.holds(bounds(triangle)) {
                Holds::NoSnow => {}
                Holds::WholeDepth => measure(&snow.tops),
                Holds::Edge => {
                    let gaps = snow.gaps(&self.heights, triangle);
                    each_column(triangle, |at, weights| error = error.max(gaps(at, weights)[0]))
                }
            }
        }
        error
    }

    /// Whether the gap of [`Self::misfit`] is within the limit.
    #[inline]
    pub fn fits(&self, triangle: Triangle, limits: Limits) -> bool {
        match self {
            Self {
                cover: None,
                snow: None,
                zones: None,
                beds: None,
                shores: None,
                shade: None,
                slack: None,
                heights,
                ..
            } => heights.is_within(triangle, limits.height + self.leeway(triangle)),
            _ => self.misfit(triangle, limits).0 <= limits.height,
        }
    }

    /// A triangle's gap and its worst column. It may stop at the first that is beyond the limit.
    #[inline]
    pub fn misfit(&self, triangle: Triangle, Limits { height, edge }: Limits) -> (f32, IVec2) {
        let slack = self.slack(triangle);
        let leeway = self.leeway(triangle);
        let [height, edge] = [height, edge].map(|limit| (limit + leeway) * slack);
        let (gap, at) = self.vertical_misfit(triangle, Limits { height, edge });
        (gap / slack - leeway, at)
    }

    #[inline]
    fn vertical_misfit(&self, triangle @ [a, b, c]: Triangle, limits: Limits) -> (f32, IVec2) {
        let mut worst = self.heights.worst(triangle);
        if worst.0 > limits.height || area(a, b, c) == 1 {
            return worst;
        } else if let Some(cover) = &self.cover {
            worst = cover.misfit(triangle, limits.height).unwrap_or(worst);
        }
        // No column can be added to the chunk's border, where the border's own limits hold.
        let is_inner = |at: IVec2| at.min_element() > 0 && at.cmplt(self.heights.last).all();
        let mut note = |gap: f32, at: IVec2| {
            if gap > worst.0 && is_inner(at) {
                worst = (gap, at);
            }
        };
        if let Some(snow) = &self.snow {
            match snow.holds(bounds(triangle)) {
                Holds::NoSnow => {}
                Holds::WholeDepth => {
                    let (gap, at) = snow.tops.worst(triangle);
                    note(gap, at);
                }
                Holds::Edge => {
                    let (shift, place) = snow.edge_shift(triangle).unwrap_or_default();
                    let shift = limits.as_height([0.0, shift]);
                    if shift > limits.height {
                        each_column(triangle, |at, _| note(shift * nearness(at, place), at));
                    } else {
                        let gaps = snow.gaps(&self.heights, triangle);
                        each_column(triangle, |at, weights| {
                            note(limits.as_height(gaps(at, weights)), at)
                        });
                    }
                }
            }
        }
        if let Some((gap, at)) = self.shade.as_ref().map(|shade| shade.worst(triangle)) {
            note(gap, at);
        }
        if self.is_strict(bounds(triangle)) {
            let base = self.heights.at(a);
            let rises = Vec3::from(triangle.map(|at| self.heights.at(at) - base));
            each_column(triangle, |at, weights| {
                note(self.weigh(at, rises.dot(weights) - (self.heights.at(at) - base), limits), at)
            });
        }
        if let Some(zones) = self.zones.as_ref().filter(|zones| zones.has_border(bounds(triangle)))
        {
            each_column(triangle, |at, _| note(zones.gap(triangle, at), at));
            if let Some((gap, place)) = zones.crossing(triangle) {
                let others = |at: IVec2| if triangle.contains(&at) { 0.0 } else { gap };
                each_column(triangle, |at, _| note(others(at) * nearness(at, place), at));
            }
        }
        worst
    }

    /// Whether any column in a box must be nearer to its height than others.
    #[inline]
    fn is_strict(&self, columns: (IVec2, IVec2)) -> bool {
        self.beds.as_ref().is_some_and(|beds| beds.has_any(columns))
            || self.shores.as_ref().is_some_and(|shores| shores.has_any(columns))
    }

    /// The gap that it counts as if a column is drawn so many metres too high.
    #[inline]
    fn weigh(&self, at: IVec2, rise: f32, limits: Limits) -> f32 {
        let gap = self.beds.as_ref().map_or(rise.abs(), |beds| beds.weigh(at, rise.abs()));
        self.shores.as_ref().map_or(gap, |shores| gap.max(shores.weigh(at, rise, limits.height)))
    }

    /// Whether anything but the ground's height counts along a chunk's side, as the next chunk finds too.
    pub fn has_details(&self, side: (IVec2, IVec2)) -> bool {
        self.snow.is_some()
            || self.zones.as_ref().is_some_and(|zones| zones.has_border(side))
            || self.is_strict(side)
    }

    /// Adds to `kept` the columns that are needed between two on a chunk's side.
    pub fn split_link(&self, from: IVec2, to: IVec2, limits: Limits, kept: &mut Vec<IVec2>) {
        let ends = [from, to, to];
        let count = (to - from).abs().max_element();
        let snow = self.snow.as_ref().map(|snow| snow.gaps(&self.heights, ends));
        let mut worst = (0.0, from);
        for steps in 1..count {
            let at = from + (to - from) / count * steps;
            let share = steps as f32 / count as f32;
            let [near, far, own] = [from, to, at].map(|column| self.heights.at(column));

            let gaps = [
                Some(self.weigh(at, near - own + (far - near) * share, limits)),
                snow.as_ref()
                    .map(|gaps| limits.as_height(gaps(at, Vec3::new(1.0 - share, share, 0.0)))),
                self.zones.as_ref().map(|zones| zones.gap(ends, at)),
            ];
            let gap = gaps.into_iter().flatten().fold(0.0, f32::max);
            if gap > worst.0 {
                worst = (gap, at);
            }
        }
        if let Some((shift, share)) = self.snow.as_ref().and_then(|snow| snow.link_shift(from, to))
            && count > 1
            && shift > worst.0
        {
            worst = (
                shift,
                from + (to - from) / count
                    * ((share * count as f32).round() as i32).clamp(1, count - 1),
            );
        }
        if worst.0 > limits.height {
            self.split_link(from, worst.1, limits, kept);
            kept.push(worst.1);
            self.split_link(worst.1, to, limits, kept);
        }
    }
}

/// A factor of just over 1, by which the column nearest to a place counts most.
#[inline]
fn nearness(at: IVec2, place: Vec2) -> f32 {
    1.0 + 0.01 / (1.0 + at.as_vec2().distance_squared(place))
}

impl Limits {
    #[inline]
    fn as_height(self, [gap, shift]: [f32; 2]) -> f32 {
        gap.max(shift * (self.height / self.edge))
    }
}
