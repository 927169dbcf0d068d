//! Reads a C or C++ compiler's warnings as suspects.
//!
//! A warning alone does not show that its line matters to a failure. So each suspect comes with two
//! versions of a piece of the source, and is blamed only if they behave differently on the test.

use std::ops::Range;
use std::sync::LazyLock;

use judge_base::FailureCause::{self, *};
use judge_problem::language::{Source, SourceFile};
use regex_lite::{Captures, Regex};

use super::diagnosis::{Diagnosis, line_of};
use crate::pattern::pattern;

/// What an unset variable is tried with besides 0. It fits a `short`, and is not 0 in a `char`.
const GARBAGE: &str = "31337";
/// Ends the program where it is reached.
const TRAP: &str = "__builtin_trap()";
/// GCC counts columns with tab stops this far apart.
const TAB_WIDTH: usize = 8;

/// The conversion of `printf` and `scanf` for each type, as compilers spell it without `int`.
const CONVERSIONS: [(&str, &str); 13] = [
    ("int", "d"),
    ("short", "hd"),
    ("long", "ld"),
    ("long long", "lld"),
    ("unsigned", "u"),
    ("long unsigned", "lu"),
    ("unsigned long", "lu"),
    ("long long unsigned", "llu"),
    ("unsigned long long", "llu"),
    ("char", "c"),
    ("float", "f"),
    ("double", "lf"),
    ("long double", "Lf"),
];

/// A line that a warning points to, and the change that puts it to the test.
pub(super) struct Suspect {
    pub(super) diagnosis: Diagnosis,
    /// The name in the build of the file that is changed.
    file: String,
    /// The bytes that are replaced.
    range: Range<usize>,
    /// What replaces them while the suspect is not on trial. It mends the fault where we can.
    usual: String,
    /// What replaces them while it is.
    on_trial: String,
}

/// The source with all the suspects mended, but for the one that is on trial.
pub(super) fn variant(source: &Source, suspects: &[Suspect], on_trial: Option<usize>) -> Source {
    let mut changes: Vec<_> = suspects.iter().enumerate().collect();
    changes.sort_by_key(|(_, suspect)| (suspect.range.start, suspect.range.end));
    let mut variant = source.clone();
    for (index, suspect) in changes.into_iter().rev() {
        let text = if on_trial == Some(index) {
            &suspect.on_trial
        } else {
            &suspect.usual
        };
        for file in &mut variant.files {
            if file.name == suspect.file {
                file.text.replace_range(suspect.range.clone(), text);
            }
        }
    }
    variant
}

/// The suspects in a log, in its order. No two of them change the same text.
pub(super) fn suspects(source: &Source, log: &str) -> Vec<Suspect> {
    static REMARK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^(.+?):(\d+):(\d+): (?:warning|note): (.*)"));
    let log = log.replace(['‘', '’'], "'");
    let remarks: Vec<_> = REMARK
        .captures_iter(&log)
        .filter_map(|found| Remark::new(source, &found))
        .collect();
    let mut suspects: Vec<Suspect> = Vec::new();
    for (index, remark) in remarks.iter().enumerate() {
        let found = remark
            .unset_variable(&remarks[index + 1..])
            .or_else(|| remark.wrong_format())
            .or_else(|| remark.missing_return())
            .or_else(|| remark.wrong_condition());
        let is_new = |new: &Suspect| {
            !suspects.iter().any(|old| {
                old.file == new.file
                    && old.range.start <= new.range.end
                    && new.range.start <= old.range.end
            })
        };
        let found = found.filter(is_new);
        suspects.extend(found);
    }
    suspects
}

/// A warning or a note about a line of the student's.
struct Remark<'a> {
    file: &'a SourceFile,
    number: u32,
    line: &'a str,
    /// The byte of the line that it points to.
    at: usize,
    message: &'a str,
}

impl<'a> Remark<'a> {
    fn new(source: &'a Source, found: &Captures<'a>) -> Option<Self> {
        let file = source.file_called(&found[1])?;
        let (number, column): (u32, usize) = (found[2].parse().ok()?, found[3].parse().ok()?);
        let line = line_of(file, number).filter(|_| !file.is_driver)?;
        let mut width = 0;
        let at = line.find(|letter| {
            width += match letter {
                '\t' => TAB_WIDTH - width % TAB_WIDTH,
                _ => 1,
            };
            width >= column
        });
        Some(Self {
            file,
            number,
            line,
            at: at.unwrap_or(line.len()),
            message: found.get(4)?.as_str(),
        })
    }

    /// `range` lies in this line.
    fn suspect(
        &self,
        cause: FailureCause,
        text: String,
        range: Range<usize>,
        [usual, on_trial]: [&str; 2],
    ) -> Suspect {
        let start = self.line.as_ptr().addr() - self.file.text.as_ptr().addr();
        Suspect {
            diagnosis: Diagnosis::new(cause, text, Some((self.file, self.number))).without_values(),
            file: self.file.name.clone(),
            range: start + range.start..start + range.end,
            usual: usual.into(),
            on_trial: on_trial.into(),
        }
    }

    /// Of these ranges of the line, the one that the remark points to.
    fn nearest(&self, ranges: impl Iterator<Item = Range<usize>>) -> Option<Range<usize>> {
        ranges.min_by_key(|range| {
            range.start.saturating_sub(self.at) + self.at.saturating_sub(range.end - 1)
        })
    }

    /// The variable is declared where the note among the `later` remarks says, or in this line.
    fn unset_variable(&self, later: &[Self]) -> Option<Suspect> {
        static UNSET: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"'(\w+)' (is used uninitialized \[|is uninitialized when|(?:may be|is) used uninit)",
            )
        });
        let found = UNSET.captures(self.message)?;
        let (name, is_certain) = (&found[1], !found[2].ends_with("uninit"));
        let notes = [
            format!("'{name}' was declared"),
            format!("variable '{name}' to"),
        ];
        let is_note = |remark: &&Self| notes.iter().any(|note| remark.message.contains(note));
        let declaration = later.iter().take(3).find(is_note).unwrap_or(self);
        let uses = pattern(&format!(r"\b{name}\b"));
        let uses = uses.find_iter(declaration.line).map(|found| found.range());
        let is_bare = |range: &Range<usize>| {
            let rest = declaration.line[range.end..].trim_start();
            rest.starts_with([',', ';'])
        };
        let end = declaration.nearest(uses).filter(is_bare)?.end;
        // The optimiser may report any later use of the value, so its line is given only if certain.
        let text = if is_certain {
            format!("`{name}` is used before it has a value")
        } else {
            format!("`{name}` starts without a value, and is used before it gets one")
        };
        let values = [" = 0", &format!(" = {GARBAGE}")];
        let mut suspect = declaration.suspect(UnsetVariable, text, end..end, values);
        if is_certain {
            suspect.diagnosis.place = Some((self.file.name.clone(), self.number));
        }
        Some(suspect)
    }

    fn wrong_format(&self) -> Option<Suspect> {
        static MISMATCH: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"format (?:'%\w+' expects argument of|specifies) type '([^']+)'.* has type '([^']+)'(?: \{aka '([^']+)')?",
            )
        });
        static CONVERSION: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"%[-+ #0-9.*]*[hlLz]*[a-zA-Z]"));
        if self.message.contains("' expects a matching") {
            let text = "the format asks for more values than it is given";
            return self.if_called(text.into());
        }
        let found = MISMATCH.captures(self.message)?;
        let (wanted, given) = (&found[1], found.get(3).or(found.get(2))?.as_str());
        let range = self.nearest(CONVERSION.find_iter(self.line).map(|found| found.range()))?;
        let written = &self.line[range.clone()];
        let is_input = self.line[..range.start].rfind("scanf") > self.line.rfind("printf");
        let pointee = given.strip_suffix('*').map(str::trim);
        let value = match (is_input, pointee) {
            (true, Some(value)) => value,
            (false, None) => given,
            (true, None) => {
                conversion_for(given)?;
                let text =
                    format!("`{written}` needs the variable's address: put `&` before its name");
                return self.if_called(text);
            }
            (false, Some(_)) => {
                return self.if_called(format!(
                    "`{written}` is for `{wanted}`, but is given `{given}`"
                ));
            }
        };
        let right = match conversion_for(value)? {
            "lf" if !is_input => "f",
            right => right,
        };
        let flags = written.trim_end_matches(char::is_alphabetic);
        let wanted = wanted.trim_end_matches([' ', '*']);
        let text = format!(
            "`{written}` is for `{wanted}`, but the type here is `{value}`, which takes `%{right}`"
        );
        Some(self.suspect(
            WrongFormat,
            text,
            range,
            [&format!("{flags}{right}"), written],
        ))
    }

    /// A call that is wrong whenever it is made.
    fn if_called(&self, text: String) -> Option<Suspect> {
        static CALLEE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w:]*(?:printf|scanf)\b"));
        let callee = CALLEE.find_iter(&self.line[..self.at]).last()?;
        let versions = [callee.as_str(), &format!("({TRAP}, {})", callee.as_str())];
        Some(self.suspect(WrongFormat, text, callee.range(), versions))
    }

    fn missing_return(&self) -> Option<Suspect> {
        static NO_RETURN: LazyLock<Regex> = LazyLock::new(|| {
            pattern("control reaches end of non-void|non-void function does not return")
        });
        NO_RETURN.find(self.message)?;
        let end = self.line.rfind('}')?;
        let text = "this function ends without returning a value, yet its result is used";
        let versions = ["return 0;", &format!("return {GARBAGE};")];
        Some(self.suspect(MissingReturn, text.into(), end..end, versions))
    }

    fn wrong_condition(&self) -> Option<Suspect> {
        /// What a warning holds, the code that shows it to be a slip, and how to say that. The
        /// code's group is mended as the last column says, or else is where a trap goes.
        const SLIPS: [(&str, &str, &str, Option<&str>); 5] = [
            (
                "assignment (?:used as truth value|as a condition)",
                r"\bif\s*\(\s*[\w\[\].]+\s*(=)\s*[-\w'.]+\s*\)",
                "`=` in this condition assigns; `==` compares",
                Some("=="),
            ),
            (
                "assignment (?:used as truth value|as a condition)",
                r"\b(?:if|while)\s*\(()\s*\w+\s*=\s*\w+\([^()]*\)\s*!=",
                "the variable gets the result of `!=`, since the assignment has no brackets of its own",
                None,
            ),
            (
                "empty body|clause does not guard",
                r"\b(?:if|for|while)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\s*(;)\s*\{?\s*$",
                "the `;` ends this statement, so the lines below do not belong to it",
                Some(""),
            ),
            (
                "comparisons like 'X<=Y<=Z'",
                r"\b(?:if|while)\s*\(()",
                "comparisons cannot be chained as in `a < b < c`; write `a < b && b < c`",
                None,
            ),
            (
                "comparison (?:with|against a) string literal",
                r"\b(?:if|while)\s*\(()",
                "this compares the addresses of two strings; `strcmp` compares their text",
                None,
            ),
        ];
        static PATTERNS: LazyLock<[[Regex; 2]; 5]> =
            LazyLock::new(|| SLIPS.map(|(warning, code, ..)| [warning, code].map(pattern)));
        let mut slips = PATTERNS.iter().zip(SLIPS);
        slips.find_map(|([warning, code], (.., text, mended))| {
            warning.find(self.message)?;
            let part = code.captures(self.line)?.get(1)?;
            let trap = format!("{TRAP}, ");
            let versions = mended.map_or(["", &trap], |mended| [mended, part.as_str()]);
            Some(self.suspect(WrongOutput, text.into(), part.range(), versions))
        })
    }
}

fn conversion_for(type_name: &str) -> Option<&'static str> {
    let short = type_name.trim_end_matches(" int");
    let known = CONVERSIONS.iter().find(|(name, _)| *name == short);
    known.map(|(_, conversion)| *conversion)
}
