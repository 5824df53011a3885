//! The library's games have their published values.

mod common;

use common::{check, holds, prints};

/// Kinnersley, West and Zamani; Košmrlj, Ars Math. Contemp. 13 (2017).
#[test]
fn the_domination_game_on_paths() {
    holds(
        r#"assert game_domination_number(path(n)) == ceil(n / 2) - (if n % 4 == 3 then 1 else 0) for n in 1..11
        assert game_domination_number(path(n), first: "staller") == ceil(n / 2) for n in 1..11"#,
    );
}

/// Dorbec and Henning, Discrete Appl. Math. 208 (2016).
#[test]
fn the_total_domination_game_on_cycles() {
    holds(
        r#"assert game_total_domination_number(cycle(n)) == (2 * n + 1) // 3 - (if n % 6 == 4 then 1 else 0) for n in 3..10
        assert game_total_domination_number(cycle(n), first: "staller") == 2 * n // 3 - (if n % 6 == 2 then 1 else 0) for n in 3..10"#,
    );
}

/// Paths are from Duchêne, Gledel, Parreau and Renault (2020), and grids from Dokyeesun, arXiv:2310.04103.
#[test]
fn maker_breaker_domination_on_paths_and_grids() {
    holds(
        "assert outcome(maker_breaker_domination(path(n))) == (if n % 2 == 0 then L else N) for n in 1..7
        assert outcome(maker_breaker_domination(grid(m, n))) == L for m in 2..3, n in m..3",
    );
}

/// Ladders are from Bartnicki and others, Electron. J. Combin. 15 (2008), R72.
#[test]
fn game_chromatic_numbers() {
    check(
        "print [game_chromatic_number(grid(2, n)) for n in 0..4], game_chromatic_number(petersen(5, 2))",
        "[0, 2, 3, 3, 4] 4",
    );
}

/// Tsai, MSc thesis (1999).
#[test]
fn the_smallest_tree_with_game_colouring_number_4_has_10_vertices() {
    check("print [any(game_coloring_number(t) == 4 for t in trees(n)) for n in 8..10]", "[false, false, true]");
}

/// The counts are from Baird and others, arXiv:1308.2841, and the two cages from Bonato and Nowakowski (2011).
#[test]
fn cop_numbers() {
    holds(
        "fn census(n) = tally(sort(cop_number(g) for g in graphs(n) if is_connected(g)))
        assert [census(n) for n in 5..7] == [{1: 16, 2: 5}, {1: 68, 2: 44}, {1: 403, 2: 450}]
        let jumps = [8, 4, 7, 4, 8, 5, 7, 4, 7, 8, 4, 5, 7, 8, 4, 8, 4, 8, 4]
        let robertson = add_edges(cycle(19), [(v, (v + jump) % 19) for (v, jump) in enumerate(jumps)])
        assert [cop_number(petersen(5, 2)), cop_number(robertson)] == [3, 4]",
    );
}

#[test]
fn the_cop_number_is_the_fewest_cops_that_win_the_game() {
    holds(
        "fn wins(g, k) = winner(cops_and_robbers(g, k), first: L) == L
        let boards = list(graphs(3)) + list(digraphs(3)) + [cycle(4), complement(path(5)), graph { a -- a -- b; a -- b }]
        assert wins(g, cop_number(g)) and not wins(g, cop_number(g) - 1) for g in boards
        assert [cop_number(g) for g in [path(0), path(70), cycle(70)]] == [0, 1, 2]",
    );
}

/// HexWiki, "Small boards".
#[test]
fn the_winning_openings_of_hex() {
    check(
        "print [split(words)[1] for words in winning_moves(hex(3, 3), player: L)]",
        r#"["a2", "a3", "b2", "c1", "c2"]"#,
    );
    check(
        "print [split(words)[1] for words in winning_moves(hex(4, 4), player: L)]",
        r#"["a4", "b3", "c2", "d1"]"#,
    );
    check("print outcome(hex(2, 3)), outcome(hex(3, 2))", "L R");
}

/// Mead, Rosa and Huang (1974).
#[test]
fn sim() {
    check("print outcome(sim(5)), outcome(sim(6))", "D P");
}

#[test]
fn the_least_boards_on_which_maker_wins() {
    holds(
        "fn least(game, k) = (n for n in k..20 if winner(game(n, k), first: L) == L)[0]
        assert [least(van_der_waerden_game, 3), least(van_der_waerden_game, 4), least(clique_game, 3)] == [5, 13, 5]",
    );
}

/// Berlekamp, "The Dots-and-Boxes Game".
#[test]
fn dots_and_boxes_is_strings_and_coins() {
    holds(
        "let coins = graph { 0 -- 1 -- 3 -- 2 -- 0; (v) -- ground for v in 0..3, _ in 1..2 }
        assert score(dots_and_boxes(2, 2), first: L) == 2 == score(strings_and_coins(coins, \"ground\"), first: L)",
    );
}

#[test]
fn nimstring_without_captures_is_decided_by_parity() {
    // The last string frees the coin, and whoever cuts it must move again.
    holds(
        "assert (outcome(nimstring(graph { 0 -- (1) for _ in 1..n }, ground: 0)) == P) == (n % 2 == 1) for n in 1..4",
    );
}

/// The first two values are from the tests of Siegel's CGSuite.
#[test]
fn hackenbush() {
    check(
        "let stalk = graph { (i) -[owner]- (i + 1) for (i, owner) in enumerate([L, R, L, R, R, L, L, R]) }
        let tree = graph { 0 -[L]- 1 -[L]- 2; 1 -[R]- 3 -[L]- 4 }
        let parallel = graph { 0 -[L]- 1; 0 -[R]- 1; 0 -[R]- 1 }
        print [value(hackenbush(g, ground: 0)) for g in [stalk, tree, parallel]]",
        "[77/128, 3/2, -1]",
    );
}

/// From the results of MCGS, by Müller's group at the University of Alberta.
#[test]
fn clobber_and_nogo_on_two_rows() {
    holds(
        "fn squares(m, colour) = [v for v in 0..<2 * m if (v // m + v % m) % 2 == colour]
        assert outcome(clobber(grid(2, m), left: squares(m, 0), right: squares(m, 1))) == (if m % 3 == 0 then P else N) for m in 2..5
        assert [outcome(nogo(grid(2, m))) for m in 2..4] == [N, P, P]",
    );
}

/// Breuker, Uiterwijk and van den Herik (2000).
#[test]
fn domineering() {
    check(
        "print [outcome(domineering(r, c)) for (r, c) in [(2, 2), (2, 3), (2, 4), (2, 5), (3, 3), (3, 4), (3, 5), (4, 4), (4, 5)]]",
        "[N, N, R, L, N, R, R, N, L]",
    );
}

#[test]
fn games_that_are_others_in_disguise() {
    holds(
        "assert digraph_placement(g, vertices(g), vertices(g)) == node_kayles(g) for g in graphs(4)
        assert nimber(graph_chomp(g)) == len(vertices(g)) % 2 + 2 * (len(edges(g)) % 2) for g in graphs(4) if is_bipartite(g)
        assert outcome(shannon_switching(graph { 0 -- (1) for _ in 1..n }, 0, 1)) == [R, N, L][n] for n in 1..2",
    );
}

#[test]
fn every_ruleset_compiles_and_agrees_with_its_plain_reading() {
    let script = "let g = graph { 0 -- 1 -- 2 -- 0; 2 -- 3; 2 -- 3 }
        for p in [
          domination_game(g), total_domination_game(g), coloring_game(g, 3), marking_game(g, 3), cops_and_robbers(g, 1),
          hex(2, 2), shannon_switching(g, 0, 3), maker_breaker_domination(g), sim(3), dots_and_boxes(1, 1),
          strings_and_coins(g, 0), nimstring(g), domineering(2, 3), clobber(g, [0, 3], [1, 2]), nogo(g), hackenbush(g, 0),
          digraph_placement(g, [0, 3], [1, 2]), grim(g), graph_chomp(path(3)), geodetic_game(g), closed_geodetic_game(g),
        ] { print winning_moves(p, player: L), winning_moves(p, player: R), len(vertices(graph_of(p))) }";
    let [plain, compiled] = ["plain", "compiled"].map(|rules| common::run(&["--rules", rules], script));
    assert_eq!((&*plain.err, &*compiled.err, plain.out.lines().count()), ("", "", 21));
    assert_eq!(plain.out, compiled.out);
}

/// Tsai, MSc thesis (1999). `examples/library` checks that no smaller tree needs four colours.
#[test]
fn a_caterpillar_on_14_vertices_beats_three_colours() {
    let legs = "(v) -- (v, k) for v in 0..3, k in 1..(if v in {0, 3} then 3 else 2)";
    check(&format!("print winner(coloring_game(graph {{ 0 -- 1 -- 2 -- 3; {legs} }}, 3), first: L)"), "R");
}

#[test]
fn a_copy_of_a_source_is_the_same_game() {
    let copy = prints("print source(geodetic_game)");
    check(
        &format!(
            "let theirs = geodetic_game\n{copy}\nprint identical(theirs(cycle(4)), geodetic_game(cycle(4))), theirs == geodetic_game"
        ),
        "true false",
    );
}

#[test]
fn a_script_keeps_its_own_meaning_of_a_name() {
    check("fn f() = hex(2)\nlet sim = 3\nfn hex(n) = n + sim\nprint f()", "5");
    check(
        "let neighbors = 0; let grounded = 0; print nimber(grim(path(3))), value(hackenbush(path(2), 0))",
        "2 *",
    );
}

#[test]
fn invariants_of_graphs_agree_with_their_definitions() {
    holds(
        "let all_graphs = [g for n in 0..5, g in graphs(n)] + list(digraphs(3))
        fn dominates(g, s) = len(closed_neighbors(g, s)) == len(vertices(g))
        assert domination_number(g) == min(len(s) for s in subsets(set(vertices(g))) if dominates(g, s)) for g in all_graphs
        fn is_proper(g) = all(heap(g, u) != heap(g, v) for (u, v) in edges(g))
        fn colors(g) = first(k for k in 0..5 if any(is_proper(h) for h in heap_assignments(g, 1..k)))
        assert chromatic_number(g) == colors(g) for g in all_graphs
        fn has_cycle(g, k) = any(all(c[i] in neighbors(g, c[i - 1]) for i in 0..<k) for c in permutations(vertices(g), k))
        assert girth(g) == first(k for k in 3..5 if has_cycle(g, k)) for g in graphs(5)
        assert girth(g) == first(k for k in 1..3 if has_cycle(g, k)) for g in digraphs(3)
        assert [girth(cycle(n)) for n in 1..2] == [1, 2]
        assert diameter(g) == max(distance(g, u, v) for u in 0..4, v in 0..4) for g in graphs(5) if is_connected(g)
        assert len([g for g in graphs(6) if is_tree(g)]) == len(trees(6))
        fn keeps_edges(g, images) = {{images[u], images[v]} for (u, v) in edges(g)} == {set(e) for e in edges(g)}
        fn symmetries(g) = [images for images in permutations(0..4) if keeps_edges(g, images)]
        assert sort(values(map) for map in automorphisms(g)) == symmetries(g) for g in graphs(5)",
    );
}
