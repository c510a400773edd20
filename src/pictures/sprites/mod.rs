//! From a scene to sprites: framing, stored frames, trimming and sheets.

pub mod atlas;
mod frame;
mod framing;
mod layout;
pub mod matte;
mod overlay;
pub mod pixel_art;
mod preview;
mod renderer;
mod sheet;
mod sun;
mod trim;

pub use frame::{Frame, empty, roll_off};

pub use preview::preview;
pub use sheet::{Page, Placement, pages};
pub use sun::{lights, toward};

pub use framing::{Reach, base};
pub use renderer::{SpriteRenderer, Turnaround, reach_all_round};
