//! All that each command prints and writes, so that no line or field changes unnoticed.
//!
//! After a change that is meant, run this and read the diff of the `.snap` files:
//!
//! ```sh
//! INSTA_UPDATE=always cargo test --all-features --test end_to_end snapshots
//! ```
//!
//! The help in `help/without_nats/` is compared only in a build without `--all-features`.

mod errors;
mod grade;
mod help;
mod machine;
mod masks;
mod problems;
mod run;
mod search;

use crate::run::c_program;
use crate::support::{RIGHT_C, Ran, Workspace, has_language, has_sandbox};

const SUM_SPEC: &str = r#"title = "Sum of two"
source = "The judge's tests"
reference = "reference.c"
input = "a: int(0, 99)  b: int(0, 99)"

[[group]]
name = "small"
points = 40
where = "a <= 9 and b <= 9"

[[group]]
name = "large"
scoring = "per-test"
"#;

/// A workspace in which commands are recorded. Its cache starts empty, so that `cached` repeats.
struct Session {
    work: Workspace,
    topic: &'static str,
}

impl Session {
    /// `topic` is the folder of its snapshots.
    fn new(topic: &'static str) -> Self {
        let work = Workspace::new().own_cache();
        Self { work, topic }
    }

    /// `None` where C programs cannot be judged in a sandbox.
    fn judging(topic: &'static str) -> Option<Self> {
        (has_language("c") && has_sandbox()).then(|| Self::new(topic))
    }

    /// With the problem `sum`: a sample, a test in `small` and two in `large`.
    fn with_sum(topic: &'static str) -> Option<Self> {
        let session = Self::judging(topic)?;
        let work = &session.work;
        work.write("sum/problem.toml", SUM_SPEC)
            .write("sum/statement.md", "# Sum of two\n\nPrint a + b.\n")
            .write("sum/reference.c", RIGHT_C);
        for (test, a, b) in [
            ("samples/1", 1, 2),
            ("tests/small/1", 0, 9),
            ("tests/large/1", 99, 0),
            ("tests/large/2", 20, 99),
        ] {
            work.write(format!("sum/{test}.in"), format!("{a} {b}\n"))
                .write(format!("sum/{test}.ans"), format!("{}\n", a + b));
        }
        Some(session)
    }

    /// The transcript of a command. It gets one job, since more would race to the first failure.
    fn judge(&self, line: &str) -> String {
        let mut command = self.work.command(&format!("{line} --jobs 1"));
        transcript(line, &Ran::of(command.env_remove("JUDGE_CACHE_SIZE")))
    }

    /// The transcript of reading a file. A BOM and carriage returns are spelt out, or they would be lost.
    fn file(&self, name: &str) -> String {
        let text = self.work.read(name);
        let text = text.replace('\u{feff}', "<BOM>").replace('\r', "<CR>");
        format!("$ cat {name}\n{text}")
    }

    /// The transcript of listing the files beneath a folder.
    fn listing(&self, folder: &str) -> String {
        let mut find = self.work.command_of("find".as_ref(), folder);
        let found = Ran::of(find.args(["-type", "f"])).exits(0).stdout;
        let mut files: Vec<_> = found.lines().collect();
        files.sort_unstable();
        format!("$ find {folder}\n{}\n", files.join("\n"))
    }

    /// Compares the transcripts, masked, with `TOPIC/NAME.snap`.
    fn assert_snapshot(&self, name: &str, transcripts: &[String]) {
        let text = masks::apply(&transcripts.join("\n"), &self.work);
        insta::with_settings!({
            snapshot_path => self.topic,
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(name, text);
        });
    }

    fn assert_command(&self, name: &str, line: &str) {
        self.assert_snapshot(name, &[self.judge(line)]);
    }

    /// Runs a command once in each format, and compares with `NAME_FORMAT.snap`.
    fn assert_formats(&self, name: &str, line: &str, formats: &[&str]) {
        for format in formats {
            let line = format!("{line} --format {format}");
            self.assert_command(&format!("{name}_{format}"), &line);
        }
    }
}

fn transcript(line: &str, ran: &Ran) -> String {
    let stderr = match ran.stderr.as_str() {
        "" => String::new(),
        text => format!("--- stderr\n{text}"),
    };
    let code = ran.code.expect("a signal ended the judge");
    format!("$ judge {line}\n{}{stderr}--- exit {code}\n", ran.stdout)
}

/// Wrong where `a` is 50 or more: on one test of `sum`, in the group `large`.
fn wrong_c() -> String {
    c_program(r#"printf("%d\n", a % 50 + b);"#)
}

/// An exit code, as the signal for a real fault depends on the processor.
fn crashing_c() -> String {
    c_program(r#"fputs("giving up\n", stderr); return 3;"#)
}

const BROKEN_C: &str = "int main(void) {\n  return undeclared_name;\n}\n";
