//! One reader for each format.

pub mod ascii;
pub mod exr;
pub mod hgt;
pub mod photo;
pub mod png;
pub mod raw;
pub mod tiff;
