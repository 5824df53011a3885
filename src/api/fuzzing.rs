//! Entry points for the fuzz targets in `tests/fuzz`. Each renders its errors too, since that must not panic either.

use crate::base::{Budget, Error, Result, decode};
use crate::builtins::proof_files::Audited;
use crate::graph::formats::{Boards, Format, ReadOptions, read_graph, write_graph};
use crate::reduce::formula::Formula;
use crate::report::{Severity, diagnostic};
use crate::solve::{Solver, Strategy};

fn render(error: Option<Error>) {
    for error in error.iter() {
        diagnostic(error, Severity::Error, false);
    }
}

/// Parses a script.
pub fn parse(bytes: &[u8], budget: &Budget) {
    render(
        decode("script", bytes)
            .and_then(|source| crate::syntax::parse(&source, budget))
            .err(),
    );
}

/// Reads a QDIMACS formula.
pub fn read_formula(bytes: &[u8], budget: &Budget) {
    render(decode("formula", bytes).and_then(|source| Formula::read(&source, budget)).err());
}

/// Audits a proof. A claim that is accepted must be true by the naive solver, if that finishes.
pub fn audit(bytes: &[u8], budget: &Budget) {
    let solver = Solver::new(budget.clone()).using(Strategy::Naive);
    let check = |proof: Audited| {
        let truth = proof.claim.answer.asked_of(proof.position(), &solver)?;
        assert!(budget.check().is_err() || truth == proof.claim.answer, "{}", proof.claim);
        Ok(())
    };
    render(
        crate::builtins::proof_files::audit("proof", Box::new(bytes), budget)
            .and_then(check)
            .err(),
    );
}

/// Reads a file in `format`, whole and as a stream. What is read must survive being written and read again.
pub fn read(format: &str, bytes: &[u8], budget: &Budget) {
    // The length chooses the arguments, so that the seeds stay ordinary files.
    let choice = |digit: u32| [None, Some(true), Some(false)][bytes.len() / 3usize.pow(digit) % 3];
    let format = Format::named(format).ok();
    let directed = choice(0);
    let header = choice(1);
    let as_drawn = choice(2);
    let options = ReadOptions { format, directed, header, as_drawn, ..ReadOptions::default() };
    let whole = || -> Result<()> {
        let (board, _) = read_graph(&decode("file", bytes)?, &options, budget)?;
        for path in ["again.dot", "again.graphml", "again.edgelist", "again.json"] {
            let Ok(text) = write_graph(&board, path, None, budget) else {
                continue;
            };
            match decode(path, text.as_bytes()).and_then(|source| read_graph(&source, &ReadOptions::default(), budget))
            {
                Ok((again, _)) => {
                    assert_eq!(again.script(ToString::to_string), board.script(ToString::to_string), "{text}")
                }
                Err(error) => assert_eq!(error.kind(), crate::ErrorKind::Limit, "{error} in {text}"),
            }
        }
        Ok(())
    };
    render(whole().err());
    let stream = Boards::open("file", Box::new(std::io::Cursor::new(bytes.to_vec())), &options, budget);
    render(
        stream
            .and_then(|(mut boards, _)| boards.try_for_each(|board| board.map(drop)))
            .err(),
    );
}
