//! What holds for any description and any failure, shown with failures that follow no pattern.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use judge_input::{Description, Input, Size, Trial, is_simpler, shrink};

use super::{text, trial, with_workers};

const SEEDS: u64 = 12;

const SOURCES: &[&str] = &[
    "a: int(-2^63, 2^63 - 1) b: int(a, 2^63 - 1); array(3, int(-2^63, 2^63 - 1), distinct)",
    "n: int(0, 50); array(n, int(-9, -2), sorted); array(n + 1, real(0, 1, digits = 3)); array(2 * n, int(0, n))",
    "n: int(1, 50); permutation(n, from = 0); array(n - 1, int(1, index)); k: int(0, n); array(k, int(1, n), distinct)",
    r#"n: int(1, 9); repeat n { s: string(int(1, 9), "a-d") c: choice("L", "R") }; array(int(0, 9), int(1, n))"#,
    r#"n: int(0, 9) m: int(1, 9); grid(n, m, "ab"); grid(m, n + 1, int(1, m)); array(n * m, int(0, 1))"#,
    r##"n: int(4, 9); grid(n, n, ".#SD", border = "#", once = "SD"); r: int(1, n) c: int(1, n)"##,
    "n: int(3, 8) m: int(3, 8); g: grid(n, m, int(0, 2)); require count(g, 2) >= 2 and count(g, 0) > 2",
    "n: int(1, 30) s: int(1, n); tree(n, ordered, weight = int(-9, 9)); q: int(0, 9); repeat q { int(1, n) int(1, n) }",
    "m: int(0, 30) n: int(1, 9); graph(n, m, directed, loops, multi, from = 0); array(m, int(0, 9))",
    "n: int(2, 9) m: int(n - 1, n * (n - 1) / 2); graph(n, m, connected, directed, acyclic)",
    "n: int(1, 9); graph(n + 1, n); repeat n - 1 { u: int(1, n) v: int(1, n); require u != v }",
    r#"t: int(1, 5) q: int(1, 5)
       repeat t { n: int(1, 9); repeat q { either { "+" int(1, n) } or { "?" l: int(0, n - 1) int(l, n - 1) } or { "!" } } }
       require total(n) <= 20"#,
    "n: int(1, 15); repeat n { x: int(2, 98) y: int(x + 1, 99) }; require distinct(x, y)",
];

/// Calls `check` with many starts, each with a failure that a third of all inputs show.
fn for_each_start(check: impl Fn(&Description, Input, &(dyn Fn(&[u8]) -> Trial + Sync))) {
    for source in SOURCES {
        let description =
            Description::parse(source).unwrap_or_else(|error| panic!("{source}: {error:?}"));
        for seed in 0..SEEDS {
            let start = description.generate(seed, Size::up_to(12)).unwrap();
            let first = description.render(&start);
            check(&description, start, &|text| {
                let mut hasher = DefaultHasher::new();
                (seed, text).hash(&mut hasher);
                trial(
                    text == first
                        || (text.len() * 3 > first.len() && hasher.finish().is_multiple_of(3)),
                )
            });
        }
    }
}

#[test]
fn each_trial_is_valid_new_and_smaller_than_the_best_so_far() {
    for_each_start(|description, start, attempt| {
        let state = Mutex::new((start.clone(), HashSet::new()));
        let watched = |text: &[u8]| {
            let (best, tried) = &mut *state.lock().unwrap();
            let input = description.read(text).unwrap();
            assert_eq!(description.render(&input), text);
            assert!(tried.insert(text.to_vec()));
            assert!(is_simpler(description, &input, best));
            if attempt(text) == Trial::Fails {
                *best = input;
            }
            attempt(text)
        };
        let shrunk = with_workers(1, || shrink(description, start, &watched));
        let (best, tried) = state.into_inner().unwrap();
        assert_eq!((shrunk.input, shrunk.trials), (best, tried.len()));
    });
}

#[test]
fn a_local_minimum_shrinks_no_further() {
    for_each_start(|description, start, attempt| {
        let once = with_workers(1, || shrink(description, start, attempt));
        assert!(once.is_local_minimum);
        let twice = with_workers(1, || shrink(description, once.input.clone(), attempt));
        assert_eq!(
            text(description, &twice.input),
            text(description, &once.input)
        );
    });
}

#[test]
fn any_number_of_workers_gives_the_same_result_and_repeats_no_trial() {
    for_each_start(|description, start, attempt| {
        let [alone, few, many] = [1, 2, 7].map(|workers| {
            let tried = Mutex::new(HashSet::new());
            let watched = |text: &[u8]| {
                assert!(tried.lock().unwrap().insert(text.to_vec()));
                attempt(text)
            };
            let shrunk = with_workers(workers, || shrink(description, start.clone(), &watched));
            assert_eq!(shrunk.trials, tried.into_inner().unwrap().len());
            text(description, &shrunk.input)
        });
        assert_eq!([&few, &many], [&alone; 2]);
    });
}

#[test]
fn stopping_keeps_the_best_so_far() {
    let description = Description::parse("n: int(1, 9); array(n, int(0, 9))").unwrap();
    let start = description.read(b"8\n7 7 7 7 7 7 7 7\n").unwrap();
    let calls = AtomicUsize::new(0);
    let attempt = |_: &[u8]| match calls.fetch_add(1, Ordering::Relaxed) {
        0 => Trial::Fails,
        _ => Trial::Stop,
    };
    let shrunk = with_workers(1, || shrink(&description, start, &attempt));
    assert_eq!(text(&description, &shrunk.input), "4\n7 7 7 7\n");
    assert_eq!(
        (shrunk.trials, shrunk.is_local_minimum, calls.into_inner()),
        (1, false, 2)
    );
}
