//! The solutions under `submissions/`, and what their folders and `submissions.yaml` expect of them.

use std::path::Path;
use std::sync::Arc;

use judge_base::Result;
use judge_base::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};

use super::KattisPackage;
use super::config::Config;
use crate::language::SourceOptions;
use crate::package::{ExpectedVerdicts, Glob, PackageSolution, Rule};
use crate::{Problem, Program};

const WA: &[Verdict] = &[Wa, Ole];
/// The format has no verdict for memory.
const RTE: &[Verdict] = &[Re, Mle];
const KEYS: [&str; 9] = [
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
];

pub(super) fn add_solutions(package: &KattisPackage, problem: &mut Problem) -> Result<()> {
    let root = package.root;
    let yaml = Config::read(root, "submissions/submissions.yaml", &Config::default())?;
    for folder in root
        .entries("submissions")?
        .iter()
        .filter(|path| path.is_dir())
    {
        let label = folder.file_name().unwrap_or_default().to_string_lossy();
        let Some(base) = expected_by_folder(package, &label) else {
            problem.package.remarks.push(format!(
                "submissions/{label} is not a folder of the format, and is not run"
            ));
            continue;
        };
        for path in root.entries(&format!("submissions/{label}"))? {
            let mut expected = ExpectedVerdicts {
                label: label.to_string(),
                rules: base.rules.clone(),
                ..base
            };
            let name = Path::new(&*label).join(path.file_name().unwrap_or_default());
            let mut code = None;
            for key in yaml.keys() {
                if glob(&yaml, key)?.covers(&name) {
                    let config = yaml.table(key);
                    code = config.text("language").or(code);
                    apply(
                        &config,
                        *key == label,
                        &mut expected,
                        &mut problem.package.remarks,
                    )?;
                }
            }
            let language = code.map(|code| {
                root.options
                    .languages
                    .named(&package.language_ids(&code)[0])
            });
            let source = language.transpose().and_then(|language| {
                package.source(
                    &path,
                    SourceOptions {
                        language: language.as_ref(),
                        ..root.options
                    },
                )
            });
            problem.package.solutions.push(PackageSolution {
                source: source.map(Arc::new).map_err(|error| error.to_string()),
                expected: Arc::new(expected),
                path,
            });
        }
    }
    problem.package.remarks.dedup();
    // The format has no reference, and `stress` needs one. Compiled solutions are the quickest.
    let reference = problem
        .package
        .accepted()
        .min_by_key(|source| (source.language.id != "cpp", !source.language.is_native()));
    problem.reference = reference.cloned().map(Program::Source);
    Ok(())
}

fn expected_by_folder(package: &KattisPackage, folder: &str) -> Option<ExpectedVerdicts> {
    let is_legacy = package.is_legacy;
    let rule = match folder {
        "accepted" => Rule::new(&[], &[]),
        "wrong_answer" => Rule::new(WA, &[]),
        "time_limit_exceeded" => Rule::new(&[Tle], if is_legacy { WA } else { &[] }),
        "run_time_error" => Rule::new(RTE, if is_legacy { &[Wa, Ole, Tle] } else { &[] }),
        "rejected" => Rule::new(&[Wa, Ole, Tle, Re, Mle], &[]),
        "brute_force" => Rule::new(&[Tle, Re, Mle], &[]),
        "partially_accepted" => Rule::default(),
        _ if is_legacy => return None,
        _ => Rule::default(),
    };
    Some(ExpectedVerdicts {
        is_partial: folder == "partially_accepted",
        // As the format's own tool does.
        first_failure_suffices: is_legacy,
        ..ExpectedVerdicts::of(folder, rule)
    })
}

fn glob(config: &Config, pattern: &str) -> Result<Glob> {
    Glob::new(pattern).ok_or_else(|| config.wrong(format!("`{pattern}` is not a pattern of paths")))
}

/// A key that is a folder's very name replaces the values that it sets. Any other adds a rule.
fn apply(
    config: &Config,
    replaces: bool,
    expected: &mut ExpectedVerdicts,
    remarks: &mut Vec<String>,
) -> Result<()> {
    let own = rule(config)?;
    if replaces {
        let base = &mut expected.rules[0];
        base.permitted = own.permitted.or(base.permitted.take());
        if config.get("required").is_some() {
            base.required = own.required;
        }
        base.score = own.score;
    } else {
        expected.rules.push(own);
    }
    for key in config.keys().filter(|key| !KEYS.contains(&key.as_str())) {
        let inner = rule(&config.table(key))?;
        if inner.score.is_some() {
            remarks.push(format!(
                "submissions.yaml: the `score` of `{key}` is not checked"
            ));
        }
        expected.rules.push(Rule {
            tests: Some(glob(config, key)?),
            score: None,
            ..inner
        });
    }
    for unused in ["message", "use_for_time_limit", "entrypoint"]
        .into_iter()
        .filter(|key| config.get(key).is_some())
    {
        remarks.push(format!("submissions.yaml: `{unused}` is not used"));
    }
    Ok(())
}

fn rule(config: &Config) -> Result<Rule> {
    let verdicts = |key: &str| {
        let meaning = |name: String| match name.as_str() {
            "AC" => Ok(&[Ac][..]),
            "WA" => Ok(WA),
            "TLE" => Ok(&[Tle][..]),
            "RTE" => Ok(RTE),
            _ => Err(config.wrong(format!("`{name}` is none of AC, WA, TLE and RTE"))),
        };
        config
            .words(key)
            .into_iter()
            .map(meaning)
            .collect::<Result<Vec<_>>>()
            .map(|all| all.concat())
    };
    let bounds = config
        .words("score")
        .iter()
        .map(|bound| bound.parse())
        .collect::<Result<Vec<f64>, _>>();
    let bounds = bounds.map_err(|_| config.wrong("`score` must be a number, or a list of two"))?;
    Ok(Rule {
        tests: None,
        permitted: config
            .get("permitted")
            .map(|_| verdicts("permitted"))
            .transpose()?,
        required: verdicts("required")?,
        score: bounds
            .first()
            .zip(bounds.last())
            .map(|(low, high)| [*low, *high]),
    })
}
