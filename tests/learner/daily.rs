//! A learner's daily loop: `try`, their own headers and modules, and their own inputs.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::support::{JUDGE, Ran, Workspace, assert_verdict, has_language, linux_levels};

fn with_test() -> Workspace {
    let work = Workspace::new();
    work.write("p/tests/1.in", "1 2\n")
        .write("p/tests/1.ans", "3\n");
    work
}

fn printing(includes: &str, value: &str) -> String {
    format!("#include <stdio.h>\n{includes}\nint main(void) {{ printf(\"%d\\n\", {value}); }}\n")
}

#[test]
fn try_answers_each_line_before_it_gets_the_next_and_explains_the_crash() {
    if !has_language("python") {
        return;
    }
    let work = Workspace::new();
    let program = "import sys\nwhile True:\n    n = int(input())\n    print('got', n, file=sys.stderr)\n    print(6 // n, flush=True)\n";
    work.write("sol.py", program);
    for level in linux_levels().chain(["none"]) {
        let mut command = work.command(&format!("try sol.py --sandbox {level}"));
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = piped.stderr(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        for (line, answer) in [("2", "3"), ("3", "2")] {
            writeln!(input, "{line}").unwrap();
            assert_eq!(output.next().unwrap().unwrap(), answer);
        }
        // The input stays open, as at a terminal.
        writeln!(input, "0").unwrap();
        Ran::from(child.wait_with_output().unwrap())
            .exits(1)
            .says("got 2\ngot 3\ngot 0\n")
            .says("File \"sol.py\", line 5")
            .says("why │ line 5: ZeroDivisionError");
    }
}

/// C holds a prompt back unless both of its streams are terminals.
#[test]
fn at_a_terminal_try_shows_a_prompt_and_repeats_what_was_typed_to_find_the_line() {
    if !has_language("c") || !has_language("python") {
        return;
    }
    let work = Workspace::new();
    let program = "#include <stdio.h>\nint main(void) {\nint n, d; printf(\"n? \");\n\
                   for (n = 0; scanf(\"%d\", &d) == 1;) n += d;\nprintf(\"%d\", 100 / n); }\n";
    let typist = "import os, pty, signal, sys\n\
                  pid, terminal = pty.fork()\n\
                  if pid == 0: os.execv(sys.argv[1], ['judge', 'try', 'sol.c', '--color', 'never'])\n\
                  signal.alarm(120)\n\
                  seen = b''\n\
                  while b'n? ' not in seen: seen += os.read(terminal, 999)\n\
                  os.write(terminal, b'4\\n-4\\n\\x04')\n\
                  while b'100 / n' not in seen: seen += os.read(terminal, 999)\n\
                  print(seen.decode(errors='replace'))\n";
    work.write("sol.c", program).write("typist.py", typist);
    Ran::of(
        work.command_of(Path::new("python3"), "typist.py")
            .arg(JUDGE),
    )
    .exits(0)
    .prints("n? 4\r\n-4\r\n")
    .prints("line 5: ");
}

#[test]
fn try_reads_a_file_as_a_test_and_keeps_stdout_for_the_program() {
    if !has_language("python") {
        return;
    }
    let work = Workspace::new();
    work.write("sol.py", "import sys\nprint(sys.stdin.buffer.read())")
        .write("bad.py", "print(")
        .write("a.in", "\u{feff}1\r\n");
    let ran = work.judge("try sol.py a.in").exits(0).says("Ran [");
    assert_eq!(ran.stdout, "b'1\\n'\n");
    work.judge("try bad.py").exits(1).says("SyntaxError");
    work.judge("try sol.py b.in").exits(2).says("b.in");
    work.judge("try sol.py -I lib")
        .exits(2)
        .says("no such folder");
}

#[test]
fn headers_are_found_as_by_the_compiler_and_an_edit_to_one_is_noticed() {
    if !has_language("c") {
        return;
    }
    let work = with_test();
    let header = |value: &str| format!("#pragma once\nenum {{ ADD = {value} }};\n");
    // One header by two ways, of which the first is laid out as in the AtCoder Library.
    let includes = "#include <kit/add>\n#include \"../lib/kit/add.h\"";
    work.write("lib/kit/add", "#include \"kit/add.h\"\n")
        .write("lib/kit/add.h", header("1"))
        .write("p/sol.c", printing(includes, "ADD + MORE"));
    assert_verdict(&work.result("p/sol.c -I lib -D MORE=2"), "AC", "");
    let by_variable = |flags: &str| {
        let mut command = work.command(&format!("run p/sol.c --no-explain --format json {flags}"));
        Ran::of(command.env("C_INCLUDE_PATH", work.path("lib"))).result()
    };
    assert_verdict(&by_variable("-DMORE=1"), "WA", "got `2`");
    work.write("lib/kit/add.h", header("2"));
    assert_verdict(&by_variable("-DMORE=1"), "AC", "");
    work.write("lib/kit/add.h", header("oops"));
    work.judge("run p/sol.c -Ilib").prints(" lib/kit/add.h:2:");
    work.write("lib/kit/add.h", header("2"));
    work.write("brute.c", printing("#include <kit/add>", "ADD + MORE"));
    work.judge("stress p/sol.c --against brute.c --input 'n: int(1, 9)' --runs 3 -I lib -D MORE=1")
        .exits(0);
}

#[test]
fn a_module_beside_the_source_comes_along() {
    let work = with_test();
    let programs = [
        (
            "python",
            "sol.py",
            "import os, kit.one as k\nprint(k.two.THREE)",
        ),
        ("javascript", "sol.js", "console.log(require('./three'))"),
        (
            "java",
            "Sol.java",
            "class Sol { public static void main(String[] a) { System.out.println(Three.N); } }",
        ),
    ];
    work.write("p/kit/one.py", "import two")
        .write("p/two.py", "THREE = 3")
        .write("p/three.js", "module.exports = 3")
        .write("p/Three.java", "class Three { static int N = 3; }");
    for (language, name, text) in programs {
        if has_language(language) {
            work.write(format!("p/{name}"), text);
            assert_verdict(&work.result(&format!("p/{name}")), "AC", "");
        }
    }
}

#[test]
fn answers_and_other_peoples_work_stay_hidden_and_are_named() {
    if !has_language("c") || !has_language("python") {
        return;
    }
    let work = with_test();
    work.write("three.h", "3")
        .write("p/above.c", printing("", "\n#include \"../three.h\"\n"))
        .write("p/answer.c", printing("", "\n#include <tests/1.ans>\n"))
        .write("p/s01.py", "print(3)")
        .write("p/s02.py", "import s01");
    let ran = work.judge("run p --tests p/tests --format json");
    let doubts = Vec::from_iter(ran.results().iter().map(|it| it["doubts"].to_string()));
    assert!(
        doubts[0].contains("three.h exists, but the judge hid it: it lies outside"),
        "{doubts:?}"
    );
    assert!(
        doubts[1].contains("p/tests/1.ans exists, but the judge hid it"),
        "{doubts:?}"
    );
    assert!(
        doubts[3].contains("p/s01.py exists, but the judge hid it"),
        "{doubts:?}"
    );
    // A shell's `*` names them all.
    work.judge("run p/answer.c p/s01.py p/s02.py -I p")
        .prints("1 AC, 1 RE, 1 CE");
}

#[test]
fn an_input_without_an_answer_is_shown_and_so_is_stderr() {
    if !has_language("python") {
        return;
    }
    let work = with_test();
    let program = "import sys\na, b = map(int, input().split())\nprint('dbg', a, file=sys.stderr)\nprint(a + b)";
    work.write("p/sol.py", program)
        .write("p/tests/mine.in", "5 5\n")
        .write("p/tests/short.in", "5\n");
    for _fresh_then_cached in 0..2 {
        work.judge("run p/sol.py -v")
            .exits(1)
            .prints("1 AC; 1 input without an answer failed")
            .prints("stderr │ dbg 1")
            .prints("output │ 10\n    stderr │ dbg 5")
            .prints("why │ line 2: ValueError");
    }
    let result = work.result("p/sol.py -v");
    assert_eq!(result["stderr"], json!({"1": "dbg 1\n"}));
    assert_eq!(result["unanswered"][0]["output"], "10\n");
    assert_eq!(result["unanswered"][1]["verdict"], "RE");
    work.judge("run p/sol.py --format junit")
        .prints("RE on short: line 2: ValueError");
    work.write("inputs/1.in", "5 5\n");
    work.judge("run p/sol.py --tests inputs")
        .exits(2)
        .says("judge try");
}

#[test]
fn cph_forgives_blanks_around_lines_but_not_within_them() {
    if !has_language("python") {
        return;
    }
    let work = Workspace::new();
    let problem =
        json!({"name": "A", "srcPath": "/a.py", "tests": [{"input": "", "output": "1 2\r\n3"}]});
    work.write(".cph/.a.py_0a.prob", problem.to_string());
    for (output, verdict) in [
        ("\\n 1 2 \\n\\t3\\n", "AC"),
        ("1  2\\n3", "WA"),
        ("1 2\\n\\n3", "WA"),
    ] {
        work.write("a.py", format!("print('{output}')"));
        let ran = work.judge("run a.py --format json");
        assert_verdict(&ran.result(), verdict, "");
        assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    }
}

#[test]
fn tests_and_brute_forces_that_lack_their_flag_get_a_hint() {
    let work = Workspace::new();
    work.write("p/a.c", "int main(void) {}")
        .write("p/1.in", "1\n")
        .write("p/1.out", "");
    work.judge("run p/a.c").exits(2).says("add --tests p/.");
    work.write("data/1.in", "1\n");
    work.judge("run p/a.c data")
        .says("data holds no source file");
    work.judge("stress p/a.c brute.py")
        .exits(2)
        .says("--against brute.py");
    work.write("p/samples/1.in", "1\n")
        .write("p/samples/1.ans", "");
    work.judge("run p/a.c").exits(0);
}
