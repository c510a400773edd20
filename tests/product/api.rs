//! The public interface of the first release, spelt out in types. This file only grows: a change that
//! stops it compiling breaks users' programs.

use isomesh::Sdf;
use snowbake::{ColumnGrid, Extent, Options, Report, SnowyField, Stats, Status, bake};
use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
struct Plain;

impl Sdf for Plain {
    type Scalar = f32;

    fn sample(&self, p: [f32; 3]) -> f32 {
        p[1]
    }
}

fn is_shared<T: Clone + Debug + Send + Sync + Unpin + std::panic::UnwindSafe>() {}
fn is_data<T: Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned>() {}
fn is_label<T: Copy + Eq + Display + serde::Serialize>() {}

#[test]
fn types_keep_their_traits_and_functions_their_signatures() -> anyhow::Result<()> {
    is_shared::<(Options, Report, Stats, Extent, Status, ColumnGrid, SnowyField<Plain>)>();
    is_data::<(Stats, Extent)>();
    is_label::<Status>();
    let _: fn() -> std::process::ExitCode = snowbake::run_command_line;
    let _: fn(PathBuf, &Options) -> anyhow::Result<Report> = bake;
    let _: fn(Options, &str, &str) -> Options = Options::set;
    let _: [Options; 2] = [Options::new("out"), Options::new(Path::new("out"))];
    let _ = [Status::Baked, Status::Fresh, Status::Failed, Status::Planned];

    let grid: ColumnGrid = ColumnGrid::new([0.0f64; 2], 1.0f64, [1usize; 2], vec![0.5f32])?;
    let value: f32 = grid.sample(0.0f64, 0.0f64);
    let field: SnowyField<Plain> = SnowyField::new(Plain, grid.clone(), grid, 1.0f64)?;
    let distance: f32 = field.sample([0.0, 2.0, 0.0]);
    let gradient: [f32; 3] = field.gradient([0.0, 2.0, 0.0]);
    assert_eq!((value, distance, gradient), (0.5, 1.0, [0.0, 1.0, 0.0]));
    Ok(())
}

#[test]
fn a_report_keeps_its_fields() -> anyhow::Result<()> {
    let project = crate::support::Project::new();
    project
        .write("a.json", r#"{"volume": [{"add": {"sphere": {"radius": 2}}}], "sprites": false}"#);
    let options = Options::new(project.path("out")).set("mesh.cell_size", "0.5");
    let report = bake(project.path("a.json"), &options)?;
    assert_eq!(serde_json::to_value(&report)?["status"], "baked");

    let Report { name, status, stats, seconds, failed_checks, error, .. } = report;
    let _: (String, Status, BTreeMap<String, f64>) = (name, status, seconds);
    let _: (Vec<String>, Vec<String>, Option<String>) = (failed_checks, stats.warnings, error);
    let _: [f64; 3] = [stats.max_error, stats.error_bound, stats.snow_coverage];
    let _: [u64; 6] =
        [stats.triangles, stats.vertices, stats.chunks, stats.instances, stats.frames, stats.bytes];
    let faults: [u64; 3] = [stats.cracks, stats.non_manifold_edges, stats.degenerate_triangles];
    let Extent { min, max } = stats.bounds;
    let copy: Extent = Extent { min, max };
    assert_eq!((faults, copy), ([0; 3], stats.bounds));
    Ok(())
}
