//! The descriptors that the judge hands to one run.

use std::os::fd::BorrowedFd;

use crate::working_files::WorkingFiles;

/// Descriptors opened before the run: the only way for data to enter or leave it.
#[derive(Clone, Copy)]
pub struct Streams<'a> {
    /// Standard input.
    pub stdin: BorrowedFd<'a>,
    /// Without one, standard output joins standard error.
    pub stdout: Option<BorrowedFd<'a>>,
    /// Open as `/dev/fd/3` and up.
    pub extra: &'a [BorrowedFd<'a>],
    /// Files for the working folder of this one run, and a place for those that it leaves there.
    pub folder: Option<&'a WorkingFiles>,
}
