//! JSON with comments, as a tree that remembers where each value was written.

mod cursor;
mod decode;
mod node;
mod parse;
mod splice;
mod text;
pub mod values;

pub use cursor::{Cursor, Origin};
pub use decode::nearest;
pub use node::{Node, Place, SourceText, Value};
pub use parse::parse;
pub use splice::{Splice, spliced};
pub use text::{decode as decode_text, is_name, plain as plain_text};
