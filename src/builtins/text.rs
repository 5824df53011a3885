//! Built-ins on strings and plain files.

use super::{Builtin, Call, builtin};
use crate::base::text::{abbreviated, closest, printable};
use crate::base::{Error, Result, limits};
use crate::eval::Value;
use crate::eval::value::expected;
use crate::library;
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
        let number = text
            .trim()
            .parse::<IBig>()
            .map_err(|_| expected("digits", &Value::Text(text)).about("text"))?;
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
            let items = call.list("items")?;
            let separator = call.optional::<Arc<str>>("separator")?;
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
            let source = call
                .machine
                .context
                .read_text(&call.path("path")?)
                .map_err(|error| error.about("path"))?;
            Value::list_of(
                source
                    .text
                    .lines()
                    .map(str::trim)
                    .filter(|line| !line.is_empty() && !line.starts_with('#')),
            )
        },
    ),
    builtin(
        "write_lines(path, lines)",
        "Writes each item on a line of a text file, as `print` shows it; \"-\" is standard output.",
        ("write_lines(\"-\", [\"a\", 1/2])", "a\n1/2"),
        |call| {
            let path = call.path("path")?;
            let lines = call.get::<Value>("lines")?;
            let context = call.machine.context;
            let lines = if matches!(lines, Value::Text(_)) {
                vec![lines]
            } else {
                call.list("lines")?
            };
            let mut line = |value| call.machine.printed(value).map(|text| printable(&text).into_owned() + "\n");
            context
                .write(&path, |write| lines.iter().try_for_each(|value| write(&line(value)?)))
                .map(|()| Value::None)
        },
    )
    .for_effect(),
    builtin(
        "error(values...)",
        "Ends the script as a mistake, with these values as its message, joined as by `str`.",
        ("fn half(n) = if n % 2 == 0 then n // 2 else error(n, \" is odd\")", ""),
        |call| {
            let parts = call.rest().to_vec();
            let message = joined(call, &parts, "")?.to::<Arc<str>>()?;
            Err(Error::mistake(printable(&abbreviated(&message, 1000))))
        },
    ),
    builtin(
        "source(name)",
        "The file of the library that defines a name, to read or to copy and vary.",
        ("print \"ruleset grim(\" in source(grim)", "true"),
        source,
    ),
];

fn source(call: &mut Call<'_, '_>) -> Result<Value> {
    let given: Value = call.get("name")?;
    let name = given.to::<Arc<str>>().or_else(|_| given.script(call.budget()).map(Arc::from))?;
    let is_meant = matches!(given, Value::Text(_)) || call.machine.context.in_library(&name)?.as_ref() == Some(&given);
    library::find(&name)
        .filter(|_| is_meant)
        .map(|found| found.file.text.trim_end().into())
        .ok_or_else(|| {
            let meant =
                closest(&name, library::declarations().iter().map(|declared| declared.name)).filter(|_| is_meant);
            Error::mistake(format!("{} is not from the library", given.brief(60)))
                .with_advice("`:help names` lists the library; the other built-ins are written in Rust")
                .with_hint(meant.map(|meant| format!("did you mean `{meant}`?")))
                .about("name")
        })
}

fn joined(call: &mut Call<'_, '_>, values: &[Value], separator: &str) -> Result<Value> {
    let mut text = String::new();
    for (index, value) in values.iter().enumerate() {
        text += if index > 0 { separator } else { "" };
        text += &call.machine.printed(value)?;
        call.budget().afford(limits::TEXT_BYTES.admit(text.len())?)?;
    }
    Ok(text.into())
}
