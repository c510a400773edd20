//! From a scene to sprites: framing, stored frames, trimming and sheets.

mod frame;
mod framing;
mod layout;
pub mod matte;
mod overlay;
pub mod plan;
mod preview;
mod renderer;
mod sheet;
mod sun;
mod trim;

pub use frame::Frame;
pub use overlay::lay_over;
pub use preview::{PREVIEW_SIDE, preview};
pub use sheet::{Page, Placement, pages};

pub use framing::{Reach, base};
pub use renderer::{SpriteRenderer, Turnaround, reach_all_round};
