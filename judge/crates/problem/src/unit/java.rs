//! Prepares a Java submission for a JUnit suite. It is built alone, with a launcher, and the suite
//! is compiled against its classes afterwards.

use std::collections::BTreeSet;
use std::sync::Arc;

use judge_syntax::ScopeKind;

use super::java_syntax::{identifiers, imports, outermost_classes, tree};
use super::{Framework, SuiteFile, UnitSuite, driver, packages, stem_of};
use crate::language::{Language, Source, SourceFile};

const FOLDER: &str = "judge/unit";
const LAUNCHER: (&str, &str) = (
    "judge/unit/UnitLauncher.java",
    include_str!("java_runner/UnitLauncher.java"),
);

impl UnitSuite {
    /// The program that compiles [`Self::java_sources`] against the classes of submissions.
    pub fn java_compiler(language: Arc<Language>) -> Source {
        let compiler = (
            "judge/unit/UnitCompiler.java",
            include_str!("java_runner/UnitCompiler.java"),
        );
        Source::java_tool(language, &[compiler, LAUNCHER])
    }
}

fn frameworks_of(text: &str) -> impl Iterator<Item = Framework> {
    imports(text).into_iter().filter_map(|name| {
        if name.starts_with("org.junit.jupiter.") || name.starts_with("org.junit.platform.") {
            return Some(Framework::Junit5);
        }
        (name.starts_with("org.junit.") || name.starts_with("junit.")).then_some(Framework::Junit4)
    })
}

pub(super) fn frameworks(files: &[SuiteFile]) -> Vec<Framework> {
    let all = files.iter().flat_map(|file| frameworks_of(&file.text));
    Vec::from_iter(all.collect::<BTreeSet<_>>())
}

pub(super) fn mentions(files: &[SuiteFile]) -> BTreeSet<String> {
    files
        .iter()
        .flat_map(|file| identifiers(&file.text))
        .collect()
}

/// The classes that the suite uses and the reference has, or that it is named for.
pub(super) fn subjects(
    files: &[SuiteFile],
    mentions: &BTreeSet<String>,
    reference: Option<&Source>,
) -> Vec<String> {
    let own: Vec<_> = files
        .iter()
        .flat_map(|file| outermost_classes(&file.text))
        .collect();
    let candidates: BTreeSet<String> = match reference {
        Some(reference) => (reference.files.iter())
            .flat_map(|file| outermost_classes(&file.text))
            .collect(),
        None => own
            .iter()
            .filter_map(|name| tested_by(name))
            .map(Into::into)
            .collect(),
    };
    let is_subject = |name: &String| mentions.contains(name) && !own.contains(name);
    candidates.into_iter().filter(is_subject).collect()
}

fn tested_by(class: &str) -> Option<&str> {
    let mut endings = ["Test", "Tests", "Tester"].iter();
    endings
        .find_map(|ending| class.strip_suffix(ending))
        .or(class.strip_prefix("Test"))
}

pub(super) fn binary_names(files: &[SuiteFile]) -> Vec<String> {
    let mut names = Vec::new();
    for tree in files.iter().filter_map(|file| tree(&file.text)) {
        let package = tree.package().map(|name| name + ".").unwrap_or_default();
        for class in tree.classes() {
            if class
                .scopes
                .iter()
                .all(|scope| scope.kind == ScopeKind::Class)
            {
                let outer: String = class
                    .scopes
                    .iter()
                    .flat_map(|scope| [&scope.name, "$"])
                    .collect();
                names.push(format!("{package}{outer}{}", class.name));
            }
        }
    }
    names
}

/// The sources that drive these frameworks.
pub(super) fn adapters(frameworks: &[Framework]) -> impl Iterator<Item = SuiteFile> {
    let adapters = frameworks.iter().map(|framework| match framework {
        Framework::Junit4 => (
            framework.adapter(),
            include_str!("java_runner/UnitJUnit4.java"),
        ),
        _ => (
            framework.adapter(),
            include_str!("java_runner/UnitJUnit5.java"),
        ),
    });
    let report = ("UnitReport", include_str!("java_runner/UnitReport.java"));
    adapters.chain([report]).map(|(class, text)| SuiteFile {
        name: format!("{FOLDER}/{class}.java"),
        text: text.into(),
    })
}

pub(super) fn around(suite: &UnitSuite, mut source: Source) -> Source {
    let mut own = std::mem::take(&mut source.files);
    own.retain(|file| {
        !matches!(stem_of(&file.name), "module-info" | "package-info")
            && frameworks_of(&file.text).next().is_none()
    });
    packages::move_to_suite(&mut own, suite);
    // Of a class that the suite has too, such as a given interface, the teacher's copy counts.
    let given: Vec<_> = suite
        .files
        .iter()
        .flat_map(|file| outermost_classes(&file.text))
        .collect();
    own.retain(|file| {
        let classes = outermost_classes(&file.text);
        classes.is_empty() || !classes.iter().all(|class| given.contains(class))
    });
    let helpers = helpers_used_by(&own, suite);
    // JUnit and the compiler look for settings and plug-ins there.
    source
        .data
        .retain(|file| !file.name.starts_with("META-INF/") && !file.name.starts_with("judge/"));
    let launcher = [driver(LAUNCHER.0.into(), LAUNCHER.1)];
    source.with_files(
        launcher.into_iter().chain(own).chain(helpers).collect(),
        Vec::new(),
    )
}

/// The suite's files without tests that the submission needs in order to compile.
fn helpers_used_by(own: &[SourceFile], suite: &UnitSuite) -> Vec<SourceFile> {
    let mut spare: Vec<_> = suite.files.iter().collect();
    spare.retain(|file| frameworks_of(&file.text).next().is_none());
    let mut users: Vec<_> = own.iter().map(|file| &file.text).collect();
    let mut helpers = Vec::new();
    while let Some(user) = users.pop().filter(|_| !spare.is_empty()) {
        let words = identifiers(user);
        for file in spare.extract_if(.., |file| words.contains(file.stem())) {
            helpers.push(driver(format!("{FOLDER}/given/{}", file.name), &file.text));
            users.push(&file.text);
        }
    }
    helpers
}
