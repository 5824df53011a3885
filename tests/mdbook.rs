//! `ngame mdbook`, on its own and under the real mdBook.

use assert_cmd::cargo::{cargo_bin, cargo_bin_cmd};
use serde_json::{Value, json};
use std::fs;
use std::process::Command;

/// The Markdown that the preprocessor makes of a chapter in a folder of its own.
fn preprocessed(content: &str) -> String {
    let around = tempfile::tempdir().unwrap();
    let root = around.path().join("book");
    fs::create_dir_all(root.join("src/part")).unwrap();
    fs::write(root.join("src/part/lib.ngame"), "let three = 3").unwrap();
    fs::write(root.join("src/part/marks.ngame"), "let confidential = 9").unwrap();
    fs::write(around.path().join("outside.txt"), "confidential").unwrap();
    let config = json!({ "preprocessor": { "ngame": { "boards": "js/ngame.js" } } });
    let chapter = json!({ "Chapter": { "path": "part/one.md", "content": content } });
    let book = json!({ "sections": ["Separator", { "Chapter": { "path": null, "sub_items": [chapter] } }] });
    let input = json!([{ "root": root, "renderer": "html", "config": config }, book]).to_string();
    let run = cargo_bin_cmd!("ngame").arg("mdbook").write_stdin(input).assert().success();
    let book: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    book["sections"][1]["Chapter"]["sub_items"][0]["Chapter"]["content"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_board_carries_only_the_definitions_that_it_needs() {
    let setup = "import \"lib.ngame\"\nlet unused = 1\nfn f(n) = g(n)\nfn g(n) = nim(n, three)\nprint f(1)";
    let page = preprocessed(&format!("```ngame hidden\n{setup}\n```\n```ngame\nplay f(2)\n```\n"));
    let script = "import &quot;lib.ngame&quot;&#10;fn f(n) = g(n)&#10;fn g(n) = nim(n, three)&#10;play f(2)&#10;";
    assert!(page.contains(&format!("<ngame-board game=\"0\" script=\"{script}\"")), "{page}");
    assert!(page.contains("let three = 3") && page.contains("src=\"../js/ngame.js\"") && !page.contains("unused"));
}

#[test]
fn a_board_publishes_no_other_file_and_none_from_outside_the_book() {
    let setup = "import \"lib.ngame\"\nimport \"marks.ngame\"\nlet lines = read_lines(\"../../../outside.txt\")";
    let page = |game: &str| preprocessed(&format!("```ngame hidden\n{setup}\n```\n```ngame\nplay {game}\n```\n"));
    let own = page("nim(three)");
    assert!(own.contains("let three = 3") && !own.contains("confidential"), "{own}");
    let outside = page("nim(len(lines))");
    assert!(!outside.contains("<ngame-board") && !outside.contains("confidential"), "{outside}");
}

#[test]
fn a_game_with_moves_stays_a_transcript() {
    let page = preprocessed("```ngame\nplay nim(1)\n```\n```input\n1\n```\n");
    assert!(page.contains("you win") && !page.contains("<ngame-board") && !page.contains("<script"), "{page}");
}

#[test]
#[ignore = "needs mdbook on the PATH"]
fn mdbook_shows_the_examples_and_fails_on_a_stale_one() {
    let root = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(root.path().join(name), text).unwrap();
    let build = || Command::new("mdbook").arg("build").arg(root.path()).output().unwrap();
    fs::create_dir(root.path().join("src")).unwrap();
    write(
        "book.toml",
        &format!("[preprocessor.ngame]\ncommand = \"'{}' mdbook\"", cargo_bin!("ngame").display()),
    );
    write("src/SUMMARY.md", "- [One](one.md)");

    write("src/one.md", "> - ```ngame\n>   print \"<b>\\n\\n*a*\"\n>   draw nim(2)\n>   ```\n>   *after*\n");
    assert!(build().status.success());
    let page = fs::read_to_string(root.path().join("book/one.html")).unwrap();
    let item = page.split_once("<blockquote>").unwrap().1.split_once("</li>").unwrap().0;
    for wanted in [
        "<span class=\"hljs-keyword\">print</span>",
        "&lt;b&gt;\n\n*a*",
        "data-site=\"h0\"",
        "<em>after</em>",
    ] {
        assert!(item.contains(wanted), "{wanted} is not in {item}");
    }

    write("src/one.md", "```ngame\nprint 1\n```\n```output\n2\n```\n");
    let stale = build();
    assert!(!stale.status.success() && String::from_utf8_lossy(&stale.stderr).contains("one.md:4:1"));
}
