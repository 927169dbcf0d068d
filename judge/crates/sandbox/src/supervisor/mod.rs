//! The supervisor process: single-threaded, small, and the parent of every run.
//!
//! It is small because a child's peak memory starts from that of its parent. It leaves, taking its
//! run with it, as soon as the judge's end of the socket closes, which also covers SIGKILL.

mod feed;
mod stderr;
mod watch;

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, IntoRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::sync::Arc;

use feed::InputPipe;
use stderr::StderrPipe;
use watch::{StreamEnds, Watch};

use crate::channel::Channel;
use crate::confinement::unconfined::Unconfined;
use crate::confinement::{Confinement, FirstFiles, child_signal};
use crate::job::{Job, KEPT_JOBS, MAX_PASSED_FILES, Profile, Request, RunOutcome, Setup};
use crate::level::Level;
use crate::os;

/// Acts as a supervisor until the judge closes the socket on standard input. `main` calls it before
/// anything else when the first argument is [`SUPERVISOR_ARGUMENT`](crate::SUPERVISOR_ARGUMENT).
pub fn serve() -> ExitCode {
    let Ok(mut channel) = detach().map(Channel::new) else {
        return ExitCode::FAILURE;
    };
    let Err(error) = serve_until_error(&mut channel);
    // Nobody listens when the error is that the judge has gone.
    let _ = channel.send(&Err::<(), _>(error.to_string()), &[]);
    ExitCode::SUCCESS
}

fn serve_until_error(channel: &mut Channel) -> io::Result<std::convert::Infallible> {
    let (setup, _) = channel.receive::<Setup>(None)?;
    let mut confinement: Box<dyn Confinement> = match setup.level {
        Level::None if !setup.as_other_user => {
            os::prepare_supervisor()?;
            Box::new(Unconfined::new(&setup.home))
        }
        _ => os::confine(&setup)?,
    };
    child_signal::listen()?;
    channel.send(&Ok::<(), String>(()), &[])?;
    let mut kept: [Option<Job>; KEPT_JOBS] = Default::default();
    loop {
        let (request, mut files) = channel.receive::<Request<Job>>(None)?;
        let place = &mut kept[request.place];
        let job = request
            .job
            .or(place.take())
            .ok_or(io::ErrorKind::InvalidData)?;
        let job = place.insert(job);
        let folder_files = files.split_off(files.len().saturating_sub(request.folder_files));
        let mut folder_files = folder_files.into_iter().map(File::from);
        let outcome = confinement.warm_up(job)?.map(|head_start| {
            let watch = Watch {
                judge: channel,
                first_files: FirstFiles::new(job, folder_files.next())?,
                left_files: folder_files.next(),
                head_start,
            };
            run(confinement.as_mut(), watch, job, request.has_stdout, &files)
        });
        let outcome = outcome.transpose()?;
        drop(files);
        channel.send(&Ok::<_, String>(outcome), &[])?;
    }
}

fn run(
    confinement: &mut dyn Confinement,
    watch: Watch,
    job: &Job,
    has_stdout: bool,
    received: &[OwnedFd],
) -> io::Result<RunOutcome> {
    let (stderr, stderr_writer) = StderrPipe::open()?;
    let mut files: Vec<_> = received.iter().map(AsFd::as_fd).collect();
    let stdout = has_stdout.then(|| files[1]);
    if stdout.is_none() {
        files.insert(1, stderr_writer.as_fd());
    }
    files.insert(2, stderr_writer.as_fd());
    let stdin = files[0];
    let piped = (job.profile() == Profile::TracedRun).then(|| InputPipe::open(stdin));
    let (input, input_reader) = piped.transpose()?.flatten().unzip();
    files[0] = input_reader.as_ref().map_or(stdin, AsFd::as_fd);
    let ends = StreamEnds {
        stdin,
        stdout,
        stderr,
        input,
    };
    watch.run(confinement, job, &files, ends)
}

/// Sheds all that was inherited from the judge's caller, so that no run can inherit it in turn.
fn detach() -> io::Result<UnixStream> {
    // Ctrl-C must reach the judge alone, or a run would seem to have crashed.
    rustix::process::setsid()?;
    let inherited: Vec<i32> = fs::read_dir(os::OWN_DESCRIPTORS)?
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .filter(|descriptor| *descriptor > 2)
        .collect();
    // SAFETY: the process has just started, has one thread and owns no descriptor above 2. The
    // signal set is initialised before it is read.
    unsafe {
        for descriptor in inherited {
            libc::close(descriptor);
        }
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
    // A handler, unlike SIG_IGN, does not survive into the run.
    signal_hook::flag::register(libc::SIGPIPE, Arc::default())?;
    // Keeps our descriptors above the numbers that a run's files are moved to.
    for _ in 0..MAX_PASSED_FILES {
        let _ = File::open("/dev/null")?.into_raw_fd();
    }
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}
