//! The proof that two pieces have one class, as tables that a reader can check.
//!
//! It lists the states that matter, each with its class. For each way into a state, it splits into cases on the
//! outside, and gives the winner's strategy against every defence, as far as a port. States of one class must agree.

use super::boolean::{Function, Variable};
use super::class::{Analysis, Class, Classes, PortQuestion};
use super::piece::board_script;
use super::states::{State, States, Turn};
use super::{Filling, Gadget, Ruleset};
use crate::base::{Budget, Count, Result, TextTable, deeper};
use crate::games::token::Link;
use crate::graph::Board;
use indexmap::IndexSet;
use itertools::Itertools;
use std::collections::BTreeMap;

/// Lines of one case past this many are not even counted.
pub const COUNTED_LINES: usize = 1000;

/// A proof is cut after this many cases for one piece.
const CASES: usize = 200;

const KEY: [&str; 3] = [
    "A port is bad in a class if, with the piece left in that class, the mover has a winning move outwards from it.",
    "Each case supposes that the first mover has none. A line that ends on a port goes on in the state that it names.",
    "States of one class agree on every case. Where none is listed for a port, there is no move inside.",
];

impl Gadget {
    pub(super) fn proof_by_classes(&self, budget: &Budget) -> Result<Vec<TextTable>> {
        let original = self.original_piece();
        let mut classes = Classes::default();
        let mut header = vec!["state", "class", "what is left"];
        if !self.rules.ruleset.sites_are_edges() {
            header.push("after a move on a port");
        }
        let mut proof = Proof {
            table: TextTable::new("states", &header),
            cases: Vec::new(),
            classes: IndexSet::new(),
        };
        for piece in [&original, &self.piece] {
            let states = self.states_of(piece, budget)?;
            let mut writer = Writer {
                analysis: Analysis::new(&states, &mut classes, budget),
                first_number: proof.table.rows.len() + 1,
                last_case: proof.cases.len() + CASES,
                proof: &mut proof,
                met: IndexSet::from([States::WHOLE]),
                entries: states.on_ports(States::WHOLE).filter(|_| self.starts_on_full_ports()).collect(),
            };
            writer.write()?;
        }
        let key = TextTable {
            rows: KEY.map(|line| vec![line.to_owned()]).into(),
            ..TextTable::default()
        };
        Ok([key, proof.table].into_iter().chain(proof.cases).collect())
    }
}

struct Proof {
    table: TextTable,
    cases: Vec<TextTable>,
    /// In the order of their names.
    classes: IndexSet<Class>,
}

impl Proof {
    /// A to Z, and then A1.
    fn name(&mut self, class: Class) -> String {
        let index = self.classes.insert_full(class).0;
        let letter = char::from(b'A' + (index % 26) as u8);
        if index < 26 {
            letter.to_string()
        } else {
            format!("{letter}{}", index / 26)
        }
    }
}

type Assumptions = [(Variable, bool)];

/// What the assumptions of a case say about a turn.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Wins(bool),
    DependsOn(Variable),
}

/// A line in the short notation, and the turn on a port with which it ends, unless the game does.
type Line = (String, Option<Turn>);

/// Writes the part of a proof that is about one piece.
struct Writer<'a> {
    analysis: Analysis<'a>,
    proof: &'a mut Proof,
    first_number: usize,
    last_case: usize,
    met: IndexSet<State>,
    /// The turns on ports whose cases are needed.
    entries: IndexSet<Turn>,
}

impl Writer<'_> {
    fn write(&mut self) -> Result<()> {
        let mut states_done = 0;
        let mut entries_done = 0;
        while self.proof.cases.len() < self.last_case {
            if let Some(&state) = self.met.get_index(states_done) {
                self.write_state(state)?;
                states_done += 1;
            } else if let Some(&turn) = self.entries.get_index(entries_done) {
                if self.analysis.states.moves(turn).next().is_some() {
                    let exits = self.analysis.exits(turn)?.into_iter().map(|exit| (exit, false)).collect_vec();
                    self.write_cases(turn, &exits, exits.len())?;
                }
                entries_done += 1;
            } else {
                return Ok(());
            }
        }
        self.proof
            .cases
            .push(TextTable::new(format!("(only the first {CASES} cases for this piece are shown)"), &[]));
        Ok(())
    }

    fn number(&mut self, state: State) -> usize {
        self.first_number + self.met.insert_full(state).0
    }

    fn write_state(&mut self, state: State) -> Result<()> {
        let states = self.analysis.states;
        let class = self.analysis.class(state)?;
        let ruleset = states.rules.ruleset;
        let left = board_script(&what_is_left(states, state), self.analysis.budget)?;
        let mut row = vec![self.number(state).to_string(), self.proof.name(class), left];
        let mut port_moves = Vec::new();
        for turn in states.on_ports(state) {
            if !ruleset.plays_on_arrival() {
                self.entries.insert(turn);
            }
            if ruleset.sites_are_edges() {
                continue;
            }
            let after = states.options(state, turn.vertex, turn.player).collect_vec();
            if ruleset.plays_on_arrival() {
                let player = states.mover_after(turn.player);
                self.entries.extend(after.iter().map(|&state| Turn { state, player, ..turn }));
            }
            let numbers = after.iter().map(|&state| self.number(state)).join(", ");
            if !after.is_empty() {
                port_moves.push(format!("{}: {numbers}", self.place(turn)));
            }
        }
        if !ruleset.sites_are_edges() {
            row.push(port_moves.join("; "));
        }
        self.proof.table.rows.push(row);
        Ok(())
    }

    /// The vertex of a turn, with its player if that matters.
    fn place(&self, turn: Turn) -> String {
        let states = self.analysis.states;
        let label = states.piece.board.graph.label(turn.vertex);
        if states.movers().len() == 1 {
            label.to_string()
        } else {
            format!("{label} for {}", turn.player)
        }
    }

    /// Writes the cases of a turn under `assumed`, of which the first `silent` go without saying.
    fn write_cases(&mut self, turn: Turn, assumed: &Assumptions, silent: usize) -> Result<()> {
        let mut lines = Vec::new();
        let wins = match self.strategy(turn, assumed, &mut Vec::new(), &mut lines)? {
            _ if self.proof.cases.len() >= self.last_case => return Ok(()),
            Verdict::Wins(wins) => wins,
            Verdict::DependsOn(variable) => {
                let mut case = |truth| self.write_cases(turn, &[assumed, &[(variable, truth)]].concat(), silent);
                return deeper(|| case(false).and_then(|()| case(true)));
            }
        };
        let conditions = assumed[silent..]
            .iter()
            .map(|&(variable, truth)| self.condition(variable, truth))
            .join(" and ");
        let conditions = if conditions.is_empty() {
            conditions
        } else {
            format!(", with {conditions}")
        };
        let number = self.number(turn.state);
        let outcome = if wins { "N" } else { "P" };
        let mut table =
            TextTable::new(format!("state {number}, from {}{conditions}: {outcome}", self.place(turn)), &[]);
        if lines.len() >= COUNTED_LINES {
            table.title += " (only the first 1,000 lines are counted)";
        }
        for (words, end) in lines {
            table.push(|| {
                self.entries.extend(end);
                [words]
                    .into_iter()
                    .chain(end.map(|end| format!("state {}", self.number(end.state))))
                    .collect()
            });
        }
        self.proof.cases.push(table);
        Ok(())
    }

    fn condition(&mut self, variable: Variable, truth: bool) -> String {
        let PortQuestion { port, class, player, is_stuck } = self.analysis.classes.question(variable);
        let place = self.place(Turn {
            state: States::WHOLE,
            vertex: self.analysis.states.piece.ports[port],
            player,
        });
        let state = match (truth, is_stuck) {
            (true, false) => "bad",
            (false, false) => "good",
            (true, true) => "bad or without a way out",
            (false, true) => "good and with a way out",
        };
        format!("{place} {state} in {}", self.proof.name(class))
    }

    fn verdict(&mut self, turn: Turn, assumed: &Assumptions) -> Result<Verdict> {
        let wins = self.analysis.wins(turn)?;
        let functions = &mut self.analysis.classes.functions;
        let rest = assumed
            .iter()
            .fold(wins, |rest, &(variable, truth)| functions.restrict(rest, variable, truth));
        Ok(functions
            .top(rest)
            .map_or(Verdict::Wins(rest == Function::TRUE), Verdict::DependsOn))
    }

    /// Adds the lines that go on from `line`, which has led to `turn`, unless they need another assumption.
    fn strategy(
        &mut self,
        turn: Turn,
        assumed: &Assumptions,
        line: &mut Vec<String>,
        lines: &mut Vec<Line>,
    ) -> Result<Verdict> {
        let states = self.analysis.states;
        let verdict = self.verdict(turn, assumed)?;
        let Verdict::Wins(wins) = verdict else {
            return Ok(verdict);
        };
        let is_handed_over =
            !line.is_empty() && states.port_number(turn.vertex).is_some() && self.analysis.forced(turn)? != Some(true);
        let mut moves = states.moves(turn).collect_vec();
        if is_handed_over || moves.is_empty() {
            lines.push((line.join(" "), is_handed_over.then_some(turn)));
            return Ok(verdict);
        }
        if wins {
            match self.winning_move(&moves, assumed)? {
                Ok(winning) => moves = vec![winning],
                Err(open) => return Ok(open),
            }
        }
        for (link, next) in moves {
            if lines.len() >= COUNTED_LINES {
                break;
            }
            line.push(states.in_short(turn, link, next, self.analysis.budget)?);
            if let open @ Verdict::DependsOn(_) = deeper(|| self.strategy(next, assumed, line, lines))? {
                return Ok(open);
            }
            line.pop();
        }
        Ok(verdict)
    }

    /// A move that wins under the assumptions, best one that needs none. Otherwise what the choice depends on.
    fn winning_move(
        &mut self,
        moves: &[(Link, Turn)],
        assumed: &Assumptions,
    ) -> Result<std::result::Result<(Link, Turn), Verdict>> {
        for &(link, next) in moves {
            if self.analysis.forced(next)? == Some(false) {
                return Ok(Ok((link, next)));
            }
        }
        let mut open = None;
        for &(link, next) in moves {
            match self.verdict(next, assumed)? {
                Verdict::Wins(false) => return Ok(Ok((link, next))),
                Verdict::Wins(true) => {}
                depends => open = open.or(Some(depends)),
            }
        }
        Ok(Err(open.expect("a mover who wins, and not outwards, has a move that does not always lose")))
    }
}

/// The board of a state, without its empty edges.
fn what_is_left(states: &States, state: State) -> Board<Filling> {
    let graph = &states.piece.board.graph;
    let ruleset = states.rules.ruleset;
    let is_plain = |filling: &Filling| match ruleset {
        Ruleset::Neighboring => filling.game() == Filling::ONE_STICK.game(),
        Ruleset::Token(_) => *filling == Filling::ONE_STICK,
    };
    let held: BTreeMap<_, _> = states
        .fillings(state)
        .cloned()
        .enumerate()
        .filter(|held| !is_plain(&held.1))
        .collect();
    if !ruleset.sites_are_edges() {
        return Board { on_vertices: held, ..Board::bare(graph.clone()) };
    }
    let board = Board { on_edges: held, ..Board::bare(graph.clone()) };
    let is_left = |edge: usize| board.on_edges.get(&edge) != Some(&Filling::Heap(Count::ZERO));
    let ends = graph
        .edges()
        .enumerate()
        .filter(|&(edge, _)| is_left(edge))
        .flat_map(|(_, ends)| <[usize; 2]>::from(ends));
    let ends = ends.collect_vec();
    board.keeping(|vertex| ends.contains(&vertex), is_left)
}
