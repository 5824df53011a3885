//! A word computed as the union of one table entry for each byte that it depends on. That is enough for 64 conjunctions
//! at once, for the neighbours of a set, and for a permutation.

use super::Field;
use crate::compiler::code::Table;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// For each field in half a word, by its shift there, what each of its codes contributes.
type Contributions = BTreeMap<u32, Vec<u64>>;

#[derive(Clone, Debug)]
struct Lookup {
    word: u32,
    shift: u32,
    table: Arc<Table>,
}

#[derive(Clone, Debug, Default)]
pub struct Lookups(Box<[Lookup]>);

impl Lookups {
    /// Each table, after the word and the shift of the half that it reads.
    pub(super) fn parts(&self) -> impl Iterator<Item = (usize, u32, &Arc<Table>)> {
        self.0.iter().map(|lookup| (lookup.word as usize, lookup.shift, &lookup.table))
    }

    #[inline(always)]
    pub fn apply(&self, words: &[u64]) -> u64 {
        let mut union = 0;
        for Lookup { word, shift, table } in &self.0 {
            let [a, b, c, d] = ((word_at(words, *word as usize) >> shift) as u32).to_le_bytes();
            union |= table[0][a as usize] | table[1][b as usize] | table[2][c as usize] | table[3][d as usize];
        }
        union
    }
}

/// Of two words it chooses one. To index them, they would have to be put in memory.
#[inline(always)]
fn word_at(words: &[u64], at: usize) -> u64 {
    match *words {
        [first, second] => {
            if at == 0 {
                first
            } else {
                second
            }
        }
        _ => words[at],
    }
}

/// The contributions to one word, by the word and the half that they are read from.
#[derive(Default)]
pub struct WordPlan(BTreeMap<(usize, u32), Contributions>);

impl WordPlan {
    /// Adds `bits(code)` to the word when `source`, which lies within a byte, holds `code`.
    pub fn add(&mut self, source: Field, bits: impl Fn(usize) -> u64) {
        if (0..1 << source.bits).all(|code| bits(code) == 0) {
            return;
        }
        let half = self.0.entry((source.word, source.shift / 32 * 32)).or_default();
        let entries = half.entry(source.shift % 32).or_insert_with(|| vec![0; 1 << source.bits]);
        for (code, entry) in entries.iter_mut().enumerate() {
            *entry |= bits(code);
        }
    }
}

/// Makes tables, and shares those that are equal.
pub struct Tables {
    made: FxHashMap<Contributions, Arc<Table>>,
    most_bytes: usize,
}

impl Tables {
    pub fn within(most_bytes: usize) -> Self {
        Self { made: FxHashMap::default(), most_bytes }
    }

    /// The memory of the tables. Gives `None` if they would not fit, and then all that was built is void.
    pub fn bytes(&self) -> Option<usize> {
        Some(self.made.len() * size_of::<Table>()).filter(|&bytes| bytes <= self.most_bytes)
    }

    pub fn build(&mut self, plan: WordPlan) -> Lookups {
        let lookup = |((word, shift), contributions): ((usize, u32), Contributions)| {
            self.bytes()?;
            let table = self.made.entry(contributions).or_insert_with_key(tabulate);
            Some(Lookup { word: word as u32, shift, table: table.clone() })
        };
        Lookups(plan.0.into_iter().filter_map(lookup).collect())
    }

    /// A row of `words` words, in which each code of each field puts the code that `image` gives in its target.
    pub fn mapping(
        &mut self,
        fields: &[Field],
        words: usize,
        image: impl Fn(usize, usize) -> Option<(Field, usize)>,
    ) -> Vec<Lookups> {
        let word = |word: usize| {
            let mut plan = WordPlan::default();
            for (index, &field) in fields.iter().enumerate() {
                plan.add(field, |code| match image(index, code) {
                    Some((target, code)) if target.word == word => (code as u64) << target.shift,
                    _ => 0,
                });
            }
            self.build(plan)
        };
        (0..words).map(word).collect()
    }

    /// For each word of a set of vertices, the lookups that give it for the heads of the arcs that leave a set.
    pub fn neighborhoods(
        &mut self,
        order: usize,
        arcs: impl Iterator<Item = (usize, usize)>,
        first_word: usize,
    ) -> Vec<Lookups> {
        let mut plans = Vec::from_iter((0..order.div_ceil(64)).map(|_| WordPlan::default()));
        for (tail, head) in arcs {
            plans[head / 64].add(Field::bit(first_word, tail), |holds| (holds as u64) << (head % 64));
        }
        plans.into_iter().map(|plan| self.build(plan)).collect()
    }
}

fn tabulate(contributions: &Contributions) -> Arc<Table> {
    // Each field doubles the part of its byte's table that is filled, once for each of its bits.
    let mut table = [[0; 256]; 4];
    let mut filled = [1; 4];
    let ends = (0..4).map(|byte| (byte, 8, &[0][..]));
    let fields = contributions
        .iter()
        .map(|(shift, entries)| (*shift as usize / 8, shift % 8, &entries[..]));
    for (byte, shift, entries) in fields.chain(ends) {
        let row = &mut table[byte];
        let lower = 1 << shift;
        while filled[byte] < lower * entries.len() {
            row.copy_within(..filled[byte], filled[byte]);
            filled[byte] *= 2;
        }
        for (part, entry) in row.chunks_mut(lower).zip(entries) {
            for word in part.iter_mut() {
                *word |= entry;
            }
        }
    }
    Arc::new(table)
}
