//! What a package from another system brings beyond the keys of `problem.toml`.

mod checktestdata;
mod expected;
mod generator;
mod validator;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use checktestdata::Checktestdata;
pub use expected::{ExpectedVerdicts, Glob, Rule};
pub(crate) use generator::SEED;
pub use generator::{Delivery, GeneratorCommand, PackageGenerator, Seeding};
use judge_base::units::Size;
use tempfile::TempDir;
pub use validator::{UnusableValidator, Validator, ValidatorKind};

use crate::guarantee::Guarantee;
use crate::language::{DataFile, Language, Source};

/// The parts of a package that `problem.toml` has no keys for.
#[derive(Default)]
pub struct Package {
    /// The input validators. `check` and `validate` run them; judging trusts a package's tests.
    pub validators: Vec<Validator>,
    /// The input validators that cannot be run here.
    pub unusable_validators: Vec<UnusableValidator>,
    /// The solutions that come with it.
    pub solutions: Vec<PackageSolution>,
    /// The generators that can make new inputs.
    pub generators: Vec<PackageGenerator>,
    /// The programs that answer single tests in place of the reference, by the tests' names.
    pub answered_by: BTreeMap<String, Arc<Source>>,
    /// Whether an answer is what the interactor writes when it talks with the reference.
    pub answers_by_interaction: bool,
    /// How the time limit follows from its solutions, where none is stated.
    pub derivation: Option<Derivation>,
    /// The largest size of a submission's files.
    pub code_limit: Option<Size>,
    /// What it promises the compiler of a submission.
    pub compiler_guarantee: Guarantee,
    /// The files beside its drivers that must reach a run byte for byte, by the drivers' keys.
    pub included_data: BTreeMap<String, Vec<DataFile>>,
    /// What the package holds that is not used.
    pub remarks: Vec<String>,
    /// Holds the files of a zip for as long as the problem lives.
    pub unpacked: Option<TempDir>,
}

/// The limit is the slowest timed run times `factor`, rounded up to a multiple of `resolution` seconds.
pub struct Derivation {
    /// The multiplier of the slowest run.
    pub factor: f64,
    /// The step of the limit, in seconds.
    pub resolution: f64,
    /// The solutions that are timed, on the tests that their rules with [`Rule::is_timed`] cover.
    pub timed: Vec<(Arc<Source>, Arc<ExpectedVerdicts>)>,
}

/// A solution that comes with the package.
pub struct PackageSolution {
    /// Its file or folder.
    pub path: PathBuf,
    /// The program, or why it cannot be judged here.
    pub source: Result<Arc<Source>, String>,
    /// What it should get.
    pub expected: Arc<ExpectedVerdicts>,
}

impl Package {
    /// The package's solution at `path`, however that is spelled.
    pub fn solution_at(&self, path: &Path) -> Option<&PackageSolution> {
        let real = self
            .solutions
            .first()
            .and_then(|_| path.canonicalize().ok())?;
        self.solutions
            .iter()
            .find(|solution| solution.path.canonicalize().is_ok_and(|own| own == real))
    }

    /// The solutions that must pass every test, and that can be judged here.
    pub fn accepted(&self) -> impl Iterator<Item = &Arc<Source>> {
        let accepted = self
            .solutions
            .iter()
            .filter(|solution| solution.expected.is_accepted());
        accepted.filter_map(|solution| solution.source.as_ref().ok())
    }

    /// Has `language` run those of its solutions that it is a variant for, as PyPy is for Python.
    pub(crate) fn prefer_language(&mut self, language: &Arc<Language>) {
        for source in self.solutions.iter_mut().flat_map(|own| &mut own.source) {
            if language.ancestors.contains(&source.language.id) {
                Arc::make_mut(source).language = language.clone();
            }
        }
    }
}
