//! Chosen tests cover bounds and answers, within their budget and whatever the threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use judge_input::{ChooseError, GenerateError, choose_tests};

use super::described;

const ARRAY: &str = "n: int(1, 1000); a: array(n, int(-1e9, 1e9))";

/// The numbers of each chosen input with its answer. `solve` refuses an input with `None`.
fn chosen(
    source: &str,
    seed: u8,
    count: usize,
    search: Option<usize>,
    solve: impl Fn(&[i64]) -> Option<i64> + Sync,
) -> Vec<(Vec<i64>, i64)> {
    let numbers = |text: &[u8]| -> Vec<i64> {
        std::str::from_utf8(text)
            .unwrap()
            .split_whitespace()
            .map(|word| word.parse().unwrap())
            .collect()
    };
    let oracle = |text: &[u8]| {
        Ok::<_, ()>(solve(&numbers(text)).map(|answer| answer.to_string().into_bytes()))
    };
    let tests = choose_tests(&described(source), [seed; 32], count, search, &oracle).unwrap();
    assert!(tests.is_sorted_by(|(a, _), (b, _)| a.len() <= b.len() && a != b));
    tests
        .iter()
        .map(|(input, answer)| (numbers(input), numbers(answer)[0]))
        .collect()
}

fn sum(numbers: &[i64]) -> Option<i64> {
    Some(numbers[1..].iter().sum())
}

#[test]
fn the_extremes_of_size_and_answer_are_covered() {
    for seed in 0..5 {
        let tests = chosen(ARRAY, seed, 12, None, sum);
        assert_eq!((tests.len(), tests[0].0[0]), (12, 1));
        for extreme in [1_000_000_000_000, -1_000_000_000_000] {
            assert!(tests.iter().any(|(_, answer)| *answer == extreme));
        }
    }
}

#[test]
fn a_common_answer_does_not_crowd_out_a_rare_one() {
    let is_triple = |sides: &[i64]| Some(i64::from(sides[0] + 2 * sides[1] == sides[2]));
    for seed in 0..5 {
        let tests = chosen(
            "int(1, 100) int(1, 100) int(1, 100)",
            seed,
            20,
            Some(3000),
            is_triple,
        );
        let rare: i64 = tests.iter().map(|(_, answer)| answer).sum();
        assert!((6..=14).contains(&rare), "{tests:?}");
    }
}

#[test]
fn mutation_climbs_to_an_answer_that_no_pattern_gives() {
    let secret = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3];
    let matches = |digits: &[i64]| {
        Some(
            digits
                .iter()
                .zip(secret)
                .filter(|(digit, wanted)| **digit == *wanted)
                .count() as i64,
        )
    };
    assert!(
        chosen("array(10, int(0, 9))", 1, 10, Some(10_000), matches)
            .iter()
            .any(|(digits, _)| *digits == secret)
    );
}

#[test]
fn a_small_space_gives_fewer_tests_and_refused_inputs_none() {
    let tests = chosen("int(1, 6)", 1, 20, None, |numbers| {
        Some(numbers[0]).filter(|number| number % 2 == 0)
    });
    assert_eq!(tests, [(vec![2], 2), (vec![4], 4), (vec![6], 6)]);
}

#[test]
fn the_search_keeps_to_its_budget() {
    let calls = AtomicUsize::new(0);
    chosen(ARRAY, 1, 10, Some(50), |_| {
        Some(calls.fetch_add(1, Ordering::Relaxed) as i64 % 2)
    });
    assert!((30..=50).contains(&calls.into_inner()));
}

#[test]
fn failures_are_told_apart() {
    let choose = |source, reply: Result<Option<Vec<u8>>, u8>| {
        choose_tests(&described(source), [0; 32], 5, None, &|_| reply.clone())
    };
    assert!(matches!(choose(ARRAY, Err(7)), Err(ChooseError::Oracle(7))));
    assert!(matches!(
        choose(ARRAY, Ok(None)),
        Err(ChooseError::AllRefused { .. })
    ));
    assert!(matches!(
        choose("n: int(1, 5) require n > 5", Ok(None)),
        Err(ChooseError::Generate(GenerateError::Unsatisfiable { .. }))
    ));
}

/// A change here changes every problem's tests: make it only on purpose.
#[test]
fn the_choice_is_pinned_for_any_number_of_threads() {
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let tests = pool.install(|| chosen(ARRAY, 1, 20, Some(1500), sum));
        assert_eq!(
            &blake3::hash(format!("{tests:?}").as_bytes()).to_hex()[..16],
            "28e3a25dee8c3d3c"
        );
    }
}
