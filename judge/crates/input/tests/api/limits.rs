//! What would take too much memory or time is refused, and what only looks so is not.

use judge_input::{
    ChooseError, Description, GenerateError, Lengths, Size, Trial, Values, choose_tests, shrink,
};

use super::{accepts, described};

const LARGEST: Size = Size {
    lengths: Lengths::Longest,
    values: Values::Highest,
    ..Size::FULL
};

fn nested(opening: &str, depth: usize, core: &str) -> String {
    format!("{}{core}{}", opening.repeat(depth), " }".repeat(depth))
}

#[test]
fn a_description_with_only_huge_inputs_is_refused_at_its_place() {
    for (source, place) in [
        (nested("repeat 2 { ", 40, "int(1, 2)"), "2"),
        (
            format!("n: int(2, 9); {}", nested("repeat n { ", 99, "'x'")),
            "n",
        ),
        (
            "repeat 1e5 { string(1e5, 'ab') }".into(),
            "string(1e5, 'ab')",
        ),
        (
            "repeat 1e5 { array(int(1e5, 1e6), int(0, 1)) }".into(),
            "array(int(1e5, 1e6), int(0, 1))",
        ),
        (
            "n: int(1e5, 1e6); array(n * n, int(0, 1))".into(),
            "array(n * n, int(0, 1))",
        ),
        (
            "n: int(1, 1e6); require n > 1e5; repeat n { tree(n) }".into(),
            "tree(n)",
        ),
        (
            "repeat 1e3 { grid(1e3, 1e3, '.#') }".into(),
            "grid(1e3, 1e3, '.#')",
        ),
        (
            "repeat 1e3 { grid(5e7, 0, '.#') }".into(),
            "grid(5e7, 0, '.#')",
        ),
        (
            "permutation(5e7);".repeat(4) + "permutation(4e7)",
            "permutation(4e7)",
        ),
        (format!("repeat 1e7 {{ '{}' }}", "x".repeat(1000)), "1e7"),
        (
            "repeat 1e5 { either { tree(1e5) } or { tree(2e5) } }".into(),
            "either",
        ),
    ] {
        let error = Description::parse(&source).expect_err(&source);
        assert_eq!(&source[error.span], place, "{source}: {}", error.message);
        assert!(
            error.message.contains("2 GiB") && error.help.is_some(),
            "{source}"
        );
    }
}

#[test]
fn a_restriction_to_huge_inputs_is_refused() {
    let description = described("n: int(1, 1e6); repeat n { a: array(n, int(0, 1)) }");
    assert!(description.restrict("n >= 1e3").is_ok());
    let error = description.restrict("n >= 1e5").unwrap_err();
    assert_eq!(error.span, 0..8);
    assert!(error.help.unwrap().contains("`a`"));
}

#[test]
fn the_longest_fields_and_wide_bounds_are_allowed() {
    for source in [
        "array(5e7, int(1, 1e9))",
        "repeat 5e7 { int(1, 9) }",
        "tree(5e7, weight = int(1, 9))",
    ] {
        described(source);
    }
    let wide = described(&format!(
        "n: int(0, 1e9); {}",
        nested("repeat n { ", 40, "int(1, 2)")
    ));
    assert!(accepts(&wide, &wide.generate(1, Size::up_to(1)).unwrap()));
}

#[test]
fn an_input_that_turns_out_huge_is_given_up() {
    let by_cells = "a: array(2, int(1, 1e6))\nrepeat a[1] {\nb: array(a[2], int(0, 1)) }";
    let forgotten_total = "t: int(1e4, 1e4)\nrepeat t { n: int(1, 9) m: int(1, 1e6); array(m, int(0, 1)) }\nrequire total(n) <= 1e5";
    for (source, field, line) in [(by_cells, "b", 3), (forgotten_total, "repeat t", 2)] {
        let expected = GenerateError::TooLarge {
            field: field.into(),
            line,
        };
        assert_eq!(described(source).generate(1, LARGEST).err(), Some(expected));
    }
}

#[test]
fn large_first_rounds_are_allowed_when_a_total_runs_out() {
    let description =
        described("repeat 1e4 { n: int(1, 5e5); array(n, int(0, 0)) } require total(n) <= 8e6");
    // With this seed the first rounds take all that they can.
    let text = description.render(&description.generate(8, LARGEST).unwrap());
    assert!(text.starts_with(b"500000\n"));
}

#[test]
fn choosing_reports_huge_inputs_and_too_many_large_ones() {
    let choose = |source, count| {
        choose_tests(&described(source), [0; 32], count, Some(0), &|_| {
            Ok::<_, ()>(Some(Vec::new()))
        })
        .err()
    };
    assert!(matches!(
        choose(
            "a: array(2, int(1, 1e6)); repeat a[1] { array(a[2], int(0, 1)) }",
            5
        ),
        Some(ChooseError::Generate(GenerateError::TooLarge { .. }))
    ));
    assert!(matches!(
        choose("string(1e6, 'ab')", 10_000),
        Some(ChooseError::TooLarge { count: 10_000 })
    ));
}

#[test]
fn retries_do_not_multiply_with_the_depth() {
    let source = nested(
        "repeat 1 { int(1, 9); ",
        12,
        "p: int(24, 24) require prime(p + index - 1)",
    );
    let error = described(&source).generate(1, Size::FULL).unwrap_err();
    assert!(
        matches!(error, GenerateError::Unsatisfiable { condition } if condition.starts_with("prime"))
    );
}

/// Looking through the array in every round would take 10^10 steps.
#[test]
fn a_summary_in_a_bound_is_worked_out_once() {
    let description = described(
        "a: array(1e5, int(1, 9)); repeat 1e5 { x: int(min(a), max(a)) int(count(a, x), sum(a)) }",
    );
    assert!(accepts(
        &description,
        &description.generate(1, Size::FULL).unwrap()
    ));
}

#[test]
fn summaries_follow_each_round() {
    let description = described(
        "repeat 2 { a: array(100, int(1, 3)); int(sum(a), sum(a)) n: int(0, 100) require n == count(a, 1) + 2 * count(a, 2) }",
    );
    let round =
        |ones: usize, rest| format!("{}{}3\n{rest}\n", "1 ".repeat(ones), "2 ".repeat(99 - ones));
    let read = |second| description.read((round(99, "102 99") + &round(98, second)).as_bytes());
    assert!(read("103 100").is_ok() && read("102 100").is_err() && read("103 99").is_err());
}

#[test]
fn many_vertices_with_few_edges_shrink_in_bounded_time() {
    let description = described("n: int(2, 1e6); graph(n, 1)");
    let start = description.read(b"100000\n1 2\n").unwrap();
    let attempt = |text: &[u8]| {
        if text.starts_with(b"100000\n") {
            Trial::Fails
        } else {
            Trial::Passes
        }
    };
    assert_eq!(shrink(&description, start.clone(), &attempt).input, start);
}
