//! Python's warm start. `fork_server.py` is the server.

use std::sync::LazyLock;

use judge_base::units::MIB;
use judge_problem::language::Source;
use judge_sandbox::{Job, Server};
use regex_lite::Regex;

use super::{Candidate, LONGEST_SCRIPT_RUN};
use crate::pattern::pattern;

const FORK_SERVER: &str = include_str!("fork_server.py");
/// The server is given a copy of the program and its data.
const LARGEST_PROGRAM: u64 = 4 * MIB;

pub(super) fn server(candidate: &Candidate) -> Option<(Job, Server)> {
    let Candidate {
        source, executable, ..
    } = candidate;
    let files = walkdir::WalkDir::new(executable.folder()).into_iter();
    let size: u64 = (files.flatten())
        .filter_map(|file| Some(file.metadata().ok()?.len()))
        .sum();
    if size > LARGEST_PROGRAM || may_differ(source) {
        return None;
    }
    let mut job = executable.shared_job(candidate.limits);
    job.limits.cpu = LONGEST_SCRIPT_RUN;
    job.argv.pop()?;
    job.argv.extend(["-c".into(), FORK_SERVER.into()]);
    let folder = executable.folder().to_owned();
    if let Some(suite) = candidate.harness.and(candidate.problem.unit.as_ref()) {
        if depends_on_chance(suite.files.iter().map(|file| &*file.text)) {
            return None;
        }
        // The digest gives each suite a server of its own.
        let (framework, digest) = (suite.frameworks[0].adapter(), suite.digest());
        job.argv.extend([
            executable.entry().into(),
            framework.into(),
            digest.to_string(),
        ]);
        let words = Vec::new();
        return Some((job, Server::Forking { folder, words }));
    }
    // A driver loads a lone file before anything else can happen.
    let has_driver = source.entry().is_driver;
    let is_lone = source.own_files().count() == 1;
    let first_loaded = (source.files.iter().skip(1))
        .filter(|file| has_driver && (file.is_driver || is_lone))
        .map(|file| file.name.clone());
    let server = Server::Forking {
        folder,
        words: [executable.entry().to_owned()]
            .into_iter()
            .chain(first_loaded)
            .collect(),
    };
    Some((job, server))
}

/// Tells the template of a suite which file to collect, and which modules are the submission's.
pub(super) fn choose_test_file(job: &mut Job, arguments: &[String]) {
    let server = job.warm.as_mut().map(|warm| &mut warm.server);
    if let (Some(Server::Forking { words, .. }), [_, selector, modules @ ..]) = (server, arguments)
    {
        words.extend(selector.split("::").next().map(String::from));
        words.extend_from_slice(modules);
    }
}

/// Whether its result may depend on chance, or on what differs in a copy of an interpreter:
/// addresses, loaded modules and the process's own details.
fn may_differ(source: &Source) -> bool {
    static LOOKS_AROUND: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\b(id\(|sys\.modules|weakref|getrusage|_getframe|inspect\b)|/proc/")
    });
    static MAKES_SETS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(frozenset|set|hash)\(|\{[^{}:]*\bfor\b"));
    let texts = || source.own_files().map(|file| &*file.text);
    let has = |pattern: &Regex| texts().any(|text| pattern.is_match(text));
    let mentions = |word: &str| texts().any(|text| text.contains(word));
    // A set orders objects by their addresses, unless their class says otherwise.
    let may_order_objects = mentions("class ") && !mentions("__hash__") && has(&MAKES_SETS);
    has(&LOOKS_AROUND) || may_order_objects || depends_on_chance(texts())
}

/// Whether a second run would be a second try.
fn depends_on_chance<'a>(mut texts: impl Iterator<Item = &'a str>) -> bool {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"\b(secrets|uuid|urandom|SystemRandom|hypothesis)|\b(Random|default_rng|seed)\(\s*\)",
            r"\b(import|from)\b.*\brandom\b|\.random\b",
            r"\b(seed|Random|default_rng)\(\s*\d",
        ]
        .map(pattern)
    });
    let [has_no_seed, draws, seeds] = &*PATTERNS;
    texts.any(|text| {
        has_no_seed.is_match(text)
            || (text.contains("random") && draws.is_match(text) && !seeds.is_match(text))
    })
}
