//! `ngame lsp`: the Language Server Protocol on standard input and output. It never runs a script.

mod buffers;
mod document;
mod incoming;
mod requests;

use super::{App, machine};
use crate::api::{Analysis, Session};
use crate::base::text::json_line;
use crate::base::{Error, Result};
use buffers::{Buffers, local_path};
use document::Document;
use incoming::{Incoming, Malformed};
use lsp_server::{ErrorCode, Message, Notification, Request};
use requests::{ClientAbilities, Questions};
use serde_json::{Value, json};
use std::io;
use std::sync::Arc;
use std::time::Duration;

/// How often the server looks whether the editor is still there.
const LOOK_FOR_EDITOR: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Uninitialized,
    Serving,
    ShutDown,
}

struct Server<'a> {
    app: &'a App,
    buffers: Arc<Buffers>,
    session: Session,
    client: ClientAbilities,
    phase: Phase,
}

/// The result of a request, or the code and the words of its failure.
type Reply = Result<Value, (ErrorCode, String)>;

impl App {
    pub(super) fn language_server(&self, client_process: Option<u32>) -> Result<()> {
        if let Some(process) = client_process {
            self.end_with(process);
        }
        let buffers = Arc::new(Buffers::default());
        let session = Session::over(self.session_in(buffers.clone())?);
        let client = ClientAbilities::default();
        let mut server = Server {
            app: self,
            buffers,
            session,
            client,
            phase: Phase::Uninitialized,
        };
        while let Some(incoming) = incoming::read(&mut io::stdin().lock())? {
            match incoming {
                Incoming::Malformed(malformed) => server.refuse(malformed)?,
                Incoming::Message(Message::Request(request)) => {
                    let reply = server.answer(&request);
                    server.reply(&json!(request.id), reply)?;
                }
                Incoming::Message(Message::Notification(notice)) => match (&*notice.method, server.phase) {
                    ("exit", Phase::ShutDown) => break,
                    ("exit", _) => return Err(left_early()),
                    (_, Phase::Serving) => server.take_note(&notice)?,
                    _ => {}
                },
                Incoming::Message(Message::Response(_)) => {}
            }
        }
        Ok(())
    }

    /// Ends the server once the editor's process has ended. One that cannot be seen, as from a container, is ignored.
    fn end_with(&self, process: u32) {
        if !machine::is_running(process) {
            return;
        }
        let watch = self.watch.clone();
        std::thread::spawn(move || {
            while machine::is_running(process) {
                std::thread::sleep(LOOK_FOR_EDITOR);
            }
            watch.exit(Err(left_early()))
        });
    }
}

fn left_early() -> Error {
    Error::failed("the editor left without a `shutdown`")
}

impl Server<'_> {
    fn send(&self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = json!("2.0");
        let line = json_line(&message);
        let body = line.trim_end();
        self.app
            .terminal
            .print(&format!("Content-Length: {}\r\n\r\n{body}", body.len()))?;
        self.app.terminal.flush()
    }

    fn reply(&self, id: &Value, reply: Reply) -> Result<()> {
        self.send(match reply {
            Ok(result) => json!({ "id": id, "result": result }),
            Err((code, message)) => json!({ "id": id, "error": { "code": code as i32, "message": message } }),
        })
    }

    fn refuse(&self, Malformed { cause, id, uri }: Malformed) -> Result<()> {
        // A change may have been lost, and an edit that is worked out on the old text would destroy the new.
        if id.is_null()
            && let Some(uri) = uri
        {
            self.buffers.texts().remove(&uri);
        }
        self.reply(&id, Err((ErrorCode::ParseError, format!("cannot read this message: {cause}"))))
    }

    fn about<T>(&self, uri: &str, ask: impl FnOnce(Questions<'_>) -> T) -> Result<T> {
        let text = self.buffers.texts().get(uri).cloned();
        let text = text.ok_or_else(|| Error::mistake(format!("{uri} is not open")))?;
        let document = Document::new(&self.buffers.path_of(uri).to_string_lossy(), &text)?;
        let analysis = Analysis::of(&document.source, &self.session)?;
        Ok(ask(Questions {
            uri,
            client: &self.client,
            buffers: &self.buffers,
            document: &document,
            analysis,
        }))
    }

    fn answer(&mut self, Request { method, params, .. }: &Request) -> Reply {
        match (&**method, self.phase) {
            ("initialize", Phase::Uninitialized) => Ok(self.initialize(params)),
            (_, Phase::Uninitialized) => Err((ErrorCode::ServerNotInitialized, "send `initialize` first".into())),
            (_, Phase::ShutDown) => Err((ErrorCode::InvalidRequest, "the server has been shut down".into())),
            ("initialize", _) => Err((ErrorCode::InvalidRequest, "the server is initialized already".into())),
            ("shutdown", _) => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            _ => self.answer_about_document(method, params),
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.phase = Phase::Serving;
        self.client = ClientAbilities::of(&params["capabilities"]);
        let workspace = params["workspaceFolders"][0]["uri"].as_str().or(params["rootUri"].as_str());
        if let Some(folder) = workspace.and_then(local_path) {
            self.buffers.workspace.get_or_init(|| folder);
        }
        if let Some(process) = params["processId"].as_u64().and_then(|process| process.try_into().ok()) {
            self.app.end_with(process);
        }
        let server = json!({ "name": "ngame", "version": env!("CARGO_PKG_VERSION") });
        json!({ "capabilities": requests::capabilities(), "serverInfo": server })
    }

    fn answer_about_document(&self, method: &str, params: &Value) -> Reply {
        let no_method = || (ErrorCode::MethodNotFound, format!("there is no method {method}"));
        let failed = |error: Error| (ErrorCode::RequestFailed, requests::in_words(&error));
        let uri = params["textDocument"]["uri"].as_str().ok_or_else(no_method)?;
        let answer = self.about(uri, |questions| questions.answer(method, params, self.app.solver.budget()));
        answer.map_err(failed)?.ok_or_else(no_method)?.map_err(failed)
    }

    fn take_note(&self, Notification { method, params }: &Notification) -> Result<()> {
        let Some(uri) = params["textDocument"]["uri"].as_str() else {
            return Ok(());
        };
        let last_change = params["contentChanges"].as_array().and_then(|changes| changes.last());
        match (&**method, last_change.unwrap_or(&params["textDocument"])["text"].as_str()) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                self.buffers.texts().insert(uri.to_owned(), text.to_owned());
            }
            ("textDocument/didClose", _) => {
                self.buffers.texts().remove(uri);
                self.publish(uri, &[])?;
            }
            ("textDocument/didSave", _) => {}
            _ => return Ok(()),
        }
        let mut affected = self.buffers.texts().clone();
        affected.retain(|other, text| other == uri || text.contains("import"));
        for uri in affected.keys() {
            let diagnostics = self.about(uri, |questions| questions.diagnostics());
            self.publish(uri, &diagnostics.unwrap_or_else(|error| vec![requests::failure(&error)]))?;
        }
        Ok(())
    }

    fn publish(&self, uri: &str, diagnostics: &[Value]) -> Result<()> {
        let params = json!({ "uri": uri, "diagnostics": diagnostics });
        self.send(json!({ "method": "textDocument/publishDiagnostics", "params": params }))
    }
}
