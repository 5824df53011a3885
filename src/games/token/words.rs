//! The moves of token games in words, and back.

use super::{Link, TokenGame, TokenRules};
use crate::base::text::{counted, quoted};
use crate::base::{Count, Error, Result};
use crate::games::Move;
use crate::graph::Label;

pub fn describe(game: &TokenGame, link: Link, take: &Count) -> String {
    let place = place(game, link, &Label::to_string);
    match game.rules {
        TokenRules::Geography => format!("go to {place}"),
        TokenRules::EdgeGeography => format!("cross {place}"),
        _ => format!("take {take} from {place}"),
    }
}

/// The words that tell one link from another.
fn place(game: &TokenGame, link: Link, spell: &dyn Fn(&Label) -> String) -> String {
    let graph = &game.graph;
    let name = |vertex: usize| spell(graph.label(vertex));
    if game.rules == TokenRules::RemoveFirst {
        return format!("{}, go to {}", name(link.site), name(link.to));
    }
    if !game.rules.sites_are_edges() {
        return name(link.to);
    }
    let (tail, head) = graph.ends(link.site);
    let from = if head == link.to { tail } else { head };
    // Empty edges are not counted, so that a position and its printed form number them alike.
    let earlier = (graph.leaving(from).iter())
        .filter(|out| out.to() == link.to && out.edge() < link.site && !game.heaps[out.edge()].is_zero())
        .count();
    let which = if earlier == 0 {
        String::new()
    } else {
        format!(" (edge {})", earlier + 1)
    };
    format!("{} {} {}{which}", name(from), graph.connector(), name(link.to))
}

pub fn in_short(game: &TokenGame, link: Link, take: &Count) -> String {
    match links_onto(game, link.to)[..] {
        [only] if only == link => format!("{}({take})", game.graph.label(link.to)),
        _ => format!("({})", describe(game, link, take)),
    }
}

/// The links with sticks left by which the token can get to `vertex`.
fn links_onto(game: &TokenGame, vertex: usize) -> Vec<Link> {
    let is_open = |link: &Link| link.to == vertex && !game.heaps[link.site].is_zero();
    game.links_from(game.token).into_iter().filter(is_open).collect()
}

pub fn read(game: &TokenGame, text: &str) -> Result<Move> {
    read_words(game, text).or_else(|error| read_short(game, text).unwrap_or(Err(error)))
}

/// The move, if `text` is in the short notation.
fn read_short(game: &TokenGame, text: &str) -> Option<Result<Move>> {
    let open = text.trim().strip_suffix(')')?;
    let named = |(name, take): (&str, &str)| {
        let vertex = game
            .graph
            .labels()
            .position(|label| label.to_string() == name || label.expression() == name)?;
        Some((vertex, take.parse::<Count>().ok()?))
    };
    let Some((vertex, take)) = open.rsplit_once('(').and_then(named) else {
        return open.strip_prefix('(').and_then(|words| read_words(game, words).ok()).map(Ok);
    };
    let label = game.graph.label(vertex);
    let reason = match links_onto(game, vertex)[..] {
        [] => format!("no move ends on {label}"),
        [_] if take.is_zero() => "a move takes at least one stick".to_owned(),
        [link] if take <= game.heaps[link.site] => return Some(Ok(Move::Token { link, take })),
        [link] => format!("that heap has only {}", counted(&game.heaps[link.site], "stick", "sticks")),
        _ => format!("there is more than one way to {label}"),
    };
    Some(Err(Move::illegal(text, reason).with_hint(example(game))))
}

fn read_words(game: &TokenGame, text: &str) -> Result<Move> {
    let (take, wanted) = split(game.rules, text.trim()).ok_or_else(|| misworded(game, text))?;
    let spellings: [&dyn Fn(&Label) -> String; 2] = [&Label::to_string, &Label::expression];
    let named = |links: Vec<Link>| {
        let matching = links
            .into_iter()
            .filter(|&link| spellings.iter().any(|spell| place(game, link, spell) == wanted));
        matching.min_by_key(|link| game.heaps[link.site].is_zero())
    };
    let Some(link) = named(game.links_from(game.token)) else {
        return Err(match (game.token, named(game.links_from(None))) {
            (Some(token), Some(_)) => {
                Move::illegal(text, format!("it is out of reach of the token on {}", game.graph.label(token)))
            }
            _ => Move::illegal(text, format!("the board has no {}", quoted(wanted))).with_hint(example(game)),
        });
    };
    let heap = &game.heaps[link.site];
    let reason = match game.rules {
        _ if take.is_zero() => "a move takes at least one stick".to_owned(),
        _ if take <= *heap => return Ok(Move::Token { link, take }),
        TokenRules::Geography => format!("{wanted} has been visited"),
        TokenRules::EdgeGeography => "that edge has been used".to_owned(),
        _ if heap.is_zero() => "that heap is empty".to_owned(),
        _ => format!("that heap has only {}", counted(heap, "stick", "sticks")),
    };
    Err(Move::illegal(text, reason))
}

/// How many sticks a typed move takes, and its place.
fn split(rules: TokenRules, text: &str) -> Option<(Count, &str)> {
    match rules {
        TokenRules::Geography => Some((Count::ONE, text.strip_prefix("go to ").unwrap_or(text))),
        TokenRules::EdgeGeography => Some((Count::ONE, text.strip_prefix("cross ").unwrap_or(text))),
        _ => {
            let (take, place) = text.strip_prefix("take ")?.split_once(" from ")?;
            Some((take.trim().parse().ok()?, place.trim()))
        }
    }
}

fn misworded(game: &TokenGame, text: &str) -> Error {
    Move::illegal(text, format!("that is not how a move of {} reads", game.rules.title())).with_hint(example(game))
}

fn example(game: &TokenGame) -> String {
    match game
        .links_from(game.token)
        .into_iter()
        .find(|link| !game.heaps[link.site].is_zero())
    {
        Some(link) => format!("one move is {}", quoted(&describe(game, link, &Count::ONE))),
        None => "there is no move left".to_owned(),
    }
}
