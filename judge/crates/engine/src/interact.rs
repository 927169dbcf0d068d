//! Interactive problems: the submission and the interactor run at once, each in its own sandbox.
//!
//! What they say passes through us. That gives the transcript, spares both a SIGPIPE, and means that
//! neither sees the other's end before we have noted who ended first.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::{Mutex, OnceLock};

use judge_base::{Result, interrupt};
use judge_problem::{CheckerProgram, Terms};
use judge_sandbox::{Company, Ending, Limit, Outcome, Side, Streams};

use super::checker::{Call, Ruling};
use super::execute::{Cancelled, Execution, sandbox_error};
use super::memo::lock;
use super::{Contestant, Engine};
use crate::cache::Data;

const TRANSCRIPT_START: usize = 6;
const TRANSCRIPT_END: usize = 6;
const LONGEST_LINE: usize = 100;

pub struct Conversation {
    /// Its `stdout` is the log that a testlib interactor leaves for the checker.
    pub submission: Execution,
    pub ruling: Ruling,
    pub interactor_ended_first: bool,
    pub transcript: String,
}

impl Engine {
    pub(super) fn converse(
        &self,
        contestant: &Contestant,
        interactor: &CheckerProgram,
        test: [&Data; 2],
        terms: &Terms,
        cancelled: Cancelled,
    ) -> Result<Conversation> {
        let talk = |company| {
            let log = self.capture_file(contestant.limits.output)?;
            let mut call = self.call(
                contestant.problem,
                "interactor",
                interactor,
                test,
                terms,
                log.try_clone()?,
            )?;
            // When both wait for the other, it is the submission that is idle.
            call.helper.job.limits.wall += contestant.job.limits.wall * 2;
            let talk = self.talk(contestant, &call, company, cancelled)?;
            Ok::<_, judge_base::Error>((talk, call, log))
        };
        let mut attempt = talk(Company::Shared)?;
        let [submission, partner] = &attempt.0.outcomes;
        // Waiting for an interactor that was itself kept waiting is not the submission's fault.
        let was_working = submission.cpu + partner.cpu > submission.wall / 20;
        let may_be_load = match submission.ending {
            Ending::Exceeded(Limit::Idle) => was_working,
            Ending::Exceeded(_) => false,
            _ => submission.cpu > contestant.limits.time,
        };
        if may_be_load {
            attempt = talk(Company::Alone)?;
        }
        let (
            Talk {
                outcomes: [submission, partner],
                first,
                transcript,
            },
            call,
            log,
        ) = attempt;
        let ruling = call
            .ruling(&partner, "")
            .map_err(|error| error.during(format_args!("after\n{transcript}\nthe test ended")))?;
        Ok(Conversation {
            submission: Execution::new(submission, log),
            ruling,
            interactor_ended_first: first == Side::Partner,
            transcript,
        })
    }

    fn talk(
        &self,
        contestant: &Contestant,
        call: &Call,
        company: Company,
        cancelled: Cancelled,
    ) -> Result<Talk> {
        let (submission_in, to_submission) = io::pipe()?;
        let (from_submission, submission_out) = io::pipe()?;
        let (interactor_in, to_interactor) = io::pipe()?;
        let (from_interactor, interactor_out) = io::pipe()?;
        let transcript = Mutex::new(Transcript::default());
        let first = OnceLock::new();
        let cancelled = || interrupt::requested() || cancelled();
        let files: Vec<_> = call.files.iter().map(AsFd::as_fd).collect();
        let ends = [
            (submission_in, submission_out),
            (interactor_in, interactor_out),
        ]
        .map(|ends| Mutex::new(Some(ends)));
        let limit = contestant.limits.output;
        let (outcomes, is_over_limit) = std::thread::scope(|scope| {
            let said =
                scope.spawn(|| relay(from_submission, to_interactor, '>', limit, &transcript));
            scope.spawn(|| relay(from_interactor, to_submission, '<', u64::MAX, &transcript));
            let outcomes = self.sandbox.run_pair(
                [&contestant.job, &call.helper.job],
                company,
                &cancelled,
                &|side, run| {
                    // Closed when this side has ended and that is noted, and not before.
                    let Some((stdin, stdout)) = lock(&ends[side as usize]).take() else {
                        return;
                    };
                    // A run may be another user, and opens /dev/stdin anew.
                    [stdin.as_fd(), stdout.as_fd()]
                        .iter()
                        .for_each(|end| _ = rustix::fs::fchmod(end, 0o666.into()));
                    let extra = if side == Side::Partner {
                        &files[..]
                    } else {
                        &[]
                    };
                    run(Streams {
                        stdin: stdin.as_fd(),
                        stdout: Some(stdout.as_fd()),
                        extra,
                    });
                    first.get_or_init(|| side);
                },
            );
            ends.iter().for_each(|ends| drop(lock(ends).take()));
            (outcomes, said.join().unwrap_or_default())
        });
        let mut outcomes = outcomes.map_err(sandbox_error)?;
        if is_over_limit {
            outcomes[0].ending = Ending::Exceeded(Limit::Output);
        }
        let transcript = lock(&transcript).text();
        Ok(Talk {
            outcomes,
            first: first.into_inner().unwrap_or(Side::Main),
            transcript,
        })
    }
}

struct Talk {
    /// The submission's, then the interactor's.
    outcomes: [Outcome; 2],
    first: Side,
    transcript: String,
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
