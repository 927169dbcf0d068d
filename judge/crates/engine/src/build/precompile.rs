//! Precompiled headers. One is used only for a source that begins by including all that it holds,
//! where it cannot change what compiles or what the program does.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::units::GIB;
use judge_base::{Digest, Result};
use judge_problem::language::{Language, Source};

use super::Builder;
use super::compiler::{Compilation, flags};
use super::includes::leading_includes;
use super::workspace::{Workspace, take};
use crate::cache::cache_error;
use crate::cache::keys::{HeaderKey, HeaderMissesKey};
use crate::event::Event;
use crate::flavor::Flavor;
use crate::sync::lock;

/// Precompiling costs about as much as this many builds save.
const BUILDS_TO_PAY_OFF: usize = 4;
/// Standard headers share most of their text, so each after the first saves little.
const BUILDS_TO_PAY_OFF_SEVERAL: usize = 32;
const FILE: &str = "precompiled.h";
const FOLDER: &str = "header";

/// Standard headers that can be precompiled as one.
#[derive(Clone)]
pub struct Header {
    /// The language whose compiler reads them.
    pub language: Arc<Language>,
    /// The headers, as `#include <...>` names them.
    pub names: Vec<String>,
    /// Whether it lacks the parts that the language's `trim` names.
    pub is_trimmed: bool,
    /// The kind of build that can use the result.
    pub flavor: Flavor,
}

/// How much a header that is not precompiled has been wanted.
pub(super) struct Demand {
    header: Header,
    builds: usize,
    /// One worker precompiles, and the others carry on without.
    claimed: bool,
    /// A build has gone without any header, and this is the least that it could have used.
    was_missed: bool,
}

pub(super) struct Precompiled {
    pub(super) folder: PathBuf,
}

impl Precompiled {
    pub(super) fn flags(&self) -> [String; 2] {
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
        if !matches!(flavor, Flavor::Contest | Flavor::Sanitized) {
            return Vec::new();
        }
        let included = leading_includes(&only.text, listed);
        // The user's own `bits/stdc++.h` comes before the compiler's.
        let is_own = |name: &&str| source.files.iter().any(|file| file.name.ends_with(*name));
        if included.iter().any(is_own) {
            return Vec::new();
        }
        let mut names = listed.clone();
        names.retain(|name| included.contains(&name.as_str()));
        // `bits/stdc++.h` holds all the others.
        if names.first().is_some_and(|name| name.starts_with("bits/")) {
            names.truncate(1);
        }
        let is_trimmed = source.language.trim.as_ref().is_some_and(|trim| {
            let files = source.files.iter().map(|file| &file.text);
            let mut texts = files.chain(&source.own_flags);
            names.first() == Some(&trim.header) && !texts.any(|text| trim.unless.is_match(text))
        });
        let header = |length| Self {
            language: source.language.clone(),
            names: names[..length].to_vec(),
            is_trimmed,
            flavor,
        };
        (1..=names.len()).map(header).collect()
    }

    /// The file that is precompiled.
    fn text(&self) -> String {
        let trim = self.language.trim.iter().filter(|_| self.is_trimmed);
        let guards = trim.flat_map(|trim| &trim.guards);
        let definitions = guards.map(|guard| format!("#define {guard} 1\n"));
        let includes = self.names.iter().map(|name| format!("#include <{name}>\n"));
        definitions.chain(includes).collect()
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

impl Builder {
    /// Counts a build that is going to be needed, so that the first of many can precompile.
    pub(super) fn expect_headers(&self, source: &Source) {
        for header in Header::choices(source, Flavor::Contest) {
            // A missing toolchain shows when the build is tried.
            let _ = self.with_demand(&header, |demand| demand.builds += 1);
        }
    }

    /// The largest precompiled header that this source can use, built now if enough builds want it.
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
            let known = self.cache().folder::<_, bool>(&self.header_key(header)?);
            if known.is_some() || self.with_demand(header, claim)? {
                return self.precompile_or_fetch(header);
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
        for (
            digest,
            Demand {
                header, was_missed, ..
            },
        ) in lock(&self.header_demand).drain()
        {
            let is_missing = |key: HeaderKey| !self.cache().has_folder(&key);
            if header.flavor == Flavor::Contest
                && was_missed
                && self.header_key(&header).is_ok_and(is_missing)
            {
                let key = HeaderMissesKey { header: digest };
                let misses = self.cache().get(&key).unwrap_or(0) + 1;
                // Not on every run, as precompiling outlasts a quick edit.
                if self.cache().put(&key, &misses).is_ok() && misses % 8 == 2 {
                    wanted.push(header);
                }
            }
        }
        wanted
    }

    /// Precompiles a header into the cache, if the toolchain can.
    pub fn precompile(&self, header: &Header) -> Result<()> {
        self.precompile_or_fetch(header).map(drop)
    }

    fn precompile_or_fetch(&self, header: &Header) -> Result<Option<Precompiled>> {
        let key = self.header_key(header)?;
        let fill = |draft: &Path| self.precompile_into(header, &draft.join(FOLDER));
        let (entry, succeeded) = self.cache().folder_or_fill(&key, fill)?;
        Ok(succeeded.then(|| Precompiled {
            folder: entry.join(FOLDER),
        }))
    }

    /// Returns whether the toolchain could.
    fn precompile_into(&self, header: &Header, folder: &Path) -> Result<bool> {
        let language = &header.language;
        let runtime = self.runtime(language)?;
        self.emit(Event::Activity(format_args!(
            "precompiling <{}>",
            header.names.join(">, <")
        )));
        let text = header.text();
        let source = Source::from_text(language.clone(), Path::new(FILE), &text);
        let workspace = Workspace::new(self.cache(), &source)?;
        let sources = vec!["-xc++-header".into(), source.entry().name.clone()];
        let mut compilation = Compilation::new(language, &runtime, sources);
        compilation.limits.output = GIB;
        compilation.flags = flags(language, &runtime, header.flavor, None);
        // The compiler would otherwise try to link the header.
        compilation
            .flags
            .retain(|flag| !runtime.toolchain.faster_flags.contains(flag));
        compilation.flags.push("-c".into());
        if !compilation.run(&self.runner, &workspace)?.succeeded() {
            return Ok(false);
        }
        let made = take(
            workspace.path(),
            language.artifact.as_deref().unwrap_or_default(),
            folder,
        )?;
        let [made] = &made[..] else { return Ok(false) };
        fs::rename(folder.join(made), folder.join(format!("{FILE}.gch"))).map_err(cache_error)?;
        fs::write(folder.join(FILE), text).map_err(cache_error)?;
        Ok(true)
    }

    fn header_key<'a>(&self, header: &'a Header) -> Result<HeaderKey<'a>> {
        Ok(HeaderKey {
            runtime: self.runtime(&header.language)?.digest,
            names: &header.names,
            is_trimmed: header.is_trimmed,
            is_sanitized: header.flavor == Flavor::Sanitized,
        })
    }

    fn with_demand<T>(&self, header: &Header, change: impl FnOnce(&mut Demand) -> T) -> Result<T> {
        let key = Digest::of_value(&self.header_key(header)?);
        let new = || Demand {
            header: header.clone(),
            builds: 0,
            claimed: false,
            was_missed: false,
        };
        Ok(change(
            lock(&self.header_demand).entry(key).or_insert_with(new),
        ))
    }
}
