//! Finds the keys of `[checker]` under which a failed solution would pass every test.

use judge_base::{Digest, Error, FailureCause, Result, Verdict};
use judge_compare::{Comparison, Dialogue, Leniency, Loosening, Mismatch, has_number};
use judge_problem::{Checker, Solution};
use judge_sandbox::Ending;

use crate::build::can_watch;
use crate::cache::keys::NearMissKey;
use crate::flavor::Flavor;
use crate::programs::ProblemPrograms;
use crate::result::{Failure, Judged};
use crate::run::{TestRun, TestRunner};
use crate::runner::NEVER;
use crate::suite::{Suite, Test};

/// Fills in [`Judged::would_pass_with`]. It runs the solution again, but only after a failure that
/// looks like one of form, and only for as long as some key could still help.
pub(super) fn add(
    programs: ProblemPrograms,
    solution: &Solution,
    suite: &Suite,
    judged: &mut Judged,
) -> Result<()> {
    let problem = programs.problem;
    let (Checker::Compare(rule), Some(failure)) = (&problem.checker, &judged.failure) else {
        return Ok(());
    };
    let has_driver = solution.files.iter().any(|file| file.is_driver);
    if problem.interactor.is_some() || has_driver || !may_be_form(solution, failure) {
        return Ok(());
    }
    if problem.leniency.ignores_prompts && !can_watch(&solution.language) {
        judged.doubts.push(format!(
            "prompts cannot be told from results in {} here, so all of its output was compared",
            solution.language.name
        ));
    }
    let key = NearMissKey {
        solution: Digest::of_value(&programs.verdicts_key(solution)?),
        reference: programs.reference_digest().ok().flatten(),
        tests: suite.digest,
    };
    let search = Search {
        programs,
        rule: *rule,
        failed: &failure.test,
    };
    let cache = programs.builder.cache();
    match cache.get_or_compute(&key, || search.run(&solution.watched(), suite)) {
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        // The verdict stands without advice.
        found => judged.would_pass_with = found.unwrap_or_default(),
    }
    Ok(())
}

/// Whether a failure could lie in prompts, labels or letter case. Most wrong answers plainly do
/// not, and cost no further run.
fn may_be_form(solution: &Solution, failure: &Failure) -> bool {
    let end_of_input = solution.language.causes.get(&FailureCause::EndOfInput);
    match &failure.mismatch {
        Some(mismatch) => differs_in_form(mismatch),
        None => {
            !failure.output.is_empty()
                && end_of_input.is_some_and(|crash| crash.is_match(&failure.stderr))
        }
    }
}

fn differs_in_form(
    Mismatch {
        expected, actual, ..
    }: &Mismatch,
) -> bool {
    let in_any_case = Leniency {
        ignores_case: true,
        ..Leniency::default()
    };
    let passes = |rule| in_any_case.accepts(expected.as_bytes(), actual.as_bytes(), rule);
    let is_in_number = |c: char| c.is_ascii_digit() || c.is_whitespace() || "-.".contains(c);
    let wording = |text: &str| text.replace(is_in_number, "");
    let has_prose = |text: &str| {
        let has_letter = |word: &&str| word.contains(char::is_alphabetic);
        let is_sentence = |line: &str| line.split(' ').filter(has_letter).count() > 1;
        text.contains([':', '?', '>', '=', '：']) || text.lines().any(is_sentence)
    };
    passes(Comparison::Contains)
        || (has_number(expected.as_bytes()) && passes(Comparison::Numbers(None)))
        || (wording(expected) != wording(actual) && (has_prose(expected) || has_prose(actual)))
}

struct Search<'a> {
    programs: ProblemPrograms<'a>,
    rule: Comparison,
    /// The name of the test that gave the verdict.
    failed: &'a str,
}

impl Search<'_> {
    fn run(&self, watched: &Solution, suite: &Suite) -> Result<Vec<Loosening>> {
        let problem = self.programs.problem;
        let mut left = Loosening::all_for(self.rule, problem.leniency);
        if problem.refuses_prompts().is_some() {
            left.retain(|keys| !keys.apply(self.rule, problem.leniency).1.ignores_prompts);
        }
        let Ok(runner) = TestRunner::build(self.programs, watched, Flavor::Contest)? else {
            return Ok(Vec::new());
        };
        let mut tests: Vec<_> = suite.tests.iter().collect();
        tests.sort_by_key(|test| test.name != self.failed);
        for test in tests {
            if left.is_empty() {
                break;
            }
            let run = runner.run_test(&test.case, NEVER)?;
            let effects = test.case.checking.effects.as_ref();
            match &run.dialogue {
                _ if !leaves_only_output_open(test, &run) => left.clear(),
                _ if effects.is_some_and(|effects| effects.ignores_output) => {}
                Some(dialogue) => left = self.passing(left, test, dialogue, run.has_paused)?,
                None => left.clear(),
            }
        }
        Ok(left)
    }

    /// Those of the loosenings under which the output passes the test.
    fn passing(
        &self,
        mut loosenings: Vec<Loosening>,
        test: &Test,
        dialogue: &Dialogue,
        has_paused: bool,
    ) -> Result<Vec<Loosening>> {
        let (own, case) = (self.programs.problem.leniency, &test.case);
        let promptless = if own.ignores_prompts {
            case.answer.clone()
        } else {
            self.programs.promptless_answer(case)?
        };
        let (answer, promptless) = (case.answer.bytes()?, promptless.bytes()?);
        loosenings.retain(|keys| {
            let (rule, leniency) = keys.apply(case.checking.comparison.unwrap_or(self.rule), own);
            let (answer, output) = if leniency.ignores_prompts {
                (
                    &promptless,
                    dialogue.results_for(&promptless, rule, leniency),
                )
            } else {
                (&answer, dialogue.whole().to_vec())
            };
            // A kind that would merely overlook the mistake is no advice.
            let overlooks = match rule {
                _ if rule == self.rule => false,
                Comparison::Numbers(_) => !has_number(answer) && test.name == self.failed,
                Comparison::Contains => filled_lines(&output) > filled_lines(answer),
                _ => false,
            };
            (leniency.ignores_prompts || !has_paused)
                && !overlooks
                && leniency.accepts(answer, &output, rule)
        });
        Ok(loosenings)
    }
}

/// Whether all but the output is right.
fn leaves_only_output_open(test: &Test, run: &TestRun) -> bool {
    let has_effects = test.case.checking.effects.as_ref().is_none_or(|effects| {
        let is_left = |(name, bytes)| run.execution.files.get(name) == Some(bytes);
        run.execution.outcome.ending == Ending::Exited(effects.exit_code)
            && effects.files.iter().all(is_left)
    });
    run.result.verdict == Verdict::Ac || (run.result.verdict == Verdict::Wa && has_effects)
}

fn filled_lines(text: &[u8]) -> usize {
    let lines = text.split(|byte| *byte == b'\n');
    lines.filter(|line| !line.trim_ascii().is_empty()).count()
}
