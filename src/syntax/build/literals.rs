//! Numbers and strings.

use super::{Builder, Pair};
use crate::base::{Error, Result, limits};
use dashu_int::UBig;
use dashu_ratio::RBig;
use std::sync::Arc;

impl Builder<'_> {
    pub(super) fn number(&self, pair: &Pair) -> Result<RBig> {
        if let Ok(small) = pair.as_str().parse::<u64>() {
            return Ok(small.into());
        }
        let text = pair.as_str().replace('_', "");
        let bits = (text.len() as f64 * std::f64::consts::LOG2_10) as usize;
        limits::INTEGER_BITS.admit(bits).map_err(|error| error.at(&self.place(pair)))?;
        let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
        let digits: UBig = format!("{whole}{decimals}").parse().expect("the grammar allows only digits");
        Ok(RBig::from_parts(digits.into(), UBig::from(10u8).pow(decimals.len())))
    }

    pub(super) fn string(&self, pair: &Pair) -> Result<Arc<str>> {
        let mut rest = &pair.as_str()[1..pair.as_str().len() - 1];
        let mut text = String::new();
        while let Some((plain, escaped)) = rest.split_once('\\') {
            let Some((letter, after)) = escape(escaped) else {
                let at = pair.as_span().end() - 1 - escaped.len();
                return Err(Error::mistake("this is not an escape that strings know")
                    .with_advice(r#"the escapes are \n, \r, \t, \0, \", \', \\ and \u{e9}; in a path, write / for \"#)
                    .at(&self.source.place(at - 1..at + escaped.chars().next().map_or(0, char::len_utf8))));
            };
            text.push_str(plain);
            text.push(letter);
            rest = after;
        }
        Ok((text + rest).into())
    }
}

/// The character that the text after a backslash stands for, and what follows it.
fn escape(text: &str) -> Option<(char, &str)> {
    let (code, rest) = text.split_at_checked(1)?;
    let (digits, rest) = match code {
        "n" => return Some(('\n', rest)),
        "r" => return Some(('\r', rest)),
        "t" => return Some(('\t', rest)),
        "0" => return Some(('\0', rest)),
        "\"" | "'" | "\\" => return Some((code.chars().next()?, rest)),
        "x" => rest.split_at_checked(2)?,
        "u" => rest
            .strip_prefix('{')
            .map_or(rest.split_at_checked(4), |rest| rest.split_once('}'))?,
        _ => return None,
    };
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))
}
