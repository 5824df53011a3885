//! Commands, flags, exit statuses and files.

mod common;

use common::{finish, program, run};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

const ENDLESS: &str = "print \"begun\"; print sum(n for n in 1..10^30)";

fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

#[test]
fn each_kind_of_ending_has_its_status() {
    let status = |arguments: &[&str]| run(arguments, "").status;
    assert_eq!(status(&["-e", "assert true"]), 0);
    assert_eq!(status(&["-e", "assert false"]), 1);
    assert_eq!(status(&["-e", "print x"]), 2);
    assert_eq!(status(&["missing.ngame"]), 2);
    assert_eq!(status(&["--memory", "lots"]), 2);
    assert_eq!(status(&["-e", "10^(10^12)"]), 3);
}

#[test]
fn a_limit_ends_the_run_and_keeps_what_was_printed() {
    let hungry = "print \"begun\"; print len([[n] for n in 1..10^30])";
    let endless_game = "print \"begun\"; ruleset up_and_up(n) { move up_and_up(n + 1) }; solve up_and_up(0)";
    for (flag, script, cause) in [
        ("--timeout=100ms", ENDLESS, "time"),
        ("--memory=20M", hungry, "memory"),
        ("--memory=20M", endless_game, "memory"),
    ] {
        let ran = run(&[flag, "-e", script], "");
        assert_eq!((ran.status, &*ran.out), (3, "begun\n"));
        assert!(ran.err.contains(&format!("the {cause} limit")), "{}", ran.err);
    }
}

#[test]
fn json_is_one_object_a_line() {
    let ran = run(&["--json", "--stats"], "print \"a\\u{9b}\", 1\nsolve nim(1)\nassert 1 == 2");
    let objects = |text: &str| {
        text.lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect::<Vec<Value>>()
    };
    let out = objects(&ran.out);
    let err = objects(&ran.err);
    assert!(ran.out.is_ascii());
    assert_eq!(
        out[0],
        json!({ "type": "print", "text": "a\u{9b} 1", "values": ["a\u{9b}", "1"], "data": ["a\u{9b}", 1] })
    );
    assert_eq!((&out[1]["outcome"], &out[1]["value"]), (&json!("N"), &json!("*")));
    assert_eq!(out[1]["moves"], json!([{ "player": null, "move": "take 1 from heap 1" }]));
    assert_eq!((&err[0]["kind"], &err[0]["line"], &err[0]["column"]), (&json!("failed"), &json!(3), &json!(8)));
    assert_eq!(err[1]["type"], "stats");
}

#[test]
fn json_has_typed_values_beside_the_text() {
    let data = |script: &str| serde_json::from_str::<Value>(&run(&["--json"], script).out).unwrap()["data"].clone();
    let half = json!({ "type": "fraction", "numerator": -1, "denominator": 2 });
    assert_eq!(data("print \"1\", (n for n in [1, none, true]), -1/2"), json!(["1", [1, null, true], half]));
    assert_eq!(data("2^64"), json!({ "type": "integer", "digits": "18446744073709551616" }));
    assert_eq!(data("{a: P}"), json!({ "type": "map", "entries": [["a", { "type": "outcome", "text": "P" }]] }));
    assert_eq!(data("*2"), json!({ "type": "game", "text": "*2", "outcome": "N", "nimber": 2, "stops": [0, 0] }));
    let board = data("digraph { a[2] -[3]-> 1; start a }");
    assert_eq!(json!([board["edges"], board["heaps"], board["start"]]), json!([[["a", 1, 3]], [["a", 2]], "a"]));
}

#[test]
fn a_setting_replaces_the_first_let() {
    let script = "let n = 1; let n = n + 1; print n, file, xs";
    assert_eq!(
        run(&["--set", "n=2^3", "--set", "file=data/x.g6", "--set", "xs=[1, 2]"], script).out,
        "9 data/x.g6 [1, 2]\n"
    );
    assert_eq!(run(&["--set", "n=5"], "let n = n + 1; print n").out, "6\n");
}

#[test]
fn the_naive_solver_can_be_forced() {
    assert!(run(&["--naive"], "solve nim(2, 3)").out.contains("solved by naive search"));
    assert!(!run(&[], "solve nim(2, 3)").out.contains("naive"));
}

#[test]
fn paths_are_relative_to_their_script_and_imports_bring_only_definitions() {
    let folder = folder_with(&[
        ("main.ngame", b"\xef\xbb\xbfimport \"lib/words.ngame\"\r\nprint words()\r\n"),
        ("lib/words.ngame", b"print \"not shown\"\nfn words() = read_lines(\"list.txt\")"),
        ("lib/list.txt", b"# a comment\nOhio \r\n\nUtah"),
    ]);
    assert_eq!(finish(program().arg("run").arg(folder.path().join("main.ngame")), "").out, "[\"Ohio\", \"Utah\"]\n");
}

#[test]
fn check_runs_nothing_and_goes_through_every_file() {
    let folder = folder_with(&[
        ("a.ngame", b"print nope"),
        ("b.ngame", b"print 1; assert false"),
        ("c.ngame", b"print ("),
    ]);
    let check = |files: &[&str]| finish(program().current_dir(&folder).arg("check").args(files), "");
    let good = check(&["b.ngame"]);
    let bad = check(&["a.ngame", "c.ngame", "b.ngame"]);
    assert_eq!((good.status, &*good.out, bad.status), (0, "", 2));
    assert!(bad.err.contains("a.ngame:1:7") && bad.err.contains("c.ngame:1:7"), "{}", bad.err);
}

#[test]
fn check_reports_every_error_of_a_file_and_its_imports_in_order() {
    let folder = folder_with(&[
        ("a.ngame", b"print x\nprint 1 2\nimport \"b.ngame\"\nprint y, b"),
        ("b.ngame", b"let b = z"),
    ]);
    let ran = finish(program().current_dir(&folder).args(["check", "--json", "a.ngame"]), "");
    let place = |line| {
        let error: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{}:{}", error["file"].as_str().unwrap(), error["line"])
    };
    assert_eq!(Vec::from_iter(ran.err.lines().map(place)), ["a.ngame:1", "a.ngame:2", "b.ngame:1", "a.ngame:4"]);
    assert_eq!(ran.status, 2);
}

#[test]
fn fmt_rewrites_only_what_parses_and_is_out_of_style() {
    let files = [
        ("broken", &b"print  ("[..]),
        ("windows", b"print  1\r\n"),
        ("marked", b"\xef\xbb\xbfprint 1\n"),
    ];
    let folder = folder_with(&files);
    let fmt = |arguments: &[&str]| finish(program().current_dir(&folder).arg("fmt").args(arguments), "1+1");
    let read = || files.map(|(name, _)| std::fs::read(folder.path().join(name)).unwrap());
    assert_eq!([fmt(&["--check", "windows"]).status, fmt(&["--check", "marked"]).status], [1, 0]);
    assert_eq!(read(), files.map(|file| file.1));
    assert_eq!(fmt(&["broken", "windows", "marked"]).status, 2);
    assert_eq!(read(), [files[0].1, b"print 1\r\n", files[2].1]);
    assert_eq!(fmt(&["-"]).out, "1 + 1\n");
}

#[test]
fn colour_and_control_characters_reach_the_terminal_only_on_request() {
    let plain = run(&[], "print \"\\u{1b}[2J\"\nassert \"\u{1b}\" == 1");
    assert!(plain.status == 1 && !(plain.out + &plain.err).contains('\x1b'));
    assert!(run(&["--color", "always"], "print x").err.contains('\x1b'));
}

#[test]
fn an_error_far_along_a_line_has_its_true_column() {
    let ran = run(&[], &format!("print [{}nope]", "1, ".repeat(30_000)));
    assert!(ran.err.contains("<stdin>:1:90008") && ran.err.len() < 1000, "{}", ran.err);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let folder = folder_with(&[("table.csv", b"old")]);
    let scripts = [
        ("write_table(\"table.csv\", ({n: 1 / (5 - n)} for n in 1..9))", 2),
        ("write_table(\"table.csv\", ({n: n} for n in 1..10^30))", 3),
    ];
    // The rows so far are set aside among the temporary files.
    let temporary = folder_with(&[]);
    for (script, status) in scripts {
        let mut command = program();
        command
            .current_dir(&folder)
            .env("TMPDIR", temporary.path())
            .args(["--timeout", "1s"]);
        assert_eq!(finish(&mut command, script).status, status);
        assert_eq!(std::fs::read(folder.path().join("table.csv")).unwrap(), b"old");
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let ran = run(&[], "write_table(\"/dev/full\", [{n: 1}], format: \"csv\")");
    assert!(ran.status == 2 && ran.err.contains("no space left"), "{}", ran.err);
}

/// Starts a script, and waits for its first line of output.
fn begun(script: &str) -> (std::process::Child, impl BufRead + use<>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ngame"));
    let mut child = command
        .args(["--timeout", "5m", "-e", script])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut out = BufReader::new(child.stdout.take().unwrap());
    out.read_line(&mut String::new()).unwrap();
    (child, out)
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (child, out) = begun("for n in 1..10^30 { print n }");
    drop(out);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(unix)]
#[test]
fn an_interrupt_has_status_130() {
    let (child, _out) = begun(ENDLESS);
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
}

/// Runs a shell command in `folder`, where `$0` is the program.
#[cfg(unix)]
fn shell(folder: &std::path::Path, line: &str) -> common::Run {
    let mut command = assert_cmd::Command::new("sh");
    finish(
        command
            .args(["-c", line, env!("CARGO_BIN_EXE_ngame")])
            .current_dir(folder)
            .timeout(common::PATIENCE),
        "",
    )
}

#[cfg(unix)]
#[test]
fn devices_and_links_are_written_through() {
    let folder = folder_with(&[("log", b"old\n"), ("third", b"old\n")]);
    let write =
        |path: &str| format!("\"$0\" -e 'print 1; write_graph(path(2), \"{path}\", format: \"graph6\"); print 2'");
    let run = |line: String| shell(folder.path(), &line).out;
    assert_eq!(run(write("/dev/stdout") + " >> log; cat log"), "old\n1\nA_\n2\n");
    assert_eq!(run(write("/dev/stdout") + " | cat"), "1\nA_\n2\n");
    assert_eq!(run(write("/dev/stderr") + " 2>> log > /dev/null; tail -2 log"), "2\nA_\n");
    assert_eq!(run(write("/dev/fd/3") + " 3>> third > /dev/null; cat third"), "old\nA_\n");
    let link = "mkdir in; ln -s ../new in/link; ".to_owned();
    assert_eq!(run(link + &write("in/link") + " > /dev/null; test -L in/link && cat new"), "A_\n");
}

#[cfg(unix)]
#[test]
fn a_signal_during_a_write_leaves_the_old_file_and_no_other() {
    use std::os::unix::process::ExitStatusExt;
    let folder = folder_with(&[("table.csv", b"old")]);
    let path = folder.path().join("table.csv");
    let rows = "fn row(n) { for k in [n] if k == 5 { print k }; {n: n} }";
    for signal in [1, 9, 15] {
        let (mut child, _out) = begun(&format!("{rows}; write_table({path:?}, (row(n) for n in 1..10^30))"));
        shell(folder.path(), &format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!((std::fs::read(&path).unwrap(), std::fs::read_dir(&folder).unwrap().count()), (b"old".into(), 1));
    }
}

#[cfg(unix)]
#[test]
fn a_hangup_that_is_ignored_stays_ignored() {
    let folder = folder_with(&[]);
    let line = "trap '' HUP; mkfifo input; \"$0\" -e 'print read_lines(\"input\")' & { kill -HUP $!; sleep 1; echo on; } > input; wait";
    assert_eq!(shell(folder.path(), line).out, "[\"on\"]\n");
}

#[test]
fn a_sweep_of_independent_cases_takes_constant_memory() {
    let peak = |cases: usize| {
        let script = format!("assert temperature({{2 * k | {{1 | -k}}}}) > 0 for k in 1..{cases}");
        let stats: serde_json::Value = serde_json::from_str(&run(&["--json", "--stats"], &script).err).unwrap();
        stats["memory"].as_u64().unwrap()
    };
    assert!(peak(80_000) < peak(20_000) + (16 << 20));
}

#[test]
fn piped_moves_play_a_game() {
    let game = |seats: &str, moves: &str| run(&["-e", &format!("play nim(1, 2) {seats}")], moves).out;
    let won = game("", "take 5 from heap 2\nhint\n2\nundo\ntake 1 from heap 2\n1\n");
    for expected in [
        "has only 2 sticks",
        "a winning move: take 1 from heap 2",
        "the solver plays",
        "you win",
    ] {
        assert!(won.contains(expected), "{expected} is not in:\n{won}");
    }
    assert!(game("as \"second\"", "1\n").ends_with("the solver wins\n"));
    assert!(game("as \"both\"", "1\n2\n").ends_with("the second player wins\n"));
    assert!(game("", "").ends_with("left unfinished\n"));
}

#[test]
fn a_losing_solver_resists() {
    let out = run(&["-e", "play nim(3, 3) as \"second\""], "").out;
    assert!(out.contains("the solver plays: take 1 from"), "{out}");
}

#[test]
fn play_on_a_reduced_position_follows_the_original() {
    let script = "play reduce geography(digraph { s -> t -> u; start s }) to neighboring_nim as \"both\"";
    let line = |vertices: &str| {
        vertices
            .chars()
            .map(|vertex| format!("take 1 from {vertex}(s->t)\n"))
            .collect::<String>()
    };
    let standing = |moves: String| {
        run(&["-e", script], &moves)
            .out
            .lines()
            .rfind(|line| line.starts_with("in the original"))
            .unwrap()
            .to_owned()
    };
    assert_eq!(standing(line("abe")), "in the original geography: go to t (under way)");
    assert_eq!(standing(line("abefdg") + "take 1 from X(t)"), "in the original geography: go to t");
    assert_eq!(standing(line("abc")), "in the original geography: go to t (play has left the script)");
}

#[test]
fn neovim_edits_a_script_through_the_language_server() {
    if !common::installed(&["nvim"]) {
        return;
    }
    let folder = folder_with(&[]);
    let mut neovim = assert_cmd::Command::new("nvim");
    neovim.args([
        "--headless",
        "--clean",
        "-n",
        "-S",
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/neovim.lua"),
    ]);
    neovim
        .env("NGAME", env!("CARGO_BIN_EXE_ngame"))
        .env("XDG_CACHE_HOME", folder.path())
        .env("XDG_STATE_HOME", folder.path());
    let ran = finish(neovim.current_dir(&folder).timeout(common::PATIENCE), "");
    assert_eq!(ran.status, 0, "{}", ran.err);
}

#[test]
fn a_search_for_gadgets_keeps_to_the_memory_limit() {
    let ran = run(&["--memory", "50M", "--stats", "--json"], "print find_gadget(2, max_heap: 2000)");
    let stats: serde_json::Value = serde_json::from_str(ran.err.lines().last().unwrap()).unwrap();
    assert!(ran.status == 3 && stats["memory"].as_u64().unwrap() < 50 << 20, "{}", ran.err);
}

#[test]
fn a_slurm_job_takes_only_its_share_of_the_memory() {
    for variables in [
        &[("SLURM_MEM_PER_NODE", "200")][..],
        &[("SLURM_MEM_PER_CPU", "50"), ("SLURM_CPUS_PER_TASK", "4")],
    ] {
        let ran = finish(common::program().envs(variables.iter().copied()), "print path(9000000)");
        assert!(ran.err.contains("the memory limit of 100 MiB"), "{}", ran.err);
    }
}
