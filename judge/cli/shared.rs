//! The flags that every command accepts.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ColorChoice, ValueEnum};
use judge_base::text::Encoding;
use judge_base::units::{Size, Time};
use judge_sandbox::Level;

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// How many programs run at once [default: as many as the cores and the memory allow]
    #[arg(short, long, global = true, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=512))]
    pub jobs: Option<usize>,
    /// The form of the results on stdout; `junit` is for run, check and stress
    #[arg(long, global = true, default_value = "human")]
    pub format: Format,
    /// How programs are confined; `auto` picks the strongest level that works
    #[arg(long, global = true, default_value = "auto", value_name = "LEVEL")]
    pub sandbox: Confinement,
    /// Where builds, tests and verdicts are kept [default: the user's cache folder]
    #[arg(
        long,
        global = true,
        env = "JUDGE_CACHE_DIR",
        hide_env_values = true,
        value_name = "DIR"
    )]
    pub cache_dir: Option<PathBuf>,
    /// The size to which the cache is trimmed
    #[arg(
        long,
        global = true,
        env = "JUDGE_CACHE_SIZE",
        hide_env_values = true,
        default_value = "4GiB",
        value_name = "SIZE"
    )]
    pub cache_size: Size,
    /// Keep builds, but ignore cached verdicts
    #[arg(long, global = true)]
    pub rerun: bool,
    /// CPU time for each test, in every language, such as 2s
    #[arg(long, global = true, value_name = "TIME", allow_hyphen_values = true)]
    pub time_limit: Option<Time>,
    /// Memory for each test, in every language, such as 256MiB
    #[arg(long, global = true, value_name = "SIZE", allow_hyphen_values = true)]
    pub memory_limit: Option<Size>,
    /// Start a fresh process for every test, so that each time includes the runtime's start
    #[arg(long, global = true)]
    pub no_warm_start: bool,
    /// How output is checked: tokens, lines, trimmed, exact, float, numbers, contains, regex, or a checker program
    #[arg(long, global = true, value_name = "KIND|FILE")]
    pub checker: Option<PathBuf>,
    /// Compare numbers within this absolute or relative error, such as 1e-6
    #[arg(long, global = true, value_name = "ERROR", allow_hyphen_values = true)]
    pub tolerance: Option<f64>,
    /// What to do with output that asks for input, such as "Enter n:"
    #[arg(long, global = true, value_name = "HOW")]
    pub prompts: Option<Prompts>,
    /// Ignore the difference between upper and lower case
    #[arg(long, global = true)]
    pub ignore_case: bool,
    /// The submissions' language, in place of the one that their extension names
    #[arg(long, global = true, value_name = "LANGUAGE")]
    pub lang: Option<String>,
    /// A table of further or changed languages [default: judge/languages.toml in the user's configuration folder]
    #[arg(
        long,
        global = true,
        env = "JUDGE_LANGUAGES",
        hide_env_values = true,
        value_name = "FILE"
    )]
    pub languages: Option<PathBuf>,
    /// The encoding of files that are not Unicode, such as cp949 [default: guessed]
    #[arg(long, global = true, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    /// When to use colours
    #[arg(long, global = true, default_value = "auto", value_name = "WHEN")]
    pub color: ColorChoice,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Human,
    Json,
    Junit,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Confinement {
    Auto,
    Namespaces,
    Landlock,
    None,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Prompts {
    Ignore,
    Compare,
}

impl Shared {
    pub fn level(&self) -> Option<Level> {
        match self.sandbox {
            Confinement::Auto => None,
            Confinement::Namespaces => Some(Level::Namespaces),
            Confinement::Landlock => Some(Level::Landlock),
            Confinement::None => Some(Level::None),
        }
    }

    pub fn cache_folder(&self) -> Option<PathBuf> {
        self.cache_dir
            .clone()
            .or_else(|| Some(dirs::cache_dir()?.join("judge")))
    }

    pub fn languages_file(&self) -> Option<PathBuf> {
        let usual =
            || Some(dirs::config_dir()?.join("judge/languages.toml")).filter(|file| file.is_file());
        self.languages.clone().or_else(usual)
    }

    pub fn choose_colour(&self) {
        let choice = match self.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        choice.write_global();
        console::set_colors_enabled_stderr(
            anstream::AutoStream::choice(&std::io::stderr()) != anstream::ColorChoice::Never,
        );
    }

    /// The flags that affect a verdict, for a command that we suggest.
    pub fn judging_flags(&self) -> Vec<String> {
        let path = |path: &PathBuf| path.display().to_string();
        let flags = [
            (
                "--time-limit",
                self.time_limit
                    .map(|time| format!("{}s", time.0.as_secs_f64())),
            ),
            (
                "--memory-limit",
                self.memory_limit
                    .map(|size| format!("{}KiB", size.0 / 1024)),
            ),
            ("--checker", self.checker.as_ref().map(path)),
            (
                "--tolerance",
                self.tolerance.map(|error| format!("{error:e}")),
            ),
            (
                "--prompts",
                (self.prompts).and_then(|how| Some(how.to_possible_value()?.get_name().into())),
            ),
            ("--lang", self.lang.clone()),
            (
                "--encoding",
                self.encoding.map(|encoding| encoding.name().into()),
            ),
        ];
        flags
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.into(), value?]))
            .flatten()
            .chain(self.ignore_case.then(|| "--ignore-case".into()))
            .chain(self.no_warm_start.then(|| "--no-warm-start".into()))
            .collect()
    }
}
