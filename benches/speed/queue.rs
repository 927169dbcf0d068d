//! What the queue adds to a job. The programs' verdicts are cached, so little else is left.

use std::net::TcpListener;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::growth::students;
use crate::race::{Contender, Track};

const JOBS: usize = 300;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn cost(track: &Track) {
    if !track
        .command("command -v nats-server")
        .output()
        .unwrap()
        .status
        .success()
    {
        return println!("(the queue is left out: install nats-server)");
    }
    let start = |line: &str| {
        let mut command = track.command(&format!("exec {line}"));
        let process = Running(command.stderr(Stdio::null()).spawn().unwrap());
        std::thread::sleep(Duration::from_millis(500));
        process
    };
    let local = students(track, JOBS);
    track.shell(&local);
    // A new server each time, so that every source is sent.
    let queued = || {
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let _server = start(&format!(
            "nats-server -js -a 127.0.0.1 -p {port} -sd store-{port}"
        ));
        track.shell("rm -rf cache/*/tests");
        let _worker = start(&format!("$JUDGE worker --server 127.0.0.1:{port} -j 2"));
        track.seconds(&format!("{local} --server 127.0.0.1:{port}")) / JOBS as f64
    };
    let contenders: [Contender; _] = [
        track.contender("judge grade", JOBS, &local),
        ("judge grade --server, one worker", Box::new(queued)),
    ];
    let times = track.race("One job with a cached verdict", 5, &contenders);
    println!(
        "  the queue costs {:.2} ms a job",
        (times[1] - times[0]) * 1e3
    );
}
