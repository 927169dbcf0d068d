//! `judge import`: any problem as a `problem.toml` folder.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_base::text::count;
use judge_base::{Error, Result};
use judge_engine::{Engine, HiddenPaths};
use judge_problem::{Origin, from_companion};
use judge_tools::import::{Imported, Listener, import};

use super::context::BUNDLE;
use super::{Context, Exit};
use crate::report::human::one_line;
use crate::report::json;
use crate::report::style::{CAUTION, GOOD, heading};

/// Turn a package or a folder of tests into a problem.toml folder
#[derive(Args)]
#[command(after_help = "\
Examples:
  judge import hello.zip --out problems/hello
  judge import --listen --out problems")]
pub struct Arguments {
    /// A Kattis, Polygon or Library Checker package, a folder or zip of tests, or a CPH file
    #[arg(required_unless_present = "listen", conflicts_with = "listen")]
    source: Option<PathBuf>,
    /// The new problem's folder; with --listen, the folder that gets one for each problem
    #[arg(short, long, value_name = "DIR", required_unless_present = "listen")]
    out: Option<PathBuf>,
    /// Receive problems from the Competitive Companion extension until Ctrl-C [default --out: problems]
    #[arg(long)]
    listen: bool,
    /// The loopback port to listen on; the extension sends to this one by itself
    #[arg(long, default_value_t = 10043, requires = "listen")]
    port: u16,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        let out = self.out.as_deref().unwrap_or(Path::new("problems"));
        let Some(source) = &self.source else {
            return self.listen(context, out);
        };
        if Origin::named(source, BUNDLE)?.is_native() {
            return Err(Error::usage(format!(
                "{} is a problem.toml problem already",
                source.display()
            ))
            .help("`judge gen` writes its tests as files"));
        }
        let problem = context.problem(source)?;
        let engine = context.engine_for(&problem)?;
        context.console.begin("Importing", None);
        let imported = import(&engine, &problem, out)?;
        context.console.end();
        report(context, &imported);
        Ok(Exit::AsExpected)
    }

    fn listen(&self, context: &Context, out: &Path) -> Result<Exit> {
        let engine = context.engine(HiddenPaths::default())?;
        let listener = Listener::open(self.port)?;
        context.console.note(&format!(
            "listening on 127.0.0.1:{}; click the extension on a problem's page, Ctrl-C stops",
            listener.port
        ));
        loop {
            let request = listener
                .next(&context.cancel)?
                .map_err(|reason| Error::usage(format!("a request was refused: {reason}")));
            match request.and_then(|json| receive(&engine, &json, out)) {
                Ok(imported) => report(context, &imported),
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => context.console.error(&error),
            }
        }
    }
}

/// A folder that exists may hold the user's work, so a second copy gets a number.
fn receive(engine: &Engine, json: &str, out: &Path) -> Result<Imported> {
    let problem = from_companion("the request", json)?;
    let numbered = (2..).map(|number| format!("{}-{number}", problem.name));
    let mut folders = [problem.name.clone()]
        .into_iter()
        .chain(numbered)
        .map(|name| out.join(name));
    import(
        engine,
        &problem,
        &folders.find(|folder| !folder.exists()).unwrap_or_default(),
    )
}

fn report(context: &Context, imported: &Imported) {
    let (console, folder) = (&context.console, imported.folder.display().to_string());
    if !context.is_human() {
        let report = serde_json::json!({"folder": folder, "tests": imported.tests, "not_carried_over": imported.losses});
        return console.print(json::document(&report));
    }
    console.print(format_args!(
        "{} {} with {}",
        heading(GOOD, "Wrote"),
        one_line(&folder),
        count(imported.tests, "test")
    ));
    for loss in &imported.losses {
        console.print(format_args!(
            "{} {}",
            heading(CAUTION, "left out"),
            one_line(loss)
        ));
    }
}
