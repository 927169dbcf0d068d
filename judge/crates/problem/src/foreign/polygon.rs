//! Polygon packages: full ones hold every test, and standard ones the commands that make them.

use std::sync::Arc;

use judge_base::Result;
use judge_base::Verdict::{Mle, Ole, Re, Tle, Wa};
use judge_base::units::Size;
use roxmltree::{Document, Node};

use super::{PackageFolder, headers, seconds};
use crate::language::{Source, SourceFile};
use crate::package::{ExpectedVerdicts, PackageSolution, Rule, Validator};
use crate::{
    CheckOverrides, Checker, CheckerProgram, Convention, Group, NamedFiles, Problem, Program,
    Scoring, StoredFile, StoredTest,
};

const XML: &str = "problem.xml";

struct PolygonPackage<'a> {
    root: &'a PackageFolder<'a>,
    top: Node<'a, 'a>,
    library: Vec<SourceFile>,
}

pub(crate) fn load(root: &PackageFolder, problem: &mut Problem) -> Result<()> {
    let text = root.text(XML)?.map(|file| file.text).unwrap_or_default();
    let document = Document::parse(&text).map_err(|error| root.wrong(XML, error))?;
    let package = PolygonPackage {
        root,
        top: document.root_element(),
        library: headers(&root.entries("files")?, root.options)?,
    };
    let testset = all(package.top, "judging/testset")
        .into_iter()
        .find(|testset| testset.attribute("name") == Some("tests"));
    let testset = testset.ok_or_else(|| root.wrong(XML, "it has no testset called `tests`"))?;
    package.describe(testset, problem)?;
    package.add_programs(problem)?;
    package.add_solutions(problem)?;
    package.add_tests(testset, problem)?;
    package.add_groups(testset, problem)
}

/// The elements at a path of tag names.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(tag))
            .collect()
    })
}

fn text<'a>(node: Node<'a, 'a>, path: &str) -> Option<&'a str> {
    all(node, path).first()?.text().map(str::trim)
}

impl PolygonPackage<'_> {
    fn number(&self, what: &str, text: Option<&str>) -> Result<f64> {
        let number = text
            .and_then(|text| text.parse::<f64>().ok())
            .filter(|number| (0.0..1e15).contains(number));
        number.ok_or_else(|| {
            self.root
                .wrong(XML, format!("`{what}` is missing or is not a number"))
        })
    }

    fn points(&self, node: Node) -> Result<f64> {
        self.number("points", node.attribute("points").or(Some("0")))
    }

    fn describe(&self, testset: Node, problem: &mut Problem) -> Result<()> {
        let wrong = |reason| self.root.wrong(XML, reason);
        problem.name = self
            .top
            .attribute("short-name")
            .map_or(problem.name.clone(), Into::into);
        let names = all(self.top, "names/name");
        let name = names
            .iter()
            .find(|name| name.attribute("language") == Some("english"))
            .or(names.first());
        problem.title = name
            .and_then(|name| name.attribute("value"))
            .unwrap_or(&problem.name)
            .to_owned();
        problem.limits.time =
            seconds(self.number("time-limit", text(testset, "time-limit"))? / 1e3)
                .map_err(wrong)?;
        let bytes = self.number("memory-limit", text(testset, "memory-limit"))?;
        problem.limits.memory = format!("{bytes}B").parse::<Size>().map_err(wrong)?;
        let judging = all(self.top, "judging")[0];
        if judging
            .attribute("run-count")
            .is_some_and(|count| count != "1")
        {
            return Err(self
                .root
                .unsupported(XML, "`run-count` (running a solution twice)"));
        }
        let file = |key| {
            judging
                .attribute(key)
                .filter(|name| !matches!(*name, "" | "stdin" | "stdout"))
                .map(Into::into)
        };
        problem.files = NamedFiles {
            input: file("input-file"),
            output: file("output-file"),
        };
        problem.files.check().map_err(wrong)?;
        let is_grader = |file: &Node| {
            all(*file, "assets/asset")
                .iter()
                .any(|asset| asset.attribute("name") == Some("solution"))
        };
        if all(self.top, "files/resources/file").iter().any(is_grader) {
            return Err(self
                .root
                .unsupported(XML, "a resource that is compiled with solutions"));
        }
        Ok(())
    }

    fn source(&self, owner: Node) -> Result<Arc<Source>> {
        let source = all(owner, "source")
            .first()
            .copied()
            .ok_or_else(|| self.root.wrong(XML, "a program has no <source>"))?;
        let (path, kind) = (
            source.attribute("path").unwrap_or_default(),
            source.attribute("type").unwrap_or_default(),
        );
        if ["python.2", "python.pypy2"]
            .iter()
            .any(|old| kind.starts_with(old))
        {
            return Err(self.root.unsupported(path, "Python 2"));
        }
        self.root.source(path, &self.library)
    }

    fn add_programs(&self, problem: &mut Problem) -> Result<()> {
        let program = |node| {
            Ok::<_, judge_base::Error>(CheckerProgram::new(
                Program::Source(self.source(node)?),
                Convention::Testlib,
            ))
        };
        let checker = all(self.top, "assets/checker").first().copied();
        problem.checker = Checker::Program(program(
            checker.ok_or_else(|| self.root.wrong(XML, "it names no checker"))?,
        )?);
        problem.interactor = all(self.top, "assets/interactor")
            .first()
            .copied()
            .map(program)
            .transpose()?;
        for validator in all(self.top, "assets/validators/validator") {
            match self.source(validator) {
                Ok(source) => problem
                    .package
                    .validators
                    .push(Validator { source, valid: 0 }),
                Err(error) => problem
                    .package
                    .remarks
                    .push(format!("a validator is not run: {error}")),
            }
        }
        Ok(())
    }

    fn add_solutions(&self, problem: &mut Problem) -> Result<()> {
        for solution in all(self.top, "assets/solutions/solution") {
            let tag = solution.attribute("tag").unwrap_or_default();
            let rule = match tag {
                "main" | "accepted" => Rule::new(&[], &[]),
                "wrong-answer" | "presentation-error" => Rule::new(&[Wa, Ole], &[]),
                "time-limit-exceeded" => Rule::new(&[Tle], &[]),
                "memory-limit-exceeded" => Rule::new(&[Mle], &[]),
                "time-limit-exceeded-or-accepted" => Rule::new(&[], &[Tle]),
                "time-limit-exceeded-or-memory-limit-exceeded" => Rule::new(&[Tle, Mle], &[]),
                "rejected" => Rule::new(&[Wa, Tle, Mle, Ole, Re], &[]),
                _ => {
                    problem
                        .package
                        .remarks
                        .push(format!("a solution with the tag `{tag}` is not run"));
                    continue;
                }
            };
            let source = self.source(solution);
            if tag == "main" {
                problem.reference = source.clone().ok().map(Program::Source);
            }
            let path = all(solution, "source")
                .first()
                .and_then(|source| source.attribute("path"))
                .unwrap_or_default();
            problem.package.solutions.push(PackageSolution {
                path: self.root.folder.join(path),
                source: source.map_err(|error| error.to_string()),
                expected: Arc::new(ExpectedVerdicts::of(tag, rule)),
            });
        }
        Ok(())
    }

    fn add_tests(&self, testset: Node, problem: &mut Problem) -> Result<()> {
        for (number, test) in (1..).zip(all(testset, "tests/test")) {
            let path = |key| {
                let path = text(testset, key).and_then(|pattern| numbered(pattern, number));
                path.ok_or_else(|| {
                    self.root
                        .wrong(XML, format!("`{key}` is not a pattern such as tests/%02d"))
                })
            };
            let input_path = path("input-path-pattern")?;
            let input = match (self.root.file(&input_path)?, test.attribute("cmd")) {
                (Some(file), _) => file,
                (None, Some(_)) if test.has_attribute("from-file") => {
                    return Err(self
                        .root
                        .unsupported(XML, "a generator that writes several tests")
                        .help("use the full package"));
                }
                (None, Some(command)) => self.generated(command)?,
                (None, None) => StoredFile::Disk(self.root.required(&input_path)?),
            };
            let mut stored = StoredTest::new(
                format!("{number:02}"),
                input,
                self.root.file(&path("answer-path-pattern")?)?,
            );
            stored.is_sample = test.attribute("sample") == Some("true");
            let group = test.attribute("group").map(|group| ["--group", group]);
            let validator_arguments = ["--testset", "tests"]
                .into_iter()
                .chain(group.into_iter().flatten())
                .map(Into::into)
                .collect();
            let full_score = Some(self.points(test)?).filter(|points| *points > 0.0);
            stored.checking = Arc::new(CheckOverrides {
                validator_arguments,
                full_score,
                ..CheckOverrides::default()
            });
            problem.stored.push(stored);
        }
        Ok(())
    }

    fn generated(&self, command: &str) -> Result<StoredFile> {
        let words = shlex::split(command).unwrap_or_default();
        let is_named = |executable: &Node| {
            let path = all(*executable, "source")
                .first()
                .and_then(|source| source.attribute("path"))
                .unwrap_or_default();
            std::path::Path::new(path)
                .file_stem()
                .is_some_and(|stem| words.first().is_some_and(|name| stem == name.as_str()))
        };
        let executable = all(self.top, "files/executables/executable")
            .into_iter()
            .find(is_named);
        let executable = executable.ok_or_else(|| {
            self.root
                .wrong(XML, format!("no generator is there for `{command}`"))
        })?;
        Ok(StoredFile::Generated {
            source: self.source(executable)?,
            arguments: words[1..].to_vec(),
        })
    }

    /// Tests that are scored one by one with unequal points become a group each.
    fn add_groups(&self, testset: Node, problem: &mut Problem) -> Result<()> {
        let tests = all(testset, "tests/test");
        let points = tests
            .iter()
            .map(|test| self.points(*test))
            .collect::<Result<Vec<_>>>()?;
        let declared = all(testset, "groups/group");
        if points.iter().all(|points| *points == 0.0)
            && declared
                .iter()
                .all(|group| self.points(*group).is_ok_and(|points| points == 0.0))
        {
            problem.make_pass_or_fail();
            return Ok(());
        }
        problem.groups.clear();
        // Each of Polygon's groups in the order of its first test, with those of ours that stand for it.
        let mut made: Vec<(Option<&str>, Vec<usize>)> = Vec::new();
        for name in tests.iter().map(|test| test.attribute("group")) {
            if made.iter().any(|(known, _)| *known == name) {
                continue;
            }
            let members: Vec<_> = (0..tests.len())
                .filter(|test| tests[*test].attribute("group") == name)
                .collect();
            let node = declared
                .iter()
                .find(|group| name.is_some() && group.attribute("name") == name);
            let mut depends = Vec::new();
            for dependency in node
                .into_iter()
                .flat_map(|group| all(*group, "dependencies/dependency"))
            {
                let earlier = made
                    .iter()
                    .find(|(known, _)| *known == dependency.attribute("group"));
                let (_, groups) = earlier.ok_or_else(|| {
                    self.root
                        .unsupported(XML, "a dependency on a later or empty group")
                })?;
                depends.extend(
                    groups
                        .iter()
                        .flat_map(|group| problem.groups[*group].depends.iter().chain([group])),
                );
            }
            let is_complete =
                node.and_then(|group| group.attribute("points-policy")) == Some("complete-group");
            let is_even = members
                .iter()
                .all(|test| points[*test] == points[members[0]]);
            let parts = members.chunks(if is_complete || is_even {
                members.len()
            } else {
                1
            });
            let first = problem.groups.len();
            for part in parts {
                let stated = node
                    .filter(|group| is_complete && group.has_attribute("points"))
                    .map(|group| self.points(*group));
                let mut group = Group::whole(
                    stated
                        .transpose()?
                        .unwrap_or(part.iter().map(|test| points[*test]).sum()),
                );
                let own = if part.len() < members.len() {
                    format!("-{:02}", part[0] + 1)
                } else {
                    String::new()
                };
                group.name = Some(format!("{}{own}", name.unwrap_or("tests")));
                group.scoring = if is_complete {
                    Scoring::AllOrNothing
                } else {
                    Scoring::PerTest
                };
                group.depends = depends.clone();
                part.iter()
                    .for_each(|test| problem.stored[*test].group = Some(problem.groups.len()));
                problem.groups.push(group);
            }
            made.push((name, (first..problem.groups.len()).collect()));
        }
        Ok(())
    }
}

/// Fills in a `printf` pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (start, rest) = pattern.split_once('%')?;
    let (width, end) = rest.split_once('d')?;
    let width = if width.is_empty() {
        0
    } else {
        width.parse::<u8>().ok()?.into()
    };
    Some(format!("{start}{number:0width$}{end}"))
}
