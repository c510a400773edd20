use super::prelude::*;
use super::spawn::{collision, prop};
use crate::base::geometry::Fit;
use crate::base::syntax::nearest;
use crate::scatter::Spawn;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "fill_step")]
pub struct Keys {
    /// Module names in order. One name or bracketed run may end in `*`, and repeats: `post (panel post)*`.
    pattern: String,
    /// The modules, by name. Each point gets its module's name in the attribute `module`.
    modules: BTreeMap<String, ModuleKeys>,
    /// What their models collide as. Default: their own collision nodes, if they have any.
    collider: Option<BoolOr<Fit>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ModuleKeys {
    /// The metres that it takes up, along its X.
    size: NotNegative,
    /// Whether it is scaled to make the pattern fit. Default: true for the longest modules.
    stretch: Option<bool>,
    /// A glTF file to spawn, centred along its X.
    model: Option<PathOr<ModuleModelKeys>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ModuleModelKeys {
    /// A glTF file.
    #[serde(rename = "path")]
    _path: LabelPath,
}

#[derive(Clone, Copy)]
struct Module {
    name: f64,
    size: f64,
    /// Its size if it stretches, or else 0.
    give: f64,
    spawn: Option<Spawn>,
}

/// What comes before the repeated run, that run, and what comes after.
fn split(pattern: &str) -> Option<[&str; 3]> {
    let Some((head, after)) = pattern.split_once('*') else { return Some([pattern, "", ""]) };
    let (before, run) = match head.trim_end().strip_suffix(')') {
        Some(open) => open.split_once('(')?,
        None => head.trim_end().rsplit_once([' ', ',']).unwrap_or(("", head)),
    };
    Some([before, run, after])
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let longest = keys.modules.values().map(|module| module.size.0).fold(0.0, f64::max);
    let collision = collision(keys.collider, &at.key("collider"), scope)?;
    let mut modules = BTreeMap::new();
    for (name, module) in &keys.modules {
        let spawn = module
            .model
            .as_ref()
            .map(|_| prop(&at.key("modules").key(name).key("model"), false, collision, scope))
            .transpose()?;
        let size = module.size.0;
        let stretches = module.stretch.unwrap_or(module.size.0 == longest);
        modules.insert(
            name.as_str(),
            Module {
                name: scope.text(name),
                size,
                give: size * f64::from(stretches),
                spawn: spawn.map(|(spawn, _)| spawn),
            },
        );
    }
    let wrong = |message: String| at.key("pattern").error(message);
    let find = |name: &str| {
        let nearest = nearest(name, modules.keys().copied()).unwrap_or_default();
        modules.get(name).copied().ok_or_else(|| {
            wrong(format!("has {name:?}, which is not in `modules`; the nearest is {nearest:?}"))
        })
    };
    let names = |text: &str| {
        text.split([' ', ',']).filter(|name| !name.is_empty()).map(find).collect::<Result<Vec<_>>>()
    };
    let [before, run, after] =
        split(&keys.pattern).ok_or_else(|| wrong("has a `)` with no `(`".into()))?;
    let parts = Arc::new([names(before)?, names(run)?, names(after)?]);
    let total = |part: usize, of: fn(&Module) -> f64| parts[part].iter().map(of).sum::<f64>();
    let [head, step, tail] = [0, 1, 2].map(|part| total(part, |module| module.size));
    let gives = [0, 1, 2].map(|part| total(part, |module| module.give));
    let [first, each, last] = [0, 1, 2].map(|part| parts[part].len());
    if each > 0 && step == 0.0 {
        return Err(wrong("repeats modules that take up no room; give one a `size`".into()));
    }
    scope.most = scope.most * (first + each + last) as f64
        + if each > 0 { scope.length / step * each as f64 } else { 0.0 };

    let seed = scope.seed;
    let attribute = scope.target("module", Kind::String, at)?;
    dividing(move |point| {
        let whole = f64::from(point.size().x);
        let parts = parts.clone();
        let repeats = if each > 0 {
            ((whole - head - tail) / step)
                .round()
                .max(f64::from(first + last == 0 || whole > head + tail))
        } else {
            0.0
        };
        let used = head + repeats * step + tail;
        let give = gives[0] + repeats * gives[1] + gives[2];
        let gain = if give > 0.0 { ((whole - used) / give).max(-1.0) } else { 0.0 };
        let width = move |modules: &[Module]| {
            modules.iter().map(|module| module.size + module.give * gain).sum::<f64>()
        };
        let repeated = repeats * each as f64;
        (repeated + (first + last) as f64, move |point: &Point, n: usize| {
            let (part, index, runs) = match n.checked_sub(first) {
                None => (0, n, 0.0),
                Some(n) if n < repeated as usize => (1, n % each, (n / each) as f64),
                Some(n) => (2, n - repeated as usize, repeats),
            };
            let module = parts[part][index];
            let start = if part > 0 { width(&parts[0]) } else { 0.0 }
                + runs * width(&parts[1])
                + width(&parts[part][..index]);
            let mut piece = point.child(
                seed,
                n,
                Vec3::X * (start + (width(&[module]) - used - give * gain) / 2.0) as f32,
            );
            piece.bounds.x = module.size as f32;
            piece.scale.x = if module.give > 0.0 { 1.0 + gain as f32 } else { 1.0 };
            piece.spawn = module.spawn.unwrap_or(piece.spawn);
            attribute.set(&mut piece, DVec3::splat(module.name));
            piece
        })
    })
}
