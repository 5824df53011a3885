//! The names under which release 0.1 stored its answers.
//!
//! That release digested the values that a ruleset takes from outside without their names, took maps in any order for
//! the same position, and cancelled equal parts that never end. So a user's ruleset gets its old name only if it is
//! plain enough for none of that to have touched it. Its other answers stay in the store, but are never found.

use super::LONGEST_SCRIPT;
use crate::base::Budget;
use crate::base::digest::{Digest, Digester};
use crate::eval::Value;
use crate::eval::code::{Body, Function};
use crate::eval::ruleset::moves_only_to_itself;
use crate::eval::value::{Closure, ScriptedRules, contents};
use crate::games::{Convention, Misere, Position};
use crate::syntax::tokens::scan;
use itertools::Itertools;

/// Built-ins that make no map and no game, and cannot tell a range from a list.
const PLAIN_BUILT_INS: &str = "\
    L R N P D abs all any ceil closed_neighbors count degree distance edges enumerate floor fold gcd index_of isqrt \
    len list max min neighbors reachable replace reverse set slice sort subsets sum vertices xor zip";

pub fn name_of(position: &Position) -> Option<Digest> {
    let budget = Budget::new(LONGEST_SCRIPT, 1);
    let mut digester = Digester::default();
    let script = position.script(&budget).ok()?;
    if !position.has_users_rules() {
        return Some(digester.bytes(script).digest());
    }

    let (rules, key) = ScriptedRules::of(Misere::inside(position))?;
    let arguments = rules.arguments(key);
    if !arguments.iter().all(is_plain_data)
        || !moves_only_to_itself(&rules.closure.function)
        || may_be_a_token_game(position, &arguments)
    {
        return None;
    }
    // Each closure went by a number, of which the ruleset had the first.
    let opening = if position.convention() == Convention::Misere { "misere(" } else { "" };
    let rest = script.strip_prefix(opening)?.strip_prefix(&*rules.closure.function.name)?;
    digester.bytes(format!("{opening}#0{rest}"));

    let mut closures = vec![Value::Ruleset(rules)];
    let mut done = 0;
    while let Some(holder) = closures.get(done).cloned() {
        let closure = holder.closure()?;
        digester.bytes(closure.function.origin.place.text());
        for value in values_from_outside(closure)? {
            if !matches!(value, Value::Function(_)) {
                digester.bytes(value.script(&budget).ok()?);
                continue;
            }
            if !closures.contains(&value) {
                closures.push(value.clone());
            }
            digester.bytes(format!("#{}", closures.iter().position(|known| *known == value)?));
        }
        done += 1;
    }
    Some(digester.digest())
}

/// The values that went into a closure's name, unless one of them could have been taken for another.
fn values_from_outside(Closure { function, captured }: &Closure) -> Option<Vec<Value>> {
    let mut values = Vec::new();
    let mut own_names = Vec::new();
    for mention in &function.origin.mentions {
        let value = mention.meaning.value()?;
        let is_built_in = crate::builtins::find(&mention.name).as_ref() == Some(&value);
        if !is_built_in {
            own_names.push(Some(&mention.name));
            if !(is_plain_data(&value) || is_function(&value)) {
                return None;
            }
        } else if !PLAIN_BUILT_INS.split(' ').contains(&&*mention.name) {
            return None;
        }
        values.push(value);
    }
    for (capture, value) in function.captures.iter().zip(captured.iter()) {
        own_names.push(capture.name.as_ref());
        if !(is_plain_data(value) || is_function(value)) {
            return None;
        }
        values.push(value.clone());
    }
    (own_names.iter().all_equal() && !may_write_a_map_or_a_game(function)).then_some(values)
}

fn is_function(value: &Value) -> bool {
    matches!(value, Value::Function(closure) if matches!(closure.function.body, Body::Block(..)))
}

fn is_plain_data(value: &Value) -> bool {
    match value {
        Value::None | Value::Bool(_) | Value::Int(_) | Value::Number(_) | Value::Text(_) | Value::Range(_) => true,
        Value::List(_) | Value::Tuple(_) | Value::Set(_) | Value::Board(_) => contents(value).iter().all(is_plain_data),
        _ => false,
    }
}

/// A map or a form has a colon or a bar directly inside braces, and the other games have a keyword.
fn may_write_a_map_or_a_game(function: &Function) -> bool {
    let text = function.origin.place.text();
    let mut open_brackets = Vec::new();
    for token in scan(text) {
        match &text[token.bytes] {
            bracket @ ("(" | "[" | "{") => open_brackets.push(bracket),
            ")" | "]" | "}" => _ = open_brackets.pop(),
            ":" | "|" if open_brackets.last() == Some(&"{") => return true,
            "occupation" | "reduce" => return true,
            _ => {}
        }
    }
    false
}

/// A ruleset may be handed to the engine for token games, whose fault needs an impartial game with several heaps.
fn may_be_a_token_game(position: &Position, arguments: &[Value]) -> bool {
    let may_be_heaps = |argument: &&Value| !matches!(argument, Value::Set(_) | Value::Board(_));
    let candidates = arguments.iter().filter(may_be_heaps).collect_vec();
    let has_room_for_heaps = candidates.len() > 2 || !candidates.iter().all(|argument| argument.is_number());
    position.convention() == Convention::Normal && position.is_impartial() && has_room_for_heaps
}
