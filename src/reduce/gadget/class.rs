//! The class of a state of a piece: all that the rest of any board can tell about it.
//!
//! With the token on a port, the outside contributes one truth value: whether the player to move has a winning move
//! outwards. By induction on the sticks outside and on the ports, that depends on the piece only through the class in
//! which it is left. So each such `PortQuestion` is a variable, and who wins a turn is a Boolean function of them. A class
//! lists those functions for every way in. The variables are taken as independent: different classes prove nothing.

use super::Ruleset;
use super::boolean::{Function, Functions, Variable};
use super::states::{State, States, Turn};
use crate::base::{Budget, Lease, Result, deeper};
use crate::cgt::Player;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// About what an entry of any table here takes, while the table grows.
const BYTES_PER_ENTRY: usize = 128;

pub type Class = usize;

/// Has `player` a winning move outwards from this port, which leaves the piece in this class?
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PortQuestion {
    pub port: usize,
    pub class: Class,
    pub player: Player,
    /// In misère play with no move inside, having none outside either is a win too.
    pub is_stuck: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Signature {
    /// Where arriving leaves the piece as it is, for each port: whether the mover is stuck, and when the mover wins.
    entries: Vec<(bool, Function)>,
    /// For each port and player, the set of moves on the port's own heap: the class after each, and, if that move is
    /// an arrival, when the opponent then wins.
    port_moves: Vec<Vec<(Class, Option<Function>)>>,
}

/// The classes met so far. Pieces can be compared if they share this table, the rules and the number of ports.
#[derive(Clone, Default)]
pub struct Classes {
    pub functions: Functions,
    questions: IndexSet<PortQuestion, FxBuildHasher>,
    signatures: IndexSet<Signature, FxBuildHasher>,
}

impl Classes {
    pub fn question(&self, variable: Variable) -> PortQuestion {
        self.questions[variable]
    }

    /// The class of a state of an edge game. It may be one that the entries mention: a win by a move inside counts for
    /// nothing if there is a winning move outwards anyway, so two opposite arcs have the class of no piece at all.
    /// At most one class fits, since of two the later would have been found to be the earlier.
    fn of_entries(&mut self, entries: Vec<(bool, Function)>) -> Class {
        let variables = self.functions.support(entries.iter().map(|entry| entry.1));
        let mentioned = variables
            .into_iter()
            .map(|variable| self.questions[variable].class)
            .unique()
            .collect_vec();
        let mut fits = |class: Class| {
            entries.iter().enumerate().all(|(port, &(is_stuck, wins))| {
                let own = self
                    .questions
                    .get_index_of(&PortQuestion { port, class, player: Player::Left, is_stuck });
                let wins = own.map_or(wins, |own| self.functions.restrict(wins, own, false));
                self.signatures[class].entries[port] == (is_stuck, wins)
            })
        };
        match mentioned.into_iter().find(|&class| fits(class)) {
            Some(class) => class,
            None => self.signatures.insert_full(Signature { entries, ..Signature::default() }).0,
        }
    }
}

/// The functions and classes of one piece, each worked out when it is first needed.
pub struct Analysis<'a> {
    pub states: &'a States<'a>,
    pub classes: &'a mut Classes,
    pub budget: &'a Budget,
    forced: FxHashMap<Turn, Option<bool>>,
    wins: FxHashMap<Turn, Function>,
    class: FxHashMap<State, Class>,
    lease: Lease,
    leased_entries: usize,
}

impl<'a> Analysis<'a> {
    pub fn new(states: &'a States<'a>, classes: &'a mut Classes, budget: &'a Budget) -> Self {
        Self {
            states,
            classes,
            budget,
            forced: FxHashMap::default(),
            wins: FxHashMap::default(),
            class: FxHashMap::default(),
            lease: budget.lease(),
            leased_entries: 0,
        }
    }

    fn check_budget(&mut self) -> Result<()> {
        let entries = self.forced.len() + self.wins.len() + self.class.len() + self.classes.functions.size();
        if entries > self.leased_entries {
            let more = entries - self.leased_entries + 1024;
            self.lease.grow(more * BYTES_PER_ENTRY)?;
            self.leased_entries += more;
        }
        self.budget.check()
    }

    /// Whether the mover wins, if one player can force that while every move outwards favours the other. This cheap
    /// search refutes most bad moves without any class.
    pub fn forced(&mut self, turn: Turn) -> Result<Option<bool>> {
        if let Some(&known) = self.forced.get(&turn) {
            return Ok(known);
        }
        self.check_budget()?;
        let states = self.states;
        let mut result = if states.exits(turn).is_empty() {
            Some(states.is_stuck(turn))
        } else {
            None
        };
        for (_, next) in states.moves(turn) {
            match deeper(|| self.forced(next))? {
                Some(true) => {}
                None => result = None,
                Some(false) => {
                    result = Some(true);
                    break;
                }
            }
        }
        self.forced.insert(turn, result);
        Ok(result)
    }

    /// When the mover wins by a move inside.
    pub fn wins_inside(&mut self, turn: Turn) -> Result<Function> {
        if self.forced(turn)? == Some(true) {
            return Ok(Function::TRUE);
        }
        let states = self.states;
        let mut wins = Function::FALSE;
        for (_, next) in states.moves(turn) {
            let reply = deeper(|| self.wins(next))?;
            wins = self.classes.functions.or(wins, !reply, self.budget)?;
        }
        Ok(wins)
    }

    /// The questions that say whether the mover wins by a move outwards.
    pub fn exits(&mut self, turn: Turn) -> Result<Vec<Variable>> {
        let Some(port) = self.states.port_number(turn.vertex) else {
            return Ok(Vec::new());
        };
        let mut variables = Vec::new();
        for state in self.states.exits(turn) {
            let class = deeper(|| self.class(state))?;
            let question = PortQuestion {
                port,
                class,
                player: turn.player,
                is_stuck: self.states.is_stuck(turn),
            };
            variables.push(self.classes.questions.insert_full(question).0);
        }
        Ok(variables)
    }

    /// When the mover wins.
    pub fn wins(&mut self, turn: Turn) -> Result<Function> {
        if let Some(truth) = self.forced(turn)? {
            return Ok(Function::of(truth));
        }
        if let Some(&known) = self.wins.get(&turn) {
            return Ok(known);
        }
        self.check_budget()?;
        let mut wins = self.wins_inside(turn)?;
        if wins != Function::TRUE {
            for variable in self.exits(turn)? {
                let leaves = self.classes.functions.variable(variable);
                wins = self.classes.functions.or(wins, leaves, self.budget)?;
            }
        }
        self.wins.insert(turn, wins);
        Ok(wins)
    }

    pub fn class(&mut self, state: State) -> Result<Class> {
        if let Some(&known) = self.class.get(&state) {
            return Ok(known);
        }
        let states = self.states;
        let mut signature = Signature::default();
        let ruleset = states.rules.ruleset;
        for turn in states.on_ports(state) {
            if ruleset.sites_are_edges() {
                signature.entries.push((states.is_stuck(turn), self.wins_inside(turn)?));
                continue;
            }
            if ruleset == Ruleset::REMOVE_FIRST {
                signature.entries.push((false, self.wins(turn)?));
            }
            let mut port_moves = Vec::new();
            for state in states.options(state, turn.vertex, turn.player) {
                let arrived = Turn { state, player: states.mover_after(turn.player), ..turn };
                let reply = if ruleset.plays_on_arrival() {
                    Some(self.wins(arrived)?)
                } else {
                    None
                };
                port_moves.push((deeper(|| self.class(state))?, reply));
            }
            signature
                .port_moves
                .push(port_moves.into_iter().sorted_unstable().dedup().collect());
        }
        let class = if ruleset.sites_are_edges() {
            self.classes.of_entries(signature.entries)
        } else {
            self.classes.signatures.insert_full(signature).0
        };
        self.class.insert(state, class);
        Ok(class)
    }

    /// What two states must share to be interchangeable: the class, and, if the token may start on a port that has not
    /// been played on, who wins from there.
    pub fn behaviour(&mut self, state: State, on_full_ports: bool) -> Result<(Class, Vec<Function>)> {
        let states = self.states;
        let starts = states
            .on_ports(state)
            .filter(|_| on_full_ports)
            .map(|turn| self.wins(turn))
            .try_collect()?;
        Ok((self.class(state)?, starts))
    }
}
