use glam::{DVec3, Vec3};
use std::collections::{BTreeMap, BTreeSet};

/// All the triangles of a GLB file. Positions are as stored, relative to `origin`.
#[derive(Default)]
pub struct Glb {
    pub origin: DVec3,
    pub nodes: Vec<String>,
    pub positions: Vec<DVec3>,
    pub normals: Vec<Vec3>,
    pub snow: Vec<f32>,
    /// Of the primitives that have them.
    pub uvs: Vec<[f32; 2]>,
    /// `None` where a vertex takes its colour from a texture.
    pub colors: Vec<Option<Vec3>>,
    pub triangles: Vec<[usize; 3]>,
}

type Bits = [u64; 3];

fn bits(p: DVec3) -> Bits {
    (p + 0.0).to_array().map(f64::to_bits)
}

impl Glb {
    pub fn read(bytes: &[u8]) -> Self {
        Self::part(bytes, |_, _| true)
    }

    /// The primitives that are `wanted`, by the names of their node and their material.
    pub fn part(bytes: &[u8], wanted: impl Fn(&str, &str) -> bool) -> Self {
        let file = gltf::Gltf::from_slice(bytes).unwrap();
        let root = file.default_scene().unwrap().nodes().next().unwrap();
        let mut glb = Self {
            origin: Vec3::from(root.transform().decomposed().0).as_dvec3(),
            ..Self::default()
        };
        for node in root.children() {
            glb.nodes.push(node.name().unwrap().into());
            for primitive in node.mesh().unwrap().primitives() {
                if !wanted(node.name().unwrap(), primitive.material().name().unwrap_or_default()) {
                    continue;
                }
                let reader = primitive.reader(|_| file.blob.as_deref());
                let first = glb.positions.len();
                glb.positions
                    .extend(reader.read_positions().unwrap().map(|p| Vec3::from(p).as_dvec3()));
                glb.normals.extend(reader.read_normals().into_iter().flatten().map(Vec3::from));
                glb.uvs
                    .extend(reader.read_tex_coords(0).into_iter().flat_map(|uvs| uvs.into_f32()));
                glb.colors.extend(
                    reader
                        .read_colors(0)
                        .into_iter()
                        .flat_map(|colors| colors.into_rgb_f32())
                        .map(|c| Some(c.into())),
                );
                glb.colors.resize(glb.positions.len(), None);
                if let Some(snow) = primitive.get(&gltf::Semantic::Extras("SNOW".into())) {
                    glb.snow.extend(
                        gltf::accessor::Iter::<f32>::new(snow, |_| file.blob.as_deref()).unwrap(),
                    );
                }
                let indices: Vec<usize> = reader
                    .read_indices()
                    .unwrap()
                    .into_u32()
                    .map(|index| first + index as usize)
                    .collect();
                glb.triangles.extend(indices.as_chunks().0);
            }
        }
        glb
    }

    pub fn faces(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.positions[index]))
    }

    /// The edges of one triangle, welded by position. Panics on a non-manifold edge or a flat triangle.
    pub fn open_edges(&self) -> Vec<[DVec3; 2]> {
        let mut edges = BTreeSet::new();
        for [a, b, c] in self.faces() {
            assert!((b - a).cross(c - a).length() > 0.0, "no area at {a}");
            for (from, to) in [(a, b), (b, c), (c, a)] {
                assert!(
                    edges.insert([bits(from), bits(to)]),
                    "{from} to {to} is used twice one way"
                );
            }
        }
        let open = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
        open.map(|ends| ends.map(|end| DVec3::from_array(end.map(f64::from_bits)))).collect()
    }

    /// Panics unless the only open edges are on the sides of the bounds.
    pub fn assert_no_cracks(&self) {
        let min = self.positions.iter().copied().fold(DVec3::INFINITY, DVec3::min);
        let max = self.positions.iter().copied().fold(DVec3::NEG_INFINITY, DVec3::max);
        for [from, to] in self.open_edges() {
            let on = |side: DVec3| {
                [0, 2].iter().any(|&axis| from[axis] == side[axis] && to[axis] == side[axis])
            };
            assert!(on(min) || on(max), "a crack from {from} to {to}");
        }
    }

    pub fn assert_normals_agree(&self) {
        let mut seen = BTreeMap::new();
        for (&position, &normal) in self.positions.iter().zip(&self.normals) {
            assert_eq!(*seen.entry(bits(position)).or_insert(normal), normal, "at {position}");
        }
    }

    /// Positive if the triangles face outward.
    pub fn volume(&self) -> f64 {
        let apex = self.positions[0];
        self.faces().map(|[a, b, c]| (a - apex).dot((b - apex).cross(c - apex)) / 6.0).sum()
    }

    /// Of a watertight mesh: 2 for each piece, less 2 for each handle.
    pub fn euler_characteristic(&self) -> i64 {
        assert_eq!(self.open_edges(), Vec::<[DVec3; 2]>::new());
        let points: BTreeSet<Bits> = self.positions.iter().map(|&p| bits(p)).collect();
        points.len() as i64 - self.triangles.len() as i64 / 2
    }

    /// The highest surface over each column of a square lattice, row by row.
    pub fn tops(&self, [width, height]: [u32; 2], spacing: f64) -> Vec<f64> {
        let mut tops = vec![f64::NEG_INFINITY; (width * height) as usize];
        for corners in self.faces() {
            let [a, b, c] = corners.map(|p| p / DVec3::new(spacing, 1.0, spacing));
            let min = (a.min(b).min(c) - 1e-3).ceil();
            let max = (a.max(b).max(c) + 1e-3).floor();
            let area = |p: DVec3, q: DVec3, r: DVec3| (q - p).cross(r - p).y;
            for z in (min.z as u32..=max.z as u32).filter(|&z| z < height && area(a, b, c) > 0.0) {
                for x in (min.x as u32..=max.x as u32).filter(|&x| x < width) {
                    let p = DVec3::new(x.into(), 0.0, z.into());
                    let weights =
                        DVec3::new(area(p, b, c), area(a, p, c), area(a, b, p)) / area(a, b, c);
                    if weights.min_element() > -1e-3 {
                        let top = &mut tops[(z * width + x) as usize];
                        *top = top.max(weights.dot(DVec3::new(a.y, b.y, c.y)));
                    }
                }
            }
        }
        tops
    }
}
