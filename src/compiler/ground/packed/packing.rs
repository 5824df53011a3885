//! Where each of a list of small numbers lies in a row of words.

/// The bits of one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
}

impl Field {
    /// Its place in the whole row.
    pub fn first_bit(self) -> usize {
        64 * self.word + self.shift as usize
    }
    /// The bit with this index, in a row that starts at `first_word`.
    pub fn bit(first_word: usize, index: usize) -> Self {
        Self {
            word: first_word + index / 64,
            shift: (index % 64) as u32,
            bits: 1,
        }
    }

    #[inline(always)]
    fn low_mask(self) -> u64 {
        !u64::MAX.unbounded_shl(self.bits)
    }

    pub fn mask(self) -> u64 {
        self.low_mask() << self.shift
    }

    #[inline(always)]
    pub fn read(self, words: &[u64]) -> u64 {
        words[self.word] >> self.shift & self.low_mask()
    }

    #[inline(always)]
    pub fn write(self, words: &mut [u64], code: u64) {
        words[self.word] = words[self.word] & !self.mask() | (code & self.low_mask()) << self.shift;
    }
}

/// A field of up to eight bits lies within one byte, so that a table can read it, and any other within one word.
#[derive(Clone, Debug, Default)]
pub struct Packing {
    pub fields: Vec<Field>,
    bits: usize,
}

impl Packing {
    /// Room for a number below each of `sizes`.
    pub fn of(sizes: impl IntoIterator<Item = usize>) -> Self {
        let mut packing = Self::default();
        for size in sizes {
            let bits = (usize::BITS - (size - 1).leading_zeros()) as usize;
            let unit = if bits <= 8 { 8 } else { 64 };
            let fits = packing.bits % unit + bits <= unit;
            let start = if fits { packing.bits } else { packing.bits.next_multiple_of(unit) };
            packing.fields.push(Field {
                word: start / 64,
                shift: (start % 64) as u32,
                bits: bits as u32,
            });
            packing.bits = start + bits;
        }
        packing
    }

    pub fn bits(&self) -> usize {
        self.bits
    }

    pub fn words(&self) -> usize {
        self.bits.div_ceil(64).max(1)
    }
}
