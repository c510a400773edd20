//! Light at a smooth boundary. `normal` faces the ray, and `ratio` is the index of refraction ahead
//! over that behind.

use glam::Vec3;

/// The refracted direction and the share of light that is reflected instead, by Fresnel's equations
/// for unpolarised light. `None` is total internal reflection.
pub fn refract(direction: Vec3, normal: Vec3, ratio: f32) -> Option<(Vec3, f32)> {
    let incoming = (-direction.dot(normal)).clamp(1e-6, 1.0);
    let sine_squared = (1.0 - incoming * incoming) / (ratio * ratio);
    (sine_squared < 1.0).then(|| {
        let outgoing = (1.0 - sine_squared).sqrt();
        let across = (incoming - ratio * outgoing) / (incoming + ratio * outgoing);
        let along = (ratio * incoming - outgoing) / (ratio * incoming + outgoing);
        let onward = (direction + normal * incoming) / ratio - normal * outgoing;
        (onward.normalize(), (across * across + along * along) / 2.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn head_on_reflectance_follows_the_index() {
        for n in [1.0, 1.31, 1.5, 2.4] {
            for ratio in [n, 1.0 / n] {
                let (onward, reflected) = refract(-Vec3::Y, Vec3::Y, ratio).unwrap();
                let amplitude: f32 = (n - 1.0) / (n + 1.0);
                assert!(onward == -Vec3::Y && (reflected - amplitude * amplitude).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn rays_bend_by_snells_law_and_are_trapped_past_the_critical_angle() {
        let slanting = |sine: f32| Vec3::new(sine, -(1.0 - sine * sine).sqrt(), 0.0);
        assert!(refract(slanting(0.6), Vec3::Y, 1.5).unwrap().0.abs_diff_eq(slanting(0.4), 1e-6));
        assert!(
            refract(slanting(0.66), Vec3::Y, 1.0 / 1.5)
                .is_some_and(|(_, reflected)| reflected > 0.3)
        );
        assert_eq!(refract(slanting(0.67), Vec3::Y, 1.0 / 1.5), None);
    }
}
