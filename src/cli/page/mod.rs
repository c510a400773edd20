//! `--report`: one page that needs no other file. It is written a level at a time.

use super::stats;
use crate::bake::{Report, Status, bare_and_snowy};
use crate::export::paths::{Map, Output, Pattern, view_name};
use crate::read::picture::decode;
use crate::spec::Pass;
use crate::store::Folder;
use crate::terrain::level::PictureFormat;
use crate::write::picture;
use anyhow::Result;
use base64::Engine;
use rayon::prelude::*;
use std::io::Write;
use std::path::Path;

/// Text that stays text, between tags or in an attribute.
fn escape(text: &str) -> String {
    let entity = |c: char| match c {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(c)),
        _ if c.is_control() => c.escape_debug().collect(),
        _ => c.into(),
    };
    text.chars().map(entity).collect()
}

fn image(kind: &str, bytes: &[u8], path: &str) -> String {
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    let path = escape(path);
    format!(r#"<img alt="{path}" src="data:image/{kind};base64,{data}">"#)
}

/// An opaque picture, made small.
fn photograph(folder: &Folder, path: &str) -> Result<String> {
    let opaque = decode(&folder.read(path)?)?.map(|[r, g, b, _]| [r, g, b]);
    Ok(image("jpeg", &picture::encode(&opaque, PictureFormat::Jpeg)?, path))
}

pub fn write(page: &mut dyn Write, reports: &[Report], out: &Path) -> Result<()> {
    let style = include_str!("page.css");
    let script = include_str!("page.js");
    writeln!(
        page,
        r#"<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">"#
    )?;
    writeln!(
        page,
        "<title>snowbake report</title><style>{style}</style><h1>snowbake</h1><p>{}</p><nav>",
        stats::tally(reports)
    )?;
    let class = |report: &Report| if report.problems().is_empty() { "good" } else { "bad" };
    for (number, report) in reports.iter().enumerate() {
        writeln!(
            page,
            r##"<a class="{}" href="#level{number}">{}</a>"##,
            class(report),
            escape(&report.name)
        )?;
    }
    writeln!(page, "</nav>")?;
    gallery(page, reports, out)?;
    for (number, report) in reports.iter().enumerate() {
        let name = escape(&report.name);
        let status = report.status;
        writeln!(
            page,
            r#"<section id="level{number}"><h2>{name} <small class="{}">{status}</small></h2>"#,
            class(report)
        )?;
        let warnings = report.stats.warnings.iter().map(|text| ("warning", text));
        for (kind, text) in report.problems().iter().map(|text| ("error", text)).chain(warnings) {
            writeln!(page, r#"<p class="{kind}">{}</p>"#, escape(text))?;
        }
        if matches!(status, Status::Baked | Status::Fresh) {
            outputs(page, report, &Folder::new(out.join(&report.name)))?;
        }
        writeln!(page, "</section>")?;
    }
    Ok(writeln!(page, "<script>{script}</script></html>")?)
}

/// Each model without its snow and with it, as a link to its own section.
fn gallery(page: &mut dyn Write, reports: &[Report], out: &Path) -> Result<()> {
    let pair = |(number, report): (usize, &Report)| -> Result<String> {
        let is_whole = matches!(report.status, Status::Baked | Status::Fresh);
        let pictures =
            is_whole.then(|| bare_and_snowy(&Folder::new(out.join(&report.name)))).transpose()?;
        let Some(pictures) = pictures.flatten() else { return Ok(String::new()) };
        let mut link = format!(r##"<a href="#level{number}">"##);
        for (own, state) in pictures.iter().zip(["bare", "under snow"]) {
            link += &image(
                "jpeg",
                &picture::encode(own, PictureFormat::Jpeg)?,
                &format!("{}, {state}", report.name),
            );
        }
        Ok(format!("{link}<span>{}</span></a>", escape(&report.name)))
    };
    let pairs = reports.par_iter().enumerate().map(pair).collect::<Result<Vec<_>>>()?;
    Ok(writeln!(page, r#"<div class="gallery">{}</div>"#, pairs.concat())?)
}

fn outputs(page: &mut dyn Write, report: &Report, folder: &Folder) -> Result<()> {
    let files = folder.manifest()?.map(|manifest| manifest.files).unwrap_or_default();
    let is_listed = |path: &String| files.iter().any(|file| file.path == *path);
    write!(page, r#"<div class="overview">"#)?;
    if let Some(path) = [Output::Preview, Output::Map(Map::Color)]
        .map(|output| output.path(&report.name))
        .into_iter()
        .find(is_listed)
    {
        write!(page, "{}", photograph(folder, &path)?)?;
    }
    let row = |(label, value): (&str, String)| format!("<tr><th>{label}<td>{}", escape(&value));
    writeln!(
        page,
        "<table>{}</table></div>",
        stats::figures(report).into_iter().map(row).collect::<String>()
    )?;

    for (view, path) in files.iter().filter_map(|file| Some((view_name(&file.path)?, &file.path))) {
        let picture = photograph(folder, path)?;
        writeln!(
            page,
            r#"<figure class="view"><figcaption>{}</figcaption>{picture}</figure>"#,
            escape(view)
        )?;
    }
    for sheet in files.iter().map(|file| &file.path) {
        let Some(suffix) = Pattern::SHEET.suffix(&report.name, sheet) else { continue };
        if !is_listed(
            &Pattern::SHEET.fill(&report.name, &(suffix.to_owned() + Pass::Normal.suffix())),
        ) {
            continue;
        }
        // The page's script plays the clips that a description lists.
        let description = [Pattern::TEXTURE_PACKER, Pattern::ASEPRITE]
            .map(|pattern| pattern.fill(&report.name, suffix))
            .into_iter()
            .find(is_listed)
            .map(|path| folder.read(&path))
            .transpose()?;
        let description = description
            .and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok())
            .unwrap_or_default();
        let name = escape(sheet);
        let picture = image("png", &folder.read(sheet)?, sheet);
        writeln!(
            page,
            r#"<figure data-sheet="{}"><figcaption>{name}</figcaption>{picture}</figure>"#,
            escape(&description.to_string())
        )?;
    }
    Ok(())
}
