//! `judge doctor`: what works on this machine, and the remedy for what does not.

use clap::Args;
use judge_base::units::Size;
use judge_base::{Error, Result};
use judge_engine::{Engine, HiddenPaths, Settings};
use judge_sandbox::Level;
use rayon::prelude::*;
use serde::Serialize;

use super::{Context, Exit};
use crate::doctor::{Health, LanguageReport, Protection, try_language, try_protections};
use crate::report::details::Details;
use crate::report::human::one_line;
use crate::report::json;
use crate::report::style::{BAD, CAUTION, FAINT, GOOD, STRONG, heading, paint};

/// Try each protection and each language, and say what is missing
#[derive(Args)]
#[command(after_help = "Example:\n  judge doctor")]
pub struct Arguments {}

#[derive(Serialize)]
struct Report {
    /// The level that other commands use.
    sandbox: Level,
    jobs: usize,
    levels: Vec<LevelReport>,
    languages: Vec<LanguageReport>,
}

#[derive(Serialize)]
struct LevelReport {
    level: Level,
    available: bool,
    message: Option<String>,
    protections: Vec<Protection>,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let start = |level| {
            Engine::start(
                Settings {
                    level,
                    ..context.settings()
                },
                HiddenPaths::default(),
                context.console.clone(),
            )
        };
        let engine = start(context.shared.level())?;
        context.console.begin("Probing", None);
        let mut levels = Vec::new();
        for level in Level::ALL
            .into_iter()
            .filter(|level| *level != Level::None || engine.level() == Level::None)
        {
            let (message, protections) =
                match start(Some(level)).and_then(|engine| try_protections(&engine)) {
                    Ok(protections) => (None, protections),
                    Err(Error::Cancelled) => return Err(Error::Cancelled),
                    Err(error) => (Some(error.to_string()), Vec::new()),
                };
            levels.push(LevelReport {
                level,
                available: message.is_none(),
                message,
                protections,
            });
        }
        let all = context.languages.all();
        let languages = engine.on_workers(|| {
            all.par_iter()
                .map(|language| try_language(&engine, language))
                .collect()
        });
        context.console.end();
        let report = Report {
            sandbox: engine.level(),
            jobs: engine.jobs(),
            levels,
            languages,
        };
        context.console.print(if context.is_human() {
            report.page()
        } else {
            json::document(&report)
        });
        Ok(if report.is_sound() {
            Exit::AsExpected
        } else {
            Exit::Unexpected
        })
    }
}

impl Report {
    /// A language that is not installed is a choice, not a defect.
    fn is_sound(&self) -> bool {
        let in_use = self.levels.iter().filter(|it| it.level == self.sandbox);
        in_use
            .into_iter()
            .all(|it| it.available && it.protections.iter().all(|protection| protection.holds))
            && self
                .languages
                .iter()
                .all(|language| language.status != Health::Broken)
    }

    fn page(&self) -> String {
        let mut lines = Vec::new();
        let remark = |message: &Option<String>| {
            let mut details = Details::default();
            details.text("", message.as_deref().unwrap_or_default());
            details.into_lines()
        };
        for level in &self.levels {
            let state = if level.level == self.sandbox {
                "in use"
            } else if level.available {
                "available"
            } else {
                "not available"
            };
            lines.push(paint(
                STRONG,
                format_args!("Sandbox level {}: {state}", level.level),
            ));
            for Protection { promise, holds } in &level.protections {
                lines.push(format!(
                    "{} {promise}",
                    if *holds {
                        heading(GOOD, "ok")
                    } else {
                        heading(BAD, "NOT HELD")
                    }
                ));
            }
            lines.extend(remark(&level.message));
        }
        lines.push(paint(STRONG, "Languages"));
        for language in &self.languages {
            let status = match language.status {
                Health::Ok => heading(GOOD, "ok"),
                Health::Missing => heading(CAUTION, "missing"),
                Health::Broken => heading(BAD, "BROKEN"),
            };
            let [version, tool] = [&language.version, &language.tool]
                .map(|it| one_line(it.as_deref().unwrap_or_default()));
            lines.push(format!(
                "{status} {:10} {version} {}",
                one_line(&language.language),
                paint(FAINT, tool)
            ));
            lines.extend(remark(&language.message));
        }
        lines.push(paint(STRONG, "Machine"));
        lines.push(format!(
            "{} {} at once by default",
            heading(FAINT, "jobs"),
            self.jobs
        ));
        lines.push(format!(
            "{} {}",
            heading(FAINT, "stack"),
            match judge_sandbox::largest_stack() {
                u64::MAX => "as large as the memory limit".into(),
                bytes => format!(
                    "at most {}; raise the hard limit (ulimit -Hs) for deeper recursion",
                    Size(bytes)
                ),
            }
        ));
        lines.join("\n")
    }
}
