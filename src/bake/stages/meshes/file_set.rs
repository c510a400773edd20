//! Pieces that share a file for each variant: a whole level, or under `split` one chunk or one fixture.
//!
//! A chunk whose key is in the last bake's record of the set is copied from that bake's files.

use super::images::EncodedTile;
use crate::bake::needs;
use crate::bake::stages::repaint::UNREADABLE;
use crate::bake::stages::writer::Writer;
use crate::base::memo::{Key, Keyed};
use crate::export::paths::{self, MeshVariant, Output, list};
use crate::parts::maps::{Patchwork, Unwrap, textures};
use crate::parts::{BakedChunk, Fixture, Measured, Piece};
use crate::scene::SceneChunk;
use crate::store::Folder;
use crate::terrain::level::{Container, Level, PictureFormat, each_nearby};
use crate::write::gltf::{
    EncodedPiece, NodeNames, PrimitiveKind, TilingImages, Written, check_size, terrain_document,
};
use anyhow::{Context, Result};
use glam::IVec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

/// A set of more columns than this has its size estimated before it is baked, from so many of its chunks.
const LARGE_COLUMNS: usize = 8_000_000;
const SAMPLES: usize = 24;
/// Whenever a file has grown by this many bytes, there must be room for it to grow on.
const GROWTH: u64 = 128 << 20;

/// How every file of a level is written.
#[derive(Serialize)]
pub struct Format {
    /// Its [`Level::file_settings`].
    pub level: Level,
    pub tilings: TilingImages,
}

#[derive(Clone, Copy, Serialize)]
pub struct FileSet<'a> {
    pub format: &'a Keyed<Format>,
    pub chunks: &'a [SceneChunk<'a>],
    pub fixtures: &'a [Fixture],
    /// Of the colliders of the chunks' props, which their own keys leave out.
    props: Key,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PieceRecord {
    /// Only a chunk has one.
    key: Option<Key>,
    pub measured: Measured,
    /// The primitives of each variant.
    kinds: Vec<Vec<PrimitiveKind>>,
}

/// A piece's record, and its share of the file of each variant.
type Encoded = (PieceRecord, Vec<EncodedPiece>);

/// What the last bake wrote. It is empty if none of that can be copied.
#[derive(Default)]
struct Earlier<'a> {
    records: BTreeMap<Key, &'a PieceRecord>,
    /// One for each variant that has a file.
    files: Vec<Option<Written<'a>>>,
    folder: Option<&'a Folder>,
}

impl<'a> FileSet<'a> {
    pub fn new(
        format: &'a Keyed<Format>,
        chunks: &'a [SceneChunk<'a>],
        fixtures: &'a [Fixture],
    ) -> Self {
        let props = Key::of(&chunks.iter().map(|own| &own.props.colliders).collect::<Vec<_>>());
        Self { format, chunks, fixtures, props }
    }

    /// The index of its chunk, if that has files of its own.
    fn owner(&self) -> Option<IVec2> {
        self.chunks.first().filter(|_| self.format.level.mesh.split).map(|own| own.chunk.index)
    }

    /// The node of its fixture, if that has files of its own.
    fn own_node(&self) -> Option<String> {
        self.fixtures.first().filter(|_| self.chunks.is_empty()).map(list::node_of)
    }

    /// `node` is its [`Self::own_node`].
    fn files<'b>(&self, node: Option<&'b str>, variant: MeshVariant) -> Vec<Output<'b>> {
        let level = &self.format.level;
        node.map_or_else(
            || list::mesh_files(level, self.owner(), variant),
            |node| list::fixture_files(level, node, variant),
        )
    }

    fn path(&self, variant: MeshVariant) -> String {
        self.files(self.own_node().as_deref(), variant)[0].path(&self.format.level.name)
    }

    fn variants(&self) -> impl Iterator<Item = MeshVariant> {
        list::variants(&self.format.level).filter(|_| self.format.level.mesh.written)
    }

    /// Returns a record for each chunk, and then for each fixture.
    pub fn write(self, out: &Writer) -> Result<Vec<PieceRecord>> {
        let keys: BTreeSet<_> = self.chunks.iter().map(|own| Some(own.key)).collect();
        let found = out.earlier(|records: &Vec<PieceRecord>| {
            records.iter().any(|own| keys.contains(&own.key))
        });
        let read = |(_, folder): &(_, &Folder)| -> Vec<_> {
            self.variants().map(|own| folder.read(&self.path(own)).ok()).collect()
        };
        let bytes = found.as_ref().map(read).unwrap_or_default();
        let earlier = match &found {
            Some((records, folder)) => Earlier {
                records: records.iter().filter_map(|own| Some((own.key?, own))).collect(),
                files: bytes.par_iter().map(|bytes| self.open(bytes.as_ref()?, folder)).collect(),
                folder: Some(folder),
            },
            None => self.refuse_what_cannot_fit().map(|()| Earlier::default())?,
        };

        let size = AtomicU64::new(0);
        let mut pieces = Vec::new();
        let mut tiles = BTreeMap::new();
        for group in self.chunks.chunk_by(|a, b| a.tile == b.tile) {
            let (own, tile) = self.encode_tile(group, &earlier, &size, out)?;
            pieces.extend(own);
            tiles.extend(tile.map(|tile| (group[0].tile.number, tile)));
        }
        drop(earlier);
        drop(bytes);
        for fixture in self.fixtures {
            let piece = fixture.piece(&self.format.level);
            let names = NodeNames::of_fixture(&list::node_of(fixture));
            pieces.push(self.encode(&piece, piece.measure(|_| false), &names, None));
        }
        self.put(&pieces, &tiles, out)?;
        Ok(pieces.into_iter().map(|(record, _)| record).collect())
    }

    fn open<'b>(&self, bytes: &'b [u8], folder: &Folder) -> Option<Written<'b>> {
        Written::open(bytes, &|name| self.beside(name, folder)).ok()
    }

    fn beside(&self, name: &str, folder: &Folder) -> Result<Vec<u8>> {
        folder.read(&paths::beside(&self.path(MeshVariant::Lod(0)), name))
    }

    /// Encodes or copies the chunks that share one tile of textures, and that tile if they use it.
    fn encode_tile(
        &self,
        group: &[SceneChunk],
        earlier: &Earlier,
        size: &AtomicU64,
        out: &Writer,
    ) -> Result<(Vec<Encoded>, Option<EncodedTile>)> {
        let level = &self.format.level;
        let tile = group[0].tile;
        let textures = list::textures(level, self.owner(), tile.number, tile.count);
        let standing = group.iter().filter(|own| earlier.records.contains_key(&own.key)).count();
        // A JPEG has lost some of its pixels, so it cannot be painted over.
        let is_lossless = level.mesh.textures.is_some_and(|own| own.format == PictureFormat::Png);
        let folder =
            earlier.folder.filter(|_| standing == group.len() || (standing > 0 && is_lossless));
        let old = folder.and_then(|folder| {
            EncodedTile::copied(level, &textures, &earlier.files, &|name| self.beside(name, folder))
        });
        let can_copy = textures.is_empty() || old.is_some();
        let pictures = textures::unpainted(level, tile.rect);
        let encode = |own: &SceneChunk| {
            let mut encoded = match earlier.records.get(&own.key).filter(|_| can_copy) {
                Some(record) => self.copy(own, record, earlier).context(UNREADABLE)?,
                None => self.bake(own, &pictures).inspect(|_| out.timer.step())?,
            };
            // Collision is the last variant, and props have colliders only if there is one.
            encoded.1.last_mut().into_iter().for_each(|last| last.props = own.colliders());
            self.grow(size, encoded.1.first().map_or(0, EncodedPiece::bytes)).map(|()| encoded)
        };
        let pieces = each_nearby(group, |own| own.chunk, encode)?;
        let is_used =
            pieces.iter().flat_map(|(_, variants)| variants).any(EncodedPiece::is_textured);
        let tile = match old {
            _ if !is_used => None,
            Some(old) if standing == group.len() => Some(old),
            old => Some(EncodedTile::painted(level, &textures, &pictures, old)?),
        };
        self.grow(size, tile.as_ref().map_or(0, EncodedTile::bytes))?;
        Ok((pieces, tile))
    }

    fn bake(&self, own: &SceneChunk, pictures: &Patchwork) -> Result<Encoded> {
        let BakedChunk { piece, measured, textures, .. } = own.bake()?;
        pictures.paint(textures);
        let tile =
            Unwrap::of_tile(&self.format.level, own.tile.rect).map(|at| (own.tile.number, at));
        let (record, variants) =
            self.encode(&piece, measured, &NodeNames::of_chunk(own.chunk.index), tile);
        Ok((PieceRecord { key: Some(own.key), ..record }, variants))
    }

    fn encode(
        &self,
        piece: &Piece,
        mut measured: Measured,
        names: &NodeNames,
        tile: Option<(usize, Unwrap)>,
    ) -> Encoded {
        let encode = |variant| EncodedPiece::new(&self.format.level, piece, names, variant, tile);
        let variants: Vec<_> = self.variants().map(encode).collect();
        measured.summary.vertices =
            variants.first().map_or(measured.summary.vertices, EncodedPiece::vertices);
        let kinds = variants.iter().map(EncodedPiece::kinds).collect();
        (PieceRecord { key: None, measured, kinds }, variants)
    }

    fn copy(&self, own: &SceneChunk, record: &PieceRecord, earlier: &Earlier) -> Option<Encoded> {
        let names = NodeNames::of_chunk(own.chunk.index);
        if !own.props.colliders.is_empty() && !record.kinds[0].is_empty() {
            own.find_gaps(|| {
                earlier.files[0]
                    .as_ref()
                    .and_then(|file| file.floors(&names, &record.kinds[0]))
                    .context(UNREADABLE)
            })
            .ok()?;
        }
        let variants = self.variants().zip(&earlier.files).zip(&record.kinds);
        let copies = variants.map(|((variant, file), kinds)| match file {
            Some(file) => file.chunk(&names, variant, kinds),
            None => kinds.is_empty().then(|| EncodedPiece::named(&names)),
        });
        Some((record.clone(), copies.collect::<Option<_>>()?))
    }

    fn put(
        &self,
        pieces: &[Encoded],
        tiles: &BTreeMap<usize, EncodedTile>,
        out: &Writer,
    ) -> Result<()> {
        let Format { level, tilings } = &**self.format;
        let embedded = level.mesh.container == Container::Glb;
        let variants: Vec<_> = self.variants().enumerate().collect();
        variants.into_par_iter().try_for_each(|(number, variant)| {
            let pieces: Vec<_> =
                pieces.iter().map(|(_, own)| &own[number]).filter(|own| !own.is_empty()).collect();
            if pieces.is_empty() {
                return Ok(());
            }
            let textures = tiles
                .iter()
                .filter_map(|(&number, tile)| Some((number, tile.of_variant(variant, embedded)?)));
            let document = terrain_document(level, &pieces, &textures.collect(), tilings)?;
            let node = self.own_node();
            let files = self.files(node.as_deref(), variant);
            if let [file, buffer] = files[..] {
                let (json, binary) =
                    document.into_gltf(paths::file_name(&buffer.path(&level.name)))?;
                out.put(file, &json)?;
                return out.put_pieces(buffer, &binary);
            }
            let unwritable = || format!("cannot write {}", self.path(variant));
            out.put_pieces(files[0], &document.into_glb().with_context(unwritable)?)
        })?;
        let mut loose = tiles.values().filter(|_| !embedded).flat_map(|tile| &tile.images);
        loose.try_for_each(|(output, image)| out.put(*output, &image.bytes))
    }

    /// Measures props against the chunks that were not baked, whose meshes are in the folder's file.
    pub fn find_gaps(&self, records: &[PieceRecord], folder: &Folder) -> Result<()> {
        let chunks = self.chunks.iter().zip(records);
        let chunks: Vec<_> = chunks
            .filter(|(own, record)| own.lacks_gaps() && !record.kinds[0].is_empty())
            .collect();
        if chunks.is_empty() {
            return Ok(());
        }
        let bytes = folder.read(&self.path(MeshVariant::Lod(0)))?;
        let file = self.open(&bytes, folder).context(UNREADABLE)?;
        chunks.par_iter().try_for_each(|(own, record)| {
            own.find_gaps(|| {
                file.floors(&NodeNames::of_chunk(own.chunk.index), &record.kinds[0])
                    .context(UNREADABLE)
            })
        })
    }

    /// Adds to the `size` of the file of LOD 0, unless it cannot be that large.
    fn grow(&self, size: &AtomicU64, bytes: u64) -> Result<()> {
        let total = size.fetch_add(bytes, Ordering::Relaxed) + bytes;
        if total / GROWTH != (total - bytes) / GROWTH {
            needs::check_file(2 * GROWTH * self.variants().count() as u64)?;
        }
        check_size(total)
    }

    /// Refuses a file that a sample of its chunks shows to be too large, before it fills the memory.
    fn refuse_what_cannot_fit(&self) -> Result<()> {
        let columns: usize =
            self.chunks.iter().map(|own| own.chunk.rect.width() * own.chunk.rect.height()).sum();
        if columns < LARGE_COLUMNS || self.chunks.len() < 8 * SAMPLES {
            return Ok(());
        }
        // Chosen at random, so that they do not line up.
        let sample = (0..SAMPLES as i64).into_par_iter().map(|number| {
            let own = &self.chunks
                [self.format.level.seed.with(number).bits() as usize % self.chunks.len()];
            self.bake(own, &Patchwork::default()).map(|(_, variants)| variants[0].bytes())
        });
        let estimate = sample.sum::<Result<u64>>()? / SAMPLES as u64 * self.chunks.len() as u64;
        // One that may just fit is tried.
        check_size(estimate - estimate / 4)?;
        needs::check_file(estimate - estimate / 4)
    }
}
