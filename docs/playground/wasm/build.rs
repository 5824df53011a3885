//! Caps the memory of the module, so that a greedy script fails alone instead of taking the tab with it.

fn main() {
    println!("cargo::rustc-link-arg-cdylib=--max-memory={}", 1 << 30);
}
