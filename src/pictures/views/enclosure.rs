//! Finds an eye that is inside a prop or a structure, from where it would see only darkness.

use crate::base::geometry::Winding;
use crate::scatter::Spawn;
use crate::scene::Scene;
use crate::spec::View;
use glam::Vec3;

/// A warning for each such view.
pub fn enclosed_eyes(Scene { level, scattered, .. }: &Scene, views: &[View]) -> Vec<String> {
    let meshes: Vec<_> = scattered.props.iter().map(|prop| prop.model.pose(None).mesh).collect();
    let bounds: Vec<_> = meshes.iter().map(|mesh| mesh.bounds()).collect();
    let radii: Vec<_> =
        bounds.iter().map(|own| own.min.abs().max(own.max.abs()).length() as f32).collect();
    let enclosure = |eye: Vec3| {
        let built = level.structures.iter().find(|own| own.body.is_solid() && own.holds(eye));
        let mut instances = scattered
            .layers
            .iter()
            .flat_map(|layer| layer.instances.iter().map(move |own| (layer, own)));
        let prop = instances.find_map(|(layer, instance)| {
            let Spawn::Prop { prop, .. } = instance.spawn else { return None };
            let prop = usize::from(prop);
            let transform = instance.transform(level.offset(), instance.drop);
            let reach = radii[prop] * instance.scale.abs().max_element();
            (transform.w_axis.truncate().distance(eye) < reach).then_some(())?;
            let own = transform.inverse().transform_point3(eye);
            (bounds[prop].contains(own.as_dvec3())
                && Winding::new(meshes[prop].faces().collect()).is_inside(own))
            .then(|| format!("a prop of scatter.{}, {}", layer.name, scattered.props[prop].label))
        });
        built.map(|own| format!("structures.{}", own.name)).or(prop)
    };
    let warning = |view: &View| {
        let inside = enclosure(view.eye.as_vec3())
            .filter(|_| view.cut.is_none_or(|cut| view.eye.y <= cut))?;
        Some(format!(
            "views.{}.eye is inside {inside}, and sees little else; move one of them",
            view.name
        ))
    };
    views.iter().filter_map(warning).collect()
}
