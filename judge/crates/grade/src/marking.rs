//! Judges a class's programs, and turns scores into marks.

use std::collections::HashMap;
use std::sync::Arc;

use judge_base::{Digest, Error, Result, Verdict};
use judge_engine::{Engine, Entry, Event, Explanation, Judged, Plan, Remote, Selection, Status};
use judge_problem::language::Source;
use judge_tools::stress::{KnownAnswers, small_counterexample};

use super::assignment::{Assignment, Task};
use super::class::{Class, Member};
use super::gradebook::{
    self, Changes, Counterexample, Gradebook, GradedProblem, GradedResult, HandIn, Reveal,
    SourceText, TestOutline, add_up, set_automatic_mark,
};
use super::matching::Match;
use super::names::listed;

/// Of each file's text in the gradebook.
const KEPT_BYTES: usize = 256 << 10;

/// Hears how far a long step has come.
pub trait Progress: Sync {
    /// Starts a step, which has this many parts if that is known.
    fn begin(&self, verb: &str, steps: Option<usize>);
    /// Counts one part as done.
    fn advance(&self);
}

/// Judges every program of the class, here or on `remote`, and works out the automatic marks.
/// `explain` allows the further runs that find the line at fault.
pub fn grade(
    engine: &Engine,
    remote: Option<&dyn Remote>,
    assignment: &Assignment,
    class: Class,
    explain: bool,
    progress: &dyn Progress,
) -> Result<Gradebook> {
    progress.begin("Preparing", None);
    let plan = |task: &Task| {
        engine
            .plan(task.problem.clone(), Selection::All)
            .map(Arc::new)
    };
    let plans = assignment
        .tasks
        .iter()
        .map(plan)
        .collect::<Result<Vec<_>>>()?;
    let picks = class
        .members
        .iter()
        .flat_map(|member| member.picks.iter().zip(&plans));
    let entries = picks.filter_map(|(pick, plan)| match pick {
        Match::Program { source, origin, .. } => Some(Entry {
            name: origin.clone(),
            source: Ok(source.clone()),
            plan: plan.clone(),
            all_tests: false,
            explain,
            lists_failures: true,
            rerun: false,
        }),
        Match::NotGraded(..) => None,
    });
    let entries: Vec<_> = entries.collect();
    progress.begin("Judging", Some(entries.len()));
    let judged = match remote {
        Some(remote) => remote.judge_all(engine, &entries, &|| progress.advance())?,
        None => engine.judge_all(&entries, &|_, _| progress.advance())?,
    };
    let mut judged = judged.into_iter();

    let mut book = Gradebook {
        format: gradebook::FORMAT,
        title: assignment.title.clone(),
        layout: class.layout,
        shard: None,
        problems: assignment
            .tasks
            .iter()
            .zip(&plans)
            .map(|(task, plan)| outline(assignment, task, plan))
            .collect(),
        manual: assignment.manual.clone(),
        marks_file: None,
        encoding: None,
        reveal: Reveal::None,
        students: Vec::new(),
        needs_a_look: class.concerns,
        similar: Vec::new(),
        not_compared: Vec::new(),
        changes: Changes::default(),
        worksheet: assignment.worksheet.clone(),
        lms: class.lms,
        results: Vec::new(),
    };
    for mut member in class.members {
        let first = book.results.len();
        for ((pick, task), plan) in member.picks.iter().zip(&assignment.tasks).zip(&plans) {
            let (judged, source) = match pick {
                Match::Program { source, .. } => (
                    judged.next().expect("a result for each entry"),
                    Some(&**source),
                ),
                Match::NotGraded(status, reason) => {
                    let mut judged = plan.unjudged("", engine.level());
                    judged.status = *status;

                    judged.explanation = Some(Explanation::plain(reason));
                    (judged, None)
                }
            };
            book.results
                .push(result(&member.student.id, judged, task.weight, source));
        }
        let results = &mut book.results[first..];
        for (result, percent) in results.iter_mut().zip(&member.penalties) {
            result.late_percent = Some(judge_base::units::rounded(*percent, 6));
        }
        add_up(&mut member.student, results, &book.manual);
        add_concerns(&mut member, &book.results[first..]);
        book.needs_a_look.append(&mut member.concerns);
        book.students.push(member.student);
    }
    // The search runs here, so it is not started unasked where workers do the judging.
    let is_wanted = |result: &GradedResult| match assignment.counterexamples {
        Some(is_wanted) => is_wanted,
        None => explain && remote.is_none() && !result.judged.failures.iter().any(|it| it.sample),
    };
    add_counterexamples(engine, &mut book, &entries, is_wanted, progress)?;
    Ok(book)
}

fn add_counterexamples(
    engine: &Engine,
    book: &mut Gradebook,
    entries: &[Entry],
    is_wanted: impl Fn(&GradedResult) -> bool,
    progress: &dyn Progress,
) -> Result<()> {
    let judged = book
        .results
        .iter_mut()
        .filter(|result| result.judged.status == Status::Judged);
    let is_wrong =
        |result: &GradedResult| matches!(result.judged.verdict, Some(Verdict::Wa | Verdict::Re));
    let wrong: Vec<_> = judged
        .zip(entries)
        .filter(|(result, _)| is_wrong(result) && is_wanted(result))
        .collect();
    if wrong.is_empty() {
        return Ok(());
    }
    progress.begin("Shrinking", Some(wrong.len()));
    let mut answers = HashMap::<_, KnownAnswers>::new();
    for (result, entry) in wrong {
        let Ok(source) = &entry.source else { continue };
        let problem = &entry.plan.problem;
        let known = answers.entry(Arc::as_ptr(problem)).or_default();
        match small_counterexample(engine, problem, source, known) {
            Ok(found) => {
                result.counterexample = found.map(|found| Counterexample {
                    input: found.input,
                    expected: found.expected,
                    actual: found.actual,
                    call: found.call,
                    reason: found.explanation.text,
                    mismatch: found.mismatch,
                    stderr: found.stderr,
                });
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            // The mark stands without one.
            Err(error) => engine.emit(Event::Warning(&format!(
                "no counterexample for {}: {error}",
                entry.name
            ))),
        }
        progress.advance();
    }
    Ok(())
}

fn outline(assignment: &Assignment, task: &Task, plan: &Plan) -> GradedProblem {
    let tests = plan.suite.iter().flat_map(|suite| {
        let groups = suite.groups(&plan.problem);
        suite.tests.iter().map(move |test| TestOutline {
            name: test.name.clone(),
            sample: test.is_sample,
            groups: test
                .groups
                .iter()
                .filter_map(|group| groups[*group].name.clone())
                .collect(),
        })
    });
    GradedProblem {
        id: task.problem.name.clone(),
        title: task.problem.title.clone(),
        weight: task.weight,
        tests: tests.collect(),
        starter: (task.starter.as_ref()).map_or(Vec::new(), |starter| starter.sources.clone()),
        hand_in: HandIn::new(assignment, task),
    }
}

fn result(student: &str, judged: Judged, weight: f64, source: Option<&Source>) -> GradedResult {
    let files = source.map_or(&[][..], |source| &source.files);
    let mut texts: Vec<_> = files.iter().map(|file| file.text.trim()).collect();
    texts.sort();
    let kept = |text: &str| {
        if text.len() > KEPT_BYTES {
            format!("{}…", &text[..text.floor_char_boundary(KEPT_BYTES)])
        } else {
            text.to_owned()
        }
    };
    let mut result = GradedResult {
        student: student.to_owned(),
        mark: None,
        automatic_mark: None,
        unrounded_mark: None,
        late_percent: None,
        judged,
        sources: files
            .iter()
            .map(|file| SourceText {
                name: file.path.display().to_string(),
                text: kept(&file.text),
            })
            .collect(),
        source_hash: texts
            .iter()
            .any(|text| !text.is_empty())
            .then(|| Digest::of_value(&texts)),
        counterexample: None,
    };
    set_automatic_mark(&mut result, weight);
    result
}

/// Adds what judging has shown to need a look.
fn add_concerns(member: &mut Member, results: &[GradedResult]) {
    for (
        task,
        GradedResult {
            judged, sources, ..
        },
    ) in results.iter().enumerate()
    {
        let mut reasons = judged.doubts.clone();
        let has_failed = judged.verdict.is_some_and(|verdict| verdict != Verdict::Ac);
        if let (Some(Verdict::Je), Some(why)) = (judged.verdict, &judged.explanation) {
            reasons.push(format!(
                "could not be judged, so it has no mark: {}",
                why.text
            ));
        } else if has_failed && judged.max_score > 0.0 && judged.score == Some(judged.max_score) {
            let test = match &judged.failure {
                Some(failure) if failure.sample => "a sample",
                _ => "a test",
            };
            let text = format!("fails {test} that scores nothing, and so has full marks");
            member
                .student
                .notes
                .push(format!("{}: {text}", judged.problem));
            reasons.push(text);
        } else if has_failed {
            let doubts = member
                .doubts_on_failure
                .iter()
                .filter(|(about, _)| *about == task);
            reasons.extend(doubts.map(|(_, doubt)| doubt.clone()));
            // The fault could lie in which files were put together.
            if sources.len() > 1 && judged.score == Some(0.0) {
                let names = listed(sources.iter().map(|file| &file.name));
                reasons.push(format!("scores nothing as one program: {names}"));
            }
        }
        for reason in reasons {
            member.concern(Some(&judged.problem), reason);
        }
    }
}
