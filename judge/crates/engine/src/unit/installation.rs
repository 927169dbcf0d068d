//! Finds out whether a framework is on this machine.

use std::sync::Arc;

use judge_base::text::last_lines;
use judge_base::{Digest, Error, Result};
use judge_problem::Framework;
use judge_problem::language::Language;
use judge_sandbox::Scheduling;
use serde::{Deserialize, Serialize};

use super::junit::{JARS_VARIABLE, Jars};
use super::{Harness, PREPARATION, launch};
use crate::build::Builder;
use crate::cache::CacheKind;
use crate::cache::Data;
use crate::cache::keys::{CacheKey, Reuse};
use crate::flavor::Flavor;
use crate::runner::NEVER;

/// A framework that is there.
#[derive(Serialize, Deserialize)]
pub struct Installation {
    /// Its version, or the path of its main jar. It may be empty.
    pub description: String,
}

/// That a Python can import a framework.
#[derive(Serialize)]
struct ProbeKey {
    /// The probe, with its toolchain and the installed packages that it imports.
    source: Digest,
    framework: Framework,
}

impl CacheKey for ProbeKey {
    const KIND: CacheKind = CacheKind::Toolchains;
    const REUSE: Reuse = Reuse::Always;
}

/// Finds a framework for this language. That it is missing is a fault of the machine.
pub fn find_framework(
    builder: &Builder,
    framework: Framework,
    language: &Arc<Language>,
) -> Result<Installation> {
    let tool = builder.toolchain(language)?.tool.display().to_string();
    let package = framework.package().unwrap_or("python3");
    if framework.is_java() {
        let found = Jars::find().main_jar(framework).map_err(|jar| {
            Error::machine(format!(
                "cannot run {framework} suites: {jar}.jar was not found; install it (Debian and Ubuntu: apt install {package}), or set {JARS_VARIABLE} to a folder with its jars"
            ))
        })?;
        return Ok(Installation {
            description: found.display().to_string(),
        });
    }
    let source = Framework::probe(language.clone());
    let key = ProbeKey {
        source: builder.source_digest(&source)?,
        framework,
    };
    builder.cache().get_or_compute(&key, || {
        let program = builder.build(&source, Flavor::Contest)?.program;
        let program = program.map_err(|failure| {
            Error::machine(format!("{tool} is too old to run a suite:\n{failure}"))
        })?;
        let adapter = [framework.adapter().into()];
        let job = Harness::Python.job(program.job(&[], PREPARATION), "probe", &adapter);
        let nothing = Data::empty();
        let (run, version) = launch(
            builder.runner(),
            &job,
            &nothing,
            Scheduling::Concurrent,
            NEVER,
        )?;
        let description = version.ok_or_else(|| {
            Error::machine(format!(
                "cannot run {framework} suites: {tool} says \"{}\"; \
                install it with `{tool} -m pip install {framework}` \
                (for the Python of Debian and Ubuntu: apt install {package})",
                last_lines(&run.outcome.stderr, 1)
            ))
        })?;
        Ok(Installation { description })
    })
}
