//! Runs a package's own input validators on its tests.

use judge_base::Result;
use judge_base::text::count;
use judge_engine::cache::keys::PackageValidationKey;
use judge_engine::{Flavor, Test};
use rayon::prelude::*;

use super::{Finding, Inspected, Step};

pub(super) fn check(inspected: &Inspected) -> Result<Vec<Finding>> {
    let Inspected {
        engine,
        problem,
        suite,
    } = inspected;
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
    let complaint = |test: &Test| {
        let arguments = &test.case.checking.validator_arguments;
        let key = PackageValidationKey {
            validators: &keys,
            arguments,
            input: test.case.input.digest,
        };
        let complaint = engine.cache().get_or_compute(&key, || {
            engine
                .programs(problem)
                .run_package_validators(&test.case.input, arguments)
        })?;
        Ok(complaint.map(|complaint| format!("{}: {complaint}", test.name)))
    };
    let tests = if keys.is_empty() {
        &[][..]
    } else {
        &suite.tests
    };
    let complaints: Result<Vec<_>> =
        engine.on_workers(|| tests.par_iter().map(complaint).collect());
    let complaints: Vec<_> = complaints?.into_iter().flatten().collect();
    let finding = |first| {
        Finding::error(
            Step::Tests,
            format!(
                "the validators refuse {}, first {first}",
                count(complaints.len(), "test")
            ),
        )
    };
    Ok(complaints.first().map(finding).into_iter().collect())
}
