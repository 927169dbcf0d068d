//! The tests under `data/`, and the settings that each inherits from the folders above it.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_base::Result;
use judge_compare::Comparison;

use super::KattisPackage;
use super::config::Config;
use crate::files::list_folder;
use crate::{CheckOverrides, Checker, Problem, StoredTest};

pub(super) struct Folder {
    pub own: Config,
    pub inherited: Config,
    pub has_group_file: bool,
}

/// By their paths below `data/`, which is itself the empty path. Only folders with tests are there.
pub(super) type Folders = BTreeMap<String, Folder>;

pub(super) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub(super) fn add_tests(package: &KattisPackage, problem: &mut Problem) -> Result<Folders> {
    let root = package.root;
    let mut folders = Folders::new();
    read_folder(package, "", &mut folders)?;
    for top in ["sample", "secret"] {
        let Some(folder) = root.existing(&format!("data/{top}"))? else {
            continue;
        };
        let mut files: BTreeMap<_, _> = list_folder(&folder, root.folder)?.into_iter().collect();
        if let Some(extra) = files.keys().find(|name| name.contains(".files/")) {
            return Err(root.unsupported(
                &format!("data/{top}/{extra}"),
                "a test's folder of extra files",
            ));
        }
        let mut stems: Vec<_> = files
            .keys()
            .filter_map(|name| Some(name.strip_suffix(".in")?.to_owned()))
            .collect();
        stems.sort_by(|a, b| a.split('/').cmp(b.split('/')));
        for stem in stems {
            let name = format!("{top}/{stem}");
            let (Some(input), answer) = (
                files.remove(&format!("{stem}.in")),
                files.remove(&format!("{stem}.ans")),
            ) else {
                continue;
            };
            if answer.is_none() && problem.interactor.is_none() {
                return Err(root.wrong(&format!("data/{name}.in"), "it has no .ans file"));
            }
            read_folder(package, parent(&name), &mut folders)?;
            let own = Config::read(root, &format!("data/{name}.yaml"), &package.config)?;
            let config = own.inheriting(&folders[parent(&name)].inherited);
            let mut test = StoredTest::new(name, input, answer);
            test.is_sample = top == "sample";
            test.checking = Arc::new(check_overrides(package, &config, problem)?);
            problem.stored.push(test);
        }
    }
    if matches!(problem.checker, Checker::Compare(_)) {
        let first = problem
            .stored
            .first()
            .and_then(|test| test.checking.comparison);
        let flags = || Comparison::of_kattis_flags(&package.config.words("validator_flags"));
        problem.checker = Checker::Compare(
            first
                .map_or_else(flags, Ok)
                .map_err(|reason| package.config.wrong(reason))?,
        );
    }
    Ok(folders)
}

fn read_folder(package: &KattisPackage, path: &str, folders: &mut Folders) -> Result<()> {
    if folders.contains_key(path) {
        return Ok(());
    }
    let above = if path.is_empty() {
        // Some legacy packages keep these defaults in `problem.yaml`.
        package.config.table("grading")
    } else {
        read_folder(package, parent(path), folders)?;
        folders[parent(path)].inherited.clone()
    };
    let file = |name: &str| {
        ["data", path, name]
            .iter()
            .filter(|part| !part.is_empty())
            .copied()
            .collect::<Vec<_>>()
            .join("/")
    };
    let has_group_file = package.root.existing(&file("test_group.yaml"))?.is_some();
    let name = if has_group_file {
        "test_group.yaml"
    } else {
        "testdata.yaml"
    };
    let own = Config::read(package.root, &file(name), &package.config)?;
    folders.insert(
        path.to_owned(),
        Folder {
            inherited: own.inheriting(&above),
            own,
            has_group_file,
        },
    );
    Ok(())
}

fn check_overrides(
    package: &KattisPackage,
    config: &Config,
    problem: &Problem,
) -> Result<CheckOverrides> {
    if !config.words("args").is_empty() {
        return Err(config.wrong("`args` (arguments for the submission) is not supported"));
    }
    let arguments = [
        package.config.words("validator_flags"),
        config.words("output_validator_flags"),
        config.words("output_validator_args"),
    ]
    .concat();
    let mut checking = CheckOverrides {
        validator_arguments: [
            config.words("input_validator_flags"),
            config.words("input_validator_args"),
        ]
        .concat(),
        ..CheckOverrides::default()
    };
    match problem.checker {
        Checker::Compare(_) if problem.interactor.is_none() => {
            checking.comparison = Some(
                Comparison::of_kattis_flags(&arguments).map_err(|reason| config.wrong(reason))?,
            );
        }
        _ => checking.arguments = arguments,
    }
    Ok(checking)
}
