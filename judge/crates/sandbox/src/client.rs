//! The judge's handle on one supervisor process.

use std::io;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde::de::DeserializeOwned;
use tempfile::TempDir;
use wait_timeout::ChildExt;

use crate::channel::{Channel, HEARTBEAT};
use crate::job::{KEPT_JOBS, Profile, Request, Server, Setup};
use crate::stage::Stage;
use crate::{Job, Level, RunOutcome, SUPERVISOR_ARGUMENT, SandboxError, Streams, os};

/// How long a supervisor may take over anything but the run itself.
const GRACE: Duration = Duration::from_secs(30);
const EXIT_GRACE: Duration = Duration::from_secs(5);

pub(crate) struct Supervisor {
    process: Child,
    channel: Channel,
    home: TempDir,
    /// Set if it runs a fork server.
    stage: Option<Stage>,
    /// The jobs that the supervisor keeps, and the place for the next.
    kept: [Option<Job>; KEPT_JOBS],
    next_place: usize,
}

impl Supervisor {
    pub(crate) fn start(
        level: Level,
        as_other_user: bool,
        profile: Profile,
        folder: &Path,
    ) -> Result<Self, SandboxError> {
        let mut supervisor = Self::spawn(folder, profile).map_err(|error| {
            SandboxError::Failed(format!("cannot start a supervisor process: {error}"))
        })?;
        let setup = Setup {
            level,
            as_other_user,
            profile,
            home: supervisor.home.path().to_owned(),
            // Lets the cover for old kernels be tested on a new one.
            landlock_abi_cap: std::env::var("JUDGE_LANDLOCK_ABI")
                .ok()
                .and_then(|abi| abi.parse().ok()),
        };
        supervisor.channel.send(&setup, &[]).map_err(lost)?;
        supervisor.reply::<()>(GRACE, &|| false)?;
        Ok(supervisor)
    }

    fn spawn(folder: &Path, profile: Profile) -> io::Result<Self> {
        let home = TempDir::with_prefix_in("box-", folder)?;
        let stage = (profile == Profile::Fork).then(|| Stage::new(folder));
        let stage = stage.transpose()?;
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new(os::own_executable()?)
            .arg0("judge")
            .arg(SUPERVISOR_ARGUMENT)
            .env_clear()
            .current_dir("/")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self {
            process,
            channel: Channel::new(ours),
            home,
            stage,
            kept: Default::default(),
            next_place: 0,
        })
    }

    /// Returns `None` for a warm job whose server does not start.
    pub(crate) fn run(
        &mut self,
        job: &Job,
        streams: Streams,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<RunOutcome>, SandboxError> {
        let staged = match (&mut self.stage, job.warm.as_ref().map(|warm| &warm.server)) {
            (Some(stage), Some(Server::Forking { folder, .. })) => {
                Some(stage.show(folder, job).map_err(|error| {
                    SandboxError::Failed(format!("cannot copy a program: {error}"))
                })?)
            }
            _ => None,
        };
        let job = staged.as_ref().unwrap_or(job);
        let known = self.kept.iter().position(|kept| kept.as_ref() == Some(job));
        let place = known.unwrap_or(self.next_place);
        if known.is_none() {
            self.kept[place] = Some(job.clone());
            self.next_place = (place + 1) % KEPT_JOBS;
        }
        let mut files = vec![streams.stdin];
        files.extend(streams.stdout);
        files.extend(streams.extra);
        let own_files = files.len();
        files.extend(streams.folder.iter().flat_map(|it| it.descriptors()));
        let request = Request {
            place,
            job: known.is_none().then_some(job),
            has_stdout: streams.stdout.is_some(),
            folder_files: files.len() - own_files,
        };
        self.channel.send(&request, &files).map_err(lost)?;
        self.reply(job.limits.busy_timeout() + GRACE, cancelled)
    }

    fn reply<T: DeserializeOwned>(
        &mut self,
        timeout: Duration,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<T, SandboxError> {
        // Counted in polls, not by the clock, so that time spent suspended (Ctrl-Z) is left out.
        for _ in 0..timeout.as_millis() / HEARTBEAT.as_millis() {
            match self.channel.receive::<Result<T, String>>(Some(HEARTBEAT)) {
                Ok((reply, _)) => return reply.map_err(SandboxError::Failed),
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(lost(error)),
                Err(_) if cancelled() => return Err(SandboxError::Cancelled),
                Err(_) => self.channel.send_heartbeat(),
            }
        }
        Err(lost(io::ErrorKind::TimedOut.into()))
    }
}

fn lost(error: io::Error) -> SandboxError {
    SandboxError::Failed(format!("the supervisor process was lost: {error}"))
}

impl Drop for Supervisor {
    /// A closed socket tells the supervisor to kill its run and leave; the watchdog is for one that
    /// is stuck. Errors mean that it has gone already.
    fn drop(&mut self) {
        let _ = self.channel.socket().shutdown(Shutdown::Both);
        if !matches!(self.process.wait_timeout(EXIT_GRACE), Ok(Some(_))) {
            let _ = self.process.kill();
            let _ = self.process.wait();
        }
    }
}
