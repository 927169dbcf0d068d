//! `judge merge`: one gradebook from those of a class's shards.

use std::path::PathBuf;

use clap::Args;
use judge_base::{Error, Result};
use judge_grade::marks::MarksFile;
use judge_grade::{Gradebook, output, shards};

use super::grade::{check_marks, publish};
use super::{Context, Exit};

/// Join the shards of a class into the gradebook and pages of a single run
#[derive(Args)]
#[command(after_help = "Example:\n  judge merge shard-1 shard-2 shard-3 --out graded")]
pub struct Arguments {
    /// The --out folders of `judge grade --shard`, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Where the gradebook and the feedback go
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let out = self.out.canonicalize().ok();
        let read = |folder: &PathBuf| {
            if out.is_some() && folder.canonicalize().ok() == out {
                let message = format!("{} is both a shard and --out", folder.display());
                return Err(Error::usage(message).help("give the whole a folder of its own"));
            }
            let results = output::results_in(folder, "did its `judge grade --shard` finish?")?;
            Ok((folder.clone(), Gradebook::read(&results)?))
        };
        let book = shards::merge(self.shards.iter().map(read).collect::<Result<_>>()?)?;
        let folder = output::Folder::open(&self.out, None)?;
        let marks = MarksFile::of_book(&book, &self.out);
        folder.require_own_marks(&marks, book.problems.iter().map(|problem| &problem.id))?;
        check_marks(context, &marks)?;
        if book.marks_file.is_some() && !marks.path.exists() {
            context.console.note(&format!(
                "{} is not here, so the marks by hand are those that the shards were graded with",
                marks.path.display()
            ));
        }
        publish(context, &folder, book, &marks, None)
    }
}
