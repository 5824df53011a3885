//! The terminal program: arguments, files, signals, the clock and the REPL. All I/O is here.

mod arguments;
mod audit;
pub mod bindings;
mod doc;
mod embedded;
mod lsp;
mod machine;
mod pending_file;
mod problems;
mod repl;
mod scripts;
mod store;
mod terminal;
#[cfg(unix)]
mod termination;
mod watch;

use crate::base::digest::Digester;
use crate::base::{Budget, Error, ErrorKind, Result, Source};
use crate::builtins::identity;
use crate::eval::{Host, Session};
use crate::solve::store::{LeftTo, Store};
use crate::solve::{Solver, Strategy};
use arguments::{Arguments, Command, Options, Scripts};
use clap::{CommandFactory, Parser};
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use store::Folder;
use terminal::Terminal;
use watch::Watch;

/// What every command works with.
struct App {
    options: Options,
    solver: Solver,
    terminal: Arc<Terminal>,
    watch: Arc<Watch>,
}

/// Runs the program on the arguments of the process.
pub fn command_line() -> ExitCode {
    command_line_with(std::env::args_os().collect())
}

/// Runs the program on these arguments, of which the first is its name, and ends the process.
pub fn command_line_with(arguments: Vec<OsString>) -> ! {
    let Arguments { command, scripts, options } = Arguments::parse_from(arguments);
    let memory = options.memory.unwrap_or_else(machine::default_memory);
    let threads = options.threads.map_or_else(machine::cores, usize::from);
    let budget = Budget::tuned(memory, threads, options.tuning());
    budget.watch_machine(machine::spare_memory);
    let terminal = Arc::new(Terminal::new(&options));
    #[cfg(unix)]
    termination::handle(terminal.clone());
    let folder = options
        .store
        .as_ref()
        .map(|path| Folder::open(path, options.shard.is_some(), terminal.clone()));
    let watch = Watch::start(&options, budget.clone(), terminal.clone(), folder.clone().and_then(Result::ok));
    let folder = folder.transpose().unwrap_or_else(|error| watch.exit(Err(error)));
    let solver = Solver::new(budget)
        .using(if options.naive { Strategy::Naive } else { Strategy::Best })
        .with_rules(options.rules.into())
        .with_store(folder.map(|folder| Store::new(folder, identity::of_position, options.shard)));
    let app = App { options, solver, terminal, watch };
    let result = match command.unwrap_or(Command::Run(scripts)) {
        Command::Run(scripts) => app.run(&scripts),
        Command::Check { files } => app.check(&files),
        Command::Fmt { files, check } => app.format(&files, check),
        Command::Lsp { client_process, .. } => app.language_server(client_process),
        Command::Audit { files } => app.audit(&files),
        Command::Doc { files, update } => app.doc(&files, update),
        Command::Mdbook { question } if question.is_empty() => app.mdbook(),
        Command::Mdbook { .. } => Ok(()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ngame", &mut script);
            app.terminal.print(&String::from_utf8_lossy(&script))
        }
    };
    app.watch
        .exit(result.or_else(|error| if error.reason::<LeftTo>().is_some() { Ok(()) } else { Err(error) }))
}

fn exit_status(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::Failed => 1,
        ErrorKind::Mistake => 2,
        ErrorKind::Limit => 3,
        ErrorKind::Interrupted => 130,
    }
}

impl App {
    fn session(&self) -> Result<Session> {
        self.session_in(self.terminal.clone())
    }

    fn session_in(&self, host: Arc<dyn Host>) -> Result<Session> {
        let mut session = crate::builtins::session(self.solver.clone(), host);
        for (name, text) in &self.options.set {
            session.set(name, text);
        }
        Ok(session)
    }

    /// Each file has a session of its own. `-e` and the REPL carry on in the last one.
    fn run(&self, Scripts { files, code, interactive }: &Scripts) -> Result<()> {
        let is_bare = files.is_empty() && code.is_empty();
        let stays = *interactive || is_bare && std::io::stdin().is_terminal();
        let piped = [PathBuf::from("-")];
        let files = if is_bare && !stays { &piped[..] } else { files };
        let mut session = self.session()?;
        let mut run_all = || {
            for (index, file) in files.iter().enumerate() {
                if index > 0 {
                    session = self.session()?;
                }
                let script = read_script(&session, file)?;
                self.run_share(&mut session, &script)?;
            }
            code.iter()
                .try_for_each(|code| self.run_share(&mut session, &crate::base::decode("<-e>", code.as_bytes())?))
        };
        let result = if stays { self.watch.turn(run_all) } else { run_all() };
        if stays {
            result.unwrap_or_else(|error| self.terminal.complain(&error));
            return repl::run(self, crate::api::Session::over(session));
        }
        // The process is about to end, and freeing large values one by one would only hold it up.
        std::mem::forget(session);
        result
    }

    /// Runs a script, or as much of it as falls to this shard.
    fn run_share(&self, session: &mut Session, script: &Arc<Source>) -> Result<()> {
        if let Some(store) = self.solver.store() {
            store.start_script(Digester::default().bytes(&script.text).item(&self.options.set).clone());
        }
        session.run(script)
    }
}

fn read_script(session: &Session, path: &Path) -> Result<Arc<Source>> {
    let source = session.context().read_text(path).map_err(|error| match path.extension() {
        None if !path.exists() && path != "-" => {
            error.with_advice("to run code instead of a file, use `ngame -e CODE`")
        }
        _ => error,
    })?;
    Ok(if path == "-" { Source::new("<stdin>", &*source.text) } else { source })
}
