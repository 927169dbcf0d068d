//! Whatever happens to the files in the cache, it gives what an empty one would.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::Value;

use super::c_program;
use crate::support::{RIGHT_C, Workspace, assert_verdict, has_language};

#[derive(Clone, Copy, Debug)]
enum Damage {
    Empty,
    Halve,
    Zero,
    Delete,
    FlipByte,
    /// With the bytes of another of the cache's files.
    Overwrite,
    ClearMode,
}

const DAMAGES: [Damage; 7] = {
    use Damage::*;
    [Empty, Halve, Zero, Delete, FlipByte, Overwrite, ClearMode]
};

impl Damage {
    fn apply(self, path: &Path, other: &Path) {
        let mode = fs::metadata(path).unwrap().permissions();
        let set_mode = |mode| fs::set_permissions(path, mode).unwrap();
        let mut bytes = fs::read(path).unwrap();
        let middle = bytes.len() / 2;
        match self {
            Self::Delete => return fs::remove_file(path).unwrap(),
            Self::ClearMode => return set_mode(PermissionsExt::from_mode(0o644)),
            Self::Empty => bytes.clear(),
            Self::Halve => bytes.truncate(middle),
            Self::Zero => bytes.fill(0),
            Self::FlipByte => bytes
                .iter_mut()
                .skip(middle)
                .take(1)
                .for_each(|byte| *byte ^= 1),
            Self::Overwrite => bytes = fs::read(other).unwrap_or_default(),
        }
        set_mode(PermissionsExt::from_mode(0o644));
        fs::write(path, bytes).unwrap();
        set_mode(mode);
    }
}

fn cached_files(work: &Workspace) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(work.path("cache/judge-v1"))
        .min_depth(2)
        .sort_by_file_name();
    let paths = files.into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.is_file()).collect()
}

/// Each file that the test edits, with the two things that it may hold.
fn versions() -> [(&'static str, [String; 2]); 4] {
    let spec = |more| {
        format!(
            "reference = \"ref.c\"\ninput = \"a: int(0, 9) b: int(0, 9)\"\ngenerate = 3\nsearch = 3\n{more}"
        )
    };
    [
        (
            "sol.c",
            [
                RIGHT_C.into(),
                c_program("printf(\"%d\\n\", a > 4 ? a : a + b);"),
            ],
        ),
        (
            "sum/ref.c",
            [
                RIGHT_C.into(),
                c_program("printf(\"%d\\n\", b > 1 ? a + b : 0);"),
            ],
        ),
        ("sum/tests/1.in", ["1 2\n".into(), "8 1\n".into()]),
        ("sum/problem.toml", [spec(""), spec("seed = 2")]),
    ]
}

fn workspace() -> Workspace {
    let work = Workspace::new().own_cache();
    for (name, [first, _]) in versions() {
        work.write(name, first);
    }
    work
}

fn mark(work: &Workspace, flags: &str) -> [Value; 3] {
    let result = work.result(&format!("sol.c -p sum --no-explain {flags}"));
    ["verdict", "score", "tests_hash"].map(|field| result[field].clone())
}

#[test]
fn each_kind_of_damage_to_builds_and_tests_is_mended() {
    let work = workspace();
    let right = mark(&work, "");
    assert_eq!(right[0], "AC");
    for damage in DAMAGES {
        let files = cached_files(&work);
        for path in files
            .iter()
            .filter(|path| path.extension().is_none_or(|ending| ending != "json"))
        {
            damage.apply(path, &files[0]);
        }
        assert_eq!(mark(&work, "--rerun"), right, "{damage:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2, max_shrink_iters: 0, ..judge_base::seeded_cases!() })]

    #[test]
    fn edits_damage_and_reruns_in_any_order_change_no_mark(
        steps in proptest::collection::vec(
            (any::<(Index, bool, bool)>(), proptest::collection::vec(any::<[Index; 3]>(), 0..8)),
            6,
        ),
    ) {
        let work = workspace();
        mark(&work, "");
        for (number, ((edited, version, rerun), damages)) in steps.into_iter().enumerate() {
            let versions = versions();
            let (name, texts) = edited.get(&versions);
            work.write(name, &texts[usize::from(version)]);
            for [damage, path, other] in damages {
                let files = cached_files(&work);
                damage.get(&DAMAGES).apply(path.get::<PathBuf>(&files), other.get::<PathBuf>(&files));
            }
            let from_empty = mark(&work, &format!("--cache-dir empty-{number}"));
            prop_assert_eq!(mark(&work, if rerun { "--rerun" } else { "" }), from_empty);
        }
    }
}

#[test]
fn a_course_header_that_is_edited_in_place_is_noticed() {
    let work = Workspace::with_sum("");
    let folder = work.path("course");
    let folder = folder.display();
    // A submission's neighbours are hidden from the compiler.
    work.write(
        "table.toml",
        format!("[c]\npaths = [\"/usr/include\", \"{folder}\"]\nflags = [\"-I{folder}\"]"),
    )
    .write(
        "own/sol.c",
        format!("#include <deep/n.h>\n{}", c_program("printf(\"%d\", N);")),
    );
    for (number, verdict) in [(3, "AC"), (4, "WA")] {
        work.write("course/deep/n.h", format!("#define N {number}\n"));
        assert_verdict(
            &work.result("own/sol.c -p sum --languages table.toml --no-explain"),
            verdict,
            "",
        );
    }
}

#[test]
fn a_package_that_is_edited_in_place_is_noticed() {
    if !has_language("python") {
        return;
    }
    let work = Workspace::with_sum("");
    let folder = work.path("site-packages");
    let folder = folder.display();
    work.write(
        "table.toml",
        format!("[python]\npaths = [\"{folder}\"]\nenv.PYTHONPATH = \"{folder}\""),
    )
    .write("own/sol.py", "from course.numbers import N\nprint(N)");
    for (number, verdict) in [(3, "AC"), (4, "WA")] {
        work.write("site-packages/course/numbers.py", format!("N = {number}\n"));
        assert_verdict(
            &work.result("own/sol.py -p sum --languages table.toml"),
            verdict,
            "",
        );
    }
}
