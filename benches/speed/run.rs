//! `judge run` on one program, against a bare start, a shell loop and online-judge-tools.

use std::cell::Cell;
use std::fs::File;
use std::process::{Command, Stdio};

use crate::classes::{CLASS_TESTS, write_class};
use crate::programs::{self, write_tests};
use crate::race::{Contender, PEER_RUNS, ROUNDS, Track, seconds};

pub fn tiny_test(track: &Track) {
    const TESTS: usize = 2000;
    // The times are so close that the noise of a few rounds would hide their difference.
    const ROUNDS: usize = 21;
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
    track.race("Starting", ROUNDS, &contenders);
}

/// Each round judges a source that was never seen before.
fn edits(track: &Track, file: &str, program: fn(usize) -> String, baseline: (&str, &str)) -> f64 {
    let variant = Cell::new(100);
    let edited = |line: &str| {
        track.write(file, program(variant.replace(variant.get() + 1)));
        track.seconds(line)
    };
    let run = format!("$JUDGE run {file} --tests tests");
    let contenders: [Contender; _] = [
        (baseline.0, Box::new(|| edited(baseline.1))),
        ("judge run", Box::new(|| edited(&run))),
    ];
    let title = format!("After an edit to {file}, {CLASS_TESTS} tests");
    let times = track.race(&title, ROUNDS, &contenders);
    times[0] / times[1]
}

/// A learner's first runs prepare headers and archives in the background. A small class does it at once.
fn prepare(track: &Track, file: &str, program: fn(usize) -> String) {
    write_tests(track, "tests", CLASS_TESTS);
    write_class(track, "class", 4, file, program);
    track.shell("$JUDGE grade class -p tests --out graded");
}

pub fn cpp_edit(track: &Track) {
    prepare(track, "main.cpp", programs::cpp);
    let baseline = ("g++ -O2 alone", "g++ -O2 sol.cpp");
    let gain = edits(track, "sol.cpp", programs::cpp, baseline);
    track.chart("Edit C++, then run", "compiling alone", gain);
}

pub fn java_edit(track: &Track) {
    prepare(track, "Main.java", programs::java);
    let script = "javac -d built Main.java && for t in tests/*.in; do java -cp built Main <$t | cmp - ${t%.in}.out || exit; done";
    let baseline = ("javac and a shell loop", script);
    let gain = edits(track, "Main.java", programs::java, baseline);
    track.chart("Edit Java, then run", "javac and a shell loop", gain);
}
