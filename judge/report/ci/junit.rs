//! JUnit XML, in the shape that both GitLab and Jenkins read: a suite for each problem.

use std::collections::HashSet;
use std::time::Duration;

use judge_tools::check::Severity;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Case, Escape, Remark, defuse};

pub fn junit(title: &str, cases: &[Case]) -> String {
    let mut suites = Vec::<(&str, TestSuite)>::new();
    let mut taken = HashSet::new();
    for case in cases {
        let index = suites
            .iter()
            .position(|(problem, _)| *problem == case.problem)
            .unwrap_or_else(|| {
                suites.push((&case.problem, TestSuite::new(&case.problem)));
                suites.len() - 1
            });
        let suite = &mut suites[index].1;
        suite.set_time(suite.time.unwrap_or_default() + case.time);
        suite.add_test_case(test_case(case, distinct_name(case, &mut taken)));
    }
    let mut report = Report::new(title);
    report.set_time(cases.iter().map(|case| case.time).sum::<Duration>());
    report.add_test_suites(suites.into_iter().map(|(_, suite)| suite));
    let xml = report
        .to_string()
        .expect("the report is written to memory, and holds only text");
    defuse(xml.trim_end(), Escape::Xml).into_owned()
}

/// GitLab keeps only the first of cases whose names agree in their ASCII letters and digits.
fn distinct_name(case: &Case, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{} ({number})", case.name));
    let mut names = std::iter::once(case.name.clone()).chain(numbered);
    let slug = |name: &str| {
        let whole = format!("{}-{name}", case.problem).to_ascii_lowercase();
        whole.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
    };
    names
        .find(|name| taken.insert(slug(name)))
        .unwrap_or_default()
}

fn test_case(case: &Case, name: String) -> TestCase {
    // The writer would drop tabs.
    let text = case
        .remarks
        .iter()
        .map(Remark::text)
        .collect::<Vec<_>>()
        .join("\n\n")
        .replace('\t', "    ");
    let worst = case
        .remarks
        .iter()
        .find(|remark| Some(remark.severity) == case.worst());
    let mut test = TestCase::new(name, TestCaseStatus::success());
    match worst {
        None => {}
        Some(Remark {
            severity: Severity::Warning,
            ..
        }) => drop(test.set_system_out(format!("warning: {text}"))),
        Some(remark) => {
            test.status = TestCaseStatus::non_success(match remark.severity {
                Severity::Fault => NonSuccessKind::Error,
                _ => NonSuccessKind::Failure,
            });
            // Jenkins shows the message, and GitLab only the text.
            test.status
                .set_message(&remark.message)
                .set_description(text);
        }
    }
    if let Some(file) = worst.and_then(|remark| remark.file.as_deref()) {
        test.extra
            .insert("file".into(), super::one_line(file).into());
    }
    // Jenkins takes all before the last dot for a package.
    test.set_classname(case.problem.replace('.', "_"))
        .set_time(case.time);
    test
}
