//! One type of key for each kind of cache entry.
//!
//! A key lists all that its entry depends on; a missing field means a stale verdict. Sources, programs
//! and tests appear as their digests. The cache adds the key's type and the build's fingerprint.

use judge_base::Digest;
use judge_problem::{NamedFiles, Normalisation, RunLimits};
use serde::Serialize;

use super::kind::CacheKind;
use crate::flavor::Flavor;

/// The key of a cache entry.
pub trait CacheKey: Serialize {
    /// The subfolder for its entries.
    const KIND: CacheKind;
    /// When its entries are believed.
    const REUSE: Reuse;
}

/// When a cached entry is believed.
#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    /// It would come out the same again.
    Always,
    /// It is the result of a run, which `--rerun` repeats.
    UnlessRerun,
}

/// Where a toolchain is, and what it needs.
#[derive(Serialize)]
pub struct ToolchainKey {
    /// The language's row.
    pub row: Option<Digest>,
    /// The path, size and time of the tool that is on `PATH`.
    pub tool: Digest,
    /// The variables and files through which version managers choose a toolchain.
    pub choices: Digest,
}

impl CacheKey for ToolchainKey {
    const KIND: CacheKind = CacheKind::Toolchains;
    const REUSE: Reuse = Reuse::Always;
}

/// A compiled program, or why it does not compile.
#[derive(Serialize)]
pub struct BuildKey {
    /// The source, with its toolchain.
    pub source: Digest,
    /// What it is built for.
    pub flavor: Flavor,
}

impl CacheKey for BuildKey {
    const KIND: CacheKind = CacheKind::Builds;
    const REUSE: Reuse = Reuse::Always;
}

/// What building the self-test leaves in the compiler's own cache.
#[derive(Serialize)]
pub struct WarmFolderKey {
    /// The language's row, its toolchain and the sandbox level.
    pub runtime: Digest,
}

impl CacheKey for WarmFolderKey {
    const KIND: CacheKind = CacheKind::Builds;
    const REUSE: Reuse = Reuse::Always;
}

/// How many builds have gone without that folder.
#[derive(Serialize)]
pub struct ColdBuildsKey {
    /// The language's row, its toolchain and the sandbox level.
    pub runtime: Digest,
}

impl CacheKey for ColdBuildsKey {
    const KIND: CacheKind = CacheKind::Toolchains;
    const REUSE: Reuse = Reuse::Always;
}

/// The library that marks a program's asks for input.
#[derive(Serialize)]
pub struct WatcherKey {
    /// The language's row, its toolchain and the sandbox level.
    pub runtime: Digest,
}

impl CacheKey for WatcherKey {
    const KIND: CacheKind = CacheKind::Builds;
    const REUSE: Reuse = Reuse::Always;
}

/// The library that notes where a program spends its time.
#[derive(Serialize)]
pub struct SamplerKey {
    /// The language's row, its toolchain and the sandbox level.
    pub runtime: Digest,
}

impl CacheKey for SamplerKey {
    const KIND: CacheKind = CacheKind::Builds;
    const REUSE: Reuse = Reuse::Always;
}

/// A given answer without the reference's prompts.
#[derive(Serialize)]
pub struct PromptlessAnswerKey {
    /// The reference.
    pub reference: Digest,
    /// The test.
    pub test: Digest,
}

impl CacheKey for PromptlessAnswerKey {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::Always;
}

/// The keys of the checker under which a failed solution would pass.
#[derive(Serialize)]
pub struct NearMissKey {
    /// The solution's [`VerdictsKey`].
    pub solution: Digest,
    /// The reference, whose prompts may be in the answers.
    pub reference: Option<Digest>,
    /// The whole suite.
    pub tests: Digest,
}

impl CacheKey for NearMissKey {
    const KIND: CacheKind = CacheKind::Verdicts;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// A precompiled header.
#[derive(Serialize)]
pub struct HeaderKey<'a> {
    /// The language's row, its toolchain and the sandbox level.
    pub runtime: Digest,
    /// The headers that it includes.
    pub names: &'a [String],
    /// Whether it lacks their rarely used parts.
    pub is_trimmed: bool,
    /// Whether it is built with run-time checks.
    pub is_sanitized: bool,
}

impl CacheKey for HeaderKey<'_> {
    const KIND: CacheKind = CacheKind::Builds;
    const REUSE: Reuse = Reuse::Always;
}

/// How many commands have built without a precompiled header that they could have used.
#[derive(Serialize)]
pub struct HeaderMissesKey {
    /// The header's [`HeaderKey`].
    pub header: Digest,
}

impl CacheKey for HeaderMissesKey {
    const KIND: CacheKind = CacheKind::Toolchains;
    const REUSE: Reuse = Reuse::Always;
}

/// Whether a language's `quick_run` works on this machine.
#[derive(Serialize)]
pub struct QuickRunKey {
    /// The language's row, its toolchain and the sandbox level.
    pub runtime: Digest,
}

impl CacheKey for QuickRunKey {
    const KIND: CacheKind = CacheKind::Verdicts;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// A large stored file, normalised.
#[derive(Serialize)]
pub struct StoredFileKey<'a> {
    /// The file as it is stored.
    pub contents: Digest,
    /// What may be changed in it.
    pub normalisation: Normalisation,
    /// Whether trailing blanks are removed.
    pub tidies_blanks: bool,
    /// The encoding that was named, or guessed for the problem.
    pub encoding: Option<&'a str>,
}

impl CacheKey for StoredFileKey<'_> {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::Always;
}

/// What a package's generator prints.
#[derive(Serialize)]
pub struct GeneratedInputKey<'a> {
    /// The source, with its toolchain.
    pub source: Digest,
    /// The generator's arguments, for each try.
    pub tries: &'a [Vec<String>],
    /// Where it puts the test.
    pub delivery: &'a judge_problem::Delivery,
    /// The hash that a package states for the result.
    pub sha256: Option<&'a str>,
}

impl CacheKey for GeneratedInputKey<'_> {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::Always;
}

/// The reference's answer to a stored input.
#[derive(Serialize)]
pub struct AnswerKey<'a> {
    /// The input.
    pub input: Digest,
    /// The reference.
    pub reference: Option<Digest>,
    /// The files that stand in for the standard streams.
    pub files: &'a NamedFiles,
    /// Whether there is an interactor, which makes answers empty.
    pub is_interactive: bool,
    /// The hash that a package states for the result.
    pub sha256: Option<&'a str>,
}

impl CacheKey for AnswerKey<'_> {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::Always;
}

/// What a `[[case]]` wants, with the reference's part in it.
#[derive(Serialize)]
pub struct CaseKey {
    /// The case as it is stated.
    pub case: Digest,
    /// Whether it states its output, its exit code and its files.
    pub stated: [bool; 3],
    /// The reference.
    pub reference: Digest,
    /// How the reference's output is checked.
    pub checking: Digest,
}

impl CacheKey for CaseKey {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::Always;
}

/// The groups in which a stored test counts, which also shows that it is valid.
#[derive(Serialize)]
pub struct GroupsKey<'a> {
    /// The input.
    pub input: Digest,
    /// The problem's description.
    pub description: Option<&'a str>,
    /// Each group's description.
    pub conditions: &'a [Option<&'a str>],
    /// The validator.
    pub validator: Option<Digest>,
    /// The group that the test's folder names.
    pub folder_group: Option<usize>,
    /// Whether the test is a sample.
    pub is_sample: bool,
}

impl CacheKey for GroupsKey<'_> {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::Always;
}

/// The generated tests of one group.
#[derive(Serialize)]
pub struct GeneratedTestsKey<'a> {
    /// The problem's seed and the group's name.
    pub seed: Digest,
    /// The group's description.
    pub description: Option<&'a str>,
    /// How many tests come from the description.
    pub described: usize,
    /// How many candidates the reference may answer.
    pub search: Option<usize>,
    /// The generator.
    pub generator: Option<Digest>,
    /// How many tests come from the generator.
    pub generated: usize,
    /// The reference.
    pub reference: Option<Digest>,
    /// The validator.
    pub validator: Option<Digest>,
    /// The files that stand in for the standard streams.
    pub files: &'a NamedFiles,
    /// Whether there is an interactor, which makes answers empty.
    pub is_interactive: bool,
}

impl CacheKey for GeneratedTestsKey<'_> {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::Always;
}

/// A solution's result on each test that it has been run on.
#[derive(Serialize)]
pub struct VerdictsKey {
    /// The source, with its toolchain.
    pub source: Digest,
    /// The checker, the interactor and the named files.
    pub checking: Digest,
    /// The limits of the run.
    pub limits: RunLimits,
    /// The largest stack that the machine gives it.
    pub stack: u64,
    /// Whether tests may be started warm, which changes the times that are reported.
    pub may_start_warm: bool,
}

impl CacheKey for VerdictsKey {
    const KIND: CacheKind = CacheKind::Verdicts;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// What a second run finds out about a failure.
#[derive(Serialize)]
pub struct DiagnosisKey<'a> {
    /// The source, with its toolchain.
    pub source: Digest,
    /// Whether it is built with run-time checks.
    pub is_sanitized: bool,
    /// The input.
    pub input: Digest,
    /// The files that stand in for the standard streams.
    pub files: &'a NamedFiles,
    /// The limits of the run.
    pub limits: RunLimits,
}

impl CacheKey for DiagnosisKey<'_> {
    const KIND: CacheKind = CacheKind::Verdicts;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// Where a solution leaks memory.
#[derive(Serialize)]
pub struct LeaksKey {
    /// The solution's [`VerdictsKey`].
    pub solution: Digest,
    /// The tests on which it is run.
    pub tests: Digest,
}

impl CacheKey for LeaksKey {
    const KIND: CacheKind = CacheKind::Verdicts;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// An accepted solution's worst time, from which a package's time limit is derived.
#[derive(Serialize)]
pub struct SlowestRunKey {
    /// The solution's [`VerdictsKey`].
    pub solution: Digest,
    /// The tests that are timed, each with the verdicts that it may get.
    pub tests: Digest,
}

impl CacheKey for SlowestRunKey {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// Whether a generator heeds its seed.
#[derive(Serialize)]
pub struct IgnoredSeedKey {
    /// The generator.
    pub generator: Digest,
}

impl CacheKey for IgnoredSeedKey {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// The inputs that have broken a file. It is known by its path, so that they outlast edits.
#[derive(Serialize)]
pub struct SavedCounterexamplesKey<'a> {
    /// The file's canonical path.
    pub path: &'a str,
    /// The problem's name.
    pub problem: &'a str,
    /// The problem's description.
    pub description: Option<&'a str>,
    /// The problem's generators.
    pub generators: &'a [Digest],
}

impl CacheKey for SavedCounterexamplesKey<'_> {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::Always;
}

/// The counterexample for a student's page.
#[derive(Serialize)]
pub struct SmallCounterexampleKey<'a> {
    /// The solution's [`VerdictsKey`].
    pub solution: Digest,
    /// The problem's description.
    pub description: &'a str,
    /// The reference.
    pub reference: Option<Digest>,
    /// The validator.
    pub validator: Option<Digest>,
    /// The problem's generators.
    pub generators: &'a [Digest],
    /// The samples' inputs, which are tried first.
    pub samples: &'a [Digest],
}

impl CacheKey for SmallCounterexampleKey<'_> {
    const KIND: CacheKind = CacheKind::Verdicts;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// The bounds of a description that no test reaches.
#[derive(Serialize)]
pub struct BoundsKey<'a> {
    /// The problem's description.
    pub description: &'a str,
    /// The validator.
    pub validator: Option<Digest>,
    /// The whole suite.
    pub tests: Digest,
}

impl CacheKey for BoundsKey<'_> {
    const KIND: CacheKind = CacheKind::Verdicts;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// What a package's own validators say of an input.
#[derive(Serialize)]
pub struct PackageValidationKey<'a> {
    /// The validator.
    pub validator: Digest,
    /// Its arguments.
    pub arguments: &'a [String],
    /// The input.
    pub input: Digest,
}

impl CacheKey for PackageValidationKey<'_> {
    const KIND: CacheKind = CacheKind::Verdicts;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// What the checker says of an output that is made from the answer.
#[derive(Serialize)]
pub struct CheckerProbeKey {
    /// The checker, the interactor and the named files.
    pub checking: Digest,
    /// The test.
    pub test: Digest,
    /// How the output is made.
    pub probe: Digest,
}

impl CacheKey for CheckerProbeKey {
    const KIND: CacheKind = CacheKind::Verdicts;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// How the reference does on one of its own tests.
#[derive(Serialize)]
pub struct ReferenceTrialKey {
    /// The reference's [`VerdictsKey`], or the id of a built-in one.
    pub reference: Digest,
    /// The checker, the interactor and the named files.
    pub checking: Digest,
    /// The test.
    pub test: Digest,
    /// Whether the answer comes from a file.
    pub has_stored_answer: bool,
}

impl CacheKey for ReferenceTrialKey {
    const KIND: CacheKind = CacheKind::Verdicts;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// The worst time of a slow solution that is given more than the limit.
#[derive(Serialize)]
pub struct SlowSolutionKey {
    /// The solution's [`VerdictsKey`].
    pub solution: Digest,
    /// The whole suite.
    pub tests: Digest,
}

impl CacheKey for SlowSolutionKey {
    const KIND: CacheKind = CacheKind::Verdicts;
    const REUSE: Reuse = Reuse::UnlessRerun;
}

/// A test or a source that a worker has fetched.
#[derive(Serialize)]
pub struct RemoteObjectKey {
    /// Its contents.
    pub digest: Digest,
}

impl CacheKey for RemoteObjectKey {
    const KIND: CacheKind = CacheKind::Tests;
    const REUSE: Reuse = Reuse::Always;
}
