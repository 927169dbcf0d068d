//! The reports of `check`: a line for each problem, and its findings beneath.

use std::time::Duration;

use judge_base::text::{clip, count};
use judge_base::units::Time;
use judge_engine::Expectation;
use judge_sandbox::Level;
use judge_tools::check::{Checked, Finding, Severity, Step, Timing};
use serde::Serialize;

use super::ci::{Case, Remark};
use super::details::Details;
use super::human::{self, Row, one_line};
use super::json;
use super::style::{BAD, CAUTION, FAINT, FAULT, GOOD, STRONG, heading, paint};

const DETAIL_LINES: usize = 25;

pub struct CheckReport {
    pub strict: bool,
    pub sandbox: Level,
}

impl CheckReport {
    pub fn fails(&self, severity: Severity) -> bool {
        self.strict || severity > Severity::Warning
    }

    fn passes(&self, checked: &Checked) -> bool {
        !checked.worst().is_some_and(|worst| self.fails(worst))
    }

    pub fn problem(&self, checked: &Checked) -> String {
        let word = if self.passes(checked) {
            heading(GOOD, "ok")
        } else {
            heading(BAD, "FAILED")
        };
        let name = paint(STRONG, format_args!("{:6}", one_line(&checked.problem)));
        let mut line = format!("{word} {name}");
        if checked.tests > 0 {
            let (tests, submissions) = (
                count(checked.tests, "test"),
                count(checked.submissions.len(), "submission"),
            );
            line += &format!(
                " {tests}, {submissions}{}",
                paint(FAINT, timing(&checked.timing))
            );
        }
        let mut lines = vec![line];
        for finding in &checked.findings {
            let style = match finding.severity {
                Severity::Warning => CAUTION,
                Severity::Error => BAD,
                Severity::Fault => FAULT,
            };
            lines.push(format!(
                "{} {}",
                heading(style, finding.severity),
                one_line(headline(finding))
            ));
            lines.extend(details(finding));
        }
        lines.extend((!checked.findings.is_empty()).then(String::new));
        lines.join("\n")
    }

    pub fn summary(&self, results: &[Checked], elapsed: Duration) -> String {
        let findings = results.iter().flat_map(|checked| &checked.findings);
        let number = |severity| {
            findings
                .clone()
                .filter(|finding| finding.severity == severity)
                .count()
        };
        let faults = match number(Severity::Fault) {
            0 => String::new(),
            faults => format!("{}, ", count(faults, "fault")),
        };
        let passed = results.iter().all(|checked| self.passes(checked));
        format!(
            "{} {} in {}: {faults}{}, {}{}",
            heading(if passed { GOOD } else { BAD }, "Summary"),
            count(results.len(), "problem"),
            Time(elapsed),
            count(number(Severity::Error), "error"),
            count(number(Severity::Warning), "warning"),
            paint(FAINT, format_args!(" (sandbox: {})", self.sandbox)),
        )
    }

    pub fn json(&self, results: &[Checked]) -> String {
        #[derive(Serialize)]
        struct Report<'a> {
            passed: bool,
            sandbox: Level,
            results: &'a [Checked],
        }
        let passed = results.iter().all(|checked| self.passes(checked));
        json::document(&Report {
            passed,
            sandbox: self.sandbox,
            results,
        })
    }

    /// One for each step, and one for each submission.
    pub fn cases(&self, results: &[Checked]) -> Vec<Case> {
        let mut cases = Vec::new();
        for checked in results {
            let steps = checked
                .steps
                .iter()
                .filter(|step| **step != Step::Submissions);
            for name in steps
                .map(Step::to_string)
                .chain(checked.submissions.iter().cloned())
            {
                let belongs = |finding: &&Finding| match &finding.result {
                    Some(judged) => judged.submission == name,
                    None => finding.step.to_string() == name,
                };
                let mut case = Case::new(&checked.problem, &name);
                case.remarks.extend(
                    checked
                        .findings
                        .iter()
                        .filter(belongs)
                        .map(|finding| self.remark(finding)),
                );
                cases.push(case);
            }
        }
        cases
    }

    fn remark(&self, finding: &Finding) -> Remark {
        let least = if self.strict {
            Severity::Error
        } else {
            Severity::Warning
        };
        Remark {
            file: finding.file.clone(),
            line: finding.line,
            ..Remark::new(
                finding.severity.max(least),
                headline(finding),
                &details(finding).join("\n"),
            )
        }
    }
}

fn timing(timing: &Timing) -> String {
    let time = |ms: f64| Time(Duration::from_secs_f64(ms / 1e3));
    let parts = [
        ("slowest right", timing.slowest_right_ms),
        ("limit", timing.time_limit_ms),
        ("suggested", timing.suggested_time_limit_ms),
    ];
    let parts = parts
        .into_iter()
        .filter_map(|(label, ms)| Some(format!("; {label} {}", time(ms?))));
    parts.collect()
}

fn headline(finding: &Finding) -> &str {
    finding.message.lines().next().unwrap_or_default()
}

fn details(finding: &Finding) -> Vec<String> {
    let mut before = Details::default();
    let (_, more) = finding.message.split_once('\n').unwrap_or_default();
    before.text("", &clip(more, DETAIL_LINES, 200));
    let result = finding.result.iter().flat_map(|judged| {
        human::details(&Row {
            judged,
            expectation: Expectation::ACCEPTED,
            source: None,
            shrink: None,
        })
    });
    let mut after = Details::default();
    match (&finding.file, finding.line) {
        (Some(file), Some(line)) => after.text("at", &format!("{file}:{line}")),
        (Some(file), None) if !headline(finding).contains(file) => after.text("at", file),
        _ => {}
    }
    after.text("help", finding.help.as_deref().unwrap_or_default());
    before
        .into_lines()
        .into_iter()
        .chain(result)
        .chain(after.into_lines())
        .collect()
}
