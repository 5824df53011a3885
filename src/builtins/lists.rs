//! Built-ins on lists, sets, other sequences and maps.

use super::{Builtin, Call, builtin};
use crate::base::{Error, Result, limits, stoppable};
use crate::eval::Value;
use crate::eval::value::{Entries, Nested, expected};
use crate::games::Flow;
use dashu_int::IBig;
use itertools::Itertools;
use std::sync::Arc;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "len(items)",
        "How many items a sequence or map has, or letters a string.",
        ("print len(0..<5)", "5"),
        len,
    ),
    builtin(
        "list(items)",
        "The items of any sequence, as a list.",
        ("print list(\"ab\")", "[\"a\", \"b\"]"),
        |call| Value::list(call.list("items")?),
    ),
    builtin(
        "set(items: none)",
        "The items of any sequence, as a set.",
        ("print set([2, 1, 2]), set()", "{1, 2} set()"),
        |call| Value::set(call.list("items")?),
    ),
    builtin("all(items)", "Whether every item is true.", ("print all(n < 3 for n in 1..2)", "true"), |call| {
        Ok((!finds(call, false)?).into())
    }),
    builtin("any(items)", "Whether some item is true.", ("print any([false, true])", "true"), |call| {
        Ok(finds(call, true)?.into())
    }),
    builtin(
        "sort(items, by: none)",
        "The items in order, or in the order of `by(item)`. Equal ones keep their places.",
        ("print sort([3, 1, 2]), sort([3, 1, 2], by: n => -n)", "[1, 2, 3] [3, 2, 1]"),
        sort,
    ),
    builtin("reverse(items)", "The items, last first.", ("print reverse(1..3)", "[3, 2, 1]"), |call| {
        Value::list_of(call.list::<Value>("items")?.into_iter().rev())
    }),
    builtin("unique(items)", "The items without repeats.", ("print unique([2, 1, 2])", "[2, 1]"), |call| {
        Value::list(counts(call)?.into_keys().collect())
    }),
    builtin(
        "tally(items)",
        "A map from each item to how often it occurs.",
        ("print tally([2, 1, 2])", "{2: 2, 1: 1}"),
        |call| Value::map(counts(call)?),
    ),
    builtin(
        "take(items, n)",
        "The first `n` items, or all if there are fewer.",
        ("print take(1..10^30, 2)", "[1, 2]"),
        take,
    ),
    builtin(
        "first(items, default: none)",
        "The first item, or `default:` if there is none. A lazy sequence is computed no further.",
        ("print first(n for n in 1..10^30 if n^2 > 50), first([])", "8 none"),
        |call| {
            let mut first = None;
            until(call, |item| Ok(first.replace(item).is_none()))?;
            first.map_or_else(|| call.get("default"), Ok)
        },
    ),
    builtin(
        "slice(items, from: 0, until: none, through: none)",
        "The items from one index, and before or through another. A negative index counts from the end, and one past an \
         end stands for that end. `xs[i..]`, `xs[..<i]` and `xs[..i]` are short for this.",
        ("print slice(1..5, 1, -1), \"stick\"[1..]", "[2, 3, 4] tick"),
        slice,
    ),
    builtin(
        "zip(lists...)",
        "Tuples of the items with the same index.",
        ("print zip(1..2, \"ab\")", "[(1, \"a\"), (2, \"b\")]"),
        zip,
    ),
    builtin(
        "enumerate(items)",
        "Pairs of an index and its item.",
        ("print enumerate([N, P])", "[(0, N), (1, P)]"),
        |call| {
            let pairs = call
                .list("items")?
                .into_iter()
                .enumerate()
                .map(|(index, item)| Value::tuple(vec![index.into(), item]));
            Value::list(pairs.try_collect()?)
        },
    ),
    builtin(
        "index_of(items, item)",
        "The index of the first such item, or `none`.",
        ("print index_of([4, 5], 5)", "1"),
        |call| {
            let wanted: Value = call.get("item")?;
            let items = call.list("items")?;
            Ok(call.machine.index_of(&items, &wanted)?.into())
        },
    ),
    builtin(
        "replace(items, key, value)",
        "A list or map with `value` at one index or key, or a string with `value` wherever it had the string `key`.",
        (
            "print replace([1, 2], 0, 7), replace({a: 1}, \"b\", 2), replace(\"a-b\", \"-\", \"\")",
            "[7, 2] {a: 1, b: 2} ab",
        ),
        replace,
    ),
    builtin(
        "fold(items, start, step)",
        "Begins with `start`, and replaces it by `step(so_far, item)` for each item.",
        ("print fold([1, 0, 1], 0, (n, digit) => 2 * n + digit)", "5"),
        fold,
    ),
    builtin(
        "subsets(items, size: none)",
        "Runs lazily through the sublists, smallest first, or through those of one size. A set gives sets.",
        ("print subsets([1, 2])", "[[], [1], [2], [1, 2]]"),
        subsets,
    ),
    builtin(
        "permutations(items, size: none)",
        "Runs lazily through the orders of the items, or of `size:` of them.",
        ("print permutations(1..3, size: 2)[..2]", "[[1, 2], [1, 3], [2, 1]]"),
        permutations,
    ),
    builtin("keys(map)", "The keys of a map.", ("print keys({a: 1})", "[\"a\"]"), |call| {
        Value::list_of(entries(call)?.keys().cloned())
    }),
    builtin("values(map)", "The values of a map.", ("print values({a: 1})", "[1]"), |call| {
        Value::list_of(entries(call)?.values().cloned())
    }),
    builtin(
        "items(map)",
        "The pairs of a map's keys and values.",
        ("print items({a: 1})", "[(\"a\", 1)]"),
        |call| {
            Value::list(
                entries(call)?
                    .iter()
                    .map(|(key, value)| Value::tuple(vec![key.clone(), value.clone()]))
                    .try_collect()?,
            )
        },
    ),
];

fn len(call: &mut Call<'_, '_>) -> Result<Value> {
    let items: Value = call.get("items")?;
    if let Some(length) = items.known_length() {
        return Ok(length.into());
    }
    let mut length = 0usize;
    let counted = call.machine.for_each(&items, |_, _| {
        length += 1;
        Ok(())
    });
    counted.map_err(|error| error.about("items"))?;
    Ok(length.into())
}

/// Shows `visit` the argument `items`, until it says to stop. The result is whether it did.
fn until(call: &mut Call<'_, '_>, mut visit: impl FnMut(Value) -> Result<bool>) -> Result<bool> {
    let flow = call.machine.each(&call.get("items")?, &mut |_, item| {
        Ok(if visit(item)? { Flow::Break(()) } else { Flow::Continue(()) })
    });
    Ok(flow.map_err(|error| error.about("items"))?.is_break())
}

fn finds(call: &mut Call<'_, '_>, truth: bool) -> Result<bool> {
    until(call, |item| Ok(item.to::<bool>()? == truth))
}

fn counts(call: &mut Call<'_, '_>) -> Result<Entries> {
    let mut counts = Entries::default();
    until(call, |item| {
        if let Value::Int(count) = counts.entry(item).or_insert(Value::Int(0)) {
            *count += 1;
        }
        limits::ITEMS.admit(counts.len()).map(|_| false)
    })?;
    Ok(counts)
}

fn take(call: &mut Call<'_, '_>) -> Result<Value> {
    let wanted = call.get::<usize>("n")?;
    let mut taken = Vec::new();
    if wanted > 0 {
        until(call, |item| {
            taken.push(item);
            Ok(limits::ITEMS.admit(taken.len())? == wanted)
        })?;
    }
    Value::list(taken)
}

fn slice(call: &mut Call<'_, '_>) -> Result<Value> {
    let mut items: Value = call.get("items")?;
    if matches!(items, Value::Map(_)) {
        return Err(expected("a list, a tuple or a string", &items).about("items"));
    }
    if items.known_length().is_none() {
        items = Value::list(call.list("items")?)?;
    }
    let length = items.known_length().unwrap_or_default();
    let bound = |name, past: u8| -> Result<Option<IBig>> {
        let from_start = |index: IBig| if index < IBig::ZERO { index + &length } else { index };
        Ok(call
            .optional(name)?
            .map(|index| (from_start(index) + past).clamp(IBig::ZERO, length.clone())))
    };
    let start = bound("from", 0)?.unwrap_or_default();
    let end = bound("until", 0)?
        .into_iter()
        .chain(bound("through", 1)?)
        .fold(length.clone(), IBig::min);
    match &items {
        Value::Range(range) => Value::range(&range.start + start..&range.start + end),
        _ => call.machine.index(&items, &Value::range(start..end)?, call.place),
    }
}

fn sort(call: &mut Call<'_, '_>) -> Result<Value> {
    let items: Vec<Value> = call.list("items")?;
    if call.optional::<Value>("by")?.is_none() {
        return Value::list(sorted(items, |item| item));
    }
    let keyed: Vec<_> = items
        .into_iter()
        .map(|item| Ok((call.apply("by", [item.clone()])?, item)))
        .collect::<Result<_>>()?;
    Value::list_of(sorted(keyed, |(key, _)| key).into_iter().map(|(_, item)| item))
}

fn sorted<T>(mut items: Vec<T>, key: impl Fn(&T) -> &Value) -> Vec<T> {
    // The standard sort is faster, and this many integers take it only a moment.
    if items.len() <= 1 << 21 && items.iter().all(|item| matches!(key(item), Value::Int(_))) {
        items.sort_by(|a, b| key(a).cmp(key(b)));
        return items;
    }
    stoppable::sorted_by(items, &|a, b| key(a).cmp(key(b)))
}

fn fold(call: &mut Call<'_, '_>) -> Result<Value> {
    let items = call.take("items");
    let mut result = call.take("start");
    let step = call.take("step");
    if !step.is_callable() {
        return Err(expected("a function", &step).about("step"));
    }
    let place = call.place;
    let folded = call.machine.for_each(&items, |machine, item| {
        result = machine
            .call(&step, [std::mem::take(&mut result), item], place)
            .map_err(|error| error.at(place))?;
        Ok(())
    });
    folded.map(|()| result).map_err(|error| error.about("items"))
}

fn zip(call: &mut Call<'_, '_>) -> Result<Value> {
    let lists: Vec<Vec<Value>> = call
        .rest()
        .to_vec()
        .iter()
        .map(|list| call.machine.collect(list))
        .try_collect()?;
    let row = |index: usize| {
        call.budget()
            .check()
            .and_then(|()| Value::tuple(lists.iter().map(|list| list[index].clone()).collect()))
    };
    Value::list((0..lists.iter().map(Vec::len).min().unwrap_or(0)).map(row).try_collect()?)
}

fn replace(call: &mut Call<'_, '_>) -> Result<Value> {
    let mut whole = call.take("items");
    if let (Value::Text(text), Some(Value::Text(old))) = (&whole, call.given("key")) {
        let new: Arc<str> = call.get("value")?;
        let most = text
            .matches(&**old)
            .count()
            .saturating_mul(new.len())
            .saturating_add(text.len());
        call.budget().afford(limits::TEXT_BYTES.admit(most)?)?;
        return Ok(text.replace(&**old, &new).into());
    }
    if !matches!(whole, Value::Map(_) | Value::List(_) | Value::Tuple(_)) {
        whole = call
            .machine
            .collect(&whole)
            .and_then(Value::list)
            .map_err(|error| error.about("items"))?;
    }
    let value = call.take("value");
    match &mut whole {
        Value::Map(entries) => Arc::make_mut(entries).put(call.get("key")?, value)?,
        Value::List(items) | Value::Tuple(items) => match call.get::<usize>("key")? {
            index if index < items.len() => Arc::make_mut(items).replace(index, value)?,
            index => return Err(Error::mistake(format!("index {index} is out of range")).about("key")),
        },
        _ => {}
    }
    Ok(whole)
}

fn subsets(call: &mut Call<'_, '_>) -> Result<Value> {
    let items = call.list::<Value>("items")?;
    let size = call.optional::<usize>("size")?;
    let part = if let Some(Value::Set(_)) = call.given("items") {
        Value::set
    } else {
        Value::list
    };
    let shown = part(items.clone())?.script(call.budget())?;
    let name = format!("subsets({shown}{})", size.map_or(String::new(), |size| format!(", size: {size}")));
    let sizes = size.unwrap_or(0)..=size.unwrap_or(usize::MAX).min(items.len());
    Ok(Value::lazy(name, move || {
        let items = items.clone();
        Ok(Box::new(
            sizes
                .clone()
                .flat_map(move |size| items.clone().into_iter().combinations(size))
                .map(part),
        ))
    }))
}

fn permutations(call: &mut Call<'_, '_>) -> Result<Value> {
    let items = call.list::<Value>("items")?;
    let size = call.optional::<usize>("size")?;
    let shown = Value::list(items.clone())?.script(call.budget())?;
    let name = format!("permutations({shown}{})", size.map_or(String::new(), |size| format!(", size: {size}")));
    let size = size.unwrap_or(items.len()).min(items.len() + 1);
    Ok(Value::lazy(name, move || {
        Ok(Box::new(items.clone().into_iter().permutations(size).map(Value::list)))
    }))
}

fn entries(call: &Call<'_, '_>) -> Result<Arc<Nested<Entries>>> {
    match call.get("map")? {
        Value::Map(entries) => Ok(entries),
        other => Err(expected("a map", &other).about("map")),
    }
}
