//! Why a job has no outcome.

/// Why a job has no outcome. It is never the fault of the program.
#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    /// The caller no longer wanted the result.
    #[error("the run was cancelled")]
    Cancelled,
    /// The sandbox or the machine failed, for this reason.
    #[error("{0}")]
    Failed(String),
}
