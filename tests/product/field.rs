//! The pinned values of `SnowyField`.

use isomesh::Sdf;
use snowbake::{ColumnGrid, SnowyField};

struct Solid(fn([f32; 3]) -> f32);

impl Sdf for Solid {
    type Scalar = f32;

    fn sample(&self, p: [f32; 3]) -> f32 {
        self.0(p)
    }
}

/// Eight cells a side, centred on the origin.
fn grid(cell: f64, value: impl Fn(f64, f64) -> f64) -> ColumnGrid {
    let centre = |index: u8| (f64::from(index) - 3.5) * cell;
    let values = (0..64).map(|n| value(centre(n % 8), centre(n / 8)) as f32).collect();
    ColumnGrid::new([-4.0 * cell; 2], cell, [8, 8], values).unwrap()
}

fn even(base: fn([f32; 3]) -> f32, top: f64, depth: f64) -> SnowyField<Solid> {
    SnowyField::new(Solid(base), grid(1.0, |_, _| top), grid(1.0, |_, _| depth), 0.5).unwrap()
}

#[test]
fn snow_caps_a_sphere_without_carving_it() {
    let sphere = |[x, y, z]: [f32; 3]| (x * x + y * y + z * z).sqrt() - 2.0;
    let field = even(sphere, 2.0, 0.2);
    let at = |y| field.sample([0.0, y, 0.0]);
    assert!((at(2.1) + 0.1).abs() < 1e-6 && (at(2.3) - 0.1).abs() < 1e-6);
    assert_eq!(at(1.3), sphere([0.0, 1.3, 0.0]));
    assert!(at(2.199) < 0.0 && at(2.201) > 0.0);
}

#[test]
fn tops_lie_at_cell_centres() {
    let tops = grid(1.0, |x, z| (4.0 - x * x - z * z).max(0.0).sqrt());
    assert_eq!(tops.sample(0.0, 0.0), 3.5f32.sqrt());
    assert_eq!(grid(1.0, |x, z| x + 10.0 * z).sample(-9.0, 9.0), 31.5);
}

#[test]
fn tunnel_under_a_thick_roof_keeps_the_base_value() {
    let base = |[_, y, _]: [f32; 3]| (y - 10.0).max(1.0 - (y - 5.0).abs());
    let field = even(base, 10.0, 0.5);
    for y in (0..=200).map(|step| 4.0 + step as f32 * 0.01) {
        assert_eq!(field.sample([0.3, y, 0.7]).to_bits(), base([0.3, y, 0.7]).to_bits());
    }
    assert_eq!([9.0, 10.25, 10.75].map(|y| field.sample([0.0, y, 0.0])), [-1.0, -0.25, 0.25]);
    assert_eq!(field.gradient([0.0, 10.25, 0.0]), [0.0, 1.0, 0.0]);
}

#[test]
fn snow_does_not_bridge_a_cliff() {
    let base = Solid(|[x, y, _]| y - if x < 0.0 { 5.0 } else { 6.0 });
    let tops = grid(0.25, |x, _| if x < 0.0 { 5.0 } else { 6.0 });
    let field = SnowyField::new(base, tops, grid(0.25, |_, _| 0.3), 0.25).unwrap();
    let is_solid = |(x, y)| field.sample([x, y, 0.0]) < 0.0;
    assert_eq!([(-0.01, 5.1), (0.01, 6.2), (-0.6, 5.25)].map(is_solid), [true; 3]);
    assert_eq!([(-0.01, 5.4), (-0.6, 5.35)].map(is_solid), [false; 2]);
}

#[test]
fn bad_grids_are_errors() {
    assert!(ColumnGrid::new([0.0; 2], 1.0, [2, 2], vec![0.0; 3]).is_err());
    assert!(ColumnGrid::new([0.0; 2], 0.0, [1, 1], vec![0.0]).is_err());
    assert!(ColumnGrid::new([0.0; 2], 1.0, [1, 1], vec![f32::NAN]).is_err());
}
