//! What decides a positional game without search, on a board of any size.

use super::pairing::{self, Pairs};
use super::potential::Potential;
use crate::base::text::counted;
use crate::base::{Budget, Result, TextTable};
use crate::cgt::Player;
use crate::games::Game;
use crate::games::positional::{Positional, PositionalRules};
use itertools::Itertools;

/// Why a player never completes a set, whatever that player or, in Avoider-Enforcer, the opponent does.
pub enum Defence {
    NoOpenSet,
    Potential,
    Pairing(Pairs),
}

impl Defence {
    /// The theorem that keeps `maker` from every set, if one does when `first` starts. With `maker` first, it holds for
    /// either start.
    pub fn against(game: &Positional, maker: Player, first: Player, budget: &Budget) -> Result<Option<Self>> {
        let sets = lacking(game, maker);
        let order = game.owners.len();
        if sets.is_empty() {
            return Ok(Some(Self::NoOpenSet));
        }
        let bias = [maker, maker.opponent()].map(|player| game.bias[player as usize]);
        let is_safe = |bias: [usize; 2], is_makers_turn: bool| {
            let potential = Potential::new(bias, order);
            potential.is_safe(sets.iter().map(|set| potential.weight(set.len())).sum(), is_makers_turn)
        };
        Ok(if game.rules == PositionalRules::AvoiderEnforcer {
            (bias[0] == 1 && is_safe([1, 1], true)).then_some(Self::Potential)
        } else if bias[0] == 1
            && let Some(pairs) = pairing::find(&sets, order, budget)?
        {
            Some(Self::Pairing(pairs))
        } else {
            is_safe(bias, first == maker).then_some(Self::Potential)
        })
    }

    /// Completes "solved by …", for the defences against all who might complete a set.
    pub fn name_of_all(game: &Positional, defences: &[Self]) -> &'static str {
        let has_pairing = defences.iter().any(|defence| matches!(defence, Self::Pairing(_)));
        let has_potential = defences.iter().any(|defence| matches!(defence, Self::Potential));
        match (has_pairing, has_potential) {
            (true, false) => "a pairing strategy",
            (true, true) => "a pairing strategy and the criterion of Erdős, Selfridge and Beck",
            _ if game.rules == PositionalRules::AvoiderEnforcer => "the criterion of Hefetz, Krivelevich and Szabó",
            _ if game.bias == [1, 1] => "the Erdős–Selfridge criterion",
            _ => "Beck's criterion",
        }
    }

    pub fn table(&self, game: &Positional, maker: Player) -> TextTable {
        let name = |player: Player| game.player_name(player).map_or_else(|| player.to_string(), str::to_owned);
        let sets = lacking(game, maker);
        let label = |element: u32| game.hypergraph.label(element as usize).to_string();
        match self {
            Self::NoOpenSet => TextTable::default(),
            Self::Pairing(pairs) => {
                let breaker = name(maker.opponent());
                let maker = name(maker);
                let title = format!("A pairing: when {maker} claims one of a pair, {breaker} claims the other");
                let mut table = TextTable::new(title, &["one", "other", "both lie in"]);
                for pair in pairs.iter().sorted_unstable() {
                    let served = || sets.iter().filter(|set| pair.iter().all(|member| set.contains(member))).count();
                    table.push(|| vec![label(pair[0]), label(pair[1]), counted(served(), "set", "sets")]);
                }
                table
            }
            Self::Potential => {
                let [own, other] = match game.rules {
                    PositionalRules::AvoiderEnforcer => [1, 1],
                    _ => [maker, maker.opponent()].map(|player| game.bias[player as usize]),
                };
                let base = other as u128 + 1;
                let title = format!("The sets that are open to {} weigh less than 1/{base} in all", name(maker));
                let mut table = TextTable::new(title, &["sets", "each lacks", "each weighs at most"]);
                for (count, size) in sets.iter().map(Vec::len).sorted_unstable().dedup_with_count() {
                    table.push(|| vec![count.to_string(), size.to_string(), format!("1/{base}^{}", size / own)]);
                }
                table
            }
        }
    }
}

/// The free elements of each set that is open to `player`.
fn lacking(game: &Positional, player: Player) -> Vec<Vec<u32>> {
    let free = |set: &[u32]| {
        set.iter()
            .copied()
            .filter(|&member| game.owners[member as usize].is_none())
            .collect()
    };
    game.sets_open_to(player).map(free).collect()
}
