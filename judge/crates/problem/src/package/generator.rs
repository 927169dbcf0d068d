//! The commands with which a package makes its tests.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::language::Source;
use crate::program::Program;

/// Stands for the seed in the arguments of a command with [`Seeding::Placeholder`].
pub(crate) const SEED: &str = "{seed}";
/// Seeds fit the `int` in which many generators keep them.
const SEEDS: u64 = 1 << 31;

/// One call of a generator, which makes one test.
pub struct GeneratorCommand {
    /// The generator.
    pub source: Arc<Source>,
    /// Its arguments, as the package has them.
    pub arguments: Vec<String>,
    /// Where its randomness comes from.
    pub seeding: Seeding,
    /// Where it puts the test.
    pub delivery: Delivery,
}

/// Where a generator's randomness comes from.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Seeding {
    /// It has none, or we cannot tell.
    Fixed,
    /// As with testlib.h, from all its arguments, so that one more gives another test.
    Arguments,
    /// From a number that is put among its arguments.
    Placeholder {
        /// The seed of the package's own test.
        first: u64,
        /// How many seeds are tried in turn while the generator fails.
        tries: u64,
    },
}

/// Where a generator puts a test.
#[derive(Clone, PartialEq, Serialize)]
pub enum Delivery {
    /// It prints the input.
    Printed,
    /// It writes the input to this file in its working folder.
    File(String),
    /// It writes `testcase.in` or else prints the input, and may write `testcase.ans`.
    Testcase,
}

impl GeneratorCommand {
    /// A command that prints its input.
    pub(crate) fn printing(source: Arc<Source>, arguments: Vec<String>, seeding: Seeding) -> Self {
        Self {
            source,
            arguments,
            seeding,
            delivery: Delivery::Printed,
        }
    }

    /// The arguments that make the package's own test. Each is tried if those before it fail.
    pub fn own_tries(&self) -> Vec<Vec<String>> {
        match self.seeding {
            Seeding::Placeholder { first, tries } => (first..first + tries)
                .map(|seed| self.with_seed(seed))
                .collect(),
            Seeding::Fixed | Seeding::Arguments => vec![self.arguments.clone()],
        }
    }

    /// The arguments that make another test of the same kind.
    pub fn with_seed(&self, seed: u64) -> Vec<String> {
        let seed = (seed % SEEDS).to_string();
        let own = self.arguments.iter();
        match self.seeding {
            Seeding::Fixed => own.cloned().collect(),
            Seeding::Arguments => own.cloned().chain([seed]).collect(),
            Seeding::Placeholder { .. } => own.map(|word| word.replace(SEED, &seed)).collect(),
        }
    }
}

impl fmt::Display for GeneratorCommand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let path = self.source.own_entry().path.display();
        write!(f, "{path} {}", self.own_tries()[0].join(" "))
    }
}

/// A package's generator that can make new inputs.
pub struct PackageGenerator {
    /// The program.
    pub program: Program,
    /// Its commands that take a seed. There is at least one.
    pub commands: Vec<Arc<GeneratorCommand>>,
}

impl super::Package {
    /// Keeps a command for making new inputs, if it takes a seed.
    pub(crate) fn add_generator(&mut self, command: &Arc<GeneratorCommand>) {
        if command.seeding == Seeding::Fixed {
            return;
        }
        let is_same = |known: &&mut PackageGenerator| {
            known.commands[0].source.entry().path == command.source.entry().path
        };
        match self.generators.iter_mut().find(is_same) {
            Some(known) => known.commands.push(command.clone()),
            None => self.generators.push(PackageGenerator {
                program: Program::Source(command.source.clone()),
                commands: vec![command.clone()],
            }),
        }
    }

    /// The commands of one of its generators. Any other program has none.
    pub fn commands_of(&self, program: &Program) -> &[Arc<GeneratorCommand>] {
        let Program::Source(source) = program else {
            return &[];
        };
        let mut all = self.generators.iter().map(|known| &known.commands[..]);
        all.find(|commands| Arc::ptr_eq(&commands[0].source, source))
            .unwrap_or_default()
    }
}
