//! Takes the problem's own files out of what a compiler or a runtime has printed. A driver or a
//! suite may hold hidden cases, and both kinds of report quote source lines.

use std::collections::HashSet;
use std::path::Path;

use judge_problem::language::{Source, SourceFile};

/// A shorter line, such as `}`, tells nothing and may well be the student's.
const SHORTEST_QUOTE: usize = 4;

/// Whose file a line of a report speaks of.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Student,
    Problem,
}

/// A compiler's log, divided by the files that its messages are about.
#[derive(Default)]
pub(crate) struct DividedLog {
    /// All that a student may read.
    pub(crate) shown: String,
    /// The part of that which is about their own files.
    pub(crate) own: String,
    /// The messages about a driver.
    pub(crate) drivers: String,
}

/// Tells a student's files from the problem's in a report that has the user's file names.
pub(crate) struct Redactor<'a> {
    source: &'a Source,
    /// The drivers' lines, but for those that the student has too.
    secret_lines: HashSet<&'a str>,
}

impl<'a> Redactor<'a> {
    /// `None` for a source without a driver.
    pub(crate) fn new(source: &'a Source) -> Option<Self> {
        drivers(source).next()?;
        let lines = |file: &'a SourceFile| file.text.lines().map(bare);
        let mut secret_lines: HashSet<_> = drivers(source).flat_map(lines).collect();
        for line in source.own_files().flat_map(lines) {
            secret_lines.remove(line);
        }
        secret_lines.retain(|line| line.len() >= SHORTEST_QUOTE);
        Some(Self {
            source,
            secret_lines,
        })
    }

    /// A message goes on until a line names another file.
    pub(crate) fn divide(&self, log: &str) -> DividedLog {
        let lines: Vec<_> = log.lines().collect();
        let (mut divided, mut owner) = (DividedLog::default(), None);
        for (index, line) in lines.iter().enumerate() {
            // Rust gives the place below the message.
            let below = lines.get(index + 1);
            let below = below.filter(|next| next.trim_start().starts_with("-->"));
            owner = self.owner(below.unwrap_or(line)).or(owner);
            let line = format!("{line}\n");
            if owner == Some(Owner::Problem) {
                divided.drivers += &line;
            } else if !self.is_quote(&line) {
                divided.shown += &line;
                divided.own.extend(owner.map(|_| line));
            }
        }
        divided.shown = self.with_own_names(divided.shown.trim_end());
        divided
    }

    /// A frame goes with the lines below it that are indented further.
    fn without_frames(&self, stderr: &str) -> String {
        let depth = |line: &str| line.len() - line.trim_start().len();
        let (mut kept, mut dropped_at) = (String::new(), None);
        for line in stderr.split_inclusive('\n') {
            let is_pointer =
                line.contains('^') && line.trim_matches([' ', '^', '~', '\n']).is_empty();
            if dropped_at.is_some_and(|frame| is_pointer || (frame > 0 && depth(line) > frame)) {
                continue;
            }
            let is_secret = self.owner(line) == Some(Owner::Problem) || self.is_quote(line);
            dropped_at = is_secret.then(|| depth(line));
            if !is_secret {
                kept += line;
            }
        }
        self.with_own_names(&kept)
    }

    /// Whether a line of a report repeats code of a driver.
    pub(crate) fn is_quote(&self, line: &str) -> bool {
        let after_gutter = line.split_once(" | ").map_or("", |(_, code)| code);
        let mut candidates = [line, after_gutter].into_iter();
        let asserted = line.split_once("assertion failed: ");
        candidates.any(|code| self.secret_lines.contains(bare(code)))
            || asserted.is_some_and(|(_, code)| is_drivers_code(self.source, code.trim()))
    }

    fn owner(&self, line: &str) -> Option<Owner> {
        let is_own = |file: &SourceFile| {
            let own_name = file.path.to_str().map(file_name);
            names(line, file_name(&file.name)) || own_name.is_some_and(|name| names(line, name))
        };
        if drivers(self.source).any(|file| names(line, file_name(&file.name))) {
            Some(Owner::Problem)
        } else {
            self.source
                .own_files()
                .any(is_own)
                .then_some(Owner::Student)
        }
    }

    /// A student's file that has a driver's name could not get it back while the driver was named.
    fn with_own_names(&self, text: &str) -> String {
        let rename = |text: String, file: &SourceFile| match file.path.file_name() {
            Some(own) if drivers(self.source).any(|driver| *own == *driver.name) => {
                text.replace(&file.name, &own.to_string_lossy())
            }
            _ => text,
        };
        self.source.own_files().fold(text.to_owned(), rename)
    }
}

/// A program's standard error with the user's file names, and without the frames of a driver.
pub fn redacted_stderr(source: &Source, stderr: &str) -> String {
    let stderr = source.with_own_names(stderr);
    match Redactor::new(source) {
        Some(redactor) => redactor.without_frames(&stderr),
        None => stderr,
    }
}

/// Whether `code` may come from a driver: there is one, and the student has not written the same.
pub(crate) fn is_drivers_code(source: &Source, code: &str) -> bool {
    drivers(source).next().is_some() && !source.own_files().any(|file| file.text.contains(code))
}

pub(crate) fn drivers(source: &Source) -> impl Iterator<Item = &SourceFile> {
    source.files.iter().filter(|file| file.is_driver)
}

fn bare(line: &str) -> &str {
    line.trim().trim_end_matches(';')
}

fn file_name(path: &str) -> &str {
    let name = Path::new(path).file_name();
    name.and_then(|name| name.to_str()).unwrap_or(path)
}

/// Whether a line gives a place in the file `name`, as `name:3` and `name", line 3` do.
fn names(line: &str, name: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    line.match_indices(name).any(|(at, _)| {
        let after = &line[at + name.len()..];
        !line[..at].ends_with(is_in_name) && (after.starts_with(':') || after.starts_with("\", "))
    })
}
