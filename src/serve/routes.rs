//! What each of the page's requests means. Nothing is read from disk by a path that it gives.

use super::board::Board;
use super::editor::Editor;
use super::http::{Answer, Request};
use crate::bake::sound_column;
use anyhow::{Context, Result};
use glam::DVec2;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::from_slice;
use std::sync::Arc;

macro_rules! files {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("page/", $name)))),+] };
}

const PAGE: &[(&str, &str)] = files![
    "index.html",
    "style.css",
    "api.js",
    "camera.js",
    "controls.js",
    "gl.js",
    "handles.js",
    "main.js",
    "math.js",
    "panel.js",
    "readout.js",
    "renderer.js",
    "shaders.js",
    "store.js"
];

pub struct Routes {
    pub board: Arc<Board>,
    pub editor: Mutex<Editor>,
}

fn json(value: &impl Serialize) -> Result<Answer> {
    Ok(Answer { status: 200, media_type: "application/json", bytes: serde_json::to_vec(value)? })
}

fn file(name: &str) -> Option<Answer> {
    let (_, text) = PAGE.iter().find(|(own, _)| *own == name)?;
    let media_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        _ => "text/javascript",
    };
    Some(Answer { status: 200, media_type, bytes: text.as_bytes().into() })
}

impl Routes {
    pub fn answer(&self, Request { path, body }: Request) -> Answer {
        let answer = match body {
            None => self.get(path),
            Some(body) => self.post(path, body),
        };
        match answer {
            Ok(answer) => answer.unwrap_or_else(|| Answer::text(404, "there is no such thing")),
            Err(error) => Answer::text(409, &format!("{error:#}")),
        }
    }

    fn get(&self, path: &str) -> Result<Option<Answer>> {
        match path.split_once('/').unwrap_or((path, "")) {
            ("", "") => Ok(file("index.html")),
            ("status", "") => json(&self.board.status()).map(Some),
            ("scene", known) => json(&self.board.scene(known.parse().ok())).map(Some),
            ("packet", key) => Ok(self.board.packet(key).map(|bytes| Answer {
                status: 200,
                media_type: "application/octet-stream",
                bytes,
            })),
            _ => Ok(file(path)),
        }
    }

    fn post(&self, path: &str, body: &[u8]) -> Result<Option<Answer>> {
        let outline = || self.board.outline().context("there is no level yet");
        match path {
            "focus" => self.board.set_focus(from_slice(body)?),
            "edit" => self.editor.lock().edit(&outline()?.handles, &from_slice(body)?)?,
            "view" => self.editor.lock().add_view(&from_slice(body)?)?,
            "undo" => self.editor.lock().undo()?,
            "sounding" => {
                let (outline, place) = (outline()?, from_slice::<DVec2>(body)?);
                let sounding = outline
                    .level
                    .as_ref()
                    .and_then(|level| Some(sound_column(level, level.column_at(place).ok()?)));
                return json(&sounding).map(Some);
            }
            _ => return Ok(None),
        }
        json(&()).map(Some)
    }
}
