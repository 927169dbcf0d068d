//! `judge list` and `show`: read about problems.

use std::path::PathBuf;

use clap::Args;
use judge_base::Result;
use judge_base::text::printable;
use judge_base::units::rounded;
use judge_engine::Selection;
use judge_problem::{Origin, Problem};
use serde::Serialize;

use super::context::BUNDLE;
use super::{Context, Exit};
use crate::report::details::Details;
use crate::report::human::one_line;
use crate::report::json;
use crate::report::style::{FAINT, STRONG, paint};

const SAMPLE_BYTES: u64 = 16 << 10;

/// List the bundled problems, and those under ./problems
#[derive(Args)]
#[command(after_help = "Example:\n  judge list")]
pub struct List {}

/// Print a problem's statement, limits and samples
#[derive(Args)]
#[command(after_help = "Example:\n  judge show 2206")]
pub struct Show {
    /// A folder, a name under ./problems or a bundled id
    problem: PathBuf,
}

#[derive(Serialize)]
struct Summary {
    name: String,
    title: String,
    time_limit_ms: u128,
    memory_limit_kib: u64,
    max_score: f64,
}

impl Summary {
    fn of(problem: &Problem) -> Self {
        Self {
            name: problem.name.clone(),
            title: problem.title.clone(),
            time_limit_ms: problem.limits.time.0.as_millis(),
            memory_limit_kib: problem.limits.memory.0 / 1024,
            max_score: problem.max_score(),
        }
    }
}

impl List {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let mut catalog = context.catalog();
        let mut exit = Exit::AsExpected;
        let mut problems = Vec::new();
        for origin in Origin::all(BUNDLE) {
            match catalog.load(&origin) {
                Ok(problem) => problems.push(problem),
                Err(error) => {
                    context.console.error(&error);
                    exit = exit.max(Exit::from(&error));
                }
            }
        }
        if !context.is_human() {
            let problems: Vec<_> = problems.iter().map(Summary::of).collect();
            context
                .console
                .print(json::document(&serde_json::json!({"problems": problems})));
            return Ok(exit);
        }
        let width = problems
            .iter()
            .map(|problem| problem.name.chars().count())
            .max()
            .unwrap_or(0);
        for Problem {
            name,
            title,
            limits,
            ..
        } in &problems
        {
            let name = paint(STRONG, format_args!("{:>width$}", one_line(name)));
            let limits = paint(
                FAINT,
                format_args!("{:>6} {:>8}", limits.time, limits.memory),
            );
            context
                .console
                .print(format_args!("{name} {limits}  {}", one_line(title)));
        }
        Ok(exit)
    }
}

#[derive(Serialize)]
struct Whole<'a> {
    #[serde(flatten)]
    summary: Summary,
    source: &'a Option<String>,
    statement: &'a Option<String>,
    input: Option<&'a str>,
    samples: Vec<Sample>,
}

#[derive(Serialize)]
struct Sample {
    input: String,
    answer: String,
}

impl Show {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let problem = context.problem(&self.problem)?;
        let whole = Whole {
            summary: Summary::of(&problem),
            source: &problem.source,
            statement: &problem.statement,
            input: problem.input.as_ref().map(|format| format.text.as_str()),
            samples: samples(context, &problem)?,
        };
        context.console.print(match context.is_human() {
            true => page(&problem, &whole),
            false => json::document(&whole),
        });
        Ok(Exit::AsExpected)
    }
}

/// Through the engine, as a sample may leave its answer to the reference.
fn samples(context: &Context, problem: &Problem) -> Result<Vec<Sample>> {
    if !problem.stored.iter().any(|test| test.is_sample) {
        return Ok(Vec::new());
    }
    let engine = context.engine_for(problem)?;
    let text = |data: &judge_engine::cache::Data| {
        data.start(SAMPLE_BYTES)
            .map(|it| String::from_utf8_lossy(&it).into_owned())
    };
    let tests = engine
        .suite_builder(problem)
        .build(Selection::Samples)?
        .tests;
    tests
        .iter()
        .map(|test| {
            Ok(Sample {
                input: text(&test.case.input)?,
                answer: text(&test.case.answer)?,
            })
        })
        .collect()
}

fn page(problem: &Problem, whole: &Whole) -> String {
    let statement = problem.statement.as_deref().unwrap_or_default().trim();
    // Our own heading gives the title.
    let body = statement.strip_prefix("# ").map_or(statement, |it| {
        it.split_once('\n').map_or("", |it| it.1.trim())
    });
    let mut parts = vec![
        paint(
            STRONG,
            one_line(&format!("{}: {}", problem.name, problem.title)),
        ),
        printable(body),
    ];
    let mut facts = Details::default();
    let extra = if problem.limits.is_baekjoon() {
        ", and Baekjoon's extra for slow languages"
    } else {
        ""
    };
    facts.text(
        "limits",
        &format!("{}, {}{extra}", problem.limits.time, problem.limits.memory),
    );
    facts.text("format", whole.input.unwrap_or_default().trim());
    let groups = problem.groups.iter().filter_map(|group| {
        let condition = group
            .condition
            .as_ref()
            .and_then(|it| it.text.rsplit_once("\nwhere "));
        let condition = condition
            .map(|(_, condition)| format!(", where {condition}"))
            .unwrap_or_default();
        Some(format!(
            "{}: {} points{condition}\n",
            group.name.as_ref()?,
            rounded(group.points, 2)
        ))
    });
    facts.text("groups", &groups.collect::<String>());
    facts.text("source", problem.source.as_deref().unwrap_or_default());
    parts.push(facts.into_lines().join("\n"));
    for (number, sample) in (1..).zip(&whole.samples) {
        // Without a margin, so that it can be copied.
        let [input, answer] =
            [&sample.input, &sample.answer].map(|text| printable(text.trim_end()));
        parts.push(format!(
            "{}\n{input}",
            paint(STRONG, format_args!("Sample input {number}"))
        ));
        parts.push(format!(
            "{}\n{answer}",
            paint(STRONG, format_args!("Sample output {number}"))
        ));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}
