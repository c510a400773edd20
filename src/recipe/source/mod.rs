//! A recipe's text: how files and options are joined into one tree, and the digest of that.

pub mod assemble;
pub mod declared;
pub mod digest;
pub mod graphs;
pub mod includes;
pub mod params;
