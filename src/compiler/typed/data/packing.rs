//! Packs a value into as few bits as is quick, to be a state of a search or the key of a table.
//!
//! The bits say how long each list is and how wide its numbers are, so no bound on either need be known. They can be read
//! back, and so two values have the same bits only if they are the same.

use super::layout::{row, with_offsets};
use super::{Layout, Memory, StoreError, Subgraph};
use crate::compiler::code::Heap;
use smallvec::SmallVec;

/// A lone number starts with the index of the first of these widths that holds it, and so does a list of them.
const NUMBER_WIDTHS: [u32; 8] = [2, 4, 6, 9, 13, 21, 33, 64];
const LIST_WIDTHS: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 32, 64];

/// For each number of bits, the index of the first width that is enough.
const fn indices(widths: &[u32]) -> [u8; 65] {
    let mut table = [0; 65];
    let mut bits = 1;
    while bits <= 64 {
        table[bits] = table[bits - 1] + (widths[table[bits - 1] as usize] < bits as u32) as u8;
        bits += 1;
    }
    table
}

const NUMBER_INDICES: [u8; 65] = indices(&NUMBER_WIDTHS);
const LIST_INDICES: [u8; 65] = indices(&LIST_WIDTHS);

/// For each width. A division would take as long as packing a short list.
const CODES_PER_WORD: [usize; 65] = {
    let mut table = [usize::MAX; 65];
    let mut width = 1;
    while width <= 64 {
        table[width] = 64 / width;
        width += 1;
    }
    table
};

fn bit_length(code: u64) -> u32 {
    u64::BITS - code.leading_zeros()
}

/// Interleaves the negative numbers with the others, so that small ones have short codes.
fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63).cast_unsigned()
}

fn unzigzag(code: u64) -> i64 {
    (code >> 1).cast_signed() ^ -(code & 1).cast_signed()
}

/// Appends bits to a list of words.
pub struct BitWriter<'a> {
    words: &'a mut Vec<u64>,
    start: usize,
    /// The word being filled, and how many of its bits are.
    last: u64,
    used: u32,
    /// Whether maps that differ only in the order of their keys get the same bits.
    pub sorts_maps: bool,
}

impl<'a> BitWriter<'a> {
    #[inline(always)]
    pub fn new(words: &'a mut Vec<u64>) -> Self {
        Self {
            start: words.len(),
            words,
            last: 0,
            used: 0,
            sorts_maps: false,
        }
    }

    /// Leaves at least one word, and no other zero at the end.
    #[inline(always)]
    pub fn finish(self) {
        self.words.push(self.last);
        while self.words.len() > self.start + 1 && self.words.last() == Some(&0) {
            self.words.pop();
        }
    }

    /// `code` must fit in `width` bits.
    #[inline(always)]
    pub fn put(&mut self, code: u64, width: u32) {
        self.last |= code << self.used;
        self.used += width;
        if self.used >= 64 {
            self.words.push(self.last);
            self.used -= 64;
            self.last = code.unbounded_shr(width - self.used);
        }
    }

    #[inline(always)]
    fn put_number(&mut self, number: i64) {
        let code = zigzag(number);
        let index = NUMBER_INDICES[bit_length(code) as usize];
        self.put(index.into(), 3);
        self.put(code, NUMBER_WIDTHS[index as usize % 8]);
    }

    #[inline(always)]
    pub fn put_unless_usual(&mut self, number: i64, usual: i64) {
        self.put(u64::from(number != usual), 1);
        if number != usual {
            self.put_number(number);
        }
    }

    /// It gathers as many codes as fit a word before it puts any.
    #[inline(always)]
    fn put_all(&mut self, numbers: &[i64], width: u32, code: impl Fn(i64) -> u64) {
        for chunk in numbers.chunks(CODES_PER_WORD[width as usize]) {
            // With a shift of its own for each code, the compiler would use vector instructions, which are slower here.
            let word = chunk
                .iter()
                .rfold(0, |word: u64, &number| word.wrapping_shl(width) + code(number));
            self.put(word, width * chunk.len() as u32);
        }
    }

    #[inline(always)]
    fn put_numbers(&mut self, numbers: &[i64]) {
        let largest = numbers.iter().fold(0, |largest, number| number.cast_unsigned().max(largest));
        let is_signed = largest.cast_signed() < 0;
        let widest = if is_signed {
            numbers.iter().fold(0, |all, &number| all | zigzag(number))
        } else {
            largest
        };
        let index = LIST_INDICES[bit_length(widest) as usize];
        self.put(u64::from(index) << 1 | u64::from(is_signed), 5);
        if is_signed {
            self.put_all(numbers, LIST_WIDTHS[index as usize], zigzag);
        } else {
            self.put_all(numbers, LIST_WIDTHS[index as usize], i64::cast_unsigned);
        }
    }

    /// The keys of a map are often consecutive, and then the first is enough.
    fn put_keys(&mut self, keys: &[i64]) {
        let is_run = !keys.is_empty() && keys.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        self.put(is_run.into(), 1);
        if is_run {
            self.put_number(keys[0]);
        } else {
            self.put_numbers(keys);
        }
    }
}

pub struct BitReader<'a> {
    words: &'a [u64],
    position: usize,
}

impl<'a> BitReader<'a> {
    /// Zeros follow the words.
    pub fn new(words: &'a [u64]) -> Self {
        Self { words, position: 0 }
    }

    #[inline(always)]
    pub fn take(&mut self, width: u32) -> u64 {
        let word = |index: usize| u128::from(self.words.get(index).copied().unwrap_or(0));
        let index = self.position / 64;
        let bits = ((word(index) | word(index + 1) << 64) >> (self.position % 64)) as u64;
        self.position += width as usize;
        bits & !u64::MAX.unbounded_shl(width)
    }

    #[inline(always)]
    fn take_number(&mut self) -> i64 {
        let index = self.take(3);
        unzigzag(self.take(NUMBER_WIDTHS[index as usize % 8]))
    }

    #[inline(always)]
    pub fn take_unless_usual(&mut self, usual: i64) -> i64 {
        if self.take(1) == 0 { usual } else { self.take_number() }
    }

    #[inline(always)]
    fn take_all(&mut self, numbers: &mut [i64], width: u32) {
        let mask = !u64::MAX.unbounded_shl(width);
        for chunk in numbers.chunks_mut(CODES_PER_WORD[width as usize]) {
            let mut word = self.take(width * chunk.len() as u32);
            for number in chunk {
                *number = (word & mask).cast_signed();
                word = word.wrapping_shr(width);
            }
        }
    }

    #[inline(always)]
    fn take_numbers(&mut self, numbers: &mut [i64]) {
        let header = self.take(5);
        self.take_all(numbers, LIST_WIDTHS[header as usize >> 1]);
        if header & 1 == 1 {
            for number in numbers {
                *number = unzigzag(number.cast_unsigned());
            }
        }
    }

    fn take_keys(&mut self, keys: &mut [i64]) {
        if self.take(1) == 0 {
            return self.take_numbers(keys);
        }
        let first = self.take_number();
        for (key, offset) in keys.iter_mut().zip(0..) {
            *key = first + offset;
        }
    }
}

impl Layout {
    /// How many bits a value takes, if it is one word and all take the same.
    #[inline(always)]
    fn fixed_width(&self) -> Option<u32> {
        match self {
            Self::None => Some(0),
            Self::Bool => Some(1),
            Self::Letter(alphabet) => Some(bit_length(alphabet.len().saturating_sub(1) as u64)),
            Self::Bits { universe, words: 1 } => universe.size().map(|size| size as u32),
            _ => None,
        }
    }

    /// Packs the value whose words start `words`, and says how many those are.
    #[inline(always)]
    pub fn pack(&self, words: &[i64], heap: &Heap, out: &mut BitWriter) -> usize {
        if let Self::Int | Self::Boxed = self {
            out.put_number(words[0]);
        } else if let Some(width) = self.fixed_width() {
            out.put(words[0].cast_unsigned(), width);
        } else {
            self.pack_compound(words, heap, out);
            return self.width();
        }
        1
    }

    fn pack_compound(&self, words: &[i64], heap: &Heap, out: &mut BitWriter) {
        match self {
            Self::Tuple(items) => {
                let mut at = 0;
                for item in items {
                    at += item.pack(&words[at..], heap, out);
                }
            }
            Self::Sequence { .. } => {
                out.put_number(words[1]);
                self.pack_items(words, heap, out);
            }
            Self::Sorted(members) => members.pack_compound(words, heap, out),
            Self::Bits { universe, words: count } => {
                let size = universe.size().unwrap_or_default();
                for (index, word) in row(words, *count, heap).iter().enumerate() {
                    out.put(word.cast_unsigned(), (size - 64 * index).min(64) as u32);
                }
            }
            Self::Map { values, .. } => values.pack_map(words, heap, out),
            Self::Optional(inner) => {
                out.put(words[0].cast_unsigned(), 1);
                if words[0] == 0 {
                    inner.pack(&words[1..], heap, out);
                }
            }
            Self::Graph => {
                for word in &words[..Subgraph::WORDS] {
                    out.put(u64::from(*word != 0), 1);
                    if *word != 0 {
                        out.put_number(*word);
                    }
                }
            }
            _ => {}
        }
    }

    /// Packs a sequence without its length.
    #[inline(always)]
    pub fn pack_items(&self, list: &[i64], heap: &Heap, out: &mut BitWriter) {
        let (item, _) = self.item();
        if let Self::Int | Self::Boxed = item {
            out.put_numbers(heap.slice(list[0], list[1] as usize));
        } else if let Some(width) = item.fixed_width() {
            let codes = heap.slice(list[0], list[1] as usize);
            // Most boards have truths or three letters, and a shift by a constant is twice as quick.
            match width {
                1 => out.put_all(codes, 1, i64::cast_unsigned),
                2 => out.put_all(codes, 2, i64::cast_unsigned),
                _ => out.put_all(codes, width, i64::cast_unsigned),
            }
        } else {
            for own in self.items(list, heap) {
                item.pack(own, heap, out);
            }
        }
    }

    /// This is the layout of the map's values.
    fn pack_map(&self, map: &[i64], heap: &Heap, out: &mut BitWriter) {
        let keys = heap.slice(map[0], map[2] as usize);
        let mut entries: SmallVec<[(i64, &[i64]); 32]> =
            keys.iter().copied().zip(self.items(&map[1..], heap)).collect();
        if out.sorts_maps {
            entries.sort_unstable_by_key(|entry| entry.0);
        }
        out.put_number(map[2]);
        out.put_keys(&entries.iter().map(|entry| entry.0).collect::<SmallVec<[i64; 32]>>());
        match self.item().0 {
            Self::Int | Self::Boxed => {
                out.put_numbers(&entries.iter().map(|entry| entry.1[0]).collect::<SmallVec<[i64; 32]>>());
            }
            item => entries.iter().for_each(|entry| _ = item.pack(entry.1, heap, out)),
        }
    }

    /// Unpacks a value to the words at `address`.
    pub fn unpack(&self, bits: &mut BitReader<'_>, address: i64, memory: &mut Memory<'_>) -> Result<(), StoreError> {
        match self {
            _ if let Some(width) = self.fixed_width() => memory.heap.set(address, bits.take(width).cast_signed()),
            Self::Int | Self::Boxed => memory.heap.set(address, bits.take_number()),
            Self::Tuple(items) => {
                for (item, at) in with_offsets(items) {
                    item.unpack(bits, address + at as i64, memory)?;
                }
            }
            Self::Sequence { .. } => {
                let length = bits.take_number();
                self.unpack_items(length, bits, address, memory)?;
            }
            Self::Sorted(members) => members.unpack(bits, address, memory)?,
            Self::Bits { universe, words } => {
                let size = universe.size().unwrap_or_default();
                let start = memory.allocate(*words)?;
                for (index, word) in memory.heap.slice_mut(start, *words).iter_mut().enumerate() {
                    *word = bits.take((size - 64 * index).min(64) as u32).cast_signed();
                }
                memory.heap.set(address, start);
            }
            Self::Map { values, .. } => {
                let length = bits.take_number();
                let keys = memory.allocate(length as usize)?;
                bits.take_keys(memory.heap.slice_mut(keys, length as usize));
                memory.heap.set(address, keys);
                values.unpack_items(length, bits, address + 1, memory)?;
            }
            Self::Optional(inner) => {
                let is_none = bits.take(1) == 1;
                memory.heap.set(address, is_none.into());
                if is_none {
                    memory.heap.slice_mut(address + 1, inner.width()).fill(0);
                } else {
                    inner.unpack(bits, address + 1, memory)?;
                }
            }
            Self::Graph => {
                for word in memory.heap.slice_mut(address, Subgraph::WORDS) {
                    *word = if bits.take(1) == 1 { bits.take_number() } else { 0 };
                }
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    pub fn unpack_items(
        &self,
        length: i64,
        bits: &mut BitReader<'_>,
        address: i64,
        memory: &mut Memory<'_>,
    ) -> Result<(), StoreError> {
        let (item, stride) = self.item();
        let start = memory.allocate(length as usize * stride)?;
        memory.heap.slice_mut(address, 2).copy_from_slice(&[start, length]);
        if let Self::Int | Self::Boxed = item {
            bits.take_numbers(memory.heap.slice_mut(start, length as usize));
        } else if let Some(width) = item.fixed_width() {
            bits.take_all(memory.heap.slice_mut(start, length as usize), width);
        } else {
            for index in 0..length {
                item.unpack(bits, start + index * stride as i64, memory)?;
            }
        }
        Ok(())
    }
}
