//! Files as a release took or wrote them, which every later release must open.
//!
//! Never edit or regenerate them: they stand for the files that teachers have. A new release adds a
//! folder. The gradebooks in `0.1.0/early/` are opened in `grade/outputs.rs`.

use serde_json::{Value, json};

use crate::support::{Workspace, has_language, has_sandbox, repository};

fn workspace() -> Workspace {
    let work = Workspace::new();
    work.copy_tree(&repository().join("tests/released/0.1.0/."), ".");
    work
}

fn stored_gradebook(work: &Workspace) -> Value {
    serde_json::from_str(&work.read("graded/results.json")).unwrap()
}

/// Checks that `actual` has all that `stored` has. Later releases may add fields.
#[track_caller]
fn assert_keeps(actual: &Value, stored: &Value, place: &str) {
    match (actual, stored) {
        (Value::Object(actual), Value::Object(stored)) => {
            for (key, value) in stored {
                assert!(actual.contains_key(key), "{place}.{key} is lost");
                assert_keeps(&actual[key], value, &format!("{place}.{key}"));
            }
        }
        (Value::Array(actual), Value::Array(stored)) if actual.len() == stored.len() => {
            for (index, value) in stored.iter().enumerate() {
                assert_keeps(&actual[index], value, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(actual, stored, "{place}"),
    }
}

/// Other tests would change marks, so a new hash must be meant.
#[test]
fn problems_make_the_same_tests() {
    if !has_language("c") {
        return;
    }
    let work = workspace();
    let pinned = [
        (
            "sum",
            "3a7b5e5b8362394231b002df980da5a92b7e30534bdebcf16a54192b25a07fdd",
        ),
        (
            "half",
            "0f63439c1e9cb6d80d97c2c7f38922482afa31d102d987bbacd1e348823e2ffe",
        ),
        (
            "echo",
            "b90c590c08584ee2f79fc94d3e22815ec283563235eeb82a0bc254932b6a105c",
        ),
    ];
    for (problem, hash) in pinned {
        let line = format!("gen -p {problem} --out {problem}-tests --format json");
        assert_eq!(
            work.judge(&line).exits(0).json()["tests_hash"],
            hash,
            "{problem}"
        );
    }
}

/// The keys that show neither in the tests nor in the class's marks.
#[test]
fn problems_keep_their_limits_validator_and_interactor() {
    if !has_language("c") {
        return;
    }
    let work = workspace();
    let shown = work.judge("show sum --format json").exits(0).json();
    let facts = json!({
        "title": "Sum of two",
        "source": "The judge's tests",
        "time_limit_ms": 1500,
        "memory_limit_kib": 65536,
        "max_score": 50.0,
    });
    assert_keeps(&shown, &facts, "sum");
    work.write("unlucky.txt", "13 31\n")
        .judge("validate -p sum unlucky.txt")
        .exits(1)
        .prints("13 31 is ruled out");
    assert_eq!(work.result("problems/echo/submissions")["verdict"], "AC");
}

/// Wording is left out of the comparison, since it may improve.
#[test]
fn the_assignment_gives_the_marks_of_its_gradebook() {
    if !has_language("c") || !has_sandbox() {
        return;
    }
    let work = workspace();
    let stored = stored_gradebook(&work);
    let line = "grade class --assignment assignment.toml --out out --no-explain --format json";
    let graded = work.judge(line).exits(0).json();
    for key in ["title", "layout", "problems", "worksheet"] {
        assert_keeps(&graded[key], &stored[key], key);
    }
    for (list, keys) in [
        ("students", "id name lms_id late_penalty total"),
        (
            "results",
            "student problem status verdict score groups mark tests_hash sources counterexample",
        ),
    ] {
        let picked = |book: &Value| -> Value {
            let row = |row: &Value| -> Value {
                keys.split(' ').map(|key| (key, row[key].clone())).collect()
            };
            book[list].as_array().unwrap().iter().map(row).collect()
        };
        assert_keeps(&picked(&graded), &picked(&stored), list);
    }
}

#[test]
fn a_regrade_is_compared_with_the_gradebook() {
    if !has_language("c") || !has_sandbox() {
        return;
    }
    let work = workspace();
    let assignment = work.read("assignment.toml");
    work.write(
        "assignment.toml",
        assignment.replace("days_late = 2", "days_late = 0"),
    );
    let line = "grade class --assignment assignment.toml --out graded --no-explain --format json";
    let changes = json!({
        "tests": [],
        "marks": [{"student": "s02", "problem": null, "before": 32.4, "after": 40.5}],
    });
    assert_keeps(
        &work.judge(line).exits(0).json()["changes"],
        &changes,
        "changes",
    );
}

/// `merge` runs nothing, so every field that it writes is one that it has read.
#[test]
fn shards_merge_into_the_gradebook_with_no_field_lost() {
    let work = workspace();
    let mut stored = stored_gradebook(&work);
    stored["changes"] = json!({"tests": [], "marks": []});
    let line = "merge shard-2 shard-1 --out graded --format json";
    assert_keeps(&work.judge(line).exits(0).json(), &stored, "gradebook");
    assert!(
        work.read("graded/moodle.csv")
            .contains("Participant 12,s02,s02@example.org,,6.48,")
    );
}
