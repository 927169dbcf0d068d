//! The terminal report of a batch: one aligned line for each submission, and details for failures.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_base::Verdict;
use judge_base::text::{count, printable};
use judge_base::units::{Size, Time, rounded};
use judge_engine::{Expectation, Judged, StartMode, TestReport};
use judge_problem::language::Source;

use super::details::Details;
use super::style::{BAD, CAUTION, FAINT, GOOD, STRONG, heading, of_verdict, paint};

const COMPILER_LINES: usize = 25;

pub struct Table {
    pub problem_width: usize,
    /// List every test with its stderr, and explain expected failures too.
    pub verbose: bool,
}

pub struct Row<'a> {
    pub judged: &'a Judged,
    pub expectation: Expectation,
    pub source: Option<&'a Source>,
    /// The command that would shrink the failing input.
    pub shrink: Option<String>,
}

impl Table {
    pub fn submission(&self, row: &Row) -> String {
        let judged = row.judged;
        let is_met = row.expectation.is_met(judged);
        let verdict = match judged.verdict {
            Some(verdict) if is_met => heading(GOOD, verdict),
            Some(Verdict::Ac) => heading(BAD, Verdict::Ac),
            Some(verdict) => heading(of_verdict(verdict), verdict),
            None => heading(CAUTION, "SKIP"),
        };
        let remark = match (&row.expectation, is_met) {
            (&Expectation::ACCEPTED, _) => String::new(),
            (_, true) => paint(FAINT, " (as expected)"),
            (expected, false) => paint(BAD, format_args!(" (expected {expected})")),
        };
        let score = judged
            .score
            .map_or("-".into(), |score| rounded(score, 2).to_string());
        let score = format!("{score}/{}", rounded(judged.max_score, 2));
        let mut lines = vec![format!(
            "{verdict} {} {score:>9}  {}  {}{remark}{}",
            usage(&judged.tests),
            paint(
                FAINT,
                format_args!("{:1$}", one_line(&judged.problem), self.problem_width)
            ),
            paint(STRONG, one_line(&judged.submission)),
            if judged.cached {
                paint(FAINT, " (cached)")
            } else {
                String::new()
            },
        )];
        if self.verbose {
            let told = judged.failure.as_ref().map(|failure| &failure.test);
            for report in &judged.tests {
                lines.push(test(report));
                if told != Some(&report.name) {
                    let mut details = Details::default();
                    details.stderr(&report.stderr);
                    lines.extend(details.into_lines());
                }
            }
        }
        if self.verbose || !is_met {
            let details = details(row);
            let gap = (!details.is_empty()).then(String::new);
            lines.extend(details.into_iter().chain(gap));
        }
        lines.join("\n")
    }
}

pub fn one_line(name: &str) -> String {
    printable(name).replace('\n', "\\n")
}

/// The worst time and the worst memory.
fn usage(tests: &[TestReport]) -> String {
    let time = tests.iter().filter_map(|test| test.cpu_ms).reduce(f64::max);
    let time = time.map_or("-".into(), |ms| {
        Time(Duration::from_secs_f64(ms / 1e3)).to_string()
    });
    let memory = tests.iter().filter_map(|test| test.memory_kib).max();
    let memory = memory.map_or("-".into(), |kib| Size(kib * 1024).to_string());
    format!("[{time:>7} {memory:>9}]")
}

fn test(test: &TestReport) -> String {
    let verdict = match test.verdict {
        Some(verdict) => heading(of_verdict(verdict).effects(Default::default()), verdict),
        None => heading(FAINT, "skipped"),
    };
    let start = match test.start {
        Some(StartMode::Forked) => "forked",
        Some(StartMode::Resident) => "resident",
        Some(StartMode::Fresh) | None => "",
    };
    format!(
        "{verdict} {} {}  {}",
        usage(std::slice::from_ref(test)),
        paint(FAINT, format_args!("{start:>9}")),
        one_line(&test.name)
    )
}

pub fn details(row: &Row) -> Vec<String> {
    let judged = row.judged;
    let mut details = Details::default();
    if let Some(log) = &judged.compiler_output {
        details.text(
            "compiler",
            &judge_base::text::clip(log, COMPILER_LINES, 200),
        );
        judged
            .doubts
            .iter()
            .for_each(|doubt| details.text("doubt", doubt));
        return details.into_lines();
    }
    if let Some(failure) = &judged.failure {
        details.failure(failure);
    }
    let reason = judged.failure.as_ref().map(|failure| &failure.reason);
    if let Some(explanation) = judged
        .explanation
        .as_ref()
        .filter(|explanation| Some(&explanation.text) != reason)
    {
        details.explanation(explanation, row.source);
    }
    let told = judged.failure.as_ref().map(|failure| &*failure.test);
    details.cases(&judged.cases, told);
    for violation in &judged.violations {
        details.violation(violation, row.source);
    }
    judged
        .doubts
        .iter()
        .for_each(|doubt| details.text("doubt", doubt));
    if let Some(keys) = judged.would_pass_with.first() {
        let flags = keys.flags();
        let advice = format!("every test passes with {flags}, or with {keys} under [checker]");
        details.text("near miss", &advice);
    }
    if let Some(command) = &row.shrink {
        details.text("shrink it", command);
    }
    details.into_lines()
}

/// `failed_inputs` counts the runs that failed on an input without an answer.
pub fn summary(
    results: &[Judged],
    expectations: &[Expectation],
    failed_inputs: usize,
    elapsed: Duration,
) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for judged in results {
        *counts.entry(judged.verdict).or_default() += 1;
    }
    let counts = counts.into_iter().map(|(verdict, number)| match verdict {
        Some(verdict) => format!("{number} {verdict}"),
        None => format!("{number} unreadable"),
    });
    let unexpected = results
        .iter()
        .zip(expectations)
        .filter(|(judged, expectation)| !expectation.is_met(judged))
        .count();
    let outcome = match unexpected {
        _ if results.is_empty() => "nothing to do".into(),
        _ if expectations
            .iter()
            .all(|expectation| *expectation == Expectation::ACCEPTED) =>
        {
            String::new()
        }
        0 => "; all as expected".into(),
        _ => format!("; {unexpected} not as expected"),
    };
    let unanswered = match failed_inputs {
        0 => String::new(),
        number => format!("; {} without an answer failed", count(number, "input")),
    };
    let tests = results.iter().flat_map(|judged| &judged.tests);
    let is_warm = |test: &&TestReport| test.start.is_some_and(|start| start != StartMode::Fresh);
    let warm = match tests.filter(is_warm).count() {
        0 => String::new(),
        number => format!("; {} timed from a warm start", count(number, "test")),
    };
    let sandbox = results
        .first()
        .map(|judged| format!(" (sandbox: {}{warm})", judged.sandbox));
    format!(
        "{} {} in {}: {}{outcome}{unanswered}{}",
        heading(
            if unexpected + failed_inputs == 0 {
                GOOD
            } else {
                BAD
            },
            "Summary"
        ),
        count(results.len(), "submission"),
        Time(elapsed),
        counts.collect::<Vec<_>>().join(", "),
        paint(FAINT, sandbox.unwrap_or_default()),
    )
}
