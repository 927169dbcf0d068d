//! Ctrl-C and SIGTERM. The first asks all work to stop; a second ends the process at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn listen(exit_code: u8) -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, exit_code.into(), REQUESTED.clone())?;
        flag::register(signal, REQUESTED.clone())?;
    }
    Ok(())
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// All of standard input, unless an interruption comes first.
pub fn read_stdin() -> std::io::Result<Vec<u8>> {
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(std::io::Read::read_to_end(&mut std::io::stdin(), &mut bytes).map(|_| bytes))
    });
    while !requested() {
        if let Ok(read) = receiver.recv_timeout(std::time::Duration::from_millis(50)) {
            return read;
        }
    }
    Err(std::io::ErrorKind::Interrupted.into())
}
