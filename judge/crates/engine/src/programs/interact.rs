//! Interactive problems: the submission and the interactor run at once, each in its own sandbox.
//!
//! What they say passes through us. That gives the transcript, spares both a SIGPIPE, and means that
//! neither sees the other's end before we have noted who ended first.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use judge_base::units::Time;
use judge_base::{Error, IoContext, Result};
use judge_problem::{CheckerProgram, ProgramRole, RunLimits};
use judge_sandbox::{Ending, Job, Limit, RunOutcome, Scheduling, Side, Streams};

use super::transcript::Transcript;
use super::{CheckerCall, ProblemPrograms, Ruling};
use crate::runner::{Execution, Runner, StopWhen, share_pipe, was_killed};
use crate::sync::{join, lock};
use crate::test_case::TestCase;

/// The time in which an interactor ends once its input has, on a busy machine too.
const LONGEST_EXIT: Duration = Duration::from_secs(1);

/// A finished interaction.
pub(crate) struct Conversation {
    /// Its `stdout` is the log that a testlib interactor leaves for the checker.
    pub(crate) solution: Execution,
    pub(crate) ruling: Ruling,
    pub(crate) interactor_ended_first: bool,
    pub(crate) transcript: String,
}

/// Lets the solution's `job` talk with the interactor. Where the machine or a slow interactor may have
/// made it fail, they talk again with nothing else of ours running, and the solution may wait longer.
pub(crate) fn converse<'a>(
    programs: ProblemPrograms<'a>,
    interactor: &'a CheckerProgram,
    job: &Job,
    limits: RunLimits,
    case: &TestCase,
    stop_when: StopWhen,
) -> Result<Conversation> {
    let (runner, allowed_wait) = (programs.runner(), job.limits.wall);
    let (mut job, mut scheduling) = (job.clone(), Scheduling::Concurrent);
    loop {
        let log = runner.capture(limits.output)?;
        let mut call = programs.prepare_call(ProgramRole::Interactor, interactor, case, &log)?;
        // When both wait for the other, it is the solution that is idle.
        call.process.job.limits.wall += job.limits.wall * 2;
        let talk = talk(runner, &job, &call, scheduling, stop_when)?;
        let was_kept_waiting = talk.was_kept_waiting(allowed_wait);
        if scheduling == Scheduling::Concurrent
            && (was_kept_waiting || talk.may_have_suffered_from_load(limits))
        {
            scheduling = Scheduling::Exclusive;
            if was_kept_waiting {
                job.limits.wall += call.process.job.limits.cpu;
            }
            continue;
        }
        let transcript = talk.transcript;
        let ruling = call
            .ruling(&talk.interactor, "")
            .map_err(|error| error.during(format_args!("after\n{transcript}\nthe test ended")))?;
        if was_kept_waiting {
            let waited = Time(talk.solution.wall);
            return Err(Error::fault(format!(
                "the interactor is too slow: the solution waited for it for most of {waited}"
            )));
        }
        return Ok(Conversation {
            solution: Execution::new(talk.solution, log),
            ruling,
            interactor_ended_first: talk.first_to_end == Side::Partner,
            transcript,
        });
    }
}

/// One run of both sides.
struct Talk {
    solution: RunOutcome,
    interactor: RunOutcome,
    first_to_end: Side,
    transcript: String,
    /// How long the solution waited for the replies that it got.
    reply_time: Duration,
}

impl Talk {
    /// Whether the solution was stopped as idle, though much of its `allowed_wait` went on the interactor.
    fn was_kept_waiting(&self, allowed_wait: Duration) -> bool {
        let Self {
            solution,
            interactor,
            ..
        } = self;
        // An interactor that is waiting for the solution ends as soon as that is stopped.
        let was_still_busy = interactor.wall > solution.wall + LONGEST_EXIT;
        let own_time = solution
            .wall
            .saturating_sub(self.reply_time.max(interactor.cpu));
        solution.ending == Ending::Exceeded(Limit::Idle)
            && (was_still_busy || own_time < allowed_wait * 3 / 4)
    }

    fn may_have_suffered_from_load(&self, limits: RunLimits) -> bool {
        let Self {
            solution,
            interactor,
            ..
        } = self;
        match solution.ending {
            _ if was_killed(solution) || was_killed(interactor) => true,
            // Waiting for an interactor that was itself kept waiting is not the solution's fault.
            Ending::Exceeded(Limit::Idle) => solution.cpu + interactor.cpu > solution.wall / 20,
            Ending::Exceeded(_) => false,
            _ => solution.cpu > limits.time,
        }
    }
}

fn talk(
    runner: &Runner,
    job: &Job,
    call: &CheckerCall,
    scheduling: Scheduling,
    stop_when: StopWhen,
) -> Result<Talk> {
    let pipe = || io::pipe().context("make a pipe");
    let (solution_in, to_solution) = pipe()?;
    let (from_solution, solution_out) = pipe()?;
    let (interactor_in, to_interactor) = pipe()?;
    let (from_interactor, interactor_out) = pipe()?;
    let transcript = Mutex::new(Transcript::new());
    let first_to_end = OnceLock::new();
    let reply_time = OnceLock::new();
    let files: Vec<_> = call.files.iter().map(AsFd::as_fd).collect();
    let ends = [(solution_in, solution_out), (interactor_in, interactor_out)]
        .map(|ends| Mutex::new(Some(ends)));
    let with_streams = |side: Side, run: &mut dyn FnMut(Streams)| {
        // Closed when this side has ended and that is noted, and not before.
        let Some((stdin, stdout)) = lock(&ends[side as usize]).take() else {
            return;
        };
        share_pipe(&stdin);
        share_pipe(&stdout);
        run(Streams {
            stdin: stdin.as_fd(),
            stdout: Some(stdout.as_fd()),
            extra: if side == Side::Partner { &files } else { &[] },
            folder: None,
        });
        first_to_end.get_or_init(|| side);
        reply_time.get_or_init(|| lock(&transcript).reply_time);
    };
    let (outcomes, is_over_limit) = std::thread::scope(|scope| {
        let said = scope.spawn(|| {
            relay(
                from_solution,
                to_interactor,
                Side::Main,
                job.limits.output,
                &transcript,
            )
        });
        scope.spawn(|| {
            relay(
                from_interactor,
                to_solution,
                Side::Partner,
                u64::MAX,
                &transcript,
            )
        });
        let outcomes = runner.run_pair(
            [job, &call.process.job],
            scheduling,
            stop_when,
            &with_streams,
        );
        ends.iter().for_each(|ends| drop(lock(ends).take()));
        (outcomes, join(said))
    });
    let [mut solution, interactor] = outcomes?;
    if is_over_limit {
        solution.ending = Ending::Exceeded(Limit::Output);
    }
    let transcript = lock(&transcript).text();
    Ok(Talk {
        solution,
        interactor,
        first_to_end: first_to_end.into_inner().unwrap_or(Side::Main),
        reply_time: reply_time.into_inner().unwrap_or_default(),
        transcript,
    })
}

/// Once the listener has gone, the speaker is still drained, so that it never blocks. Returns whether
/// the speaker went over `limit`; it is then cut off.
fn relay(
    mut from: PipeReader,
    mut to: PipeWriter,
    speaker: Side,
    limit: u64,
    transcript: &Mutex<Transcript>,
) -> bool {
    let mut chunk = vec![0; 1 << 16];
    let (mut total, mut is_heard) = (0, true);
    loop {
        let length = match from.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return false,
            Ok(length) => length,
        };
        total += length as u64;
        if total > limit {
            return true;
        }
        lock(transcript).add(speaker, &chunk[..length]);
        is_heard = is_heard && to.write_all(&chunk[..length]).is_ok();
    }
}
