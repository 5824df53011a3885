//! Compiled rules as text: the types of the arguments, what is asked of the interpreter, and the code.

use super::compiled::{Compiled, GraphHelper, Helper};
use super::data::{Layout, Type, Universe};
use super::knowledge::{Fixed, Form, GraphTask, Query, Recipe, Task};
use crate::base::text::abbreviated;
use crate::compiler::code::listing;
use crate::eval::code::Function;
use itertools::Itertools;

/// Of a constant, or of the name of a function.
const LONGEST_TEXT: usize = 60;

/// Whether a task only turns a value into another form, which nothing in the rules asks for.
fn is_bookkeeping(task: &Task) -> bool {
    use GraphTask::{EdgeAt, IndexOfEdge, IndexOfVertex, VertexAt};
    matches!(
        task,
        Task::Identity
            | Task::Singleton
            | Task::Place(_)
            | Task::Member(_)
            | Task::Graph(VertexAt | EdgeAt | IndexOfVertex | IndexOfEdge)
    )
}

impl Compiled {
    /// `ruleset` is the one that was compiled.
    pub fn summary(&self, ruleset: &Function) -> Vec<String> {
        let mut lines = vec![format!("ruleset {}:", ruleset.name)];
        for (name, ty) in ruleset.parameters.iter().zip(&self.knowledge.arguments) {
            lines.push(match ty {
                None => format!("  {name} is part of the board"),
                Some(ty) => format!("  {name}: {ty}{}", self.storage_of(ty)),
            });
        }
        let mut once = Vec::new();
        for helper in &self.helpers {
            if let Helper::Evaluate(fixed) = helper {
                once.push(format!("  {}", self.fixed_text(*fixed, ruleset)));
            }
        }
        let mut tables = Vec::new();
        for site in self
            .sites
            .iter()
            .filter(|site| site.key.width() > 0 && !is_bookkeeping(&site.query.task))
        {
            tables.push(format!("  {}", self.query_text(&site.query, ruleset)));
        }
        for (title, entries) in [
            ("once for each board:", once),
            ("from the interpreter, and then kept:", tables),
        ] {
            if !entries.is_empty() {
                lines.push(title.to_owned());
                lines.extend(entries.into_iter().unique());
            }
        }
        lines
    }

    pub fn code(&self, ruleset: &Function) -> Vec<String> {
        listing(self.executable.routines(), &|helper| self.helper_text(helper, ruleset))
    }

    fn storage_of(&self, ty: &Type) -> String {
        match Layout::of(ty, &self.knowledge.universes) {
            Layout::Bits { universe: Universe::Integers(count), .. } => format!(", as bits for 0..<{count}"),
            Layout::Bits { universe: Universe::Listed(members), .. } => format!(", as {} bits", members.len()),
            Layout::Sorted(_) => ", as a sorted list".to_owned(),
            Layout::Map { .. } if self.traits.ignores_key_order => ", with its keys in any order".to_owned(),
            Layout::Graph if self.ignores_edge_order() => ", with its edges in any order".to_owned(),
            _ => String::new(),
        }
    }

    fn fixed_text(&self, fixed: Fixed, ruleset: &Function) -> String {
        match self.knowledge.recipe(fixed) {
            Recipe::Constant(value) => value.0.brief(LONGEST_TEXT),
            Recipe::Argument(index) => ruleset.parameters[*index].to_string(),
            Recipe::Capture(index) => ruleset.captures[*index].name.as_deref().unwrap_or("next").to_owned(),
            Recipe::Answer(query) => self.query_text(query, ruleset),
        }
    }

    /// What changes stands as its type, in angle brackets.
    fn query_text(&self, query: &Query, ruleset: &Function) -> String {
        let input = |form: &Form| match form {
            Form::Fixed(fixed) => self.fixed_text(*fixed, ruleset),
            Form::Typed(ty) => format!("<{ty}>"),
            Form::Closure(function, _) => abbreviated(&function.0.name, LONGEST_TEXT),
            Form::Itself => ruleset.name.to_string(),
        };
        let inputs = query.inputs.iter().map(input).collect_vec();
        let name = match &query.task {
            Task::Expression(expression) => return expression.0.node.place.quote(),
            Task::Arithmetic(operator) => return format!("({} {} {})", inputs[0], operator.symbol(), inputs[1]),
            Task::Compare(comparison) => return format!("({} {} {})", inputs[0], comparison.symbol(), inputs[1]),
            Task::Index => return format!("{}[{}]", inputs[0], inputs[1]),
            Task::Call(_) | Task::ItemsOfCall(_) => return format!("{}({})", inputs[0], inputs[1..].join(", ")),
            Task::Identity => return inputs[0].clone(),
            Task::Items | Task::Unpacked => "the items of",
            Task::Position => "the position",
            Task::Ending => "the winner",
            Task::Singleton => "the set of",
            Task::Place(_) => "the bit for",
            Task::Member(_) => "the member at bit",
            Task::IsItself | Task::IsClosureOf(_) => "the code of",
            Task::Captured(_) => "a capture of",
            Task::Graph(GraphTask::VertexSet) => "the vertices of",
            Task::Graph(GraphTask::Completion(_)) => "the complete graph on",
            Task::Graph(GraphTask::NeighborSet) => "the neighbours in",
            Task::Graph(GraphTask::VertexAt | GraphTask::EdgeAt) => "a label in",
            Task::Graph(GraphTask::IndexOfVertex | GraphTask::IndexOfEdge) => "an index in",
            Task::Graph(GraphTask::CodeOfPair) => "a new edge in",
        };
        format!("{name} {}", inputs.join(" of "))
    }

    fn helper_text(&self, helper: usize, ruleset: &Function) -> (String, usize) {
        let (name, arguments) = match &self.helpers[helper] {
            Helper::Evaluate(fixed) => return (format!("work out `{}`", self.fixed_text(*fixed, ruleset)), 0),
            Helper::Ask(site) => return (format!("ask `{}`", self.query_text(&self.sites[*site].query, ruleset)), 1),
            Helper::Poll => ("check_budget", 1),
            Helper::AddOption => ("add_option", 4),
            Helper::Compare(_) => ("compare", 2),
            Helper::Sort { .. } => ("sort", 2),
            Helper::DropRepeats(_) => ("drop_repeats", 2),
            Helper::Merge { .. } => ("merge", 4),
            Helper::Contains => ("contains", 4),
            Helper::Graph(GraphHelper::Vertices) => ("vertices", 1),
            Helper::Graph(GraphHelper::Edges) => ("edges", 1),
            Helper::Graph(GraphHelper::Components) => ("components", 1),
            Helper::Graph(GraphHelper::IsConnected) => ("is_connected", 1),
            Helper::Graph(GraphHelper::IsBipartite) => ("is_bipartite", 1),
            Helper::Graph(GraphHelper::Neighbors) => ("neighbors", 2),
            Helper::Graph(GraphHelper::Degree) => ("degree", 2),
            Helper::Graph(GraphHelper::Distance) => ("distance", 3),
            Helper::Graph(GraphHelper::Complete) => ("complete", 2),
            Helper::Graph(GraphHelper::Complement) => ("complement", 1),
            Helper::Graph(GraphHelper::AddEdge) => ("add_edge", 2),
            Helper::Graph(GraphHelper::Induced) => ("induced", 3),
            Helper::Graph(GraphHelper::RemoveVertices) => ("remove_vertices", 3),
            Helper::Graph(GraphHelper::RemoveEdges) => ("remove_edges", 3),
            Helper::Graph(GraphHelper::KeepEdges) => ("keep_edges", 3),
        };
        (name.to_owned(), arguments)
    }
}
