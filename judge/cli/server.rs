//! `judge worker`, and the flags with which `judge grade` sends to workers.

use clap::Args;

use super::{Context, Exit};
use crate::engine::{Engine, Remote, Secrets};
use crate::error::{Error, Result};
use crate::queue::{self, Access, Dispatcher, Link};
use crate::sandbox::Level;
use crate::units::Time;

#[derive(Args)]
#[command(next_help_heading = "Workers")]
pub struct Sending {
    /// Send the programs to the workers of this NATS server
    #[arg(long, value_name = "URL")]
    server: Option<String>,
    /// How long to wait for a worker, or for a server that has gone
    #[arg(long, value_name = "TIME", default_value = "20s", requires = "server")]
    wait: Time,
    #[command(flatten)]
    access: Access,
}

/// Judge the programs that `judge grade --server` sends, until stopped
#[derive(Args)]
#[command(
    after_help = "Example:\n  judge worker --server nats://grader.example.org --creds judge.creds"
)]
pub struct Worker {
    /// A NATS server with JetStream; several of one cluster are separated by commas
    #[arg(long, value_name = "URL", env = "NATS_URL", hide_env_values = true)]
    server: String,
    /// After how long a silent worker's job goes to another; it applies to all [default: 15s]
    #[arg(long, value_name = "TIME")]
    ack_wait: Option<Time>,
    #[command(flatten)]
    access: Access,
}

impl Sending {
    pub fn connect<'a>(&self, context: &'a Context) -> Result<Option<Box<dyn Remote + 'a>>> {
        let Some(server) = &self.server else {
            return Ok(None);
        };
        Ok(Some(Box::new(Dispatcher {
            link: Link::connect(server, &self.access)?,
            languages: &context.languages,
            patience: self.wait.0,
            rerun: context.shared.rerun,
        })))
    }

    pub fn secrets(&self) -> Secrets {
        secrets(&self.access)
    }
}

impl Worker {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        if context.shared.level() == Some(Level::None) {
            return Err(Error::usage("a worker does not run programs unconfined")
                .help("leave out --sandbox none"));
        }
        if self.ack_wait.is_some_and(|it| it.0 < queue::LEAST_ACK_WAIT) {
            return Err(Error::usage(format!(
                "--ack-wait must be at least {}",
                Time(queue::LEAST_ACK_WAIT)
            )));
        }
        let mut engine = self.engine(context)?;
        let link = Link::connect(&self.server, &self.access)?;
        let worker = queue::Worker::enlist(link, &context.languages, self.ack_wait.map(|it| it.0))?;
        context.console.note(&format!(
            "taking jobs from {}, {} at a time (sandbox: {})",
            worker.server(),
            engine.jobs(),
            engine.level()
        ));
        // A new engine trims the cache, and notices toolchains that have changed.
        loop {
            worker.work_shift(&engine)?;
            drop(engine);
            engine = self.engine(context)?;
        }
    }

    fn engine(&self, context: &Context) -> Result<Engine> {
        let engine = Engine::start(
            context.settings(),
            secrets(&self.access),
            context.console.clone(),
        )?;
        match engine.level() {
            Level::None => Err(Error::fault(
                "no sandbox works here, and a worker does not run programs unconfined\n\
                 `judge doctor` says how to get one",
            )),
            Level::Namespaces | Level::Landlock => Ok(engine),
        }
    }
}

fn secrets(access: &Access) -> Secrets {
    let mut secrets = Secrets::default();
    access.private_files().for_each(|file| secrets.add(file));
    secrets
}
