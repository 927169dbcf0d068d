//! Tries one input: is it valid, what does the reference say, and does the submission agree.

use std::sync::Mutex;
use std::time::Duration;

use judge_base::text::clip;
use judge_base::units::MIB;
use judge_base::{Error, FailureCause, Result, Verdict};
use judge_engine::cache::Data;
use judge_engine::{
    Answer, Diagnosis, Engine, Flavor, NEVER, ProblemPrograms, Reference, Selection, StopWhen,
    TestCase, TestResult, TestRun, TestRunner, lock, read_all,
};
use judge_input::{Description, Input, tidy_sample};
use judge_problem::{Checker, Problem, RunLimits};

use super::cap::Extent;
use super::{StressSearch, known};

const KEPT_OUTPUT: u64 = MIB;

pub(super) struct InputTester<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    pub stress: &'a StressSearch<'a>,
    runner: TestRunner<'a>,
    /// The same program, for inputs that are new.
    warm_runner: TestRunner<'a>,
    reference: Option<Reference<'a>>,
    /// Whether the checker judges outputs in place of a reference.
    has_lone_checker: bool,
    /// What the reference has time for.
    cap: Mutex<Extent>,
}

pub(super) enum Tried {
    /// With the validator's complaint.
    Invalid(String),
    /// With the reference's failure.
    Rejected(Error),
    ReferenceTooSlow,
    /// With the reference's answer, or else the solution's own output.
    Passed(Data),
    Failed(Box<FailingRun>),
}

#[derive(Clone)]
pub(super) struct FailingRun {
    pub case: TestCase,
    pub output: String,
    pub result: TestResult,
    /// What a sanitizer saw.
    pub diagnosis: Option<Diagnosis>,
}

impl FailingRun {
    fn new(case: TestCase, run: TestRun) -> Result<Box<Self>> {
        Ok(Box::new(Self {
            case,
            output: run.execution.stdout_start(KEPT_OUTPUT)?,
            result: run.result,
            diagnosis: run.diagnosis,
        }))
    }

    /// A run that ended well, but whose output was then found wrong.
    fn of_wrong_output(case: TestCase, mut run: TestRun, reason: String) -> Result<Box<Self>> {
        run.result.verdict = Verdict::Wa;
        run.result.cause = Some(FailureCause::WrongOutput);
        run.result.reason = reason;
        Self::new(case, run)
    }

    /// Shrinking must not slide from one bug to another. One endless loop may meet any limit.
    pub(super) fn fails_like(&self, other: &Self) -> bool {
        let place = |found: &Self| {
            found
                .diagnosis
                .as_ref()
                .map(|diagnosis| diagnosis.place.clone())
        };
        if self.is_over_a_limit() {
            return other.is_over_a_limit();
        }
        self.result.verdict == other.result.verdict
            && (self.result.verdict != Verdict::Re || self.result.ending == other.result.ending)
            && place(self) == place(other)
    }

    /// Its input, parsed. A generator's blanks may be untidy.
    pub(super) fn read_by(&self, description: &Description) -> Result<Option<Input>> {
        let text = self.case.input.bytes()?;
        let tidied = |_| description.read(&tidy_sample(&text));
        Ok(description.read(&text).or_else(tidied).ok())
    }

    pub(super) fn is_over_a_limit(&self) -> bool {
        matches!(
            self.result.verdict,
            Verdict::Tle | Verdict::Mle | Verdict::Ole
        )
    }
}

impl<'a> InputTester<'a> {
    /// Builds the reference, if there is one, to compare the runner's solution with.
    pub(super) fn new(
        engine: &'a Engine,
        stress: &'a StressSearch<'a>,
        runner: TestRunner<'a>,
    ) -> Result<Self> {
        let problem = stress.problem;
        let reference = || Ok(engine.programs(problem).reference()?.with_warm_start());
        let mut tester = Self {
            engine,
            problem,
            stress,
            reference: problem.can_answer().then(reference).transpose()?,
            warm_runner: runner.with_warm_start(),
            runner,
            has_lone_checker: false,
            cap: Mutex::new(Extent::UNLIMITED),
        };
        tester.has_lone_checker = tester.reference.is_none()
            && matches!(problem.checker, Checker::Program(_))
            && tester.checker_accepts_a_stored_answer()?;
        Ok(tester)
    }

    fn programs(&self) -> ProblemPrograms<'a> {
        self.engine.programs(self.problem)
    }

    pub(super) fn limits(&self) -> RunLimits {
        (self.problem.limits).for_language(&self.stress.solution.language)
    }

    pub(super) fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    /// Whether a wrong output to a new input would be noticed.
    pub(super) fn judges_outputs(&self) -> bool {
        self.has_reference() || self.has_lone_checker
    }

    pub(super) fn cap(&self) -> Extent {
        *lock(&self.cap)
    }

    /// Whether the reference is expected to have time for an input.
    pub(super) fn is_within_cap(&self, input: &Data) -> Result<bool> {
        let cap = self.cap();
        Ok(cap == Extent::UNLIMITED || cap.admits(Extent::of(&input.bytes()?)))
    }

    /// Tries an input that meets the description. The reference gets `timeout` of CPU time.
    pub(super) fn try_input(
        &self,
        input: &Data,
        timeout: Duration,
        stop_when: StopWhen,
    ) -> Result<Tried> {
        self.if_valid(input, || match &self.reference {
            Some(reference) => self.compare(reference, input, timeout, stop_when),
            None => self.try_case(&self.warm_runner, TestCase::unchecked(input), stop_when),
        })
    }

    /// Tries an input without asking the reference.
    pub(super) fn try_unanswered(&self, input: &Data, stop_when: StopWhen) -> Result<Tried> {
        self.if_valid(input, || {
            self.try_case(&self.warm_runner, TestCase::unchecked(input), stop_when)
        })
    }

    /// Tries a case as it is, in a normal run.
    pub(super) fn try_known(&self, case: &TestCase, stop_when: StopWhen) -> Result<Tried> {
        self.try_case(&self.runner, case.clone(), stop_when)
    }

    /// Like [`Self::try_input`], but a wrong output is not confirmed by normal runs, which may
    /// take twenty times as long. Most of a shrinker's time would go on those.
    pub(super) fn try_hastily(&self, input: &Data, timeout: Duration) -> Result<Tried> {
        let answer = match self.provisional_answer(input, timeout, NEVER)? {
            Some(Answer::Given(answer)) => answer,
            Some(Answer::TooSlow) => return self.too_slow(input),
            None => return self.try_input(input, timeout, NEVER),
        };
        self.if_valid(input, || {
            let case = TestCase::new(input.clone(), answer.into());
            let unchecked = TestCase {
                is_checked: false,
                ..case.clone()
            };
            let run = self.warm_runner.run_test(&unchecked, NEVER)?;
            if run.result.verdict != Verdict::Ac {
                return FailingRun::new(case, run).map(Tried::Failed);
            }
            let output = read_all(run.execution.stdout()?)?;
            match self.programs().check_output(&case, &output)? {
                Some(reason) => FailingRun::of_wrong_output(case, run, reason).map(Tried::Failed),
                None => Ok(Tried::Passed(case.answer)),
            }
        })
    }

    /// Runs the solution on a valid input for at most `time`, whatever it prints.
    pub(super) fn run_briefly(&self, input: &Data, time: Duration) -> Result<Box<FailingRun>> {
        let mut runner = TestRunner::build(self.programs(), self.stress.solution, Flavor::Contest)?
            .map_err(Error::fault)?;
        runner.stop_after(Some(time));
        let case = TestCase::unchecked(input);
        let run = runner.run_test(&case, NEVER)?;
        FailingRun::new(case, run)
    }

    /// Gives a failure that was found without the reference its answer. It stays without one if
    /// there is no time for that, and is no failure if its input proves illegal.
    pub(super) fn answer_failure(
        &self,
        mut found: Box<FailingRun>,
        timeout: Duration,
    ) -> Result<Tried> {
        let input = found.case.input.clone();
        self.if_valid(&input, || {
            let (Some(reference), true) = (&self.reference, self.is_within_cap(&input)?) else {
                return Ok(Tried::Failed(found));
            };
            let answer = match self.provisional_answer(&input, timeout, NEVER)? {
                Some(Answer::Given(answer)) => Ok(answer),
                Some(Answer::TooSlow) => Err(self.too_slow(&input)?),
                None => self.answer(reference, &input, timeout, NEVER)?,
            };
            match answer {
                Ok(answer) => found.case = TestCase::new(input.clone(), answer.into()),
                Err(Tried::ReferenceTooSlow) => {}
                Err(rejected) => return Ok(rejected),
            }
            Ok(Tried::Failed(found))
        })
    }

    /// Asks the validators before `attempt`, and shows the input with any fault.
    ///
    /// Nearly all inputs come from the description, and reading one takes half as long as making it.
    /// So only those that do not pass are held to the description.
    fn if_valid(&self, input: &Data, attempt: impl FnOnce() -> Result<Tried>) -> Result<Tried> {
        let tried = match self.programs().validate_by_programs(input) {
            Ok(Some(complaint)) => Ok(Tried::Invalid(complaint.to_string())),
            Ok(None) => attempt(),
            Err(error) => Err(error),
        };
        if !matches!(tried, Ok(Tried::Passed(_)) | Err(Error::Cancelled))
            && let Some(complaint) = self.programs().validate_by_description(input)?
        {
            return Ok(Tried::Invalid(complaint.to_string()));
        }
        match tried {
            Err(Error::Fault(mut fault)) => {
                fault.message += &format!("\nThe input was:\n{}", excerpt(&input.start(1024)?));
                Err(Error::Fault(fault))
            }
            other => other,
        }
    }

    fn too_slow(&self, input: &Data) -> Result<Tried> {
        lock(&self.cap).stay_below(Extent::of(&input.bytes()?));
        Ok(Tried::ReferenceTooSlow)
    }

    fn provisional_answer(
        &self,
        input: &Data,
        timeout: Duration,
        stop_when: StopWhen,
    ) -> Result<Option<Answer>> {
        let known = self.stress.known_answers;
        if let Some(known) = known.and_then(|known| known.get(input)) {
            return Ok(Some(Answer::Given(known.answer)));
        }
        let Some(reference) = &self.reference else {
            return Ok(None);
        };
        let answer = reference.provisional_answer(input, timeout, stop_when)?;
        if let Some((known, Answer::Given(answer))) = known.zip(answer.as_ref()) {
            known.keep(input, answer, false);
        }
        Ok(answer)
    }

    /// The answer from a normal run. The inner error says why there is none.
    fn answer(
        &self,
        reference: &Reference,
        input: &Data,
        timeout: Duration,
        stop_when: StopWhen,
    ) -> Result<Result<Vec<u8>, Tried>> {
        match reference.answer_within(input, timeout, stop_when) {
            Ok(Answer::Given(answer)) => {
                if let Some(known) = self.stress.known_answers {
                    known.keep(input, &answer, true);
                }
                Ok(Ok(answer))
            }
            Ok(Answer::TooSlow) => self.too_slow(input).map(Err),
            Err(fault @ Error::Fault(_)) if self.stress.purpose.doubts_legality() => {
                Ok(Err(Tried::Rejected(fault)))
            }
            Err(error) => Err(error),
        }
    }

    fn compare(
        &self,
        reference: &Reference,
        input: &Data,
        timeout: Duration,
        stop_when: StopWhen,
    ) -> Result<Tried> {
        let run = |answer: Vec<u8>| {
            let case = TestCase::new(input.clone(), answer.into());
            self.try_case(&self.warm_runner, case, stop_when)
        };
        let known = self.stress.known_answers.and_then(|known| known.get(input));
        if let Some(known) = known.filter(|known| known.is_confirmed) {
            return run(known.answer);
        }
        let provisional = match self.provisional_answer(input, timeout, stop_when)? {
            Some(Answer::Given(answer)) => Some(answer),
            Some(Answer::TooSlow) => return self.too_slow(input),
            None => None,
        };
        let suspected = match provisional.map(run) {
            Some(Ok(Tried::Failed(found))) => Some(found),
            Some(Ok(passed)) => return Ok(passed),
            Some(Err(_)) | None => None,
        };
        let answer = self.answer(reference, input, timeout, stop_when)?;
        match (answer, suspected) {
            (Err(unanswered), _) => Ok(unanswered),
            (Ok(answer), Some(found)) if found.case.answer.bytes()? == answer => {
                Ok(Tried::Failed(found))
            }
            (Ok(answer), _) => run(answer),
        }
    }

    fn try_case(&self, runner: &TestRunner, case: TestCase, stop_when: StopWhen) -> Result<Tried> {
        let run = match runner.run_test(&case, stop_when) {
            Err(fault @ Error::Fault(_)) if self.problem.interactor.is_none() => {
                // The checker may have failed on the output, which a fault does not hold.
                return Err(
                    match runner.run_test(&TestCase::unchecked(&case.input), NEVER) {
                        Ok(run) => with_output(fault, &read_all(run.execution.stdout()?)?),
                        Err(_) => fault,
                    },
                );
            }
            run => run?,
        };
        if run.result.verdict != Verdict::Ac {
            return FailingRun::new(case, run).map(Tried::Failed);
        }
        if case.is_checked {
            return Ok(Tried::Passed(case.answer));
        }
        let output = read_all(run.execution.stdout()?)?;
        if self.has_lone_checker
            && let Some(reason) = self.check_alone(&case.input, &output)?
        {
            return FailingRun::of_wrong_output(case, run, reason).map(Tried::Failed);
        }
        Ok(Tried::Passed(output.into()))
    }

    /// Why the checker rejects an output when there is no answer. A checker that reads the answer
    /// rejects everything beside an empty one, so it is also offered the output itself.
    fn check_alone(&self, input: &Data, output: &[u8]) -> Result<Option<String>> {
        let check = |answer: Data| {
            let case = TestCase::new(input.clone(), answer);
            self.programs().check_output(&case, output)
        };
        let first = check(Data::empty());
        if matches!(first, Ok(None)) {
            return first;
        }
        match check(output.to_vec().into()) {
            Err(Error::Fault(_)) => first.map_err(|fault| with_output(fault, output)),
            second => second,
        }
    }

    /// A checker that wants more of an answer than an output holds cannot judge alone.
    fn checker_accepts_a_stored_answer(&self) -> Result<bool> {
        let tests = known::stored_tests(self.engine, self.problem, Selection::All)?;
        let Some(test) = tests.first() else {
            return Ok(true);
        };
        match self.check_alone(&test.case.input, &test.case.answer.bytes()?) {
            Err(Error::Fault(_)) => Ok(false),
            complaint => Ok(complaint?.is_none()),
        }
    }
}

fn with_output(error: Error, output: &[u8]) -> Error {
    let Error::Fault(mut fault) = error else {
        return error;
    };
    fault.message += &match output.trim_ascii() {
        [] => "\nThe submission printed nothing.".to_owned(),
        _ => format!("\nThe submission printed:\n{}", excerpt(output)),
    };
    Error::Fault(fault)
}

pub(super) fn excerpt(text: &[u8]) -> String {
    clip(&String::from_utf8_lossy(text), 12, 100)
}
