//! The recipe in `examples/sweep`, with nauty and GNU parallel.
#![cfg(unix)]

mod common;

use common::{finish, installed, locate, run};
use itertools::Itertools;
use std::os::unix::fs::PermissionsExt;

const RECIPE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/sweep");

#[test]
fn a_sharded_killed_and_resumed_sweep_equals_a_single_run() {
    if !installed(&["geng", "parallel"]) {
        return;
    }
    let (geng, script) = (locate("geng").unwrap(), format!("{RECIPE}/kayles.ngame"));
    let graphs = finish(assert_cmd::Command::new(&geng).args(["-qc", "7"]), "").out;
    let single = run(&[&script], &graphs).out.lines().sorted().map(|line| format!("{line}\n")).join("");
    assert_eq!(single.lines().count(), 853);

    // Partway through, this kills its own shard 1, and the whole job of shard 3.
    let folder = tempfile::tempdir().unwrap();
    let dying = folder.path().join("dying-geng");
    let cases = "*1/5) $real \"$@\" | head -5; kill -9 $$;; *3/5) $real \"$@\" | head -5; kill -9 $PPID;;";
    std::fs::write(
        &dying,
        format!("#!/bin/sh\nreal={}\ncase \"$*\" in {cases} *) exec $real \"$@\";; esac", geng.display()),
    )
    .unwrap();
    std::fs::set_permissions(&dying, std::fs::Permissions::from_mode(0o755)).unwrap();
    let recipe = |name: &str, geng: &std::path::Path| {
        let mut command = assert_cmd::Command::new(format!("{RECIPE}/{name}"));
        command.current_dir(&folder).env("NGAME", env!("CARGO_BIN_EXE_ngame")).env("GENG", geng);
        command
    };
    let arguments = [&script, "shards", "5", "-c", "7"];
    let killed = finish(recipe("local.sh", &dying).args(arguments), "");
    assert!(killed.status != 0 && killed.out.is_empty());
    let merged = finish(recipe("merge.sh", &geng).args(["shards", "5"]), "");
    assert!(merged.err.contains("shard 1 is missing"), "{}", merged.err);

    // One of the two is resumed as a task of a job array, and finished shards are not run again.
    let task = [("SLURM_SUBMIT_DIR", RECIPE), ("SLURM_ARRAY_TASK_ID", "3")];
    assert_eq!(finish(recipe("slurm.sh", &geng).envs(task).args(arguments), "").status, 0);
    assert_eq!(finish(recipe("slurm.sh", "false".as_ref()).envs(task).args(arguments), "").status, 0);
    assert_eq!(finish(recipe("local.sh", &geng).args(arguments), "").out, single);
}
