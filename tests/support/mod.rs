//! The fixture: a scratch folder, and the real binary run in it.

mod host;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

pub use host::{Host, has_language, has_level, has_sandbox, linux_levels, outside_data, skip};
use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

pub const RIGHT_C: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Shared by the tests that do not look at the cache, so that each program is built once.
pub fn shared_cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}

pub struct Workspace {
    folder: TempDir,
    cache: PathBuf,
}

impl Workspace {
    pub fn new() -> Self {
        let folder = TempDir::with_prefix("judge-test-").unwrap();
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
        Self {
            folder,
            cache: shared_cache(),
        }
    }

    /// With the problem `sum`: one test, input `1 2`, answer `3`. `spec` is its `problem.toml`.
    pub fn with_sum(spec: &str) -> Self {
        let workspace = Self::new();
        workspace.write("sum/problem.toml", spec);
        workspace
            .write("sum/tests/1.in", "1 2\n")
            .write("sum/tests/1.ans", "3\n");
        workspace
    }

    /// Starts from an empty cache, in `cache/`.
    pub fn own_cache(mut self) -> Self {
        self.cache = self.path("cache");
        self
    }

    /// `judge` as an ordinary user, with a home of its own. Only root can do this.
    pub fn command_as_user(&self, line: &str) -> Command {
        const USER: u32 = 54321;
        // The checkout may lie where that user cannot go.
        let (program, home) = (self.path("judge"), self.path("home"));
        if !home.exists() {
            fs::hard_link(JUDGE, &program)
                .or_else(|_| fs::copy(JUDGE, &program).map(drop))
                .unwrap();
            fs::create_dir(&home).unwrap();
            std::os::unix::fs::chown(&home, Some(USER), Some(USER)).unwrap();
        }
        let mut command = self.command_of(&program, line);
        command
            .uid(USER)
            .gid(USER)
            .env("HOME", &home)
            .env("JUDGE_CACHE_DIR", home.join("cache"));
        command
    }

    pub fn copy_tree(&self, from: &Path, to: &str) {
        let copied = Command::new("cp")
            .arg("-R")
            .arg(from)
            .arg(self.path(to))
            .status();
        assert!(copied.unwrap().success());
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        self.command_of(Path::new(JUDGE), line)
    }

    pub fn command_of(&self, program: &Path, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.folder.path())
            .env("JUDGE_CACHE_DIR", &self.cache)
            .env("XDG_CONFIG_HOME", self.path("config"))
            .stdin(Stdio::null());
        for variable in [
            "JUDGE_LANGUAGES",
            "CLICOLOR_FORCE",
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
        ] {
            command.env_remove(variable);
        }
        command
    }

    pub fn judge(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    /// The one result of `judge run`.
    pub fn result(&self, arguments: &str) -> Value {
        self.judge(&format!("run {arguments} --format json"))
            .result()
    }

    /// Writes a submission and judges it on `sum`.
    pub fn submit(&self, name: &str, source: impl AsRef<[u8]>) -> Value {
        self.write(name, source)
            .result(&format!("-p sum './{name}'"))
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// On stderr.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}\n{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn results(&self) -> Vec<Value> {
        self.json()["results"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn result(&self) -> Value {
        let [only] = <[_; 1]>::try_from(self.results()).unwrap();
        only
    }
}

/// Checks the verdict, and that the explanation holds `words`.
#[track_caller]
pub fn assert_verdict(result: &Value, verdict: &str, words: &str) {
    assert_eq!(result["verdict"], verdict, "{result:#}");
    let explanation = result["explanation"]["text"].as_str().unwrap_or_default();
    assert!(explanation.contains(words), "no {words:?} in {result:#}");
}

/// The patience only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(60),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}
