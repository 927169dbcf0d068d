//! The type that other crates hold: a syntax tree, and the generator's plan for it.

use std::sync::OnceLock;

use crate::error::{DescriptionError, Violation};
use crate::generate::{Generator, Plan, Reach, Size, Unsatisfiable};
use crate::syntax::Syntax;
use crate::value::Input;

/// A parsed input description. It validates, writes, generates and mutates inputs.
#[derive(Debug, Clone)]
pub struct Description {
    pub(crate) syntax: Syntax,
    /// Worked out when first needed, since validation does without it.
    plan: OnceLock<Plan>,
}

impl Description {
    /// Parses the text of a description.
    pub fn parse(source: &str) -> Result<Self, DescriptionError> {
        Syntax::parse(source).map(Self::new)
    }

    /// The same format with one more condition, as if it ended with `require condition`.
    /// Its inputs have the same shape, so either description can render them.
    pub fn restrict(&self, condition: &str) -> Result<Self, DescriptionError> {
        self.syntax.restrict(condition).map(Self::new)
    }

    fn new(syntax: Syntax) -> Self {
        Self {
            syntax,
            plan: OnceLock::new(),
        }
    }

    /// Reads an input in the exact format: single spaces, and a newline after every line.
    pub fn read(&self, bytes: &[u8]) -> Result<Input, Violation> {
        self.syntax.read(bytes)
    }

    /// The text of an input that has this description's shape.
    pub fn render(&self, input: &Input) -> Vec<u8> {
        self.syntax.render(input)
    }

    /// One valid input. The same seed and size give the same input on every machine.
    pub fn generate(&self, seed: u64, size: Size) -> Result<Input, Unsatisfiable> {
        Generator::generate(&self.syntax, self.plan(), seed, size).map(|(input, _)| input)
    }

    /// A different valid input close to `input`, if a few tries find one.
    pub fn mutate(&self, input: &Input, seed: u64) -> Option<Input> {
        Generator::mutate(&self.syntax, self.plan(), input, seed, Reach::Any)
            .map(|(mutant, _)| mutant)
    }

    /// The greatest length that a [`Size`] can cap, or 0 if every size is fixed.
    pub fn longest(&self) -> usize {
        self.plan().longest(&self.syntax)
    }

    pub(crate) fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| Plan::new(&self.syntax))
    }
}
