//! A teacher's suite of unit tests, and how a submission is put together with it.
//!
//! The scripts that list and run the tests lie in `python_runner/` and `java_runner/`.

mod java;
mod java_syntax;
mod packages;
mod python;

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use judge_base::Digest;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::language::{Language, Source, SourceFile};

/// The `[unit]` table.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UnitSpec {
    /// The files of a pytest, unittest or JUnit suite, with its helpers.
    #[schemars(with = "Vec<String>")]
    pub files: Spanned<Vec<Spanned<String>>>,
    /// The Python modules that a submission supplies. By default they are the suite's imports that
    /// the reference has, or that are not installed.
    #[schemars(with = "Option<Vec<String>>")]
    pub modules: Option<Spanned<Vec<Spanned<String>>>>,
    /// The Java classes that a submission supplies, where Java has classes of the same names. By
    /// default they are the reference's, and `Stack` for a suite called `StackTest`.
    #[schemars(with = "Option<Vec<String>>")]
    pub classes: Option<Spanned<Vec<Spanned<String>>>>,
}

/// What a suite is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    /// Python's own.
    Unittest,
    /// It also runs tests that are written for unittest.
    Pytest,
    /// It also runs tests that are written for JUnit 3.
    Junit4,
    /// JUnit Jupiter.
    Junit5,
}

impl Framework {
    /// Every framework.
    pub const ALL: [Self; 4] = [Self::Unittest, Self::Pytest, Self::Junit4, Self::Junit5];

    /// The id of its language.
    pub fn language(self) -> &'static str {
        if self.is_java() { "java" } else { "python" }
    }

    /// Whether it is a JUnit.
    pub fn is_java(self) -> bool {
        matches!(self, Self::Junit4 | Self::Junit5)
    }

    /// The Debian and Ubuntu package that holds it, unless it comes with its language.
    pub fn package(self) -> Option<&'static str> {
        match self {
            Self::Unittest => None,
            Self::Pytest => Some("python3-pytest"),
            Self::Junit4 => Some("junit4"),
            Self::Junit5 => Some("junit5"),
        }
    }

    /// What the launcher calls the script that drives it.
    pub fn adapter(self) -> &'static str {
        match self {
            Self::Unittest => "unittest",
            Self::Pytest => "pytest",
            Self::Junit4 => "UnitJUnit4",
            Self::Junit5 => "UnitJUnit5",
        }
    }

    /// The program that says whether a Python has this framework.
    pub fn probe(language: Arc<Language>) -> Source {
        python::around(&[], no_submission(language))
    }
}

impl fmt::Display for Framework {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Unittest => "unittest",
            Self::Pytest => "pytest",
            Self::Junit4 => "JUnit 4",
            Self::Junit5 => "JUnit 5",
        })
    }
}

/// One file of a suite.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SuiteFile {
    /// Its path within the problem's folder.
    pub name: String,
    /// Its contents.
    pub text: String,
}

impl SuiteFile {
    fn stem(&self) -> &str {
        stem_of(&self.name)
    }
}

/// A teacher's suite of unit tests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitSuite {
    /// Its tests and their helpers.
    pub files: Vec<SuiteFile>,
    /// What runs it. Only JUnit 4 and 5 can be mixed.
    pub frameworks: Vec<Framework>,
    /// The modules or classes that a submission is known to supply.
    pub subjects: Vec<String>,
    /// The names by which it may mean a submission's files.
    mentions: BTreeSet<String>,
    /// The row with which its tests are listed. A worker lists none.
    #[serde(skip)]
    language: Option<Arc<Language>>,
}

impl UnitSuite {
    /// Reads what the files need. Returns `None` if no framework fits.
    pub(crate) fn new(
        files: Vec<SuiteFile>,
        language: Arc<Language>,
        stated: Option<Vec<String>>,
        reference: Option<&Source>,
    ) -> Option<Self> {
        let (frameworks, mentions, subjects) = if language.classes {
            let mentions = java::mentions(&files);
            let subjects = stated.unwrap_or_else(|| java::subjects(&files, &mentions, reference));
            (java::frameworks(&files), mentions, subjects)
        } else {
            let (framework, imported) = python::read(&files);
            (vec![framework], imported, stated.unwrap_or_default())
        };
        (!frameworks.is_empty()).then(|| Self {
            mentions: mentions.into_iter().chain(subjects.clone()).collect(),
            files,
            frameworks,
            subjects,
            language: Some(language),
        })
    }

    /// Whether it is written for JUnit.
    pub fn is_java(&self) -> bool {
        self.frameworks.iter().any(|framework| framework.is_java())
    }

    /// Changes whenever the suite does.
    pub fn digest(&self) -> Digest {
        Digest::of_value(self)
    }

    /// Whether a submission's file with this stem is one that the suite uses, and none of its own.
    pub fn uses(&self, stem: &str) -> bool {
        self.mentions.contains(stem) && !self.has(stem)
    }

    /// Whether one of its own files has this stem.
    pub fn has(&self, stem: &str) -> bool {
        self.files.iter().any(|file| file.stem() == stem)
    }

    /// The binary names of a JUnit suite's classes.
    pub fn classes(&self) -> Vec<String> {
        java::binary_names(&self.files)
    }

    /// What is compiled against each submission's classes: a JUnit suite, and what drives it.
    pub fn java_sources(&self) -> Vec<SuiteFile> {
        let adapters = java::adapters(&self.frameworks);
        self.files.iter().cloned().chain(adapters).collect()
    }

    /// A submission without files, in the language with which its tests are listed.
    pub(crate) fn empty_submission(&self) -> Option<Source> {
        self.language.clone().map(no_submission)
    }

    /// The program that runs its tests on a submission.
    pub(crate) fn around(&self, submission: Source) -> Source {
        // A worker gets a source that has been put together already.
        if submission.files.iter().any(|file| file.is_driver) {
            return submission;
        }
        if self.is_java() {
            java::around(self, submission)
        } else {
            python::around(&self.files, submission)
        }
    }
}

/// It cannot be built until it is given a launcher.
fn no_submission(language: Arc<Language>) -> Source {
    let mut source = Source::from_text(language, Path::new(""), "");
    source.files.clear();
    source
}

fn stem_of(name: &str) -> &str {
    let stem = Path::new(name).file_stem().unwrap_or_default();
    stem.to_str().unwrap_or_default()
}

/// A file of ours or of the suite, for a build.
fn driver(name: String, text: &str) -> SourceFile {
    SourceFile {
        path: name.clone().into(),
        name,
        text: text.to_owned(),
        is_driver: true,
    }
}
