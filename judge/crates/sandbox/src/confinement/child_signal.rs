//! SIGCHLD as a descriptor that `poll` can wait for. Like the signal, it belongs to the whole process.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;

static NOTICES: OnceLock<UnixStream> = OnceLock::new();

/// Call it once, before the first run.
pub(crate) fn listen() -> io::Result<()> {
    let (notices, notifier) = UnixStream::pair()?;
    notices.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
    NOTICES.get_or_init(|| notices);
    Ok(())
}

/// Readable from the time that a child ends or stops, until [`clear`]. It is `None` before [`listen`].
pub(crate) fn notices() -> Option<BorrowedFd<'static>> {
    NOTICES.get().map(AsFd::as_fd)
}

pub(crate) fn clear() {
    if let Some(mut notices) = NOTICES.get() {
        let _ = notices.read(&mut [0; 64]);
    }
}
