//! Named tests, which a teacher writes in place or in a suite.

use std::collections::BTreeMap;

use judge_base::Digest;
use serde::{Deserialize, Serialize};

use crate::call::Call;

/// One `[[case]]`. What it does not state is taken from the reference when the suite is made.
pub struct Case {
    /// Its name in reports.
    pub name: String,
    /// Whether students may see its data.
    pub is_visible: bool,
    /// The group that holds its points.
    pub group: usize,
    /// What a student who fails it is told.
    pub hint: Option<String>,
    /// What the solution reads.
    pub input: String,
    /// What else the solution is given.
    pub invocation: Invocation,
    /// The right output, if it is stated.
    pub answer: Option<String>,
    /// Whether any output will do.
    pub ignores_output: bool,
    /// The right exit code, if it is stated.
    pub exit_code: Option<i32>,
    /// The files that the solution must leave, if they are stated.
    pub output_files: Option<BTreeMap<String, Vec<u8>>>,
}

/// What a case checks beside the output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effects {
    /// The code with which the program must exit.
    pub exit_code: i32,
    /// The files that it must leave in its working folder, by their relative names.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Whether these are all that counts.
    pub ignores_output: bool,
}

/// What a test gives a run beyond its standard input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Invocation {
    /// The program's arguments.
    pub arguments: Vec<String>,
    /// The files in its working folder, by their relative names.
    pub files: BTreeMap<String, String>,
    /// The call that is made in place of the problem's usual one.
    pub call: Option<Call>,
    /// For a unit test, the digest of its suite. The arguments are then the launcher's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<Digest>,
}

/// What sets a named test apart: its name is shown to students even if its data is hidden.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NamedTest {
    /// What a student who fails it is told.
    pub hint: Option<String>,
    /// Whether the reason for a failure is shown even if the test is hidden, as an assertion's
    /// message is.
    pub shows_reason: bool,
}
