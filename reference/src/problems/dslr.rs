//! 9019 DSLR: a shortest string of commands that turns one four-digit value into another.
//!
//! Search breadth-first from both ends, forwards from A and backwards from B, until the two
//! searches touch. Each goes only half as deep, so together they see about a thousand of the
//! 10,000 values. Every value remembers how it was reached, and the string is built only once.

use std::mem;

use crate::text::{Words, line, quote};

pub const VALUES: u16 = 10_000;

/// A value one command away, and that command.
type Link = (u16, char);

pub fn successors(n: u16) -> [Link; 4] {
    [
        (2 * n % VALUES, 'D'),
        ((n + VALUES - 1) % VALUES, 'S'),
        (rotated_left(n), 'L'),
        (rotated_right(n), 'R'),
    ]
}

fn predecessors(n: u16) -> impl Iterator<Item = Link> {
    // Doubling wraps, so an even value has two halves, and an odd one has none.
    let halves = [(n / 2, 'D'), ((n + VALUES) / 2, 'D')];
    [
        ((n + 1) % VALUES, 'S'),
        (rotated_right(n), 'L'),
        (rotated_left(n), 'R'),
    ]
    .into_iter()
    .chain(halves.into_iter().filter(move |_| n.is_multiple_of(2)))
}

fn rotated_left(n: u16) -> u16 {
    n % 1000 * 10 + n / 1000
}

fn rotated_right(n: u16) -> u16 {
    n % 10 * 1000 + n / 10
}

/// One of the two searches.
struct Search {
    root: u16,
    /// For each value reached, the link that leads one step back towards the root.
    towards_root: Vec<Option<Link>>,
    frontier: Vec<u16>,
}

impl Search {
    fn new(root: u16) -> Self {
        Self {
            root,
            towards_root: vec![None; VALUES.into()],
            frontier: vec![root],
        }
    }

    fn has_reached(&self, n: u16) -> bool {
        n == self.root || self.towards_root[usize::from(n)].is_some()
    }

    /// Goes one command further, and returns a value that both searches have now reached.
    fn advance<L>(&mut self, links: impl Fn(u16) -> L, other: &Self) -> Option<u16>
    where
        L: IntoIterator<Item = Link>,
    {
        for from in mem::take(&mut self.frontier) {
            for (to, command) in links(from) {
                if !self.has_reached(to) {
                    self.towards_root[usize::from(to)] = Some((from, command));
                    self.frontier.push(to);
                }
            }
        }
        self.frontier
            .iter()
            .copied()
            .find(|&n| other.has_reached(n))
    }

    fn commands_to_root(&self, mut n: u16) -> String {
        let mut commands = String::new();
        while let Some((closer, command)) = self.towards_root[usize::from(n)] {
            commands.push(command);
            n = closer;
        }
        commands
    }
}

pub fn shortest_commands(from: u16, to: u16) -> String {
    let (mut forward, mut backward) = (Search::new(from), Search::new(to));
    let mut meeting = (from == to).then_some(from);
    loop {
        if let Some(middle) = meeting {
            let first_half: String = forward.commands_to_root(middle).chars().rev().collect();
            return first_half + &backward.commands_to_root(middle);
        }
        meeting = if forward.frontier.len() <= backward.frontier.len() {
            forward.advance(successors, &backward)
        } else {
            backward.advance(predecessors, &forward)
        };
    }
}

pub fn solve(input: &str) -> String {
    let pairs = Words::new(input).counted_pairs();
    pairs
        .into_iter()
        .map(|(from, to)| line(shortest_commands(from, to)))
        .collect()
}

/// Accepts any commands that do the job and are no longer than the answer's.
pub fn check(input: &str, output: &str, answer: &str) -> Result<(), String> {
    let mut printed = output.split_ascii_whitespace();
    let mut known = answer.split_ascii_whitespace();
    for ((from, to), number) in Words::new(input).counted_pairs().into_iter().zip(1..) {
        // A stored answer that ends early must not let the remaining pairs go unchecked.
        let shortest = known
            .next()
            .map_or_else(|| shortest_commands(from, to).len(), str::len);
        printed
            .next()
            .ok_or_else(|| "the output ends before this pair's commands".to_owned())
            .and_then(|commands| check_pair(from, to, commands, shortest))
            .map_err(|fault| format!("pair {number} ({from} to {to}): {fault}"))?;
    }
    match printed.next() {
        Some(extra) => Err(format!(
            "the output goes on after the last pair: {}",
            quote(extra)
        )),
        None => Ok(()),
    }
}

fn check_pair(from: u16, to: u16, commands: &str, shortest: usize) -> Result<(), String> {
    let result = commands.chars().try_fold(from, |n, letter| {
        let link = successors(n)
            .into_iter()
            .find(|&(_, command)| command == letter);
        link.map(|(next, _)| next)
            .ok_or_else(|| format!("{letter:?} is not D, S, L or R"))
    })?;
    let (shown, length) = (quote(commands), commands.len());
    if result != to {
        Err(format!("{shown} leads to {result}"))
    } else if length > shortest {
        Err(format!(
            "{shown} has {length} commands, but it can be done in {shortest}"
        ))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{fewest_steps, first_visit};

    #[test]
    fn values_wrap_and_keep_their_leading_zeros() {
        assert_eq!(
            solve("4\n0 9999\n123 1230\n123 3012\n5001 2\n"),
            "S\nL\nR\nD\n"
        );
    }

    #[test]
    fn meeting_in_the_middle_is_as_short_as_searching_from_one_end() {
        for from in (0..VALUES).step_by(37) {
            let to = (from * 3 + 9999) % VALUES;
            let mut seen = vec![false; VALUES.into()];
            let is_goal = |n| n == to;
            let shortest = fewest_steps(from, is_goal, |n, _, next| {
                let values = successors(n).into_iter().map(|(value, _)| value);
                next.extend(values.filter(|&value| first_visit(&mut seen[usize::from(value)])));
            });
            let commands = shortest_commands(from, to);
            assert_eq!(
                check_pair(from, to, &commands, shortest.unwrap() as usize),
                Ok(())
            );
        }
    }

    #[test]
    fn any_shortest_string_is_accepted() {
        assert_eq!(check("1\n12 1200\n", "RR \r\n\n", "LL\n"), Ok(()));
    }

    #[test]
    fn each_fault_is_named() {
        let fault = |output| check("1\n12 1200\n", output, "LL\n").unwrap_err();
        assert_eq!(fault("L"), "pair 1 (12 to 1200): \"L\" leads to 120");
        assert!(fault("LLLR").ends_with("has 4 commands, but it can be done in 2"));
        assert!(fault("Lé").ends_with("'é' is not D, S, L or R"));
        assert!(fault("").contains("ends before"));
        assert!(fault("LL\nLL").contains("goes on"));
    }
}
