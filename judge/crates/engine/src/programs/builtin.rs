//! Calls the trusted programs that are part of this binary.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use judge_base::{Error, Result};

use crate::cache::Data;

/// Gives `program` the input as text.
///
/// A built-in program panics on an input that its own problem does not allow. That is a fault of
/// the problem that borrowed it, and no crash of ours.
pub(super) fn run_builtin<T>(id: &str, input: &Data, program: impl FnOnce(&str) -> T) -> Result<T> {
    thread_local!(static IN_BUILTIN: Cell<bool> = const { Cell::new(false) });
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IN_BUILTIN.get() {
                usual(panic);
            }
        }));
    });
    let bytes = input.bytes()?;
    let text = String::from_utf8_lossy(&bytes);
    IN_BUILTIN.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(|| program(&text)));
    IN_BUILTIN.set(false);
    result.map_err(|_| {
        Error::fault(format!(
            "builtin:{id} cannot take this input; `judge validate -p {id}` says why"
        ))
    })
}
