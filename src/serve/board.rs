//! What the page is to show. Parts are pinned as they are made, so the nearest appear first.

use super::handles::Handles;
use crate::base::memo::Key;
use crate::terrain::level::Level;
use crate::write::packet::Packet;
use anyhow::Result;
use glam::DVec2;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A shape, in any number of places.
#[derive(Clone)]
pub struct Item {
    pub shape: Arc<Packet>,
    /// `None` for one that is in the level's own frame.
    pub places: Option<Arc<Packet>>,
    /// The scatter layer of a prop.
    pub layer: Option<String>,
}

/// What is known of a level before it is meshed.
pub struct Outline {
    /// For the page.
    pub about: Value,
    /// `None` for a model.
    pub level: Option<Level>,
    pub handles: Handles,
}

/// What is known of a level once all its items are pinned.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shown {
    pub name: String,
    pub triangles: usize,
    pub instances: usize,
    pub markers: Vec<Value>,
    pub warnings: Vec<String>,
    /// If only the chunks near the focus have all their detail: the metres that it may move before others should.
    pub leeway: Option<f64>,
}

#[derive(Default)]
pub struct Board(Mutex<Pinned>);

#[derive(Default)]
struct Pinned {
    /// It grows with every change, and `revision` only with each whole scene.
    serial: u64,
    revision: u64,
    is_idle: bool,
    error: Option<String>,
    outline: Option<Arc<Outline>>,
    shown: Shown,
    /// By name, each with whether the scene under way has it.
    items: BTreeMap<String, (Item, bool)>,
    /// Where the camera is, and where it was when the scene was begun.
    focus: [Option<DVec2>; 2],
}

impl Board {
    fn change<T>(&self, change: impl FnOnce(&mut Pinned) -> T) -> T {
        let mut pinned = self.0.lock();
        pinned.serial += 1;
        change(&mut pinned)
    }

    /// Starts a scene, and returns the place that it should be made from.
    pub fn begin(&self) -> Option<DVec2> {
        self.change(|pinned| {
            pinned.is_idle = false;
            pinned.items.values_mut().for_each(|(_, is_current)| *is_current = false);
            pinned.focus[1] = pinned.focus[0];
            pinned.focus[0]
        })
    }

    pub fn set_outline(&self, outline: Outline) {
        self.change(|pinned| pinned.outline = Some(outline.into()));
    }

    pub fn pin(&self, name: String, item: Item) {
        self.change(|pinned| pinned.items.insert(name, (item, true)));
    }

    /// After a failure, the last scene stays.
    pub fn end(&self, shown: Result<Shown>) {
        self.change(|pinned| {
            pinned.is_idle = true;
            pinned.error = shown.as_ref().err().map(|error| format!("{error:#}"));
            if let Ok(shown) = shown {
                pinned.items.retain(|_, (_, is_current)| *is_current);
                pinned.shown = shown;
                pinned.revision += 1;
            }
        });
    }

    /// The shape of a key, which is made unless it is pinned.
    pub fn shape(&self, key: Key, make: impl FnOnce() -> Result<Packet>) -> Result<Arc<Packet>> {
        let pinned = self.find(|item| (item.shape.key == key).then(|| item.shape.clone()));
        pinned.map_or_else(|| make().map(Arc::new), Ok)
    }

    pub fn packet(&self, key: &str) -> Option<Vec<u8>> {
        let key = Key(u128::from_str_radix(key, 16).ok()?.to_be_bytes());
        self.find(|Item { shape, places, .. }| {
            let mut packets = places.as_deref().into_iter().chain([&**shape]);
            packets.find(|packet| packet.key == key).map(|packet| packet.bytes.clone())
        })
    }

    fn find<T>(&self, found: impl Fn(&Item) -> Option<T>) -> Option<T> {
        self.0.lock().items.values().find_map(|(item, _)| found(item))
    }

    pub fn outline(&self) -> Option<Arc<Outline>> {
        self.0.lock().outline.clone()
    }

    pub fn set_focus(&self, place: DVec2) {
        self.0.lock().focus[0] = Some(place);
    }

    pub fn has_focus_moved(&self) -> bool {
        let pinned = self.0.lock();
        let [now, then] = pinned.focus;
        let moved = now.zip(pinned.shown.leeway);
        moved.is_some_and(|(now, leeway)| then.is_none_or(|then| now.distance(then) > leeway))
    }

    pub fn status(&self) -> Value {
        self.0.lock().status()
    }

    /// `None` if it is as it was at this serial.
    pub fn scene(&self, known: Option<u64>) -> Option<Value> {
        let pinned = self.0.lock();
        let item = |(Item { shape, places, layer }, _): &(Item, bool)| {
            let places = places.as_ref().map(|packet| packet.key.to_string());
            json!({ "shape": shape.key.to_string(), "places": places, "layer": layer })
        };
        (known != Some(pinned.serial)).then(|| {
            json!({
                "serial": pinned.serial,
                "status": pinned.status(),
                "about": pinned.outline.as_ref().map(|outline| &outline.about),
                "handles": pinned.outline.as_ref().map(|outline| &outline.handles),
                "shown": pinned.shown,
                "items": pinned.items.values().map(item).collect::<Vec<_>>(),
            })
        })
    }
}

impl Pinned {
    fn status(&self) -> Value {
        json!({ "revision": self.revision, "busy": !self.is_idle, "error": self.error })
    }
}
