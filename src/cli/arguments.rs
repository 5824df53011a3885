//! The command line.

use crate::base::tuning::Tuning;
use crate::solve::store::Shard;
use crate::syntax::tokens::is_name;
use clap::{Args, ColorChoice, Parser, Subcommand};
use std::path::PathBuf;
use std::time::Duration;

const LEAST_MEMORY: usize = 1 << 20;

/// Exact answers about combinatorial games on graphs.
///
/// With no script, ngame starts the REPL, or runs its standard input if that is piped.
#[derive(Parser)]
#[command(
    name = "ngame",
    version,
    after_help = "Exit status: 0 done, 1 a check failed, 2 a mistake, 3 a limit, 130 interrupted."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub scripts: Scripts,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run scripts (the default)
    Run(Scripts),
    /// Report all syntax errors and unknown names without running anything
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Rewrite scripts in the standard style; `-` goes from standard input to standard output
    Fmt {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Change nothing, and fail if a file is not in that style
        #[arg(long)]
        check: bool,
    },
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp {
        /// Some editors ask for this, which is the only way
        #[arg(long, hide = true)]
        stdio: bool,
        /// End when this process does
        #[arg(long = "clientProcessId", value_name = "PID")]
        client_process: Option<u32>,
    },
    /// Check proofs from `write_proof` against the plain rules, and print what they prove
    Audit {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Run the `ngame` blocks of Markdown files, and compare the output and pictures that they show
    Doc {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Rewrite the outputs and pictures that are out of date
        #[arg(long)]
        update: bool,
    },
    /// Act as an mdBook preprocessor: check the examples, and show their output, pictures and boards
    Mdbook {
        /// mdBook first asks `supports RENDERER`, and ngame supports them all
        #[arg(hide = true)]
        question: Vec<String>,
    },
    /// Print a script that makes a shell complete ngame's arguments
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Scripts {
    /// Scripts to run; `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Run this code, after any files
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    pub code: Vec<String>,
    /// Stay in the REPL afterwards
    #[arg(short, long)]
    pub interactive: bool,
}

#[derive(Args)]
pub struct Options {
    /// Write one JSON object a line for each result and error
    #[arg(long, global = true)]
    pub json: bool,
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The most memory to use, such as 500M or 2G [default: half of the machine's or the job's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory: Option<usize>,
    /// Give up after this long, such as 30s or 5m
    #[arg(long, global = true, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Give up on each case of a sweep after this long, and go on to the next
    #[arg(long, global = true, value_name = "TIME", value_parser = duration)]
    pub case_timeout: Option<Duration>,
    /// Keep answers and unfinished searches in this folder, and go on from what it holds
    #[arg(long, global = true, value_name = "DIR")]
    pub store: Option<PathBuf>,
    /// Do the Kth of N shares of the work, for a last run without this flag to put together
    #[arg(long, global = true, value_name = "K/N", value_parser = shard, requires = "store")]
    pub shard: Option<Shard>,
    /// Show the positions searched, the time and the memory
    #[arg(long, global = true)]
    pub stats: bool,
    /// Define a name, in place of the script's first `let` of it
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// Use only the rules: no theorems and no tuned search
    #[arg(long, global = true)]
    pub naive: bool,
    /// When to compile rulesets
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub rules: Rules,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
    /// Change a threshold of the searches, for a benchmark
    #[arg(long, global = true, hide = true, value_name = "NAME=VALUE", value_parser = threshold)]
    tune: Vec<(String, usize)>,
}

impl Options {
    pub fn tuning(&self) -> Tuning {
        let mut tuning = Tuning::default();
        for (name, value) in &self.tune {
            tuning.set(name, *value).expect("the name was checked with the arguments");
        }
        tuning
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Rules {
    /// Wherever that is possible
    Auto,
    /// Never
    Plain,
    /// Always, and fail if a ruleset cannot be
    Compiled,
}

impl From<Rules> for crate::solve::RulesMode {
    fn from(rules: Rules) -> Self {
        match rules {
            Rules::Auto => Self::Auto,
            Rules::Plain => Self::Plain,
            Rules::Compiled => Self::Compiled,
        }
    }
}

fn size(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_lowercase();
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|known| *known == unit.trim_end_matches('b').trim_end_matches('i'));
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) => Some((number * 1024f64.powi(power as i32)) as usize)
            .filter(|&bytes| bytes >= LEAST_MEMORY)
            .ok_or_else(|| "expected at least 1M".to_owned()),
        _ => Err("expected a size such as 500M or 2G".to_owned()),
    }
}

fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or_else(|| "expected a time such as 500ms, 30s or 5m".to_owned())
}

/// Shards may be counted from 0, as nauty's are, or from 1.
fn shard(text: &str) -> Result<Shard, String> {
    match text.split_once('/').map(|(index, count)| (index.parse::<u32>(), count.parse())) {
        Some((Ok(index), Ok(count @ 1..))) if index <= count => Ok(Shard { index: index % count, count }),
        _ => Err("expected K/N with K at most N, such as 3/8".to_owned()),
    }
}

fn threshold(text: &str) -> Result<(String, usize), String> {
    let (name, value) = setting(text)?;
    let value = value.parse().map_err(|_| "expected a whole number after `=`")?;
    Tuning::default().set(&name, value).map_err(|unknown| unknown.to_string())?;
    Ok((name, value))
}

fn setting(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) if is_name(name) => Ok((name.to_owned(), value.to_owned())),
        _ => Err("expected a name, `=` and a value, such as n=5".to_owned()),
    }
}
