//! `--stats`, as a table and as JSON.

use super::args::StatsFormat;
use crate::bake::Report;
use crate::formats;
use anyhow::Result;
use indicatif::{HumanBytes, HumanCount};

pub fn render(reports: &[Report], format: StatsFormat) -> Result<Vec<u8>> {
    match format {
        StatsFormat::Json => formats::json(&serde_json::json!({ "levels": reports })),
        StatsFormat::Text => {
            Ok(reports.iter().map(table).collect::<Vec<_>>().join("\n").into_bytes())
        }
    }
}

/// A level's figures, each with its label.
pub fn rows(report: &Report) -> Vec<(&'static str, String)> {
    if let Some(error) = &report.error {
        return vec![("error", error.clone())];
    }
    let stats = &report.stats;
    let count = |value: u64| HumanCount(value).to_string();
    let point = |[x, y, z]: [f64; 3]| format!("({x:.2}, {y:.2}, {z:.2})");
    let seconds: Vec<String> =
        report.seconds.iter().map(|(stage, seconds)| format!("{stage} {seconds:.2}")).collect();
    let mut rows = vec![
        ("triangles", count(stats.triangles)),
        ("vertices", count(stats.vertices)),
        ("chunks", count(stats.chunks)),
        ("bounds", format!("{} to {} m", point(stats.bounds.min), point(stats.bounds.max))),
        ("max error", format!("{:.4} m, of {:.4} m allowed", stats.max_error, stats.error_bound)),
        ("cracks", count(stats.cracks)),
        ("non-manifold edges", count(stats.non_manifold_edges)),
        ("degenerate triangles", count(stats.degenerate_triangles)),
        ("snow coverage", format!("{:.1}%", stats.snow_coverage * 100.0)),
        ("instances", count(stats.instances)),
        ("frames", count(stats.frames)),
        ("bytes", HumanBytes(stats.bytes).to_string()),
        ("seconds", seconds.join(", ")),
    ];
    rows.extend(stats.warnings.iter().map(|warning| ("warning", warning.clone())));
    rows
}

fn table(report: &Report) -> String {
    let heading = format!("{} ({})\n", report.name, format!("{:?}", report.status).to_lowercase());
    rows(report)
        .iter()
        .fold(heading, |table, (label, value)| table + &format!("  {label:<22}{value}\n"))
}
