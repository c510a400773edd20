//! Notices tiles of one map that were baked as levels of their own.

use super::heightmap::path_node;
use crate::base::syntax::{Cursor, Node, Value};
use crate::read::heights::Reading;
use crate::recipe::tiles::{File, MapSource, MapTile};
use crate::store::Disk;
use std::collections::BTreeMap;
use std::path::Path;

/// For each set of adjoining tiles among some bare heightmaps, how to bake it as one level.
pub fn advice<'a>(heightmaps: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let mut kinds = BTreeMap::<_, Vec<String>>::new();
    for path in heightmaps {
        let glob = path.with_file_name("*").with_extension(path.extension().unwrap_or_default());
        kinds.entry(glob.display().to_string()).or_default().push(path.display().to_string());
    }
    let mut advice = Vec::new();
    for (glob, paths) in kinds.into_iter().filter(|(_, paths)| paths.len() > 1) {
        let list = Value::List(paths.iter().map(|path| path_node(path)).collect());
        let is_placed = adjoin(&Node { value: list, ..path_node(&glob) });
        let mut numbered = BTreeMap::<_, usize>::new();
        paths.iter().for_each(|path| *numbered.entry(patterns(path)).or_default() += 1);
        let grids = numbered.into_iter().filter(|&(_, count)| count > 1 && !is_placed);
        let grids = grids
            .filter_map(|(both, _)| both.into_iter().find(|pattern| adjoin(&path_node(pattern))));
        advice.extend(is_placed.then_some(glob).into_iter().chain(grids).map(|path| {
            let recipe = serde_json::json!({ "heightmap": path });
            format!("{path} are adjoining tiles, and each was taken for a level; to make one level of them, bake a recipe that holds {recipe}")
        }));
    }
    advice
}

fn adjoin(names: &Node) -> bool {
    let decode = |file: File| file.samples(&Reading::default()).map(MapTile::of);
    let opened = MapSource::open(&Cursor::root(names), &Disk::default(), decode);
    opened.is_ok_and(|source| source.has_adjoining_tiles())
}

/// The path with the last one or two numbers of its name as `{x}` and `{y}`, in either order.
fn patterns(path: &str) -> [String; 2] {
    let stem = Path::new(path).file_stem().map_or(0, |stem| stem.len());
    let ending = Path::new(path).extension().map_or(0, |extension| extension.len() + 1);
    let start = path.len() - stem - ending;
    [["{y}", "{x}"], ["{x}", "{y}"]].map(|places| {
        let mut pattern = path.to_owned();
        let mut end = start + stem;
        for place in places {
            let Some(last) = path[start..end].rfind(|c: char| c.is_ascii_digit()) else { break };
            let after = start + last + 1;
            end = start + path[start..after].trim_end_matches(|c: char| c.is_ascii_digit()).len();
            pattern.replace_range(end..after, place);
        }
        pattern
    })
}
