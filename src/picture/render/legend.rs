//! The line under a picture that explains its signs.

use super::diagram::{VertexOutline, outline, player_pen};
use super::scene::{Anchor, Scene, Shape, TextShape};
use crate::cgt::Player;
use crate::picture::layout::{Point, point};
use crate::picture::{Figure, Picture, SiteState};
use itertools::Itertools;

#[derive(Clone, Copy)]
enum Sign {
    Token,
    Vertex(Player),
    Edge(Player),
    Step(Player),
    Win(Option<Player>),
}

/// The signs that a picture uses, each with its usual words.
fn signs(picture: &Picture) -> Vec<(Sign, String)> {
    let figures = || picture.panels.iter().map(|panel| &panel.figure);
    let boards = || figures().filter_map(|figure| if let Figure::Board(board) = figure { Some(board) } else { None });
    let mut signs = Vec::from_iter(
        boards()
            .any(|board| board.token.is_some())
            .then(|| (Sign::Token, "token".to_owned())),
    );
    for player in Player::BOTH {
        let owns = |states: &[SiteState]| states.iter().any(|state| state.owner == Some(player));
        if boards().any(|board| owns(&board.vertices)) {
            signs.push((Sign::Vertex(player), picture.name_of(player)));
        }
        if boards().any(|board| owns(&board.edges)) {
            signs.push((Sign::Edge(player), picture.name_of(player)));
        }
    }
    let movers = boards().flat_map(|board| &board.steps).map(|step| step.player).unique();
    signs.extend(
        movers
            .zip(["first player", "second player"])
            .map(|(player, words)| (Sign::Step(player), words.to_owned())),
    );
    let wins = |player: Option<Player>| {
        player.map_or("winning move".to_owned(), |player| format!("wins for {}", picture.name_of(player)))
    };
    signs.extend(picture.winners().into_iter().map(|player| (Sign::Win(player), wins(player))));
    signs
}

/// The usual words of the legend, which an author may replace.
pub fn meanings(picture: &Picture) -> Vec<String> {
    signs(picture).into_iter().map(|(_, words)| words).unique().collect()
}

fn sample(sign: Sign, centre: Point) -> Vec<Shape> {
    let vertex = |radius| VertexOutline { centre, half: point(radius, radius) };
    let line = |pen| vec![Shape::line([centre - point(8.0, 0.0), centre + point(8.0, 0.0)], pen)];
    match sign {
        Sign::Token => outline(vertex(4.0), &SiteState::default(), true, None),
        Sign::Vertex(player) => {
            outline(vertex(6.0), &SiteState { owner: Some(player), ..SiteState::default() }, false, None)
        }
        Sign::Edge(player) => line(player_pen(player, 3.0)),
        Sign::Step(player) => line(player_pen(player, 1.6)),
        Sign::Win(player) => vec![Shape::badge(centre, player)],
    }
}

pub fn scene(picture: &Picture) -> Scene {
    let mut scene = Scene::default();
    let mut x = 0.0;
    if !picture.legend.is_hidden {
        for (sign, usual) in signs(picture) {
            let own = picture.legend.reworded.iter().find(|(known, _)| *known == usual);
            let Some(words) = own.map_or(Some(usual.into()), |(_, own)| own.clone()) else {
                continue;
            };
            let words = TextShape::small("").saying(&words).anchored(Anchor::Start);
            let width = words.width();
            scene.add(
                sample(sign, point(x + 8.0, 0.0))
                    .into_iter()
                    .chain([words.at(point(x + 21.0, 0.0))]),
            );
            x += width + 36.0;
        }
    }
    scene
}
