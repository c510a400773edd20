//! The snow beside ploughed roads: a strip along each side, far finer than the lattice. It starts at the bed's edge,
//! and ends under the level's own snow, whose ragged edge it hides.

use super::kind::{Look, PartKind, Simplified};
use crate::base::geometry::{MaterialId, Mesh, Sheet, Vertex, within};
use crate::base::math::{lerp, noise, ramp};
use crate::parts::mesh::MeshSource;
use crate::terrain::field::{Clearance, upward};
use crate::terrain::snow::trail::{Mark, Station};
use crate::terrain::snow::{BANK_PROFILE, BANK_SETBACK, Bank, Plough, Snow, plough};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

pub const KIND: PartKind = PartKind {
    make,
    look: Look::Material,
    sheet: Some(Sheet::Loose),
    is_snow: true,
    is_floor: true,
    tag: Some("bank"),
};

/// The cells from a bed within which the level's own snow is not yet whole, if it is merged and if it is separate.
const VERGES: [f32; 2] = [3.5, 1.4];
/// Metres by which the strip's edges dive under.
const SINK: f32 = 0.04;
/// A mesh with a greater error than this many metres shows no banks.
const COARSEST: f64 = 4.0;
/// The widths of lumps in metres, each with the share of the hump's height that it adds or takes.
const LUMPS: [(f64, f32); 3] = [(4.3, 0.2), (1.4, 0.26), (0.62, 0.2)];
/// Rows between the hump and the strip's far edge.
const FLAT_ROWS: usize = 3;
const ROWS: usize = BANK_PROFILE.len() + FLAT_ROWS;

fn make(&mut Simplified { source, bound, is_close, .. }: &mut Simplified) -> Mesh {
    let mut mesh = Mesh::default();
    let Some(snow) = source.level.snow.as_ref().filter(|_| bound < COARSEST) else { return mesh };
    let corners = source.patch.lattice().corners(source.rect);
    let verge = f64::from(VERGES[0] + 1.0) * source.patch.lattice().cell;
    for stretch in
        snow.stretches.iter().filter(|own| own.reaches([corners[0] - verge, corners[1] + verge]))
    {
        let Some(plough) = stretch.mark.plough else { continue };
        let pieces = if is_close { 2 } else { 1 };
        for side in [0, 1] {
            let strip =
                Strip { source, snow, mark: stretch.mark, plough, side, bound: bound as f32 };
            let station = |piece: u8| {
                stretch.ends[0].towards(&stretch.ends[1], f64::from(piece) / f64::from(pieces))
            };
            let sections: Vec<_> = (0..=pieces)
                .map(|piece| strip.section(&station(piece)).map(|own| mesh.push(own)))
                .collect();
            for (pair, row) in
                sections.windows(2).flat_map(|pair| (1..ROWS).map(move |row| (pair, row)))
            {
                let [a, b, c, d] = [pair[0][row - 1], pair[1][row - 1], pair[1][row], pair[0][row]];
                let halves =
                    if side == 1 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] };
                // Inside a sharp bend, the strip folds back.
                let shows = |&half: &[u32; 3]| {
                    let [a, b, c] = mesh.corners(half);
                    (b - a).cross(c - a).y > 0.0
                        && half.iter().any(|&at| mesh.vertices[at as usize].snow > 0.0)
                };
                let shown: Vec<_> = halves.into_iter().filter(shows).collect();
                mesh.triangles.extend(shown);
            }
        }
    }
    within(mesh, source.corners()).cleaned()
}

/// One side of one stretch.
struct Strip<'a> {
    source: &'a MeshSource<'a>,
    snow: &'a Snow,
    mark: Mark,
    plough: Plough,
    /// 1 for the one that a station's `side` points to.
    side: usize,
    bound: f32,
}

impl Strip<'_> {
    /// The nearest place that the chunk's columns decide.
    fn known(&self, place: DVec2) -> DVec3 {
        let level = self.source.level;
        let lattice = &level.terrain.lattice;
        let [min, max] = lattice.corners(level.snow_reach(self.source.rect).clipped(lattice.rect));
        place.clamp(min, max).extend(0.0).xzy()
    }

    /// The vertices at a station, from the bed outwards.
    fn section(&self, station: &Station) -> [Vertex; ROWS] {
        let MeshSource { patch, blanket, level, .. } = *self.source;
        let lattice = patch.lattice();
        let outward = station.side * (2.0 * self.side as f64 - 1.0);
        let place = |distance: f32| {
            station.position.xz() + outward * (self.mark.half_width + f64::from(distance))
        };
        let fallen = plough::fallen(self.snow, &patch.solid, &patch.tops, self.known(place(0.0)));
        let bank = Bank::new(self.plough, self.mark.half_width, fallen, lattice.cell);
        let cell = lattice.spacing.max_element() as f32;
        let far = (VERGES[usize::from(blanket.is_some())] * cell + fallen).max(bank.width + 0.5);
        let own =
            |at| blanket.map_or(patch.snow[at].depth, |blanket| blanket.columns[at].thickness());
        let beyond = plough::on_ground(&patch.solid, &patch.tops, self.known(place(far)), own);
        let share = station.banks[self.side];

        let depth = |place: DVec2, distance: f32| {
            let p = self.known(place);
            // The bed of another cleared road cuts through it.
            let cells = level
                .terrain
                .ground
                .as_ref()
                .map_or(Clearance::REACH, |ground| ground.clearance_at(p.xz()));
            let inside = if cells < 0.95 * Clearance::REACH {
                distance.min(cells * cell + 0.2)
            } else {
                distance
            };
            let lumps = LUMPS.iter().map(|&(width, height)| {
                height
                    * noise::planar(
                        level.seed,
                        (0.8 * p.x + 0.6 * p.z) / width,
                        (0.6 * p.x - 0.8 * p.z) / width,
                    )
            });
            let bank = Bank {
                fallen: lerp(fallen, beyond, ramp(0.3 * bank.width, far, distance)),
                ..bank
            };
            let sunk = SINK + self.bound * ramp(lerp(bank.width, far, 0.7), far, distance);
            let depth =
                bank.depth(inside, share * (1.0 + lumps.sum::<f32>())) * ramp(0.0, 0.3, share);
            if inside <= 0.0 || distance >= far || depth < 0.01 { depth - sunk } else { depth }
        };
        std::array::from_fn(|row| {
            let distance = match BANK_PROFILE.get(row) {
                Some(point) => point.0 * bank.width,
                None if row + 1 == ROWS => far,
                None => {
                    lerp(bank.width, far, (row + 1 - BANK_PROFILE.len()) as f32 / FLAT_ROWS as f32)
                }
            };
            let here = place(distance);
            // The foot wanders, and never onto the bed.
            let wander = BANK_SETBACK
                * (1.0 + noise::planar(level.seed, here.x / 0.9, here.y / 0.9))
                * ramp(3.0, 0.0, row as f32);
            let here = here + outward * f64::from(wander * bank.width.min(2.0) / 2.0);
            let ground = patch.solid.ground_at(self.known(here));
            let step = 0.1 * bank.width;
            let rise = |way: DVec2, outwards: f32| {
                let at = |sign: f32| {
                    depth(
                        here + way * f64::from(sign * step),
                        (distance + sign * outwards * step).min(0.99 * far),
                    )
                };
                way.as_vec2() * ((at(1.0) - at(-1.0)) / (2.0 * step))
            };
            // Nothing stands where an edit has taken the ground away, or covered it.
            let is_ground = plough::on_ground(&patch.solid, &patch.tops, self.known(here), |_| 1.0);
            let snow = if is_ground > 0.9 { depth(here, distance) } else { -SINK };
            let position = Vec3::new(
                here.x as f32,
                ground.height.max(level.terrain.floor as f32) + snow,
                here.y as f32,
            );
            let normal = upward(ground.slope + rise(outward, 1.0) + rise(outward.perp(), 0.0));
            let vertex =
                Vertex { snow: snow.max(0.0), open: true, ..Vertex::plain(position, normal) };
            self.source.palette.coated(vertex, MaterialId::SNOW)
        })
    }
}
