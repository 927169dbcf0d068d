//! The handout's `problem.toml`, and the programs that it names.

use judge_base::text::TomlFile;
use judge_base::{Error, Result};
use judge_engine::Test;
use judge_problem::{Bundle, Checker, Observed, Problem, Program, ProgramRole, SPEC_FILE};
use toml::{Table, Value};

use super::contents::Contents;
use super::mention::mentions;
use super::{Wishes, cases, visible};

/// The keys that are copied as they are. The teacher's comments never are.
const PUBLIC_KEYS: [&str; 10] = [
    "title",
    "source",
    "encoding",
    "call",
    "limits",
    "checker",
    "interactor",
    "files",
    "build",
    "rules",
];

/// The problem's spec as it is written, if it has one.
pub(super) fn read(problem: &Problem, bundle: Bundle) -> Result<Option<Table>> {
    let file = match &problem.folder {
        Some(folder) if folder.join(SPEC_FILE).is_file() => Some(TomlFile::read_in(
            &folder.join(SPEC_FILE),
            problem.encoding,
        )?),
        None if matches!(problem.reference, Some(Program::Builtin { .. })) => {
            let file = bundle.0.get_file(format!("{}/{SPEC_FILE}", problem.name));
            file.map(|file| TomlFile::new(SPEC_FILE, file.contents()))
        }
        _ => None,
    };
    file.map(|file| file.parse()).transpose()
}

/// The names of the files of a spec's `[unit]` suite.
pub(super) fn suite_files(written: &Table) -> Vec<String> {
    let listed = written
        .get("unit")
        .and_then(|unit| unit.get("files")?.as_array());
    let names = listed.into_iter().flatten().filter_map(Value::as_str);
    let plain = |name: &str| name.replace('\\', "/").trim_start_matches("./").to_owned();
    names.map(plain).collect()
}

/// The public part of a spec.
pub(super) struct SpecCopy<'a> {
    problem: &'a Problem,
    written: &'a Table,
    table: Table,
}

impl<'a> SpecCopy<'a> {
    pub(super) fn new(problem: &'a Problem, written: &'a Table, wishes: &Wishes) -> Result<Self> {
        let mut copy = Self {
            problem,
            written,
            table: Table::new(),
        };
        copy.set("format", 1);
        for key in PUBLIC_KEYS {
            copy.keep(key);
        }
        if let Some(encoding) = problem
            .encoding
            .filter(|_| !written.contains_key("encoding"))
        {
            copy.set("encoding", encoding.name());
        }
        // A description lets anyone make tests, so it goes out only where a call needs it.
        if let Some(calls) = problem
            .calls
            .as_ref()
            .filter(|_| written.contains_key("call"))
        {
            copy.keep("input");
            if calls.all[0].observed != Observed::Value {
                copy.set("observe", cases::observe(&calls.all[0].observed));
            }
        }
        copy.set("points", problem.max_score());
        copy.add_languages(wishes.languages)?;
        Ok(copy)
    }

    pub(super) fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.table.insert(key.to_owned(), value.into());
    }

    fn keep(&mut self, key: &str) {
        if let Some(value) = self.written.get(key) {
            self.set(key, value.clone());
        }
    }

    /// Those that both the problem and the assignment allow.
    fn add_languages(&mut self, of_assignment: Option<&[String]>) -> Result<()> {
        let Some(ids) = self.problem.languages.as_deref().or(of_assignment) else {
            return Ok(());
        };
        let mut ids = ids.to_vec();
        ids.retain(|id| of_assignment.is_none_or(|allowed| allowed.contains(id)));
        if ids.is_empty() {
            let name = &self.problem.name;
            return Err(Error::usage(format!(
                "the assignment allows no language that {name} takes"
            ))
            .help("correct `languages` in one of them"));
        }
        self.set("languages", ids);
        Ok(())
    }

    /// Adds the drivers, the checker and the interactor, without which no solution could be judged.
    pub(super) fn add_programs(
        &mut self,
        contents: &mut Contents,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let problem = self.problem;
        for (language, files) in &problem.drivers {
            for file in files {
                contents.add(&format!("include/{language}/{}", file.name), &*file.text)?;
            }
        }
        let checker = match &problem.checker {
            Checker::Program(checker) => Some(checker),
            Checker::Compare(_) => None,
        };
        let programs = [
            (ProgramRole::Checker, checker),
            (ProgramRole::Interactor, problem.interactor.as_ref()),
        ];
        for (role, program) in programs {
            let Some(Program::Source(source)) = program.map(|one| &one.program) else {
                continue;
            };
            for file in &source.files {
                contents.add(&format!("{role}/{}", file.name), &*file.text)?;
            }
            let is_shared = |name: &str| problem.data.iter().any(|file| file.name == name);
            for file in source.data.iter().filter(|file| !is_shared(&file.name)) {
                contents.add(&format!("{role}/{}", file.name), &*file.bytes)?;
            }
            if let Some(Value::Table(table)) = self.table.get_mut(&role.to_string()) {
                let is_folder = (problem
                    .folder
                    .iter()
                    .zip(table.get("program").and_then(Value::as_str)))
                .any(|(folder, name)| folder.join(name).is_dir());
                let entry = if is_folder { "" } else { &source.entry().name };
                table.insert("program".into(), format!("{role}/{entry}").into());
            }
            warnings.push(format!(
                "students can read its {role}; see that {role}/ gives no solution away"
            ));
        }
        Ok(())
    }

    /// Adds the visible cases, and counts them. One that cannot be written leaves `tests` too.
    pub(super) fn add_cases(
        &mut self,
        tests: &mut Vec<Test>,
        warnings: &mut Vec<String>,
    ) -> Result<usize> {
        let written = self.written.get("case").and_then(Value::as_array);
        let written = written.into_iter().flatten().filter_map(Value::as_table);
        let mut tables = Vec::new();
        for (case, table) in self.problem.cases.iter().zip(written) {
            let is_own = |test: &Test| test.named.is_some() && test.name == case.name;
            let Some(place) = tests.iter().position(is_own) else {
                continue;
            };
            match cases::stated_in_full(table, &tests[place].case)? {
                Some(mut table) => {
                    table.insert(
                        "points".into(),
                        self.problem.groups[case.group].points.into(),
                    );
                    tables.push(table);
                }
                None => {
                    tests.remove(place);
                    warnings.push(format!(
                        "the case `{}` is left out, as what it must print or write is not UTF-8 text",
                        case.name
                    ));
                }
            }
        }
        let number = tables.len();
        if number > 0 {
            self.table.remove("points");
            self.set("case", tables);
        }
        Ok(number)
    }

    /// Adds those files of the suite that are among `handed_out`, and names them.
    pub(super) fn add_suite(&mut self, handed_out: &[String]) -> Vec<String> {
        let mut files = suite_files(self.written);
        files.retain(|name| handed_out.contains(name));
        if let (Some(Value::Table(unit)), [_, ..]) = (self.written.get("unit"), &files[..]) {
            let mut unit = unit.clone();
            unit.insert("files".into(), files.clone().into());
            if let Some((key, names)) = self.subjects(&files) {
                unit.entry(key).or_insert(names.into());
            }
            self.set("unit", unit);
        }
        files
    }

    /// The key and the names for what students write, as the reference shows it for these `files`.
    fn subjects(&self, files: &[String]) -> Option<(&'static str, Vec<String>)> {
        let suite = self.problem.unit.as_ref()?;
        let (key, mut names) = if suite.is_java() {
            ("classes", suite.subjects.clone())
        } else {
            let reference = self.problem.reference_solution()?;
            let own = reference.files.iter().filter(|file| !file.is_driver);
            let modules = own.filter_map(|file| file.path.file_stem()?.to_str());
            let used = modules.filter(|module| suite.uses(module));
            ("modules", used.map(str::to_owned).collect())
        };
        let visible = suite.files.iter().filter(|file| files.contains(&file.name));
        names.retain(|name| visible.clone().any(|file| mentions(&file.text, name)));
        (!names.is_empty()).then_some((key, names))
    }

    /// The text of the file.
    pub(super) fn finish(mut self, warnings: &mut Vec<String>) -> String {
        let problem = self.problem;
        let is_described = self.table.contains_key("input") || problem.folder.is_none();
        if is_described && problem.seed.is_empty() && visible::generates(problem) {
            warnings.push(
                "students can generate its hidden tests, as no `seed` is set; add one to the assignment".into(),
            );
        }
        let mut handout = Table::new();
        if let Some(calls) = &problem.calls {
            let cases = self.table.get("case").and_then(Value::as_array);
            let keys = cases
                .into_iter()
                .flatten()
                .filter_map(|case| case.get("call"));
            let keys = keys.chain(self.table.get("call"));
            let text = keys.flat_map(cases::strings).collect::<Vec<_>>().join(" ");
            let names = calls.required.iter().filter(|name| mentions(&text, name));
            handout.insert("defines".into(), names.cloned().collect::<Vec<_>>().into());
            if calls.has_several_languages {
                handout.insert("several_languages".into(), true.into());
            }
        }
        self.set("handout", handout);
        self.table.to_string()
    }
}
