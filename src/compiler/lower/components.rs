//! The components of a graph that depends on the state.
//!
//! In a list, each must stand once, so it is given by its first vertex. That hides the symmetries of the board. Where the
//! list only feeds `max`, `min`, `any` or `all`, repeats do no harm, and every vertex gives its component.

use super::evaluator::{Evaluator, LowerResult};
use super::subgraph::Subgraph;
use super::symbol::Symbol;
use crate::compiler::ground::{Term, Walk};
use crate::eval::code::{Body, Clause, Node, Op};
use crate::solve::kernel::marks::mark;

/// What each vertex and edge costs in each walk of `components`. Those walks slow the analysis and every position, so the
/// plain reading is better where there would be many.
const WORK_PER_SITE_OF_COMPONENT: usize = 300;

/// The only argument of `node`, if that is a call of one of these built-ins.
fn only_argument<'n>(node: &'n Node, names: &[&str]) -> Option<&'n Node> {
    let Op::Call(_, site) = &node.op else { return None };
    let is_one_of_them = node.builtin().is_some_and(|builtin| names.contains(&builtin.name()));
    match &site.values[..] {
        [only] if is_one_of_them && site.names.is_empty() => Some(only),
        _ => None,
    }
}

/// The clauses of a comprehension or a generator. Any other expression has none.
fn clauses_of(node: &Node) -> &[Clause] {
    match &node.op {
        Op::List(items) => &items.clauses,
        Op::Close(function) if let Body::Generator(_, clauses) = &function.body => clauses,
        _ => &[],
    }
}

impl Evaluator<'_, '_> {
    /// If `call` ignores repeats among its items, notes the sequences that those come from.
    pub fn note_repeatable_sources(&mut self, call: &Node) {
        let Some(items) = only_argument(call, &["max", "min", "any", "all"]) else {
            return;
        };
        for clause in items.summands().into_iter().flat_map(clauses_of) {
            if let Clause::For(_, source) = clause {
                self.repeatable_sources.insert(std::ptr::from_ref(source));
            }
        }
    }

    /// What a `for` goes through, where only which items there are may matter.
    pub fn eval_source(&mut self, source: &Node) -> LowerResult<Symbol> {
        if self.repeatable_sources.contains(&std::ptr::from_ref(source))
            && let Some(graph) = only_argument(source, &["components"])
            && let Symbol::Subgraph(subgraph) = self.eval(graph)?
        {
            mark("a component for each vertex");
            return self.components(&subgraph, true);
        }
        self.eval(source)
    }

    pub(super) fn components(&mut self, subgraph: &Subgraph, may_repeat: bool) -> LowerResult<Symbol> {
        let sites = subgraph.vertices.len() + subgraph.edges.len();
        self.spend(subgraph.vertices.len().saturating_mul(sites * WORK_PER_SITE_OF_COMPONENT))?;
        let mut components = Vec::new();
        for (vertex, &is_there) in subgraph.vertices.iter().enumerate() {
            let mut starts = vec![Term::FALSE; subgraph.vertices.len()];
            starts[vertex] = is_there;
            let arcs = self.arcs_both_ways(subgraph)?;
            let reached = self.terms.walk(Walk { starts, within: subgraph.vertices.clone(), arcs });
            let is_repeat = if may_repeat {
                Term::FALSE
            } else {
                self.terms.any(reached[..vertex].iter().copied())
            };
            let is_listed = self.terms.and(is_there, !is_repeat);
            if is_listed != Term::FALSE {
                components.push((is_listed, self.induced(subgraph, reached)?));
            }
        }
        self.list(components)
    }
}
