//! Materials that an expression places.

use crate::support::{Project, assert_mentions, hills};
use serde_json::{Value, json};

const SIDE: u32 = 129;

fn height(x: f64, z: f64) -> f64 {
    hills(x / 2.0, z / 2.0) + 0.004 * libm::sin(2.1 * x) * libm::cos(1.7 * z)
}

fn recipe(project: &Project, rule: Value) -> Value {
    project.gray("h.png", [SIDE; 2], height);
    json!({
        "heightmap": {"path": "h.png", "range": [0, 100], "pixel_size": 2, "splat": [{"material": "scree", "where": rule}]},
        "materials": {"scree": {"color": "#ff0000"}},
        "params": {"least": 12},
        "maps": {"weights": true, "size": SIDE},
        "mesh": false,
        "sprites": false,
    })
}

/// The weight of scree at each pixel, from 0 to 1.
fn weights(project: &Project, recipe: &Value) -> Vec<f64> {
    project.bake(recipe);
    let names = &project.json("baked/level/manifest.json")["weights"];
    let channel = names.as_array().unwrap().iter().position(|name| name == "scree").unwrap();
    let picture = project.picture(&format!("baked/level/maps/level_weights_{}.png", channel / 4));
    picture.pixels().map(|pixel| f64::from(pixel[channel % 4]) / 255.0).collect()
}

#[test]
fn a_rule_agrees_with_the_heightmap_worked_out_apart() {
    let project = Project::new();
    let rule = "slope > $least && height < 70 && (aspect < 200 || x + z > 400)";
    let found = weights(&project, &recipe(&project, rule.into()));
    let last = f64::from(SIDE - 1);
    let expected = (0..SIDE * SIDE).map(|n| {
        let [x, z] = [n % SIDE, n / SIDE].map(f64::from);
        let [[west, east], [north, south]] =
            [x, z].map(|at| [(at - 1.0).max(0.0), (at + 1.0).min(last)]);
        let rise_x = 50.0 * (height(east, z) - height(west, z)) / (east - west);
        let rise_z = 50.0 * (height(x, south) - height(x, north)) / (south - north);
        let slope = libm::atan(libm::hypot(rise_x, rise_z)).to_degrees();
        let aspect = libm::atan2(-rise_x, rise_z).to_degrees().rem_euclid(360.0);
        slope > 12.0 && height(x, z) < 0.7 && (aspect < 200.0 || x + z > 200.0)
    });
    let expected: Vec<bool> = expected.collect();
    let share = |count: usize| count as f64 / expected.len() as f64;
    let covered = share(expected.iter().filter(|&&own| own).count());
    let agreed =
        share(found.iter().zip(&expected).filter(|&(&weight, &own)| (weight > 0.5) == own).count());
    assert!((0.1..0.9).contains(&covered) && agreed > 0.995, "{covered}, {agreed}");
}

#[test]
fn a_number_is_the_weight() {
    let project = Project::new();
    let found = weights(&project, &recipe(&project, "x / 128 - 0.5".into()));
    for (x, weight) in found[..SIDE as usize].iter().enumerate() {
        assert!((weight - (x as f64 / 64.0 - 0.5).clamp(0.0, 1.0)).abs() < 0.01, "{x}: {weight}");
    }
}

#[test]
fn scatter_and_snow_follow_a_rule_and_tiles_give_the_same() {
    let project = Project::new();
    let mut recipe = recipe(&project, "noise(60) > 0.5 && slope > 5".into());
    recipe["materials"]["scree"]["snow"] = 0.into();
    recipe["snow"] = json!({"depth": 0.5, "shed": [80, 89]});
    recipe["scatter"] = json!({"p": [{"grid": {"spacing": 8}}, {"filter": "material == 'scree'"}, {"set": {"n": "noise(60)", "s": "snow"}}]});
    let whole = weights(&project, &recipe);
    let points = project.json("baked/level/level_points.json")["layers"]["p"].take();
    let points = points.as_array().unwrap();
    assert!(points.len() > 100);
    for own in points.iter().map(|point| &point["attributes"]) {
        assert!(own["n"].as_f64().unwrap() > 0.49 && own["s"].as_f64().unwrap() < 0.3, "{own}");
    }
    for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        project.gray(&format!("t_{x}_{y}.png"), [65; 2], |across, down| {
            height(across + 64.0 * f64::from(x), down + 64.0 * f64::from(y))
        });
    }
    recipe["heightmap"]["path"] = "t_{x}_{y}.png".into();
    assert!(weights(&project, &recipe) == whole);
}

#[test]
fn a_wrong_rule_is_refused_at_its_place() {
    let project = Project::new();
    for (rule, words) in [
        ("slop > 3", "the nearest is `slope`"),
        ("snow > 3", "the ground has no `snow`"),
        ("random() > 0.5", "use `noise(wavelength)`"),
        ("noise(0)", "above 0"),
        ("vec(1)", "but gives a vector"),
    ] {
        let message = project.refusal(recipe(&project, rule.into()));
        assert_mentions(&message, &["level.bake.json:1:", "heightmap.splat[0].where", words]);
    }
}
