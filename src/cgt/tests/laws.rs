//! Each operation against its definition or its laws, on seeded random games.

use super::{number, star};
use crate::base::Budget;
use crate::cgt::{Arithmetic, Canonical, Player, Thermograph};
use dashu_ratio::RBig;
use fastrand::Rng;
use itertools::{Itertools, iproduct};

const CASES: u64 = 150;

struct Games(Arithmetic, Rng);

impl Games {
    fn built_from(&mut self, leaves: &[Canonical], depth: u8) -> Canonical {
        if depth == 0 || self.1.u8(..6) == 0 {
            return leaves[self.1.usize(..leaves.len())].clone();
        }
        let sides = [(); 2].map(|()| (0..self.1.u8(1..3)).map(|_| self.built_from(leaves, depth - 1)).collect());
        self.0.with_options(sides).unwrap()
    }

    /// Left's options are raised and Right's lowered, since most games would otherwise be numbers.
    fn hot(&mut self, depth: u8) -> Canonical {
        if depth == 0 || self.1.u8(..6) == 0 {
            return self.built_from(&[number("0"), number("1/2"), number("-1"), star(1), Canonical::up()], 0);
        }
        let sides = Player::BOTH.map(|player| {
            let option = |_| {
                let option = self.hot(depth - 1);
                let gain = number(&self.1.u8(..3).to_string());
                self.0.credit(player, &option, &gain).unwrap()
            };
            (0..2).map(option).collect()
        });
        self.0.with_options(sides).unwrap()
    }

    fn all_small(&mut self, depth: u8) -> Canonical {
        self.built_from(
            &[
                star(0),
                star(1),
                star(2),
                Canonical::ups(3.into()),
                Canonical::ups((-2).into()),
            ],
            depth,
        )
    }

    fn add(&mut self, a: &Canonical, b: &Canonical) -> Canonical {
        self.0.add(a, b).unwrap()
    }

    fn cool(&mut self, game: &Canonical, tax: &RBig) -> Canonical {
        self.0.cool(game, tax).unwrap()
    }

    /// Conway's definition, with no shortcut.
    fn product(&mut self, a: &Canonical, b: &Canonical) -> Canonical {
        let mut sides = [Vec::new(), Vec::new()];
        for (in_a, in_b) in iproduct!(Player::BOTH, Player::BOTH) {
            for (x, y) in a.options(in_a).cartesian_product(b.options(in_b).collect_vec()) {
                let terms = [self.product(&x, b), self.product(a, &y), self.product(&x, &y)];
                let sum = self.add(&terms[0], &terms[1]);
                sides[usize::from(in_a != in_b)].push(self.0.subtract(&sum, &terms[2]).unwrap());
            }
        }
        self.0.with_options(sides).unwrap()
    }

    /// Replaces each `x + *` by `x`.
    fn without_stars(&mut self, game: &Canonical) -> Canonical {
        match [game.clone(), self.add(game, &star(1))]
            .into_iter()
            .find(|game| game.as_number().is_some())
        {
            Some(number) => number,
            None => {
                let sides = self.0.map_options(game, |_, _, option| Ok(option.clone())).unwrap();
                let sides = sides.map(|side| side.iter().map(|option| self.without_stars(option)).collect());
                self.0.with_options(sides).unwrap()
            }
        }
    }
}

/// Runs `law` on every seed. It says whether its case was a telling one, as a fifth of them must be.
#[track_caller]
fn holds(mut law: impl FnMut(&mut Games) -> bool) {
    let budget = Budget::default();
    let telling = (0..CASES)
        .filter(|&seed| law(&mut Games(Arithmetic::new(&budget), Rng::with_seed(seed))))
        .count();
    assert!(5 * telling as u64 >= CASES, "{telling}");
}

fn thermograph(game: &Canonical) -> Thermograph {
    Thermograph::of(game, &mut Default::default(), &Budget::default()).unwrap()
}

fn quarters(count: i8) -> RBig {
    RBig::from(count) / RBig::from(4)
}

#[test]
fn cooling_is_additive_in_the_game_and_in_the_tax() {
    holds(|games| {
        let g = games.hot(2);
        let h = games.hot(2);
        let s = quarters(games.1.i8(-3..6));
        let t = quarters(games.1.i8(0..4));
        let sum = games.add(&g, &h);
        let parts = [games.cool(&g, &s), games.cool(&h, &s)];
        assert_eq!(games.cool(&sum, &s), games.add(&parts[0], &parts[1]), "{g:?} {h:?} {s}");
        assert_eq!(games.cool(&parts[0], &t), games.cool(&g, &(&s + &t)), "{g:?} {s} {t}");
        parts.iter().all(|part| !part.is_numberish())
    });
}

#[test]
fn the_walls_of_a_thermograph_are_the_stops_of_the_cooled_game() {
    holds(|games| {
        let g = games.hot(3);
        let Thermograph { walls, mean, temperature } = thermograph(&g);
        for (side, wall) in walls.iter().enumerate() {
            let middles = wall
                .iter()
                .tuple_windows()
                .map(|(a, b)| ((&a.0 + &b.0) / RBig::from(2), (&a.1 + &b.1) / RBig::from(2)));
            for (tax, stop) in middles.chain(wall.iter().cloned()) {
                assert_eq!(<[RBig; 2]>::from(games.cool(&g, &tax).stops())[side], stop, "{g:?} {tax}");
            }
        }
        let frozen = games.cool(&g, &temperature);
        assert_eq!(frozen.stops(), (mean.clone(), mean), "{g:?}");
        assert_eq!(frozen.as_number().is_some(), g.as_integer().is_some(), "{g:?}");
        walls.iter().any(|wall| wall.len() > 2)
    });
}

#[test]
fn cooling_undoes_heating() {
    holds(|games| {
        let g = games.hot(3);
        let tax = quarters(games.1.i8(1..8));
        let heated = games.0.heat(&g, &Canonical::number(&tax).unwrap()).unwrap();
        assert_eq!(games.cool(&heated, &tax), g);
        heated != g
    });
}

/// The second is Calistrate's construction.
#[test]
fn the_reduced_form_ignores_infinitesimals_and_is_the_projection_of_heating_by_star() {
    holds(|games| {
        let g = games.hot(3);
        let small = games.all_small(1);
        let reduced = games.0.reduced_form(&g).unwrap();
        let moved = games.add(&g, &small);
        assert!(games.0.subtract(&g, &reduced).unwrap().is_infinitesimal(), "{g:?}");
        assert_eq!(games.0.reduced_form(&moved).unwrap(), reduced, "{g:?}");
        let heated = games.0.heat(&g, &star(1)).unwrap();
        assert_eq!(games.without_stars(&heated), reduced, "{g:?}");
        reduced != g && !reduced.is_numberish()
    });
}

#[test]
fn atomic_weights_meet_their_definition_and_add() {
    holds(|games| {
        let g = games.all_small(3);
        let h = games.all_small(2);
        let sum = games.add(&g, &h);
        let [of_g, of_h, of_sum] = [&g, &h, &sum].map(|game| games.0.atomic_weight(game).unwrap());
        assert_eq!(of_sum, games.add(&of_g, &of_h), "{g:?} {h:?}");
        let wrong = games.add(&of_g, &star(1));
        assert!(games.0.weighs(&g, &of_g).unwrap() && !games.0.weighs(&g, &wrong).unwrap(), "{g:?}");
        of_sum.as_integer().is_none()
    });
}

#[test]
fn norton_products_are_additive() {
    holds(|games| {
        let g = games.hot(2);
        let h = games.hot(1);
        let sum = games.add(&g, &h);
        let unit = games.built_from(&[Canonical::up(), number("1/2"), number("2")], 0);
        let [of_g, of_h, of_sum] = [&g, &h, &sum].map(|game| games.0.norton_product(game, &unit).unwrap());
        assert_eq!(of_sum, games.add(&of_g, &of_h), "{g:?} {h:?} {unit:?}");
        g.as_number().is_none()
    });
}

#[test]
fn conway_products_agree_with_the_definition() {
    let leaves = [
        number("-2"),
        number("1"),
        number("1/2"),
        star(1),
        star(2),
        star(3),
        Canonical::up(),
    ];
    holds(|games| {
        let g = games.built_from(&leaves[..4], 1);
        let h = games.built_from(&leaves, 0);
        assert_eq!(games.0.conway_product(&g, &h).unwrap(), games.product(&g, &h), "{g:?} {h:?}");
        g.as_number().is_none() && h.as_integer().is_none()
    });
}

#[test]
fn nimbers_multiply_by_the_mex_rule() {
    let mut arithmetic = Arithmetic::new(&Budget::default());
    let mut table = [[0u8; 24]; 24];
    for (a, b) in iproduct!(0..24, 0..24) {
        let options = iproduct!(0..a, 0..b)
            .map(|(x, y)| table[x][b] ^ table[a][y] ^ table[x][y])
            .collect_vec();
        table[a][b] = (0..=u8::MAX).find(|nimber| !options.contains(nimber)).unwrap();
        assert_eq!(arithmetic.conway_product(&star(a as u8), &star(b as u8)).unwrap(), star(table[a][b]));
    }
}

/// The colon principle, and its converse for a base in canonical form.
#[test]
fn ordinal_sums_keep_the_order_of_their_branches() {
    holds(|games| {
        let base = games.hot(2);
        let g = games.hot(1);
        let h = games.hot(1);
        let sides = Player::BOTH.map(|player| base.options(player).collect());
        let [alone, with_g, with_h] = [&star(0), &g, &h].map(|branch| games.0.ordinal_sum(&sides, branch).unwrap());
        let is_at_most = games.0.at_most(&g, &h).unwrap();
        assert_eq!(
            (alone, games.0.at_most(&with_g, &with_h).unwrap()),
            (base.clone(), is_at_most),
            "{base:?} {g:?} {h:?}"
        );
        is_at_most
    });
}

#[test]
fn incentives_cover_every_move_and_are_negative_only_in_numbers() {
    holds(|games| {
        let g = if games.1.bool() { games.hot(3) } else { games.all_small(3) };
        let incentives = games.0.incentives(&g, &[Player::Left]).unwrap();
        for option in g.options(Player::Left) {
            let gain = games.0.subtract(&option, &g).unwrap();
            assert!(incentives.iter().any(|best| games.0.at_most(&gain, best).unwrap()), "{g:?}");
        }
        let both = games.0.incentives(&g, &Player::BOTH).unwrap();
        assert_eq!(both.iter().all(|gain| games.0.at_most(gain, &star(0)).unwrap()), g.as_number().is_some(), "{g:?}");
        g.as_number().is_none()
    });
}
