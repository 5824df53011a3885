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

    /// The vertices of `set` that matter, and the sum of the nimbers of those that stand alone.
    #[inline(always)]
    pub fn without_strays(&self, set: Bits<WORDS>) -> (Bits<WORDS>, u32) {
        if self.rules == KaylesRules::Node && !self.splits {
            return (set, 0);
        }
        let joined = self.graph.around(set);
        if self.is_misere {
            (set & (joined | self.solo), 0)
        } else {
            (set & joined, (set & !joined & self.solo).count() % 2)
        }
    }

    /// The parts of `set`, whose nimbers add. Each component must meet `border`.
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
            let leaves = part & !self.graph.tally(part)[1] & !self.solo;
            (part & self.graph.tally(leaves)[1]).each(|stem| {
                let own = leaves & self.graph.near[stem as usize];
                part &= !own | own.least();
            });
        }
        part
    }
}
