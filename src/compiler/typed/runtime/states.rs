//! The arguments of a position that change, packed into words. The first bit is left clear, for the player to move.

use crate::compiler::code::Heap;
use crate::compiler::typed::compiled::{Compiled, header};
use crate::compiler::typed::data::{BitReader, BitWriter, Layout, Memory, StoreError, with_offsets};
use crate::eval::Value;

/// How the states of one board are packed.
pub struct StatePacking {
    arguments: Vec<Argument>,
    sorts_maps: bool,
}

pub struct Argument {
    pub layout: Layout,
    /// Where its words start among those of all the arguments that change.
    pub offset: usize,
    /// Most lists and strings keep the length that they start with, which then takes one bit.
    usual_length: i64,
}

impl StatePacking {
    /// `start` has all the arguments of some position of the board.
    pub fn new(compiled: &Compiled, start: &[Value]) -> Self {
        let Layout::Tuple(layouts) = &compiled.state else {
            unreachable!("a state is a tuple")
        };
        let mut arguments = Vec::new();
        for ((layout, offset), place) in with_offsets(layouts).zip(compiled.changing_arguments()) {
            let usual_length = match &start[place] {
                Value::Text(text) => text.chars().count(),
                Value::List(items) | Value::Tuple(items) => items.len(),
                _ => 0,
            };
            arguments.push(Argument {
                layout: layout.clone(),
                offset,
                usual_length: usual_length as i64,
            });
        }
        Self { arguments, sorts_maps: compiled.traits.ignores_key_order }
    }

    pub fn arguments(&self) -> &[Argument] {
        &self.arguments
    }

    /// Appends the state whose arguments have these `words`.
    #[inline(always)]
    pub fn pack(&self, words: &[i64], heap: &Heap, packed: &mut Vec<u64>) {
        let mut bits = BitWriter::new(packed);
        bits.sorts_maps = self.sorts_maps;
        bits.put(0, 1);
        for Argument { layout, offset, usual_length } in &self.arguments {
            let words = &words[*offset..];
            if let Layout::Sequence { .. } = layout {
                bits.put_unless_usual(words[1], *usual_length);
                layout.pack_items(words, heap, &mut bits);
            } else {
                layout.pack(words, heap, &mut bits);
            }
        }
        bits.finish();
    }

    /// Puts the arguments where the code expects them.
    #[inline]
    pub fn unpack(&self, packed: &[u64], memory: &mut Memory<'_>) -> Result<(), StoreError> {
        let mut bits = BitReader::new(packed);
        bits.take(1);
        for Argument { layout, offset, usual_length } in &self.arguments {
            let address = header::STATE + *offset as i64;
            if let Layout::Sequence { .. } = layout {
                let length = bits.take_unless_usual(*usual_length);
                layout.unpack_items(length, &mut bits, address, memory)?;
            } else {
                layout.unpack(&mut bits, address, memory)?;
            }
        }
        Ok(())
    }
}

/// Whether two packed states are the same position, whoever is to move. Either may end in zeros.
#[inline(always)]
pub fn is_same_position(one: &[u64], other: &[u64]) -> bool {
    let word = |words: &[u64], at: usize| words.get(at).copied().unwrap_or(0);
    one[0] | 1 == other[0] | 1 && (1..one.len().max(other.len())).all(|at| word(one, at) == word(other, at))
}
