//! The memory of running code.

/// The address of the word that stops all routines once it is not 0.
pub const STATUS: i64 = 0;

/// `Copy` moves this many words at a time.
pub(super) const BLOCK: usize = 8;

/// No heap is smaller, so an address below this is the same in all of them.
pub(super) const SMALLEST: usize = 256;

pub struct Heap {
    /// A power of two, and then one block that only `Copy` can run into.
    words: Vec<i64>,
}

impl Heap {
    pub fn new(least_size: usize) -> Self {
        Self {
            words: vec![0; least_size.max(SMALLEST).next_power_of_two() + BLOCK],
        }
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.words.len() - BLOCK
    }

    /// Keeps what it holds.
    pub fn double(&mut self) {
        self.words.resize(2 * self.size() + BLOCK, 0);
    }

    #[inline(always)]
    fn place(&self, address: i64) -> usize {
        address as usize & (self.size() - 1)
    }

    #[inline(always)]
    pub fn get(&self, address: i64) -> i64 {
        self.words[self.place(address)]
    }

    #[inline(always)]
    pub fn set(&mut self, address: i64, word: i64) {
        let place = self.place(address);
        self.words[place] = word;
    }

    #[inline(always)]
    pub fn slice(&self, address: i64, count: usize) -> &[i64] {
        &self.words[address as usize..][..count]
    }

    #[inline(always)]
    pub fn slice_mut(&mut self, address: i64, count: usize) -> &mut [i64] {
        &mut self.words[address as usize..][..count]
    }

    pub(super) fn copy(&mut self, to: i64, from: i64, count: i64) {
        for offset in (0..count).step_by(BLOCK) {
            let from = self.place(from.wrapping_add(offset));
            let to = self.place(to.wrapping_add(offset));
            self.words.copy_within(from..from + BLOCK, to);
        }
    }

    #[cfg(feature = "machine-code")]
    pub(super) fn as_mut_ptr(&mut self) -> *mut i64 {
        self.words.as_mut_ptr()
    }
}
