//! Writes random rulesets whose arguments are of every kind, and whose expressions come from a grammar of each type.
//!
//! Many of them make a mistake somewhere, such as an index out of range, and some outgrow a machine integer.

use crate::base::Budget;
use crate::cgt::Player;
use crate::games::{Convention, Position};
use fastrand::Rng;

/// In a template, `$` and a letter stand for an expression of the kind with that letter. `x` is always an integer.
struct Kind {
    letter: char,
    /// The name of an argument of this kind, and how it may start.
    argument: &'static str,
    starts: &'static [&'static str],
    leaves: &'static [&'static str],
    templates: &'static [&'static str],
}

const KINDS: &[Kind] = &[
    Kind {
        letter: 'I',
        argument: "n",
        starts: &["0", "3", "-2", "70", "2^62"],
        leaves: &["x", "x", "t", "1", "2", "size", "-1", "0"],
        templates: &[
            "$I + $I",
            "$I - $I",
            "$I * $I",
            "$I // 2",
            "$I % 3",
            "$I // $I",
            "$I % $I",
            "-$I",
            "abs($I)",
            "$I^2",
            "len($L)",
            "len($S)",
            "len($T)",
            "len($M)",
            "len($C)",
            "len($N)",
            "sum($L)",
            "sum($I for x in $S)",
            "min($I, $I)",
            "max([0] + $L)",
            "max([0] + [$I for x in $L if $B])",
            "min($L + [9], by: x => $I)",
            "max($I, $I, $I)",
            "xor(abs($I), 3)",
            "product($L[..<2])",
            "($L + [4])[0]",
            "$L[$I]",
            "([5] + $L)[-1]",
            "$P[0]",
            "$P[$I % 2]",
            "$M[$I]",
            "replace($M, 1, 5)[1]",
            "sum(values($M))",
            "first($S, default: $I)",
            "fold($L, $I, (x, y) => x + 2 * y)",
            "if $B then $I else $I",
            "depth(abs($I) % 5, $I)",
            "twice(x => $I, $I)",
            "len(vertices($G))",
            "len(edges($G))",
            "len(components($G))",
            "degree($G, x % 4)",
            "floor($I / 2)",
            "mex($S)",
            "len(unique($L))",
            "len([x for x in 0..<$I % 4 if $B])",
            "$O",
            "scaled($I, by: 3)",
            "scaled($I)",
            "len($K[\"a\"])",
            "len($U)",
            "sum(a * b for (a, b) in $C)",
            "len($W)",
            "gcd($I, 6)",
        ],
    },
    Kind {
        letter: 'B',
        argument: "flag",
        starts: &["false", "true"],
        leaves: &["x % 2 == 0", "t > 1", "true"],
        templates: &[
            "$I < $I",
            "$I == $I",
            "0 <= $I < 3",
            "$B and $B",
            "$B or $B",
            "not $B",
            "$I in $S",
            "$I not in $L",
            "$I in $M",
            "$I in 1..$I",
            "$I in [0, 2]",
            "$O in $S",
            "$O == none",
            "$O != $O",
            "$O == $I",
            "$P in $C",
            "$S <= $S",
            "$S < $S",
            "{$I, x} <= $S",
            "$S == $S",
            "$C >= $C",
            "$L == $L",
            "$L < $L",
            "$N == $N",
            "$N <= $N",
            "$T == $T",
            "$T < $T",
            "\"a\" in $T",
            "\"ab\" in $T",
            "$T in $W",
            "$P <= $P",
            "$M == $M",
            "$L in $N",
            "any($B for x in $L)",
            "all($B for x in $S)",
            "any([$B for x in $M])",
            "is_connected($G)",
            "$I in $G",
            "is_bipartite($G)",
            "$U == $U",
            "$X == $X",
            "$X in [1, \"a\", none, L]",
            "$S in $F",
            "$B == $B",
        ],
    },
    Kind {
        letter: 'L',
        argument: "xs",
        starts: &["[]", "[2, 0, 1]", "0..2", "[-1, 300]"],
        leaves: &["[x]", "[]", "[1, x, 0]", "board", "0..x % 3"],
        templates: &[
            "$L + $L",
            "$L + [$I] + $L",
            "[$I, $I]",
            "[$I for x in $L]",
            "[x for x in $S if $B]",
            "sort($L)",
            "sort($L, by: x => $I)",
            "reverse($L)",
            "unique($L)",
            "list($S)",
            "$L[$I..]",
            "$L[..<$I]",
            "$L[..$I]",
            "$L[0..<len($L) % 2]",
            "$L[1..2]",
            "replace($L + [0], 0, $I)",
            "replace($L, $I, 7)",
            "[$I] * ($I % 3)",
            "keys($M)",
            "values($M)",
            "[a + b for (a, b) in zip($L, $L)]",
            "[i * y for (i, y) in enumerate($L)]",
            "($N + [[]])[0]",
            "[y for ys in $N, y in ys]",
            "vertices($G)",
            "neighbors($G, x % 4)",
            "take($L, 2)",
            "if $B then $L else $L",
            "list($U)",
            "[k + v for (k, v) in items($M)]",
            "halves($L)",
            "$S[1..]",
            "fold($L, [], (ys, x) => [$I] + ys)",
            "fold($L, $L + [0], (ys, x) => replace(ys, x % len(ys), $I))",
            "replace(replace([1] + $L, 0, $I), 0, $I)",
            "neighbors(g, abs($I) % 4)",
        ],
    },
    Kind {
        letter: 'S',
        argument: "s",
        starts: &["set()", "{0, 1, 3}", "{2, 70}", "{-1, 2}"],
        leaves: &["{x}", "set()", "{0, 2}", "set(vertices(g))"],
        templates: &[
            "$S + $S",
            "$S - $S",
            "$S & $S",
            "$S + {$I}",
            "$S - {$I, x}",
            "{$I} + $S",
            "{$I for x in $L}",
            "set($L)",
            "{x for x in $S if $B}",
            "$S + {$O}",
            "neighbors(g, $S & {0, 1, 2, 3})",
            "closed_neighbors(g, $S)",
            "closed_neighbors($G, x % 4)",
            "reachable(g, x % 4, within: $S & {0, 1, 2, 3})",
            "reachable($G, {x % 4})",
            "reachable(g, 0, along: edges($G))",
            "reachable(g, $S, within: $S)",
            "closure($S)",
            "set(keys($M))",
            "if $B then $S else $S",
            "first($F, default: $S)",
            "neighbors($G, $S & set(vertices($G)))",
        ],
    },
    Kind {
        letter: 'T',
        argument: "word",
        starts: &["\"\"", "\"a\"", "\"ab.é\""],
        leaves: &["\"a\"", "\"b.\"", "\"\""],
        templates: &[
            "$T + $T",
            "$T + \"c\" + $T",
            "$T[$I..]",
            "$T[..<$I]",
            "($T + \"b\")[0]",
            "$T[$I]",
            "$T[0..1]",
            "str($I)",
            "joined(reverse($T), \"\")",
            "joined([c for c in $T if c != \"a\"], \"\")",
            "replace($T, \"a\", \"bb\")",
            "joined(replace($T + \"a\", 0, $T), \"\")",
            "if $B then $T else $T",
            "min($T, $T)",
            "first($W, default: \"z\")",
        ],
    },
    Kind {
        letter: 'P',
        argument: "at",
        starts: &["(0, 0)", "(1, -2)"],
        leaves: &["(x, 1)", "(0, 1)"],
        templates: &[
            "($I, $I)",
            "($P[1], $P[0] + 1)",
            "min($C + {(5, 5)})",
            "replace($P, 0, $I)",
            "edges(g)[x % 3]",
        ],
    },
    Kind {
        letter: 'C',
        argument: "cells",
        starts: &["set()", "{(0, 0), (0, 1), (1, 1)}"],
        leaves: &["{(x, 0)}", "set(edges(g))"],
        templates: &[
            "$C + {$P}",
            "$C - {$P}",
            "$C & $C",
            "$C + $C",
            "{(b, a) for (a, b) in $C}",
            "set(edges($G))",
            "set(items($M))",
            "{(a + 1, b) for (a, b) in $C if a < 2}",
        ],
    },
    Kind {
        letter: 'M',
        argument: "owner",
        starts: &["{}", "{(0): 1, (1): 0, (2): 2}", "{(5): 1, (1): 1}"],
        leaves: &["{(x): 1}", "{(1): 2, (0): 3}"],
        templates: &[
            "replace($M, $I, $I)",
            "replace($M, x, 1)",
            "{(x): $I for x in $S}",
            "{(x % 2): x for x in $L}",
            "tally($L)",
            "{(k): v for (k, v) in items($M) if v > 0}",
            "if $B then $M else $M",
        ],
    },
    Kind {
        letter: 'K',
        argument: "piles",
        starts: &["{a: []}", "{b: [1], a: [2, 3]}"],
        leaves: &["{a: [x]}"],
        templates: &[
            "replace($K, $T, $L)",
            "replace($K, \"a\", $L)",
            "{a: $L, (\"b\" + $T): $L}",
        ],
    },
    Kind {
        letter: 'O',
        argument: "last",
        starts: &["none", "1"],
        leaves: &["none", "x"],
        templates: &[
            "if $B then none else $I",
            "first($L)",
            "index_of($L, $I)",
            "distance($G, 0, x % 4)",
            "$I",
        ],
    },
    Kind {
        letter: 'N',
        argument: "rows",
        starts: &["[]", "[[1], [], [0, 2]]"],
        leaves: &["[[x]]", "[[], [1, 2]]"],
        templates: &[
            "$N + [$L]",
            "sort($N)",
            "[ys + [$I] for ys in $N]",
            "[$L for x in $L[..<2]]",
            "unique($N)",
            "$N[1..]",
            "[vertices(part) for part in components($G)]",
            "[ys for ys in subsets($L[..<3])]",
            "sort($N, by: len)",
        ],
    },
    Kind {
        letter: 'G',
        argument: "h",
        starts: &[
            "g",
            "cycle(4)",
            "graph { 0 -- 1 -- 2 -- 3; 0 -- 1; 2 -- 2 }",
            "digraph { 3 -> 0 -> 1 -> 2 -> 0 }",
        ],
        leaves: &["g"],
        templates: &[
            "remove_vertices($G, [x % 4])",
            "remove_edges($G, edges(g)[..<x % 2])",
            "induced($G, $S & {0, 1, 2, 3})",
            "trimmed($G, $I)",
            "pruned($G, $I)",
            "add_edges($G, [(x, 1)])",
            "first(components($G), default: g)",
            "canonical($G)",
            "if $B then $G else $G",
        ],
    },
    Kind {
        letter: 'U',
        argument: "heaps",
        starts: &["()", "(1, 2)"],
        leaves: &["(x, 2, 1)"],
        templates: &["$U + $P", "$U[1..]", "if $B then $U else $P", "replace($U + $P, 1, $I)"],
    },
    Kind {
        letter: 'W',
        argument: "words",
        starts: &["set()", "{\"a\", \"ba\"}"],
        leaves: &["{\"b\"}"],
        templates: &["$W + {$T}", "$W - {$T}", "set($T)", "{w + \"a\" for w in $W}"],
    },
    Kind {
        letter: 'F',
        argument: "family",
        starts: &["set()", "{{0}, {0, 1}, {2}}"],
        leaves: &["{{x}}"],
        templates: &[
            "$F + {$S}",
            "{part - {x} for part in $F}",
            "set(sort([$S, $S, $S])[..<2])",
            "$F - {$S}",
        ],
    },
    Kind {
        letter: 'X',
        argument: "thing",
        starts: &["L", "[1, \"a\"]", "1/2"],
        leaves: &["R", "x / 2", "none"],
        templates: &[
            "$I",
            "$T",
            "$L",
            "[$X, $X]",
            "($X, $I)",
            "$S",
            "$O",
            "$B",
            "sort([$O, $O, $O])",
            "{$X}",
            "$M",
        ],
    },
];

const DEFINITIONS: &str = "let g = graph { 0 -- 1 -- 2 -- 3; 0 -- 2 }
fn depth(k, total) = if k == 0 then total else 1 + depth(k - 1, total) % 7
fn twice(f, y) = f(f(y))
fn scaled(y, by: 2) = y * by
fn halves(ys) = if len(ys) <= 1 then ys else halves(ys[len(ys) // 2..]) + halves(ys[..<len(ys) // 2])
fn closure(ys) { let more = ys + {2 * y % 5 for y in ys}; if more == ys then ys else closure(more) }
fn trimmed(part, y) = remove_vertices(part, [v for v in vertices(part) if v == y % 4])
fn pruned(part, y) = remove_edges(part, [(u, v) for (u, v) in edges(part) if (u + v + y) % 3 == 0])";

struct Writer<'r> {
    rng: &'r mut Rng,
    arguments: Vec<&'static Kind>,
}

impl Writer<'_> {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn expression(&mut self, letter: char, depth: usize) -> String {
        let kind = KINDS.iter().find(|kind| kind.letter == letter).unwrap();
        if depth == 0 || self.rng.u8(..4) == 0 {
            let is_argument = self.arguments.iter().any(|argument| argument.letter == letter);
            let leaf = if is_argument && self.rng.u8(..4) > 0 {
                kind.argument
            } else {
                self.pick(kind.leaves)
            };
            return format!("({leaf})");
        }
        let mut pieces = self.pick(kind.templates).split('$');
        let mut text = format!("({}", pieces.next().unwrap());
        for piece in pieces {
            text += &self.expression(piece.chars().next().unwrap(), depth - 1);
            text += &piece[1..];
        }
        text + ")"
    }

    fn position(&mut self) -> String {
        let mut changes = "t: t - 1".to_owned();
        for kind in self.arguments.clone() {
            if self.rng.u8(..4) > 0 {
                let depth = self.rng.usize(1..=3);
                changes += &format!(", {}: {}", kind.argument, self.expression(kind.letter, depth));
            }
        }
        format!("next({changes})")
    }

    fn option(&mut self, convention: Convention, is_partisan: bool) -> String {
        let other = if is_partisan { "x % 2" } else { "nim(x % 3)" };
        match self.rng.u8(..12) {
            _ if convention != Convention::Normal => self.position(),
            0 => format!("{} + next(t: 0)", self.position()),
            1 => format!("sum({} for x in 0..<x % 3)", self.position()),
            2 => format!("if {} then {} else {other}", self.expression('B', 1), self.position()),
            3 => format!("x % 3 * {} + {other}", self.position()),
            _ => self.position(),
        }
    }
}

/// Whether no line of play from a position meets a mistake, or a huge game.
pub fn is_faultless(position: &Position, budget: &Budget, positions_left: &mut usize) -> bool {
    let Some(left) = positions_left.checked_sub(1) else { return false };
    *positions_left = left;
    Player::BOTH.into_iter().all(|player| match position.options(player, budget) {
        Ok(options) if options.is_empty() => position.ending(player).is_ok(),
        Ok(options) => options.iter().all(|(_, option)| is_faultless(option, budget, positions_left)),
        Err(_) => false,
    })
}

/// A script that defines `game`, and then on its last line a position. No game lasts more than three moves in each part.
pub fn random_state_ruleset(convention: Convention, rng: &mut Rng) -> String {
    let count = rng.usize(1..=4);
    let arguments = rng.choose_multiple(KINDS, count);
    let mut writer = Writer { rng, arguments };
    let sides = [&["move"][..], &["move", "move"], &["left", "right"]][writer.rng.usize(..3)];
    let mut lines = vec!["let x = t".to_owned()];
    for side in sides {
        let option = writer.option(convention, *side != "move");
        let scoring = match convention {
            Convention::Points => format!("scoring {} % 5", writer.expression('I', 1)),
            _ => String::new(),
        };
        let again = if convention == Convention::ExtraMoves && lines.len() == 1 {
            "again"
        } else {
            ""
        };
        let source = writer.pick(&["0..2", "0..<size", "{1, 3}"]);
        let condition = writer.expression('B', 2);
        lines.push(format!("{side} {option} {scoring} {again} for x in {source} if t > 0 and (x == 1 or {condition})"));
    }
    match convention {
        Convention::Points => lines.push(format!("score {} % 7", writer.expression('I', 2))),
        Convention::NamedWinner | Convention::Endless => {
            let winner = writer.pick(&["L", "P", "D", "(if t == 0 then R else N)"]);
            lines.push(format!("ends {winner} if t < 2 and {}", writer.expression('B', 2)));
        }
        _ => {}
    }
    if convention == Convention::Endless {
        lines.push("endless D".to_owned());
    }

    let mut parameters = "t, size, board".to_owned();
    let mut values = format!("3, {}, {}", writer.pick(&["2", "3"]), writer.pick(&["[1, 2]", "[]"]));
    for kind in writer.arguments.clone() {
        parameters += &format!(", {}", kind.argument);
        values += &format!(", {}", writer.pick(kind.starts));
    }
    format!("{DEFINITIONS}\nruleset game({parameters}) {{\n  {}\n}}\ngame({values})", lines.join("\n  "))
}
