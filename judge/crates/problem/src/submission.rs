//! Reads a submission as its problem wants it read: alone, with its surroundings, or as a project.

use std::path::{Path, PathBuf};

use judge_base::Result;

use crate::language::{Owner, Source, SourceOptions, Surroundings, holds_makefile};
use crate::model::Problem;

impl Problem {
    /// Reads a file or a folder as a submission to this problem.
    pub fn read_submission(&self, path: &Path, options: SourceOptions) -> Result<Source> {
        let options = self.source_options(options);
        match self.build_command() {
            Some(command) => Source::from_project(path, command, options),
            None => Source::from_path(path, options),
        }
    }

    /// Reads a submission with what it needs from around it, but for this problem's own programs.
    pub fn read_with_surroundings(
        &self,
        path: &Path,
        surroundings: &Surroundings,
        owner: Owner,
        options: SourceOptions,
    ) -> Result<Source> {
        let mut source = self.read_submission(path, options)?;
        let mut surroundings = surroundings.clone();
        let programs = self.sources().map(|source| &source.own_entry().path);
        (surroundings.withheld).extend(programs.filter_map(|path| path.canonicalize().ok()));
        // Beside a driver no submission has a main function, so a neighbour may be another.
        let has_driver = !self.drivers.is_empty() || self.calls.is_some() || self.unit.is_some();
        let owner = if has_driver { Owner::Anyone } else { owner };
        source.add_surroundings(&surroundings, owner, self.source_options(options))?;
        Ok(source)
    }

    /// What a user means by naming `path`: its folder, if it is a file beside a project's Makefile.
    pub fn project_of(&self, path: &Path) -> PathBuf {
        let folder = path.parent().filter(|_| path.is_file());
        let project = folder.and_then(|folder| self.project_around(path, folder));
        project.unwrap_or_else(|| path.to_owned())
    }

    /// The folder that `file` is built with: the outermost one in `top` that has a Makefile. A
    /// Makefile in a problem's folder, or above this one's, is taken for the teacher's.
    pub fn project_around(&self, file: &Path, top: &Path) -> Option<PathBuf> {
        self.build_command()?;
        let top = top.strip_prefix(".").unwrap_or(top);
        let file = file.strip_prefix(".").unwrap_or(file);
        let folders = file.ancestors().skip(1);
        let folders = folders.take_while(|folder| folder.starts_with(top));
        let folders = folders.map(|folder| if folder == "" { ".".as_ref() } else { folder });
        let holds_problem = |folder: &Path| {
            let both = self.folder.as_ref().zip(folder.canonicalize().ok());
            both.is_some_and(|(own, folder)| own.starts_with(folder))
        };
        let projects = folders.filter(|folder| holds_makefile(folder) && !holds_problem(folder));
        projects.last().map(Path::to_owned)
    }
}
