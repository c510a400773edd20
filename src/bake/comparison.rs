//! Pictures of a baked model without its snow and with it.

use crate::base::geometry::Mesh;
use crate::base::geometry::model::{Model, Node};
use crate::base::raster::Raster;
use crate::export::paths::list;
use crate::pictures::render::TracedScene;
use crate::pictures::sprites::preview;
use crate::read::gltf::Asset;
use crate::spec::Sun;
use crate::store::Folder;
use crate::terrain::snow::cap::MATERIAL;
use anyhow::{Result, bail};

/// Pixels along a picture's longer side.
const SIDE: usize = 200;

/// `None` unless the level is a model that was written with its snow.
pub fn bare_and_snowy(folder: &Folder) -> Result<Option<[Raster<[u8; 3]>; 2]>> {
    let Some(manifest) = folder.manifest()?.filter(|own| own.pieces().next().is_none()) else {
        return Ok(None);
    };
    let path = list::MODEL.path(&manifest.name);
    if manifest.files.iter().all(|file| file.path != path) {
        return Ok(None);
    }
    let nothing = |_: &str| bail!("was not found");
    let mut model = Asset::open(&folder.read(&path)?, &nothing)?.model(Some(&nothing))?;
    model.take_colliders();
    let scene = |model: &Model| TracedScene::new(Mesh::default(), &[], model.pose(None));
    let snowy = scene(&model);
    let is_snow = |node: &&mut Node| {
        node.parent.is_some()
            && node.name.as_ref().is_some_and(|name| name.ends_with(&format!("_{MATERIAL}")))
    };
    model.nodes.iter_mut().filter(is_snow).for_each(|node| node.mesh = None);
    Ok(Some([&scene(&model), &snowy].map(|own| preview(own, &snowy, &Sun::DEFAULT, SIDE))))
}
