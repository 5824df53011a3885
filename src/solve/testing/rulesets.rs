//! Writes random rulesets, in many phrasings and with the traps that could fool an analysis.

use crate::games::Convention;
use fastrand::Rng;

/// Small boards. Most have symmetries or fall apart, and some have labels that are no integers.
const BOARDS: &[&str] = &[
    "path(5)",
    "cycle(5)",
    "cycle(4)",
    "star(3)",
    "complete(4)",
    "grid(2, 3)",
    "disjoint_union(path(2), path(3))",
    "graph { a -- b -- c -- a; c -- d -- e }",
    "graph { 0 -- 1 -- 2; 2 -- 2; 3 -- 4 }",
    "digraph { 0 -> 1 -> 2 -> 3 -> 0; 4 -> 0 }",
    "digraph { 0 -> 1 -> 2; 3 -> 2; 1 -> 0; 4 -> 3 }",
    "graph { 5 -- 1000 -- 7 -- 2000 }",
];

/// An argument besides `free`: its default, conditions on it, and new values for it. All may use the chosen vertex `v`.
struct Argument {
    name: &'static str,
    default: &'static str,
    conditions: &'static [&'static str],
    updates: &'static [&'static str],
    /// Conditions that do not use `v`.
    endings: &'static [&'static str],
}

const ARGUMENTS: &[Argument] = &[
    Argument {
        name: "blue",
        default: "set()",
        conditions: &[
            "closed_neighbors(g, v) & blue == set()",
            "not any(u in blue for u in neighbors(g, v))",
            "len([u for u in neighbors(g, v) if u in blue]) <= 1",
            "blue == set() or v in neighbors(g, blue)",
            "reachable(g, v, within: blue) <= closed_neighbors(g, v)",
            "blue == set() or min(blue) != min(neighbors(g, {v}) + {v})",
        ],
        updates: &[
            "blue + {v}",
            "blue + {v}",
            "blue + closed_neighbors(g, v)",
            "blue - set(neighbors(g, v)) + {v}",
        ],
        endings: &[
            "closed_neighbors(g, blue) == set(vs)",
            "len(blue) >= 3",
            "vs[-1] in reachable(g, vs[0], within: blue)",
        ],
    },
    // Bits that are set and cleared.
    Argument {
        name: "lit",
        default: "{vs[0]}",
        conditions: &[
            "v not in lit",
            "lit & closed_neighbors(g, v) != set()",
            "len(lit) % 2 == 1 or v in lit",
        ],
        updates: &[
            "if v in lit then lit - {v} else lit + {v}",
            "{u for u in vs if (u in lit) != (u in closed_neighbors(g, v))}",
            "neighbors(g, lit)",
        ],
        endings: &["lit == set()", "set(vs[0..1]) < lit"],
    },
    // A token.
    Argument {
        name: "at",
        default: "vs[0]",
        conditions: &[
            "v in neighbors(g, at)",
            "v in closed_neighbors(g, at)",
            "distance(g, at, v) != 1",
            "at != v",
        ],
        updates: &["v", "v", "if at in free then at else v"],
        endings: &["at == vs[-1]", "closed_neighbors(g, at) & free == set()"],
    },
    // A second token, which only steps.
    Argument {
        name: "other",
        default: "vs[-1]",
        conditions: &["v in neighbors(g, other)"],
        updates: &["v"],
        endings: &["other == vs[0]"],
    },
    Argument {
        name: "last",
        default: "none",
        conditions: &[
            "last == none or v not in neighbors(g, last)",
            "last == none or degree(g, last) <= degree(g, v)",
        ],
        updates: &["v", "if degree(g, v) > 1 then v else none"],
        endings: &["last == vs[1]"],
    },
    // A counter that goes negative, and outgrows what is first guessed.
    Argument {
        name: "n",
        default: "1",
        conditions: &[
            "n > -3",
            "n % 3 != 2",
            "abs(n) <= len(free) + 1",
            "n // 2 != degree(g, v)",
            "n in -2..40",
        ],
        updates: &[
            "n - 1",
            "n - degree(g, v)",
            "n + 1",
            "7 * n + 1",
            "-n",
            "min(n + 1, 2)",
            "len(free) - n",
        ],
        endings: &["n < -2", "n == 3", "n * n > 50"],
    },
    Argument {
        name: "colour",
        default: "{(u): 0 for u in vs}",
        conditions: &[
            "all(colour[u] != c for u in neighbors(g, v))",
            "[u for u in neighbors(g, v) if colour[u] == c] == []",
            "sum(values(colour)) != 3",
            "max([colour[u] for u in closed_neighbors(g, v)]) <= c",
        ],
        updates: &[
            "replace(colour, v, c)",
            "replace(colour, v, c)",
            "{(u): if u == v then 0 else (colour[u] + c) % 3 for u in vs}",
        ],
        endings: &[
            "any(colour[a] == colour[b] != 0 for (a, b) in edges(g))",
            "len(set(values(colour))) == 3",
        ],
    },
    Argument {
        name: "heaps",
        default: "[2, 1, 2]",
        conditions: &[
            "heaps[c] > 0",
            "xor(heaps) != c",
            "heaps[heaps[0] % 3] >= 1",
            "sort(heaps)[1] > 0",
        ],
        updates: &[
            "replace(heaps, c, max(0, heaps[c] - 1))",
            "reverse(heaps)",
            "heaps[1..2] + [heaps[0] // 2]",
        ],
        endings: &["heaps == [0, 0, 2]", "0 in heaps[0..1]"],
    },
    Argument {
        name: "flag",
        default: "false",
        conditions: &["flag or c == 1", "flag == (degree(g, v) > 1)"],
        updates: &["not flag", "flag or degree(g, v) == 1"],
        endings: &["flag and len(free) < 3"],
    },
];

/// Conditions that read only `free`. Some look at labels, and some at the whole board.
const CONDITIONS: &[&str] = &[
    "any(u in free for u in neighbors(g, v))",
    "len(free & closed_neighbors(g, v)) != 2",
    "v != vs[1]",
    "index_of(vs, v) % 2 == 0 or len(free) < 3",
    "len(free) % 3 != 0",
    "all(u in free for u in neighbors(g, v))",
    "len(reachable(g, v, within: free)) > 1",
    "v == [u for u in vs if u in free][0] or degree(g, v) == 1",
    "len(reachable(g, v, along: [(a, b) for (a, b) in edges(g) if {a, b} & free != set()])) != 3",
];

/// Each takes `v` out of `free`, so that play ends.
const REMOVALS: &[&str] = &[
    "free - {v}",
    "free - {v}",
    "free - closed_neighbors(g, v)",
    "(free - {v}) & neighbors(g, free - {v})",
    "{u for u in free if u != v and (degree(g, u) > 1 or u not in neighbors(g, v))}",
    "free - reachable(g, v, within: {u for u in free if degree(g, u) < 2})",
];

const POINTS: &[&str] = &[
    "1",
    "degree(g, v) - 1",
    "len(free & closed_neighbors(g, v))",
    "if v in neighbors(g, free) then 0 else 2",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// A script that defines `game` and the board `g`.
pub fn random_ruleset(convention: Convention, rng: &mut Rng) -> String {
    let count = [0, 0, 1, 1, 1, 2][rng.usize(..6)];
    let arguments = rng.choose_multiple(ARGUMENTS, count);
    let is_endless = convention == Convention::Endless;
    let mut lines = vec!["let vs = vertices(g)".to_owned()];
    let sides = [
        &["move"][..],
        &["move", "move"],
        &["left", "right"],
        &["left", "right", "move"],
    ][rng.usize(..4)];
    for (index, side) in sides.iter().enumerate() {
        let free = if is_endless && rng.bool() {
            "free - {v} + set(neighbors(g, v))"
        } else {
            pick(rng, REMOVALS)
        };
        let mut changes = vec![format!("free: {free}")];
        let mut conditions = vec!["true"];
        if rng.u8(..3) == 0 {
            conditions.push(pick(rng, CONDITIONS));
        }
        for argument in arguments.iter().filter(|argument| !is_endless || argument.name != "n") {
            if rng.u8(..5) > 0 {
                changes.push(format!("{}: {}", argument.name, pick(rng, argument.updates)));
            }
            if rng.u8(..3) > 0 {
                conditions.push(pick(rng, argument.conditions));
            }
        }
        let scoring = if convention == Convention::Points {
            format!("scoring {}", pick(rng, POINTS))
        } else {
            String::new()
        };
        let may_go_again = !convention.is_by_last_move() && rng.u8(..4) == 0;
        let again = if may_go_again || convention == Convention::ExtraMoves && index == 0 {
            "again"
        } else {
            ""
        };
        let changes = changes.join(", ");
        let conditions = conditions.join(") and (");
        lines.push(format!("{side} next({changes}) {scoring} {again} for v in free, c in 1..2 if ({conditions})"));
    }
    let names_winners = convention == Convention::NamedWinner || is_endless;
    for _ in 0..if names_winners {
        rng.usize(1..=2)
    } else {
        usize::from(rng.u8(..4) == 0)
    } {
        let winner = if names_winners {
            pick(rng, &["L", "R", "N", "P", "D", "(if vs[0] in free then L else P)"])
        } else {
            ""
        };
        let own = [
            "len(free) <= 1",
            "free & set(vs[0..1]) == set()",
            "neighbors(g, free) & free == set()",
        ];
        let endings = rng.choice(&arguments).map_or(&own[..], |argument| argument.endings);
        lines.push(format!("ends {winner} if {}", pick(rng, endings)));
    }
    if convention == Convention::Points && rng.bool() {
        lines.push(format!("score {}", pick(rng, &["len(free)", "2 - len(neighbors(g, free))"])));
    }
    if is_endless {
        lines.push(format!("endless {}", pick(rng, &["L", "R", "D"])));
    }
    let defaults = arguments
        .iter()
        .map(|argument| format!(", {}: {}", argument.name, argument.default.replace("vs", "vertices(g)")));
    let defaults = defaults.collect::<String>();
    let lines = lines.join("\n  ");
    format!("let g = {}\nruleset game(g, free: set(vertices(g)){defaults}) {{\n  {lines}\n}}", pick(rng, BOARDS))
}
