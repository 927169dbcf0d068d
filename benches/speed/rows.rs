//! The judge against shell scripts and online-judge-tools.

use std::cell::Cell;
use std::fs::{self, File};
use std::process::{Command, Stdio};

use crate::programs::{self, DESCRIPTION, build_tools, write_tests};
use crate::race::{Contender, Track, seconds};

const ROUNDS: usize = 7;
const CLASS_ROUNDS: usize = 3;
const CLASS_TESTS: usize = 30;
/// Slow peers get fewer runs, as all figures are for one.
const PEER_RUNS: usize = 200;

pub fn tiny_test(track: &Track) {
    const TESTS: usize = 2000;
    write_tests(track, "tests", TESTS);
    write_tests(track, "few", PEER_RUNS);
    track.write("sol.cpp", programs::cpp(0));
    track.shell("g++ -O2 -static sol.cpp -o sol");
    let bare = || {
        for test in 0..TESTS {
            let input = File::open(track.path(&format!("tests/{test}.in"))).unwrap();
            let mut command = Command::new(track.path("sol"));
            let status = command
                .env_clear()
                .stdin(input)
                .stdout(Stdio::null())
                .status();
            assert!(status.unwrap().success());
        }
    };
    let run = |level| format!("$JUDGE run sol.cpp --tests tests -j 1 --rerun --sandbox {level}");
    ["namespaces", "landlock"]
        .iter()
        .for_each(|level| track.shell(&run(level)));
    let mut contenders: Vec<Contender> = vec![
        (
            "bare start, unchecked",
            Box::new(|| seconds(bare) / TESTS as f64),
        ),
        track.contender("judge run, namespaces", TESTS, run(&"namespaces")),
        track.contender("judge run, landlock", TESTS, run(&"landlock")),
    ];
    contenders.extend(
        track
            .oj()
            .map(|oj| track.contender("oj test", PEER_RUNS, format!("{oj} test -c ./sol -d few"))),
    );
    let times = track.race("One tiny test, 1 job", ROUNDS, &contenders);
    if let Some(oj) = times.get(3) {
        track.chart("One tiny test", "oj test", oj / times[1]);
    }
}

/// Writes `class/sNNN/<file>`, and returns the contender that grades it from an empty cache.
pub fn class<'a>(
    track: &'a Track,
    students: usize,
    file: &str,
    program: fn(usize) -> String,
) -> Contender<'a> {
    write_tests(track, "tests", CLASS_TESTS);
    for student in 0..students {
        track.write(&format!("class/s{student:03}/{file}"), program(student));
    }
    let grade = move || {
        track.shell("rm -rf cache graded");
        let time = track.seconds(GRADE);
        let marks = fs::read_to_string(track.path("graded/grades.csv")).unwrap();
        assert_eq!(marks.matches(",100,100,").count(), students);
        time
    };
    ("judge grade, empty cache", Box::new(grade))
}

pub const GRADE: &str = "$JUDGE grade class -p tests --out graded -j 2";

fn students(track: &Track) -> usize {
    if track.is_quick { 20 } else { 100 }
}

/// Two at a time. `$0` is the student's folder; what is built goes to `built/$0`.
fn for_each_student(line: &str) -> String {
    format!("ls -d class/* | xargs -n1 -P2 sh -ec 'mkdir -p built/$0; {line}'")
}

fn test_loop(program: &str) -> String {
    format!("for t in tests/*.in; do {program} <$t | cmp - ${{t%.in}}.out; done")
}

const COMPILE: &str = "g++ -O2 $0/main.cpp -o built/$0/main";

pub fn cpp_class(track: &Track) {
    let (count, compiling) = (students(track), Cell::new(0.0));
    let compile = || {
        compiling.set(track.seconds(&for_each_student(COMPILE)));
        compiling.get()
    };
    let mut contenders: Vec<Contender> = vec![
        ("xargs -P2 g++ -O2 alone", Box::new(compile)),
        class(track, count, "main.cpp", programs::cpp),
        track.contender("judge grade again, unchanged", 1, GRADE),
    ];
    if let Some(oj) = track.oj() {
        let test = for_each_student(&format!("{oj} test -c built/$0/main -d tests"));
        let compiling = &compiling;
        contenders.push((
            "that compiling, then oj test",
            Box::new(move || compiling.get() + track.seconds(&test)),
        ));
    }
    let title = format!("{count} C++ programs with bits/stdc++.h x {CLASS_TESTS} tests, 2 jobs");
    let times = track.race(&title, CLASS_ROUNDS, &contenders);
    println!(
        "  unchanged, it takes {:.2}% of the cold run",
        100.0 * times[2] / times[1]
    );
    track.chart(
        "A C++ class, bits/stdc++.h",
        "compiling alone",
        times[0] / times[1],
    );
}

pub fn iostream_class(track: &Track) {
    let count = students(track);
    let script = for_each_student(&format!("{COMPILE}; {}", test_loop("built/$0/main")));
    let contenders = [
        track.contender("compile and loop in a shell", 1, script),
        class(track, count, "main.cpp", programs::cpp_with_single_headers),
    ];
    let title = format!("{count} C++ programs with single headers x {CLASS_TESTS} tests, 2 jobs");
    let times = track.race(&title, CLASS_ROUNDS, &contenders);
    track.chart(
        "A C++ class, single headers",
        "a shell script",
        times[0] / times[1],
    );
}

pub fn java_class(track: &Track) {
    let count = students(track);
    let script = format!(
        "javac -d built/$0 $0/Main.java; {}",
        test_loop("java -cp built/$0 Main")
    );
    let contenders = [
        track.contender("compile and loop in a shell", 1, for_each_student(&script)),
        class(track, count, "Main.java", programs::java),
    ];
    let title = format!("{count} Java programs x {CLASS_TESTS} tests, 2 jobs");
    let times = track.race(&title, CLASS_ROUNDS, &contenders);
    track.chart("A Java class", "a shell script", times[0] / times[1]);
}

fn stress_loop(runs: usize, folder: &str, submission: &str) -> String {
    format!(
        "for i in $(seq {runs}); do {folder}/gen >in; {submission} <in >a; {folder}/brute <in >b; cmp a b || exit; done"
    )
}

/// Builds the programs, and returns the command.
pub fn stress_line(track: &Track, submission: &str, runs: usize, jobs: usize) -> String {
    let line = |runs| {
        format!(
            "$JUDGE stress {submission} --against brute.cpp --input '{DESCRIPTION}' --seed 1 --runs {runs} -j {jobs}"
        )
    };
    track.shell(&line(1));
    format!("{} --format json | grep '\"runs\": {runs},'", line(runs))
}

pub fn cpp_stress(track: &Track) {
    const RUNS: usize = 5000;
    const OJ_SECONDS: f64 = 4.0;
    build_tools(track);
    track.shell(
        "mkdir static; for p in gen sol brute; do g++ -O2 -static $p.cpp -o static/$p; done",
    );
    let mut contenders = vec![
        track.contender(
            "shell loop",
            PEER_RUNS,
            stress_loop(PEER_RUNS, ".", "./sol"),
        ),
        track.contender(
            "judge stress, 2 jobs",
            RUNS,
            stress_line(track, "sol.cpp", RUNS, 2),
        ),
        track.contender(
            "shell loop, linked statically",
            PEER_RUNS,
            stress_loop(PEER_RUNS, "static", "static/sol"),
        ),
    ];
    // It ends only when it has found a failure.
    let hack = |oj| {
        format!(
            "timeout -s KILL {OJ_SECONDS} {oj} generate-input --hack ./sol --hack-expected ./brute -j 2 ./gen 2>&1"
        )
    };
    if let Some(line) = track.oj().map(hack) {
        let tried = move || {
            let log = track.command(&line).output().unwrap().stdout;
            OJ_SECONDS / String::from_utf8_lossy(&log).matches("hack...").count() as f64
        };
        contenders.push(("oj generate-input --hack -j2", Box::new(tried)));
    }
    let times = track.race(
        "One tiny stress input, C++ against C++",
        ROUNDS,
        &contenders,
    );
    track.chart("Stress, C++", "a shell loop", times[0] / times[1]);
    if let Some(oj) = times.get(3) {
        track.chart("Stress, C++", "oj generate-input --hack", oj / times[1]);
    }
}

pub fn python_stress(track: &Track) {
    const RUNS: usize = 2000;
    const LOOP_RUNS: usize = 50;
    build_tools(track);
    track.write("sol.py", programs::python(0));
    let script = stress_loop(LOOP_RUNS, ".", &format!("{} sol.py", track.python()));
    let contenders = [
        track.contender("shell loop", LOOP_RUNS, script),
        track.contender(
            "judge stress, 2 jobs",
            RUNS,
            stress_line(track, "sol.py", RUNS, 2),
        ),
    ];
    let times = track.race(
        "One tiny stress input, Python against C++",
        ROUNDS,
        &contenders,
    );
    track.chart("Stress, Python", "a shell loop", times[0] / times[1]);
}

pub fn edit(track: &Track) {
    // A learner's header is precompiled in the background after their second run; a batch does it at once.
    class(track, 4, "main.cpp", programs::cpp).1();
    let variant = Cell::new(4);
    let edited = |line| {
        track.write("sol.cpp", programs::cpp(variant.replace(variant.get() + 1)));
        track.seconds(line)
    };
    let contenders: [Contender; _] = [
        ("g++ -O2 alone", Box::new(|| edited("g++ -O2 sol.cpp"))),
        (
            "judge run",
            Box::new(|| edited("$JUDGE run sol.cpp --tests tests")),
        ),
    ];
    let title = format!("After an edit to a C++ file, {CLASS_TESTS} tests");
    let times = track.race(&title, ROUNDS, &contenders);
    track.chart("Edit, then run", "compiling alone", times[0] / times[1]);
}

/// Writes a test whose answer is its input, and `copy.c`, which passes it.
pub fn write_large_test(track: &Track, folder: &str, megabytes: usize) {
    let lines = "1234567 890 -12 3.5\n".repeat(megabytes * 50_000);
    track.write(
        &format!("{folder}/problem.toml"),
        "format = 1\n[limits]\noutput = \"128MiB\"\n",
    );
    track.write(&format!("{folder}/tests/1.in"), &lines);
    track.write(&format!("{folder}/tests/1.ans"), &lines);
    track.write("copy.c", COPY);
}

const COPY: &str = "#include <unistd.h>
char bytes[1 << 16];
int main(void) { for (long n; (n = read(0, bytes, sizeof bytes)) > 0;) write(1, bytes, n); }
";

/// The judge's time for a passing run, less that for one that differs in its first byte.
pub fn compare(track: &Track) {
    write_large_test(track, "same", 100);
    write_large_test(track, "other", 100);
    track.shell("printf 7 | dd of=other/tests/1.ans conv=notrunc");
    // The program's own time is the noisiest part, and is taken out.
    let judging = |problem: &str, verdict: &str| {
        let mut command = track.command(&format!(
            "$JUDGE run copy.c -p {problem} --rerun --no-explain --format json"
        ));
        let mut report = Vec::new();
        let time = seconds(|| report = command.output().unwrap().stdout);
        let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
        let test = &report["results"][0]["tests"][0];
        assert_eq!(test["verdict"], verdict);
        time - test["wall_ms"].as_f64().unwrap() / 1e3
    };
    let difference = || judging("same", "AC") - judging("other", "WA");
    difference();
    let contenders = [
        track.contender("cmp", 1, "cmp same/tests/1.in same/tests/1.ans"),
        ("judge, by tokens", Box::new(difference)),
    ];
    let times = track.race("Comparing 100 MB of equal output", 3 * ROUNDS, &contenders);
    track.chart("Comparing 100 MB", "cmp", times[0] / times[1]);
}

pub fn start(track: &Track) {
    const CALLS: usize = 20;
    write_tests(track, "tests", CLASS_TESTS);
    track.write("sol.cpp", programs::cpp(0));
    let run = "$JUDGE run sol.cpp --tests tests";
    track.shell(run);
    let repeated =
        |name, line: &str| track.contender(name, CALLS, format!("{line} && ").repeat(CALLS) + ":");
    let contenders = [
        repeated("python3 -c pass", &format!("{} -c pass", track.python())),
        repeated("judge run, all cached", run),
        repeated("judge --help", "$JUDGE --help"),
    ];
    let times = track.race("Starting", ROUNDS, &contenders);
    track.chart("A cached run", "python3 -c pass", times[0] / times[1]);
}
