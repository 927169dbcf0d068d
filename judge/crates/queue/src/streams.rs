//! What we keep on the server. Whoever comes first creates it, and an operator may change it after.

use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::stream::{
    Config, RawMessageError, RawMessageErrorKind, RetentionPolicy, Stream,
};
use async_nats::jetstream::{self, Context};
use judge_base::{Error, Result};

use super::Link;
use super::objects::Objects;
use super::server::{KEPT_FOR, nats_error};

/// Each is followed by a batch and a job's number in it.
pub(super) const JOB_PREFIX: &str = "judge.jobs.";
pub(super) const RESULT_PREFIX: &str = "judge.results.";
/// Every running worker answers here.
pub(super) const WORKER_PING: &str = "judge.workers";
pub(super) const CONSUMER: &str = "workers";
/// Where the server tells of a job that it has stopped delivering.
pub(super) const EXHAUSTED: &str = "$JS.EVENT.ADVISORY.CONSUMER.MAX_DELIVERIES.JUDGE_JOBS.workers";

pub(super) struct Streams {
    pub context: Context,
    pub jobs: Stream,
    pub results: Stream,
    pub objects: Objects,
}

impl Streams {
    pub(super) async fn open(link: &Link) -> Result<Self> {
        if link.client.connection_state() != async_nats::connection::State::Connected {
            return Err(Error::fault(format!(
                "the NATS server {} has gone",
                link.server
            )));
        }

        let context = jetstream::new(link.client.clone());
        let config = |name: &str, subjects: Vec<String>, retention| Config {
            name: name.into(),
            subjects,
            retention,
            max_age: KEPT_FOR,
            ..Config::default()
        };
        let jobs = config(
            "JUDGE_JOBS",
            vec![format!("{JOB_PREFIX}>")],
            RetentionPolicy::WorkQueue,
        );
        let results = vec![format!("{RESULT_PREFIX}>"), EXHAUSTED.into()];
        let results = config("JUDGE_RESULTS", results, RetentionPolicy::Limits);
        Ok(Self {
            jobs: context
                .get_or_create_stream(jobs)
                .await
                .map_err(nats_error)?,
            results: context
                .get_or_create_stream(results)
                .await
                .map_err(nats_error)?,
            objects: Objects::open(&context).await?,
            context,
        })
    }

    /// The first in the results stream after the sequence number `after`.
    pub(super) async fn next_on(&self, subject: &str, after: u64) -> Result<Option<StreamMessage>> {
        if_found(
            self.results
                .get_first_raw_message_by_subject(subject, after + 1)
                .await,
        )
    }
}

pub(super) fn if_found(
    message: Result<StreamMessage, RawMessageError>,
) -> Result<Option<StreamMessage>> {
    match message {
        Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
        found => found.map(Some).map_err(nats_error),
    }
}
