//! Words and numbers in text formats.

use std::borrow::Cow;

/// UTF-8, or what a byte-order mark names.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Some locales write a decimal comma, and Microsoft's C library writes NaN as `1.#QNAN` or
/// `-nan(ind)`, and infinity as `1.#INF`.
pub fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok().or_else(|| {
        let unsigned = word.trim_start_matches('-');
        (unsigned.starts_with("1.#") || unsigned.starts_with("nan(")).then_some(f64::NAN)
    })
}

/// The start of a word, fit to quote in a message.
pub fn excerpt(word: &str) -> String {
    word.chars().take(24).flat_map(char::escape_debug).collect()
}
