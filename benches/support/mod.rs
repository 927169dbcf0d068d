//! A scratch folder with its own cache, for the benchmarks.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// A shell line, in which `$JUDGE` is the binary.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.0.path());
        command
            .env("JUDGE", env!("CARGO_BIN_EXE_judge"))
            .env("JUDGE_CACHE_DIR", self.path("cache"));
        command
    }

    pub fn shell(&self, line: &str) {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }
}
