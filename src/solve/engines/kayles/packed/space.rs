//! Kayles as a space for the kernel: the keys of its parts, their options, and the order in which those are tried.

use super::Subgraph;
use super::board::{KaylesBoard, Stripped};
use super::endgames::Endgames;
use super::small::SmallNimbers;
use crate::base::digest::Digester;
use crate::base::{Bits, Budget, Lease, Result};
use crate::games::KaylesRules;
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{
    ComponentEncoder, Neighborhoods, NimberOptions, NimberSpace, OpenOption, Space, Symmetries, plain_key,
};
use itertools::Itertools;

const MOST_KEY_WORDS: usize = 8;
/// Parts that are over half of a small board are seldom isomorphic but by its symmetries.
const MOST_KEY_WORDS_WHEN_SMALL: usize = 2;

/// What makes an option look like more work: its size, and a move far from the centre.
const EFFORT_PER_VERTEX: i32 = 16;
const EFFORT_PER_STEP_OUT: i32 = 4;
/// What makes it look like less: edges that the move takes away, and a symmetric result.
const RELIEF_PER_EDGE: i32 = 4;
const RELIEF_FOR_SYMMETRY: i32 = 32;
const SMALLEST_TO_MIRROR: u32 = 16;

pub struct KaylesSpace<const WORDS: usize> {
    pub board: KaylesBoard<WORDS>,
    symmetries: Symmetries<WORDS>,
    /// For each automorphism, the vertices at which a move cannot be answered by its image. Such a vertex is its own image
    /// or next to it, or else the image of its image is another vertex. A part without them may be mirrored.
    flaws: Vec<Bits<WORDS>>,
    key_words: usize,
    _lease: Lease,
}

pub struct Scratch<const WORDS: usize> {
    small: SmallNimbers<WORDS>,
    encoder: ComponentEncoder,
    endgames: Option<Box<Endgames>>,
}

impl<const WORDS: usize> KaylesSpace<WORDS> {
    pub fn new(subgraph: &Subgraph<'_>, budget: &Budget) -> Result<Self> {
        let Subgraph { rules, is_misere, may_pair, order, edges } = *subgraph;
        let mut lease = budget.lease();
        lease.grow(Neighborhoods::<WORDS>::table_bytes(order))?;
        let board = KaylesBoard::new(rules, is_misere, order, edges);
        let encoded_words = if board.splits {
            (budget.tuning().key_bits_per_vertex * order).div_ceil(64)
        } else {
            0
        };
        let most_words = if order <= 64 { MOST_KEY_WORDS_WHEN_SMALL } else { MOST_KEY_WORDS };
        let key_words = encoded_words.clamp(order / 64 + 1, most_words);
        let symmetries = Symmetries::of(&board.graph.near, &Self::loops(&board), budget)?;
        let flaws = symmetries.automorphisms.iter().map(|automorphism| {
            let is_flaw = |&vertex: &u32| {
                let image = automorphism.images[vertex as usize];
                let leads_back = image != vertex && automorphism.images[image as usize] == vertex;
                !may_pair || is_misere || !leads_back || board.graph.near[vertex as usize].has(image)
            };
            (0..order as u32).filter(is_flaw).collect()
        });
        Ok(Self {
            flaws: flaws.collect(),
            board,
            symmetries,
            key_words,
            _lease: lease,
        })
    }

    /// 1 for each vertex with a loop that matters, and 0 for the others.
    fn loops(board: &KaylesBoard<WORDS>) -> Vec<u32> {
        let has_loop = |vertex| board.rules == KaylesRules::Arc && board.solo.has(vertex);
        (0..board.graph.near.len() as u32)
            .map(|vertex| has_loop(vertex).into())
            .collect()
    }

    /// Whether the second player wins by answering each move with its image.
    pub fn is_mirrored(&self, part: Bits<WORDS>) -> bool {
        let mut mirrors = self.symmetries.automorphisms.iter().zip(&self.flaws);
        mirrors.any(|(mirror, &flaws)| !part.meets(flaws) && mirror.image(part) == part)
    }

    /// The ends of each move, the most promising first.
    pub fn moves(&self, part: Bits<WORDS>) -> Vec<[u8; 2]> {
        let mut options = Vec::new();
        self.board.any_move(part, |ends, rest| {
            let rest = self.board.without_strays(rest).rest;
            let largest = self.board.parts(rest, rest).min_by_key(|part| std::cmp::Reverse(part.count()));
            options.push(OpenOption::of(largest.unwrap_or(Bits::EMPTY), move_id(ends)));
            false
        });
        self.rank_options(part, &mut options);
        options
            .iter()
            .sorted_by_key(|option| option.urgency())
            .map(|option| ends_of(option.id))
            .collect()
    }

    /// Guesses how much work each option of `part` is.
    #[inline(always)]
    fn rank_options(&self, part: Bits<WORDS>, options: &mut [OpenOption<Bits<WORDS>>]) {
        let mut eccentricity = [0u8; 256];
        if self.board.splits {
            self.estimate_eccentricity(part, &mut eccentricity);
        }
        for option in &mut *options {
            let ends = ends_of(option.id).map(usize::from);
            let eccentricity: i32 = ends.iter().map(|&end| i32::from(eccentricity[end])).sum();
            let degrees: i32 = ends.iter().map(|&end| (self.board.graph.near[end] & part).count() as i32).sum();
            option.rank = EFFORT_PER_VERTEX * option.largest.count() as i32 + EFFORT_PER_STEP_OUT * eccentricity
                - RELIEF_PER_EDGE * degrees;
        }
        if part.count() >= SMALLEST_TO_MIRROR {
            self.favour_symmetry(part, options);
        }
    }

    /// Estimates how far each vertex is from the farthest one. Each breadth-first sweep starts where the last one ended. The
    /// first only finds one end of a long path, and the other two measure the distances from both its ends.
    #[inline(always)]
    fn estimate_eccentricity(&self, part: Bits<WORDS>, eccentricity: &mut [u8; 256]) {
        let mut from = part.least();
        for sweep in 0..3 {
            let mut reached = from;
            let mut layer = from;
            let mut steps = 0;
            while !layer.is_empty() {
                if sweep > 0 {
                    layer.each(|vertex| {
                        eccentricity[vertex as usize % 256] = eccentricity[vertex as usize % 256].max(steps)
                    });
                }
                from = layer.least();
                layer = self.board.graph.around(layer) & part & !reached;
                reached |= layer;
                steps += 1;
            }
        }
    }

    /// A symmetric option has fewer different moves, and most of them are answered by their images.
    #[inline(always)]
    fn favour_symmetry(&self, part: Bits<WORDS>, options: &mut [OpenOption<Bits<WORDS>>]) {
        for (mirror, &flaws) in self.symmetries.automorphisms.iter().zip(&self.flaws) {
            let unmatched = part & !mirror.image(part);
            for option in options.iter_mut().filter(|option| !option.largest.meets(unmatched)) {
                if mirror.image(option.largest) == option.largest {
                    option.rank -= RELIEF_FOR_SYMMETRY;
                    if !option.largest.meets(flaws) {
                        // A mirror strategy wins for the second player, so there is nothing left to search.
                        option.set_nimber_of_largest(0);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn move_id([one, other]: [u32; 2]) -> u32 {
    one | other << 8
}

#[inline(always)]
fn ends_of(id: u32) -> [u8; 2] {
    (id as u16).to_le_bytes()
}

impl<const WORDS: usize> Space for KaylesSpace<WORDS> {
    type State = Bits<WORDS>;
    type Scratch = Scratch<WORDS>;
    const POSITIONS_PER_CHECK: u64 = 32;

    fn scratch(&self, budget: &Budget) -> Result<Scratch<WORDS>> {
        let near = &self.board.graph.near;
        let encoder = ComponentEncoder::new(near, &Self::loops(&self.board), budget);
        let has_endgames = self.board.is_dense && self.board.rules == KaylesRules::Node;
        let endgames = has_endgames.then(|| Box::new(Endgames::new(self.board.is_misere, budget)));
        Ok(Scratch {
            small: SmallNimbers::new(near.len(), budget)?,
            encoder,
            endgames,
        })
    }

    fn identify(&self, name: &mut Digester) -> bool {
        let board = &self.board;
        name.item((board.rules, board.is_misere, board.splits, &board.graph.near, board.solo));
        true
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        self.key_words
    }

    #[inline(always)]
    fn key(&self, scratch: &mut Scratch<WORDS>, &part: &Bits<WORDS>, key: &mut [u64]) {
        // A key describes the part as a graph if that fits, so that isomorphic parts anywhere on the board share it.
        // Otherwise it is the set of vertices, up to the symmetries of the whole board.
        if self.board.splits && scratch.encoder.encode(self.board.trimmed(part), key) {
            return mark("encoded part");
        }
        mark("plain part");
        let part = self.symmetries.with_first_twins(part);
        // Late in the game, a part and its image are seldom both reached.
        let is_early = 3 * part.count() as usize >= self.board.graph.near.len();
        plain_key(if is_early { self.symmetries.least_image(part) } else { part }, key);
    }
}

impl<const WORDS: usize> NimberSpace for KaylesSpace<WORDS> {
    #[inline(always)]
    fn options(&self, &part: &Bits<WORDS>, options: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        let board = &self.board;
        let mut can_move = false;
        board.any_move(
            part,
            #[inline(always)]
            |ends, rest| {
                can_move = true;
                let border = if board.splits { board.graph.around(part & !rest) } else { rest };
                let Stripped { rest, nimber_of_strays } = board.without_strays(rest);
                // In misère play there are no strays, and an empty board has the nimber 1, since its mover has won.
                let is_misere_end = board.is_misere && rest.is_empty();
                options.add_nimber(nimber_of_strays | u32::from(is_misere_end));
                for part in board.parts(rest, border) {
                    let size = part.count();
                    match options.scratch().small.cheap(board, part, size) {
                        Some(nimber) => options.add_nimber(nimber),
                        None => options.add_part(part, size),
                    }
                }
                options.finish(move_id(ends)).is_break()
            },
        );
        if board.is_misere && !can_move {
            _ = options.finish(0);
        }
        Ok(())
    }

    #[inline(always)]
    fn has_nimber(&self, scratch: &mut Scratch<WORDS>, &part: &Bits<WORDS>, nimber: u32) -> Option<bool> {
        scratch.endgames.as_mut()?.has_nimber(&self.board, part, nimber)
    }

    #[inline(always)]
    fn rank(&self, _: &mut Scratch<WORDS>, &part: &Bits<WORDS>, options: &mut [OpenOption<Bits<WORDS>>]) {
        self.rank_options(part, options);
    }

    #[inline(always)]
    fn fingerprint(&self, &part: &Bits<WORDS>) -> Option<u64> {
        if self.board.splits {
            Some(self.board.fingerprint(part))
        } else {
            None
        }
    }

    #[inline(always)]
    fn remember(&self, scratch: &mut Scratch<WORDS>, &part: &Bits<WORDS>, nimber: u32) {
        scratch.small.insert(part, nimber);
    }
}
