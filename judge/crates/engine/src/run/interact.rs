//! Interactive problems: the submission and the interactor run at once, each in its own sandbox.
//!
//! What they say passes through us. That gives the transcript, spares both a SIGPIPE, and means that
//! neither sees the other's end before we have noted who ended first.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::{Mutex, OnceLock};

use judge_base::{IoContext, Result};
use judge_problem::{CheckerProgram, ProgramRole, RunLimits};
use judge_sandbox::{Ending, Job, Limit, RunOutcome, Scheduling, Side, Streams};

use crate::programs::{CheckerCall, ProblemPrograms, Ruling};
use crate::runner::{Execution, Runner, StopWhen, share_pipe};
use crate::sync::{join, lock};
use crate::test_case::TestCase;

const TRANSCRIPT_START: usize = 6;
const TRANSCRIPT_END: usize = 6;
const LONGEST_LINE: usize = 100;

/// A finished interaction.
pub(super) struct Conversation {
    /// Its `stdout` is the log that a testlib interactor leaves for the checker.
    pub(super) solution: Execution,
    pub(super) ruling: Ruling,
    pub(super) interactor_ended_first: bool,
    pub(super) transcript: String,
}

/// Lets the solution's `job` talk with the interactor. Where load may have made it too slow, they
/// talk again with nothing else of ours running.
pub(super) fn converse<'a>(
    programs: ProblemPrograms<'a>,
    interactor: &'a CheckerProgram,
    job: &Job,
    limits: RunLimits,
    case: &TestCase,
    stop_when: StopWhen,
) -> Result<Conversation> {
    let runner = programs.runner();
    let mut scheduling = Scheduling::Concurrent;
    loop {
        let log = runner.capture(limits.output)?;
        let mut call = programs.prepare_call(ProgramRole::Interactor, interactor, case, &log)?;
        // When both wait for the other, it is the solution that is idle.
        call.process.job.limits.wall += job.limits.wall * 2;
        let talk = talk(runner, job, &call, scheduling, stop_when)?;
        if scheduling == Scheduling::Concurrent && talk.may_have_suffered_from_load(limits) {
            scheduling = Scheduling::Exclusive;
            continue;
        }
        let transcript = talk.transcript;
        let ruling = call
            .ruling(&talk.interactor, "")
            .map_err(|error| error.during(format_args!("after\n{transcript}\nthe test ended")))?;
        return Ok(Conversation {
            solution: Execution {
                outcome: talk.solution,
                stdout: log,
            },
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
}

impl Talk {
    fn may_have_suffered_from_load(&self, limits: RunLimits) -> bool {
        let Self {
            solution,
            interactor,
            ..
        } = self;
        match solution.ending {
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
    let transcript = Mutex::new(Transcript::default());
    let first_to_end = OnceLock::new();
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
        });
        first_to_end.get_or_init(|| side);
    };
    let (outcomes, is_over_limit) = std::thread::scope(|scope| {
        let said = scope.spawn(|| {
            relay(
                from_solution,
                to_interactor,
                '>',
                job.limits.output,
                &transcript,
            )
        });
        scope.spawn(|| relay(from_interactor, to_solution, '<', u64::MAX, &transcript));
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
        transcript,
    })
}

/// Once the listener has gone, the speaker is still drained, so that it never blocks. Returns whether
/// the speaker went over `limit`; it is then cut off.
fn relay(
    mut from: PipeReader,
    mut to: PipeWriter,
    mark: char,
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
        lock(transcript).add(mark, &chunk[..length]);
        is_heard = is_heard && to.write_all(&chunk[..length]).is_ok();
    }
}

/// The first and the last lines, each with the mark of its speaker.
#[derive(Default)]
struct Transcript {
    lines: Vec<(char, Vec<u8>)>,
    is_mid_line: bool,
    left_out: u64,
}

impl Transcript {
    fn add(&mut self, mark: char, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            if !self.is_mid_line || self.lines.last().is_none_or(|(last, _)| *last != mark) {
                if self.lines.len() == TRANSCRIPT_START + TRANSCRIPT_END {
                    self.lines.remove(TRANSCRIPT_START);
                    self.left_out += 1;
                }
                self.lines.push((mark, Vec::new()));
            }
            if let Some((_, line)) = self.lines.last_mut() {
                line.extend(piece.iter().take(LONGEST_LINE - line.len()));
            }
            self.is_mid_line = !piece.ends_with(b"\n");
        }
    }

    fn text(&self) -> String {
        let line = |(mark, bytes): &(char, Vec<u8>)| {
            format!("{mark} {}", String::from_utf8_lossy(bytes).trim_end())
        };
        let mut lines: Vec<_> = self.lines.iter().map(line).collect();
        if self.left_out > 0 {
            lines.insert(TRANSCRIPT_START, format!("… {} more", self.left_out));
        }
        lines.join("\n")
    }
}
