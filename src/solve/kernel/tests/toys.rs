//! Small spaces, which show how each driver is used.

use crate::base::{Budget, Error, Result};
use crate::cgt::Player;
use crate::solve::kernel::*;
use std::sync::Mutex;

/// A game written out in full. Positions are numbers, and a move leads to a sum of smaller ones.
pub struct Listed {
    pub moves: Vec<Vec<ListedMove>>,
    pub has_fingerprints: bool,
    pub prefers_mex: bool,
    /// A position whose options cannot be listed.
    pub faulty: Option<usize>,
    pub threads: Mutex<Vec<std::thread::ThreadId>>,
}

pub struct ListedMove {
    /// The win and score drivers see only the first.
    pub parts: Vec<usize>,
    pub gain: Score,
    pub keeps_turn: bool,
    /// Only the value driver tells the players apart.
    pub owner: Player,
}

impl Listed {
    pub fn new(moves: Vec<Vec<ListedMove>>) -> Self {
        Self {
            moves,
            has_fingerprints: false,
            prefers_mex: false,
            faulty: None,
            threads: Mutex::default(),
        }
    }

    fn moves(&self, position: usize) -> Result<impl Iterator<Item = (&ListedMove, u32)>> {
        if self.faulty == Some(position) {
            return Err(Error::mistake("a fault in the rules"));
        }
        Ok(self.moves[position].iter().zip(0..))
    }

    fn edges(&self, position: usize) -> Result<impl Iterator<Item = Edge<usize>>> {
        Ok(self.moves(position)?.map(|(listed, id)| Edge {
            gain: listed.gain,
            keeps_turn: listed.keeps_turn,
            rank: -listed.gain.signum() as i32,
            ..Edge::to(listed.parts[0], id)
        }))
    }
}

impl Space for Listed {
    type State = usize;
    type Scratch = ();
    const POSITIONS_PER_CHECK: u64 = 2;

    fn scratch(&self, _: &Budget) -> Result<()> {
        Ok(())
    }

    fn key_words(&self) -> usize {
        2
    }

    fn key(&self, (): &mut (), &position: &usize, key: &mut [u64]) {
        key[1] = position as u64;
    }

    fn learn(&self, (): &mut (), _: &usize, _: Trial<'_, Self::State>) {
        let mut threads = self.threads.lock().unwrap();
        let own = std::thread::current().id();
        if !threads.contains(&own) {
            threads.push(own);
        }
    }

    fn may_cycle(&self) -> bool {
        true
    }

    fn cycle_error(&self, cycle: &[usize]) -> Error {
        Error::mistake(format!("{cycle:?}"))
    }
}

impl WinSpace for Listed {
    fn options(&self, (): &mut (), &position: &usize, options: &mut Vec<Edge<usize>>) -> Result<Option<bool>> {
        options.extend(self.edges(position)?);
        Ok(None)
    }
}

impl ScoreSpace for Listed {
    fn options(&self, (): &mut (), &position: &usize, options: &mut Vec<Edge<usize>>) -> Result<Option<Score>> {
        options.extend(self.edges(position)?);
        Ok(None)
    }

    fn bounds(&self, (): &mut (), &position: &usize) -> Bounds {
        if self.moves[position].is_empty() && position % 2 == 0 {
            Bounds::exactly(0)
        } else {
            Bounds::NONE
        }
    }
}

impl NimberSpace for Listed {
    fn options(&self, &position: &usize, options: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        for (listed, id) in self.moves(position)? {
            for &part in listed.parts.iter() {
                options.add_part(part, part as u32);
            }
            if options.finish(id).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn fingerprint(&self, &position: &usize) -> Option<u64> {
        self.has_fingerprints.then_some(position as u64 / 2)
    }

    fn prefers_mex(&self) -> bool {
        self.prefers_mex
    }
}

impl ValueSpace for Listed {
    fn options(&self, (): &mut (), &position: &usize, player: Player, options: &mut ValueOptions<usize>) -> Result<()> {
        for (listed, _) in self.moves(position)?.filter(|(listed, _)| listed.owner == player) {
            for &part in listed.parts.iter() {
                options.add_part(part);
            }
            options.finish();
        }
        Ok(())
    }
}
