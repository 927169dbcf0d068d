//! Judging on other machines, through NATS JetStream. `docs/scale.md` is the user's description.
//!
//! The server does the scheduling. A job is one program on one problem; it waits in a work-queue
//! stream until a worker acknowledges it, which the worker does once the result is stored. Every step
//! can be repeated without harm, and that is all the recovery there is.

mod dispatch;
mod job;
mod link;
mod objects;
mod streams;
mod worker;

pub use dispatch::Dispatcher;
pub use link::{Credentials, Link};
pub use worker::{LEAST_ACK_WAIT, Worker};
