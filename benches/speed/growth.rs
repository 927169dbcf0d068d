//! How time and memory grow with each size, and what a second job gains.

use std::process::Stdio;
use std::time::Duration;

use crate::programs::{self, write_tests};
use crate::race::{ROUNDS, Track, seconds};
use crate::stress::stress_line;

/// Prepares work of a size, and returns the judge's command for it.
type Work = fn(&Track, usize) -> String;

pub fn sizes(_: &Track) {
    // Its name, its smaller size, and how often it can be repeated.
    let works: [(&str, usize, usize, Work); _] = [
        ("tests", 1000, 3, tests),
        ("students, empty cache", 100, 1, students),
        ("students, cached", 100, ROUNDS, |track, size| {
            let line = students(track, size);
            track.shell(&line);
            line
        }),
        ("stress inputs", 2000, 3, |track, size| {
            stress(track, size, 2).split(" | ").next().unwrap().into()
        }),
        ("MB of input and output", 10, 1, |track, size| {
            write_large_test(track, "large", size);
            "$JUDGE run copy.c -p large".into()
        }),
    ];
    println!("At ten times the size (medians; the peak memory is the judge's own)");
    for (name, size, rounds, work) in works {
        let [small, large] = [size, 10 * size].map(|size| {
            let track = Track::new(false);
            let line = work(&track, size);
            let mut runs: Vec<_> = (0..rounds)
                .map(|_| time_and_memory(&track, &line))
                .collect();
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            runs[rounds / 2]
        });
        println!(
            "  {size:5} {name:24} {:6.2} s to {:6.2} s ({:4.1}x) {:5.1} MiB to {:5.1} MiB",
            small.0,
            large.0,
            large.0 / small.0,
            small.1,
            large.1
        );
    }
}

fn tests(track: &Track, count: usize) -> String {
    write_tests(track, "tests", count);
    track.write("sol.cpp", programs::cpp(0));
    let line = "$JUDGE run sol.cpp --tests tests --rerun";
    track.shell(line);
    line.into()
}

/// Their programs are distinct, and quick to build.
pub fn students(track: &Track, count: usize) -> String {
    write_tests(track, "tests", 10);
    for student in 0..count {
        let body = format!(
            "int n, m; scanf(\"%d %d\", &n, &m); printf(\"%d%.0s\", n + m - 2, \"{student}\");"
        );
        track.write(
            &format!("class/s{student:04}.c"),
            format!("#include <stdio.h>\nint main(void) {{ {body} }}\n"),
        );
    }
    "$JUDGE grade class -p tests --out graded".into()
}

fn stress(track: &Track, runs: usize, jobs: usize) -> String {
    track.write("sol.cpp", programs::cpp_with_single_headers(0));
    track.write("brute.cpp", programs::cpp_with_single_headers(1));
    stress_line(track, ["sol.cpp", "brute.cpp"], runs, jobs)
}

/// Writes a test whose answer is its input, and `copy.c`, which passes it.
fn write_large_test(track: &Track, folder: &str, megabytes: usize) {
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

/// Seconds, and MiB.
fn time_and_memory(track: &Track, line: &str) -> (f64, f64) {
    let mut command = track.command(&format!("exec {line}"));
    let mut peak = 0.0;
    let time = seconds(|| {
        let mut judge = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while judge.try_wait().unwrap().is_none() {
            let status = std::fs::read_to_string(format!("/proc/{}/status", judge.id())).unwrap();
            let kib = status
                .split_whitespace()
                .skip_while(|it| *it != "VmHWM:")
                .nth(1);
            peak = kib.map_or(peak, |it| it.parse::<f64>().unwrap() / 1024.0);
            std::thread::sleep(Duration::from_millis(2));
        }
        assert!(judge.wait().unwrap().success(), "{line}");
    });
    (time, peak)
}

pub fn jobs(track: &Track) {
    let race = |title, line: &dyn Fn(usize) -> String| {
        let contenders =
            [("1 job", 1), ("2 jobs", 2)].map(|(name, jobs)| track.contender(name, 1, line(jobs)));
        track.race(title, 3, &contenders);
    };
    race("3,000 stress inputs", &|jobs| stress(track, 3000, jobs));
    let run = tests(track, 5000);
    race("5,000 tests", &|jobs| format!("{run} -j {jobs}"));
    track.shell("rm -r tests");
    let grade = students(track, 60);
    race("60 C programs", &|jobs| {
        format!("rm -r cache; {grade} -j {jobs}")
    });
}
