//! The type that other crates hold: a syntax tree, and the generator's plan for it.

use crate::error::{DescriptionError, Violation};
use crate::generate::{GenerateError, Generator, MAX_INPUT_GIB, Plan, Reach, Size};
use crate::syntax::Syntax;
use crate::value::Input;

/// A parsed input description. It validates, writes, generates and mutates inputs.
#[derive(Debug, Clone)]
pub struct Description {
    pub(crate) syntax: Syntax,
    pub(crate) plan: Plan,
}

impl Description {
    /// Parses the text of a description. One that allows only huge inputs is refused.
    pub fn parse(source: &str) -> Result<Self, DescriptionError> {
        let description = Self::new(Syntax::parse(source)?);
        let Some(field) = description.plan.oversized_field(&description.syntax) else {
            return Ok(description);
        };
        let message = format!(
            "this makes even the smallest input take more than {MAX_INPUT_GIB} GiB of memory"
        );
        Err(DescriptionError::new(&field.span, message)
            .help("lower this size, or the counts of the `repeat`s in and around it"))
    }

    /// The same format with one more condition, as if it ended with `require condition`.
    /// Its inputs have the same shape, so either description can render them.
    pub fn restrict(&self, condition: &str) -> Result<Self, DescriptionError> {
        let narrowed = Self::new(self.syntax.restrict(condition)?);
        let Some(field) = narrowed.plan.oversized_field(&narrowed.syntax) else {
            return Ok(narrowed);
        };
        let message = format!(
            "with this, even the smallest input takes more than {MAX_INPUT_GIB} GiB of memory"
        );
        let help = format!(
            "allow `{}`, or the `repeat`s in and around it, to be smaller",
            field.name
        );
        Err(DescriptionError::new(&(0..condition.len()), message).help(help))
    }

    /// The same format, in which a [`Size`] also caps the numbers that only bound others, like the
    /// `n` of `int(1, n)`. A short input is then also quick to solve.
    pub fn with_capped_limits(&self) -> Self {
        let mut capped = self.clone();
        capped.plan.cap_limits(&self.syntax);
        capped
    }

    fn new(syntax: Syntax) -> Self {
        Self {
            plan: Plan::new(&syntax),
            syntax,
        }
    }

    /// Reads an input in the exact format: single spaces, and a newline after every line.
    pub fn read(&self, bytes: &[u8]) -> Result<Input, Violation> {
        self.syntax.read(bytes)
    }

    /// `bytes` with their last line ended, if blanks can be data here and they are a valid input.
    /// Such an input must not be tidied, since a blank at the end of a `line` may change the answer.
    pub fn verbatim(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        if !self.has_blanks() {
            return None;
        }
        let mut text = bytes.to_vec();
        text.extend(
            bytes
                .last()
                .is_some_and(|&last| last != b'\n')
                .then_some(b'\n'),
        );
        self.read(&text).is_ok().then_some(text)
    }

    /// Whether some field may hold blanks.
    pub fn has_blanks(&self) -> bool {
        let mut atoms = self
            .syntax
            .fields
            .iter()
            .filter_map(|field| field.kind.atom());
        atoms.any(|atom| atom.blank().is_some())
    }

    /// The text of an input that has this description's shape.
    pub fn render(&self, input: &Input) -> Vec<u8> {
        self.syntax.render(input)
    }

    /// One valid input. The same seed and size give the same input on every machine.
    pub fn generate(&self, seed: u64, size: Size) -> Result<Input, GenerateError> {
        Generator::generate(&self.syntax, &self.plan, seed, size).map(|(input, _)| input)
    }

    /// A different valid input close to `input`, if a few tries find one.
    pub fn mutate(&self, input: &Input, seed: u64) -> Option<Input> {
        Generator::mutate(&self.syntax, &self.plan, input, seed, Reach::Any)
            .map(|(mutant, _)| mutant)
    }

    /// The greatest length that a [`Size`] can cap, or 0 if every size is fixed.
    pub fn longest(&self) -> usize {
        self.plan.longest(&self.syntax)
    }
}
