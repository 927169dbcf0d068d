//! `judge worker`, and the flags with which `judge grade` sends to workers.

use std::path::PathBuf;

use clap::Args;
use judge_base::units::Time;
use judge_base::{Error, Result};
use judge_engine::{Engine, HiddenPaths, Remote};
use judge_queue::{Credentials, Dispatcher, Link};
use judge_sandbox::Level;

use super::{Context, Exit};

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

// The flags have the names that the `nats` command gives them.
#[derive(Args)]
struct Access {
    /// The NATS user
    #[arg(long, env = "NATS_USER", hide_env_values = true)]
    user: Option<String>,
    /// That user's password
    #[arg(
        long,
        env = "NATS_PASSWORD",
        hide_env_values = true,
        allow_hyphen_values = true
    )]
    password: Option<String>,
    /// The server's token
    #[arg(
        long,
        env = "NATS_TOKEN",
        hide_env_values = true,
        allow_hyphen_values = true
    )]
    token: Option<String>,
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", env = "NATS_CREDS", hide_env_values = true)]
    creds: Option<PathBuf>,
    /// A file with an NKey seed
    #[arg(long, value_name = "FILE", env = "NATS_NKEY", hide_env_values = true)]
    nkey: Option<PathBuf>,
    /// Our TLS certificate
    #[arg(
        long,
        value_name = "FILE",
        env = "NATS_CERT",
        hide_env_values = true,
        requires = "tlskey"
    )]
    tlscert: Option<PathBuf>,
    /// Its private key
    #[arg(
        long,
        value_name = "FILE",
        env = "NATS_KEY",
        hide_env_values = true,
        requires = "tlscert"
    )]
    tlskey: Option<PathBuf>,
    /// The authority that signed the server's certificate [default: the system's]
    #[arg(long, value_name = "FILE", env = "NATS_CA", hide_env_values = true)]
    tlsca: Option<PathBuf>,
}

impl Access {
    fn credentials(&self) -> Credentials {
        Credentials {
            user: self.user.clone(),
            password: self.password.clone(),
            token: self.token.clone(),
            creds: self.creds.clone(),
            nkey: self.nkey.clone(),
            tlscert: self.tlscert.clone(),
            tlskey: self.tlskey.clone(),
            tlsca: self.tlsca.clone(),
        }
    }
}

impl Sending {
    pub fn connect<'a>(&self, context: &'a Context) -> Result<Option<Box<dyn Remote + 'a>>> {
        let Some(server) = &self.server else {
            return Ok(None);
        };
        Ok(Some(Box::new(Dispatcher {
            link: Link::connect(server, &self.access.credentials())?,
            languages: &context.languages,
            timeout: self.wait.0,
            rerun: context.shared.rerun,
        })))
    }

    pub fn hidden_paths(&self) -> HiddenPaths {
        hidden_paths(&self.access)
    }
}

impl Worker {
    pub fn run(&self, context: &Context) -> Result<Exit> {
        if context.shared.level() == Some(Level::None) {
            return Err(Error::usage("a worker does not run programs unconfined")
                .help("leave out --sandbox none"));
        }
        if self
            .ack_wait
            .is_some_and(|wait| wait.0 < judge_queue::LEAST_ACK_WAIT)
        {
            return Err(Error::usage(format!(
                "--ack-wait must be at least {}",
                Time(judge_queue::LEAST_ACK_WAIT)
            )));
        }
        let mut engine = self.engine(context)?;
        let link = Link::connect(&self.server, &self.access.credentials())?;
        let worker = judge_queue::Worker::register(
            link,
            &context.languages,
            self.ack_wait.map(|wait| wait.0),
        )?;
        context.console.note(&format!(
            "taking jobs from {}, {} at a time (sandbox: {})",
            worker.server(),
            engine.jobs(),
            engine.level()
        ));
        // A new engine trims the cache, and notices toolchains that have changed.
        loop {
            worker.serve(&engine)?;
            drop(engine);
            engine = self.engine(context)?;
        }
    }

    fn engine(&self, context: &Context) -> Result<Engine> {
        let engine = Engine::start(
            context.settings(),
            hidden_paths(&self.access),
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

fn hidden_paths(access: &Access) -> HiddenPaths {
    let mut hidden_paths = HiddenPaths::default();
    access
        .credentials()
        .private_files()
        .for_each(|file| hidden_paths.add(file));
    hidden_paths
}
