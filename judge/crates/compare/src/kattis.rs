//! The flags of Kattis's default output validator.

use serde::{Deserialize, Serialize};

use super::{Comparison, finite};

/// The settings of Kattis's default output validator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KattisFlags {
    /// Whether `yes` differs from `YES`.
    pub case_sensitive: bool,
    /// Whether whitespace must be equal too.
    pub space_change_sensitive: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
}

impl Comparison {
    /// Parses the words of a package's `validator_flags`. The error is a sentence for its author.
    pub fn of_kattis_flags(words: &[String]) -> Result<Self, String> {
        let mut flags = KattisFlags::default();
        let mut words = words.iter();
        while let Some(flag) = words.next() {
            let mut tolerance = || {
                let value = words
                    .next()
                    .and_then(|word| finite(word))
                    .filter(|tolerance| *tolerance >= 0.0);
                value
                    .map(Some)
                    .ok_or(format!("`{flag}` must be followed by a number"))
            };
            match flag.as_str() {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_change_sensitive = true,
                "float_absolute_tolerance" => flags.absolute = tolerance()?,
                "float_relative_tolerance" => flags.relative = tolerance()?,
                "float_tolerance" => {
                    flags.absolute = tolerance()?;
                    flags.relative = flags.absolute;
                }
                _ => return Err(format!("`{flag}` is not a flag of the default validator")),
            }
        }
        Ok(Self::Kattis(flags))
    }
}

impl KattisFlags {
    /// The flags as a package writes them.
    pub fn words(self) -> Vec<String> {
        let switches = [
            ("case_sensitive", self.case_sensitive),
            ("space_change_sensitive", self.space_change_sensitive),
        ];
        let tolerances = [
            ("float_absolute_tolerance", self.absolute),
            ("float_relative_tolerance", self.relative),
        ];
        let switches = switches
            .into_iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(flag, _)| flag.to_owned());
        let tolerances = tolerances
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), format!("{:e}", value?)]));
        switches.chain(tolerances.flatten()).collect()
    }

    pub(super) fn accepts(self, answer: &str, output: &str) -> bool {
        finite(answer)
            .zip(finite(output))
            .is_some_and(|(expected, actual)| {
                let allowed = [
                    self.absolute,
                    self.relative.map(|share| share * expected.abs()),
                ];
                allowed
                    .into_iter()
                    .flatten()
                    .any(|allowed| (expected - actual).abs() <= allowed)
            })
    }
}
