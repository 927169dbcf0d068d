//! The private socket between the judge and a supervisor: JSON lines, with descriptors attached.

use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::job::MAX_PASSED_FILES;

/// How often a judge that waits for a reply shows that it has not been stopped.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(20);

/// Room for a run's own descriptors, and the two for its working folder.
const FILE_SPACE: usize = rustix::cmsg_space!(ScmRights(MAX_PASSED_FILES + 2));

/// The two sides take turns, so a read never meets more than one message.
pub(crate) struct Channel {
    socket: UnixStream,
    pending: Vec<u8>,
}

impl Channel {
    pub(crate) fn new(socket: UnixStream) -> Self {
        Self {
            socket,
            pending: Vec::new(),
        }
    }

    pub(crate) fn socket(&self) -> &UnixStream {
        &self.socket
    }

    pub(crate) fn send(
        &mut self,
        message: &impl Serialize,
        files: &[BorrowedFd],
    ) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        let mut sent = 0;
        if !files.is_empty() {
            let mut space = [MaybeUninit::uninit(); FILE_SPACE];
            let mut attached = SendAncillaryBuffer::new(&mut space);
            if !attached.push(SendAncillaryMessage::ScmRights(files)) {
                return Err(io::Error::other("too many files for one run"));
            }
            let data = [IoSlice::new(&line)];
            sent =
                retry_on_intr(|| sendmsg(&self.socket, &data, &mut attached, SendFlags::empty()))?;
        }
        self.socket.write_all(&line[sent..])
    }

    /// A heartbeat is a blank, which is harmless before and after a message. One that
    /// cannot be sent is not missed: the other side is not reading.
    pub(crate) fn send_heartbeat(&self) {
        let _ = rustix::net::send(&self.socket, b" ", SendFlags::DONTWAIT);
    }

    /// Call it when the socket is readable and no message is due. It fails if the other side has left.
    pub(crate) fn receive_heartbeats(&self) -> io::Result<()> {
        match retry_on_intr(|| rustix::io::read(&self.socket, &mut [0; 64]))? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            _ => Ok(()),
        }
    }

    /// Fails with `WouldBlock` if nothing comes in time. Waiting in `recvmsg` would cost a switch of
    /// process more, as Linux wakes that call whenever the other side reads.
    fn wait_for_data(&self, timeout: Option<Duration>) -> io::Result<()> {
        let timeout = timeout.map(Timespec::try_from).transpose();
        let timeout = timeout.map_err(io::Error::other)?;
        let mut sources = [PollFd::new(&self.socket, PollFlags::IN)];
        match retry_on_intr(|| poll(&mut sources, timeout.as_ref()))? {
            0 => Err(io::ErrorKind::WouldBlock.into()),
            _ => Ok(()),
        }
    }

    /// After a time-out (`WouldBlock`) the call can be repeated without losing anything.
    pub(crate) fn receive<T: DeserializeOwned>(
        &mut self,
        timeout: Option<Duration>,
    ) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut files = Vec::new();
        while self.pending.iter().rfind(|byte| **byte != b' ') != Some(&b'\n') {
            self.wait_for_data(timeout)?;
            let mut chunk = [0; 8192];
            let mut space = [MaybeUninit::uninit(); FILE_SPACE];
            let mut attached = RecvAncillaryBuffer::new(&mut space);
            let length = retry_on_intr(|| {
                let mut data = [IoSliceMut::new(&mut chunk)];
                recvmsg(
                    self.socket.as_fd(),
                    &mut data,
                    &mut attached,
                    RecvFlags::empty(),
                )
            })?
            .bytes;
            if length == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            self.pending.extend_from_slice(&chunk[..length]);
            for message in attached.drain() {
                if let RecvAncillaryMessage::ScmRights(received) = message {
                    files.extend(received);
                }
            }
        }
        for file in &files {
            fcntl_setfd(file, FdFlags::CLOEXEC)?;
        }
        let message = serde_json::from_slice(&std::mem::take(&mut self.pending))?;
        Ok((message, files))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heartbeats_on_either_side_of_a_message_are_ignored() {
        let (ours, theirs) = UnixStream::pair().unwrap();
        let [mut judge, mut supervisor] = [ours, theirs].map(Channel::new);
        judge.send_heartbeat();
        judge.send(&"a b ", &[]).unwrap();
        judge.send_heartbeat();
        drop(judge);
        assert_eq!(supervisor.receive::<String>(None).unwrap().0, "a b ");
    }
}
