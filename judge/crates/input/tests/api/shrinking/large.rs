//! Inputs of full size shrink in few trials.

use judge_input::{Description, Lengths, Random, Size, Values};

use super::{Bug, shortest_path, shrink_alone, text};

const LARGEST: Size = Size {
    lengths: Lengths::Longest,
    values: Values::Uniform,
    ..Size::FULL
};

/// Shrinks `start`, or else the largest uniform input, and returns the text of the result.
#[track_caller]
fn shrunk(source: &str, start: Option<String>, bug: Bug, most_trials: usize) -> String {
    let description = Description::parse(source).unwrap();
    let start = match start {
        Some(text) => description.read(text.as_bytes()).unwrap(),
        None => description.generate(1, LARGEST).unwrap(),
    };
    let from = description.render(&start);
    assert!(from.len() > 500_000 && bug(&super::lines(&from)));
    let shrunk = shrink_alone(&description, start, bug);
    assert!(shrunk.trials <= most_trials, "{} trials", shrunk.trials);
    text(&description, &shrunk.input)
}

#[test]
fn two_distant_elements_among_200_000() {
    let mut cells: Vec<String> = (0..200_000)
        .map(|place| (place * 7919 % 99_991).to_string())
        .collect();
    (cells[31_415], cells[161_803]) = ("-5".into(), "777777".into());
    let start = format!("200000\n{}\n", cells.join(" "));
    let bug: Bug = |input| {
        input[1].iter().any(|&cell| cell < 0) && input[1].iter().any(|&cell| cell >= 100_000)
    };
    let source = "n: int(1, 2e5); array(n, int(-1e9, 1e9))";
    assert_eq!(shrunk(source, Some(start), bug, 180), "2\n-1 100000\n");
}

#[test]
fn a_buffer_that_is_too_short() {
    let source = "n: int(1, 2e5); array(n, int(0, 1e9))";
    let found = shrunk(source, None, |input| input[0][0] > 10_000, 120);
    assert_eq!(found, format!("10001\n{}0\n", "0 ".repeat(10_000)));
}

#[test]
fn a_path_through_a_million_cells() {
    let mut random = Random::new(1);
    let mut start = String::from("1000 1000\n");
    for row in 0..1000 {
        let is_near_corner = |column: i32| !(9..1990).contains(&(row + column));
        start.extend((0..1000).map(|column| {
            if random.one_in(5) && !is_near_corner(column) {
                '#'
            } else {
                '.'
            }
        }));
        start.push('\n');
    }
    let bug: Bug = |input| {
        input[1..].iter().any(|row| row.contains(&b'#'.into()))
            && shortest_path(&input[1..]).is_some()
    };
    let source = r#"n: int(1, 1000) m: int(1, 1000); grid(n, m, ".#", first = ".", last = ".")"#;
    assert_eq!(shrunk(source, Some(start), bug, 30), "2 2\n..\n#.\n");
}

#[test]
fn a_fork_in_a_tree_of_100_000() {
    let bug: Bug = |input| {
        let mut ends = input[1..].concat();
        ends.sort_unstable();
        ends.windows(3).any(|three| three[0] == three[2])
    };
    let mut random = Random::new(1);
    let edges = (1..100_000).map(|last| format!("{} {}\n", last + 1, random.between(1, last)));
    let start = format!("100000\n{}", String::from_iter(edges));
    assert_eq!(
        shrunk("n: int(1, 1e5); tree(n)", Some(start), bug, 30),
        "4\n1 2\n1 3\n1 4\n"
    );
}

#[test]
fn one_query_among_100_000() {
    let source = "n: int(1, 1e5) q: int(1, 1e5); array(n, int(0, 1e9)); repeat q { l: int(1, n) r: int(l, n) }";
    let bug: Bug = |input| {
        input[2..]
            .iter()
            .any(|query| query[0] > 1 && query[1] - query[0] == 2)
    };
    assert_eq!(shrunk(source, None, bug, 120), "4 1\n0 0 0 0\n2 4\n");
}

#[test]
fn a_grid_that_must_stay_square() {
    let source = "n: int(1, 600) m: int(1, 600); grid(n, m, int(0, 9))";
    let bug: Bug = |input| input[0][0] == input[0][1] && input[0][0] > 2;
    assert_eq!(shrunk(source, None, bug, 120), "3 3\n0 0 0\n0 0 0\n0 0 0\n");
}
