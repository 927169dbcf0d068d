//! Runs a package's own input validators on its tests.

use judge_base::Result;
use judge_base::text::count;
use judge_engine::cache::keys::PackageValidationKey;
use judge_engine::{Flavor, Test};
use rayon::prelude::*;

use super::{Finding, Step, Subject};

pub fn check(subject: &Subject) -> Result<Vec<Finding>> {
    let Subject {
        engine,
        problem,
        suite,
    } = subject;
    let mut keys = Vec::new();
    for validator in &problem.package.validators {
        if let Err(log) = engine
            .builder()
            .build(&validator.source, Flavor::Contest)?
            .program
        {
            let path = validator.source.entry().path.display();
            let message =
                format!("the inputs are not validated, as {path} does not compile here\n{log}");
            return Ok(vec![Finding::warning(Step::Tests, message).at(path, None)]);
        }
        keys.push(engine.builder().source_digest(&validator.source)?);
    }
    let objection = |test: &Test| {
        let arguments = &test.case.checking.validator_arguments;
        let key = PackageValidationKey {
            validators: &keys,
            arguments,
            input: test.case.input.digest,
        };
        let objection = engine.cache().get_or_compute(&key, || {
            engine
                .programs(problem)
                .run_package_validators(&test.case.input, arguments)
        })?;
        Ok(objection.map(|objection| format!("{}: {objection}", test.name)))
    };
    let tests = if keys.is_empty() {
        &[][..]
    } else {
        &suite.tests
    };
    let objections: Result<Vec<_>> =
        engine.on_workers(|| tests.par_iter().map(objection).collect());
    let objections: Vec<_> = objections?.into_iter().flatten().collect();
    let finding = |first| {
        Finding::error(
            Step::Tests,
            format!(
                "the validators refuse {}, first {first}",
                count(objections.len(), "test")
            ),
        )
    };
    Ok(objections.first().map(finding).into_iter().collect())
}
