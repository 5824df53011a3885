//! The one place where a file's bytes become text, whichever program saved them.

use super::{Error, Result, Source, limits};
use std::borrow::Cow;
use std::sync::Arc;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

const SAVE_AS_UTF8: &str = "save the file as UTF-8";

/// How the files begin that people mistake for text.
const NOT_TEXT: [(&[u8], &str, &str); 7] = [
    (b"\x1f\x8b", "gzip data", "unpack it first"),
    (b"\xfd7zXZ\0", "xz data", "unpack it first"),
    (b"\x28\xb5\x2f\xfd", "zstd data", "unpack it first"),
    (b"PK\x03\x04", "a zip archive or an office document", "unpack it, or save it as CSV or plain text"),
    (b"\xd0\xcf\x11\xe0", "an office document", "save it as CSV or plain text"),
    (b"\xff\xfe\0\0", "UTF-32", SAVE_AS_UTF8),
    (b"\0\0\xfe\xff", "UTF-32", SAVE_AS_UTF8),
];

/// The text of a UTF-8 or UTF-16 file, with no byte-order mark, `\n` for every line end, and accents composed.
pub fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Source>> {
    limits::TEXT_BYTES.admit(bytes.len())?;
    if let Some((_, found, advice)) = NOT_TEXT.iter().find(|(magic, ..)| bytes.starts_with(magic)) {
        return Err(Error::mistake(format!("expected text in {name}, found {found}")).with_advice(advice));
    }
    let text = match utf16_unit(bytes) {
        Some(unit) => Cow::Owned(from_utf16(name, bytes, unit)?),
        None => Cow::Borrowed(from_utf8(name, bytes)?),
    };
    match text.find('\0') {
        Some(at) => Err(undecodable(name, &text[..at], "", "expected text, found a zero byte".to_owned())),
        None => Ok(Source::new(name, tidied(&text))),
    }
}

/// How to join two bytes, if the file is UTF-16. Without a mark, the zero halves of spaces and line ends show it.
fn utf16_unit(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    let pairs = || bytes.as_chunks::<2>().0.iter().take(4096);
    let zeros = |half: usize| pairs().filter(|pair| pair[half] == 0 && matches!(pair[1 - half], 9..=126)).count();
    let outnumbers = |half: usize| zeros(half) > 2 * zeros(1 - half) && zeros(half) * 32 >= pairs().count();
    match bytes {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes),
        // A line end that takes one byte rules UTF-16 out, so that a stray zero in UTF-8 is reported as such.
        _ if bytes.len() % 2 == 1 || matches!(bytes, [.., 1..=127, b'\n']) => None,
        _ if outnumbers(1) => Some(u16::from_le_bytes),
        _ if outnumbers(0) => Some(u16::from_be_bytes),
        _ => None,
    }
}

fn from_utf16(name: &str, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let broken = |before: &str| undecodable(name, before, "", "expected UTF-16, found half a character".to_owned());
    let (pairs, rest) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    for letter in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(letter.map_err(|_| broken(&text))?);
    }
    if rest.is_empty() { Ok(text) } else { Err(broken(&text)) }
}

fn from_utf8<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a str> {
    std::str::from_utf8(bytes).map_err(|fault| {
        let (before, rest) = bytes.split_at(fault.valid_up_to());
        let after: Vec<u8> = rest[1..].iter().copied().take(60).take_while(|byte| !b"\r\n".contains(byte)).collect();
        let message = format!("expected UTF-8 or UTF-16 text, found the byte {:#04x}", rest[0]);
        undecodable(name, &String::from_utf8_lossy(before), &String::from_utf8_lossy(&after), message)
    })
}

/// An error that points at a replacement character between `before` and `after`.
fn undecodable(name: &str, before: &str, after: &str, message: String) -> Error {
    let before = tidied(before);
    let fault = before.len()..before.len() + char::REPLACEMENT_CHARACTER.len_utf8();
    let source = Source::new(name, format!("{before}{}{after}", char::REPLACEMENT_CHARACTER));
    Error::mistake(message).with_advice(SAVE_AS_UTF8).at(&source.place(fault))
}

fn tidied(text: &str) -> String {
    let mut text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').to_owned();
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if text.is_ascii() {
        return text;
    }
    // Files that were joined end to end keep their marks.
    text = text.replace("\n\u{feff}", "\n");
    if is_nfc_quick(text.chars()) == IsNormalized::Yes { text } else { text.nfc().collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        for (saved, text) in [("a\r\nCafe\u{301} 𝔸\rb", "a\nCafé 𝔸\nb"), ("Москва\nАнапа\n", "Москва\nАнапа\n")]
        {
            for mark in ["", "\u{feff}"] {
                let saved = format!("{mark}{saved}");
                let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [saved.as_bytes(), &little, &big] {
                    assert_eq!(decode("f", bytes).unwrap().text, text);
                }
            }
        }
    }

    #[test]
    fn other_bytes_are_refused_at_their_line() {
        for bytes in [&b"a\r\nCaf\xe9\n"[..], b"abc\nxyz\0w\n", b"\xff\xfe\n\0a\0b\0c\0\x00\xd8"] {
            assert_eq!(decode("f", bytes).unwrap_err().place().unwrap().line_and_column(), (2, 4));
        }
        assert_eq!(decode("f", b"\x1f\x8b\x08").unwrap_err().message(), "expected text in f, found gzip data");
    }
}
