//! What `stress` searches on: the problem, with what the command line adds and what is guessed.

use std::path::Path;

use judge_base::text::{TomlFile, count};
use judge_base::units::MIB;
use judge_base::{Error, Result};
use judge_engine::cache::Data;
use judge_engine::{Engine, Selection, shell_words};
use judge_input::{Description, tidy_sample};
use judge_problem::language::Source;
use judge_problem::{Catalog, InputFormat, Origin, Overrides, Problem};

use super::Arguments;
use crate::cli::Context;
use crate::cli::context::BUNDLE;
use crate::cli::inputs::read_input;
use crate::report::stress::Guess;

/// How much of a problem's tests a description is guessed from.
const SAMPLE_BYTES: u64 = MIB;
const MOST_SAMPLES: usize = 32;

impl Arguments {
    /// `None` where the command line has to give everything.
    pub(super) fn origin(&self) -> Result<Option<Origin>> {
        // A description in a file is often a corrected guess, which must keep the problem's limits.
        let has_own_inputs =
            (self.input.is_some() && self.input_file().is_none()) || self.generator.is_some();
        Ok(match (&self.problem, &self.tests) {
            (Some(name), _) => Some(Origin::named(name, BUNDLE)?),
            (None, Some(tests)) => Some(Origin::of_tests(tests)),
            _ if self.against.is_some() && has_own_inputs => None,
            _ => Origin::of_submission(&self.file, BUNDLE)
                .or_else(|| Origin::inputs_beside(&self.file)),
        })
    }

    fn input_file(&self) -> Option<&Path> {
        self.input.as_ref()?.strip_prefix('@').map(Path::new)
    }

    fn description_text(&self) -> Result<Option<String>> {
        let Some(path) = self.input_file() else {
            return Ok(self.input.clone());
        };
        let file = TomlFile::read(path)?;
        Description::parse(&file.text).map_err(|error| {
            let located = file.error(error.span, error.message);
            error.help.into_iter().fold(located, Error::help)
        })?;
        Ok(Some(file.text))
    }

    pub(super) fn load(&self, context: &Context, origin: Option<&Origin>) -> Result<Problem> {
        let options = context.source_options();
        // `--lang pypy` is meant for both programs, but `--lang cpp` not for a brute force in Python.
        let language_of = |path: &Path| Some(options.languages.of_file(path)?.id.clone());
        let shares_language = self.against.as_deref().is_some_and(|against| {
            language_of(against).is_none_or(|own| Some(own) == language_of(&self.file))
        });
        let overrides = Overrides {
            reference: self.against.clone(),
            reference_language: options.language.filter(|_| shares_language).cloned(),
            input: self.description_text()?,
            generator: self.generator.clone(),
            validator: self.validator.clone(),
            surroundings: self.compiler.surroundings()?,
            ..context.overrides()
        };
        let mut catalog = Catalog::new(options, BUNDLE, overrides);
        let mut problem = match origin {
            Some(origin) => catalog.load(origin)?,
            None => catalog.finish(Problem::bare("this search"))?,
        };
        context.notes(&catalog.notes);
        // They speak of marks, which mean nothing to a learner with a brute force.
        if self.against.is_none() && problem.can_answer() {
            context.warn_about(&problem);
        }
        if origin.is_some_and(|origin| origin.holds_only_samples(&problem.stored)) {
            for test in &mut problem.stored {
                test.is_sample = test.answer.is_some() && !test.is_from_stress();
            }
        }
        Ok(problem)
    }

    /// Gives a problem that cannot make inputs a description, from its tests and the given input.
    pub(super) fn guess(
        &self,
        context: &Context,
        problem: &mut Problem,
        origin: Option<&Origin>,
        given: &mut Option<Data>,
    ) -> Result<Option<Guess>> {
        if problem.input.is_some() || problem.generators().next().is_some() {
            if self.constraints.is_given() {
                context
                    .console
                    .warn("--constraints is not used, as nothing has to be guessed");
            }
            return Ok(None);
        }
        let mut samples = sample_inputs(problem)?;
        if let Some(input) = given {
            // It may lie among the samples.
            let own = tidy_sample(&input.bytes()?);
            samples.retain(|sample| tidy_sample(sample) != own);
        }
        let mut sources = Vec::new();
        let mut paths = Vec::new();
        if !samples.is_empty() {
            sources.push(count(samples.len(), "sample"));
            paths.extend(origin.map(Origin::argument));
        }
        if let Some((input, from)) = given.as_ref().zip(self.from.as_ref()) {
            samples.push(input.bytes()?.into_owned());
            sources.push("the given input".into());
            paths.extend(from.is_file().then(|| from.display().to_string()));
        }
        if samples.is_empty() || problem.calls.is_some() || problem.unit.is_some() {
            return Err(Error::usage("there is no way to make inputs").help(
                "name a folder of samples with --tests, describe the input as in --input 'n: int(1, 8); a: array(n, int(-9, 9))', or name a generator with --gen",
            ));
        }
        let inferred = match self.constraints.infer(context, &samples) {
            // The given input can still be tried as it is.
            Err(Error::Usage(why)) if given.is_some() && !self.is_bounded() => {
                context.console.note(&why.message);
                return Ok(None);
            }
            inferred => inferred?,
        };
        let fits = |input: &[u8]| inferred.description.read(&tidy_sample(input)).is_ok();
        if let Some(input) = given {
            let tidy = tidy_sample(&input.bytes()?);
            if let Err(violation) = inferred.description.read(&tidy) {
                return Err(Error::usage(format!(
                    "the given input is not like the samples: {violation}"
                ))
                .help("mend it, or describe the input with --input"));
            }
            *input = tidy.into();
        }
        // A test that breaks the description would be refused, and all the others with it.
        problem.stored.retain(|test| {
            let input = test.input.start(SAMPLE_BYTES + 1);
            input.is_ok_and(|input| input.len() as u64 <= SAMPLE_BYTES && fits(&input))
        });
        let command = ["judge", "describe"].map(String::from).into_iter();
        let guess = Guess {
            text: inferred.text.clone(),
            source: sources.join(" and "),
            // That command would print it without the constraints.
            command: (!paths.is_empty() && !self.constraints.is_given())
                .then(|| shell_words(command.chain(paths))),
            takes_constraints: !self.constraints.is_given(),
        };
        problem.input = Some(InputFormat {
            text: inferred.text,
            condition: None,
            description: inferred.description,
        });
        Ok(Some(guess))
    }

    /// Whether to build with run-time checks: they are asked for, and there are some.
    pub(super) fn sanitizes(&self, context: &Context, problem: &Problem, source: &Source) -> bool {
        let has_checks = !source.language.sanitize.is_empty() && problem.interactor.is_none();
        if self.sanitize && !has_checks {
            let name = &source.language.name;
            (context.console).note(&format!(
                "--sanitize has no effect here, as there are no more checks to turn on for {name}"
            ));
        }
        self.sanitize && has_checks
    }
}

/// The samples first. What `--save` has written is left out, lest a guess confirm itself.
fn sample_inputs(problem: &Problem) -> Result<Vec<Vec<u8>>> {
    let mut tests: Vec<_> = problem
        .stored
        .iter()
        .filter(|test| !test.is_from_stress())
        .collect();
    tests.sort_by_key(|test| !test.is_sample);
    let (mut inputs, mut room) = (Vec::new(), SAMPLE_BYTES);
    for test in tests.into_iter().take(MOST_SAMPLES) {
        let input = test.input.start(room + 1)?;
        if let Some(left) = room.checked_sub(input.len() as u64) {
            room = left;
            inputs.push(input);
        }
    }
    Ok(inputs)
}

/// The input that `--from` names.
pub(super) fn given_input(
    context: &Context,
    engine: &Engine,
    problem: &Problem,
    from: &Path,
) -> Result<Data> {
    if from != "-" && !from.exists() {
        let tests = match engine.suite_builder(problem).build(Selection::All) {
            Err(Error::Usage(_)) => Vec::new(),
            suite => suite?.tests,
        };
        let test = tests
            .into_iter()
            .find(|test| test.named.is_none() && *from == *test.name);
        let missing = || {
            Error::usage(format!(
                "{} is neither a file nor a test of the problem",
                from.display()
            ))
        };
        return test.map(|test| test.case.input).ok_or_else(missing);
    }
    let input = read_input(context, engine, problem, from)?;
    match engine.programs(problem).validate_input(&input)? {
        Some(why) => Err(Error::usage(format!(
            "{} is not a valid input: {why}",
            from.display()
        ))),
        None => Ok(input),
    }
}
