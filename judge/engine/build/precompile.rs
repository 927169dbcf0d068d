//! Precompiled headers. One is used only for a source that begins by including it, where it cannot
//! change what compiles or what the program does.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compile::{BUILD_LIMITS, Compilation, flags};
use super::workspace::Workspace;
use super::{Flavor, Summary};
use crate::cache::{Key, Shelf};
use crate::engine::memo::lock;
use crate::engine::{Engine, Event};
use crate::error::{Error, Result};
use crate::language::{Language, Source};
use crate::sandbox::Limits;
use crate::units::GIB;

/// Precompiling costs about as much as this many builds save.
const BUILDS_TO_PAY_OFF: usize = 4;
const FILE: &str = "precompiled.h";
const FOLDER: &str = "header";

#[derive(Clone)]
pub struct Header {
    pub language: Arc<Language>,
    pub name: String,
    pub flavor: Flavor,
}

pub struct Demand {
    header: Header,
    builds: usize,
    /// One worker precompiles, and the others carry on without.
    claimed: bool,
}

pub struct Precompiled {
    pub folder: PathBuf,
}

impl Precompiled {
    pub fn flags(&self) -> [String; 2] {
        [
            "-include".into(),
            self.folder.join(FILE).display().to_string(),
        ]
    }
}

impl Header {
    fn of(source: &Source, flavor: Flavor) -> Option<Self> {
        let [only] = source.compiled() else {
            return None;
        };
        let name = leading_include(&only.text)?;
        source
            .language
            .precompile
            .iter()
            .any(|it| it == name)
            .then(|| Self {
                language: source.language.clone(),
                name: name.to_owned(),
                flavor,
            })
    }
}

impl Engine {
    /// Counts the builds that a batch is going to need, so that the first of them can precompile.
    pub fn expect_builds<'a>(&self, sources: impl Iterator<Item = &'a Source>) {
        let mut seen = std::collections::HashSet::new();
        for source in sources {
            if let Some(header) = Header::of(source, Flavor::Contest)
                && let Ok(build) = self.build_key(source, Flavor::Contest)
                && seen.insert(build)
                && self.cache.entry::<Summary>(Shelf::Builds, build).is_none()
                && let Ok(key) = self.header_key(&header)
            {
                self.with_demand(key, header, |demand| demand.builds += 1);
            }
        }
    }

    pub(super) fn precompiled_header(
        &self,
        source: &Source,
        flavor: Flavor,
    ) -> Result<Option<Precompiled>> {
        let Some(header) = Header::of(source, flavor) else {
            return Ok(None);
        };
        let key = self.header_key(&header)?;
        let is_ready = self.cache.entry::<bool>(Shelf::Builds, key).is_some();
        let claim = |demand: &mut Demand| {
            // Contest builds were counted ahead; sanitized ones cannot be foreseen.
            demand.builds = (demand.builds + usize::from(flavor == Flavor::Sanitized)).max(1);
            demand.builds >= BUILDS_TO_PAY_OFF && !std::mem::replace(&mut demand.claimed, true)
        };
        if is_ready || self.with_demand(key, header.clone(), claim) {
            return self.precompile(&header);
        }
        Ok(None)
    }

    /// The headers that lone builds went without, now and in an earlier run too: worth precompiling
    /// when nobody is waiting.
    pub fn headers_in_demand(&self) -> Vec<Header> {
        let mut wanted = Vec::new();
        for (key, demand) in lock(&self.builds.header_demand).drain() {
            if demand.header.flavor == Flavor::Contest
                && self.cache.entry::<bool>(Shelf::Builds, key).is_none()
            {
                let runs = self.cache.record(Shelf::Toolchains, key).unwrap_or(0) + 1;
                // Not on every run, as precompiling outlasts a quick edit.
                if self.cache.store(Shelf::Toolchains, key, &runs).is_ok() && runs % 8 == 2 {
                    wanted.push(demand.header);
                }
            }
        }
        wanted
    }

    /// `None` where the toolchain cannot.
    pub fn precompile(&self, header: &Header) -> Result<Option<Precompiled>> {
        let language = &header.language;
        let runtime = self.runtime(language)?;
        let (entry, succeeded) =
            self.cache
                .entry_or_fill(Shelf::Builds, self.header_key(header)?, |draft| {
                    self.tell(Event::Activity(format_args!(
                        "precompiling <{}>",
                        header.name
                    )));
                    let text = format!("#include <{}>\n", header.name);
                    let source = Source::from_text(language.clone(), Path::new(FILE), &text);
                    let workspace = Workspace::new(&self.cache, &source)?;
                    let mut flags = flags(language, &runtime, header.flavor, None);
                    // With options for the linker, the compiler would try to link a header.
                    flags.retain(|flag| !runtime.toolchain.faster_flags.contains(flag));
                    let compilation = Compilation {
                        language,
                        runtime: &runtime,
                        view: &runtime.view,
                        flags,
                        sources: vec!["-xc++-header".into(), source.entry().name.clone()],
                        limits: Limits {
                            output: GIB,
                            ..BUILD_LIMITS
                        },
                    };
                    if !self.run_compiler(compilation, &workspace)?.succeeded() {
                        return Ok(false);
                    }
                    let folder = draft.join(FOLDER);
                    let made = workspace
                        .take(language.artifact.as_deref().unwrap_or_default(), &folder)?;
                    let [made] = &made[..] else { return Ok(false) };
                    fs::rename(folder.join(made), folder.join(format!("{FILE}.gch")))?;
                    fs::write(folder.join(FILE), text)?;
                    Ok::<_, Error>(true)
                })?;
        Ok(succeeded.then(|| Precompiled {
            folder: entry.join(FOLDER),
        }))
    }

    fn header_key(&self, header: &Header) -> Result<Key> {
        Ok(Key::of(&(
            "header",
            self.runtime(&header.language)?.digest,
            &header.name,
            header.flavor,
        )))
    }

    fn with_demand<T>(&self, key: Key, header: Header, change: impl FnOnce(&mut Demand) -> T) -> T {
        let new = Demand {
            header,
            builds: 0,
            claimed: false,
        };
        change(lock(&self.builds.header_demand).entry(key).or_insert(new))
    }
}

/// The system header that is included before anything else but comments.
fn leading_include(source: &str) -> Option<&str> {
    let mut rest = source.trim_start();
    while !rest.starts_with('#') {
        rest = match rest.strip_prefix("//") {
            // A backslash carries the comment on to the next line.
            Some(comment) => {
                comment
                    .split_once('\n')
                    .filter(|(line, _)| !line.trim_end().ends_with('\\'))?
                    .1
            }
            None => rest.strip_prefix("/*")?.split_once("*/")?.1,
        }
        .trim_start();
    }
    let rest = rest[1..].trim_start_matches(' ').strip_prefix("include")?;
    Some(
        rest.trim_start_matches(' ')
            .strip_prefix('<')?
            .split_once('>')?
            .0,
    )
}

#[cfg(test)]
mod tests {
    use super::leading_include;

    #[test]
    fn only_comments_may_precede_the_header() {
        assert_eq!(
            leading_include("/* a */\n// b\n# include<x/y.h>\nint"),
            Some("x/y.h")
        );
        for before in [
            "#define int long\n",
            "#pragma GCC target(\"avx2\")\n",
            "int a;\n",
            "// a \\\n",
        ] {
            assert_eq!(
                leading_include(&format!("{before}#include <x>\n")),
                None,
                "{before}"
            );
        }
    }
}
