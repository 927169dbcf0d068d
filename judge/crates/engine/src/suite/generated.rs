//! Makes a group's tests from the description and from its generator.

use std::collections::HashSet;
use std::path::Path;

use judge_base::text::{Repairs, tidy_blanks};
use judge_base::{Digest, Error, Result, interrupt};
use judge_input::{ChooseError, choose_tests};
use judge_problem::{Generator, Group, InputFormat, Problem};
use rayon::prelude::*;

use crate::Engine;
use crate::cache::{Data, DataFile, Key, Shelf};
use crate::programs::read_all;

/// How many seeds a generator gets for each test that it should make.
const SEEDS_PER_TEST: usize = 20;
/// Fits the `int` in which many generators keep their seed, with room to count on.
const FIRST_SEEDS: u32 = 1_000_000_000;

impl Engine {
    /// Inputs with their answers.
    pub(super) fn generated_tests(
        &self,
        problem: &Problem,
        group: &Group,
    ) -> Result<Vec<[Data; 2]>> {
        let generator = group
            .generator
            .as_ref()
            .filter(|generator| generator.tests > 0);
        if group.described == 0 && generator.is_none() {
            return Ok(Vec::new());
        }
        let format = group.condition.as_ref().or(problem.input.as_ref());
        // Nothing of any other group goes in, so editing one leaves the others alone.
        let seed = Digest::of_value(&(&problem.seed, &group.name)).bytes();
        let programs = [
            problem.reference.as_ref(),
            problem.validator.as_ref(),
            generator.map(|it| &it.program),
        ];
        let programs = programs
            .map(|program| self.program_key(program))
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        let counts = (group.described, group.search, generator.map(|it| it.tests));
        let key = Key::of(&(
            "generated",
            seed,
            format.map(|it| &it.text),
            counts,
            programs,
            &problem.files,
            problem.interactor.is_some(),
        ));
        let made = self.cache.entry_or_fill(Shelf::Tests, key, |draft| {
            let mut tests = Shelving {
                folder: draft,
                files: Vec::new(),
                seen: HashSet::new(),
            };
            if let Some(format) = format.filter(|_| group.described > 0) {
                self.add_described(problem, group, format, seed, &mut tests)?;
            }
            if let Some(generator) = generator {
                self.add_from_generator(problem, generator, format, seed, &mut tests)?;
            }
            Ok::<_, Error>(tests.files)
        });
        let whose = group
            .name
            .as_ref()
            .map(|name| format!("the group `{name}` of "))
            .unwrap_or_default();
        let (folder, files) = made.map_err(|error| match error {
            Error::Usage(wrong) => Error::usage(format!("{whose}{}: {wrong}", problem.name))
                .help("loosen that condition, or name a `generator` that can meet it"),
            other => other.during(format_args!("making tests for {whose}{}", problem.name)),
        })?;
        Ok(files
            .into_iter()
            .map(|pair| pair.map(|file| file.in_entry(&folder)))
            .collect())
    }

    fn add_described(
        &self,
        problem: &Problem,
        group: &Group,
        format: &InputFormat,
        seed: [u8; 32],
        tests: &mut Shelving,
    ) -> Result<()> {
        let oracle = |input: &[u8]| {
            if interrupt::requested() {
                return Err(Error::Cancelled);
            }
            let input = Data::from(input.to_vec());
            match self.objection(problem, &input)? {
                Some(_) => Ok(None),
                None => self.answer_in_memory(problem, &input).map(Some),
            }
        };
        match choose_tests(
            &format.description,
            seed,
            group.described,
            group.search,
            &oracle,
        ) {
            Ok(chosen) => chosen
                .iter()
                .try_for_each(|(input, answer)| tests.add(input, answer)),
            Err(ChooseError::Oracle(error)) => Err(error),
            Err(unsatisfiable) => Err(Error::usage(unsatisfiable)),
        }
    }

    /// Seeds are consecutive, so that `seed % n` takes a generator through `n` families of tests.
    fn add_from_generator(
        &self,
        problem: &Problem,
        generator: &Generator,
        format: Option<&InputFormat>,
        seed: [u8; 32],
        tests: &mut Shelving,
    ) -> Result<()> {
        let mut next =
            u64::from(u32::from_le_bytes([seed[0], seed[1], seed[2], seed[3]]) % FIRST_SEEDS);
        let last = next + (generator.tests * SEEDS_PER_TEST) as u64;
        let (before, mut refusal) = (tests.files.len(), None);
        let make = |seed| -> Result<Result<[Vec<u8>; 2], String>> {
            let mut bytes = self.generate(problem, &generator.program, seed)?;
            if let Some(format) = format {
                bytes = tidy_blanks(&bytes, &mut Repairs::default());
                if let Err(violation) = format.description.read(&bytes) {
                    return Ok(Err(violation.to_string()));
                }
            }
            let input = Data::from(bytes.clone());
            Ok(match self.objection(problem, &input)? {
                Some(objection) => Err(objection),
                None => Ok([bytes, self.answer_in_memory(problem, &input)?]),
            })
        };
        while let missing @ 1.. = before + generator.tests - tests.files.len()
            && next < last
        {
            let seeds = next..next + missing.min(2 * self.jobs()) as u64;
            let made: Vec<_> = seeds.clone().into_par_iter().map(make).collect();
            for (seed, made) in seeds.zip(made).take_while(|(seed, _)| *seed < last) {
                match made? {
                    Ok([input, answer]) => tests.add(&input, &answer)?,
                    Err(reason) => refusal = Some(format!("with the seed {seed}: {reason}")),
                }
                next = seed + 1;
            }
        }
        match refusal.filter(|_| tests.files.len() < before + generator.tests) {
            Some(reason) => Err(Error::fault(format!(
                "the generator makes too few valid inputs; {reason}"
            ))),
            None => Ok(()),
        }
    }

    /// A failure shows the input, which exists nowhere else.
    fn answer_in_memory(&self, problem: &Problem, input: &Data) -> Result<Vec<u8>> {
        self.answer(problem, input)
            .and_then(read_all)
            .map_err(|error| match (error, input.start(300)) {
                (Error::Fault(reason), Ok(start)) if !reason.contains("does not compile") => {
                    let start = judge_base::text::clip(&String::from_utf8_lossy(&start), 8, 100);
                    Error::fault(format!("{reason}\non the input\n{start}"))
                }
                (other, _) => other,
            })
    }
}

/// Writes tests into a cache entry, each input once.
struct Shelving<'a> {
    folder: &'a Path,
    files: Vec<[DataFile; 2]>,
    seen: HashSet<Digest>,
}

impl Shelving<'_> {
    fn add(&mut self, input: &[u8], answer: &[u8]) -> Result<()> {
        if self.seen.insert(Digest::of(input)) {
            let number = self.files.len() + 1;
            let write = |extension, bytes| {
                DataFile::write(self.folder, &format!("{number}.{extension}"), bytes)
            };
            self.files
                .push([write("in", input)?, write("ans", answer)?]);
        }
        Ok(())
    }
}
