use super::prelude::*;
use crate::scatter::probe::reprobe;

/// Each is `[x, z]`, on the surface, or `[x, y, z]`.
pub type Keys = Vec<Vec<Number>>;

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let point = |(n, parts): (usize, &Vec<Number>)| {
        let mut point = Point::new(DVec3::ZERO, scope.seed.with(n as i64));
        (point.position, point.is_grounded) = match parts[..] {
            [x, z] => (DVec3::new(x.0, 0.0, z.0), true),
            [x, y, z] => (vector([x, y, z]), false),
            _ => return Err(at.item(n).error("must be [x, z] or [x, y, z]")),
        };
        Ok(point)
    };
    let points: Vec<Point> = keys.iter().enumerate().map(point).collect::<Result<_>>()?;
    let outside = points.iter().enumerate().filter(|(_, point)| point.is_grounded);
    let mut outside = outside
        .filter_map(|(n, point)| Some((n, scope.level.column_at(point.position.xz()).err()?)));
    if let Some((first, fault)) = outside.next() {
        let more = match outside.count() {
            0 => "It is left out".into(),
            count => format!("It and {count} more like it are left out"),
        };
        scope.warn(format!("{} {fault}. {more}", at.item(first).path()));
    }
    scope.most += points.len() as f64;
    source(move |level| reprobe(level, points.clone()))
}
