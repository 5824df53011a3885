//! Gives the program an identity: a digest of its own source, its dependencies, the compiler and the target.
//!
//! A store keeps unfinished searches only for the build that wrote them. The file of the running process would not do,
//! since for the command that pip installs, that file is Python.

use sha2::{Digest, Sha256};
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut digest = Sha256::new();
    // A crate that is built as a dependency may come without a lock file.
    for source in ["src", "grammar", "Cargo.toml", "Cargo.lock"] {
        if Path::new(source).exists() {
            println!("cargo::rerun-if-changed={source}");
            add(Path::new(source), &mut digest)?;
        }
    }
    let compiler = env::var_os("RUSTC").expect("cargo names the compiler");
    digest.update(Command::new(compiler).arg("--version").output()?.stdout);
    digest.update(env::var("TARGET").expect("cargo names the target"));

    let hex: String = digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    println!("cargo::rustc-env=NGAME_BUILD={hex}");
    Ok(())
}

/// Adds a file, or all the files below a folder in the order of their names.
fn add(path: &Path, digest: &mut Sha256) -> io::Result<()> {
    if path.is_file() {
        let contents = fs::read(path)?;
        digest.update(format!("{} has {} bytes", path.display(), contents.len()));
        digest.update(contents);
    } else if path.is_dir() {
        let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            add(&entry.path(), digest)?;
        }
    }
    Ok(())
}
