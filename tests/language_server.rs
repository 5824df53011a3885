//! The language server against the letter of the protocol. `neovim.lua` tries it in a real editor.
#![cfg(unix)]

mod common;

use common::run;
use serde_json::{Value, json};

fn request(id: u32, method: &str, params: Value) -> String {
    json!({ "id": id, "method": method, "params": params }).to_string()
}

fn open(uri: &str, text: &str) -> String {
    json!({ "method": "textDocument/didOpen", "params": { "textDocument": { "uri": uri, "text": text } } }).to_string()
}

fn at(id: u32, method: &str, uri: &str, line: u32, character: u32) -> String {
    let position = json!({ "line": line, "character": character });
    let params = json!({ "textDocument": { "uri": uri }, "position": position, "newName": "fresh" });
    request(id, &format!("textDocument/{method}"), params)
}

/// All that the server sends.
fn talk(messages: &[String]) -> Vec<Value> {
    let framed: String = messages
        .iter()
        .map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len()))
        .collect();
    let ran = run(&["lsp", "--stdio", &format!("--clientProcessId={}", std::process::id())], &framed);
    assert_eq!((ran.status, &*ran.err), (0, ""));
    let frames = ran.out.split("Content-Length: ").skip(1);
    frames
        .map(|frame| serde_json::from_str(frame.split_once("\r\n\r\n").unwrap().1).unwrap())
        .collect()
}

/// The reply to the last of `messages`, which follow an `initialize` with these parameters.
fn last_reply(initialize: Value, messages: &[String]) -> Value {
    talk(&[&[request(0, "initialize", initialize)], messages].concat())
        .pop()
        .unwrap()
}

#[test]
fn requests_are_served_only_between_initialize_and_shutdown() {
    let hover = |id| at(id, "hover", "untitled:a", 0, 0);
    let [initialize, shutdown] = ["initialize", "shutdown"].map(|method| request(2, method, json!({})));
    let unknown = request(3, "nothing", json!({}));
    let replies = talk(&[
        open("untitled:a", "x"),
        hover(1),
        initialize.clone(),
        initialize,
        unknown,
        shutdown,
        hover(4),
    ]);
    let codes: Vec<Option<i64>> = replies.iter().map(|reply| reply["error"]["code"].as_i64()).collect();
    assert_eq!(codes, [Some(-32002), None, Some(-32600), Some(-32601), None, Some(-32600)]);
}

#[test]
fn a_message_that_does_not_parse_gets_an_error_and_the_server_goes_on() {
    let surrogate = r#"{"id":7,"method":"textDocument/hover","params":{"x":"\ud800"}}"#.to_owned();
    let lost_change = open("untitled:a", "SURROGATE").replace("SURROGATE", "\\udc00");
    let messages = [
        request(0, "initialize", json!({})),
        "{".to_owned(),
        surrogate,
        open("untitled:a", "import \"-\""),
        lost_change,
        at(8, "formatting", "untitled:a", 0, 0),
    ];
    let replies = talk(&messages);
    assert_eq!((&replies[1]["id"], &replies[1]["error"]["code"]), (&Value::Null, &json!(-32700)));
    assert_eq!((&replies[2]["id"], &replies[2]["error"]["code"]), (&json!(7), &json!(-32700)));
    assert!(replies[3].to_string().contains("cannot read -"), "{}", replies[3]);
    assert_eq!(replies[5]["error"]["message"], "untitled:a is not open");
}

#[test]
fn every_spelling_of_an_address_finds_an_import() {
    let folder = tempfile::Builder::new().prefix("a b é").tempdir().unwrap();
    std::fs::write(folder.path().join("lib.ngame"), "let cafe\u{301} = 1; fn f() = 2").unwrap();
    let path = folder.path().to_str().unwrap().replace(' ', "%20").replace('é', "%C3%A9");
    for start in ["file://", "file://localhost", "file:", "FILE://", "untitled:"] {
        for uri in [format!("{start}{path}/main.ngame"), "untitled:Untitled-1".to_owned()] {
            let messages = [
                open(&uri, "import \"lib.ngame\"\nprint f()"),
                at(1, "definition", &uri, 1, 6),
            ];
            let found = &last_reply(json!({ "rootUri": format!("{start}{path}") }), &messages)["result"];
            assert_eq!(found["uri"], format!("file://{path}/lib.ngame"), "{uri}");
            assert_eq!(found["range"]["start"]["character"], 18, "the accent counts as the file has it");
        }
    }
}

#[test]
fn help_is_markdown_only_for_an_editor_that_shows_it() {
    let messages = [open("untitled:a", "print nim(1)"), at(1, "hover", "untitled:a", 0, 7)];
    let kind = |initialize| last_reply(initialize, &messages)["result"]["contents"]["kind"].clone();
    assert_eq!(kind(json!({})), "plaintext");
    assert_eq!(
        kind(json!({ "capabilities": { "textDocument": { "hover": { "contentFormat": ["markdown"] } } } })),
        "markdown"
    );
}

#[test]
fn formatting_keeps_the_line_ends() {
    let format = |text| last_reply(json!({}), &[open("untitled:a", text), at(1, "formatting", "untitled:a", 0, 0)]);
    assert_eq!(format("print 1+1\r\nprint 2\r\n")["result"][0]["newText"], "print 1 + 1\r\nprint 2\r\n");
    assert_eq!(format("print 2\r\n")["result"], json!([]));
}

#[test]
fn a_parameter_is_renamed_whole_or_not_at_all() {
    let rename = |text| last_reply(json!({}), &[open("untitled:a", text), at(1, "rename", "untitled:a", 0, 9)]);
    for text in [
        "fn twice(n) = 2 * n; let g = twice; print g(n: 1)",
        "fn twice(n) = 2 * n; print [twice][0](n: 1)",
        "fn twice(n) = 2 * n; fn apply(f) = f(n: 1)",
        "let fun =n => n; print fun(n: 1)",
    ] {
        assert!(rename(text)["error"]["message"].as_str().unwrap().contains("`n:` on line 1"), "{text}");
    }
    let whole = rename("fn twice(n) = 2 * n; print twice(n: 1), path(n: 2)");
    assert_eq!(whole["result"]["changes"]["untitled:a"].as_array().unwrap().len(), 3);
}

#[test]
fn the_server_ends_with_its_editor() {
    use std::process::{Command, Stdio};
    let mut editor = Command::new("sleep").arg("2").spawn().unwrap();
    let mut server = Command::new(env!("CARGO_BIN_EXE_ngame"));
    server.args([
        "lsp",
        "--timeout",
        "100s",
        "--clientProcessId",
        &editor.id().to_string(),
    ]);
    let mut server = server.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let _open_input = server.stdin.take();
    editor.wait().unwrap();
    assert_eq!(server.wait().unwrap().code(), Some(1));
}
