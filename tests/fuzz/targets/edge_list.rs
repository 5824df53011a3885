#![no_main]

// With no format given, this covers detection by content as well.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ngame::fuzzing::read("", bytes, &ngame::Budget::new(1 << 20, 1)));
