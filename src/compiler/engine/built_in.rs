//! A ruleset that turns out to be a game with an engine of its own is handed to that engine.

use crate::base::{Budget, Count, Result};
use crate::cgt::{Canonical, Player};
use crate::compiler::ground::analysis::Transitions;
use crate::compiler::ground::classes::{ArcKayles, ClaimingGame, Placement, TokenLink, TokenWalk};
use crate::compiler::ground::{Program, Variable};
use crate::games::positional::{Hypergraph, Positional, PositionalRules};
use crate::games::token::{TokenGame, TokenRules};
use crate::games::{Convention, Kayles, KaylesRules, Misere, Negative, Position};
use crate::graph::Graph;
use crate::solve::engines::placement::{self, PlacementGame};
use crate::solve::kernel::marks::mark;
use crate::solve::solver::{Answer, Case, Method, Question};
use itertools::Itertools;
use std::sync::Arc;

pub enum BuiltIn {
    NodeKayles(Placement, Arc<Graph>),
    ArcKayles(ArcKayles, Arc<Graph>),
    Placement(Placement, Box<dyn PlacementGame>),
    /// With the heap, if any, of each of the graph's sites.
    Token(TokenWalk, TokenRules, Arc<Graph>, Vec<Option<Variable>>),
    Claiming(ClaimingGame, Arc<Hypergraph>),
}

impl BuiltIn {
    /// This is quick enough to try on every board of a sweep.
    pub fn kayles(program: &Program) -> Option<Self> {
        let placement = Placement::of(program).filter(Placement::is_node_kayles)?;
        if let Some(arcs) = placement.as_arc_kayles() {
            mark("as Arc Kayles");
            let graph = Graph::numbered(false, arcs.vertex_count(), arcs.edges.iter().copied());
            return Some(Self::ArcKayles(arcs, Arc::new(graph)));
        }
        mark("as Node Kayles");
        let edges = placement
            .conflicts
            .iter()
            .copied()
            .filter(|(one, other)| one < other)
            .collect_vec();
        let graph = Graph::numbered(false, placement.players.len(), edges);
        Some(Self::NodeKayles(placement, Arc::new(graph)))
    }

    pub fn of(
        program: &mut Program,
        transitions: &Transitions,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let is_partisan = program.moves.iter().any(|listed| listed.player.is_some());
        match convention {
            Convention::Normal if is_partisan => {
                Placement::of(program).map_or(Ok(None), |game| Self::placement(game, budget))
            }
            Convention::Normal | Convention::Misere => {
                Ok(Self::kayles(program).or_else(|| Self::token(TokenWalk::of(program, transitions)?)))
            }
            Convention::NamedWinner => Self::claiming(program, budget),
            _ => Ok(None),
        }
    }

    fn placement(game: Placement, budget: &Budget) -> Result<Option<Self>> {
        if game.players.len() > placement::MOST_MOVES {
            return Ok(None);
        }
        mark("as a placement game");
        let mut moves = game
            .players
            .iter()
            .map(|&owner| placement::Placement { owner, rules_out: Vec::new() })
            .collect_vec();
        for &(one, other) in game.conflicts.iter() {
            moves[one].rules_out.push(other as u32);
        }
        Ok(Some(Self::Placement(game, placement::placement_game(&moves, budget)?)))
    }

    fn claiming(program: &mut Program, budget: &Budget) -> Result<Option<Self>> {
        let Some(mut game) = ClaimingGame::of(program) else {
            return Ok(None);
        };
        mark(if game.maker.is_some() { "as Maker-Breaker" } else { "as Maker-Maker" });
        let board = Hypergraph::numbered(game.element_count(), std::mem::take(&mut game.sets), budget)?;
        Ok(Some(Self::Claiming(game, Arc::new(board))))
    }

    /// The built-in games differ in where the heaps lie.
    fn token(walk: TokenWalk) -> Option<Self> {
        let heaps_at = |end: fn(&TokenLink) -> usize| {
            let pairs = walk
                .links
                .iter()
                .map(|link| (end(link), link.heap))
                .sorted()
                .dedup()
                .collect_vec();
            let is_one_to_one =
                pairs.iter().map(|pair| pair.0).all_unique() && pairs.iter().map(|pair| pair.1).all_unique();
            let mut heaps = vec![None; walk.places];
            for (place, heap) in pairs {
                heaps[place] = Some(heap);
            }
            is_one_to_one.then_some(heaps)
        };
        let mut arcs = walk.links.iter().map(|link| (link.from, link.to)).collect_vec();
        let (rules, heaps, is_directed) = if let Some(heaps) = heaps_at(|link| link.to) {
            // No move leads to a place without a heap, so an arc from one is as good as an edge.
            let has_arc = |tail: usize, head: usize| heaps[head].is_none() || arcs.binary_search(&(tail, head)).is_ok();
            let may_stay = (0..walk.places).all(|place| has_arc(place, place));
            let is_directed = !arcs.iter().all(|&(tail, head)| has_arc(head, tail));
            arcs.retain(|&(tail, head)| {
                if tail == head {
                    !may_stay
                } else {
                    is_directed || tail < head || heaps[tail].is_none()
                }
            });
            (
                if may_stay {
                    TokenRules::NeighboringNim
                } else {
                    TokenRules::MoveFirst
                },
                heaps,
                is_directed,
            )
        } else if let Some(heaps) = heaps_at(|link| link.from) {
            (TokenRules::RemoveFirst, heaps, true)
        } else {
            let links = walk.links.iter().copied().sorted_by_key(|link| link.heap).collect_vec();
            let edges = links.chunk_by(|a, b| a.heap == b.heap).collect_vec();
            let is_edge = |links: &&[TokenLink]| match links {
                [one, other] => (one.from, one.to) == (other.to, other.from),
                _ => links.len() == 1 && links[0].from == links[0].to,
            };
            let is_directed = !edges.iter().all(is_edge);
            if is_directed && edges.len() != links.len() {
                return None;
            }
            arcs = edges.iter().map(|links| (links[0].from, links[0].to)).collect();
            (TokenRules::EdgeNimG, edges.iter().map(|links| Some(links[0].heap)).collect(), is_directed)
        };
        mark("as a token game");
        let graph = Arc::new(Graph::numbered(is_directed, walk.places, arcs));
        Some(Self::Token(walk, rules, graph, heaps))
    }

    /// The engine's answer about the state with these codes. The two games have the same winners and values, but their
    /// moves need not correspond one to one, so other questions are declined.
    pub fn answer(&self, codes: &[usize], case: Case<'_>, question: &Question) -> Result<Option<Answer>> {
        use Question::{HasNimber, Nimber, Value, Winner};
        if !matches!(question, Question::Method | Winner(_) | Nimber | HasNimber(_) | Value) {
            return Ok(None);
        }
        let answer = if let Self::Placement(game, engine) = self {
            let open = game.legal_moves(codes).into_iter().positions(|is_legal| is_legal);
            let open = open.map(|index| index as u32).collect_vec();
            Some(match *question {
                Winner(first) => Answer::won_by(first, engine.wins(&open, &Canonical::ZERO, first, case.solver)?),
                Value => Answer::Value(engine.value(&open, case.solver)?),
                _ => Answer::Method(Method::new("search of the ruleset's moves", "coloring")),
            })
        } else {
            let position = self.position(codes)?;
            // Where both players own a set, only the order of the ruleset's lines says who has won.
            if position
                .downcast()
                .is_some_and(|game: &Positional| game.clone().checked().is_err())
            {
                return Ok(None);
            }
            let is_misere = case.position.convention() == Convention::Misere;
            case.solver
                .ask_specialists(&if is_misere { Misere::of(position) } else { position }, question)?
        };
        Ok(match answer {
            Some(Answer::Method(method)) => {
                let remarks = vec!["compiled".to_owned(), self.in_words()];
                Some(Answer::Method(Method { remarks, proves_termination: true, ..method }))
            }
            answer => answer,
        })
    }

    /// The state with these codes as a position of the built-in game, in normal play.
    fn position(&self, codes: &[usize]) -> Result<Position> {
        Ok(match self {
            Self::Placement(..) => unreachable!("placement games have an engine, but no ruleset of their own"),
            Self::NodeKayles(placement, graph) => Position::new(Kayles {
                rules: KaylesRules::Node,
                graph: graph.clone(),
                alive: placement.legal_moves(codes),
            }),
            Self::ArcKayles(arcs, graph) => Position::new(Kayles {
                rules: KaylesRules::Arc,
                graph: graph.clone(),
                alive: arcs.vertices_left(codes),
            }),
            Self::Token(walk, rules, graph, heaps) => {
                let heaps = heaps
                    .iter()
                    .map(|heap| Count::from(heap.map_or(0, |heap| walk.sticks(heap, codes))))
                    .collect();
                Position::new(TokenGame {
                    rules: *rules,
                    graph: graph.clone(),
                    heaps,
                    token: Some(codes[walk.token]),
                })
            }
            Self::Claiming(game, board) if game.maker.is_none() => {
                let owners = game.owners(codes);
                Position::new(Positional {
                    rules: PositionalRules::MakerMaker,
                    hypergraph: board.clone(),
                    bias: [1, 1],
                    owners,
                })
            }
            Self::Claiming(game, board) if game.maker == Some(Player::Left) => {
                Positional::maker_breaker(board.clone(), game.owners(codes))
            }
            Self::Claiming(game, board) => {
                let swapped = game
                    .owners(codes)
                    .into_iter()
                    .map(|owner| owner.map(Player::opponent))
                    .collect();
                Negative::of(Positional::maker_breaker(board.clone(), swapped))?
            }
        })
    }

    fn in_words(&self) -> String {
        match self {
            Self::NodeKayles(..) => "it is Node Kayles on the conflicts between its moves".to_owned(),
            Self::Placement(..) => "it is a placement game".to_owned(),
            Self::ArcKayles(..) => "it is Arc Kayles".to_owned(),
            Self::Token(_, rules, ..) => format!("it is {}", rules.title()),
            Self::Claiming(ClaimingGame { maker: Some(maker), .. }, _) => {
                format!("it is Maker-Breaker, with {maker} as Maker")
            }
            Self::Claiming(..) => "it is Maker-Maker".to_owned(),
        }
    }
}
