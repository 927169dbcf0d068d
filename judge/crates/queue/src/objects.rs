//! Problems, tests and sources in the object store, under the hashes of their contents.

use std::io::Write;
use std::time::{Duration, SystemTime};

use async_nats::jetstream::Context;
use async_nats::jetstream::object_store::{Config, InfoErrorKind, ObjectMetadata, ObjectStore};
use judge_base::{Cancel, Digest, Error, Result};
use judge_engine::cache::{Data, cache_error};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use super::server::{KEPT_FOR, nats_error};

const BUCKET: &str = "JUDGE_OBJECTS";
const LARGEST_CHUNK: usize = 128 << 10;
const CHUNK_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Object {
    pub digest: Digest,
    length: u64,
}

impl From<&Data> for Object {
    fn from(data: &Data) -> Self {
        Self {
            digest: data.digest,
            length: data.length,
        }
    }
}

pub(super) struct Objects {
    store: ObjectStore,
    /// What surely fits in one message on this server.
    pub room: usize,
}

impl Objects {
    pub(super) async fn open(context: &Context) -> Result<Self> {
        let config = Config {
            bucket: BUCKET.into(),
            // An object is sent anew after one such span, so it outlasts every job that names it.
            max_age: KEPT_FOR * 3,
            ..Config::default()
        };
        let store = match context.get_object_store(BUCKET).await {
            Ok(store) => store,
            Err(_) => context
                .create_object_store(config)
                .await
                .map_err(nats_error)?,
        };
        Ok(Self {
            store,
            room: context.client().server_info().max_payload / 2,
        })
    }

    /// Sends the data unless the server has it.
    pub(super) async fn put(&self, data: &Data) -> Result<()> {
        let name = data.digest.to_string();
        let is_recent = |time: SystemTime| time.elapsed().unwrap_or_default() < KEPT_FOR;
        match self.store.info(&name).await {
            Ok(known)
                if !known.deleted && known.modified.is_some_and(|time| is_recent(time.into())) =>
            {
                return Ok(());
            }
            Err(error) if error.kind() != InfoErrorKind::NotFound => return Err(nats_error(error)),
            _ => {}
        }
        let metadata = ObjectMetadata {
            name,
            chunk_size: Some(self.room.min(LARGEST_CHUNK)),
            ..ObjectMetadata::default()
        };
        let stored = match data.open()? {
            Some(file) => {
                self.store
                    .put(metadata, &mut tokio::fs::File::from_std(file))
                    .await
            }
            None => self.store.put(metadata, &mut &data.bytes()?[..]).await,
        };
        stored.map(drop).map_err(nats_error)
    }

    /// What was written must be thrown away after an error.
    pub(super) async fn get(
        &self,
        object: Object,
        to: &mut impl Write,
        cancel: &Cancel,
    ) -> Result<()> {
        let (mut hasher, mut chunk) = (blake3::Hasher::new(), vec![0; LARGEST_CHUNK]);
        let mut from = self
            .store
            .get(object.digest.to_string())
            .await
            .map_err(nats_error)?;
        while hasher.count() < object.length {
            let read = timeout(CHUNK_TIMEOUT, from.read(&mut chunk)).await;
            match read.map_err(nats_error)?.map_err(nats_error)? {
                _ if cancel.is_cancelled() => return Err(Error::Cancelled),
                0 => break,
                length => {
                    hasher.update(&chunk[..length]);
                    to.write_all(&chunk[..length]).map_err(cache_error)?;
                }
            }
        }
        if hasher.finalize() != object.digest.bytes() {
            return Err(Error::fault(format!(
                "the object {} on the server is damaged",
                object.digest
            )));
        }
        Ok(())
    }
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("messages hold only text, numbers and lists")
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|error| {
        Error::fault(format!(
            "a message cannot be read ({error}); do both sides run the same release of judge?"
        ))
    })
}
