//! Precompiled headers. One is used only for a source that begins by including all that it holds,
//! where it cannot change what compiles or what the program does.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::units::GIB;
use judge_base::{Error, Result};
use judge_problem::language::{Language, Source};
use judge_sandbox::Limits;

use super::Flavor;
use super::compile::{BUILD_LIMITS, Compilation, flags};
use super::includes::leading_includes;
use super::workspace::{Workspace, take};
use crate::cache::{Key, Shelf};
use crate::memo::lock;
use crate::{Engine, Event};

/// Precompiling costs about as much as this many builds save.
const BUILDS_TO_PAY_OFF: usize = 4;
/// Standard headers share most of their text, so each after the first saves little.
const BUILDS_TO_PAY_OFF_SEVERAL: usize = 32;
const FILE: &str = "precompiled.h";
const FOLDER: &str = "header";

#[derive(Clone)]
pub struct Header {
    pub language: Arc<Language>,
    pub names: Vec<String>,
    pub flavor: Flavor,
}

pub struct Demand {
    header: Header,
    builds: usize,
    /// One worker precompiles, and the others carry on without.
    claimed: bool,
    /// A build has gone without any header, and this is the least that it could have used.
    was_missed: bool,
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
    /// Those that the source could use, each holding one more name than the one before.
    fn choices(source: &Source, flavor: Flavor) -> Vec<Self> {
        let ([only], listed) = (source.compiled(), &source.language.precompile) else {
            return Vec::new();
        };
        let included = leading_includes(&only.text, listed);
        let mut names = listed.clone();
        names.retain(|name| included.contains(&name.as_str()));
        // `bits/stdc++.h` holds all the others.
        if names.first().is_some_and(|name| name.starts_with("bits/")) {
            names.truncate(1);
        }
        let header = |length| Self {
            language: source.language.clone(),
            names: names[..length].to_vec(),
            flavor,
        };
        (1..=names.len()).map(header).collect()
    }
}

impl Demand {
    fn pays_off(&self) -> bool {
        self.builds
            >= match self.header.names.len() {
                1 => BUILDS_TO_PAY_OFF,
                _ => BUILDS_TO_PAY_OFF_SEVERAL,
            }
    }
}

impl Engine {
    /// Counts a build that is going to be needed, so that the first of many can precompile.
    pub(super) fn expect_headers(&self, source: &Source) {
        for header in Header::choices(source, Flavor::Contest) {
            // A missing toolchain shows when the build is tried.
            let _ = self.with_demand(&header, |demand| demand.builds += 1);
        }
    }

    /// The fullest that is ready or worth making.
    pub(super) fn precompiled_header(
        &self,
        source: &Source,
        flavor: Flavor,
    ) -> Result<Option<Precompiled>> {
        let choices = Header::choices(source, flavor);
        let mut is_being_made = false;
        for header in choices.iter().rev() {
            let claim = |demand: &mut Demand| {
                // Contest builds were counted ahead; sanitized ones cannot be foreseen.
                demand.builds += usize::from(flavor == Flavor::Sanitized);
                let is_wanted = demand.pays_off() && !is_being_made;
                is_being_made |= is_wanted;
                is_wanted && !std::mem::replace(&mut demand.claimed, true)
            };
            let known = self
                .cache
                .entry::<bool>(Shelf::Builds, self.header_key(header)?);
            if known.is_some() || self.with_demand(header, claim)? {
                return self.precompile(header);
            }
        }
        if let Some(least) = choices.first().filter(|_| !is_being_made) {
            self.with_demand(least, |demand| demand.was_missed = true)?;
        }
        Ok(None)
    }

    /// The headers that lone builds went without, now and in an earlier run too: worth precompiling
    /// when nobody is waiting.
    pub fn headers_in_demand(&self) -> Vec<Header> {
        let mut wanted = Vec::new();
        for (key, demand) in lock(&self.builds.header_demand).drain() {
            if demand.header.flavor == Flavor::Contest
                && demand.was_missed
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
                        header.names.join(">, <")
                    )));
                    let lines = header
                        .names
                        .iter()
                        .map(|name| format!("#include <{name}>\n"));
                    let text: String = lines.collect();
                    let source = Source::from_text(language.clone(), Path::new(FILE), &text);
                    let workspace = Workspace::new(&self.cache, &source)?;
                    let mut flags = flags(language, &runtime, header.flavor, None);
                    // The compiler would otherwise try to link the header.
                    flags.retain(|flag| !runtime.toolchain.faster_flags.contains(flag));
                    flags.push("-c".into());
                    let compilation = Compilation {
                        language,
                        command: &language.compile,
                        runtime: &runtime,
                        view: &runtime.view,
                        flags,
                        warm_flags: &[],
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
                    let made = take(
                        workspace.path(),
                        language.artifact.as_deref().unwrap_or_default(),
                        &folder,
                    )?;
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
            &header.names,
            header.flavor,
        )))
    }

    fn with_demand<T>(&self, header: &Header, change: impl FnOnce(&mut Demand) -> T) -> Result<T> {
        let key = self.header_key(header)?;
        let new = || Demand {
            header: header.clone(),
            builds: 0,
            claimed: false,
            was_missed: false,
        };
        Ok(change(
            lock(&self.builds.header_demand)
                .entry(key)
                .or_insert_with(new),
        ))
    }
}
