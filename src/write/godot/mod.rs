//! The text formats of Godot 4.

pub mod import;
mod scene;
mod sprite_frames;
mod tree;

pub use scene::{SCRIPT, scene};
pub use sprite_frames::sprite_frames;
