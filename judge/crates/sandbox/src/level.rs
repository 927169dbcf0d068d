//! The levels of confinement.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How strongly programs are confined, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Linux namespaces and a system call filter.
    Namespaces,
    /// Linux's Landlock and a system call filter.
    Landlock,
    /// Limits only.
    None,
}

impl Level {
    /// Every level, strongest first.
    pub const ALL: [Self; 3] = [Self::Namespaces, Self::Landlock, Self::None];

    /// What the user can do where this level does not work.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Namespaces => {
                "it needs Linux with unprivileged user namespaces, which default Docker and \
                 Ubuntu 24.04 refuse; `--sandbox landlock` makes the same promises there"
            }
            Self::Landlock => {
                "it needs Linux 5.13 or later with `landlock` in the kernel's `lsm=` list, and \
                 Docker 23 or later inside a container"
            }
            Self::None => "check that this user may start processes and write to the cache folder",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}
