//! The one style of `ngame fmt`. It sets spaces, indentation and blank lines, and leaves the line breaks to the author.

use super::tokens::{Kind, Token, scan};
use super::{Grammar, PARSER_STACK, Rule, parse};
use crate::base::{Budget, Error, Result, Source};
use itertools::Itertools;
use pest::Parser;
use pest::iterators::{Pair, Pairs};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

const INDENT: &str = "  ";

/// The spaces before a comment that follows code.
const COMMENT_GAP: usize = 4;

/// What stands between two tokens of a line. Where both tokens have a say, the later of these wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    /// One space if the author left any.
    #[default]
    AsWritten,
    Space,
    Tight,
}

/// What the grammar knows about the tokens, by their first or last byte.
#[derive(Default)]
struct Roles {
    before: FxHashMap<usize, Gap>,
    after: FxHashMap<usize, Gap>,
    statement_starts: FxHashSet<usize>,
    /// The opening braces of `fn`, `for` and `ruleset`.
    bodies: FxHashSet<usize>,
}

/// A line of the result. A blank one has neither code nor comment.
#[derive(Default)]
struct Line<'t> {
    level: usize,
    code: String,
    comment: &'t str,
}

/// A bracket that is open.
#[derive(Clone, Copy, Default)]
struct Level {
    outside: usize,
    inside: usize,
    /// Whether it holds statements, whose further lines are indented once more.
    has_statements: bool,
}

/// The script in the standard style, or its first syntax error.
pub fn format(source: &Arc<Source>, budget: &Budget) -> Result<String> {
    parse(source, budget)?;
    stacker::maybe_grow(PARSER_STACK, 2 * PARSER_STACK, || {
        let tree = |text| Grammar::parse(Rule::script, text).ok();
        let rules = |pairs: Pairs<Rule>| pairs.flatten().map(|pair| pair.as_rule()).collect_vec();
        let refusal = || Error::mistake(format!("cannot format {} without changing its meaning", source.name));
        let before = tree(&source.text).ok_or_else(refusal)?;
        let mut roles = Roles::of(before.clone(), budget)?;
        roles.note_fractions(&source.text);
        let formatted = joined(&lines(&source.text, &roles));
        if tree(&formatted).map(rules) == Some(rules(before)) {
            Ok(formatted.clone())
        } else {
            Err(refusal())
        }
    })
}

impl Roles {
    fn of(script: Pairs<Rule>, budget: &Budget) -> Result<Self> {
        let mut roles = Self::default();
        for pair in script.clone() {
            roles.note(&pair, Rule::script);
        }
        for parent in script.flatten() {
            budget.check()?;
            for pair in parent.clone().into_inner() {
                roles.note(&pair, parent.as_rule());
            }
        }
        Ok(roles)
    }

    fn note(&mut self, pair: &Pair<Rule>, parent: Rule) {
        use Gap::*;
        let span = pair.as_span();
        let text = pair.as_str();
        let is_leaf = pair.clone().into_inner().is_empty();
        let holds_lines = matches!(parent, Rule::body | Rule::ruleset | Rule::graph | Rule::occupation);
        let (before, after) = match pair.as_rule() {
            Rule::statement | Rule::ruleset_line | Rule::walk | Rule::start | Rule::declaration => {
                self.statement_starts.insert(span.start());
                return;
            }
            Rule::open_brace if holds_lines => {
                if matches!(parent, Rule::body | Rule::ruleset) {
                    self.bodies.insert(span.start());
                }
                (Space, Space)
            }
            Rule::close_brace if holds_lines => (Space, AsWritten),
            Rule::arguments | Rule::index | Rule::heap => (Tight, AsWritten),
            Rule::parameters if parent != Rule::lambda => (Tight, AsWritten),
            Rule::heavy_edge => (Space, AsWritten),
            Rule::edge_end => (Tight, Space),
            Rule::nimber => return,
            _ if is_leaf && matches!(text, "^" | ".." | "..<") => (Tight, Tight),
            Rule::operator | Rule::equals | Rule::arrow | Rule::connector | Rule::bar => (Space, Space),
            // The grammar spells the rules of its keywords in capitals.
            rule if is_leaf && !format!("{rule:?}").contains(char::is_lowercase) => (Space, Space),
            _ if is_leaf && parent == Rule::expression && scan(text).all(|token| token.kind == Kind::Symbol) => {
                (AsWritten, Tight)
            }
            _ => return,
        };
        for (gaps, at, gap) in [
            (&mut self.before, span.start(), before),
            (&mut self.after, span.end(), after),
        ] {
            if gap != AsWritten && !text.is_empty() {
                gaps.insert(at, gap);
            }
        }
    }

    /// `3/4` is written as one number.
    fn note_fractions(&mut self, text: &str) {
        for (above, bar, below) in scan(text).tuple_windows() {
            if (above.kind, &text[bar.bytes.clone()], below.kind) == (Kind::Number, "/", Kind::Number) {
                self.before.insert(bar.bytes.start, Gap::Tight);
                self.after.insert(bar.bytes.end, Gap::Tight);
            }
        }
    }

    fn has_space_between(&self, text: &str, left: &Token, right: &Token) -> bool {
        let left_text = &text[left.bytes.clone()];
        let right_text = &text[right.bytes.clone()];
        let after = match left_text {
            "," | ";" | ":" => Gap::Space,
            _ if left.kind == Kind::Open && !self.holds_lines(left) => Gap::Tight,
            _ => self.after.get(&left.bytes.end).copied().unwrap_or_default(),
        };
        let before = match self.before.get(&right.bytes.start) {
            _ if matches!(right_text, "," | ";" | ":") || (left.kind, right.kind) == (Kind::Open, Kind::Close) => {
                Gap::Tight
            }
            None if right.kind == Kind::Close => Gap::Tight,
            gap => gap.copied().unwrap_or_default(),
        };
        match after.max(before) {
            Gap::AsWritten => left.bytes.end < right.bytes.start,
            gap => gap == Gap::Space,
        }
    }

    fn holds_lines(&self, open: &Token) -> bool {
        self.after.get(&open.bytes.end) == Some(&Gap::Space)
    }
}

fn lines<'t>(text: &'t str, roles: &Roles) -> Vec<Line<'t>> {
    let top = Level { has_statements: true, ..Level::default() };
    let mut lines = Vec::<Line>::new();
    let mut open = Vec::<Level>::new();
    let tokens = scan(text).collect_vec();
    // Lines of comments are indented as the code below them, or as the inside of the bracket that closes there.
    let mut settled = 0;
    for mut tokens in tokens.split(|token| token.kind == Kind::LineEnd) {
        let mut line = Line::default();
        if let Some((comment, code)) = tokens.split_last().filter(|(last, _)| last.kind == Kind::Comment) {
            line.comment = text[comment.bytes.clone()].trim_end();
            tokens = code;
        }
        let Some(first) = tokens.first() else {
            let follows_opening = lines.last().is_none_or(|above| above.is_blank() || above.opens());
            if !line.is_blank() || !follows_opening {
                lines.push(line);
            }
            continue;
        };
        let around = open.last().copied().unwrap_or(top);
        let is_continued = around.has_statements && !roles.statement_starts.contains(&first.bytes.start);
        let comment_level;
        (line.level, comment_level) = match first.kind {
            Kind::Close => (around.outside, around.inside),
            _ => (around.inside + usize::from(is_continued), around.inside + usize::from(is_continued)),
        };
        lines.pop_if(|above| first.kind == Kind::Close && above.is_blank());
        for comment in lines[settled..].iter_mut() {
            comment.level = comment_level;
        }
        for (index, token) in tokens.iter().enumerate() {
            // A line that starts with `-` keeps its looks, and so the warning that it does not continue another.
            let has_space = match index {
                0 => false,
                1 if &text[first.bytes.clone()] == "-" && !is_continued => first.bytes.end < token.bytes.start,
                _ => roles.has_space_between(text, &tokens[index - 1], token),
            };
            if has_space {
                line.code.push(' ');
            }
            line.code += &text[token.bytes.clone()];
            match token.kind {
                Kind::Open => {
                    let statement_level = open.last().unwrap_or(&top).inside.min(line.level);
                    let outside = if roles.bodies.contains(&token.bytes.start) {
                        statement_level
                    } else {
                        line.level
                    };
                    open.push(Level {
                        outside,
                        inside: outside + 1,
                        has_statements: roles.holds_lines(token),
                    });
                }
                Kind::Close => _ = open.pop(),
                _ => {}
            }
        }
        lines.push(line);
        settled = lines.len();
    }
    lines.pop_if(|last| last.is_blank());
    lines
}

impl Line<'_> {
    fn is_blank(&self) -> bool {
        self.code.is_empty() && self.comment.is_empty()
    }

    fn opens(&self) -> bool {
        self.code.ends_with(['(', '[', '{'])
    }

    fn has_both(&self) -> bool {
        !self.code.is_empty() && !self.comment.is_empty()
    }

    fn width(&self) -> usize {
        INDENT.len() * self.level + self.code.width()
    }
}

/// The comments after the code of consecutive lines stand in one column.
fn joined(lines: &[Line]) -> String {
    let mut text = String::new();
    for run in lines.chunk_by(|above, below| above.has_both() && below.has_both()) {
        let column = run.iter().map(Line::width).max().unwrap_or(0) + COMMENT_GAP;
        for line in run {
            if !line.is_blank() {
                let gap = if line.has_both() { column - line.width() } else { 0 };
                text.extend([&INDENT.repeat(line.level), &line.code, &" ".repeat(gap), line.comment]);
            }
            text.push('\n');
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn formatted(text: &str) -> String {
        format(&Source::new("<test>", text), &Budget::default()).unwrap_or_else(|error| panic!("{error} in {text}"))
    }

    #[track_caller]
    fn check(written: &str, expected: &str) {
        assert_eq!(formatted(written), format!("{expected}\n"));
        assert_eq!(formatted(expected), format!("{expected}\n"));
    }

    #[test]
    fn spaces_follow_the_grammar() {
        check("let(a,b)=( 1+2*3 , - 2 ^ 3 )", "let (a, b) = (1 + 2 * 3, -2^3)");
        check("fn f (x,y :1.5)=g ( x ) [ 0 ..< 2 ]", "fn f(x, y: 1.5) = g(x)[0..<2]");
        check(
            "print(1),{ 0,*|*2 },{ | },{ a :* },2* *(n),( 1, )",
            "print (1), {0, * | *2}, {|}, {a: *}, 2 * *(n), (1,)",
        );
        check("f(x=>x,(a,b)=>a not  in b,start:1)", "f(x => x, (a, b) => a not in b, start: 1)");
        check("graph{a [2]--b - [3] - c;start a}", "graph { a[2] -- b -[3]- c; start a }");
        check("{3||1 / 2|n/2}+ ± xs[ 1 .. ]", "{3 || 1/2 | n / 2} + ±xs[1..]");
        check("digraph  { };graph ( 1 )", "digraph {}; graph(1)");
        check("occupation{states{ a },{b}}", "occupation { states {a}, {b} }");
        check(
            "ruleset r(n){move r(n-1)as\"a  #b\",n if(n>0)}",
            "ruleset r(n) { move r(n - 1) as \"a  #b\", n if (n > 0) }",
        );
    }

    #[test]
    fn lines_are_indented_by_their_brackets_and_statements() {
        check("fn f(x) =\nif x then 1\n\t\telse 2", "fn f(x) =\n  if x then 1\n  else 2");
        check("take((\nx\n      for x in xs\n  ),1)", "take((\n  x\n  for x in xs\n), 1)");
        check("for a in xs,\nb in ys {\nprint a+\nb\n }", "for a in xs,\n  b in ys {\n  print a +\n    b\n}");
        check("let g =\ngraph {\na\n}", "let g =\n  graph {\n    a\n  }");
        check("let x = 1\n  - 2", "let x = 1\n- 2");
    }

    #[test]
    fn comments_stay_and_blank_lines_are_single() {
        check(
            "\n\n  # é \n\n\nfn f() { # a\n\n#b\n1\n# c\n\n}\n\n #d",
            "# é\n\nfn f() {    # a\n  #b\n  1\n  # c\n}\n\n#d",
        );
        check("let 棋 = 1 # a\nprint 1# b\n\n1 # c", "let 棋 = 1    # a\nprint 1       # b\n\n1    # c");
        assert_eq!(formatted("\n \n"), "");
    }

    #[test]
    fn a_change_of_meaning_is_refused() {
        let error = format(&Source::new("<test>", "print * (2)"), &Budget::default()).unwrap_err();
        assert_eq!(error.message(), "cannot format <test> without changing its meaning");
    }

    #[test]
    fn the_library_is_restored_from_any_spacing() {
        let mut random = fastrand::Rng::with_seed(1);
        for file in crate::library::declarations().iter().map(|declared| declared.file.text).dedup() {
            let mut spread = String::new();
            let mut copied = 0;
            for token in scan(file) {
                let gap = &file[copied..token.bytes.start];
                let word = &file[token.bytes.clone()];
                let may_widen = !gap.is_empty() || spread.ends_with(['\n', '(', '[', '{']) || matches!(word, "," | ")");
                spread.extend([&" ".repeat(if may_widen { random.usize(1..4) } else { 0 }), word]);
                copied = token.bytes.end;
            }
            assert_ne!(spread, file);
            assert_eq!(formatted(&spread), formatted(file));
        }
    }
}
