//! Ctrl-C and SIGTERM. The first asks all work to stop; a second ends the process at once.

use std::io::{self, Read};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use judge_base::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Returns the token that the first signal cancels. The second exits with `exit_code`.
pub fn listen(exit_code: u8) -> io::Result<Cancel> {
    let is_cancelled = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, exit_code.into(), is_cancelled.clone())?;
        flag::register(signal, is_cancelled.clone())?;
    }
    Ok(Cancel::from(is_cancelled))
}

/// Reads all of standard input, unless `cancel` comes first.
pub fn read_stdin(cancel: &Cancel) -> io::Result<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    });
    while !cancel.is_cancelled() {
        if let Ok(read) = receiver.recv_timeout(Duration::from_millis(50)) {
            return read;
        }
    }
    Err(io::ErrorKind::Interrupted.into())
}
