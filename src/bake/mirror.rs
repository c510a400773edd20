//! `--mirror`: a pack's models with their snow, at the paths that they have in the pack.
//!
//! Each file is worked out from its level's model and its source, which is quick, and written only if it differs.

use super::{Mode, Options, Outcome, Report, Status};
use crate::export::paths::{self, list};
use crate::recipe::{Files, Input, model_files};
use crate::store::{Access, Disk, Folder, Found, MirrorFolder, discover_pack};
use crate::write::gltf::in_form_of;
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub struct Mirror {
    folder: PathBuf,
    /// By the name of its level, each model's file and its path in the pack.
    models: BTreeMap<String, (PathBuf, String)>,
}

/// What a bake made of a mirror.
#[derive(Default)]
pub struct Mirrored {
    /// The files that a dry run would write.
    pub planned: Vec<PathBuf>,
    /// The models that have no snow, and are as they were.
    pub copied: usize,
}

/// One path for a place, whether or not there is anything there yet.
fn identity(path: &Path) -> PathBuf {
    let mut whole = std::env::current_dir().unwrap_or_default();
    for part in path.components() {
        match part {
            std::path::Component::ParentDir => drop(whole.pop()),
            _ => whole = Disk::default().identity(&whole.join(part)),
        }
    }
    whole
}

impl Mirror {
    /// Also returns the pack's levels: one for each recipe, and one for each model that no recipe names.
    pub fn of(pack: &Path, folder: &Path, options: &Options) -> Result<(Self, Found)> {
        ensure!(
            pack.is_dir(),
            "--mirror needs a folder of models, and {} is none; name the pack's",
            pack.display()
        );
        let [root, own] = [pack, folder].map(identity);
        ensure!(
            own != identity(&options.out),
            "--mirror and -o are both {}; give each a folder",
            folder.display()
        );
        let over_pack = || {
            format!(
                "--mirror {} would write over the pack itself; name a new folder",
                folder.display()
            )
        };
        ensure!(!root.starts_with(&own), over_pack());
        let mut found = discover_pack(pack, &options.out);
        let mut models = BTreeMap::new();
        let mut makers = BTreeMap::<String, &Input>::new();
        let mut spare = BTreeSet::new();
        let is_recipe = |input: &Input| matches!(input, Input::Recipe(_));
        let (recipes, bare): (Vec<_>, Vec<_>) =
            found.inputs.iter().partition(|input| is_recipe(input));
        for input in recipes.into_iter().chain(bare) {
            let recipe = options.recipe(input, &Disk::default()).ok();
            let Some((file, name)) = recipe.and_then(|own| Some((own.model()?, own.name))) else {
                continue;
            };
            let place =
                identity(&file.with_file_name(".")).join(file.file_name().unwrap_or_default());
            ensure!(!place.starts_with(&own), over_pack());
            let Ok(path) = place.strip_prefix(&root) else { continue };
            let path = path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            if let Some(first) = makers.get(&path) {
                let [first, second] = [first, input].map(|own| own.path().display());
                ensure!(
                    !is_recipe(input),
                    "{first} and {second} both make {path} of the mirror; keep one in the pack"
                );
                spare.insert(input.clone());
            } else {
                makers.insert(path.clone(), input);
                models.insert(name, (file, path));
            }
        }
        found.inputs.retain(|input| !spare.contains(input));
        Ok((Self { folder: folder.into(), models }, found))
    }

    fn open(&self, options: &Options) -> Result<MirrorFolder> {
        let access = match options.mode {
            Mode::Bake => Access::Write,
            Mode::Force => Access::Force,
            Mode::Check | Mode::DryRun => Access::Check,
        };
        MirrorFolder::open(Folder::new(&self.folder), access)
    }

    /// Mirrors the models that were baked. What goes wrong with one is noted in its report.
    pub fn write(&self, options: &Options, outcomes: &mut [Outcome]) -> Result<Mirrored> {
        let mut folder = self.open(options)?;
        let disk = Disk::default();
        let inputs: BTreeSet<_> = outcomes
            .iter()
            .flat_map(|own| own.inputs.keys())
            .map(|path| disk.identity(path))
            .collect();
        let mut mirrored = Mirrored::default();
        for Outcome { report, .. } in
            outcomes.iter_mut().filter(|own| own.report.status != Status::Failed)
        {
            let Some((file, path)) = self.models.get(&report.name) else { continue };
            let level = Folder::new(options.out.join(&report.name));
            let mut put = || -> Result<Vec<String>> {
                let source = model_files(file, &disk.read(file)?, &disk)?;
                let stays = |relative: &str| paths::resolved(path, relative).is_some();
                let name = list::MODEL.path(&report.name);
                let is_snowy = level
                    .manifest()?
                    .is_some_and(|own| own.files.iter().any(|file| file.path == name));
                let own = match report.status {
                    Status::Planned => Vec::new(),
                    _ if is_snowy => in_form_of(&source, &level.read(&name)?, stays)?,
                    _ => {
                        mirrored.copied += 1;
                        source.file
                    }
                };
                let beside = source
                    .beside
                    .into_iter()
                    .filter_map(|(name, bytes)| Some((paths::resolved(path, &name)?, bytes)));
                let files =
                    Vec::from_iter(beside.chain([(path.clone(), own)]).collect::<BTreeMap<_, _>>());
                for place in files.iter().map(|(path, _)| self.folder.join(path)) {
                    ensure!(
                        !inputs.contains(&disk.identity(&place)),
                        "{} is part of the pack; name a new folder",
                        place.display()
                    );
                    mirrored.planned.extend((report.status == Status::Planned).then_some(place));
                }
                if report.status == Status::Planned {
                    Ok(Vec::new())
                } else {
                    folder.put(path, &files)
                }
            };
            match put().with_context(|| format!("cannot mirror {}", file.display())) {
                Err(error) => *report = Report::failed(&report.name, &error),
                Ok(changes) if changes.is_empty() => {}
                Ok(changes) if options.mode == Mode::Check => report.note_changes(&Vec::from_iter(
                    changes.iter().map(|path| self.folder.join(path).display().to_string()),
                )),
                Ok(_) => report.status = Status::Baked,
            }
        }
        mirrored.planned.sort();
        mirrored.planned.dedup();
        Ok(mirrored)
    }

    /// Removes the files of models that have left the pack, as [`super::prune`] does their levels.
    pub fn prune(&self, options: &Options) -> Result<Vec<PathBuf>> {
        let mut folder = self.open(options)?;
        let mut removed = Vec::new();
        for model in folder
            .models()
            .into_iter()
            .filter(|model| self.models.values().all(|own| own.1 != *model))
        {
            removed.extend(folder.put(&model, &[])?.iter().map(|path| self.folder.join(path)));
        }
        Ok(removed)
    }
}
