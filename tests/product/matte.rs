//! `snowbake matte`.

use crate::support::{Project, assert_mentions};
use image::{Rgb, RgbImage};

const COLOR: [u32; 3] = [240, 120, 30];

/// Captures a ramp whose alpha is its column, as `black/walk/0.png` and `white/walk/0.png`.
fn captured() -> Project {
    let project = Project::new();
    for (name, backdrop) in [("black/walk/0.png", 0), ("white/walk/0.png", 255)] {
        let blend = |alpha, _| {
            Rgb(COLOR.map(|color| ((color * alpha + backdrop * (255 - alpha) + 127) / 255) as u8))
        };
        RgbImage::from_fn(256, 1, blend).save(project.write(name, "").path(name)).unwrap();
    }
    project
}

#[test]
fn pictures_and_folders_give_back_straight_alpha() {
    let project = captured();
    project.succeed(&["matte", "black/walk/0.png", "white/walk/0.png", "-o", "one.png"]);
    project.succeed(&["matte", "black", "white", "-o", "all"]);
    assert_eq!(project.read("one.png"), project.read("all/walk/0.png"));
    for (alpha, _, pixel) in project.picture("one.png").enumerate_pixels() {
        if alpha <= 2 {
            assert_eq!(pixel.0, [0; 4]);
        } else {
            assert_eq!(u32::from(pixel[3]), alpha);
            assert!((0..3).all(|at| u32::from(pixel[at]).abs_diff(COLOR[at]) <= 1 + 128 / alpha));
        }
    }
}

#[test]
fn captures_that_do_not_pair_are_refused() {
    let project = captured();
    let refusal = |black, white, out| project.fail(&["matte", black, white, "-o", out]);
    assert_mentions(&refusal("white", "black", "out"), &["over black first"]);
    assert_mentions(&refusal("black", "white", "white"), &["one of the captures"]);
    assert_mentions(&refusal("black", "white/walk/0.png", "out"), &["two pictures or two folders"]);
    project.gray("white/small.png", [2, 2], |_, _| 1.0);
    assert_mentions(&refusal("black", "white", "out"), &["small.png has no partner"]);
    assert_mentions(
        &refusal("black/walk/0.png", "white/small.png", "out.png"),
        &["256 x 1", "2 x 2"],
    );
    project.gray("black/small.png", [3, 3], |_, _| 0.0);
    assert_mentions(&refusal("black", "white", "out"), &["3 x 3", "2 x 2"]);
    assert!(!project.path("out").exists());
}
