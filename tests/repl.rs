//! The REPL, through a real pseudo-terminal.
#![cfg(unix)]

mod common;

use rexpect::session::PtySession;
use std::path::Path;
use std::process::Command;

struct Repl(PtySession);

impl Repl {
    fn start(folder: &Path, arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ngame"));
        command
            .current_dir(folder)
            .args(arguments)
            .env("NGAME_HISTORY", "history")
            .env("TERM", "xterm")
            .env("NO_COLOR", "1");
        Self(rexpect::session::spawn_command(command, Some(60_000)).unwrap())
    }

    /// Types at the next prompt. The editor turns bracketed paste on when it is ready to read.
    fn types(&mut self, keys: &str) -> &mut Self {
        self.sees("\x1b[?2004h").presses(keys)
    }

    fn presses(&mut self, keys: &str) -> &mut Self {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        self.0.exp_string(text).unwrap();
        self
    }

    fn leaves(&mut self) {
        self.types("\x04").0.exp_eof().unwrap();
    }
}

#[test]
fn definitions_survive_errors_and_interrupts() {
    let folder = tempfile::tempdir().unwrap();
    let mut repl = Repl::start(folder.path(), &[]);
    repl.types("fn f(n) {\r  n / (n - 7)\r}\r");
    repl.types("f(7)\r").sees("cannot divide by zero").sees("<entry 1>:2:3");
    repl.types("half a line\x03");
    repl.types("nimber(misere(octal(\"0.77\", 500)))\r")
        .sees(" positions")
        .presses("\x03")
        .sees("interrupted");
    repl.types("f(8) * 111\r").sees("888");
    repl.types("nim(_, 1)\r").sees("take 887 from heap 1");
    repl.leaves();
    Repl::start(folder.path(), &[]).types("\x1b[A\x1b[A").sees("f(8) * 111");
}

#[test]
fn a_paste_runs_as_one_script_and_saves_as_one() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("notes")).unwrap();
    std::fs::write(folder.path().join("lib.ngame"), "let base = 40").unwrap();
    let mut repl = Repl::start(folder.path(), &[]);
    repl.types("\x1b[200~import \"lib.ngame\"\rlet x = base +\r 2\rprint x * 100\x1b[201~\r")
        .sees("4200");
    repl.types("print nope\r").sees("unknown name");
    repl.types(":vars\r").sees("x = 42");
    repl.types(":save notes/saved.ngame\r").sees("saved 3 statements");
    repl.types(":reset\r").types("x\r").sees("unknown name");
    repl.types(":load notes/sa\t\r").sees("4200");
    repl.types(":time 1\r").sees("searched in");
    repl.types(":quit\r").0.exp_eof().unwrap();
}

#[test]
fn help_completion_and_hints() {
    let folder = tempfile::tempdir().unwrap();
    let mut repl = Repl::start(folder.path(), &["-i", "-e", "let g = graph { Oregon -- Nevada }"]);
    repl.types(":help\r").sees("Describe a board");
    repl.types(":help mex\r").sees("> print mex([0, 1, 3])");
    repl.types(":help cram\r").sees("arc_kayles");
    repl.types("edge_geo\t(").sees("edge_geography(board, start: none)");
    repl.presses("g, start\t\"Or\t)\r").sees("cross Oregon -- Nevada");
    repl.leaves();
}

#[test]
fn quit_leaves_unless_it_is_defined() {
    let folder = tempfile::tempdir().unwrap();
    let mut repl = Repl::start(folder.path(), &[]);
    repl.types("let quit = 6 * 7\r").types("quit\r").sees("42");
    repl.types(":reset\r").types("quit\r").0.exp_eof().unwrap();
}

#[test]
fn a_whole_game() {
    let folder = tempfile::tempdir().unwrap();
    let mut repl = Repl::start(folder.path(), &[]);
    repl.types("play geography(path(4), start: 0)\r").sees("1. go to 1");
    repl.types("go to 3\r").sees("out of reach of the token on 0");
    repl.types("1\r").sees("the solver plays: go to 2");
    repl.types("go to 3\r").sees("you win");
    repl.leaves();
}
