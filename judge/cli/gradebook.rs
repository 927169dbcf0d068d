//! `judge gradebook`: one table for the course from its graded assignments.

use std::path::PathBuf;

use clap::Args;
use judge_base::{Error, Result};
use judge_grade::course::{self, Course, Weight};

use super::{Context, Exit};
use crate::report;

/// Join graded assignments into one table for the course
#[derive(Args)]
#[command(after_help = "\
Examples:
  judge gradebook hw1 hw2 hw3 --out course
  judge gradebook hw1 hw2 exam --weight hw1=20 --weight hw2=30 --weight exam=50 --out course")]
pub struct Arguments {
    /// The --out folders of `judge grade` or `judge merge`, in the order of the columns
    #[arg(required = true, value_name = "DIR")]
    assignments: Vec<PathBuf>,
    /// How much an assignment counts; give one for each, or each counts by its points
    #[arg(long, value_name = "DIR=NUMBER")]
    weight: Vec<Weight>,
    /// Where gradebook.csv and gradebook.json go
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let console = &*context.console;
        let course = Course::read(&self.assignments, &self.weight)?;
        for kept in course.write(&self.out)? {
            console.warn(&kept.to_string());
        }
        if context.is_human() {
            console.print(report::grade::course(&course, &self.out));
        } else {
            let path = self.out.join(course::JSON);
            let json = std::fs::File::open(&path).map_err(|error| Error::unreadable(&path, error));
            console.copy_json(json?);
        }
        Ok(Exit::AsExpected)
    }
}
