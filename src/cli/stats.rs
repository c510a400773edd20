//! `--stats`, as a table and as JSON.

use super::args::StatsFormat;
use crate::bake::{Report, Status};
use crate::write;
use anyhow::Result;
use indicatif::{HumanBytes, HumanCount};

pub fn render(reports: &[Report], format: StatsFormat) -> Result<Vec<u8>> {
    match format {
        StatsFormat::Json => write::json(&serde_json::json!({ "levels": reports })),
        StatsFormat::Text => {
            Ok(reports.iter().map(table).collect::<Vec<_>>().join("\n").into_bytes())
        }
    }
}

/// A level's figures, each with its label.
pub fn figures(report: &Report) -> Vec<(&'static str, String)> {
    let stats = &report.stats;
    let count = |value: u64| HumanCount(value).to_string();
    let point = |[x, y, z]: [f64; 3]| format!("({x:.2}, {y:.2}, {z:.2})");
    let seconds: Vec<String> =
        report.seconds.iter().map(|(stage, seconds)| format!("{stage} {seconds:.2}")).collect();
    let mut rows = vec![
        ("triangles", count(stats.triangles)),
        ("vertices", count(stats.vertices)),
        ("chunks", count(stats.chunks)),
        (
            "kept chunks",
            if report.kept_chunks > 0 { count(report.kept_chunks) } else { String::new() },
        ),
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
    rows.retain(|(_, value)| !value.is_empty());
    rows
}

pub fn table(report: &Report) -> String {
    let heading = format!("{} ({})\n", report.name, report.status);
    let mut rows = if report.is_broken() { Vec::new() } else { figures(report) };
    rows.extend(report.stats.warnings.iter().map(|warning| ("warning", warning.clone())));
    rows.extend(report.problems().iter().map(|problem| ("error", problem.clone())));
    rows.iter().fold(heading, |table, (label, value)| table + &format!("  {label:<22}{value}\n"))
}

/// Such as "3 baked, 1 failed".
pub fn tally(reports: &[Report]) -> String {
    let count =
        |status: Status| (reports.iter().filter(|report| report.status == status).count(), status);
    let counts = [Status::Baked, Status::Fresh, Status::Planned, Status::Failed].map(count);
    counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, status)| format!("{count} {status}"))
        .collect::<Vec<_>>()
        .join(", ")
}
