//! Built-ins on strings and plain files.

use super::{Builtin, Call, builtin};
use crate::base::{Result, limits};
use crate::eval::Value;
use crate::eval::value::expected;
use dashu_int::IBig;
use std::sync::Arc;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "str(values...)",
        "The values as `print` shows them, with nothing between.",
        ("print str(\"v\", 1 + 1)", "v2"),
        |call| {
            let values = call.rest().to_vec();
            joined(call, &values, "")
        },
    ),
    builtin("int(text)", "The integer that a string spells.", ("print int(\"-12\") + 1", "-11"), |call| {
        let text: Arc<str> = call.get("text")?;
        limits::INTEGER_BITS.admit(3 * text.len())?;
        let number = text.trim().parse::<IBig>().map_err(|_| expected("digits", &Value::Text(text)).about("text"))?;
        Ok(number.into())
    }),
    builtin(
        "split(text, separator: none)",
        "The pieces of a string between separators, or between spaces.",
        ("print split(\"a b\"), split(\"1,2\", \",\")", "[\"a\", \"b\"] [\"1\", \"2\"]"),
        |call| match (call.get::<Arc<str>>("text")?, call.optional::<Arc<str>>("separator")?) {
            (text, Some(separator)) => Value::list_of(text.split(&*separator)),
            (text, None) => Value::list_of(text.split_whitespace()),
        },
    ),
    builtin(
        "joined(items, separator: \" \")",
        "The items as `print` shows them, in one string.",
        ("print joined(1..3, \"-\")", "1-2-3"),
        |call| {
            let (items, separator) = (call.list("items")?, call.optional::<Arc<str>>("separator")?);
            joined(call, &items, separator.as_deref().unwrap_or(" "))
        },
    ),
    builtin("lower(text)", "A string in lower case.", ("print lower(\"Ohio\")", "ohio"), |call| {
        Ok(call.get::<Arc<str>>("text")?.to_lowercase().into())
    }),
    builtin(
        "read_lines(path)",
        "The lines of a text file, trimmed, without blank lines and lines that start with `#`.",
        ("fn word_game(path) = geography(word_graph(read_lines(path)))", ""),
        |call| {
            let source = call.machine.context.read_text(&call.path("path")?).map_err(|error| error.about("path"))?;
            Value::list_of(source.text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')))
        },
    ),
];

fn joined(call: &mut Call<'_, '_>, values: &[Value], separator: &str) -> Result<Value> {
    let mut text = String::new();
    for (index, value) in values.iter().enumerate() {
        text += if index > 0 { separator } else { "" };
        text += &call.machine.printed(value)?;
        call.budget().afford(limits::TEXT_BYTES.admit(text.len())?)?;
    }
    Ok(text.into())
}
