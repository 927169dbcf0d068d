//! What this machine offers, and stand-ins for machines that offer less.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use super::{Ran, Workspace};

static DOCTOR: LazyLock<Value> =
    LazyLock::new(|| Workspace::new().judge("doctor --format json").json());

/// Says that a test is skipped, which `JUDGE_NO_SKIPS` turns into a failure.
pub fn skip(missing: &str) {
    assert!(
        std::env::var_os("JUDGE_NO_SKIPS").is_none(),
        "{missing} is missing"
    );
    say_skipped(missing);
}

/// Not with `eprintln!`, which the harness would hide.
fn say_skipped(missing: &str) {
    let line = format!("skipped: {missing} is missing\n");
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

fn doctor_lists(list: &str, fits: impl Fn(&Value) -> bool, what: &str) -> bool {
    let is_there = DOCTOR[list].as_array().unwrap().iter().any(fits);
    if !is_there {
        skip(what);
    }
    is_there
}

pub fn has_language(id: &str) -> bool {
    let is_installed = |row: &Value| row["language"] == id && row["status"] != "missing";
    doctor_lists("languages", is_installed, &format!("the {id} toolchain"))
}

pub fn has_level(level: &str) -> bool {
    let is_available = |row: &Value| row["level"] == level && row["available"] == true;
    doctor_lists("levels", is_available, &format!("the {level} sandbox"))
}

pub fn linux_levels() -> impl Iterator<Item = &'static str> {
    ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| has_level(level))
}

/// Published samples and programs that are not ours to ship.
pub fn outside_data() -> Option<PathBuf> {
    let folder = std::env::var_os("JUDGE_OUTSIDE_DATA").map(PathBuf::from);
    if folder.is_none() {
        say_skipped("JUDGE_OUTSIDE_DATA");
    }
    folder
}

/// A host that refuses some system calls.
#[derive(Clone, Copy, Debug)]
#[expect(
    clippy::enum_variant_names,
    reason = "they read as `Host::WithoutMounts`"
)]
pub enum Host {
    /// As default Docker: no new user namespace.
    WithoutNamespaces,
    /// As Ubuntu 24.04: the namespace can be made, but nothing can be mounted in it.
    WithoutMounts,
    /// As an old kernel in a container.
    WithoutEither,
}

impl Host {
    /// A filter belongs to the thread that installs it, and to the processes that this starts.
    pub fn run(self, command: &mut Command) -> Ran {
        std::thread::scope(|scope| {
            let filtered = scope.spawn(|| {
                self.install_filter();
                Ran::of(command)
            });
            filtered.join().unwrap()
        })
    }

    #[cfg(target_os = "linux")]
    fn install_filter(self) {
        use seccompiler::{
            BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
            SeccompFilter, SeccompRule,
        };
        let new_user = libc::CLONE_NEWUSER as u64;
        let condition = SeccompCondition::new(
            0,
            SeccompCmpArgLen::Dword,
            SeccompCmpOp::MaskedEq(new_user),
            new_user,
        );
        let namespaces = (
            libc::SYS_clone,
            vec![SeccompRule::new(vec![condition.unwrap()]).unwrap()],
        );
        let refused = match self {
            Self::WithoutNamespaces => BTreeMap::from([namespaces]),
            Self::WithoutMounts => BTreeMap::from([(libc::SYS_mount, Vec::new())]),
            Self::WithoutEither => {
                BTreeMap::from([namespaces, (libc::SYS_landlock_create_ruleset, Vec::new())])
            }
        };
        let arch = std::env::consts::ARCH.try_into().unwrap();
        let filter = SeccompFilter::new(
            refused,
            SeccompAction::Allow,
            SeccompAction::Errno(libc::EPERM as u32),
            arch,
        );
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
    }

    /// Other systems refuse all of it anyway.
    #[cfg(not(target_os = "linux"))]
    fn install_filter(self) {}
}
