//! What holds for all that we keep on the server, in streams and as objects alike.

use std::fmt::Display;
use std::time::Duration;

use judge_base::Error;

/// How long an abandoned batch can be resumed.
pub(super) const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);

pub(super) fn nats_error(error: impl Display) -> Error {
    Error::fault(format!("a request to the NATS server failed: {error}"))
}
