//! Many walks side by side.
//!
//! A rule such as "every group keeps a liberty" or "the rest stays connected" takes a walk for each move, and these differ
//! in a vertex or two. So each walk gets a *lane*: the same bit of a word for each vertex. One sweep over the graph then
//! advances 64 walks.

use super::Flag;
use super::routine::RoutineWriter;
use crate::compiler::code::{Binary, Register, Word};
use crate::compiler::ground::{Node, Term, Terms};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub const LANES: usize = 64;
/// Where the words of a batch read more truths than this in the mean, its walks have too little in common.
const MOST_TRUTHS_PER_WORD: usize = 3;

/// One walk, and what a move asks of it.
pub struct Lane {
    /// The index of the move.
    listed: usize,
    /// A `Walk`, or an `IsConnected` that must hold.
    walk: Term,
    demands: Vec<Demand>,
}

/// Where `when` holds, the vertex must be reached, or else must not.
struct Demand {
    vertex: usize,
    must_be_reached: bool,
    when: Term,
}

impl Lane {
    /// The lanes that decide a guard, if it is a conjunction of demands on walks.
    pub fn all_of(terms: &mut Terms, guard: Term, listed: usize) -> Option<Vec<Self>> {
        let mut walks = BTreeMap::<Term, Vec<Demand>>::new();
        for conjunct in terms.conjuncts(guard) {
            if matches!(terms.node(conjunct), Node::IsConnected(_)) && !conjunct.is_negated() {
                walks.insert(conjunct, Vec::new());
            } else {
                let (walk, demand) = Demand::of(terms, conjunct)?;
                walks.entry(walk).or_default().push(demand);
            }
        }
        Some(
            walks
                .into_iter()
                .map(|(walk, demands)| Self { listed, walk, demands })
                .collect(),
        )
    }
}

impl Demand {
    /// Reads a clause that names one vertex of one walk, and gives that walk too.
    fn of(terms: &mut Terms, clause: Term) -> Option<(Term, Self)> {
        let failure = terms.conjuncts(!clause);
        let (conditions, others): (Vec<Term>, Vec<Term>) = failure.iter().partition(|&&truth| terms.is_logic(truth));
        let [literal] = others[..] else { return None };
        let &Node::Reached(walk, vertex) = terms.node(literal) else {
            return None;
        };
        let when = terms.all(conditions);
        Some((walk, Self { vertex, must_be_reached: literal.is_negated(), when }))
    }
}

/// A word with a bit for each lane: for each truth, the lanes whose bit it sets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct LaneWord(BTreeMap<Term, u64>);

impl LaneWord {
    fn add(&mut self, truth: Term, lane: u64) {
        if truth != Term::FALSE {
            *self.0.entry(truth).or_default() |= lane;
        }
    }
}

#[derive(Clone, Debug, Default)]
struct Vertex {
    is_start: LaneWord,
    is_within: LaneWord,
    is_needed: LaneWord,
    is_barred: LaneWord,
    /// By their tails.
    arcs_in: BTreeMap<usize, LaneWord>,
}

/// Up to `LANES` walks.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// The move that each lane is for.
    pub moves: Vec<usize>,
    vertices: Vec<Vertex>,
    /// The lanes that start at their first vertex within.
    from_first: u64,
}

impl Batch {
    pub fn new(terms: &Terms, lanes: &[Lane]) -> Self {
        let mut batch = Self::default();
        for lane in lanes {
            batch.add(terms, lane);
        }
        batch
    }

    fn add(&mut self, terms: &Terms, lane: &Lane) {
        let bit = 1 << self.moves.len();
        self.moves.push(lane.listed);
        let (Node::Walk(walk) | Node::IsConnected(walk)) = terms.node(lane.walk) else {
            unreachable!("a lane has a walk")
        };
        self.vertices
            .resize(self.vertices.len().max(walk.within.len()), Vertex::default());
        for (vertex, (&is_start, &is_within)) in self.vertices.iter_mut().zip(walk.starts.iter().zip(&walk.within)) {
            vertex.is_start.add(is_start, bit);
            vertex.is_within.add(is_within, bit);
        }
        for &(tail, head, holds) in &walk.arcs {
            self.vertices[head].arcs_in.entry(tail).or_default().add(holds, bit);
        }

        for demand in &lane.demands {
            let vertex = &mut self.vertices[demand.vertex];
            let word = if demand.must_be_reached {
                &mut vertex.is_needed
            } else {
                &mut vertex.is_barred
            };
            word.add(demand.when, bit);
        }
        if let Node::IsConnected(_) = terms.node(lane.walk) {
            self.from_first |= bit;
            for (vertex, &is_within) in self.vertices.iter_mut().zip(&walk.within) {
                vertex.is_needed.add(is_within, bit);
            }
        }
    }

    fn words(&self) -> impl Iterator<Item = &LaneWord> {
        self.vertices.iter().flat_map(|vertex| {
            let own = [
                &vertex.is_start,
                &vertex.is_within,
                &vertex.is_needed,
                &vertex.is_barred,
            ];
            own.into_iter().chain(vertex.arcs_in.values())
        })
    }

    /// Each truth that the batch reads, once for each word that does.
    pub fn truths(&self) -> impl Iterator<Item = Term> {
        self.words().flat_map(|word| word.0.keys().copied())
    }

    /// Whether its walks are alike enough to gain from running together.
    pub fn is_regular(&self) -> bool {
        self.truths().count() <= MOST_TRUTHS_PER_WORD * self.words().count()
    }

    /// Whether no vertex has two neighbours after it, as on a path. Every walk then goes up and then down.
    fn is_rooted_at_last(&self) -> bool {
        let mut parents = vec![None; self.vertices.len()];
        for (head, vertex) in self.vertices.iter().enumerate() {
            for &tail in vertex.arcs_in.keys() {
                if *parents[head.min(tail)].get_or_insert(head.max(tail)) != head.max(tail) {
                    return false;
                }
            }
        }
        true
    }

    /// Writes the code, and gives the lanes whose demands fail.
    pub(super) fn write(&self, writer: &mut RoutineWriter, flags: &FxHashMap<Term, Flag>) -> Word {
        let mut sweeps = Sweeps {
            writer,
            flags,
            all_lanes: u64::MAX >> (LANES - self.moves.len()),
            words: FxHashMap::default(),
            reached: Vec::new(),
        };
        sweeps.start(self);
        sweeps.spread(self);
        sweeps.failures(self)
    }
}

/// Writes the code of one batch.
struct Sweeps<'a> {
    writer: &'a mut RoutineWriter,
    flags: &'a FxHashMap<Term, Flag>,
    all_lanes: u64,
    words: FxHashMap<&'a LaneWord, Word>,
    /// For each vertex, the lanes that have reached it.
    reached: Vec<Register>,
}

impl<'a> Sweeps<'a> {
    /// Works out all the words of the batch, and where each lane starts.
    fn start(&mut self, batch: &'a Batch) {
        for word in batch.words() {
            if !self.words.contains_key(word) {
                let value = self.evaluate(word);
                self.words.insert(word, value);
            }
        }
        let code = &mut self.writer.code;
        let mut unstarted = Word::from(batch.from_first.cast_signed());
        for vertex in &batch.vertices {
            let is_within = self.words[&vertex.is_within];
            let is_first = code.binary(Binary::And, unstarted, is_within);
            unstarted = code.binary(Binary::Xor, unstarted, is_first);
            let is_start = code.binary(Binary::Or, self.words[&vertex.is_start], is_first);
            self.reached.push(code.variable(is_start));
        }
    }

    fn evaluate(&mut self, word: &LaneWord) -> Word {
        let mut value = Word::from(0);
        for (truth, lanes) in &word.0 {
            let holds = if *truth == Term::TRUE {
                1.into()
            } else {
                self.writer.flag(self.flags[truth])
            };
            // The words that read one truth share this mask.
            let mask = self.writer.code.subtract(0, holds);
            let own = self.writer.code.binary(Binary::And, mask, lanes.cast_signed());
            value = self.writer.code.binary(Binary::Or, value, own);
        }
        value
    }

    /// Sweeps up and down the vertices, until a sweep down has reached nothing new.
    fn spread(&mut self, batch: &Batch) {
        let again = self.writer.code.here();
        for (head, vertex) in batch.vertices.iter().enumerate() {
            let arrivals = self.arrivals(vertex);
            self.writer.code.update(self.reached[head], Binary::Or, arrivals);
        }
        let grown = self.writer.code.variable(0);
        for (head, vertex) in batch.vertices.iter().enumerate().rev() {
            let arrivals = self.arrivals(vertex);
            let code = &mut self.writer.code;
            let new = code.binary(Binary::AndNot, arrivals, self.reached[head]);
            code.update(grown, Binary::Or, new);
            code.update(self.reached[head], Binary::Or, new);
        }
        if !batch.is_rooted_at_last() {
            self.writer.code.jump_if(grown, again);
        }
    }

    /// The lanes that can step onto a vertex now.
    fn arrivals(&mut self, vertex: &Vertex) -> Word {
        let code = &mut self.writer.code;
        let mut lanes = Word::from(0);
        for (&tail, is_open) in &vertex.arcs_in {
            let mut along = Word::from(self.reached[tail]);
            if is_open.0.get(&Term::TRUE) != Some(&self.all_lanes) {
                along = code.binary(Binary::And, along, self.words[is_open]);
            }
            lanes = code.binary(Binary::Or, lanes, along);
        }
        code.binary(Binary::And, lanes, self.words[&vertex.is_within])
    }

    fn failures(&mut self, batch: &Batch) -> Word {
        let code = &mut self.writer.code;
        let mut failures = Word::from(0);
        for (vertex, &reached) in batch.vertices.iter().zip(&self.reached) {
            let missed = code.binary(Binary::AndNot, self.words[&vertex.is_needed], reached);
            let trespassed = code.binary(Binary::And, self.words[&vertex.is_barred], reached);
            failures = code.binary(Binary::Or, failures, missed);
            failures = code.binary(Binary::Or, failures, trespassed);
        }
        failures
    }
}
