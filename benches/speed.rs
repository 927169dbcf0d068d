//! The cost of a sandboxed test and the rate of `stress`, each beside its baseline in the same run.
//! `oj`, from PyPI's `online-judge-tools`, is measured too where it is on `PATH`.

mod support;

use std::fs::File;
use std::process::Command;
use std::time::Instant;

use support::Scratch;

const ROUNDS: usize = 7;
const TESTS: usize = 2000;
const STRESS_RUNS: usize = 5000;
/// The slow peers get fewer runs; all figures are for one run.
const PEER_RUNS: usize = 200;

const SUM: &str = "#include <cstdio>
int main() { long n, a, s = 0; for (scanf(\"%ld\", &n); n-- && scanf(\"%ld\", &a) == 1;) s += a; printf(\"%ld\\n\", s); }";
const GENERATOR: &str = "#include <cstdio>
#include <cstdlib>
#include <unistd.h>
int main() { srand(getpid()); int n = rand() % 8 + 1; printf(\"%d\\n\", n); while (n--) printf(\"%d \", rand() % 19 - 9); }";

/// A name, how many runs one call makes, and the call.
type Contender<'a> = (&'a str, usize, Box<dyn Fn() + 'a>);

fn main() {
    let scratch = Scratch::new();
    scratch.write("sum.cpp", SUM);
    scratch.write("brute.cpp", format!("{SUM}\n"));
    scratch.write("gen.cpp", GENERATOR);
    for test in 0..TESTS {
        for folder in ["tests", "few"]
            .iter()
            .take(if test < PEER_RUNS { 2 } else { 1 })
        {
            scratch.write(&format!("{folder}/{test}.in"), format!("2\n{test} 1\n"));
            scratch.write(&format!("{folder}/{test}.out"), format!("{}\n", test + 1));
        }
    }
    scratch.shell("g++ -O2 -static sum.cpp -o sum && g++ -O2 -static gen.cpp -o gen");
    let has_oj = Command::new("oj").arg("--help").output().is_ok();
    let shell = |line: String| -> Box<dyn Fn()> {
        let scratch = &scratch;
        Box::new(move || scratch.shell(&line))
    };
    let bare = || {
        for test in 0..TESTS {
            let input = File::open(scratch.path(&format!("tests/{test}.in"))).unwrap();
            let mut command = Command::new(scratch.path("sum"));
            let status = command
                .env_clear()
                .stdin(input)
                .stdout(std::process::Stdio::null())
                .status();
            assert!(status.unwrap().success());
        }
    };

    let run = |level| {
        shell(format!(
            "$JUDGE run sum.cpp --tests tests -j 1 --rerun --sandbox {level}"
        ))
    };
    let mut tests: Vec<Contender> = vec![
        ("bare start, unchecked", TESTS, Box::new(bare)),
        ("judge run, namespaces", TESTS, run("namespaces")),
        ("judge run, landlock", TESTS, run("landlock")),
    ];
    tests.extend(has_oj.then(|| {
        (
            "oj test",
            PEER_RUNS,
            shell("oj test -c ./sum -d few".into()),
        )
    }));
    race("One tiny test, 1 job", &tests);

    let description = "n: int(1, 8); a: array(n, int(-9, 9))";
    let turn = "./gen >in && ./sum <in >a && ./sum <in >b && cmp a b || exit";
    let mut stress: Vec<Contender> = vec![
        (
            "shell loop, 1 job",
            PEER_RUNS,
            shell(format!("for i in $(seq {PEER_RUNS}); do {turn}; done")),
        ),
        (
            "judge stress, 2 jobs",
            STRESS_RUNS,
            shell(format!(
                "$JUDGE stress sum.cpp --against brute.cpp --input '{description}' --runs {STRESS_RUNS} -j 2"
            )),
        ),
    ];
    let generate = format!(
        "rm -rf made && oj generate-input -j 2 -d made --command ./sum ./gen {PEER_RUNS} && oj test -j 2 -c ./sum -d made"
    );
    stress.extend(has_oj.then(|| ("oj generate and test, 2 jobs", PEER_RUNS, shell(generate))));
    race("One tiny stress input, C++ against C++", &stress);
}

/// Takes turns, after one round to warm up, and prints medians as ratios to the first contender.
fn race(title: &str, contenders: &[Contender]) {
    let mut times = vec![Vec::new(); contenders.len()];
    for _ in 0..=ROUNDS {
        for ((_, runs, call), times) in contenders.iter().zip(&mut times) {
            let started = Instant::now();
            call();
            times.push(started.elapsed().as_secs_f64() / *runs as f64);
        }
    }
    let median = |times: &mut Vec<f64>| {
        times[1..].sort_by(f64::total_cmp);
        times[1 + ROUNDS / 2]
    };
    let medians: Vec<_> = times.iter_mut().map(median).collect();
    println!("{title}");
    for ((name, ..), time) in contenders.iter().zip(&medians) {
        println!(
            "  {name:30} {:7.3} ms {:6.0} a second {:7.2}x",
            time * 1e3,
            1.0 / time,
            time / medians[0]
        );
    }
}
