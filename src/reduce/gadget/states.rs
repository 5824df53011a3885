//! The states of a piece, packed into one number each, and the moves inside it.

use super::{Filling, Piece, Rules, Ruleset};
use crate::base::limits::Limit;
use crate::base::{Budget, Count, Result};
use crate::cgt::Player;
use crate::games::Move;
use crate::games::token::{Link, TokenGame, TokenRules};
use indexmap::IndexSet;
use itertools::Itertools;

const STATE_BITS: Limit = Limit {
    most: 128,
    unit: "bits in the state of a piece, a bit for each heap of 1",
};
const FILLINGS: Limit = Limit {
    most: 1_000,
    unit: "positions of one heap or game in a piece",
};

/// For each site, a field with the index of what it holds.
pub type State = u128;

/// A state with the token on a vertex, and a player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    pub state: State,
    pub vertex: usize,
    pub player: Player,
}

struct Site {
    shift: usize,
    /// What the site can come to hold, beginning with what it does. Each stick taken from a heap adds 1 to the index.
    fillings: IndexSet<Filling>,
    /// For each filling and each player, the fillings after a move.
    options: Vec<[Vec<usize>; 2]>,
}

impl Site {
    fn new(first: Filling, ruleset: Ruleset, shift: usize, budget: &Budget) -> Result<Self> {
        if ruleset != Ruleset::Neighboring {
            let count = FILLINGS.admit(first.heap()? + 1u8)?;
            let fillings = (0..count).rev().map(|heap| Filling::Heap(heap.into())).collect();
            let options = (0..count).map(|index| [(index + 1..count).collect(), Vec::new()]).collect();
            return Ok(Self { shift, fillings, options });
        }
        let mut fillings = IndexSet::from([Filling::Game(first.game())]);
        let mut options = Vec::new();
        while let Some(game) = fillings.get_index(options.len()).map(Filling::game) {
            let mut both = [Vec::new(), Vec::new()];
            for player in Player::BOTH {
                game.find_move(player, budget, |option| {
                    both[player as usize].push(fillings.insert_full(Filling::Game(option.clone())).0);
                    FILLINGS.admit(fillings.len()).map(|_| false)
                })?;
            }
            options.push(both);
        }
        Ok(Self { shift, fillings, options })
    }

    fn width(&self) -> usize {
        self.options.len().next_power_of_two().ilog2() as usize
    }

    fn index(&self, state: State) -> usize {
        (state >> self.shift) as usize & ((1 << self.width()) - 1)
    }
}

pub struct States<'a> {
    pub piece: &'a Piece,
    pub rules: Rules,
    /// Whether each port has a move outside that loses, so that nobody is stuck there.
    has_dead_ends: bool,
    sites: Vec<Site>,
    links: Vec<Vec<Link>>,
    port_numbers: Vec<Option<usize>>,
}

impl<'a> States<'a> {
    /// The piece as it was given.
    pub const WHOLE: State = 0;

    pub fn new(piece: &'a Piece, rules: Rules, has_dead_ends: bool, budget: &Budget) -> Result<Self> {
        let mut sites = Vec::new();
        let mut bits = 0;
        for filling in piece.fillings(rules.ruleset) {
            let site = Site::new(filling, rules.ruleset, bits % STATE_BITS.most, budget)?;
            bits = STATE_BITS.admit(bits + site.width())?;
            sites.push(site);
        }
        let reach = if let Ruleset::Token(rules) = rules.ruleset {
            rules
        } else {
            TokenRules::NeighboringNim
        };
        let game = TokenGame {
            rules: reach,
            graph: piece.board.graph.clone(),
            heaps: Vec::new(),
            token: None,
        };
        let links = (0..game.graph.vertex_count())
            .map(|vertex| game.links_from(Some(vertex)))
            .collect_vec();
        let mut port_numbers = vec![None; links.len()];
        for (number, &port) in piece.ports.iter().enumerate() {
            port_numbers[port] = Some(number);
        }
        Ok(Self { piece, rules, has_dead_ends, sites, links, port_numbers })
    }

    /// The players who must be told apart. Under Neighboring-R the outside may be partisan, even if the piece is not.
    pub fn movers(&self) -> &'static [Player] {
        &Player::BOTH[..if self.rules.ruleset == Ruleset::Neighboring { 2 } else { 1 }]
    }

    pub fn mover_after(&self, player: Player) -> Player {
        if self.rules.ruleset == Ruleset::Neighboring {
            player.opponent()
        } else {
            player
        }
    }

    /// The place of `vertex` in the list of ports.
    pub fn port_number(&self, vertex: usize) -> Option<usize> {
        self.port_numbers[vertex]
    }

    /// The token on each port, with each player to move.
    pub fn on_ports(&self, state: State) -> impl Iterator<Item = Turn> {
        let pairs = self.piece.ports.iter().cartesian_product(self.movers());
        pairs.map(move |(&vertex, &player)| Turn { state, vertex, player })
    }

    pub fn fillings(&self, state: State) -> impl Iterator<Item = &Filling> {
        self.sites.iter().map(move |site| &site.fillings[site.index(state)])
    }

    /// The state in which each heap has lost so many sticks.
    pub fn after_taking(&self, taken: impl IntoIterator<Item = usize>) -> State {
        self.sites
            .iter()
            .zip(taken)
            .map(|(site, taken)| (taken as State) << site.shift)
            .sum()
    }

    /// The states after a move on one site.
    pub fn options(&self, state: State, site: usize, player: Player) -> impl Iterator<Item = State> {
        let site = &self.sites[site];
        let index = site.index(state);
        site.options[index][player as usize]
            .iter()
            .map(move |&next| state ^ ((index ^ next) as State) << site.shift)
    }

    /// The moves inside the piece, as the link that each follows and the turn that it leads to.
    pub fn moves(&self, turn: Turn) -> impl Iterator<Item = (Link, Turn)> {
        let player = self.mover_after(turn.player);
        self.links[turn.vertex].iter().flat_map(move |&link| {
            self.options(turn.state, link.site, turn.player)
                .map(move |state| (link, Turn { state, vertex: link.to, player }))
        })
    }

    /// The states in which a move outwards can leave the piece. Under "remove first" it takes sticks from the port.
    pub fn exits(&self, turn: Turn) -> Vec<State> {
        match self.port_number(turn.vertex) {
            None => Vec::new(),
            Some(_) if self.rules.ruleset != Ruleset::REMOVE_FIRST => vec![turn.state],
            Some(_) => self.options(turn.state, turn.vertex, turn.player).collect(),
        }
    }

    /// Whether the player to move wins misère play if there is no move outwards.
    pub fn is_stuck(&self, turn: Turn) -> bool {
        self.rules.misere
            && !(self.has_dead_ends && self.port_number(turn.vertex).is_some())
            && self.moves(turn).next().is_none()
    }

    /// The turn after a move of a game with heaps, if the move is one inside the piece.
    pub fn after(&self, turn: Turn, link: Link, take: &Count) -> Option<Turn> {
        let taken = |next: &Turn| self.sites[link.site].index(next.state) - self.sites[link.site].index(turn.state);
        self.moves(turn)
            .find(|(own, next)| *own == link && Count::from(taken(next)) == *take)
            .map(|found| found.1)
    }

    /// One of `moves` in the short notation.
    pub fn in_short(&self, turn: Turn, link: Link, next: Turn, budget: &Budget) -> Result<String> {
        let graph = &self.piece.board.graph;
        let site = &self.sites[link.site];
        let before = site.index(turn.state);
        let after = site.index(next.state);
        if let Ruleset::Token(rules) = self.rules.ruleset {
            let heaps = self.fillings(turn.state).map(Filling::heap).try_collect()?;
            let game = TokenGame { rules, graph: graph.clone(), heaps, token: Some(turn.vertex) };
            return Ok(game.in_short(link, &Count::from(after - before)));
        }
        let game = site.fillings[before].game();
        let wanted = site.fillings[after].game();
        let chosen = game
            .find_move(turn.player, budget, |option| Ok(*option == wanted))?
            .ok_or_else(Move::foreign)?;
        Ok(format!("(at {}, {})", graph.label(link.to), game.describe(turn.player, &chosen, budget)?))
    }
}
