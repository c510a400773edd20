//! The text formats of Godot 4.

pub mod import;
mod scene;
mod sprite_frames;
mod tree;
mod walk;

pub use scene::{SCRIPT, scene};
pub use sprite_frames::sprite_frames;
pub use walk::{WALKER, walk_scene};
