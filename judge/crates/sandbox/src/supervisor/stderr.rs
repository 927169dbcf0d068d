//! Drains a run's standard error, keeping its start and its end.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};

use crate::os;

/// Compilers put what matters first; crashes put it last.
const KEPT_AT_EACH_END: usize = 16 << 10;
/// Bounds one drain, so that an endless writer cannot keep the watch from its limits.
const READS_PER_DRAIN: usize = 16;

pub(super) struct StderrPipe {
    reader: PipeReader,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: usize,
}

impl StderrPipe {
    pub(super) fn open() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        rustix::fs::fcntl_setfl(&reader, rustix::fs::OFlags::NONBLOCK)?;
        os::let_anyone_reopen(writer.as_fd());
        let pipe = Self {
            reader,
            head: Vec::new(),
            tail: VecDeque::new(),
            dropped: 0,
        };
        Ok((pipe, writer))
    }

    pub(super) fn reader(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }

    pub(super) fn drain(&mut self) {
        let mut chunk = [0; 16 << 10];
        for _ in 0..READS_PER_DRAIN {
            let Ok(length @ 1..) = self.reader.read(&mut chunk) else {
                return;
            };
            let for_head = length.min(KEPT_AT_EACH_END - self.head.len());
            self.head.extend(&chunk[..for_head]);
            self.tail.extend(&chunk[for_head..length]);
            let excess = self.tail.len().saturating_sub(KEPT_AT_EACH_END);
            self.tail.drain(..excess);
            self.dropped += excess;
        }
    }

    pub(super) fn into_text(mut self) -> String {
        self.drain();
        if self.dropped > 0 {
            self.head
                .extend(format!("\n[{} bytes left out]\n", self.dropped).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}
