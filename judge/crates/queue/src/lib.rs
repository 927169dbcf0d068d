//! Judging on other machines, through NATS JetStream. `docs/scale.md` is the user's description.
//!
//! The server does the scheduling. A job is one program on one problem; it waits in a work-queue
//! stream until a worker acknowledges it, which the worker does once the result is stored. Every step
//! can be repeated without harm, and that is all the recovery there is.
//!
//! Each side opens a [`Link`] with its [`Credentials`]. A [`Dispatcher`] then sends jobs and gathers
//! their results, and a [`Worker`] judges them. No message shows a password:
//!
//! ```
//! use judge_queue::{Credentials, Link};
//!
//! let url = "nats://teacher:pass/word@localhost";
//! let message = Link::connect(url, &Credentials::default()).err().unwrap().to_string();
//! assert!(message.contains("not the URL of a NATS server") && !message.contains("word@"));
//! ```
//!
//! This crate is internal to `judge`. Its API may change in any release.
#![warn(missing_docs, unreachable_pub)]

mod dispatch;
mod job;
mod link;
mod objects;
mod server;
mod streams;
mod worker;

pub use dispatch::Dispatcher;
pub use link::{Credentials, Link};
pub use worker::{LEAST_ACK_WAIT, Worker};
