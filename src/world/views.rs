//! Finds where the views stand.

use crate::base::memo::Memo;
use crate::base::syntax::{Origin, nearest};
use crate::parts::mesh::{ColumnSurface, sounding};
use crate::scatter::{ScatterPlan, surfaces_under};
use crate::spec::{Spot, Standpoint, StructureSpec, View};
use crate::terrain::level::{Level, MeshSettings};
use anyhow::Result;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres from the ground to a standing player's eyes.
const EYE_HEIGHT: f64 = 1.7;

/// What views may look at by name.
pub struct Sights<'a> {
    pub level: &'a Level,
    /// The structures that a dry run leaves unbuilt.
    pub unbuilt: &'a [StructureSpec],
    pub scatter: Option<&'a ScatterPlan>,
}

impl Sights<'_> {
    /// The middle of the structure or water of this name, or else the first such marker, at the height of a face.
    fn find(&self, name: &str, key: &Origin, memo: &impl Memo) -> Result<DVec3> {
        let level = self.level;
        let ground = |own: &StructureSpec| {
            level
                .terrain
                .ground
                .iter()
                .filter(|_| own.on_ground)
                .map(|ground| f64::from(ground.top_at(own.position.xz())))
                .sum::<f64>()
        };
        let mut sights: Vec<_> =
            level.structures.iter().map(|own| (own.name.clone(), own.bounds.center())).collect();
        sights.extend(
            self.unbuilt
                .iter()
                .map(|own| (own.name.clone(), own.position + DVec3::Y * ground(own))),
        );
        sights.extend(level.waters.iter().map(|own| (own.name.clone(), own.middle)));
        if let Some(plan) = self.scatter.filter(|_| sights.iter().all(|own| own.0 != name)) {
            // The marker may lie beyond a region.
            let mut whole = level.clone();
            whole.mesh.chunks =
                MeshSettings::full(level.terrain.lattice.rect, level.mesh.chunk_cells).chunks;
            let scattered = plan.run(&whole, memo)?;
            let markers = scattered.markers().map(|(name, own)| {
                (name.into(), own.position - level.offset() + DVec3::Y * EYE_HEIGHT)
            });
            sights.extend(markers);
        }
        let found = sights.iter().find(|own| own.0 == name).map(|own| own.1);
        found.ok_or_else(|| {
            let hint = nearest(name, sights.iter().map(|own| &*own.0))
                .map_or("write a place as [x, z]".into(), |nearest| {
                    format!("the nearest is {nearest:?}")
                });
            key.error(format_args!(
                "is {name:?}, which is no structure, water or marker of the level; {hint}"
            ))
        })
    }

    pub fn place(
        &self,
        view: View<Standpoint>,
        memo: &impl Memo,
        warnings: &mut Vec<String>,
    ) -> Result<View> {
        let level = self.level;
        let View { name, fov, size, sun, cut, .. } = view;
        let [eye, target] = [&view.eye, &view.target].map(|Standpoint { spot, key }| match *spot {
            Spot::At { place, y } => Ok(point(place, y, key, level, warnings)),
            Spot::Named(ref name) => self.find(name, key, memo),
        });
        let (mut eye, target) = (eye?, target?);
        // A change to the level may bury an eye, and that is no reason to stop its bake.
        if let Some(floor) = floor_over(level, eye).filter(|_| cut.is_none_or(|cut| eye.y <= cut)) {
            warnings.push(format!(
            "{} is inside the solid or its snow, so the view is from the floor over it, at {floor:.2} m; `snowbake inspect RECIPE --at X,Z` lists the floors",
            view.eye.key.path
        ));
            eye.y = floor + EYE_HEIGHT;
        }
        if eye.distance(target) < 1e-6 {
            return Err(view.target.key.error("is where the eye is; move one of them"));
        }
        Ok(View { name, eye, target, fov, size, sun, cut })
    }
}

fn point(
    place: DVec2,
    y: Option<f64>,
    key: &Origin,
    level: &Level,
    warnings: &mut Vec<String>,
) -> DVec3 {
    let local = place - level.origin;
    let standing = || {
        let ground = surfaces_under(level, 1, |_| (place, f64::INFINITY))[0].map(|top| top.height);
        let built =
            level.structures.iter().filter_map(|structure| structure.surfaces(local).next());
        let top = built.map(|top| top.position.y.into()).chain(ground).reduce(f64::max);
        if top.is_none() {
            let cause = level.column_at(place).map_or_else(
                |error| error.to_string(),
                |_| "has nothing under it to stand on; move it".into(),
            );
            warnings.push(format!(
                "{} {cause}, or write [x, y, z]. It is put as high as the level's top",
                key.path
            ));
        }
        top.unwrap_or(level.terrain.bounds.max.y) + EYE_HEIGHT
    };
    DVec3::new(local.x, y.unwrap_or_else(standing), local.y)
}

/// The height of the surface over a point that is buried in each of the columns around it.
fn floor_over(level: &Level, p: DVec3) -> Option<f64> {
    level.column_at(level.origin + p.xz()).ok().filter(|_| p.y > level.terrain.floor)?;
    let top = |layer: &ColumnSurface| layer.height + f64::from(layer.snow);
    let floors = level.terrain.lattice.columns_around(p).map(|(column, _)| {
        let layers = sounding(level, column);
        layers.iter().rfind(|layer| top(layer) > p.y).filter(|layer| layer.is_floor).map(top)
    });
    floors.into_iter().try_fold(f64::MIN, |highest, floor| Some(highest.max(floor?)))
}
