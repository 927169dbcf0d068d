//! Builds a submission with its course's command, such as `make`, and keeps the programs it makes.
//!
//! The command runs what the student wrote. So its processes are capped like those of a run, and
//! nothing in its folder is trusted afterwards.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use judge_base::Result;
use judge_problem::BuildCommand;
use judge_problem::language::{Project, Source, is_makefile};
use judge_sandbox::BUILD_FOLDER_BYTES;
use regex_lite::Regex;
use walkdir::{DirEntry, WalkDir};

use super::compiler::{Compilation, check_flags};
use super::failure::{CompileFailure, CompilerLimit, missing_tool};
use super::toolchain::{Runtime, installed_for_builds};
use super::workspace::{Workspace, write};
use super::{Builder, Summary};
use crate::cache::cache_error;
use crate::flavor::Flavor;

/// `make -j` with 40 sources has about 160: a shell, a driver, a compiler and an assembler for each.
const MAX_PROCESSES: u32 = 256;
/// A project has as much time as this many single files.
const TIME_FACTOR: u32 = 3;
const MAX_KEPT_FILES: usize = 500;
const MAX_DEPTH: usize = 16;
/// The folder, first on `PATH`, of the scripts that add flags to each call of a compiler.
const WRAPPERS: &str = ".compilers";
const C_COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];
/// Starts its arguments as a command. What cannot be started then fails like any other program.
const LAUNCHER: [&str; 3] = ["/bin/sh", "-c", r#"exec "$0" "$@""#];

impl Builder {
    /// Runs the project's command. On success, the artifact and its helpers are in `destination`.
    pub(super) fn build_project(
        &self,
        source: &Source,
        project: &Project,
        flavor: Flavor,
        runtime: &Runtime,
        destination: &Path,
    ) -> Result<Summary> {
        let command = &project.command;
        let words = LAUNCHER.map(String::from).into_iter();
        let words: Vec<_> = words.chain(command.words.iter().cloned()).collect();
        let entry = vec![source.entry().name.clone()];
        let mut build = Compilation::new(&source.language, runtime, entry);
        build.verbatim = Some(&words);
        build.first_on_path = Some(WRAPPERS);
        build.limits.cpu *= TIME_FACTOR;
        build.limits.wall = build.limits.cpu;
        build.limits.processes = Some(MAX_PROCESSES);
        loop {
            let workspace = Workspace::empty(self.cache())?;
            fill(source, project, workspace.path())?;
            write_wrappers(source, flavor, runtime, workspace.path())?;
            let outcome = build.run(&self.runner, &workspace)?;
            let log = workspace.shown_log(&outcome.stderr);
            match build
                .exceeded_limit(&outcome)
                .filter(|_| !outcome.succeeded())
            {
                Some(limit) if self.should_repeat_alone(&mut build, limit) => {}
                Some(limit) => return Ok(Err(CompileFailure::OverLimit { limit, log })),
                None if outcome.succeeded() => {
                    return keep_programs(source, command, workspace.path(), destination, log);
                }
                None => return Ok(Err(rejected(why_failed(command, &outcome.stderr), &log))),
            }
        }
    }
}

/// The reason stands first, where it is read if the log has no error of a compiler's.
fn rejected(reason: String, log: &str) -> CompileFailure {
    let log = format!("{reason}\n{log}");
    CompileFailure::Rejected { log }
}

/// Writes the project with one time on every file, so that `make` decides the same on each machine.
fn fill(source: &Source, project: &Project, folder: &Path) -> Result<()> {
    Workspace::write_sources(source, folder)?;
    // A data file may be the problem's, and then has the place.
    let data = || source.data.iter().map(|file| Path::new(&file.name));
    let is_beneath = |inner: &Path, outer: &Path| inner != outer && inner.starts_with(outer);
    for file in &project.files {
        let own = Path::new(&file.name);
        if !data().any(|name| is_beneath(name, own) || is_beneath(own, name)) {
            write(&folder.join(own), &file.bytes)?;
        }
    }
    let is_free = |own: &&String| !data().any(|name| Path::new(own).starts_with(name));
    for name in project.folders.iter().filter(is_free) {
        fs::create_dir_all(folder.join(name)).map_err(cache_error)?;
    }
    let handed_in = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let artifact = folder.join(&project.command.artifact);
    let stamp = |entry: walkdir::Result<DirEntry>| -> io::Result<()> {
        let entry = entry?;
        let (path, mut file) = (entry.path(), File::open(entry.path())?);
        let is_script = entry.file_type().is_file()
            && (first_bytes(&mut file)?.starts_with(b"#!")
                || path.extension() == Some("sh".as_ref()));
        if is_script {
            file.set_permissions(PermissionsExt::from_mode(0o755))?;
        }
        // A script of the artifact's name may be the program itself, or left from an earlier build.
        let age = Duration::from_secs(u64::from(path == artifact));
        file.set_modified(handed_in - age)
    };
    WalkDir::new(folder)
        .into_iter()
        .try_for_each(stamp)
        .map_err(cache_error)
}

/// The course's flags, and the checks of a build that explains a failure, reach the compiler
/// whatever variables the Makefile uses.
fn write_wrappers(source: &Source, flavor: Flavor, runtime: &Runtime, folder: &Path) -> Result<()> {
    let language = &source.language;
    let own = language
        .tools
        .iter()
        .filter_map(|tool| tool.rsplit('/').next());
    let own: Vec<_> = own.collect();
    let kin = C_COMPILERS
        .into_iter()
        .filter(|_| language.local_include.is_some());
    for name in kin.chain(own.iter().copied()) {
        let course = source.flags.iter().filter(|_| own.contains(&name));
        let mut flags: Vec<_> = course.flatten().cloned().collect();
        flags.extend(check_flags(language, runtime, flavor));
        let tool = runtime.toolchain.tool.with_file_name(name);
        let tool = tool
            .is_file()
            .then_some(tool)
            .or_else(|| installed_for_builds(name));
        let Some(tool) = tool.filter(|_| !flags.is_empty()) else {
            continue;
        };
        let quote = |word: &str| format!("'{}'", word.replace('\'', r"'\''"));
        let flags: Vec<_> = flags.iter().map(|flag| quote(flag)).collect();
        let (tool, flags) = (quote(&tool.to_string_lossy()), flags.join(" "));
        let path = folder.join(WRAPPERS).join(name);
        write(
            &path,
            format!("#!/bin/sh\nexec {tool} \"$@\" {flags}\n").as_bytes(),
        )?;
        fs::set_permissions(path, PermissionsExt::from_mode(0o755)).map_err(cache_error)?;
    }
    Ok(())
}

/// Puts `make`'s own complaints in plain words.
fn why_failed(command: &BuildCommand, log: &str) -> String {
    static REASONS: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
        [
            (
                r"(?m)^(\S+):(\d+): \*\*\* missing separator",
                "$1, line $2: this is neither a rule nor a command; a command starts with a tab, not with spaces",
            ),
            (
                "No targets specified and no makefile found",
                "there is no Makefile; hand it in together with the sources",
            ),
            (
                "No rule to make target '([^']+)', needed by",
                "the Makefile needs $1, which was not handed in and which no rule makes",
            ),
            (
                "No rule to make target '([^']+)'",
                "no Makefile has a rule for `$1`",
            ),
            (r"(?m)^\S+ \*\*\* (.*)", "make stopped: $1"),
        ]
        .map(|(pattern, reason)| (Regex::new(pattern).expect("a valid pattern"), reason))
    });
    let known = REASONS.iter().find_map(|(pattern, reason)| {
        let mut sentence = String::new();
        pattern.captures(log)?.expand(reason, &mut sentence);
        Some(sentence)
    });
    let unknown = || format!("`{}` failed", command.words.join(" "));
    missing_tool(log).or(known).unwrap_or_else(unknown)
}

/// A regular file that a build has left.
struct Output {
    path: PathBuf,
    name: String,
    bytes: u64,
    is_executable: bool,
}

impl Output {
    /// Where the sandbox cannot change modes, a linker leaves its program without its own.
    fn is_program(&self) -> bool {
        let start = || File::open(&self.path).and_then(|mut file| first_bytes(&mut file));
        self.is_executable || start().is_ok_and(|start| is_linked_program(&start))
    }
}

/// Follows no link, and passes over what cannot be read.
fn outputs(folder: &Path) -> Vec<Output> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(MAX_DEPTH)
        .sort_by_file_name();
    let is_shown = |entry: &DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    let output = |entry: DirEntry| {
        let file = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        let mode = Some(file.permissions().mode()).filter(|mode| mode & 0o400 != 0)?;
        Some(Output {
            name: entry.path().strip_prefix(folder).ok()?.to_str()?.to_owned(),
            path: entry.into_path(),
            bytes: file.len(),
            is_executable: mode & 0o100 != 0,
        })
    };
    walk.into_iter()
        .filter_entry(is_shown)
        .flatten()
        .filter_map(output)
        .collect()
}

/// The names of the files that [`keep_programs`] has put in a folder.
pub(super) fn kept_names(folder: &Path) -> impl Iterator<Item = String> {
    outputs(folder).into_iter().map(|file| file.name)
}

/// The command that starts the artifact in `folder` as at a terminal, so that a usage message names
/// `./prog`. A script's interpreter may not exist, which must fail the run and not the sandbox.
pub(super) fn start_command(folder: &Path, artifact: &str) -> Vec<String> {
    let start = File::open(folder.join(artifact)).and_then(|mut file| first_bytes(&mut file));
    let is_native = start.is_ok_and(|start| is_linked_program(&start));
    let launcher = LAUNCHER
        .into_iter()
        .filter(|_| !is_native)
        .map(String::from);
    launcher.chain([format!("./{artifact}")]).collect()
}

/// `./prog` also starts `Prog` on macOS, and `prog.exe` on Windows.
fn find_artifact<'a>(made: &'a [Output], folder: &Path, artifact: &str) -> Option<&'a Output> {
    let real = |path: &Path| path.canonicalize().ok();
    let linked = real(&folder.join(artifact)).zip(real(folder));
    let linked = linked.and_then(|(path, top)| Some(path.strip_prefix(top).ok()?.to_owned()));
    let exact = made
        .iter()
        .find(|file| linked.as_deref() == Some(file.name.as_ref()));
    exact.or_else(|| {
        let is_alike = |name: &str| name.trim_end_matches(".exe").eq_ignore_ascii_case(artifact);
        made.iter().find(|file| is_alike(&file.name))
    })
}

/// Copies out the artifact and the other programs, which it may start. A script may need any file.
fn keep_programs(
    source: &Source,
    command: &BuildCommand,
    folder: &Path,
    destination: &Path,
    log: String,
) -> Result<Summary> {
    let (made, name) = (outputs(folder), &command.artifact);
    let Some(artifact) = find_artifact(&made, folder, name) else {
        let programs = made.iter().filter(|file| file.is_program()).take(3);
        let programs: Vec<_> = programs.map(|file| &*file.name).collect();
        let mut reason = format!(
            "`{}` must make a program called {name}",
            command.words.join(" ")
        );
        reason += &match &programs[..] {
            [] => ", and it made none".into(),
            others => format!(", and there is only {}", others.join(", ")),
        };
        return Ok(Err(rejected(reason, &log)));
    };
    let start = File::open(&artifact.path).and_then(|mut file| first_bytes(&mut file));
    let start = start.map_err(cache_error)?;
    let is_script = start.starts_with(b"#!");
    if !is_script && !is_linked_program(&start) {
        let reason = format!(
            "{name} is not a program that can be started; was it compiled with -c, and never linked?"
        );
        return Ok(Err(rejected(reason, &log)));
    }
    let clashes = |file: &Output, other: &str| {
        Path::new(&file.name).starts_with(other) || Path::new(other).starts_with(&file.name)
    };
    let helpers = made.iter().filter(|file| {
        let is_data = source.data.iter().any(|data| clashes(file, &data.name));
        (is_script || file.is_program())
            && !is_data
            && !clashes(file, name)
            && !is_makefile(&file.name)
    });
    let helpers = helpers.map(|file| (file, &file.name)).take(MAX_KEPT_FILES);
    let kept: Vec<_> = [(artifact, name)].into_iter().chain(helpers).collect();
    if kept.iter().map(|(file, _)| file.bytes).sum::<u64>() > BUILD_FOLDER_BYTES {
        let limit = CompilerLimit::Disk;
        return Ok(Err(CompileFailure::OverLimit { limit, log }));
    }
    for (file, name) in kept {
        let copy = |path: PathBuf| {
            fs::create_dir_all(path.parent().unwrap_or(destination))?;
            io::copy(&mut File::open(&file.path)?, &mut File::create(&path)?)?;
            fs::set_permissions(path, PermissionsExt::from_mode(0o755))
        };
        copy(destination.join(name)).map_err(cache_error)?;
    }
    Workspace::write_data(source, destination)?;
    Ok(Ok(name.clone()))
}

/// Enough of a file to tell its kind.
fn first_bytes(file: &mut File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(18).read_to_end(&mut bytes).map(|_| bytes)
}

/// Whether this begins an ELF file of the type `ET_EXEC` or `ET_DYN`.
fn is_linked_program(start: &[u8]) -> bool {
    start.starts_with(b"\x7fELF") && matches!(start.get(16), Some(2 | 3))
}
