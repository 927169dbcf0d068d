//! A real `nats-server` on loopback, and workers that share no cache.

use std::fs::File;
use std::process::{Child, Command, Stdio};

use crate::support::{Workspace, has_level, skip, wait_until};

/// Killed with SIGKILL when dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Cluster<'a> {
    work: &'a Workspace,
    flags: String,
    server: Option<Process>,
    /// Host and port.
    pub address: String,
}

impl<'a> Cluster<'a> {
    /// `flags` are for the server.
    pub fn start(work: &'a Workspace, flags: &str) -> Option<Self> {
        if Command::new("nats-server").arg("-v").output().is_err() {
            skip("nats-server");
            return None;
        }
        let mut cluster = Self {
            work,
            flags: flags.into(),
            server: None,
            address: "127.0.0.1:-1".into(),
        };
        cluster.start_server();
        has_level("landlock").then_some(cluster)
    }

    pub fn kill_server(&mut self) {
        self.server = None;
    }

    /// The first time on a free port, and after that on the same.
    pub fn start_server(&mut self) {
        let (host, port) = self.address.split_once(':').unwrap();
        let line = format!("-a {host} -p {port} {}", self.flags);
        let mut command = self.work.command_of("nats-server".as_ref(), &line);
        self.server = Some(self.spawn(&mut command, "server"));
        self.wait_for("server", "Server is ready");
        let log = self.log("server");
        let (_, rest) = log.split_once("client connections on ").unwrap();
        self.address = rest.lines().next().unwrap().into();
    }

    /// What it prints goes to the log `name`.
    pub fn spawn(&self, command: &mut Command, name: &str) -> Process {
        let log = File::create(self.work.path(format!("{name}.log"))).unwrap();
        Process(command.stdout(Stdio::null()).stderr(log).spawn().unwrap())
    }

    pub fn worker_command(&self, name: &str) -> Command {
        self.work.command(&format!(
            "worker --server {} -j 1 --ack-wait 2s --cache-dir {name}",
            self.address
        ))
    }

    pub fn enlist(&self, command: &mut Command, name: &str) -> Process {
        let worker = self.spawn(command, name);
        self.wait_for(name, "taking jobs");
        worker
    }

    pub fn worker(&self, name: &str) -> Process {
        self.enlist(&mut self.worker_command(name), name)
    }

    pub fn log(&self, name: &str) -> String {
        self.work.read(&format!("{name}.log"))
    }

    #[track_caller]
    pub fn wait_for(&self, name: &str, words: &str) {
        wait_until(&format!("{name} says {words:?}"), || {
            self.log(name).contains(words)
        });
    }

    pub fn grade(&self, out: &str) -> Command {
        self.work.command(&format!(
            "{} --server {} --out {out}",
            super::GRADE,
            self.address
        ))
    }

    #[track_caller]
    pub fn assert_exit(&self, mut process: Process, name: &str, code: i32) {
        wait_until(&format!("{name} ends"), || {
            process.0.try_wait().unwrap().is_some()
        });
        assert_eq!(
            process.0.wait().unwrap().code(),
            Some(code),
            "{}",
            self.log(name)
        );
    }
}
