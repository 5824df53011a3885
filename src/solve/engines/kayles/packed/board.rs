//! The board of a packed search, its moves, and the parts that they leave.

use crate::base::Bits;
use crate::games::KaylesRules;
use crate::solve::engines::kayles::components::LARGEST_MEAN_DEGREE_TO_SPLIT;
use crate::solve::kernel::Neighborhoods;

pub struct KaylesBoard<const WORDS: usize> {
    pub rules: KaylesRules,
    pub is_misere: bool,
    /// Whether moves often cut the board, so that it pays to look for components.
    pub splits: bool,
    pub is_dense: bool,
    /// Without its loops.
    pub graph: Neighborhoods<WORDS>,
    /// The vertices that can be taken with no neighbour left: all in Node Kayles, and those with a loop in Arc Kayles.
    pub solo: Bits<WORDS>,
}

/// A set of vertices without its *strays*, which are those that have no neighbour in it.
pub struct Stripped<const WORDS: usize> {
    pub rest: Bits<WORDS>,
    /// A stray that can be taken is a game of one move, so this is 0 or 1.
    pub nimber_of_strays: u32,
}

impl<const WORDS: usize> KaylesBoard<WORDS> {
    pub fn new(rules: KaylesRules, is_misere: bool, order: usize, edges: &[(usize, usize)]) -> Self {
        let mut near = vec![Bits::EMPTY; order];
        let mut solo = Bits::below(if rules == KaylesRules::Node { order as u32 } else { 0 });
        for &(tail, head) in edges {
            if tail == head {
                solo |= Bits::only(tail as u32);
            } else {
                near[tail] |= Bits::only(head as u32);
                near[head] |= Bits::only(tail as u32);
            }
        }
        let degrees: usize = near.iter().map(|near| near.count() as usize).sum();
        let is_dense = degrees > LARGEST_MEAN_DEGREE_TO_SPLIT * order;
        Self {
            rules,
            is_misere,
            splits: !is_misere && !is_dense,
            is_dense,
            graph: Neighborhoods::with_tables(near),
            solo,
        }
    }

    /// Shows `visit` each move in `part`, until it says true: the ends of its edge, or its vertex twice, and what it leaves.
    #[inline(always)]
    pub fn any_move(&self, part: Bits<WORDS>, mut visit: impl FnMut([u32; 2], Bits<WORDS>) -> bool) -> bool {
        let mut later = part;
        while let Some(vertex) = later.pop() {
            let rest = part & !Bits::only(vertex);
            let near = self.graph.near[vertex as usize];
            // A mate is the other end of a move. Each edge is met once, from its earlier end, and a loop has both ends here.
            let (mut mates, rest) = match self.rules {
                KaylesRules::Node => (Bits::only(vertex), rest & !near),
                KaylesRules::Arc => (near & later | self.solo & Bits::only(vertex), rest),
            };
            while let Some(mate) = mates.pop() {
                if visit([vertex, mate], rest & !Bits::only(mate)) {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    pub fn without_strays(&self, set: Bits<WORDS>) -> Stripped<WORDS> {
        if self.rules == KaylesRules::Node && !self.splits {
            return Stripped { rest: set, nimber_of_strays: 0 };
        }
        let joined = self.graph.around(set);
        if self.is_misere {
            // Nimbers do not add here, so only the strays that nobody can take are left out.
            return Stripped { rest: set & (joined | self.solo), nimber_of_strays: 0 };
        }
        let playable_strays = set & !joined & self.solo;
        Stripped {
            rest: set & joined,
            nimber_of_strays: playable_strays.count() % 2,
        }
    }

    /// The parts of `set`, whose nimbers add. `border` must hold a vertex of every component, and the fewer it holds, the
    /// sooner the last component is known. The neighbours of what a move has deleted will do.
    #[inline(always)]
    pub fn parts(&self, set: Bits<WORDS>, border: Bits<WORDS>) -> impl Iterator<Item = Bits<WORDS>> {
        // With no border, all that is left counts as the last component.
        self.graph.components(set, if self.splits { border } else { Bits::EMPTY })
    }

    /// A number that parts with the same key share.
    #[inline(always)]
    pub fn fingerprint(&self, part: Bits<WORDS>) -> u64 {
        self.graph.fingerprint(self.trimmed(part))
    }

    /// The same game on fewer vertices: in Arc Kayles, only one leaf of a vertex can ever be taken.
    #[inline(always)]
    pub fn trimmed(&self, mut part: Bits<WORDS>) -> Bits<WORDS> {
        if self.rules == KaylesRules::Arc {
            let leaves = part & !self.graph.tally(part).twice & !self.solo;
            (part & self.graph.tally(leaves).twice).each(|stem| {
                let own = leaves & self.graph.near[stem as usize];
                part &= !own | own.least();
            });
        }
        part
    }
}
