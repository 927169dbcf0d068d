//! Calls a checker or an interactor as its convention wants, and reads its ruling.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};

use judge_base::text::{clip, copy_without_cr};
use judge_base::{Error, Result};
use judge_problem::{CheckerProgram, Convention, Problem, Program, Terms};
use judge_sandbox::{Company, Outcome};

use super::execute::{Captured, NEVER, open};
use super::programs::{Helper, message, read_all, run_builtin};
use super::{Engine, TestResult, Verdict};
use crate::cache::Data;

/// What a Kattis validator may write in its feedback folder.
const FEEDBACK_FILES: [&str; 5] = [
    "judgemessage.txt",
    "teammessage.txt",
    "score.txt",
    "score_multiplier.txt",
    "nextpass.in",
];
const LONGEST_FEEDBACK: u64 = 4096;

/// What a checker makes of an output.
pub struct Ruling {
    pub verdict: Verdict,
    /// The share of the test's points, from 0 to 1.
    pub credit: f64,
    pub reason: String,
}

impl Ruling {
    const RIGHT: Self = Self {
        verdict: Verdict::Ac,
        credit: 1.0,
        reason: String::new(),
    };

    pub fn apply_to(self, result: &mut TestResult) {
        (result.verdict, result.credit, result.reason) = (self.verdict, self.credit, self.reason);
    }

    fn wrong(reason: String) -> Self {
        Self {
            verdict: Verdict::Wa,
            credit: 0.0,
            reason,
        }
    }

    /// Less than all the points is a wrong answer that scores.
    fn scored(score: f64, most: f64, reason: String) -> Result<Self> {
        let credit = score / most;
        if !(0.0..=1.0 + 1e-9).contains(&credit) {
            return Err(Error::fault(format!(
                "the checker gave the score {score}, which is not between 0 and {most}"
            )));
        }
        Ok(if credit >= 1.0 - 1e-9 {
            Self::RIGHT
        } else {
            Self {
                credit,
                ..Self::wrong(reason)
            }
        })
    }
}

/// A prepared call of a checker or an interactor that has a source file.
pub struct Call<'a> {
    pub helper: Helper<'a>,
    /// Descriptors 3 and up: the input, the answer, then the output or the feedback files.
    pub files: Vec<File>,
    convention: Convention,
    full_score: Option<f64>,
}

impl Engine {
    pub(super) fn check(
        &self,
        problem: &Problem,
        checker: &CheckerProgram,
        test: [&Data; 2],
        terms: &Terms,
        submission: &Captured,
    ) -> Result<Ruling> {
        if let Program::Builtin { id, builtin } = &checker.program {
            let (output, answer) = (read_all(submission.reader()?)?, test[1].bytes()?);
            let [output, answer] = [&output[..], &answer].map(String::from_utf8_lossy);
            let check = |input: &str| {
                builtin
                    .check
                    .and_then(|check| check(input, &output, &answer).err())
            };
            return Ok(run_builtin(id, test[0], check)?.map_or(Ruling::RIGHT, Ruling::wrong));
        }
        // CRLF passes the built-in comparisons, so it must not fail here.
        let mut output = self.capture_file(submission.length()?)?;
        let mut writer = BufWriter::new(&output);
        copy_without_cr(submission.reader()?, &mut writer)?;
        writer.flush()?;
        drop(writer);
        output.rewind()?;
        let call = self.call(
            problem,
            "checker",
            checker,
            test,
            terms,
            output.try_clone()?,
        )?;
        let stdin = if checker.convention == Convention::Kattis {
            output
        } else {
            open(&Vec::new().into())?
        };
        let run = self.execute_on(
            &call.helper.job,
            &stdin,
            &call.files,
            Company::Shared,
            NEVER,
        )?;
        call.ruling(
            &run.outcome,
            &String::from_utf8_lossy(&run.stdout_start(LONGEST_FEEDBACK)?),
        )
    }

    /// `output` is what a checker reads, or the log that a testlib interactor writes.
    pub(super) fn call<'a>(
        &self,
        problem: &Problem,
        role: &'static str,
        checker: &'a CheckerProgram,
        [input, answer]: [&Data; 2],
        terms: &Terms,
        output: File,
    ) -> Result<Call<'a>> {
        let Program::Source(source) = &checker.program else {
            return Err(Error::fault(format!("no built-in program is an {role}")));
        };
        let mut files = vec![open(input)?, open(answer)?];
        let mut links = Vec::new();
        let own = match checker.convention {
            Convention::Testlib | Convention::LibraryChecker => {
                ["/dev/fd/3", "/dev/fd/5", "/dev/fd/4"]
            }
            Convention::Cms => ["/dev/fd/3", "/dev/fd/4", "/dev/fd/5"],
            Convention::Kattis => ["/dev/fd/3", "/dev/fd/4", "./"],
        };
        if checker.convention == Convention::Kattis {
            for name in FEEDBACK_FILES {
                links.push((name.to_owned(), 3 + files.len()));
                files.push(judge_sandbox::memory_file()?);
            }
        } else {
            files.push(output);
        }
        let extra = if terms.arguments.is_empty() {
            &checker.arguments
        } else {
            &terms.arguments
        };
        let arguments: Vec<_> = own
            .map(String::from)
            .into_iter()
            .chain(extra.iter().cloned())
            .collect();
        let mut helper = self.helper(problem, role, source, &arguments)?;
        helper.job.links = links;
        Ok(Call {
            helper,
            files,
            convention: checker.convention,
            full_score: terms.full_score.or(checker.full_score),
        })
    }
}

impl Call<'_> {
    /// Any end that the convention does not name is a fault, never a wrong answer.
    pub fn ruling(&self, outcome: &Outcome, stdout: &str) -> Result<Ruling> {
        let said = || {
            message(
                &[&outcome.stderr, stdout],
                "the checker rejected the output",
            )
        };
        let code = self.helper.chosen_exit_code(outcome);
        let number_after = |text: &str, start: &str| {
            let rest = text.trim_start().strip_prefix(start)?;
            rest.split(|it: char| it.is_whitespace() || it == ')')
                .next()?
                .parse::<f64>()
                .ok()
        };
        let percent = number_after(&outcome.stderr, "partially correct (");
        let scored = match (self.convention, code, percent) {
            (Convention::Kattis, Some(code @ (42 | 43)), _) => {
                return self.kattis_ruling(code == 42, outcome);
            }
            (Convention::Cms, Some(0), _) => {
                let reason = message(
                    &[&outcome.stderr.replace("translate:", "")],
                    "the checker rejected the output",
                );
                return number_after(stdout, "").map_or_else(
                    || {
                        Err(Error::fault(
                            "the checker did not print a score from 0 to 1 on its first line",
                        ))
                    },
                    |score| Ruling::scored(score, 1.0, reason),
                );
            }
            (Convention::Kattis | Convention::Cms, ..) => None,
            (Convention::Testlib, Some(_), Some(percent)) => Some((percent, 100.0)),
            (_, Some(0), _) => return Ok(Ruling::RIGHT),
            // Wrong answer, wrong format, extra output and early end.
            (_, Some(1 | 2 | 4 | 8), _) => return Ok(Ruling::wrong(said())),
            // Their checkers often read the output with the same code as the answer, and blame the jury.
            (Convention::LibraryChecker, Some(_), _) => return Ok(Ruling::wrong(said())),
            (_, Some(7), _) => number_after(&outcome.stderr, "points ")
                .map(|score| (score, self.full_score.unwrap_or(1.0))),
            _ => None,
        };
        let (score, most) = scored.ok_or_else(|| self.helper.failure(outcome))?;
        Ruling::scored(score, most, said())
    }

    fn kattis_ruling(&self, is_accepted: bool, outcome: &Outcome) -> Result<Ruling> {
        let read = |mut file: &File| {
            let mut bytes = Vec::new();
            file.rewind()?;
            file.take(LONGEST_FEEDBACK).read_to_end(&mut bytes)?;
            Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
        };
        let feedback = self.files[2..]
            .iter()
            .map(read)
            .collect::<io::Result<Vec<_>>>()?;
        let [for_judges, for_team, score, multiplier, next_pass] = &feedback[..] else {
            return Err(self.helper.failure(outcome));
        };
        if !next_pass.is_empty() {
            return Err(Error::fault(
                "the validator asks for another pass, and multi-pass problems are not supported",
            ));
        }
        let reason = message(
            &[for_judges, for_team, &outcome.stderr],
            "the validator rejected the output",
        );
        let (text, most) = match self.full_score {
            _ if !is_accepted => return Ok(Ruling::wrong(reason)),
            Some(most) if !score.is_empty() => (score, most),
            _ if !multiplier.is_empty() => (multiplier, 1.0),
            _ => return Ok(Ruling::RIGHT),
        };
        let score = text.parse().map_err(|_| {
            Error::fault(format!(
                "the validator's score `{}` is no number",
                clip(text, 1, 40)
            ))
        })?;
        // In this format an accepted output may earn less than all the points.
        Ok(Ruling {
            verdict: Verdict::Ac,
            reason: String::new(),
            ..Ruling::scored(score, most, reason)?
        })
    }
}
