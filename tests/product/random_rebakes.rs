//! Random levels with many features, changed at random: each rebake gives the bytes of a bake from nothing.
//!
//! A level is a long, narrow valley, so that most chunks are out of reach of a change at one end. Half of
//! the changes aim at what reaches far all the same: the lowest and highest point, a lake's bank and the
//! deepest snow.

use crate::support::{Dice, Project, hills, slabs};
use serde_json::{Value, json};

const SIZE: [u32; 2] = [145, 17];
const CHANGES: usize = 3;

struct RandomLevel {
    project: Project,
    dice: Dice,
    recipe: Value,
    /// The X of each dent in the heightmap's middle row, and the gray that it has there.
    dents: Vec<(f64, f64)>,
}

impl RandomLevel {
    fn new(seed: u64) -> Self {
        let recipe = json!({
            "heightmap": { "path": "h.png", "range": [0, 40] },
            "materials": { "tar": { "color": "#202020" } },
            "volume": [],
            "mesh": { "chunk_cells": 16 },
            "maps": false,
            "sprites": false,
        });
        let mut level =
            Self { project: Project::new(), dice: Dice::new(seed), recipe, dents: Vec::new() };
        level.project.write("hut.gltf", slabs(&[("walls", [0.0, 1.0, 0.0], [2.0; 3])]).to_string());
        level.project.gray("spots.png", [9, 3], |x, z| hills(40.0 * x, 40.0 * z));
        level.write_heights();
        level.write_snow_map(0.3);
        for (odds, feature) in FEATURES {
            if level.dice.one_in(odds) {
                feature(&mut level);
            }
        }
        level
    }

    /// A valley whose floor is about 16 m up, and whose banks rise to over 20 m all round.
    fn write_heights(&self) {
        let height = |x: f64, z: f64| {
            let inset = x.min(144.0 - x).min(z).min(16.0 - z);
            let dent = self.dents.iter().rfind(|(at, _)| libm::hypot(x - at, z - 8.0) < 2.5);
            dent.map_or(0.36 + 0.08 * hills(x, z) + 0.04 * (5.0 - inset).max(0.0), |dent| dent.1)
        };
        self.project.gray("h.png", SIZE, height);
        let mut sources = String::new();
        for west in [0, 68] {
            self.project
                .gray(&format!("h{west}.png"), [77, 17], |x, z| height(x + f64::from(west), z));
            sources += &format!(
                r#"<SimpleSource><SourceFilename relativeToVRT="1">h{west}.png</SourceFilename>
                <SrcRect xOff="0" yOff="0" xSize="77" ySize="17"/><DstRect xOff="{west}" yOff="0" xSize="77" ySize="17"/></SimpleSource>"#
            );
        }
        let band = format!("<VRTRasterBand>{sources}</VRTRasterBand>");
        self.project.write(
            "h.vrt",
            format!(r#"<VRTDataset rasterXSize="145" rasterYSize="17">{band}</VRTDataset>"#),
        );
    }

    fn write_snow_map(&self, peak: f64) {
        self.project.gray("s.png", [19, 3], |x, _| if x == 18.0 { peak } else { 0.1 + x / 90.0 });
    }

    fn dent(&mut self, x: f64, gray: f64) {
        self.dents.push((x, gray));
        self.write_heights();
    }

    fn edit(&mut self, edit: Value) {
        self.recipe["volume"].as_array_mut().unwrap().push(edit);
    }

    fn place(&mut self, y: i32) -> Value {
        json!([4 + self.dice.under(137), y, 4 + self.dice.under(9)])
    }

    fn lake(&mut self) {
        self.recipe["materials"]["ice"] = json!({ "snow": 0 });
        let size = [140, 4, 12];
        self.edit(
            json!({ "add": { "box": { "size": size } }, "at": [72, 16, 8], "material": "ice" }),
        );
    }

    fn water(&mut self) {
        let lake = json!({ "lake": { "at": [60, 8], "level": 17.6 + 0.25 * self.dice.under(3) as f64 }, "frozen": self.dice.one_in(2) });
        let river = json!({ "river": { "points": [[6, 2], [40 + self.dice.under(40), 3], [100, 1]], "width": 2 }, "frozen": false });
        self.recipe["water"] = self.dice.pick([json!({ "tarn": lake }), json!({ "beck": river })]);
    }

    fn play(&mut self) {
        let west = 10 + self.dice.under(40);
        self.recipe["play_area"] = json!({ "min": [west, 2], "max": [west + 30, 14] });
        self.recipe["mesh"]["collision"] =
            json!({ "by_material": self.dice.one_in(2), "snow": self.dice.pick([0.4, 1.0]) });
    }

    /// Takes off the west end, and leaves a wall that runs down to the bottom of the level.
    fn wall(&mut self) {
        self.edit(json!({ "subtract": { "plane": { "normal": [1, 0, 0] } }, "at": [9.3, 0, 0] }));
    }

    fn shape(&mut self) {
        let shape = self.dice.pick([
            json!({ "sphere": { "radius": 3 } }),
            json!({ "box": { "size": [5, 7, 4] } }),
            json!({ "tube": { "points": [[-20, 0, 0], [0, -1, 1], [25, 0, 0]], "radius": 2 } }),
        ]);
        let operation = self.dice.pick(["add", "subtract", "subtract", "paint"]);
        let y = self.dice.pick([-30, -2, 0, 2, 30]);
        let mut edit = json!({ operation: shape, "at": self.place(y), "on_ground": true });
        edit["material"] = self.dice.pick(["rock", "ice", "tar"]).into();
        if operation != "paint" && self.dice.one_in(3) {
            edit["blend"] = 1.5.into();
        }
        self.edit(edit);
    }

    fn tiles(&mut self) {
        self.recipe["heightmap"]["path"] = "h.vrt".into();
    }

    fn holes(&mut self) {
        self.recipe["heightmap"]["nodata"] = 0.into();
        self.recipe["heightmap"]["voids"] = "hole".into();
        let x = self.dice.under(144) as f64;
        self.dent(x, 0.0);
    }

    fn snow(&mut self) {
        let surface = self.dice.pick(["merged", "separate"]);
        let depth = self.dice.pick([0.3, 1.5]);
        let mut snow = json!({ "depth": depth, "surface": surface });
        let keys = [
            ("path", json!("s.png")),
            ("shed", json!([30, 50])),
            ("wind", json!({ "from": "w" })),
            ("slide", json!(35)),
            ("settle", json!(3)),
            ("melt", json!({ "amount": 0.05 })),
            ("icicles", json!(true)),
        ];
        for (key, value) in keys.into_iter().filter(|_| self.dice.one_in(3)) {
            snow[key] = value;
        }
        self.recipe["snow"] = snow;
    }

    fn look(&mut self) {
        let (section, key, value) = self.dice.pick([
            ("heightmap", "colormap", json!("spots.png")),
            ("heightmap", "splat", json!({ "path": "spots.png", "materials": ["tar"] })),
            ("heightmap", "splat", json!({ "path": "spots.png", "materials": ["ice"] })),
            (
                "heightmap",
                "splat",
                json!({ "material": "tar", "where": "slope > 20 || noise(9) > 0.7" }),
            ),
            ("heightmap", "splat", json!([{ "material": "ice", "where": "height < 16" }])),
            ("materials", "rock", json!({ "texture": { "color": "spots.png" } })),
            ("materials", "ground", json!({ "color": "#405020" })),
            ("materials", "snow", json!({ "color": "#d0d8ff", "roughness": 0.5 })),
            ("materials", "tar", json!({ "color": "#303040", "snow": 0.2 })),
        ]);
        self.recipe[section][key] = value;
    }

    fn road(&mut self) {
        let x = self.dice.under(120);
        let points = json!([[x, 7], [x + 20, 6 + self.dice.under(4)]]);
        let road = json!({ "points": points, "material": "tar", "max_slope": 70, "cleared": self.dice.one_in(2), "route": self.dice.one_in(3) });
        let branch = json!({ "points": [[x + 10, 7], [x + 16, 12]], "width": 2, "max_slope": 80 });
        self.recipe["roads"] = self.dice.pick([json!([road]), json!([road, branch])]);
        self.recipe["materials"]["tar"]["snow"] = self.dice.pick([0, 1]).into();
    }

    fn tracks(&mut self) {
        let points = json!([[self.dice.under(60), 3], [70, 9], [130, 3 + self.dice.under(9)]]);
        self.recipe["tracks"] =
            json!([{ "kind": self.dice.pick(["foot", "tyre"]), "points": points }]);
    }

    fn cliffs(&mut self) {
        self.recipe["heightmap"]["cliffs"] =
            json!({ "slope": [10, 30], "bed": [0.8, self.dice.pick([1.5, 3.0])] });
    }

    fn structure(&mut self) {
        let mut structure = self.dice.pick([
            json!({ "volume": [{ "add": { "box": { "size": [2, 4, 2] } } }], "cell_size": 0.5 }),
            json!({ "model": "hut.gltf" }),
        ]);
        let y = self.dice.pick([0, 1]);
        structure["at"] = self.place(y);
        structure["on_ground"] = true.into();
        structure["face"] = self.dice.pick([0, 30]).into();
        structure["pad"] = self.dice.pick([Value::Null, json!({ "material": "tar" })]);
        let half = json!({ "min": [0, -9, -9], "max": [9, 9, 9] });
        let snow = json!({ "depth": 0.3, "bare": [half], "tile": self.dice.one_in(2), "style": self.dice.pick(["smooth", "flat"]) });
        structure["snow"] = self.dice.pick([json!(false), json!(0.5), snow]);
        self.recipe["structures"]["hut"] = structure;
    }

    /// A deck that shelters the hut, if that stands near, and that the weather passes under.
    fn roof(&mut self) {
        let deck = json!([{ "add": { "box": { "size": [30, 1, 6] } } }]);
        let at = self.place(23);
        self.recipe["structures"]["roof"] =
            json!({ "volume": deck, "cell_size": 0.5, "at": at, "snow": false });
    }

    fn scatter(&mut self) {
        let per_m2 = self.dice.pick([0.004, 0.01]);
        let surface = json!({ "surface": { "per_m2": per_m2, "on": ["ground", "built"] } });
        let spawn = json!({ "spawn": { "models": ["hut.gltf"], "snow": self.dice.pick([json!(false), json!({ "depth": 0.4, "style": "flat" })]), "collider": self.dice.pick([Value::Null, json!("hull")]) } });
        // The posts read the huts, a parameter and a picture, and come after any signs in the lists of names.
        self.recipe["params"] = json!({ "least": self.dice.pick([20, 60]) });
        let posts = json!([
            { "layer": "huts" },
            { "mask": { "path": "s.png" } },
            { "set": { "kind": "'post'", "share": "density" } },
            { "filter": "position.x > $least" },
        ]);
        self.recipe["scatter"] = json!({ "huts": [surface, spawn], "posts": posts });
        if self.dice.one_in(2) {
            self.recipe["scatter"]["a_signs"] = json!([surface, { "set": { "text": "'sign'" } }]);
        }
        if !self.dice.one_in(3) {
            let script = format!(
                r#"fn generate(cell) {{
                    let p = #{{ x: cell.min.x + random(0, 8), z: cell.min.z + random(0, 8) }};
                    p.label = `${{near(p, "huts", {}).len()}} huts on ${{surface(p.x, p.z)?.material}}`;
                    [p]
                }}"#,
                3 + self.dice.under(9)
            );
            self.project.write("labels.rhai", script);
            self.recipe["scatter"]["labels"] = json!([{ "script": { "path": "labels.rhai", "cell": 8, "reach": 12 } }, { "filter": "label != '0 huts on tar'" }]);
        }
    }

    fn mesh(&mut self) {
        let mut mesh = json!({ "chunk_cells": self.dice.pick([16, 24]), "max_error": self.dice.pick([0.1, 0.2]) });
        let extent = [("region", json!([30, 0, 120, 16])), ("max_triangles", json!(20_000))];
        let keys = [
            ("split", json!(true)),
            ("closed", json!(true)),
            ("lods", json!(2)),
            ("collision", json!(true)),
            ("compress", json!(true)),
            ("format", json!("gltf")),
            ("textures", self.dice.pick([json!(false), json!({ "format": "jpeg" })])),
            self.dice.pick(extent),
        ];
        for (key, value) in keys.into_iter().filter(|_| self.dice.one_in(4)) {
            mesh[key] = value;
        }
        let is_for_godot = mesh["compress"].is_null() && self.dice.one_in(4);
        self.recipe["engines"] = if is_for_godot { json!(["godot"]) } else { json!([]) };
        self.recipe["mesh"] = mesh;
    }

    fn maps(&mut self) {
        self.recipe["maps"] = self.dice.pick([
            json!(true),
            json!({ "size": 40 }),
            json!({ "size": [33, 33], "heights": "raw" }),
            json!({ "heights": "png", "weights": true }),
        ]);
    }

    /// The larger sprites are fine enough to be drawn from the bake's own meshes.
    fn sprites(&mut self) {
        let size = self.dice.pick([[12, 12], [100, 8]]);
        self.recipe["sprites"] = json!({ "size": size, "directions": 1, "preview": false, "pixel": self.dice.one_in(2) });
        if self.dice.one_in(4) {
            self.recipe["sprites"]["size"] = Value::Null;
            self.recipe["sprites"]["isometric"] = json!({ "width": 16, "size": 100 });
        }
    }

    fn view(&mut self) {
        let eye = [10 + self.dice.under(60), 8];
        let name = self.dice.pick(["u", "v"]);
        self.recipe["views"][name] = json!({ "eye": eye, "target": [130, 8], "size": [12, 8] });
    }

    fn change(&mut self) {
        let amount = self.dice.under(10) as f64;
        match self.dice.under(12) {
            0 | 1 => self.dent(136.0, 0.02 + amount / 40.0),
            2 => self.dent(136.0, 0.7 + amount / 40.0),
            3 | 4 => self.dent(142.0, 0.4),
            5 => self.write_snow_map(0.1 + amount / 10.0),
            6 => drop(self.recipe["volume"].as_array_mut().unwrap().pop()),
            _ => self.dice.pick(FEATURES).1(self),
        }
    }

    /// Returns how many chunks were kept.
    fn rebake(&self, seed: u64) -> u64 {
        let stats = self.project.bake(&self.recipe);
        drop(std::fs::remove_dir_all(self.project.path("clean")));
        self.project.succeed(&["bake", "level.bake.json", "-o", "clean", "--jobs", "1"]);
        let differing = self.project.differences("baked", "clean");
        // The settings of Godot's importer are the user's once they are written, and so they stay.
        let differing: Vec<_> =
            differing.iter().filter(|path| !path.ends_with(".import")).collect();
        assert!(differing.is_empty(), "seed {seed}: {differing:?} after {}", self.recipe);
        stats["kept_chunks"].as_u64().filter(|_| stats["status"] == "baked").unwrap_or(0)
    }
}

/// Adds a feature, or replaces it with another of its kind.
type Feature = fn(&mut RandomLevel);

/// One level in so many starts with each.
const FEATURES: [(usize, Feature); 20] = [
    (2, RandomLevel::water),
    (3, RandomLevel::cliffs),
    (3, RandomLevel::tracks),
    (4, RandomLevel::tiles),
    (2, RandomLevel::lake),
    (3, RandomLevel::wall),
    (2, RandomLevel::shape),
    (3, RandomLevel::shape),
    (8, RandomLevel::holes),
    (1, RandomLevel::snow),
    (2, RandomLevel::look),
    (3, RandomLevel::road),
    (4, RandomLevel::structure),
    (6, RandomLevel::roof),
    (3, RandomLevel::scatter),
    (1, RandomLevel::mesh),
    (3, RandomLevel::play),
    (3, RandomLevel::maps),
    (4, RandomLevel::sprites),
    (4, RandomLevel::view),
];

/// `SEEDS=100..200` tries others.
#[test]
fn a_rebake_gives_the_bytes_of_a_bake_from_nothing() {
    let seeds = std::env::var("SEEDS").unwrap_or("0..16".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let mut kept = 0;
    for seed in seeds.clone() {
        let mut level = RandomLevel::new(seed);
        level.project.bake(&level.recipe);
        for _ in 0..CHANGES {
            level.change();
            kept += level.rebake(seed);
        }
    }
    // It must not pass because nothing is ever kept.
    assert!(kept >= seeds.count() as u64, "{kept}");
}
