//! A spec's groups: their conditions, and how their tests are made.

use judge_base::Result;
use toml::Spanned;

use super::Loader;
use crate::spec::{GeneratorSpec, GroupSpec, Spec};
use crate::{Generator, Group, InputFormat, Problem, Program, ProgramRole};

/// For a group that can generate tests, has no stored ones and names no number.
const DEFAULT_GENERATED: usize = 40;
/// A compiled reference can answer this many candidates in about a second.
const NATIVE_SEARCH: usize = 2000;
const MAX_GENERATED: usize = 10_000;
const MAX_SEARCH: usize = 10_000_000;

/// The keys that say how a group's tests are made. Without groups they stand at the top.
struct GenerationKeys<'a> {
    generate: &'a Option<Spanned<usize>>,
    search: Option<usize>,
    generator: &'a Option<Spanned<GeneratorSpec>>,
}

impl Loader<'_> {
    /// Adds the groups of stored and generated tests, as yet without points.
    pub(super) fn add_groups(&self, problem: &mut Problem, spec: &Spec) -> Result<()> {
        if spec.group.is_empty() {
            let keys = GenerationKeys {
                generate: &spec.generate,
                search: spec.search,
                generator: &spec.generator,
            };
            let mut group = Group::whole(0.0);
            let has_stored = problem.stored.iter().any(|test| test.replaces_generated());
            self.plan_generation(problem, &mut group, &keys, has_stored)?;
            let has_inputs = group.described > 0
                || group.generator.is_some()
                || problem.stored.iter().any(|test| !test.is_sample);
            let has_named = !spec.case.is_empty() || problem.unit.is_some();
            problem.groups = Vec::from_iter((has_inputs || !has_named).then_some(group));
            return Ok(());
        }
        let stray = spec
            .generate
            .as_ref()
            .map(Spanned::span)
            .or(spec.generator.as_ref().map(Spanned::span));
        if let Some(span) = stray {
            return Err(self
                .toml
                .error(span, "with groups, each group makes its own tests")
                .help("move this key into a [[group]]"));
        }
        if spec.search.is_some() {
            // To apply it would change the tests of a problem that has not changed.
            problem.warnings.push(format!(
                "{}: `search` has no effect beside groups; move it into each [[group]]",
                self.toml.name
            ));
        }
        for test in problem.stored.iter_mut().filter(|test| !test.is_sample) {
            let subfolder = test
                .name
                .split_once('/')
                .map(|(subfolder, _)| subfolder.to_lowercase());
            test.group = spec
                .group
                .iter()
                .position(|group| Some(group.name.get_ref().to_lowercase()) == subfolder);
        }
        problem.groups.clear();
        for group in &spec.group {
            let group = self.group(problem, group)?;
            problem.groups.push(group);
        }
        Ok(())
    }

    fn group(&self, problem: &Problem, spec: &GroupSpec) -> Result<Group> {
        let name = spec.name.get_ref();
        let earlier = |name: &str| {
            let mut names = problem.groups.iter().map(|group| group.name.as_deref());
            names.position(|other| other.is_some_and(|other| other.eq_ignore_ascii_case(name)))
        };
        let is_plain = |character: char| character.is_alphanumeric() || "-_. ".contains(character);
        if !name.starts_with(char::is_alphanumeric)
            || !name.chars().all(is_plain)
            || name == "samples"
        {
            let error = self
                .toml
                .error(spec.name.span(), "this cannot be a group's name");
            return Err(error.help("use letters, digits, `-` and `_`; `samples` is taken"));
        }
        if earlier(name).is_some() {
            return Err(self
                .toml
                .error(
                    spec.name.span(),
                    format!("there are two groups called `{name}`"),
                )
                .help("rename one"));
        }
        let mut group = Group::whole(0.0);
        group.name = Some(name.clone());
        group.scoring = spec.scoring;
        for wanted in &spec.depends {
            let index = earlier(wanted.get_ref()).ok_or_else(|| {
                let error = self.toml.error(
                    wanted.span(),
                    format!("no earlier group is called `{wanted}`"),
                );
                error.help("a group can depend only on groups above it")
            })?;
            group
                .depends
                .extend(problem.groups[index].depends.iter().chain([&index]));
        }
        group.depends.sort_unstable();
        group.depends.dedup();
        if let Some(condition) = &spec.condition {
            let format = problem.input.as_ref().ok_or_else(|| {
                let error = self.toml.error(
                    condition.span(),
                    "`where` needs the problem's `input` description",
                );
                error.help(format!(
                    "add one, or put this group's tests in tests/{name}/"
                ))
            })?;
            let narrowed = format.description.restrict(condition.get_ref());
            group.condition = Some(InputFormat {
                description: narrowed.map_err(|error| self.description_error(condition, error))?,
                text: format!("{}\nwhere {condition}", format.text),
                condition: Some(condition.get_ref().clone()),
            });
        }
        let keys = GenerationKeys {
            generate: &spec.generate,
            search: spec.search,
            generator: &spec.generator,
        };
        let has_stored = problem.stored.iter().any(|test| {
            test.replaces_generated() && test.group.is_none_or(|own| own == problem.groups.len())
        });
        self.plan_generation(problem, &mut group, &keys, has_stored)?;
        Ok(group)
    }

    fn plan_generation(
        &self,
        problem: &Problem,
        group: &mut Group,
        keys: &GenerationKeys,
        has_stored: bool,
    ) -> Result<()> {
        let asked = keys.generate.as_ref();
        let can_describe = problem.input.is_some() && problem.can_answer();
        let by_default = if can_describe && !has_stored {
            DEFAULT_GENERATED
        } else {
            0
        };
        group.described = asked.map_or(by_default, |count| *count.get_ref());
        let is_native = match &problem.reference {
            Some(Program::Source(source)) => source.language.is_native(),
            _ => true,
        };
        let search = keys.search.or(is_native.then_some(NATIVE_SEARCH));
        group.search = search.map(|search| search.min(MAX_SEARCH));
        let mut span = asked.map(Spanned::span);
        if let Some(spec) = keys.generator {
            let GeneratorSpec { program, tests } = spec.get_ref();
            let tests = tests.unwrap_or_else(|| {
                group.described = 0;
                asked.map_or(DEFAULT_GENERATED, |count| *count.get_ref())
            });
            let program =
                self.program(program, spec.span(), ProgramRole::Generator, |builtin| {
                    builtin.generate.is_some()
                })?;
            group.generator = Some(Generator { program, tests });
            span = span.or(Some(spec.span()));
        }
        let wrong = |message: &str| self.toml.error(span.clone().unwrap_or_default(), message);
        let count = group.described.saturating_add(
            group
                .generator
                .as_ref()
                .map_or(0, |generator| generator.tests),
        );
        if count > MAX_GENERATED {
            Err(wrong(&format!(
                "a group can generate at most {MAX_GENERATED} tests"
            )))
        } else if group.described > 0 && problem.input.is_none() {
            Err(wrong("there is nothing to generate tests from")
                .help("add an `input` description or a `generator`"))
        } else if count > 0 && !problem.can_answer() {
            Err(wrong("generated tests need a reference to answer them")
                .help("add reference = \"reference.py\""))
        } else {
            Ok(())
        }
    }
}
