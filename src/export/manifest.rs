//! `manifest.json`, and the figures that it shares with `--stats`.

use super::paths::water_node;
use crate::base::geometry::Audit;
use crate::base::math::Bounds;
use anyhow::{Result, ensure};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The format of recipes and of manifests that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// It holds no time, host or absolute path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub name: String,
    /// A hash of the inputs' contents, the resolved settings and the tool's source.
    pub digest: String,
    /// The files of the bake, sorted by path.
    pub files: Vec<FileEntry>,
    pub stats: Stats,
    pub chunks: Vec<ChunkEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub structures: Vec<StructureEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub water: Vec<WaterEntry>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heights: Option<HeightsEntry>,
    /// The materials of the pictures of weights, channel by channel.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weights: Vec<String>,
    /// For each piece of work, what the next bake needs to keep it. Only the same build can read these.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub keys: BTreeMap<String, String>,
}

/// How to read the pictures of heights. Lengths are in metres, along X and then Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeightsEntry {
    /// Black and white, in the pictures of the top and of the ground.
    pub range: [f64; 2],
    /// White, in the picture of snow.
    pub depth: f64,
    pub spacing: [f64; 2],
    /// Where the first pixel lies in the world.
    pub origin: [f64; 2],
    /// The pictures' width and height, in pixels.
    pub size: [usize; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StructureEntry {
    pub name: String,
    pub bounds: Extent,
    /// The triangles of detail level 0, those of its snow included.
    pub triangles: u64,
    pub lods: Vec<LodEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaterEntry {
    pub name: String,
    /// The height of its surface, in metres. A river has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<f64>,
    /// The square metres of all of it, in a region too.
    pub area: f64,
    pub lods: Vec<LodEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileEntry {
    pub path: String,
    pub bytes: u64,
    /// `blake3:` and 64 hexadecimal digits.
    pub hash: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChunkEntry {
    pub name: String,
    pub x: i32,
    pub z: i32,
    pub bounds: Extent,
    /// The triangles of detail level 0, whether or not it was written.
    pub triangles: u64,
    /// From detail level 0 upwards.
    pub lods: Vec<LodEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LodEntry {
    pub file: String,
    pub triangles: u64,
    /// Measured, in metres.
    pub max_error: f64,
}

/// A box in world space, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    /// The lowest X, Y and Z.
    pub min: [f64; 3],
    /// The highest X, Y and Z.
    pub max: [f64; 3],
}

impl Extent {
    pub(crate) fn of(bounds: &Bounds) -> Self {
        if bounds.is_empty() {
            Self::default()
        } else {
            Self { min: bounds.min.into(), max: bounds.max.into() }
        }
    }
}

/// What a bake made. Mesh figures are those of detail level 0, without props or collision.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Stats {
    /// Triangles in the mesh.
    pub triangles: u64,
    /// Vertices as stored: those on a seam count once for each side.
    pub vertices: u64,
    /// Chunks that hold triangles.
    pub chunks: u64,
    /// Holds the mesh.
    pub bounds: Extent,
    /// The greatest measured distance from the full-detail surface, in metres, less what a backdrop is allowed.
    pub max_error: f64,
    /// The bound that was kept: `mesh.max_error`, or what `mesh.max_triangles` raised it to.
    pub error_bound: f64,
    /// Open edges away from the level's rim, a region's edge and holes.
    pub cracks: u64,
    /// Edges of over two triangles, or of two that face opposite ways.
    pub non_manifold_edges: u64,
    /// Triangles of no area.
    pub degenerate_triangles: u64,
    /// The share of upward-facing surface, seen from above, that carries snow: 0 to 1.
    pub snow_coverage: f64,
    /// Scattered props and markers.
    pub instances: u64,
    /// Sprite frames, over all directions and clips.
    pub frames: u64,
    /// The size of all files but the manifest.
    pub bytes: u64,
    /// What looked wrong in the input.
    pub warnings: Vec<String>,
    /// The names in `model.snow.bare` that this model lacks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) unmatched: Vec<String>,
}

impl Manifest {
    /// `None` if it is damaged, or is some other program's.
    pub fn parse(bytes: &[u8]) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let version = serde_json::from_slice(bytes).map_or(0, |Versioned { version }| version);
        ensure!(
            version <= VERSION.into(),
            "is of version {version}, but this snowbake reads up to version {VERSION}; upgrade it, or bake into another folder"
        );
        Ok(serde_json::from_slice(bytes).ok())
    }

    /// Whether bytes start as a written manifest does, as far as they go.
    pub fn starts(bytes: &[u8]) -> bool {
        let head = format!("{{\n  \"version\": {VERSION},\n  \"name\": ");
        bytes.iter().zip(head.as_bytes()).all(|(found, expected)| found == expected)
    }

    /// The name of the node of each chunk, structure and body of water, with its detail levels.
    pub fn pieces(&self) -> impl Iterator<Item = (String, &[LodEntry])> {
        let chunks = self.chunks.iter().map(|own| (own.name.clone(), &own.lods[..]));
        let structures = self.structures.iter().map(|own| (own.name.clone(), &own.lods[..]));
        chunks
            .chain(structures)
            .chain(self.water.iter().map(|own| (water_node(&own.name), &own.lods[..])))
    }

    /// The size of all its files.
    pub fn bytes(&self) -> u64 {
        self.files.iter().fold(0, |sum, file| sum.saturating_add(file.bytes))
    }
}

pub fn hash_text(hasher: &blake3::Hasher) -> String {
    format!("blake3:{}", hasher.finalize())
}

impl FileEntry {
    pub fn of(path: &str, pieces: &[impl AsRef<[u8]>]) -> Self {
        let mut hasher = blake3::Hasher::new();
        for piece in pieces {
            hasher.update(piece.as_ref());
        }
        Self { path: path.into(), bytes: hasher.count(), hash: hash_text(&hasher) }
    }
}

impl Stats {
    /// Fills in the mesh's figures from the audits of its chunks and structures, which count from `origin`.
    pub(crate) fn set_mesh(&mut self, origin: DVec3, parts: impl IntoIterator<Item = Audit>) {
        let (structures, chunks): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| part.is_structure);
        let mut whole = Audit::default();
        self.chunks = chunks.into_iter().map(|chunk| whole.join(chunk)).count() as u64;
        let mut faults = whole.edge_faults();
        // The last digits depend on the order of the triangles.
        self.snow_coverage = (whole.snow_coverage() * 1e6).round() / 1e6;
        for mut structure in structures {
            let own = structure.edge_faults();
            faults.cracks += own.open;
            faults.non_manifold += own.non_manifold;
            whole.join(structure);
        }
        self.triangles = whole.triangles;
        self.vertices = whole.vertices;
        self.degenerate_triangles = whole.degenerate_triangles;
        self.cracks = faults.cracks;
        self.non_manifold_edges = faults.non_manifold;
        self.bounds = Extent::of(&whole.bounds.moved(origin));
    }
}
