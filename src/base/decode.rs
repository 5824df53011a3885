//! The one place where a file's bytes become text, whichever program saved them.

use super::{Error, Result, Source, limits};
use std::borrow::Cow;
use std::sync::Arc;
use unicode_normalization::{UnicodeNormalization, is_nfc};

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

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark. It has no mark, `\n` for every line end, and
/// accents composed.
pub fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Source>> {
    limits::TEXT_BYTES.admit(bytes.len())?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let Some(at) = text
        .find('\0')
        .or_else(|| is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten())
    else {
        let saved = Source::new(name, tidied(&text));
        return Ok(match composed(&saved.text) {
            Cow::Borrowed(_) => saved,
            Cow::Owned(text) => Arc::new(Source { name: name.into(), text, uncomposed: Some(saved) }),
        });
    };
    if let Some((_, found, advice)) = NOT_TEXT.iter().find(|(magic, ..)| bytes.starts_with(magic)) {
        return Err(Error::mistake(format!("expected text in {name}, found {found}")).with_advice(advice));
    }
    let fault = if text[at..].starts_with('\0') {
        Error::mistake("expected text, found a zero byte")
            .with_advice("if the file is UTF-16, save it with a byte-order mark, or as UTF-8")
    } else {
        Error::mistake(format!("this is not valid {}", encoding.name())).with_advice(SAVE_AS_UTF8)
    };
    let before = composed(&tidied(&text[..at])).into_owned();
    let after: String = text[at..]
        .chars()
        .skip(1)
        .take(60)
        .take_while(|letter| !letter.is_control())
        .collect();
    let source = Source::new(name, format!("{before}{}{after}", char::REPLACEMENT_CHARACTER));
    Err(fault.at(&source.place(before.len()..before.len() + char::REPLACEMENT_CHARACTER.len_utf8())))
}

fn tidied(text: &str) -> String {
    let mut text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').to_owned();
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    // Files that were joined end to end keep their marks.
    if text.is_ascii() { text } else { text.replace("\n\u{feff}", "\n") }
}

/// The text with its accents composed, as in NFC.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        for (saved, text) in [
            ("a\r\nCafe\u{301} 𝔸\rb", "a\nCafé 𝔸\nb"),
            ("Москва\nАнапа\n", "Москва\nАнапа\n"),
        ] {
            let marked = format!("\u{feff}{saved}");
            let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [saved.as_bytes(), marked.as_bytes(), &little, &big] {
                assert_eq!(decode("f", bytes).unwrap().text, text);
            }
            for unmarked in [&little[2..], &big[2..]] {
                assert!(
                    decode("f", unmarked)
                        .unwrap_err()
                        .hint()
                        .unwrap()
                        .contains("with a byte-order mark")
                );
            }
        }
    }

    #[test]
    fn other_bytes_are_refused_at_their_line() {
        for bytes in [
            &b"a\r\nCaf\xe9\n"[..],
            b"abc\nxyz\0w\n",
            b"\xff\xfe\n\0a\0b\0c\0\x00\xd8",
        ] {
            assert_eq!(decode("f", bytes).unwrap_err().place().unwrap().line_and_column(), (2, 4));
        }
        assert_eq!(decode("f", b"\x1f\x8b\x08").unwrap_err().message(), "expected text in f, found gzip data");
    }
}
