//! `ngame doc`, on the project's own pages and on small ones made to go wrong.

use assert_cmd::cargo::cargo_bin_cmd;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

fn pages_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| !path.ends_with("node_modules") && !path.ends_with("target"));
    let pages = pages.flat_map(|path| if path.is_dir() { pages_under(&path) } else { vec![path] });
    pages
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .collect()
}

#[test]
fn the_manual_is_up_to_date() {
    let readme = Some(Path::new("README.md")).filter(|readme| readme.exists());
    let run = cargo_bin_cmd!("ngame")
        .arg("doc")
        .args(readme)
        .args(pages_under(Path::new("docs")))
        .output()
        .unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}

/// A folder that holds `notes/page.md`.
struct Notes(TempDir);

impl Notes {
    fn new(page: &str) -> Self {
        let notes = Self(TempDir::new().unwrap());
        fs::create_dir(notes.path("")).unwrap();
        fs::write(notes.path("page.md"), page).unwrap();
        notes
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("notes").join(name)
    }

    fn page(&self) -> String {
        fs::read_to_string(self.path("page.md")).unwrap()
    }

    /// Runs `ngame doc`, checks its exit status, and gives all that it wrote.
    #[track_caller]
    fn doc(&self, flags: &[&str], status: i32) -> String {
        let run = cargo_bin_cmd!("ngame")
            .current_dir(&self.0)
            .args(["doc", "notes/page.md"])
            .args(flags)
            .output();
        let run = run.unwrap();
        let text = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
        assert_eq!(run.status.code(), Some(status), "{text}");
        text
    }
}

#[track_caller]
fn check(page: &str, status: i32, wanted: &str) {
    let text = Notes::new(page).doc(&[], status);
    assert!(text.contains(wanted), "{text}");
}

#[track_caller]
fn check_update(before: &str, after: &str) {
    let notes = Notes::new(before);
    notes.doc(&[], 1);
    assert_eq!(notes.page(), before);
    notes.doc(&["--update"], 0);
    assert_eq!(notes.page(), after);
    notes.doc(&[], 0);
}

#[test]
fn blocks_share_definitions_and_obey_their_marks() {
    check(
        "```ngame hidden\nlet x = 2\n```\n```ngame\nprint x\n```\n```output\n2\n```\n",
        0,
        "2 examples, up to date",
    );
    check("```ngame\nprint 1\n```\n", 0, "1 example,");
    check("```ngame,ignore\nnot ngame at all\n```\n", 0, "0 examples");
    check("```ngame fails\nassert 1 == 2\n```\n", 0, "1 example,");
    check("```ngame fails\nassert 1 == 1\n```\n", 1, "expected this example to fail");
    check("```ngame\nassert 1 == 2\n```\n", 1, "page.md:2:");
    check("```ngame hiden\n```\n", 2, "did you mean `hidden`?");
    check("```ngame\nprint 1\n```\nIt prints:\n```output\n2\n```\n", 0, "this output is not checked");
}

#[test]
fn every_stale_output_is_shown_as_a_diff() {
    let page = "```ngame\nprint 1\n```\n```output\n7\n```\n```ngame\nprint 2\n```\n```output\n8\n```\n";
    check(page, 1, "  -7\n  +1\n");
    check(page, 1, "  -8\n  +2\n");
}

#[test]
fn errors_point_into_the_page() {
    check(
        "# é\r\n\r\n> 1. ```ngame\r\n>    let é = 1\r\n>    print é + oops\r\n>    ```\r\n",
        2,
        "notes/page.md:5:16",
    );
    check("```ngame\nfn f(x) = 1 / x\n```\n\n```ngame\nf(0)\n```\n", 2, "while running notes/page.md:6");
    check("\u{feff}```ngame\nlet x =\n```\n", 2, "notes/page.md:2:8");
    let notes = Notes::new("```ngame\nimport \"lib.ngame\"\n```\n");
    fs::write(notes.path("lib.ngame"), "\nlet x = oops").unwrap();
    assert!(
        notes
            .doc(&["--json"], 2)
            .contains(r#""file":"notes/lib.ngame","line":2,"column":9"#)
    );
}

#[test]
fn an_update_changes_only_the_output() {
    let cases = [
        (
            "\u{feff}e\u{301}  \r\n```ngame\r\nprint 1\r\n```\r\n\r\n``` output\r\n",
            "old\r\n",
            "1\r\n",
            "````  \r\nend",
        ),
        (
            "> - ```ngame\n>   print \"a\\n\\n b\"\n>   ```\n>   ~~~output\n",
            "",
            ">   a\n>\n>    b\n",
            ">   ~~~\n",
        ),
        (">```ngame\n>print \" a\"\n>```\n>```output\n", ">b\n", ">  a\n", ">```"),
        ("```ngame\nprint \"```\"\n```\n", "```output\n```", "````output\n```\n````", "\n"),
        ("```ngame\rprint 1\r```\r\r```output\r", "old\r", "1\r", "```\r"),
    ];
    for (start, old, new, end) in cases {
        check_update(&format!("{start}{old}{end}"), &format!("{start}{new}{end}"));
    }
}

#[test]
fn an_update_is_refused_where_a_closing_fence_is_missing() {
    for rest in ["", "\n```ngame\nprint 2\n```\n", "\n```\nsome code\n```\n"] {
        let page = format!("```ngame\nprint 1\n```\n```output\n1\n\nSome prose.\n{rest}");
        let notes = Notes::new(&page);
        assert!(notes.doc(&["--update"], 2).contains("never closed"));
        assert_eq!(notes.page(), page);
    }
}

#[test]
fn a_shown_diagnostic_does_not_depend_on_where_its_block_is() {
    let notes = Notes::new("```ngame fails\nprint 1\nprint 1 / 0\n```\n```output\n```\n");
    notes.doc(&["--update"], 0);
    assert!(notes.page().contains("```output\n1\nerror: ") && notes.page().contains("<example>:2:"));
    check(&format!("# A title\n\n{}", notes.page()), 0, "up to date");
}

#[test]
fn an_input_block_plays_the_moves() {
    let notes = Notes::new("```ngame\nplay nim(2)\n```\n```input\ntake 2 from heap 1\n```\n```output\n```\n");
    notes.doc(&["--update"], 0);
    assert!(notes.page().contains("move> take 2 from heap 1\n") && notes.page().contains("you win\n"));
}

#[test]
fn only_an_update_writes_pictures_and_nothing_writes_scratch() {
    let script = "draw nim(2) to \"new/g.svg\"; write_graph(path(3), \"g.g6\"); read_graph(\"g.g6\")";
    let notes = Notes::new(&format!("```ngame\n{script}\n```\n"));
    assert!(notes.doc(&[], 1).contains("is missing") && !notes.path("new").exists());
    notes.doc(&["--update"], 0);
    notes.doc(&[], 0);
    assert!(!notes.path("g.g6").exists());
    fs::write(notes.path("new/g.svg"), "<svg/>").unwrap();
    assert!(notes.doc(&[], 1).contains("is not what the example draws"));
}

#[test]
fn a_page_that_runs_out_of_time_is_left_alone() {
    let page = "```ngame\nprint 1\n```\n```output\n```\n```ngame fails\nassert n > 0 for n in 1..10^15\n```\n";
    let notes = Notes::new(page);
    assert!(
        notes
            .doc(&["--update", "--timeout", "200ms", "--threads", "1"], 3)
            .contains("the time limit")
    );
    assert_eq!(notes.page(), page);
}

#[test]
fn blocks_are_found_where_mdbook_finds_them() {
    check("Nim\n: ```ngame\n  print 1\n  ```\n\n```ngame\nassert 3 < 2\n```\n", 1, "page.md:7");
}
