//! Values as typed JSON, which `docs/command-line.md` describes.

use crate::base::limits::SAFE_JSON_INTEGER;
use crate::base::{Budget, Result, deeper};
use crate::cgt::Canonical;
use crate::eval::Value;
use crate::eval::value::Held;
use crate::graph::Board;
use dashu_int::IBig;
use serde_json::{Value as Json, json};

/// A longer range is given by its ends.
const LISTED_RANGE: usize = 10_000;

/// The text of a game value is cut after so many characters.
const GAME_LENGTH: usize = 10_000;

/// About what one item takes as JSON.
const BYTES_PER_ITEM: usize = 4 * size_of::<Json>();

pub fn typed(value: &Value, budget: &Budget) -> Result<Json> {
    Typed { budget, items: 0 }.value(value)
}

struct Typed<'a> {
    budget: &'a Budget,
    items: usize,
}

fn integer(number: &IBig) -> Json {
    let safe = i64::try_from(number)
        .ok()
        .filter(|number| number.unsigned_abs() <= SAFE_JSON_INTEGER);
    safe.map_or_else(|| json!({ "type": "integer", "digits": number.to_string() }), Json::from)
}

impl Typed<'_> {
    fn all(&mut self, items: impl IntoIterator<Item = Value>) -> Result<Json> {
        items.into_iter().map(|item| deeper(|| self.value(&item))).collect()
    }

    fn value(&mut self, value: &Value) -> Result<Json> {
        self.items += 1;
        self.budget.afford(self.items.saturating_mul(BYTES_PER_ITEM))?;
        Ok(match value {
            Value::None => Json::Null,
            Value::Bool(truth) => (*truth).into(),
            Value::Text(text) => (**text).into(),
            Value::Number(number) if !number.is_int() => {
                let numerator = integer(number.numerator());
                let denominator = integer(&number.denominator().clone().into());
                json!({ "type": "fraction", "numerator": numerator, "denominator": denominator })
            }
            Value::Int(_) | Value::Number(_) => integer(&value.to()?),
            Value::Outcome(_) => json!({ "type": "outcome", "text": value.brief(1) }),
            Value::Range(range) if &range.end - &range.start > LISTED_RANGE.into() => {
                json!({ "type": "range", "from": integer(&range.start), "until": integer(&range.end) })
            }
            Value::List(_) | Value::Range(_) => self.all(value.list_items().into_iter().flatten())?,
            Value::Tuple(items) => json!({ "type": "tuple", "items": self.all(items.iter().cloned())? }),
            Value::Set(set) => json!({ "type": "set", "items": self.all(set.iter())? }),
            Value::Map(entries) => {
                let pairs = entries.iter().map(|(key, value)| self.all([key.clone(), value.clone()]));
                json!({ "type": "map", "entries": pairs.collect::<Result<Json>>()? })
            }
            Value::Game(game) => self.game(game)?,
            Value::Board(board) => self.board(board)?,
            Value::Position(_) | Value::Reduced(_) => json!({ "type": "position", "text": value.script(self.budget)? }),
            _ => json!({ "type": "other", "text": value.script(self.budget)? }),
        })
    }

    fn game(&mut self, game: &Canonical) -> Result<Json> {
        let (left_stop, right_stop) = game.stops();
        Ok(json!({
            "type": "game",
            "text": game.abbreviated(GAME_LENGTH),
            "outcome": game.outcome().to_string(),
            "nimber": game.as_nimber().map(|nimber| integer(&nimber.into())),
            "stops": self.all([left_stop.into(), right_stop.into()])?,
        }))
    }

    fn board(&mut self, Board { graph, on_vertices, on_edges, start }: &Board<Held>) -> Result<Json> {
        let label = |vertex: usize| Value::from(graph.label(vertex));
        let held = |held: Option<&Held>| held.map(|held| held.value.clone());
        let edges = graph.edges().enumerate();
        let edges = edges.map(|(edge, (tail, head))| {
            self.all([label(tail), label(head)].into_iter().chain(held(on_edges.get(&edge))))
        });
        let edges = edges.collect::<Result<Json>>()?;
        let heaps = on_vertices
            .iter()
            .map(|(&vertex, held)| self.all([label(vertex), held.value.clone()]));
        let heaps = heaps.collect::<Result<Json>>()?;
        Ok(json!({
            "type": "graph",
            "directed": graph.is_directed(),
            "vertices": self.all(graph.labels().map(Value::from))?,
            "edges": edges,
            "heaps": heaps,
            "start": self.value(&start.map(label).into())?,
        }))
    }
}
