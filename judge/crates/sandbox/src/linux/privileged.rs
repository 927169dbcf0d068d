//! System calls that the supervisor may make and its runs may not.
//!
//! Installing a seccomp filter costs about as much as a whole tiny run, so the supervisor installs
//! it once, on itself, and runs inherit it. The filter admits these calls only with a random secret
//! in an argument that they do not use. A run cannot learn it: `execve` clears the registers, and
//! neither the filter nor the supervisor can be read.

use std::ffi::{CString, c_long};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The position of the secret. `clone`, which goes through libc's wrapper, has its own.
pub(super) const SECRET_ARGUMENT: u8 = 5;
pub(super) const CLONE_SECRET_ARGUMENT: u8 = 3;

static SECRET: AtomicUsize = AtomicUsize::new(0);

pub(super) fn choose_secret() -> io::Result<()> {
    let mut bytes = [0; size_of::<usize>()];
    File::open("/dev/urandom")?.read_exact(&mut bytes)?;
    SECRET.store(usize::from_ne_bytes(bytes), Ordering::Relaxed);
    Ok(())
}

pub(super) fn secret() -> usize {
    SECRET.load(Ordering::Relaxed)
}

/// Makes a system call of up to five arguments. It does not allocate.
///
/// # Safety
/// The arguments must be valid for that call.
pub(super) unsafe fn call(number: c_long, arguments: &[usize]) -> io::Result<c_long> {
    let [a, b, c, d, e] = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
    // SAFETY: passed on to the caller.
    match unsafe { libc::syscall(number, a, b, c, d, e, secret()) } {
        -1 => Err(io::Error::last_os_error()),
        result => Ok(result),
    }
}

pub(super) fn c_string(text: impl AsRef<std::ffi::OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}
