//! Text as people save it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::borrow::Cow;

/// A file's text with its own line endings, and how that is stored.
pub struct Stored<'a> {
    text: Cow<'a, str>,
    encoding: &'static Encoding,
    /// The bytes of its byte-order mark.
    mark: usize,
}

impl<'a> Stored<'a> {
    /// Reads UTF-8 or UTF-16, with or without a byte-order mark, or else Windows-1252.
    pub fn of(bytes: &'a [u8]) -> Self {
        // JSON starts with an ASCII character, so UTF-16 shows as a zero in the first two bytes.
        let unmarked = match bytes {
            [0, ..] => UTF_16BE,
            [_, 0, ..] => UTF_16LE,
            _ if Encoding::utf8_valid_up_to(bytes) == bytes.len() => UTF_8,
            _ => WINDOWS_1252,
        };
        let (text, encoding, _) = unmarked.decode(bytes);
        Self { text, encoding, mark: Encoding::for_bom(bytes).map_or(0, |(_, length)| length) }
    }

    /// Where an offset into what [`decode`] gives lies in the file.
    pub fn offset(&self, mut decoded: usize) -> Option<usize> {
        for (at, _) in self.text.match_indices("\r\n") {
            decoded += usize::from(at < decoded);
        }
        Some(self.mark + self.bytes(self.text.get(..decoded)?).len())
    }

    /// Some more text, as this file would store it.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let ending = ["\r\n", "\r"].into_iter().find(|ending| self.text.contains(ending));
        self.bytes(&text.replace('\n', ending.unwrap_or("\n")))
    }

    fn bytes(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            own if own == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            own if own == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            own => own.encode(text).0.into(),
        }
    }
}

/// A file's text, with `\n` for each line ending.
pub fn plain(bytes: &[u8]) -> String {
    let text = Stored::of(bytes).text;
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    }
}

/// The same of a JSON file.
pub fn decode(bytes: &[u8]) -> String {
    let text = plain(bytes);
    if text.contains('\\') { mend_backslashes(&text) } else { text }
}

/// A backslash that starts no JSON escape was pasted in with a Windows path. It becomes a slash,
/// which keeps every offset.
fn mend_backslashes(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        let is_escape = match after.as_bytes() {
            [b'u', digits @ ..] => {
                digits.get(..4).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
            }
            [next, ..] => br#""'\/bfnrt"#.contains(next),
            [] => false,
        };
        let (escaped, after) = after.split_at(usize::from(is_escape));
        mended.extend([before, if is_escape { "\\" } else { "/" }, escaped]);
        rest = after;
    }
    mended + rest
}

/// A path with either slash. `maps\new.png` holds an escape by accident, which is undone.
pub fn path(text: &str) -> String {
    let accidents =
        [('\\', "/"), ('\u{8}', "/b"), ('\u{c}', "/f"), ('\n', "/n"), ('\r', "/r"), ('\t', "/t")];
    accidents.iter().fold(text.into(), |text, (found, meant)| text.replace(*found, meant))
}

/// Whether a text can name a parameter or an attribute.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}
