//! `-D` and `-I`, for the commands that build a user's own program.

use std::path::PathBuf;

use clap::Args;
use judge_base::{Error, Result};
use judge_problem::language::Surroundings;

#[derive(Args)]
pub struct CompilerFlags {
    /// Define a macro, as the compiler's own flag does
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = parse_define)]
    defines: Vec<String>,
    /// Look for headers in this folder, as well as in CPLUS_INCLUDE_PATH
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,
}

impl CompilerFlags {
    pub fn surroundings(&self) -> Result<Surroundings> {
        if let Some(wrong) = self.include_folders.iter().find(|path| !path.is_dir()) {
            return Err(
                Error::usage(format!("-I {}: there is no such folder", wrong.display()))
                    .help("name the folder in which the included path begins"),
            );
        }
        Ok(Surroundings {
            defines: self.defines.clone(),
            include_folders: self.include_folders.clone(),
            withheld: Vec::new(),
        })
    }

    /// The flags again, for a command that we suggest.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let defines = self.defines.iter().map(|define| format!("-D{define}"));
        let folders = self.include_folders.iter();
        defines.chain(folders.map(|folder| format!("-I{}", folder.display())))
    }
}

fn parse_define(text: &str) -> Result<String, &'static str> {
    if text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        Ok(text.to_owned())
    } else {
        Err("it must begin with a name, as in -D LOCAL or -D N=10")
    }
}
