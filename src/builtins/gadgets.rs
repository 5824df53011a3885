//! Gadgets: making them, proving them and searching for them.

use super::token_games::started_board;
use super::{Builtin, Call, builtin, questions};
use crate::base::{Budget, Count, Error, Result};
use crate::cgt::Canonical;
use crate::eval::Value;
use crate::eval::value::{Held, expected};
use crate::games::Filling;
use crate::graph::enumerate::Graphs;
use crate::graph::{Board, Graph, Label};
use crate::reduce::gadget::discover::{Wanted, each_sound};
use crate::reduce::gadget::piece::{check_ports, find_ports, glue, tail_and_head};
use crate::reduce::gadget::{Gadget, Original, Piece, Ports, Rules, Ruleset, Start};
use crate::reduce::{add_dead_ends, fresh, replace_arcs};
use itertools::Itertools;
use std::sync::Arc;

pub static BUILTINS: &[Builtin] = &[
    builtin(
        "gadget(board, ruleset: none, misere: false)",
        "A gadget for an arc: an undirected board with the ports `tail` and `head`. The ruleset is \"neighboring_nim\", \
         \"vertex_nimg\" (move first), \"geography\", \"edge_geography\", \"edge_nimg\" or \"neighboring\", which is \
         the default when a vertex holds a game.",
        ("print gadget(graph { tail -- p[2] -- head })", "gadget(graph { tail -- p[2] -- head })"),
        |call| Ok(gadget(call, "board")?.into()),
    ),
    builtin(
        "is_sound(gadget, ruleset: none, misere: none)",
        "Whether a gadget, or a board with both ports, is proved to stand for an arc in every digraph.",
        ("print is_sound(burke_george), is_sound(graph { tail -- p[2] -- head })", "true false"),
        |call| match call.get("gadget")? {
            Value::Gadget(ref own) if let Some(original) = &own.original => {
                let rules = rules(call, Some(own.rules))?;
                let read = |piece: &Piece| {
                    let board = piece.board.try_map(|filling| Held::new(filling.clone().into(), None))?;
                    Piece::on(fillings(&board, rules)?, &piece.port_labels())
                };
                let original = Some(Original { piece: read(&original.piece)?, ..*original });
                Ok(Gadget { rules, piece: read(&own.piece)?, original }
                    .is_sound(call.solver())?
                    .into())
            }
            _ => Ok(gadget(call, "gadget")?.is_sound(call.solver())?.into()),
        },
    ),
    builtin(
        "interchangeable(a, b, ports: none, ruleset: none, first: none, misere: false, start: none)",
        "Whether two pieces have one class, so that swapping them changes the outcome of no board whose token starts \
         outside them or on a port. `start: \"outside\"` claims only the former. The ports are `tail` and `head` unless \
         listed. `false` proves nothing; after `verify`, it looks for a board on which the two differ.",
        (
            "print interchangeable(digraph { x -> y -> x }, digraph { x; y }, ports: [\"x\", \"y\"], ruleset: \"edge_geography\")",
            "true",
        ),
        |call| Ok(stand_in(call)?.is_sound(call.solver())?.into()),
    ),
    builtin(
        "stand_in(a, b, ports: none, ruleset: none, first: none, misere: false, start: none)",
        "The claim that `interchangeable` decides, as a gadget: `a` stands for `b`.",
        (
            "print is_sound(stand_in(graph { x -- a -- b }, graph { x }, ports: [\"x\"], ruleset: \"geography\"))",
            "true",
        ),
        |call| Ok(stand_in(call)?.into()),
    ),
    builtin(
        "find_gadget(max_vertices, max_heap: 2, max_degree: none, where: none, ruleset: none, misere: false, \
         bipartite: false, stands_for: none, ports: none, first: none, start: none, directed: false)",
        "The sound gadget with the fewest inner vertices, and then edges, whose board passes the test `where:`. It is \
         `none` only after the whole space has been searched. It stands for an arc, or for the piece `stands_for:`, \
         with the arguments of `interchangeable`.",
        ("print find_gadget(max_vertices: 6, max_heap: 1)", "none"),
        |call| Ok(gadgets(call, true)?.pop().into()),
    ),
    builtin(
        "find_gadgets(max_vertices, max_heap: 2, max_degree: none, where: none, ruleset: none, misere: false, \
         bipartite: false, stands_for: none, ports: none, first: none, start: none, directed: false)",
        "All such gadgets, smallest first: the connected boards without loops, one for each isomorphism class.",
        ("print len(find_gadgets(max_vertices: 4))", "234"),
        |call| Value::list(gadgets(call, false)?),
    ),
    builtin(
        "boards_with_ports(n, ports: none, heaps: none, on: \"vertices\", directed: false)",
        "Runs lazily through the boards with `n` inner vertices and no loops, one for each class under the isomorphisms \
         that fix the ports. `heaps:` lists what each inner vertex may hold, or with `on: \"edges\"` each edge.",
        (
            "print len(list(boards_with_ports(2))), boards_with_ports(0)",
            "40 [graph { tail; head }, graph { tail -- head }]",
        ),
        boards_with_ports,
    ),
    builtin(
        "glue(board, piece, ports: none)",
        "The board with the piece attached at its ports, where the piece's brackets prevail. Its other vertices are new.",
        ("print glue(graph { a -- x }, graph { x -- a[2] }, ports: [\"x\"])", "graph { a -- x -- \"a'\"[2] }"),
        |call| {
            let (board, piece, ports) = (board(call, "board")?, board(call, "piece")?, ports(call)?);
            find_ports(&piece.graph, &ports).map_err(|error| error.about("piece"))?;
            if board.graph.is_directed() != piece.graph.is_directed() {
                return Err(Error::mistake("expected two graphs or two digraphs, found one of each"));
            }
            Ok(glue(&board, &piece, &ports, call.budget())?.into())
        },
    ),
    builtin(
        "replace_arcs(digraph, gadget, start: none)",
        "The bare board with a copy of the gadget for each arc, for any ruleset. Each vertex gets what both ports hold, \
         and a dead end if the gadget is for misère play. The start, if there is one, is emptied.",
        (
            "print replace_arcs(digraph { s -> t; start s }, graph { tail -- p[2] -- head })",
            "graph { \"X(s)\"[0]; \"X(t)\"; \"X(s)\" -- \"p(s->t)\"[2] -- \"X(t)\"; start \"X(s)\" }",
        ),
        |call| with_arcs_replaced(call).map_err(|error| error.about("gadget")),
    ),
];

fn board(call: &Call<'_, '_>, name: &'static str) -> Result<Board<Held>> {
    let subject: Value = call.get(name)?;
    let board = if matches!(subject, Value::Gadget(_) | Value::Board(_)) {
        questions::board_of(&subject)?
    } else {
        None
    };
    board.ok_or_else(|| expected("a gadget or a graph", &subject).about(name))
}

/// The brackets that the game reads.
fn fillings(board: &Board<Held>, Rules { ruleset, .. }: Rules) -> Result<Board<Filling>> {
    let mut board = board.clone();
    if !ruleset.has_heaps() || ruleset.sites_are_edges() {
        board.on_vertices.clear();
    }
    if !ruleset.has_heaps() {
        board.on_edges.clear();
    }
    match ruleset {
        Ruleset::Neighboring => board.try_map(|held| held.game().map(Filling::Game)),
        Ruleset::Token(_) => board.try_map(|held| held.heap().map(Filling::Heap)),
    }
}

fn ports(call: &mut Call<'_, '_>) -> Result<Vec<Label>> {
    let ports = if call.optional::<Value>("ports")?.is_some() {
        call.list("ports")?
    } else {
        tail_and_head()
    };
    check_ports(&ports)?;
    Ok(ports)
}

/// The rules that `ruleset:` and `misere:` name, with `own` for what is left out.
fn rules(call: &Call<'_, '_>, own: Option<Rules>) -> Result<Rules> {
    const WITHOUT_TOKEN: [&str; 8] = [
        "node_kayles",
        "arc_kayles",
        "col",
        "snort",
        "nim",
        "subtraction",
        "octal",
        "occupation",
    ];
    if let Some(Value::Text(name)) = call.optional("ruleset")?
        && WITHOUT_TOKEN.contains(&&*name)
    {
        let message = format!("{name} has no token, so play can go on inside a piece and outside it in any order");
        return Err(Error::mistake(message)
            .with_advice("test pieces with `glue` and `boards_with_ports`; that gives evidence, and no proof")
            .about("ruleset"));
    }
    let named = call.choice("ruleset", &Ruleset::NAMED.map(|ruleset| (ruleset.name(), ruleset)))?;
    let ruleset = named.or(own.map(|own| own.ruleset)).ok_or_else(|| {
        Error::mistake("the argument `ruleset` is missing").with_advice("name the game, as in `ruleset: \"edge_nimg\"`")
    })?;
    Ok(Rules {
        ruleset,
        misere: call.optional("misere")?.unwrap_or(own.is_some_and(|own| own.misere)),
    })
}

/// The same, for a call that takes `first:` too.
fn rules_in_order(call: &Call<'_, '_>, own: Option<Rules>) -> Result<Rules> {
    let rules = rules(call, own)?;
    match call.choice("first", &[("move", Ruleset::MOVE_FIRST), ("remove", Ruleset::REMOVE_FIRST)])? {
        None => Ok(rules),
        Some(ruleset) if ruleset.name() == rules.ruleset.name() => Ok(Rules { ruleset, ..rules }),
        Some(_) => Err(Error::mistake("only \"vertex_nimg\" has a choice of what comes first").about("first")),
    }
}

fn own_rules(call: &Call<'_, '_>, name: &'static str) -> Result<Option<Rules>> {
    Ok(match call.get(name)? {
        Value::Gadget(gadget) => Some(gadget.rules),
        Value::Board(board) if board.on_vertices.values().any(|held| held.value.is_game()) => {
            Some(Rules::normal(Ruleset::Neighboring))
        }
        _ => None,
    })
}

fn gadget(call: &Call<'_, '_>, name: &'static str) -> Result<Gadget> {
    let board = board(call, name)?;
    let rules = rules(call, own_rules(call, name)?.or(Some(Rules::normal(Ruleset::NEIGHBORING_NIM))))?;
    let gadget = fillings(&board, rules).and_then(|board| Gadget::for_arc(rules, board, call.solver()));
    gadget.map_err(|error| error.about(name))
}

fn piece(call: &Call<'_, '_>, name: &'static str, rules: Rules, ports: &[Label]) -> Result<Piece> {
    let board = board(call, name)?;
    if let Some(start) = board
        .start
        .map(|start| board.graph.label(start))
        .filter(|start| !ports.contains(start))
    {
        let message = format!("the token starts inside this piece, on {start}, where no other piece can stand for it");
        return Err(Error::mistake(message)
            .with_advice("make that vertex a port, or leave out `start`")
            .about(name));
    }
    let board = fillings(&board, rules).and_then(|board| rules.position(&board).map(|_| board));
    board
        .and_then(|board| Piece::on(board, ports))
        .map_err(|error| error.about(name))
}

fn original(call: &Call<'_, '_>, name: &'static str, rules: Rules, ports: &[Label]) -> Result<Original> {
    let start = call.choice("start", &[("outside", Start::Outside), ("port", Start::OutsideOrOnPort)])?;
    // In the other games, a start on a port is like an arrival there.
    let start = start
        .filter(|_| rules.ruleset.can_start_on_full_port())
        .unwrap_or(Start::OutsideOrOnPort);
    Ok(Original { piece: piece(call, name, rules, ports)?, start })
}

fn stand_in(call: &mut Call<'_, '_>) -> Result<Gadget> {
    let rules = rules_in_order(call, own_rules(call, "a")?.or(own_rules(call, "b")?))?;
    let ports = ports(call)?;
    Ok(Gadget {
        rules,
        piece: piece(call, "a", rules, &ports)?,
        original: Some(original(call, "b", rules, &ports)?),
    })
}

fn gadgets(call: &mut Call<'_, '_>, only_first: bool) -> Result<Vec<Value>> {
    let rules = rules_in_order(call, own_rules(call, "stands_for")?.or(Some(Rules::normal(Ruleset::NEIGHBORING_NIM))))?;
    let ports = ports(call)?;
    let has_original = call.optional::<Value>("stands_for")?.is_some();
    if !has_original && ports != tail_and_head() {
        return Err(Error::mistake("an arc has the ports `tail` and `head`")
            .with_advice("`stands_for:` names another piece")
            .about("ports"));
    }
    let wanted = Wanted {
        rules,
        original: has_original.then(|| original(call, "stands_for", rules, &ports)).transpose()?,
        max_vertices: call.get("max_vertices")?,
        max_heap: call.optional("max_heap")?.unwrap_or(2),
        max_degree: call.optional("max_degree")?.unwrap_or(usize::MAX),
        is_bipartite: call.optional("bipartite")?.unwrap_or(false),
        is_directed: call.optional("directed")?.unwrap_or(false),
    };
    // A search for the first may end long before the limits.
    if !only_first {
        wanted.admit(wanted.max_vertices).map_err(|error| error.about("max_vertices"))?;
    }
    let mut found = Vec::new();
    let has_test = call.optional::<Value>("where")?.is_some();
    each_sound(&wanted, call.solver(), &mut |gadget| {
        let gadget = Value::from(gadget);
        let mut test = || {
            call.apply("where", [questions::board_of(&gadget)?.into()])?
                .to()
                .map_err(|error| error.about("where"))
        };
        if !has_test || test()? {
            found.push(gadget);
        }
        Ok(only_first && !found.is_empty())
    })?;
    Ok(found)
}

fn with_arcs_replaced(call: &Call<'_, '_>) -> Result<Value> {
    let digraph = started_board(call, "digraph")?;
    let mut gadget = board(call, "gadget")?;
    let Ports { tail, head } = Ports::of(&gadget.graph)?;
    let on_ports = [tail, head].map(|port| gadget.on_vertices.get(&port).map(|held| held.value.clone()));
    if on_ports[0] != on_ports[1] {
        let one_stick = [Value::from(Count::ONE), Canonical::nimber(Count::ONE).into()];
        if !on_ports.iter().flatten().all(|value| one_stick.contains(value)) {
            return Err(Error::mistake("`tail` and `head` must hold the same, since one vertex can be both"));
        }
        gadget.on_vertices.remove(&tail);
    }
    let mut image = replace_arcs(&digraph.graph, digraph.start, &gadget, Count::ZERO.into(), call.budget())?;
    if own_rules(call, "gadget")?.is_some_and(|rules| rules.misere) {
        add_dead_ends(&mut image, &digraph.graph);
    }
    Ok(image.into())
}

fn boards_with_ports(call: &mut Call<'_, '_>) -> Result<Value> {
    let order = call.get("n")?;
    let ports = ports(call)?;
    let budget = call.budget().clone();
    let is_directed = call.optional("directed")?.unwrap_or(false);
    let on_edges = call.choice("on", &[("vertices", false), ("edges", true)])?.unwrap_or(false);
    let heaps = call
        .optional::<Value>("heaps")?
        .map(|_| call.list::<Value>("heaps"))
        .transpose()?;
    let brackets = |heaps: Vec<Value>| heaps.into_iter().map(|heap| Held::new(heap, None)).collect::<Result<Vec<_>>>();
    let heaps: Option<Arc<[Held]>> = heaps.map(brackets).transpose()?.map(|all| all.into_iter().unique().collect());
    // A size past the limit is refused now, and not when the sequence is first used.
    Graphs::with_ports(is_directed, ports.len(), order, &budget)?;
    let letters = ('a'..)
        .take(order)
        .map(|letter| fresh(letter.to_string(), |label| ports.contains(label)));
    let labels = ports.iter().cloned().chain(letters).collect_vec();
    Ok(Value::lazy("boards_with_ports(…)", move || {
        let graphs = Graphs::with_ports(is_directed, ports.len(), order, &budget)?;
        let labels = labels.clone();
        let heaps = heaps.clone();
        let budget = budget.clone();
        let port_count = ports.len();
        let boards = graphs.map_ok(move |graph| -> Box<dyn Iterator<Item = Result<Board<Held>>> + Send> {
            let board = Board::from(Graph::new(is_directed, labels.clone(), graph.edges()));
            match heaps.clone() {
                None => Box::new(std::iter::once(Ok(board))),
                Some(heaps) => Box::new(with_heaps(board, port_count, heaps, on_edges, budget.clone())),
            }
        });
        Ok(Box::new(boards.flatten_ok().map(|board| Ok(board??.into()))))
    }))
}

/// Each way to put `heaps` on a board whose first vertices are its ports, up to the board's symmetries.
fn with_heaps(
    board: Board<Held>,
    ports: usize,
    heaps: Arc<[Held]>,
    on_edges: bool,
    budget: Budget,
) -> impl Iterator<Item = Result<Board<Held>>> {
    let graph = board.graph.clone();
    let sites = if on_edges {
        0..graph.edge_count()
    } else {
        ports..graph.vertex_count()
    };
    let choices = heaps.len();
    #[expect(clippy::mutable_key_type, reason = "a graph only caches what follows from its edges")]
    let mut seen = std::collections::HashSet::new();
    sites
        .clone()
        .map(move |_| 0..choices)
        .multi_cartesian_product()
        .filter_map(move |picks| {
            let mut marked = Board::bare(graph.clone());
            marked.on_vertices.extend((0..ports).map(|port| (port, choices + port)));
            let brackets = if on_edges { &mut marked.on_edges } else { &mut marked.on_vertices };
            brackets.extend(sites.clone().zip(picks));
            let is_new = marked.canonical(&usize::cmp, &budget).map(|canonical| seen.insert(canonical));
            marked.on_vertices.retain(|&vertex, _| vertex >= ports);
            is_new
                .map(|is_new| is_new.then(|| marked.map(|&pick| heaps[pick].clone())))
                .transpose()
        })
}
