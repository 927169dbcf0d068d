//! Inputs that a description is unlikely to hit, in a few named families per problem.
//!
//! Traps that fit in a small fixed input are stored in the problem's `tests/` folder instead.
//! Where a `small` group relies on a generator, some of its families meet that group's condition.

pub mod dslr;
pub mod ladder_rigging;
pub mod mazes;
pub mod prime_path;
mod random;
pub mod snakes_and_ladders;
pub mod sudoku;
pub mod teenage_shark;

use std::fmt::Display;

use random::Random;

type Family<T> = fn(&mut Random) -> T;

/// Consecutive seeds take turns among the families.
fn from_families<T>(seed: u64, families: &[Family<T>]) -> T {
    let turn = seed % families.len() as u64;
    families[turn as usize](&mut Random::new(seed))
}

/// A header line, then a line for each pair.
fn pair_lines<T: Display>(header: impl Display, pairs: &[(T, T)]) -> String {
    let lines: String = pairs.iter().map(|(a, b)| format!("{a} {b}\n")).collect();
    format!("{header}\n{lines}")
}

#[cfg(test)]
mod tests {
    use crate::BUILTINS;

    #[test]
    fn generated_inputs_are_valid_and_their_answers_pass_the_checker() {
        for (id, builtin) in &BUILTINS {
            let Some(generate) = builtin.generate else {
                continue;
            };
            for seed in (0..10).chain([u64::MAX]) {
                let input = generate(seed);
                if let Some(validate) = builtin.validate {
                    assert_eq!(validate(&input), Ok(()), "{id}, seed {seed}");
                }
                if let Some(check) = builtin.check {
                    let answer = (builtin.solve)(&input);
                    assert_eq!(check(&input, &answer, &answer), Ok(()), "{id}, seed {seed}");
                }
            }
        }
    }

    /// A change here changes the tests that students were graded on.
    #[test]
    fn the_same_seeds_give_the_same_bytes_everywhere() {
        let generators = BUILTINS.iter().filter_map(|(_, builtin)| builtin.generate);
        let bytes = generators
            .flat_map(|generate| (0..10).map(generate))
            .flat_map(String::into_bytes);
        let digest = bytes.fold(0_u64, |sum, byte| {
            sum.wrapping_mul(257).wrapping_add(byte.into())
        });
        assert_eq!(digest, 5_075_078_223_040_109_508);
    }
}
