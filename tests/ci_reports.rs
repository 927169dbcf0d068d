//! JUnit XML, GitHub's annotations and step summary, and submissions that imitate workflow commands.

use roxmltree::{Document, Node};

use crate::support::{RIGHT_C, Ran, Workspace, has_language};

const SPEC: &str = "reference = \"right.c\"\ninput = \"a: int(1, 9)  b: int(1, 9)\"\n";
const BROKEN_C: &str = "int main(void) {\n  return missing;\n}\n";
const WRONG_C: &str = "#include <stdio.h>\nint main(void) { puts(\"<0&\\x1b[31m\\xff\"); }\n";

fn workspace() -> Workspace {
    let work = Workspace::with_sum(SPEC);
    work.write("sum/right.c", RIGHT_C);
    work
}

fn on_github(work: &Workspace, line: &str) -> Ran {
    let mut command = work.command(line);
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", work.path(""))
        .env("GITHUB_STEP_SUMMARY", work.path("summary.md"));
    Ran::of(&mut command)
}

/// Each case as `class name: outcome`.
fn cases(ran: &Ran) -> Vec<String> {
    let document =
        Document::parse(&ran.stdout).unwrap_or_else(|error| panic!("{error}\n{}", ran.stdout));
    let describe = |case: Node| {
        let outcome = case.children().find(Node::is_element);
        if let Some(outcome) = outcome {
            assert!(
                !outcome.text().unwrap().is_empty(),
                "GitLab shows only the text"
            );
        }
        let [class, name] = ["classname", "name"].map(|it| case.attribute(it).unwrap());
        format!(
            "{class} {name}: {}",
            outcome.map_or("passed", |it| it.tag_name().name())
        )
    };
    document
        .descendants()
        .filter(|it| it.has_tag_name("testcase"))
        .map(describe)
        .collect()
}

fn commands(stream: &str) -> Vec<&str> {
    let is_command = |line: &&str| line.trim_start().starts_with("::") || line.contains("##[");
    stream.split(['\n', '\r']).filter(is_command).collect()
}

#[test]
fn run_has_a_case_for_each_submission() {
    let work = workspace();
    work.write("s/accepted/right.c", RIGHT_C)
        .write("s/accepted/가.c", WRONG_C)
        .write("s/accepted/나.c", BROKEN_C)
        .write("s/wrong_answer/wrong.c", WRONG_C);
    let ran = work
        .judge("run s -p sum --format junit --color always")
        .exits(1)
        .prints("WA on 1");
    assert_eq!(
        cases(&ran),
        [
            "sum s/accepted/right.c: passed",
            "sum s/accepted/가.c: failure",
            "sum s/accepted/나.c (2): failure",
            "sum s/wrong_answer/wrong.c: passed"
        ]
    );
    work.write("checker.c", "int main(void) { return 77; }\n");
    let ran = work
        .judge("run s/accepted/right.c -p sum --checker checker.c --format junit")
        .exits(3);
    assert_eq!(cases(&ran), ["sum s/accepted/right.c: error"]);
}

#[test]
fn check_has_a_case_for_each_step_and_a_warning_fails_it_only_when_strict() {
    let work = workspace();
    work.write("sum/submissions/accepted/right.c", RIGHT_C);
    let lenient = cases(&work.judge("check sum --format junit").exits(0));
    for case in [
        "sum spec: passed",
        "sum tests: system-out",
        "sum sum/submissions/accepted/right.c: passed",
    ] {
        assert!(lenient.contains(&case.into()), "{lenient:?}");
    }
    let strict = cases(&work.judge("check sum --strict --format junit").exits(1));
    assert!(strict.contains(&"sum tests: failure".into()), "{strict:?}");
}

#[test]
fn stress_has_one_case() {
    let work = workspace();
    for (name, source, code, outcome) in [
        ("a.c", RIGHT_C, 0, "passed"),
        ("b.c", WRONG_C, 1, "failure"),
        ("c.c", BROKEN_C, 1, "failure"),
    ] {
        let ran = work
            .write(name, source)
            .judge(&format!("stress {name} -p sum --runs 5 --format junit"));
        assert_eq!(cases(&ran.exits(code)), [format!("sum {name}: {outcome}")]);
    }
}

#[test]
fn other_commands_refuse_junit_before_they_do_anything() {
    let work = Workspace::new();
    for line in [
        "list",
        "show 2206",
        "doctor",
        "cache",
        "new made",
        "gen -p 2206 --out made",
    ] {
        let ran = work
            .judge(&format!("{line} --format junit"))
            .exits(2)
            .says("no JUnit report");
        assert_eq!(ran.stdout, "");
    }
    assert!(!work.path("made").exists());
}

#[test]
fn github_gets_annotations_at_the_line_and_a_summary_beside_a_whole_report() {
    let work = workspace();
    work.write("week,1/100%.c", BROKEN_C)
        .write("summary.md", "earlier\n");
    assert_eq!(commands(&work.judge("run week,1 -p sum").stderr), [""; 0]);

    let absolute = work.path("week,1");
    let ran = on_github(
        &work,
        &format!("run '{}' -p sum --format json", absolute.display()),
    )
    .exits(1);
    assert_eq!(ran.result()["verdict"], "CE");
    let [annotation] = commands(&ran.stderr)[..] else {
        panic!("{}", ran.stderr)
    };
    assert!(
        annotation.starts_with("::error file=week%2C1/100%25.c,line=2,title="),
        "{annotation}"
    );

    let ran = on_github(&work, "check sum --format junit")
        .exits(0)
        .says("::warning file=sum/problem.toml,line=2,");
    assert!(!cases(&ran).is_empty());
    let summary = work.read("summary.md");
    for part in [
        "earlier\n",
        "## judge run",
        "| sum | 0 | 1 | 0 |",
        "missing",
        "## judge check",
        "never above",
    ] {
        assert!(summary.contains(part), "no {part:?} in {summary}");
    }
}

#[test]
fn no_text_of_a_submission_acts_as_a_workflow_command() {
    if !has_language("python") {
        return;
    }
    let work = workspace();
    let text = r"\n::notice::forged\n ::notice::forged\r::notice::forged ##[notice]forged #\x7f#[notice]forged\n";
    let prints = format!("import sys\nprint('{text}')\nprint('{text}', file=sys.stderr)\n");
    let folder = "sum/submissions/accepted";
    let odd_name = format!("{folder}/a\n::notice::forged ##[notice]forged.py");
    // Not UTF-8, so that a note on stderr names it.
    work.write(
        &odd_name,
        [b"# caf\xe9 \xe9t\xe9\n", prints.as_bytes()].concat(),
    )
    .write(
        format!("{folder}/raises.py"),
        format!("{prints}raise Exception('{text}')\n"),
    )
    .write(format!("{folder}/broken.c"), "#error ##[notice]forged\n");
    let lines = [
        format!("run {folder} -v"),
        "check sum".into(),
        format!("stress '{odd_name}' --runs 3"),
        format!("stress {folder}/raises.py --runs 3"),
        format!("stress {folder}/broken.c"),
        format!("run '{odd_name}.missing'"),
        "run '--a\n::notice::forged ##[notice]forged.py'".into(),
    ];
    for line in lines {
        for flags in ["", "--color always", "--format json", "--format junit"] {
            let ran = on_github(&work, &format!("{line} {flags}"));
            let both = format!("{}{}", ran.stdout, ran.stderr);
            assert!(both.contains("forged"), "{line} {flags}: {both}");
            assert_eq!(commands(&ran.stdout), [""; 0], "{line} {flags}");
            for command in commands(&ran.stderr) {
                let is_ours = command.starts_with("::error file=sum/")
                    || command.starts_with("::warning file=sum/");
                assert!(
                    is_ours && !command.contains("##["),
                    "{line} {flags}: {command}"
                );
            }
        }
    }
    assert_eq!(
        work.result(&format!("'{odd_name}'"))["submission"],
        odd_name
    );
    let junit = work.judge(&format!("run '{odd_name}' --format junit"));
    assert!(cases(&junit)[0].contains("##[notice]"));
}

#[test]
fn a_graded_class_cannot_issue_workflow_commands_either() {
    let work = workspace();
    work.write("class/s01/sum.c", format!("// ##[notice]forged\n{RIGHT_C}"));
    let ran = on_github(&work, "grade class -p sum --out graded --format json").exits(0);
    assert_eq!(commands(&format!("{}{}", ran.stdout, ran.stderr)), [""; 0]);
    assert!(ran.result().to_string().contains("##[notice]forged"));
}
