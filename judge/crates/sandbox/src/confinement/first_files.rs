//! Puts a run's first files in its working folder.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString};
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::sync::Arc;

use rustix::fs::{Mode, OFlags};

use crate::job::Job;
use crate::records;

/// A job's links and copies and a run's given files, named ahead so that the new process needs no
/// allocation. That process makes them itself, so they belong to its user.
#[derive(Clone, Default)]
pub(crate) struct FirstFiles {
    /// Each target, and its name.
    links: Vec<[CString; 2]>,
    /// Those that the files lie in, each after its parent.
    folders: BTreeSet<CString>,
    files: Vec<(CString, Contents)>,
}

#[derive(Clone)]
enum Contents {
    /// Those of the file at this path.
    Copied(CString),
    /// A link to this path.
    Linked(CString),
    /// A part of the run's given files.
    Given(Arc<File>, Range<u64>),
}

impl FirstFiles {
    pub(crate) fn new(job: &Job, given: Option<File>) -> io::Result<Self> {
        let mut first = Self::default();
        let mut taken = BTreeSet::new();
        for (name, descriptor) in &job.links {
            let target = format!("/dev/fd/{descriptor}");
            first.links.push([c_string(target)?, c_string(name)?]);
            taken.insert(c_string(name)?);
        }
        if let Some(records) = given.map(Arc::new) {
            for (name, place) in records::index(&records)? {
                first.add(&name, Contents::Given(records.clone(), place), &mut taken)?;
            }
        }
        for (name, original) in &job.copies {
            first.add(name, Contents::Copied(c_string(original)?), &mut taken)?;
        }
        for (name, program) in &job.programs {
            first.add(name, Contents::Linked(c_string(program)?), &mut taken)?;
        }
        Ok(first)
    }

    /// Adds a file, unless an earlier one has its name or is in its way.
    fn add(
        &mut self,
        name: &str,
        contents: Contents,
        taken: &mut BTreeSet<CString>,
    ) -> io::Result<()> {
        let parents = Path::new(name).ancestors().skip(1);
        let parents = parents.filter(|folder| *folder != "").map(c_string);
        let parents = parents.collect::<io::Result<Vec<_>>>()?;
        let name = c_string(name)?;
        if !self.folders.contains(&name)
            && !parents.iter().any(|folder| taken.contains(folder))
            && taken.insert(name.clone())
        {
            self.folders.extend(parents);
            self.files.push((name, contents));
        }
        Ok(())
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn is_empty(&self) -> bool {
        self.links.is_empty() && self.files.is_empty()
    }

    /// Makes them in the current folder.
    pub(crate) fn make(&self) -> rustix::io::Result<()> {
        for [target, name] in &self.links {
            rustix::fs::symlink(target, name)?;
        }
        for folder in &self.folders {
            rustix::fs::mkdir(folder, Mode::RWXU)?;
        }
        for (name, contents) in &self.files {
            match contents {
                Contents::Copied(original) => {
                    let from = rustix::fs::open(original, OFlags::CLOEXEC, Mode::empty())?;
                    copy(from.as_fd(), 0..u64::MAX, name)?;
                }
                Contents::Linked(target) => rustix::fs::symlink(target, name)?,
                Contents::Given(records, place) => copy(records.as_fd(), place.clone(), name)?,
            }
        }
        Ok(())
    }
}

fn c_string(path: impl AsRef<Path>) -> io::Result<CString> {
    Ok(CString::new(path.as_ref().as_os_str().as_encoded_bytes())?)
}

/// Copies a part of a file with system calls alone, and with little stack.
fn copy(from: BorrowedFd, mut place: Range<u64>, name: &CStr) -> rustix::io::Result<()> {
    let flags = OFlags::WRONLY | OFlags::CREATE;
    let to = rustix::fs::open(name, flags, Mode::RUSR | Mode::WUSR)?;
    let mut buffer = [0; 8192];
    loop {
        let wanted = (place.end - place.start).min(buffer.len() as u64) as usize;
        let length = rustix::io::pread(from, &mut buffer[..wanted], place.start)?;
        if length == 0 {
            return Ok(());
        }
        place.start += length as u64;
        let mut written = 0;
        while written < length {
            written += rustix::io::write(&to, &buffer[written..length])?;
        }
    }
}
