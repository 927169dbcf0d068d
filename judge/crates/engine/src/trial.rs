//! One submission on one test: from how its process ended to a verdict.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use judge_base::Result;
use judge_base::units::{Size, Time};
use judge_problem::{Checker, Problem, RunLimits, Terms, compare};
use judge_sandbox::{
    self, Company, Ending, Job, Limit, Limits, MAX_THREADS, Outcome, SCRATCH_BYTES,
};

use super::execute::{Cancelled, Captured, Execution};
use super::interact::Conversation;
use super::shortcut::Shortcut;
use super::{Engine, Executable, Test, TestResult, Verdict, cores};
use crate::cache::Data;

pub const OUT_OF_STACK: &str = "stack exhausted: the recursion is too deep, or never ends";
const KEPT_OUTPUT: u64 = 1024;
const KEPT_STDERR: usize = 4096;

/// A built submission, ready to be run on a problem's tests.
pub struct Contestant<'a> {
    pub problem: &'a Problem,
    pub(super) executable: Arc<Executable>,
    pub(super) limits: RunLimits,
    /// Lets the program run on past its time limit, to learn whether it was near.
    pub(super) job: Job,
    /// The CPU time at which `job` is stopped, unless a caller wants it sooner.
    full_time: Duration,
    quick: Option<Shortcut>,
    forked: Option<Shortcut>,
}

impl Engine {
    pub fn contestant<'a>(
        &self,
        problem: &'a Problem,
        executable: Arc<Executable>,
    ) -> Contestant<'a> {
        let limits = problem.limits.for_language(&executable.language);
        self.contestant_within(problem, executable, limits)
    }

    pub(super) fn contestant_within<'a>(
        &self,
        problem: &'a Problem,
        executable: Arc<Executable>,
        limits: RunLimits,
    ) -> Contestant<'a> {
        let mut job = executable.job(&[], limits);
        job.limits.cpu += self.near_margin(limits.time);
        Contestant {
            full_time: job.limits.cpu,
            quick: self.quick(&executable, limits),
            forked: None,
            problem,
            executable,
            limits,
            job,
        }
    }

    /// For a search through many inputs, where the times of those that pass are of no interest.
    pub fn hasty_contestant<'a>(
        &self,
        problem: &'a Problem,
        executable: Arc<Executable>,
    ) -> Contestant<'a> {
        let mut contestant = self.contestant(problem, executable);
        contestant.forked = self.forked(problem, &contestant.executable, contestant.limits);
        contestant
    }

    /// How much slower neighbours can make a program, through shared caches and shared cores.
    fn near_margin(&self, limit: Duration) -> Duration {
        match self.jobs() {
            1 => limit / 4,
            jobs if jobs <= cores() => (limit / 2).max(limit.min(Duration::from_secs(1))),
            _ => limit,
        }
    }

    /// `test` is the input and its answer.
    pub fn try_test(
        &self,
        contestant: &Contestant,
        test: [&Data; 2],
        cancelled: Cancelled,
    ) -> Result<(TestResult, Execution)> {
        self.try_on_terms(contestant, test, &Terms::default(), cancelled)
    }

    pub fn try_case(
        &self,
        contestant: &Contestant,
        test: &Test,
        cancelled: Cancelled,
    ) -> Result<(TestResult, Execution)> {
        self.try_on_terms(
            contestant,
            [&test.input, &test.answer],
            &test.terms,
            cancelled,
        )
    }

    fn try_on_terms(
        &self,
        contestant: &Contestant,
        test: [&Data; 2],
        terms: &Terms,
        cancelled: Cancelled,
    ) -> Result<(TestResult, Execution)> {
        let problem = contestant.problem;
        let (mut result, run) = match &problem.interactor {
            Some(interactor) => {
                let conversation = self.converse(contestant, interactor, test, terms, cancelled)?;
                self.judge_conversation(contestant, test, terms, conversation)?
            }
            None => {
                if let Some(passed) = self.pass_forked(contestant, test, terms, cancelled)? {
                    return Ok(passed);
                }
                let run = self.measure(contestant, test[0], cancelled)?;
                let mut result = TestResult::accepted(&run.outcome);
                match contestant.abnormal_end(&run.outcome) {
                    Some((verdict, reason)) => result.fail(verdict, reason),
                    None => self.judge_output(problem, test, terms, &run.stdout, &mut result)?,
                }
                (result, run)
            }
        };
        if result.verdict == Verdict::Ac {
            return Ok((result, run));
        }
        self.require_disk_space()?;
        let language = &contestant.executable.language;
        if result.verdict == Verdict::Wa
            && run.outcome.succeeded()
            && language.lost_a_thread(&run.outcome.stderr)
        {
            let died = (
                Verdict::Re,
                "a thread ended with an uncaught exception".into(),
            );
            let (verdict, reason) = contestant.exhaustion(&run.outcome).unwrap_or(died);
            result.fail(verdict, reason);
        }
        if matches!(result.verdict, Verdict::Re | Verdict::Mle) && !language.is_native() {
            self.self_test(language, contestant.limits)?;
        }
        if result.mismatch.is_none() && problem.interactor.is_none() {
            result.output = String::from_utf8_lossy(&run.stdout_start(KEPT_OUTPUT)?).into_owned();
        }
        result.stderr = both_ends(&contestant.executable.tidy(&run.outcome.stderr));
        Ok((result, run))
    }

    fn pass_forked(
        &self,
        contestant: &Contestant,
        test: [&Data; 2],
        terms: &Terms,
        cancelled: Cancelled,
    ) -> Result<Option<(TestResult, Execution)>> {
        let (problem, shortcut) = (contestant.problem, contestant.forked.as_ref());
        self.try_shortcut(shortcut, problem, test[0], cancelled, |run| {
            if !run.outcome.succeeded() {
                return Ok(None);
            }
            let mut result = TestResult::accepted(&run.outcome);
            self.judge_output(problem, test, terms, &run.stdout, &mut result)?;
            Ok((result.verdict == Verdict::Ac).then_some((result, run)))
        })
    }

    /// A run that ends just over the time limit is repeated with nothing else of ours running.
    /// Load can only slow a program down, so one within the limit needs no second look.
    fn measure(
        &self,
        contestant: &Contestant,
        input: &Data,
        cancelled: Cancelled,
    ) -> Result<Execution> {
        let (quick, language) = (contestant.quick.as_ref(), &contestant.executable.language);
        let unless_cramped = |run: Execution| {
            let stderr = &run.outcome.stderr;
            let has_ended = matches!(run.outcome.ending, Ending::Exited(code) if code == 0 || language.crashed(stderr));
            Ok((has_ended && !language.ran_out_of_memory(stderr)).then_some(run))
        };
        if let Some(run) =
            self.try_shortcut(quick, contestant.problem, input, cancelled, unless_cramped)?
        {
            return Ok(run);
        }
        let first = self.execute_solution(
            contestant.problem,
            &contestant.job,
            input,
            Company::Shared,
            cancelled,
        )?;
        let was_stopped = matches!(
            first.outcome.ending,
            Ending::Exceeded(Limit::Cpu | Limit::Idle)
        );
        if first.outcome.cpu <= contestant.limits.time || was_stopped {
            return Ok(first);
        }
        let mut job = contestant.job.clone();
        job.limits.cpu = contestant.limits.time;
        let second =
            self.execute_solution(contestant.problem, &job, input, Company::Alone, cancelled)?;
        Ok(if second.outcome.cpu <= contestant.limits.time {
            second
        } else {
            first
        })
    }

    /// Why the checker rejects `output`, if it does.
    pub fn rejection(
        &self,
        problem: &Problem,
        test: &Test,
        output: &[u8],
    ) -> Result<Option<String>> {
        let mut file = self.capture_file(output.len() as u64)?;
        file.write_all(output)?;
        let mut result = TestResult::fault(String::new());
        self.judge_output(
            problem,
            [&test.input, &test.answer],
            &test.terms,
            &Captured(file),
            &mut result,
        )?;
        Ok((result.verdict == Verdict::Wa).then_some(result.reason))
    }

    pub(super) fn judge_output(
        &self,
        problem: &Problem,
        test: [&Data; 2],
        terms: &Terms,
        output: &Captured,
        result: &mut TestResult,
    ) -> Result<()> {
        let [_, answer] = test;
        match &problem.checker {
            Checker::Compare(rule) => {
                let rule = terms.comparison.unwrap_or(*rule);
                if let Some(difference) =
                    compare::compare(answer.reader()?, output.reader()?, rule)?
                {
                    let (reason, mismatch) =
                        compare::describe(answer.reader()?, output.reader()?, difference, rule)?;
                    result.fail(Verdict::Wa, reason);
                    result.mismatch = Some(Box::new(mismatch));
                }
            }
            Checker::Program(checker) => self
                .check(problem, checker, test, terms, output)?
                .apply_to(result),
        }
        if let Some(name) = problem
            .files
            .output
            .as_ref()
            .filter(|_| result.verdict == Verdict::Wa)
            && output.length()? == 0
        {
            result.reason = format!(
                "nothing was written to {name}, which is where this problem wants the output"
            );
        }
        Ok(())
    }

    /// An interactor that rejects first is right, whatever the submission did once it was cut off.
    fn judge_conversation(
        &self,
        contestant: &Contestant,
        test: [&Data; 2],
        terms: &Terms,
        conversation: Conversation,
    ) -> Result<(TestResult, Execution)> {
        let Conversation {
            submission: run,
            ruling,
            interactor_ended_first,
            transcript,
        } = conversation;
        let mut result = TestResult::accepted(&run.outcome);
        match contestant
            .abnormal_end(&run.outcome)
            .filter(|_| !interactor_ended_first || ruling.verdict == Verdict::Ac)
        {
            Some((verdict, reason)) if run.outcome.ending == Ending::Exceeded(Limit::Idle) => {
                result.fail(
                    verdict,
                    format!("{reason}; does it flush its output after each query?"),
                );
            }
            Some((verdict, reason)) => result.fail(verdict, reason),
            None => ruling.apply_to(&mut result),
        }
        if result.verdict == Verdict::Ac
            && matches!(contestant.problem.checker, Checker::Program(_))
        {
            self.judge_output(contestant.problem, test, terms, &run.stdout, &mut result)?;
        }
        if result.verdict != Verdict::Ac {
            result.output = transcript;
        }
        Ok((result, run))
    }
}

impl Contestant<'_> {
    /// Gives a TLE for more CPU time than this, which must be below the limit.
    pub fn stop_after(&mut self, time: Option<Duration>) {
        self.job.limits.cpu = time.unwrap_or(self.full_time);
    }

    /// Text from the program chooses only between verdicts that all score nothing.
    fn abnormal_end(&self, outcome: &Outcome) -> Option<(Verdict, String)> {
        let stated = Limits {
            cpu: self.limits.time,
            memory: self.limits.memory,
            ..self.job.limits
        };
        let words = ending_in_words(outcome, &stated);
        Some(match outcome.ending {
            Ending::Exceeded(Limit::Cpu | Limit::Idle) => (Verdict::Tle, words),
            _ if outcome.cpu > stated.cpu => {
                let (used, limit) = (Time(outcome.cpu), Time(stated.cpu));
                (
                    Verdict::Tle,
                    format!("took {used} of CPU time, over the limit of {limit}"),
                )
            }
            _ if self.executable.succeeded(outcome) => return None,
            Ending::Exceeded(Limit::Memory) if outcome.stack > outcome.memory / 2 => {
                (Verdict::Mle, format!("{OUT_OF_STACK} ({words})"))
            }
            Ending::Exceeded(Limit::Memory) => (Verdict::Mle, words),
            Ending::Exceeded(Limit::Output | Limit::Scratch) => (Verdict::Ole, words),
            Ending::Signalled(libc::SIGSEGV) if self.cannot_be_loaded() => (
                Verdict::Mle,
                format!(
                    "its static arrays need far more than the memory limit of {}",
                    Size(stated.memory)
                ),
            ),
            Ending::Signalled(libc::SIGSEGV) if outcome.stack > self.stack() / 4 * 3 => {
                (Verdict::Re, OUT_OF_STACK.into())
            }
            _ => self.exhaustion(outcome).unwrap_or((Verdict::Re, words)),
        })
    }

    /// Where the runtime says that it ran out of stack or of memory.
    fn exhaustion(&self, outcome: &Outcome) -> Option<(Verdict, String)> {
        let language = &self.executable.language;
        if language.ran_out_of_stack(&outcome.stderr) {
            return Some((Verdict::Re, OUT_OF_STACK.into()));
        }
        let reason = format!(
            "asked for more than the memory limit of {}",
            Size(self.limits.memory)
        );
        language
            .ran_out_of_memory(&outcome.stderr)
            .then_some((Verdict::Mle, reason))
    }

    fn stack(&self) -> u64 {
        self.job.limits.stack.min(judge_sandbox::largest_stack())
    }

    /// Linux kills a program at its start when its static data exceeds all of the machine's memory.
    fn cannot_be_loaded(&self) -> bool {
        let reserved = self
            .executable
            .language
            .is_native()
            .then(|| static_size(&self.job.argv[0]));
        reserved
            .flatten()
            .zip(judge_sandbox::available_memory())
            .is_some_and(|(needs, has)| needs > has)
    }
}

/// The largest segment of a 64-bit little-endian ELF file.
fn static_size(program: &str) -> Option<u64> {
    use std::os::unix::fs::FileExt;
    let mut start = [0; 2048];
    std::fs::File::open(program)
        .ok()?
        .read_at(&mut start, 0)
        .ok()?;
    let word = |at: usize| Some(u64::from_le_bytes(*start.get(at..)?.first_chunk()?));
    let table = usize::from(u16::try_from(word(0x20)?).ok()?);
    let sizes = (0..usize::from(start[0x38])).filter_map(|segment| word(table + segment * 56 + 40));
    sizes
        .max()
        .filter(|_| start.starts_with(b"\x7fELF\x02\x01"))
}

pub fn ending_in_words(outcome: &Outcome, limits: &Limits) -> String {
    match outcome.ending {
        Ending::Exited(code) => format!("exited with code {code}"),
        Ending::Signalled(signal) => {
            let name = signal_hook::low_level::signal_name(signal)
                .map_or(format!("signal {signal}"), Into::into);
            let meaning = match signal {
                libc::SIGSEGV | libc::SIGBUS => "crashed on an invalid memory access",
                libc::SIGABRT => "aborted, as after a failed assertion or an uncaught exception",
                libc::SIGFPE => "crashed on a division by zero",
                libc::SIGILL | libc::SIGTRAP => {
                    "crashed on an illegal instruction, as when a function lacks its `return`"
                }
                _ => "was ended by a signal",
            };
            format!("{meaning} ({name})")
        }
        Ending::Exceeded(Limit::Cpu) => format!("ran past the time limit of {}", Time(limits.cpu)),
        Ending::Exceeded(Limit::Idle) => format!(
            "was idle: it slept or waited for {} while using {} of CPU time",
            Time(outcome.wall.saturating_sub(outcome.cpu)),
            Time(outcome.cpu)
        ),
        Ending::Exceeded(Limit::Memory) => {
            format!("went over the memory limit of {}", Size(limits.memory))
        }
        Ending::Exceeded(Limit::Output) => format!(
            "printed more than the output limit of {}",
            Size(limits.output)
        ),
        Ending::Exceeded(Limit::Scratch) => format!(
            "wrote more than {} of files, or too many",
            Size(SCRATCH_BYTES)
        ),
        Ending::Exceeded(Limit::Threads) => format!("had more than {MAX_THREADS} threads at once"),
    }
}

/// Java names the exception first and Python last, so both ends of a long report are kept.
pub fn both_ends(stderr: &str) -> String {
    if stderr.len() <= KEPT_STDERR {
        return stderr.to_owned();
    }
    let head = &stderr[..stderr.floor_char_boundary(KEPT_STDERR / 2)];
    let tail = &stderr[stderr.ceil_char_boundary(stderr.len() - KEPT_STDERR / 2)..];
    format!("{head}\n…\n{tail}")
}
