//! Reads the editor's messages. The protocol's crate would end the server at the first one that does not parse.

use crate::base::{Error, Result, limits};
use lsp_server::Message;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::io::{BufRead, Read};

const LONGEST_HEADER_LINE: u64 = 4096;

pub enum Incoming {
    Message(Message),
    Malformed(Malformed),
}

/// As much as can be told of a message that does not parse.
pub struct Malformed {
    pub cause: String,
    /// Null if it has none, or that cannot be read either.
    pub id: Value,
    /// The document that it is about.
    pub uri: Option<String>,
}

/// Gives `None` at the end of the input. It fails only if the end of a message cannot be found.
pub fn read(input: &mut impl BufRead) -> Result<Option<Incoming>> {
    let unreadable =
        |cause: &dyn std::fmt::Display| Error::mistake(format!("cannot read the editor's message: {cause}"));
    let mut length = None;
    loop {
        let mut line = String::new();
        if input
            .take(LONGEST_HEADER_LINE)
            .read_line(&mut line)
            .map_err(|cause| unreadable(&cause))?
            == 0
        {
            return Ok(None);
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None => break,
        }
    }
    let length: usize = length.ok_or_else(|| unreadable(&"it has no Content-Length"))?;
    let mut body = vec![0; limits::TEXT_BYTES.admit(length)?];
    input.read_exact(&mut body).map_err(|cause| unreadable(&cause))?;
    Ok(Some(match serde_json::from_slice(&body) {
        Ok(message) => Incoming::Message(message),
        Err(cause) => {
            let body = String::from_utf8_lossy(&body);
            let uri = field(&body, &["params", "textDocument", "uri"]).as_str().map(String::from);
            Incoming::Malformed(Malformed { cause: cause.to_string(), id: field(&body, &["id"]), uri })
        }
    }))
}

/// The value at `path` in nested objects, or else null. The other fields are skipped, so they may hold bad escapes.
fn field(json: &str, path: &[&str]) -> Value {
    let Some((name, rest)) = path.split_first() else {
        return serde_json::from_str(json).unwrap_or_default();
    };
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).unwrap_or_default();
    fields.get(*name).map_or(Value::Null, |inner| field(inner.get(), rest))
}
