//! Work that survives: stores, shards, time limits for cases, and the recipes in `examples/sweep`.
#![cfg(unix)]

mod common;

use common::{PATIENCE, Run, finish, installed, locate, program, run};

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tempfile::tempdir;

const RECIPE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/sweep");

/// `slow(n)` never ends if n is `stuck`, and is n squared otherwise.
const SLOW: &str = "let stuck = 3; fn slow(n) = if n == stuck then sum(k for k in 1..10^30) else n * n\n";

/// Runs a script in `folder`, with the store `store` there. Gives the run, and the positions that it searched.
fn stored(folder: impl AsRef<Path>, flags: &[&str], script: &str) -> (Run, u64) {
    let mut ran = finish(
        program()
            .current_dir(folder)
            .args(["--store", "store", "--stats", "--threads", "1"])
            .args(flags),
        script,
    );
    let stats = ran.err.split_off(ran.err.trim_end().rfind('\n').map_or(0, |end| end + 1));
    let is_about_rules = |line: &&str| line.starts_with('`') && line.contains("` ran ");
    ran.err = ran.err.split_inclusive('\n').filter(|line| !is_about_rules(line)).collect();
    (ran, stats.split(' ').next().unwrap().replace(',', "").parse().expect(&stats))
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] })
        .collect()
}

#[test]
fn a_sharded_killed_and_resumed_sweep_equals_a_single_run() {
    if !installed(&["geng", "parallel"]) {
        return;
    }
    let geng = locate("geng").unwrap().display().to_string();
    let script = format!("{RECIPE}/kayles.ngame");
    let folder = tempdir().unwrap();
    let single =
        |order: &str| run(&[&script], &finish(assert_cmd::Command::new(&geng).args(["-qc", order]), "").out).out;
    let shared =
        |input: String| finish(recipe("share.sh", &folder).env("INPUT", input).args(["store", "3", &script]), "");

    let killed = shared(format!("({geng} -qc 7 | head -400; kill -9 $BASHPID)"));
    assert_ne!(killed.status, 0);
    let resumed = shared(format!("{geng} -qc 7"));
    assert_eq!((resumed.status, resumed.out.lines().count()), (0, 853));
    assert_eq!(resumed.out, single("7"));
    assert_eq!(shared(format!("{geng} -qc 5")).out, single("5"), "another sweep may use the same store");
}

fn recipe(name: &str, folder: impl AsRef<Path>) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(format!("{RECIPE}/{name}"));
    command.current_dir(folder).env("NGAME", env!("CARGO_BIN_EXE_ngame"));
    command
}

#[test]
fn the_recipes_end_with_the_status_of_the_last_run() {
    if !installed(&["parallel"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let arguments = ["store", "3", "-e", "print 7; assert n > 9 for n in 1..9"];
    let ran = finish(recipe("share.sh", &folder).args(arguments), "");
    assert_eq!((ran.status, &*ran.out), (1, "7\n"));

    // This stands in for Slurm: it runs each job at once, as the first task of its array.
    let sbatch = folder.path().join("sbatch");
    fs::write(&sbatch, "#!/bin/sh\nSLURM_ARRAY_TASK_ID=1 bash >> jobs.txt 2> /dev/null\necho $? >> jobs.txt").unwrap();
    fs::set_permissions(&sbatch, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    assert_eq!(finish(recipe("share-slurm.sh", &folder).env("PATH", path).args(arguments), "").status, 0);
    assert_eq!(fs::read_to_string(folder.path().join("jobs.txt")).unwrap(), "7\n1\n7\n1\n");
}

#[test]
fn a_shard_stops_quietly_where_the_script_reads_its_own_table() {
    let folder = tempdir().unwrap();
    let script = "write_table(\"t.csv\", ({n: n} for n in 1..4)); print 1; print len(read_table(\"./t.csv\")); print 2";
    for _ in ["without the file", "with the file of an earlier run"] {
        let (shard, _) = stored(&folder, &["--shard", "1/2"], script);
        assert_eq!((shard.status, &*shard.out, &*shard.err), (0, "1\n", ""));
        assert_eq!(stored(&folder, &[], script).0.out, "1\n4\n2\n");
    }
}

#[test]
fn a_search_is_kept_if_its_answer_cannot_be() {
    let folder = tempdir().unwrap();
    fs::create_dir_all(folder.path().join("store/v1")).unwrap();
    fs::write(folder.path().join("store/v1/answers"), "a file where the folder should be").unwrap();
    let (ran, _) = stored(&folder, &[], "print nimber(arc_kayles(grid(4, 7)))");
    assert!(ran.status == 2 && ran.err.contains("cannot write to the store"), "{}", ran.err);
    assert!(!files_in(&folder.path().join("store/v1/searches")).is_empty());
}

#[test]
fn a_copy_of_the_program_in_another_file_is_the_same_build() {
    let folder = tempdir().unwrap();
    let copy = folder.path().join("copy");
    // Another process writes the copy, since a file that a test has open cannot be run.
    let command = "cp \"$0\" copy && echo padding >> copy";
    finish(
        assert_cmd::Command::new("sh")
            .current_dir(&folder)
            .args(["-c", command, env!("CARGO_BIN_EXE_ngame")]),
        "",
    );
    let script = "assert n > 0 for n in 1..3";
    stored(&folder, &[], script);
    assert_eq!(
        finish(assert_cmd::Command::new(copy).current_dir(&folder).args(["--store", "store"]), script).status,
        0
    );
    assert_eq!(files_in(&folder.path().join("store/v1/cases")).len(), 1);
}

#[test]
fn any_script_runs_in_shards_under_gnu_parallel() {
    if !installed(&["parallel"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let script = format!("{RECIPE}/grids.ngame");
    let arguments = [&*script, "--set", "longest=5", "-e", "print {}, \"it's\""];
    let mut share = recipe("share.sh", &folder);
    share.args(["a store", "3"]).args(arguments);
    assert_eq!(finish(&mut share, "").out, run(&arguments, "").out);
    assert_eq!(files_in(&folder.path().join("a store/v1/cases")).len(), 3);
}

/// A copy of the store that lies beside a script, and the script.
fn copy_of_store(script: &str) -> (tempfile::TempDir, String) {
    let folder = tempdir().unwrap();
    let samples = Path::new(script).parent().unwrap();
    for file in files_in(&samples.join("v1")) {
        let copy = folder.path().join("store").join(file.strip_prefix(samples).unwrap());
        fs::create_dir_all(copy.parent().unwrap())
            .and_then(|()| fs::copy(file, copy))
            .unwrap();
    }
    (folder, fs::read_to_string(script).unwrap().replace("\r\n", "\n"))
}

fn sample() -> (tempfile::TempDir, String) {
    copy_of_store("tests/stores/sample.ngame")
}

#[test]
fn the_wrong_answers_of_release_0_1_are_worked_out_again_with_one_notice() {
    let (folder, script) = copy_of_store("tests/stores/retracted/script.ngame");
    let contents = || {
        files_in(folder.path())
            .iter()
            .map(|file| fs::read(file).unwrap())
            .collect::<Vec<_>>()
    };
    let before = contents();
    let (kayles, positions) = stored(&folder, &[], script.lines().last().unwrap());
    assert_eq!((&*kayles.err, positions), ("", 0));

    let (first, _) = stored(&folder, &[], &script);
    assert_eq!(first.out, "L\nP\nN\nN\n");
    assert_eq!(first.err.matches("are worked out again").count(), 1, "{}", first.err);
    let (second, positions) = stored(&folder, &[], &script);
    assert_eq!((second.out, &*second.err, positions), (first.out, "", 0));

    let after = contents();
    assert!(before.iter().all(|file| after.contains(file)));
    let provenance = r#""engine":"token search""#;
    assert!(after.iter().any(|file| String::from_utf8_lossy(file).contains(provenance)));
}

#[test]
fn a_store_of_version_1_gives_all_its_answers() {
    let (folder, script) = sample();
    let (ran, positions) = stored(&folder, &[], &script);
    assert_eq!((ran.out, &*ran.err, positions), (run(&[], &script).out, "", 0));
}

#[test]
fn a_torn_or_damaged_file_is_noticed_and_passed_over() {
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() - 3),
        |bytes| bytes.fill(0),
        |bytes| {
            let answer = bytes.windows(6).position(|text| text == b"\"true\"").unwrap();
            bytes[answer..answer + 6].copy_from_slice(b"  null");
        },
    ];
    for damage in damages {
        let (folder, script) = sample();
        let file = files_in(&folder.path().join("store/v1/answers")).remove(0);
        let mut bytes = fs::read(&file).unwrap();
        damage(&mut bytes);
        fs::write(file, bytes).unwrap();
        let (ran, positions) = stored(&folder, &[], &script);
        assert_eq!((ran.status, ran.out), (0, run(&[], &script).out));
        assert!(ran.err.contains("is torn or damaged") && positions > 0, "{}", ran.err);
    }
}

#[test]
fn no_edit_meets_a_stale_answer() {
    let script = r#"import "steps.ngame"
        let most = 3
        fn with_floor(floor) { ruleset take(n, also) { move next(n: n - k) for k in steps(also) if is_legal(n - k - floor, k) }; take }
        fn is_legal(rest, k) = rest >= 0 and k <= most
        let p = with_floor(0)(203, k => k)
        ruleset read(n) { move read(n - len(read_lines("lines.txt"))) if n >= len(read_lines("lines.txt")) }
        print nimber(p), nimber(p + *4), outcome(misere(p)), nimber(read(203))
        write_table("-", ({n: n, nimber: nimber(with_floor(0)(n, k => k)), lines: len(read_lines("lines.txt"))} for n in [202]))
        write_table("-", ({n: n, nimber: nimber(with_floor(0)(n, k => k))} for n in [203]))"#;
    let texts = [script, "fn steps(also) = [also(k) for k in 1..4]", "one\n"];
    let folder = tempdir().unwrap();
    let mut outputs = Vec::new();
    let edits = [
        ("", ""),
        ("most = 3", "most = 2"),
        ("rest >= 0", "rest >= 1"),
        ("(0)", "(2)"),
        ("=> k", "=> 3 * k"),
        ("1..4", "2..4"),
        ("one\n", "one\ntwo\nthree\nfour\n"),
    ];
    for (old, new) in edits {
        let [script, steps, lines] = texts.map(|text| text.replace(old, new));
        fs::write(folder.path().join("steps.ngame"), steps).unwrap();
        fs::write(folder.path().join("lines.txt"), lines).unwrap();
        let fresh = finish(program().current_dir(&folder), &*script);
        assert_eq!(stored(&folder, &[], &script).0.out, fresh.out, "{new}");
        assert!(fresh.status == 0 && outputs.first() != Some(&fresh.out), "{new} changes nothing: {}", fresh.err);
        outputs.push(fresh.out);
    }
    assert!(!files_in(&folder.path().join("store/v1/answers")).is_empty());
}

#[test]
fn a_killed_search_is_resumed_and_a_finished_one_leaves_only_its_answer() {
    let script = "print nimber(arc_kayles(grid(4, 7)))";
    let folder = tempdir().unwrap();
    let other = tempdir().unwrap();
    let (whole, cost) = stored(&other, &[], script);
    assert_eq!(files_in(other.path()).len(), 1);

    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_ngame"));
    let endless = format!("{script} + nimber(arc_kayles(grid(9, 9)))");
    let mut child = command
        .current_dir(&folder)
        .args(["--store", "store", "--threads", "1", "-e", &endless])
        .spawn()
        .unwrap();
    let searches = folder.path().join("store/v1/searches");
    let started = Instant::now();
    while !files_in(&searches)
        .iter()
        .any(|file| file.metadata().is_ok_and(|file| file.len() > 40_000))
        && started.elapsed() < PATIENCE
    {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let (resumed, rest) = stored(&folder, &[], script);
    assert!(resumed.out == whole.out && rest < cost, "{rest} of {cost}");
}

#[test]
fn the_shards_of_every_kind_of_sweep_leave_nothing_to_search() {
    let script = "fn game(r, c) = node_kayles(grid(r, c))
        write_table(\"table.csv\", ({c: c, value: value(snort(path(c))), nimber: nimber(game(3, c))} for c in 4..9 if c != 5))
        draw heat_map(game, 2..3, 7..9)
        assert nimber(game(4, c)) < 9 for c in 3..5
        verify reduce geography(g, start: 0) to neighboring_nim for g in digraphs(2)
        for c in 9..12 { print nimber(game(2, c) + game(1, c)) }";
    let folder = tempdir().unwrap();
    let alone = tempdir().unwrap();
    let (whole, cost) = stored(&alone, &[], script);
    for shard in ["0/3", "1/3", "2/3"] {
        let (ran, share) = stored(&folder, &["--shard", shard], script);
        assert!(ran.status == 0 && ran.err.is_empty() && 0 < share && share < cost, "{share} of {cost}: {}", ran.err);
    }
    assert!(!folder.path().join("table.csv").exists());
    let (last, rest) = stored(&folder, &[], script);
    let table = |folder: &Path| fs::read_to_string(folder.join("table.csv")).unwrap();
    assert_eq!((last.out, table(folder.path()), rest), (whole.out, table(alone.path()), 0));

    let claim = "assert n != 5 for n in 1..9";
    let statuses = ["1/2", "2/2"].map(|shard| stored(&folder, &["--shard", shard], claim).0.status);
    assert_eq!((statuses[0] + statuses[1], stored(&folder, &[], claim).0.status), (1, 1));
}

#[test]
fn a_table_that_times_out_keeps_its_rows() {
    let folder = tempdir().unwrap();
    let elsewhere = tempdir().unwrap();
    let script = format!("{SLOW}write_table(\"t.csv\", ({{n: slow(n)}} for n in 1..5))");
    let ran = finish(
        program()
            .current_dir(&folder)
            .env("TMPDIR", elsewhere.path())
            .args(["--timeout", "1s"]),
        script,
    );
    assert!(ran.status == 3 && ran.err.contains("the table so far, with 2 rows"), "{}", ran.err);
    assert_eq!(fs::read_to_string(&files_in(elsewhere.path())[0]).unwrap(), "\"n\"\n1\n4\n");
}

#[test]
fn a_case_that_runs_out_of_time_is_marked_and_the_others_go_on() {
    for (statement, status, expected) in [
        (
            "write_table(\"-\", ({a: -n, b: slow(n), c: n} for n in 2..4), timeout: 1/2)",
            0,
            "\"a\",\"b\",\"c\",\"unfinished\"\n-2,4,2,false\n-3,,3,true\n-4,16,4,false\n",
        ),
        (
            "fn row(n) = {b: slow(n), n: n}; write_table(\"-\", (row(n) for n in 3..4))",
            0,
            "\"b\",\"n\",\"unfinished\"\n,3,true\n16,4,false\n",
        ),
        (
            "write_table(\"-\", ({m: n} for n in 1..4 if slow(n) > 4), format: \"jsonl\")",
            0,
            "{\"n\":3,\"unfinished\":true}\n{\"m\":4}\n",
        ),
        (
            "draw heat_map((a, b) => slow(a + b), [0], 2..4)",
            0,
            "a\\b │  2  3  4\n────┼─────────\n  0 │  4  ? 16\n",
        ),
        ("for n in 2..4 { print slow(n) }", 3, "4\n16\n"),
        ("assert slow(n) > 0 for n in 2..4; print 1", 3, ""),
    ] {
        let ran = run(
            &[
                "--case-timeout",
                if statement.contains("timeout") { "1h" } else { "500ms" },
            ],
            &format!("{SLOW}{statement}"),
        );
        assert_eq!((ran.status, &*ran.out), (status, expected), "{statement}");
        assert!(ran.err.contains("1 case was unfinished"), "{}", ran.err);
    }
    assert_eq!(run(&["--case-timeout", "500ms"], &format!("{SLOW}assert slow(n) < 9 for n in 2..4")).status, 1);
}

#[test]
fn mistakes_in_the_flags_are_named() {
    for (flags, message) in [
        (&["--shard", "1/2"][..], "--store"),
        (&["--store", "Cargo.toml"], "cannot keep a store in Cargo.toml"),
        (&["--store", "Cargo.toml", "--shard", "3/2"], "K at most N"),
        (&["--store", "Cargo.toml", "--shard", "0/0"], "K at most N"),
        (&["-e", "draw plot(n => n, 1..2, timeout: 0)"], "a positive number of seconds"),
    ] {
        let ran = run(flags, "");
        assert!(ran.status == 2 && ran.err.contains(message), "{}", ran.err);
    }
}
