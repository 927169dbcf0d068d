//! Each field of each key selects its own entry.

use std::time::Duration;

use judge_base::Digest;
use judge_problem::{Delivery, NamedFiles, Normalisation, RunLimits};

use super::Cache;
use super::keys::*;

/// Stores an entry under a key of the first values, then looks for it with each field changed to its
/// second value. The key is built whole, so a new field must be added here too.
macro_rules! assert_each_field_matters {
    ($cache:ident, $key:ident { $($field:ident: $first:expr => $second:expr,)* }) => {{
        let first = || $key { $($field: $first,)* };
        assert_eq!($cache.get(&first()), None::<u8>, "another kind of key found {}", stringify!($key));
        $cache.put(&first(), &1).unwrap();
        assert_eq!($cache.get(&first()), Some(1));
        $(
            let mut changed = first();
            changed.$field = $second;
            assert_eq!($cache.get(&changed), None::<u8>, stringify!($key.$field));
        )*
    }};
}

#[test]
fn changing_any_field_of_any_key_misses_the_entry() {
    let cache = Cache::temporary().unwrap();
    let (one, other) = (Digest::of(b"1"), Digest::of(b"2"));
    let (digests, words) = ([one], ["a".to_owned()]);
    let tries = [words.to_vec()];
    let limits = RunLimits {
        processes: 1,
        time: Duration::from_secs(1),
        memory: 1,
        output: 1,
    };
    let wider = RunLimits {
        memory: 2,
        ..limits
    };
    let no_files = NamedFiles::default();
    let files = NamedFiles {
        input: Some("a".into()),
        output: None,
    };
    assert_each_field_matters!(cache, ToolchainKey {
        row: None => Some(one),
        tool: one => other,
        choices: one => other,
    });
    assert_each_field_matters!(cache, BuildKey {
        source: one => other,
        flavor: crate::Flavor::Contest => crate::Flavor::Sanitized,
    });
    assert_each_field_matters!(cache, WarmFolderKey {
        runtime: one => other,
    });
    assert_each_field_matters!(cache, WatcherKey {
        runtime: one => other,
    });
    assert_each_field_matters!(cache, SamplerKey {
        runtime: one => other,
    });
    assert_each_field_matters!(cache, PromptlessAnswerKey {
        reference: one => other,
        test: one => other,
    });
    assert_each_field_matters!(cache, NearMissKey {
        solution: one => other,
        reference: None => Some(one),
        tests: one => other,
    });
    assert_each_field_matters!(cache, HeaderKey {
        runtime: one => other,
        names: &[] => &words,
        is_trimmed: false => true,
        is_sanitized: false => true,
    });
    assert_each_field_matters!(cache, HeaderMissesKey {
        header: one => other,
    });
    assert_each_field_matters!(cache, QuickRunKey {
        runtime: one => other,
    });
    assert_each_field_matters!(cache, StoredFileKey {
        contents: one => other,
        normalisation: Normalisation::Text => Normalisation::Bytes,
        tidies_blanks: false => true,
        encoding: None => Some("a"),
    });
    assert_each_field_matters!(cache, GeneratedInputKey {
        source: one => other,
        tries: &[] => &tries,
        delivery: &Delivery::Printed => &Delivery::Testcase,
        sha256: None => Some("a"),
    });
    assert_each_field_matters!(cache, AnswerKey {
        input: one => other,
        reference: None => Some(one),
        files: &no_files => &files,
        is_interactive: false => true,
        sha256: None => Some("a"),
    });
    assert_each_field_matters!(cache, CaseKey {
        case: one => other,
        stated: [false; 3] => [false, true, false],
        reference: one => other,
        checking: one => other,
    });
    assert_each_field_matters!(cache, GroupsKey {
        input: one => other,
        description: None => Some("a"),
        conditions: &[] => &[None],
        validator: None => Some(one),
        folder_group: None => Some(0),
        is_sample: false => true,
    });
    assert_each_field_matters!(cache, GeneratedTestsKey {
        seed: one => other,
        description: None => Some("a"),
        described: 1 => 2,
        search: None => Some(1),
        generator: None => Some(one),
        generated: 1 => 2,
        reference: None => Some(one),
        validator: None => Some(one),
        files: &no_files => &files,
        is_interactive: false => true,
    });
    assert_each_field_matters!(cache, VerdictsKey {
        source: one => other,
        checking: one => other,
        limits: limits => wider,
        stack: 1 => 2,
        may_start_warm: true => false,
    });
    assert_each_field_matters!(cache, DiagnosisKey {
        source: one => other,
        is_sanitized: false => true,
        input: one => other,
        files: &no_files => &files,
        limits: limits => wider,
    });
    assert_each_field_matters!(cache, LeaksKey {
        solution: one => other,
        tests: one => other,
    });
    assert_each_field_matters!(cache, SlowestRunKey {
        solution: one => other,
        tests: one => other,
    });
    assert_each_field_matters!(cache, ColdBuildsKey {
        runtime: one => other,
    });
    assert_each_field_matters!(cache, IgnoredSeedKey {
        generator: one => other,
    });
    assert_each_field_matters!(cache, SavedCounterexamplesKey {
        path: "a" => "b",
        problem: "a" => "b",
        description: None => Some("a"),
        generators: &[] => &digests,
    });
    assert_each_field_matters!(cache, SmallCounterexampleKey {
        solution: one => other,
        description: "a" => "b",
        reference: None => Some(one),
        validator: None => Some(one),
        generators: &[] => &digests,
        samples: &[] => &digests,
    });
    assert_each_field_matters!(cache, BoundsKey {
        description: "a" => "b",
        validator: None => Some(one),
        tests: one => other,
    });
    assert_each_field_matters!(cache, PackageValidationKey {
        validator: one => other,
        arguments: &[] => &words,
        input: one => other,
    });
    assert_each_field_matters!(cache, CheckerProbeKey {
        checking: one => other,
        test: one => other,
        probe: one => other,
    });
    assert_each_field_matters!(cache, ReferenceTrialKey {
        reference: one => other,
        checking: one => other,
        test: one => other,
        has_stored_answer: false => true,
    });
    assert_each_field_matters!(cache, SlowSolutionKey {
        solution: one => other,
        tests: one => other,
    });
    assert_each_field_matters!(cache, RemoteObjectKey {
        digest: one => other,
    });
}

#[test]
fn rerun_ignores_the_results_of_runs_and_a_new_fingerprint_everything() {
    let mut cache = Cache::temporary().unwrap();
    let runtime = Digest::of(b"1");
    let (run, build) = (QuickRunKey { runtime }, WarmFolderKey { runtime });
    cache.put(&run, &1).unwrap();
    cache.put(&build, &1).unwrap();
    cache.rerun = true;
    assert_eq!((cache.get(&run), cache.get(&build)), (None::<u8>, Some(1)));
    cache.fingerprint = "another build";
    assert_eq!(cache.get(&build), None::<u8>);
}
