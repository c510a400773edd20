//! The rules of snow, one a file.

pub mod brink;
pub mod cliff;
pub mod drip_line;
pub mod fall;
pub mod foot;
pub mod material;
pub mod plough;
pub mod rule;
pub mod shed;
pub mod shelter;
pub mod verge;
pub mod water;
