//! What every command starts from: the shared flags, made into ready objects.

use std::cell::Cell;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use judge_base::text::count;
use judge_base::{Cancel, Result, Shard};
use judge_engine::{Engine, HiddenPaths, Settings};
use judge_problem::language::{Language, Languages, SourceOptions};
use judge_problem::{Bundle, Catalog, Origin, Overrides, Problem};
use judge_sandbox::Level;

use super::shared::{Format, Shared};
use crate::report::Console;
use crate::report::ci::{self, Case, GitHub};

/// The problems that come with the binary.
pub const BUNDLE: Bundle = Bundle(&PROBLEMS);
static PROBLEMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");

pub struct Context {
    pub shared: Shared,
    pub console: Arc<Console>,
    pub cancel: Cancel,
    pub languages: Languages,
    language: Option<Arc<Language>>,
    has_warned_unconfined: Cell<bool>,
}

impl Context {
    pub fn new(shared: Shared, console: Arc<Console>, cancel: Cancel) -> Result<Self> {
        let languages = Languages::load(shared.languages_file().as_deref())?;
        Ok(Self {
            language: shared
                .lang
                .as_deref()
                .map(|name| languages.named(name))
                .transpose()?,
            shared,
            console,
            cancel,
            languages,
            has_warned_unconfined: Cell::new(false),
        })
    }

    pub fn is_human(&self) -> bool {
        self.shared.format == Format::Human
    }

    /// Prints the form of a report that `--format` asks for, in a command that has no JUnit form.
    pub fn print_report(&self, human: impl FnOnce() -> String, json: impl FnOnce() -> String) {
        self.console
            .print(if self.is_human() { human() } else { json() });
    }

    /// Prints the cases as JUnit XML if that is the format, and tells GitHub Actions if we run there.
    pub fn report_to_ci(&self, command: &str, cases: &[Case]) {
        let title = format!("judge {command}");
        if self.shared.format == Format::Junit {
            self.console.print(ci::junit(&title, cases));
        }
        if let Some(github) = GitHub::detect() {
            github
                .annotations(cases)
                .iter()
                .for_each(|annotation| self.console.annotate(annotation));
            if let Err(error) = github.summarise(&title, cases) {
                self.console
                    .warn(&format!("cannot write the step summary: {error}"));
            }
        }
    }

    pub fn source_options(&self) -> SourceOptions<'_> {
        SourceOptions {
            languages: &self.languages,
            language: self.language.as_ref(),
            encoding: self.shared.encoding,
            cancel: &self.cancel,
        }
    }

    pub fn overrides(&self) -> Overrides {
        Overrides {
            time_limit: self.shared.time_limit,
            memory_limit: self.shared.memory_limit,
            starts_fresh: self.shared.no_warm_start,
            checker: self.shared.checker.clone(),
            tolerance: self.shared.tolerance,
            ignores_prompts: (self.shared.prompts).map(|how| how == super::shared::Prompts::Ignore),
            ignores_case: self.shared.ignore_case,
            ..Overrides::default()
        }
    }

    pub fn catalog(&self) -> Catalog<'_> {
        Catalog::new(self.source_options(), BUNDLE, self.overrides())
    }

    pub fn notes(&self, notes: &[String]) {
        notes.iter().for_each(|note| self.console.note(note));
    }

    /// Shows what may make a problem's marks wrong.
    pub fn warn_about(&self, problem: &Problem) {
        for warning in &problem.warnings {
            self.console.warn(warning);
        }
    }

    /// Leaves in `work` what falls to the shard, if there is one.
    pub fn keep_shard<T>(
        &self,
        shard: Option<Shard>,
        work: &mut Vec<T>,
        noun: &str,
        name: impl Fn(&T) -> String,
    ) {
        let Some(shard) = shard else { return };
        let all = count(work.len(), noun);
        work.retain(|item| shard.holds(&name(item)));
        self.console
            .note(&format!("the shard {shard} has {} of {all}", work.len()));
    }

    /// For the commands that work on one problem.
    pub fn problem(&self, name: &Path) -> Result<Problem> {
        let mut catalog = self.catalog();
        let problem = catalog.load(&Origin::named(name, BUNDLE)?)?;
        self.notes(&catalog.notes);
        Ok(problem)
    }

    pub fn engine_for(&self, problem: &Problem) -> Result<Engine> {
        let mut hidden_paths = HiddenPaths::default();
        hidden_paths.add_problem(problem);
        self.engine(hidden_paths)
    }

    pub fn settings(&self) -> Settings {
        Settings {
            fingerprint: env!("JUDGE_FINGERPRINT"),
            jobs: self.shared.jobs,
            level: self.shared.level(),
            drop_root: false,
            cache_folder: self.shared.cache_folder(),
            cache_size: self.shared.cache_size.0,
            cancel: self.cancel.clone(),
            rerun: self.shared.rerun,
            encoding: self.shared.encoding,
        }
    }

    pub fn engine(&self, hidden_paths: HiddenPaths) -> Result<Engine> {
        let engine = Engine::start(self.settings(), hidden_paths, self.console.clone())?;
        if engine.level() == Level::None && !self.has_warned_unconfined.replace(true) {
            self.console.warn(
                "no sandbox: programs run under limits, but can read your files and use the network \
                 (`judge doctor` says what this machine offers)",
            );
            for (level, reason) in engine.runner().passed_over_levels() {
                self.console.note(&format!(
                    "the `{level}` sandbox does not work here: {reason}"
                ));
            }
        }
        Ok(engine)
    }

    /// Precompiling takes seconds, so for lone builds it is left to a process that nobody waits for.
    pub fn precompile_later(&self, engine: &Engine) {
        let (Some(folder), Ok(program)) = (self.shared.cache_folder(), std::env::current_exe())
        else {
            return;
        };
        for header in engine.builder().headers_in_demand() {
            let mut command = Command::new(&program);
            command.args([
                "cache",
                "precompile",
                &header.language.id,
                &header.names[0],
                "--jobs",
                "1",
            ]);
            command.args(header.is_trimmed.then_some("--trimmed"));
            command
                .args(["--sandbox", &engine.level().to_string(), "--cache-dir"])
                .arg(&folder);
            command.arg(format!("--cache-size={}B", self.shared.cache_size.0));
            command.envs(
                self.shared
                    .languages_file()
                    .map(|file| ("JUDGE_LANGUAGES", file)),
            );
            command
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            // Without it the next build is merely slower.
            if let Ok(mut child) = command.spawn() {
                std::thread::spawn(move || child.wait());
            }
        }
    }
}
