//! Works out which languages and file names a problem of the assignment takes.

use std::sync::Arc;

use judge_problem::language::{Language, Languages};

use super::{Assignment, Task};
use crate::gradebook::HandIn;

impl HandIn {
    pub(crate) fn new(assignment: &Assignment, task: &Task) -> Self {
        let problem = &task.problem;
        let own = problem.languages.as_ref();
        let allowed: Vec<Arc<Language>> = match &assignment.languages {
            Some(allowed) => (allowed.iter())
                .filter(|language| own.is_none_or(|ids| ids.contains(&language.id)))
                .cloned()
                .collect(),
            None => (own.into_iter().flatten())
                .filter_map(|id| Languages::built_in().named(id).ok())
                .collect(),
        };
        let named = |language: &Arc<Language>| {
            Some(format!("{}.{}", problem.name, language.extensions.first()?))
        };
        Self {
            languages: allowed.iter().map(|row| row.name.clone()).collect(),
            files: match &task.patterns[..] {
                [] => allowed.iter().filter_map(named).collect(),
                patterns => patterns.iter().map(ToString::to_string).collect(),
            },
        }
    }
}
