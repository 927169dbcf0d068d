//! Judges a submission on a whole suite: cached results, the build, the runs and the score.

mod attempt;
mod cases;
mod near_miss;
mod score;

use std::collections::HashMap;
use std::sync::{Arc, Once, OnceLock};

use attempt::{Attempt, Counted};
use judge_base::{Digest, Error, Result, Verdict};
use judge_problem::Solution;
use judge_problem::language::Source;

use crate::build::Builder;
use crate::cache::keys::VerdictsKey;
use crate::event::Event;
use crate::expectation::Expectation;
use crate::flavor::Flavor;
use crate::programs::ProblemPrograms;
use crate::result::{Explanation, Failure, GroupScore, Judged, Status, TestReport, TestResult};
use crate::rules::RuleCheck;
use crate::run::{CompileReport, Explainer, TestRunner};
use crate::suite::{Plan, Suite, Test};
use crate::warm::FEWEST_TESTS;

/// How many failed tests [`Judged::failures`] holds.
const LISTED_FAILURES: usize = 50;

/// A submission that is to be judged on a problem.
pub struct Entry {
    /// The submission's name in reports.
    pub name: String,
    /// The program, or why it could not be read.
    pub source: Result<Arc<Source>, String>,
    /// The problem and its tests.
    pub plan: Arc<Plan>,
    /// Whether to run also the tests that cannot change the result.
    pub all_tests: bool,
    /// Whether to look for the cause of a failure, which can take another build and run.
    pub explain: bool,
    /// Whether to fill in [`Judged::failures`].
    pub lists_failures: bool,
    /// Whether to ignore cached verdicts, even if the engine's settings do not.
    pub rerun: bool,
}

impl Entry {
    /// Adds a doubt to a failure that follows a guess at the encoding of the problem or the source.
    pub fn doubt_guessed_encodings(&self, judged: &mut Judged) {
        if !matches!(
            judged.verdict,
            Some(Verdict::Wa | Verdict::Re | Verdict::Ce)
        ) {
            return;
        }
        let of_source = self
            .source
            .as_ref()
            .ok()
            .and_then(|source| source.guessed_encoding);
        let guesses = [
            ("the source was", of_source),
            (
                "the problem's files were",
                self.plan.problem.guessed_encoding,
            ),
        ];
        for (what, guess) in guesses {
            judged.doubts.extend(guess.map(|encoding| {
                format!("{what} read as {}, which is a guess; if it is wrong, name the right encoding with --encoding", encoding.name())
            }));
        }
    }

    /// The program as its problem wants it built, if it could be read.
    pub fn solution(&self) -> Option<Solution> {
        let source = self.source.as_ref().ok()?;
        Some(self.plan.problem.prepare_solution(source))
    }
}

/// The value under a [`VerdictsKey`]: a solution's results by the digest of each test.
type CachedResults = HashMap<Digest, TestResult>;

/// Judges an entry. Call it on one of the engine's workers. It fails only when cancelled.
pub(crate) fn judge(builder: &Builder, entry: &Entry) -> Result<Judged> {
    let mut judged = entry.plan.unjudged(&entry.name, builder.runner().level());
    match &entry.source {
        Ok(source) => match judge_source(builder, entry, source, &mut judged) {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(fault) => judged.set_fault(fault.to_string()),
            Ok(()) => {}
        },
        Err(reason) => {
            judged.status = Status::Unreadable;
            judged.explanation = Some(Explanation::plain(reason));
        }
    }
    entry.doubt_guessed_encodings(&mut judged);
    Ok(judged)
}

fn judge_source(
    builder: &Builder,
    entry: &Entry,
    source: &Arc<Source>,
    judged: &mut Judged,
) -> Result<()> {
    let problem = &*entry.plan.problem;
    judged.language = Some(source.language.id.clone());
    let suite = entry.plan.suite.as_ref().map_err(Error::clone)?;
    judged.tests = suite
        .tests
        .iter()
        .map(|test| TestReport::new(&test.name, None))
        .collect();
    judged.toolchain = Some(builder.toolchain(&source.language)?.version.clone());
    let judging = Judging {
        programs: ProblemPrograms::new(builder, problem),
        entry,
        solution: &problem.prepare_solution(source),
        suite,
    };
    let rules = RuleCheck::new(judging.programs, judging.solution);
    judging.fill_in(judged, entry.all_tests || rules.needs_all_tests())?;
    if entry.explain {
        near_miss::add(judging.programs, judging.solution, suite, judged)?;
    }
    // What a package requires of its solution may happen on a test that was skipped.
    let mut solutions = problem.package.solutions.iter();
    if let Some(own) = solutions.find(|own| {
        own.source
            .as_ref()
            .is_ok_and(|own| Arc::ptr_eq(own, source))
    }) && !own.expected.is_accepted()
        && !Expectation::Package(own.expected.clone()).is_met(judged)
    {
        judging.fill_in(judged, true)?;
    }
    rules.apply(suite, judged)
}

/// An entry whose solution and tests are both there.
struct Judging<'a> {
    programs: ProblemPrograms<'a>,
    entry: &'a Entry,
    solution: &'a Solution,
    suite: &'a Suite,
}

impl Judging<'_> {
    /// Gives `judged` its verdict and score, running only what the cache does not know.
    fn fill_in(&self, judged: &mut Judged, all_tests: bool) -> Result<()> {
        let builder = self.programs.builder;
        let key = self.programs.verdicts_key(self.solution)?;
        let cached: Option<CachedResults> = if self.entry.rerun {
            None
        } else {
            builder.cache().get(&key)
        };
        let cached = cached.unwrap_or_default();
        let known = |test: &Test| {
            cached
                .get(&test.case.digest())
                .cloned()
                .map_or_else(OnceLock::new, OnceLock::from)
        };
        let attempt = Attempt {
            builder,
            name: &self.entry.name,
            suite: self.suite,
            groups: self.suite.groups(self.programs.problem),
            all_tests,
            results: self.suite.tests.iter().map(known).collect(),
        };
        let known = attempt.known();
        judged.cached = known.is_some();
        if let Some(counted) = known {
            return self.report(judged, &counted);
        }
        match TestRunner::build(self.programs, self.solution, Flavor::Contest)? {
            Ok(runner) => {
                let has_many = self.suite.tests.len() >= FEWEST_TESTS;
                let warm = has_many.then(|| runner.with_warm_start());
                let counted = attempt.run(&warm.unwrap_or(runner));
                // Also after Ctrl-C, so that the next run resumes.
                self.store(&key, cached, &attempt);
                self.report(judged, &counted?)
            }
            Err(failure) => {
                let is_rerun = self.entry.rerun || builder.cache().is_rerun();
                judged.cached =
                    builder.build(self.solution, Flavor::Contest)?.was_cached && !is_rerun;
                judged.verdict = Some(Verdict::Ce);
                let report = CompileReport::new(self.solution, &failure);
                judged.explanation = Some(report.explanation);
                (judged.compiler_output, judged.doubts) = (report.log, report.doubts);
                self.score(judged, |_| 0.0);
                Ok(())
            }
        }
    }

    /// Adds the attempt's results to those in the cache.
    fn store(&self, key: &VerdictsKey, mut results: CachedResults, attempt: &Attempt) {
        static WARN: Once = Once::new();
        for (test, result) in self.suite.tests.iter().zip(&attempt.results) {
            if let Some(result) = result.get().filter(|result| result.is_repeatable()) {
                results.insert(test.case.digest(), result.clone());
            }
        }
        let builder = self.programs.builder;
        if let Err(error) = builder.cache().put(key, &results) {
            WARN.call_once(|| {
                builder.emit(Event::Warning(&format!("verdicts are not kept: {error}")))
            });
        }
    }

    fn report(&self, judged: &mut Judged, Counted { results, deciding }: &Counted) -> Result<()> {
        let tests = self.suite.tests.iter().zip(results);
        judged.tests = tests
            .map(|(test, result)| TestReport::new(&test.name, *result))
            .collect();
        self.score(judged, |test| {
            results[test].map_or(0.0, |result| result.credit)
        });
        judged.cases = cases::reports(self.solution, self.suite, self.programs.problem, results)?;
        if self.entry.lists_failures {
            let tests = self.suite.tests.iter().zip(results);
            judged.failures = tests
                .filter_map(|(test, result)| Some((test, (*result)?)))
                .filter(|(_, result)| result.verdict != Verdict::Ac)
                .take(LISTED_FAILURES)
                .map(|(test, result)| Failure::new(self.solution, test, result))
                .collect::<Result<_>>()?;
        }
        judged.verdict = Some(Verdict::Ac);
        judged.doubts.clear();
        for doubt in results.iter().flatten().filter_map(|result| result.doubt) {
            if !judged.doubts.contains(&doubt.to_string()) {
                judged.doubts.push(doubt.to_string());
            }
        }
        let Some((test, result)) =
            deciding.and_then(|index| Some((&self.suite.tests[index], results[index]?)))
        else {
            return Ok(());
        };
        judged.verdict = Some(result.verdict);
        if result.verdict == Verdict::Je {
            (judged.score, judged.groups) = (None, Vec::new());
        }
        judged.failure = Some(Failure::new(self.solution, test, result)?);
        let explainer = Explainer::new(self.programs, self.solution);
        judged.explanation = Some(if self.entry.explain {
            explainer.explain(&test.case, result)?
        } else {
            explainer
                .explain_refusal(result)
                .unwrap_or_else(|| Explanation::of_result(result))
        });
        Ok(())
    }

    /// Fills in the points, given the share that each test earned.
    fn score(&self, judged: &mut Judged, credit: impl Fn(usize) -> f64) {
        let groups = self.suite.groups(self.programs.problem);
        let scores = score::group_scores(groups, &self.suite.tests, credit);
        judged.score = Some(scores.iter().sum());
        let named = groups.iter().zip(scores).filter_map(|(group, score)| {
            Some(GroupScore {
                name: group.name.clone()?,
                score,
                max_score: group.points,
            })
        });
        judged.groups = named.collect();
    }
}
