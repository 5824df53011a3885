//! Says so when compiled rules spend their time in the interpreter.

use super::compiled::Site;
use super::data::Type;
use super::knowledge::{Form, Task};
use super::runtime::Instance;
use crate::base::{Error, Result};
use crate::compiler::edge_order::ADVICE_ON_ORDER;
use crate::compiler::obstacle::ADVICE_ON_GRAPHS;

/// A query that the interpreter has had to answer this often is not settling down into a table.
const MOST_QUIET_ANSWERS: usize = 20_000;

/// Hears that the interpreter is answering a site for the `times`-th time.
pub fn note_query(instance: &Instance, site: &Site, times: usize) -> Result<()> {
    if times < MOST_QUIET_ANSWERS {
        return Ok(());
    }
    let rules = &instance.board.rules;
    if times == MOST_QUIET_ANSWERS {
        // The message at a time limit is made before the search has ended, and names only rulesets that have run.
        rules.record.note_compiled();
        let name = &rules.closure.function.name;
        let message = format!("`{name}` is compiled, but leaves this expression to the interpreter");
        rules.record.note_obstacle(
            Error::mistake(message)
                .with_advice(advice(site, instance))
                .at(&site.query.place.0),
        );
    }
    rules.count_slow_position()
}

fn advice(site: &Site, instance: &Instance) -> &'static str {
    let on_graphs = if instance.compiled.traits.adds_edges {
        ADVICE_ON_ORDER
    } else {
        ADVICE_ON_GRAPHS
    };
    let types = site.query.inputs.iter().flat_map(Form::types);
    let takes = |wanted: Type| types.clone().any(|ty| ty.has(&|part| *part == wanted));
    match site.query.task {
        Task::Graph(_) => on_graphs,
        _ if takes(Type::Boxed) => {
            "keep each list, set and argument to one sort of value, and numbers to integers that fit 64 bits"
        }
        _ if takes(Type::Graph) => on_graphs,
        Task::Call(_) => "write it with loops, `fold` or a function of your own, which are all compiled",
        _ => "keep numbers to integers that fit 64 bits, divisors positive, and indices within their lists",
    }
}
