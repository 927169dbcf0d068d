//! The messages between `grade` and a worker. Both must be of one release, so these may change freely.

use std::sync::Arc;

use judge_base::{Error, Result};
use judge_engine::cache::Data;
use judge_engine::{Judged, Plan, Suite, Test};
use judge_problem::language::Languages;
use judge_problem::{Problem, Rules, Terms};
use serde::{Deserialize, Serialize};

use super::objects::Object;

pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub release: String,
    pub name: String,
    /// A [`PackedPlan`].
    pub plan: Object,
    /// A [`judge_problem::language::PackedSource`], with the problem's driver.
    pub source: Object,
    pub all_tests: bool,
    pub explain: bool,
    pub rerun: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Judged {
        judged: Box<Judged>,
        /// A report rounds it, and a mark must not be rounded twice.
        score: Option<f64>,
    },
    /// Why the job could not even be read.
    Failed(String),
    /// A reply that is too large for a message.
    Stored(Object),
}

#[derive(Serialize, Deserialize)]
pub struct PackedPlan {
    name: String,
    rules: Rules,
    tests: Vec<PackedTest>,
}

#[derive(Serialize, Deserialize)]
struct PackedTest {
    name: String,
    is_sample: bool,
    groups: Vec<usize>,
    input: Object,
    answer: Object,
    terms: Terms,
}

impl PackedPlan {
    pub fn of(problem: &Problem, suite: &Suite, languages: &Languages) -> Self {
        let tests = suite.tests.iter().map(|test| PackedTest {
            name: test.name.clone(),
            is_sample: test.is_sample,
            groups: test.groups.clone(),
            input: (&test.input).into(),
            answer: (&test.answer).into(),
            terms: Terms::clone(&test.terms),
        });
        Self {
            name: problem.name.clone(),
            rules: Rules::of(problem, suite.groups(problem), languages),
            tests: tests.collect(),
        }
    }

    pub fn unpack(
        self,
        languages: &Languages,
        fetch: impl Fn(Object) -> Result<Data>,
    ) -> Result<Plan> {
        let problem = self.rules.unpack(&self.name, languages)?;
        let tests = self.tests.into_iter().map(|test| {
            if test.groups.iter().any(|it| *it >= problem.groups.len()) {
                return Err(Error::fault("a test is in a group that does not exist"));
            }
            Ok(Test {
                name: test.name,
                is_sample: test.is_sample,
                groups: test.groups,
                input: fetch(test.input)?,
                answer: fetch(test.answer)?,
                terms: Arc::new(test.terms),
            })
        });
        Ok(Plan {
            suite: Ok(Suite::new(tests.collect::<Result<_>>()?)),
            problem: Arc::new(problem),
        })
    }
}
