//! The memory of large tables, for which a search spends half its time waiting.

pub fn zeroed<T: Default>(length: usize) -> Box<[T]> {
    std::iter::repeat_with(T::default).take(length).collect()
}

/// Starts to load `item` into the processor's cache, and does not wait for it.
///
/// Searches that outgrow that cache are about a quarter faster for it.
#[inline(always)]
#[cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "a plain load stalls the search until it arrives")
)]
pub fn prefetch<T>(_item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(_item).cast());
    }
}
