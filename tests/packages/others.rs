//! Polygon, Library Checker, CPH, and tests that lie beside the source.

use std::path::{Path, PathBuf};

use super::kattis::score;
use super::{TESTLIB, checker, write_zip, wrong_at_zero};
use crate::run::c_program;
use crate::support::{RIGHT_C, Workspace, assert_verdict, outside_data};

const GENERATOR: &str = "#include <stdio.h>\n#include \"shared.h\"\nint main(int count, char **arguments) { printf(\"%s %d\\n\", arguments[1], (int)B); }";

/// A standard package: only the first test is stored.
pub fn polygon() -> Workspace {
    let work = Workspace::new();
    let xml = r#"<problem short-name="sum"><names><name language="english" value="Sum"/></names>
      <judging input-file="" output-file=""><testset name="tests"><time-limit>1000</time-limit><memory-limit>67108864</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" sample="true" group="0"/><test cmd="gen 1" group="1" points="10"/><test cmd="gen 0" group="1" points="30"/>
          <test cmd="gen 2" group="2"/><test cmd="gen 3" group="3"/></tests>
        <groups><group name="1" points-policy="each-test"/><group name="2" points="20" points-policy="complete-group"/>
          <group name="3" points="40" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group></groups>
      </testset></judging>
      <files><executables><executable><source path="files/gen.c" type="c.gcc"/></executable></executables></files>
      <assets><checker type="testlib"><source path="files/check.c"/></checker>
        <validators><validator><source path="files/valid.c"/></validator></validators>
        <solutions><solution tag="main"><source path="solutions/right.c"/></solution>
          <solution tag="wrong-answer"><source path="solutions/zero.c"/></solution></solutions></assets></problem>"#;
    work.write("p/problem.xml", xml)
        .write("p/tests/01", "1 2\r\n")
        .write("p/files/gen.c", GENERATOR)
        .write("p/files/shared.h", "#define B 7");
    work.write(
        "p/files/check.c",
        checker(TESTLIB, "return output != answer;"),
    )
    .write("p/files/valid.c", c_program("return a > 9 ? 3 : 0;"));
    work.write("p/solutions/right.c", RIGHT_C)
        .write("p/solutions/zero.c", wrong_at_zero())
        .write("sol.c", wrong_at_zero());
    work
}

#[test]
fn a_standard_polygon_package_is_generated_scored_and_checked() {
    let work = polygon();
    assert_eq!(score(&work, "p"), "30/100");
    work.judge("check p").exits(0);
    work.judge("stress sol.c -p p --input 'int(0, 20) int(0, 20)' --no-explain")
        .exits(1)
        .prints("input │ 0 0\n");
    work.write("big", "10 1\n")
        .judge("validate -p p big")
        .exits(1);
    work.write("p/solutions/zero.c", RIGHT_C)
        .judge("check p")
        .exits(1)
        .prints("wrong-answer");
}

#[test]
fn a_package_can_be_graded() {
    let work = polygon();
    work.write("class/s01.c", RIGHT_C)
        .write("class/s02.c", wrong_at_zero());
    let results = work
        .judge("grade class -p p --out graded --no-explain")
        .exits(0);
    let marks = work.read("graded/grades.csv");
    assert!(
        marks.contains(",100,100,") && marks.contains(",30,30,"),
        "{marks}\n{}",
        results.stdout
    );
}

#[test]
fn a_library_checker_problem_is_generated_and_held_to_its_hashes() {
    let work = Workspace::new();
    let info = "title = 'Sum'\ntimelimit = 2\nchecker = 'checker.c'\nverifier = 'verifier.c'\nparams = { B = 1_000 }\n\
        tests = [{ name = 'example.in', number = 1 }, { name = 'random.c', number = 2 }]\n\
        solutions = [{ name = 'zero.c', expect = 'WA' }]";
    work.write("common/testlib.h", "")
        .write("common/shared.h", "#include \"params.h\"")
        .write("math/sum/info.toml", info);
    work.write("math/sum/gen/example_00.in", "1 2\n")
        .write("math/sum/gen/random.c", GENERATOR);
    work.write(
        "math/sum/checker.c",
        checker(TESTLIB, "return output != answer;"),
    )
    .write("math/sum/verifier.c", c_program("return 0;"));
    work.write("math/sum/sol/correct.cpp", RIGHT_C)
        .write("math/sum/sol/zero.c", wrong_at_zero());
    let of_three = "1121cfccd5913f0a63fec40a6ffd44ea64f9dc135c66634ba001d10bcf4302a2";
    work.write(
        "math/sum/hash.json",
        format!("{{\"example_00.out\": \"{of_three}\"}}"),
    )
    .judge("check math/sum")
    .exits(0);
    work.judge("gen -p math/sum --out out").exits(0);
    assert_eq!(work.read("out/random_01.in"), "1 1000\n");
    work.write(
        "math/sum/hash.json",
        format!("{{\"random_00.in\": \"{of_three}\"}}"),
    );
    assert_verdict(&work.result("math/sum/sol/correct.cpp"), "JE", "hash.json");
}

#[test]
fn tests_are_found_beside_the_source_in_a_zip_and_in_a_cph_file() {
    let work = Workspace::new();
    work.write("oj/sol.c", RIGHT_C)
        .write("oj/test/sample-1.in", "1 2\n")
        .write("oj/test/sample-1.out", "3\n");
    work.judge("run oj/sol.c").exits(0);
    write_zip(
        &work,
        "usaco.zip",
        &[
            ("10.in", "1 2\r\n"),
            ("10.out", "3\r\n"),
            ("2.in", "0 1\r\n"),
            ("2.out", "1\r\n"),
        ],
    );
    assert_eq!(
        work.result("oj/sol.c --tests usaco.zip")["tests"][1]["name"],
        "10"
    );
    let cph = r#"{"name": "Local: sol", "url": "x", "srcPath": "/moved/sol.c", "timeLimit": 3000, "memoryLimit": 1024,
        "tests": [{"id": 1712345678901, "input": "0 2", "output": "2"}]}"#;
    work.write("cph/sol.c", wrong_at_zero())
        .write("cph/.cph/.sol.c_0123abcd.prob", cph);
    assert_verdict(&work.result("cph/sol.c --no-explain"), "WA", "expected `2`");
}

fn files_beneath(folder: &Path) -> Vec<PathBuf> {
    let entries = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_beneath(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// They come without their programs and tests, so most are refused for lack of those.
#[test]
fn every_published_configuration_loads_or_is_refused_for_a_reason() {
    let Some(data) = outside_data() else { return };
    let work = Workspace::new();
    let reasons = [
        "is missing",
        "is not supported",
        "the package has none",
        "has no test",
        "has no .ans",
    ];
    let mut seen = 0;
    for file in files_beneath(&data.join("formats")) {
        let name = file.file_name().unwrap().to_str().unwrap();
        let problem = match name {
            "problem.yaml" | "problem.xml" | "info.toml" => file.parent().unwrap(),
            _ if file.parent().unwrap().ends_with("competitive-companion") => {
                &work.path("sent.json")
            }
            _ => continue,
        };
        if name.ends_with(".json") {
            // The extension's own fixtures wrap what it sends.
            let fixture: serde_json::Value =
                serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
            let sent = fixture
                .get("result")
                .map_or(&fixture, |result| result.get(0).unwrap_or(result));
            work.write("sent.json", sent.to_string());
        }
        let ran = work.judge(&format!("show '{}'", problem.display()));
        let is_refused =
            ran.code == Some(2) && reasons.iter().any(|reason| ran.stderr.contains(reason));
        assert!(
            ran.code == Some(0) || is_refused,
            "{}: {}",
            file.display(),
            ran.stderr
        );
        seen += 1;
    }
    assert!(seen > 45, "{seen}");
}
