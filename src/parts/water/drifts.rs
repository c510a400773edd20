//! The film of snow on ice.

use super::site::WaterSite;
use crate::base::geometry::{Dressing, Mesh, Vertex};
use crate::terrain::patterns::films;
use glam::{Vec3, Vec3Swizzles};

/// Metres over the ice.
const LIFT: f32 = 0.025;

pub fn make(site: &WaterSite, sheet: &Mesh) -> Mesh {
    let Some(material) = site.level.material_of(Dressing::Drift) else { return Mesh::default() };
    let lattice = site.lattice();
    let lifted = |under: &Vertex| {
        let p = under.position;
        let cells = -site.columns[lattice.column_near(p.as_dvec3())].shore;
        let share =
            site.water().snow_at(site.level.seed, p.xz().as_dvec2(), cells, lattice.cell as f32)
                * site.winter(p);
        let lip = films::alpha(films::WHOLE * share);
        Vertex { lip, snow: LIFT, ..site.vertex(p + Vec3::Y * LIFT, under.normal, material) }
    };
    let all = Mesh::new(sheet.vertices.iter().map(lifted).collect(), Vec::new());
    let shows = |corners: &[u32; 3]| {
        corners.iter().any(|&at| all.vertices[at as usize].lip > Dressing::CUTOFF)
    };
    let mut film = all.select(sheet.triangles.iter().copied().filter(shows));
    site.unwrap(&mut film);
    film
}
