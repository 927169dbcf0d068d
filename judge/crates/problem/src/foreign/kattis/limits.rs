//! The limits in `problem.yaml`, and those of DOMjudge.

use std::time::Duration;

use judge_base::Result;
use judge_base::units::{KIB, Size};

use super::super::{mebibytes, seconds};
use super::{KattisPackage, YAML};
use crate::Problem;
use crate::guarantee::Guarantee;
use crate::package::Derivation;

const INI: &str = "domjudge-problem.ini";
/// With those that BAPCtools adds.
const KEYS: [&str; 16] = [
    "time_limit",
    "time_multiplier",
    "time_multipliers",
    "time_safety_margin",
    "time_resolution",
    "memory",
    "output",
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
    "generator_time",
    "visualizer_time",
];

impl KattisPackage<'_> {
    pub(super) fn add_limits(&self, problem: &mut Problem) -> Result<()> {
        let limits = self.config.table("limits");
        if self
            .config
            .get("limits")
            .is_some_and(|limits| !limits.is_object())
        {
            return Err(self
                .root
                .wrong(YAML, "`limits` must be a mapping, such as {memory: 256}"));
        }
        problem.warnings.extend(limits.unknown_keys(&KEYS));
        problem.limits.memory = self.size("memory", Some(2048.0))?;
        problem.limits.output = self.size("output", Some(8.0))?;
        // It is in KiB.
        let code = self.size("code", None)?.0 / KIB;
        problem.package.code_limit = (code > 0).then_some(Size(code));
        problem.package.compiler_guarantee = self.guarantee("compilation")?;
        problem.limits.checker_guarantee = self.guarantee("validation")?;
        self.add_time_limit(problem)
    }

    /// A limit in MiB. One that is not stated and has no default is 0.
    fn size(&self, key: &str, default: Option<f64>) -> Result<Size> {
        let stated = self.config.table("limits").number(key)?.or(default);
        (stated.map_or(Ok(Size(0)), mebibytes))
            .map_err(|reason| self.root.wrong(YAML, format!("`{key}`: {reason}")))
    }

    fn guarantee(&self, stage: &str) -> Result<Guarantee> {
        let key = format!("{stage}_time");
        let time = self
            .config
            .table("limits")
            .number(&key)?
            .map(seconds)
            .transpose();
        let time = time.map_err(|reason| self.root.wrong(YAML, format!("`{key}`: {reason}")))?;
        Ok(Guarantee {
            time: time.map_or(Duration::ZERO, |time| time.0),
            memory: self.size(&format!("{stage}_memory"), None)?.0,
            output: self.size(&format!("{stage}_output"), None)?.0,
        })
    }

    fn add_time_limit(&self, problem: &mut Problem) -> Result<()> {
        let wrong = |reason| self.root.wrong(YAML, reason);
        let limits = self.config.table("limits");
        if let Some(time) = limits
            .number("time_limit")?
            .map_or_else(|| self.time_limit_of_domjudge(), |time| Ok(Some(time)))?
        {
            problem.limits.time = seconds(time).map_err(wrong)?;
            return Ok(());
        }
        let factor = if self.is_legacy {
            limits.number("time_multiplier")?.unwrap_or(5.0)
        } else {
            limits
                .table("time_multipliers")
                .number("ac_to_time_limit")?
                .unwrap_or(2.0)
        };
        let resolution = limits.number("time_resolution")?.unwrap_or(1.0);
        if !(1.0..=1000.0).contains(&factor) || !(0.001..=1000.0).contains(&resolution) {
            return Err(wrong(
                "a time multiplier is below 1, or `time_resolution` is not a usable time".into(),
            ));
        }
        // Until it is derived, and for `stress`.
        problem.limits.time = seconds(10.0).map_err(wrong)?;
        problem.package.derivation = Some(Derivation {
            factor,
            resolution,
            timed: Vec::new(),
        });
        Ok(())
    }

    /// A value in DOMjudge's own file, unless it is empty.
    fn in_ini(&self, key: &str) -> Result<Option<String>> {
        let text = self
            .root
            .text(INI)?
            .map(|file| file.text)
            .unwrap_or_default();
        let mut pairs = text.lines().filter_map(|line| line.split_once('='));
        let value = pairs
            .rfind(|(own, _)| own.trim() == key)
            .map(|(_, value)| unquoted(value));
        Ok(value.filter(|value| !value.is_empty()).map(Into::into))
    }

    /// Refuses a checker or an interactor that only a DOMjudge server has.
    pub(super) fn require_no_server_programs(&self) -> Result<()> {
        for key in ["special_compare", "special_run"] {
            if self
                .in_ini(key)?
                .is_some_and(|name| !["compare", "run"].contains(&&*name))
            {
                return Err(self.root.unsupported(INI, format!("`{key}`")));
            }
        }
        Ok(())
    }

    fn time_limit_of_domjudge(&self) -> Result<Option<f64>> {
        let stated = match self.in_ini("timelimit")? {
            Some(value) => Some((INI, value)),
            None => (self.root.text(".timelimit")?).map(|file| (".timelimit", file.text)),
        };
        let parse = |(file, text): (&str, String)| {
            (unquoted(&text).parse()).map_err(|_| {
                self.root
                    .wrong(file, "the time limit is not a number of seconds")
            })
        };
        stated.map(parse).transpose()
    }
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}
