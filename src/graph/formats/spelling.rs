//! Labels and heaps as the plain text of formats that have no types.
//!
//! Most labels are written as they are. The others are written as in a script, so that the integer `7`, the string
//! `"7"` and the pair `(0, 1)` all read back as themselves.

use crate::base::text::is_control;
use crate::base::{Count, limits};
use crate::graph::Label;
use dashu_ratio::RBig;
use itertools::Itertools;
use std::sync::Arc;
use unicode_normalization::is_nfc;

/// More digits than this make a name, not a number, which bounds the time to parse them.
const MOST_DIGITS: usize = limits::INTEGER_BITS.most * 3 / 10;

/// Whether a character has a meaning in some format, or may not stand in it.
fn needs_escape(letter: char) -> bool {
    is_control(letter) || matches!(letter, '"' | '\\' | '\u{a0}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The text that `label_from` turns back into `label`. No spreadsheet takes it for a formula.
pub(super) fn spelled(label: &Label) -> String {
    let is_plain = |text: &str| {
        text.starts_with(|first: char| first.is_alphanumeric() || first == '_')
            && !text.ends_with(char::is_whitespace)
            && !text.contains(needs_escape)
            && !is_number(text)
            && is_nfc(text)
    };
    match label {
        Label::Text(text) if is_plain(text) => text.to_string(),
        Label::Number(number) if number.is_int() => number.to_string(),
        Label::Number(_) | Label::Bool(_) | Label::List(_) => format!("({})", literal(label)),
        _ => literal(label),
    }
}

/// Like `Label::expression`, but with no `\"`, which DOT cannot hold.
fn literal(label: &Label) -> String {
    let joined = |items: &[Label]| items.iter().map(literal).join(", ");
    match label {
        Label::Text(text) => {
            let is_composed = is_nfc(text);
            let show = |letter: char| {
                if needs_escape(letter) || !is_composed && !letter.is_ascii() {
                    letter.escape_unicode().to_string()
                } else {
                    letter.to_string()
                }
            };
            format!("\"{}\"", text.chars().map(show).join(""))
        }
        Label::Tuple(items) => format!("({}{})", joined(items), if items.len() == 1 { "," } else { "" }),
        Label::List(items) => format!("[{}]", joined(items)),
        _ => label.expression(),
    }
}

/// The label that is spelled exactly as `text`, or else the string itself. So `007` is a string.
pub(super) fn label_from(text: &str) -> Label {
    if let Ok(number) = text.parse()
        && text.starts_with(|first: char| matches!(first, '1'..='9'))
    {
        return Label::Int(number);
    }
    let parsed = text
        .starts_with(|first: char| matches!(first, '0'..='9' | '-' | '(' | '"'))
        .then(|| parse(&mut &*text, 0));
    parsed
        .flatten()
        .filter(|label| spelled(label) == text)
        .unwrap_or_else(|| Label::from(text))
}

/// Reads a literal off the front of `rest`. It may be lax, since the caller spells the result and compares.
fn parse(rest: &mut &str, depth: usize) -> Option<Label> {
    if let Some(inside) = rest.strip_prefix('"') {
        let (escaped, after) = inside.split_once('"')?;
        *rest = after;
        let mut pieces = escaped.split("\\u{");
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let (code, plain) = piece.split_once('}')?;
            text.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
            text.push_str(plain);
        }
        return Some(text.into());
    }
    if rest.starts_with(['(', '[']) && depth < limits::NESTING.most {
        let is_list = rest.starts_with('[');
        let mut items = Vec::new();
        let mut has_comma = false;
        *rest = &rest[1..];
        while !rest.starts_with([')', ']']) {
            items.push(parse(rest, depth + 1)?);
            has_comma |= rest.starts_with(',');
            *rest = rest.trim_start_matches([',', ' ']);
        }
        *rest = &rest[1..];
        return match is_list {
            true => Some(Label::List(items.into())),
            false if has_comma || items.is_empty() => Some(Label::Tuple(items.into())),
            false => items.pop(),
        };
    }
    let atom;
    (atom, *rest) = rest.split_at(rest.find([',', ')', ']']).unwrap_or(rest.len()));
    let fraction = || {
        let (above, below) = Some(atom.split_once('/').unwrap_or((atom, "1"))).filter(|_| atom.len() < MOST_DIGITS)?;
        let below = below.parse::<Count>().ok().filter(|below| !below.is_zero())?;
        let number = RBig::from_parts(above.parse().ok()?, below);
        (!number.is_int() || i64::try_from(number.numerator()).is_err()).then(|| Label::Number(Arc::new(number)))
    };
    atom.parse()
        .map(Label::Int)
        .ok()
        .or(atom.parse().map(Label::Bool).ok())
        .or_else(fraction)
}

/// The label of a vertex in a table. Spreadsheets and numpy write whole numbers as 1.0 or 1.0e+00.
pub(super) fn vertex_from(text: &str) -> Label {
    let is_float = text.ends_with(".0") || text.contains('+');
    let whole = is_float.then(|| i64::try_from(natural(text)?).ok()).flatten();
    whole.map_or_else(|| label_from(text), Label::Int)
}

/// Whether `text` is how programs write that there is no value.
pub(super) fn is_missing(text: &str) -> bool {
    matches!(text, "" | "NA" | "None") || text.eq_ignore_ascii_case("nan")
}

/// Whether `text` is a number of any kind, with a decimal point or comma.
pub(super) fn is_number(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
        && (text.parse::<f64>().is_ok() || text.contains(',') && text.replacen(',', ".", 1).parse::<f64>().is_ok())
}

/// The natural number that `text` is exactly equal to: `3`, `3.0`, `3,0` or `3.0e+00`.
pub(super) fn natural(text: &str) -> Option<Count> {
    if let Ok(small) = text.parse::<u64>() {
        return Some(small.into());
    }
    let text = text.strip_prefix('+').unwrap_or(text);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    // A comma before three digits may be marking thousands.
    let is_grouped = mantissa.contains(',') && fraction.len() == 3;
    if digits.is_empty() || is_grouped || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let point = (whole.len() as i64 + i64::from(exponent.parse::<i32>().ok()?)).max(0) as usize;
    let (kept, dropped) = digits.split_at(point.min(digits.len()));
    let is_whole = point <= MOST_DIGITS && dropped.bytes().all(|byte| byte == b'0');
    is_whole
        .then(|| format!("0{kept}{}", "0".repeat(point - kept.len())).parse().ok())
        .flatten()
}
