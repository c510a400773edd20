//! Roads, which cut and fill the heightmap.

use crate::support::{Glb, Project, assert_mentions, hills};
use glam::{DVec2, Vec3Swizzles};
use serde_json::{Value, json};

const SIDE: [u32; 2] = [129, 129];

/// A plane that rises to the south at 20°.
fn slope(project: &Project, roads: Value) -> Value {
    project.gray("h.png", SIDE, |_, z| z / 128.0);
    json!({ "heightmap": { "path": "h.png", "range": [0, 46.588] }, "roads": roads })
}

/// The greatest lean and climb of a straight bed 4 m wide, in degrees.
fn steepest(glb: &Glb, from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
    let [from, to] = [from, to].map(DVec2::from);
    let along = (to - from).normalize();
    let degrees = |a: DVec2, b: DVec2| {
        libm::atan((glb.top_at(a.x, a.y) - glb.top_at(b.x, b.y)).abs() / a.distance(b)).to_degrees()
    };
    let places = || (0..from.distance(to) as u32 - 1).map(|step| from + along * f64::from(step));
    let side = 1.9 * along.perp();
    [
        places().map(|p| degrees(p - side, p + side)).fold(0.0, f64::max),
        places().map(|p| degrees(p, p + 2.0 * along)).fold(0.0, f64::max),
    ]
}

#[test]
fn a_road_across_a_slope_is_level_keeps_its_grade_and_moves_nothing_beyond_its_shoulders() {
    let project = Project::new();
    for (from, to, limit) in
        [([8.0, 60.3], [120.0, 64.0], 10.0), ([10.0, 30.0], [118.0, 60.0], 6.0)]
    {
        let mut recipe = slope(&project, json!([{ "points": [from, to], "max_slope": limit }]));
        let [lean, climb] = steepest(&project.mesh(&recipe).0, from, to);
        assert!(lean < 1.0 && climb < limit, "leans {lean} and climbs {climb}");

        recipe["mesh"] = json!({ "max_error": 0 });
        let shaped = project.mesh(&recipe).0.tops(SIDE, 1.0);
        recipe["roads"] = Value::Null;
        let natural = project.mesh(&recipe).0.tops(SIDE, 1.0);
        let [from, to] = [from, to].map(DVec2::from);
        for (index, (shaped, natural)) in shaped.into_iter().zip(natural).enumerate() {
            let p = DVec2::new((index % 129) as f64, (index / 129) as f64);
            let share = ((p - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            assert!(
                p.distance(from.lerp(to, share)) < 6.0 || (shaped - natural).abs() < 1e-4,
                "{p}"
            );
        }
    }
}

#[test]
fn junctions_hairpins_and_loops_join_without_a_step() {
    let project = Project::new();
    let ring = [[20.0, 20.0], [100.0, 20.0], [100.0, 50.0], [20.0, 50.0]];
    let hairpin = [[60.0, 50.0], [60.0, 70.0], [115.0, 76.0], [30.0, 90.0]];
    let roads = json!([{ "points": ring, "closed": true }, { "points": hairpin }]);
    let (glb, _) = project.mesh(&slope(&project, roads));
    for ends in ring.windows(2).chain([&[ring[3], ring[0]][..]]).chain(hairpin.windows(2)) {
        let [lean, climb] = steepest(&glb, ends[0], ends[1]);
        assert!(lean < 3.0 && climb < 10.2, "{ends:?} leans {lean} and climbs {climb}");
    }
}

#[test]
fn a_fixed_height_holds_and_the_bed_has_its_material() {
    let project = Project::new();
    let road = json!({ "points": [[10, 20, 64], [118, 26, 64]], "material": "gravel" });
    let mut recipe = slope(&project, json!([road]));
    recipe["materials"] = json!({ "gravel": { "color": "#807060", "texture": "soil" } });
    project.mesh(&recipe);
    let bed = Glb::part(&project.read("baked/level/level.glb"), |_, material| material == "gravel");
    for (x, height) in [(10.0, 20.0), (64.0, 23.0), (118.0, 26.0)] {
        assert!((bed.top_at(x, 64.0) - height).abs() < 0.1, "{} at {x}", bed.top_at(x, 64.0));
    }
    assert!(bed.positions.iter().all(|p| (p.z - 64.0).abs() < 2.7));
}

#[test]
fn scatter_follows_a_road_and_keeps_off_it() {
    let project = Project::new();
    let mut recipe = slope(&project, json!([{ "name": "lane", "points": [[10, 64], [110, 64]] }]));
    let mark = json!({ "spawn": { "marker": "m" } });
    recipe["scatter"] = json!({
        "posts": [{ "spline": { "spline": { "road": "lane" }, "spacing": 10 } }, mark],
        "trees": [{ "points": [[50, 66], [50, 75]] }, { "distance": { "spline": { "road": 0 }, "min": 6 } }, mark],
    });
    project.mesh(&recipe);
    let points = project.json("baked/level/level_points.json");
    assert_eq!(
        ["posts", "trees"].map(|layer| points["layers"][layer].as_array().unwrap().len()),
        [11, 1]
    );
    recipe["roads"][0]["name"] = "track".into();
    assert_mentions(&project.refusal(recipe), &["scatter.posts[0].spline.spline.road", "`roads`"]);
}

#[test]
fn a_road_that_cannot_be_built_is_refused() {
    let project = Project::new();
    for (road, parts) in [
        (
            json!({ "points": [[10, 0, 10], [30, 20, 10]] }),
            &["roads[0].points[1]", "20.00 m above roads[0].points[0]", "max_slope"][..],
        ),
        (
            json!({ "points": [[10, 10], [10, 100]] }),
            &["roads[0].points[1]", "36.40 m", "3.64 m", "ends meet the ground"],
        ),
        (json!({ "points": [[10, 10]] }), &["roads[0].points", "at least 2 points"]),
        (json!({ "points": [[10, 10], [1e8, 10]] }), &["roads[0]", "shorten"]),
    ] {
        assert_mentions(&project.refusal(slope(&project, json!([road]))), parts);
    }
}

#[test]
fn ends_meet_the_ground_or_the_road_that_they_lie_on() {
    let project = Project::new();
    // The first road cuts through a ridge, where the second leaves it.
    let roads = json!([{ "points": [[30, 20], [100, 20]] }, { "points": [[64, 20], [64, 120]] }, { "points": [[100, 20], [120, 60]] }]);
    let mut recipe =
        json!({ "heightmap": { "path": "h.png", "range": [0, 24] }, "mesh": { "max_error": 0 } });
    project.gray("h.png", SIDE, |x, z| {
        0.8 * (1.0 - (x - 64.0).abs() / 20.0).max(0.0) * (1.0 - z / 128.0) + x / 900.0
    });
    let natural = project.mesh(&recipe).0;
    recipe["roads"] = roads;
    let shaped = project.mesh(&recipe).0;
    let cut = |[x, z]: [f64; 2]| natural.top_at(x, z) - shaped.top_at(x, z);
    for end in [[30.0, 20.0], [100.0, 20.0], [64.0, 120.0], [120.0, 60.0]] {
        assert!(cut(end).abs() < 0.06, "{end:?} is {} m under the ground", cut(end));
    }
    assert!(cut([64.0, 20.0]) > 5.0);
}

#[test]
fn roads_side_by_side_climb_as_either_does_alone() {
    let project = Project::new();
    let road = |x: i32| json!({ "points": [[x, 8], [x, 120]], "width": 6, "max_slope": 22 });
    let [alone, both] = [json!([road(60)]), json!([road(60), road(66)])]
        .map(|roads| project.mesh(&slope(&project, roads)).0);
    for z in (8..=120).step_by(8).map(f64::from) {
        let gap = both.top_at(60.0, z) - alone.top_at(60.0, z);
        assert!(gap.abs() < 0.15, "{gap} at {z}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_road_that_laps_itself_hundreds_of_times_takes_little_memory() {
    let project = Project::new();
    let points: Vec<_> = (0..600).map(|lap| [[5, 30], [60, 32]][lap % 2]).collect();
    let mut recipe = slope(&project, json!([{ "points": points }]));
    recipe["sprites"] = false.into();
    let output = project
        .write("level.bake.json", recipe.to_string())
        .run_within(1_500_000, &["bake", "-j", "2"]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_cleared_road_is_bare_over_its_whole_bed_from_two_cells_wide() {
    let project = Project::new();
    project.gray("h.png", [65; 2], |x, z| 0.2 * hills(x, z));
    let beds = [
        ([4.0, 6.0], [60.0, 9.0], 2.0),
        ([4.0, 16.0], [40.0, 58.0], 2.0),
        ([24.0, 20.0], [60.0, 20.0], 3.0),
        ([42.0, 32.0], [58.0, 56.0], 6.0),
    ];
    let roads = beds.map(
        |(from, to, width)| json!({ "points": [from, to], "width": width, "material": "track" }),
    );
    for surface in ["separate", "merged"] {
        let heightmap = json!({ "path": "h.png", "range": [0, 10] });
        let snow = json!({ "depth": 0.6, "surface": surface });
        // Merged snow is a value on the ground's own corners, which simplifying spreads.
        let mesh = if surface == "merged" { json!({ "max_error": 0 }) } else { json!({}) };
        project.mesh(&json!({ "heightmap": heightmap, "snow": snow, "mesh": mesh, "roads": roads, "materials": { "track": { "snow": 0 } } }));
        let glb = Glb::without_fringe(&project.read("baked/level/level.glb"));
        let snowy =
            glb.triangles.iter().filter(|corners| corners.iter().any(|&at| glb.snow[at] > 0.0));
        let mut nearest = [f64::INFINITY; 4];
        for [a, b, c] in snowy.map(|corners| corners.map(|at| glb.positions[at].xz())) {
            let sides = [[a, b], [b, c], [c, a]].into_iter();
            for p in sides.flat_map(|[from, to]| {
                (0..16).map(move |step| from.lerp(to, f64::from(step) / 16.0))
            }) {
                for ((from, to, width), nearest) in beds.iter().zip(&mut nearest) {
                    let [from, to] = [*from, *to].map(DVec2::from);
                    let share =
                        ((p - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
                    *nearest = nearest.min(p.distance(from.lerp(to, share)) - width / 2.0);
                }
            }
        }
        assert!(
            nearest.iter().all(|gap| (0.0..1.0).contains(gap)),
            "{surface} snow is {nearest:?} from the beds"
        );
    }
}

#[test]
fn no_ground_breaks_a_bed_that_tiles() {
    let project = Project::new();
    project.gray("h.png", [257; 2], |x, z| hills(x / 6.0, z / 6.0));
    let ends = |number: u8| {
        let z = 8.0 + 20.0 * f64::from(number);
        [DVec2::new(4.0, z), DVec2::new(252.0, z + 2.3 * f64::from(number))]
    };
    let road = |number| json!({ "points": ends(number), "width": 2.5 + 0.1 * f64::from(number), "material": "track" });
    let roads: Vec<_> = (0..11).map(road).collect();
    let materials = json!({ "track": { "texture": "soil" } });
    project.mesh(&json!({ "heightmap": { "path": "h.png", "range": [0, 6] }, "roads": roads, "materials": materials }));
    let beds = Glb::part(&project.read("baked/level/level.glb"), |_, material| material == "track");
    for [from, to] in (0..11).map(ends) {
        for place in (0..=1000).map(|step| from.lerp(to, f64::from(step) / 1000.0)) {
            assert!(beds.top_at(place.x, place.y).is_finite(), "{place}");
        }
    }
}
