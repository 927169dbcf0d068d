//! Receives problems from the Competitive Companion browser extension, on loopback only.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use judge_base::units::{KIB, MIB, Size};
use judge_base::{Cancel, Error, Result};

const MAX_HEAD: u64 = 16 * KIB;
const MAX_BODY: u64 = 16 * MIB;
/// For a whole request. The extension itself gives up after half a second.
const TIMEOUT: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(20);

/// The HTTP server to which the extension posts problems.
pub struct CompanionServer {
    sockets: Vec<TcpListener>,
    /// The port in use, which the system chose if 0 was asked for.
    pub port: u16,
}

/// What a client sent.
pub enum Request {
    /// A problem, as JSON that is yet to be parsed.
    Problem(String),
    /// Something else, with the reason why it was refused.
    Refused(String),
}

/// An HTTP status line, and the reason for the user.
struct Refusal(&'static str, String);

impl CompanionServer {
    /// Starts to listen on loopback.
    pub fn open(port: u16) -> Result<Self> {
        let open = || {
            let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            let port = first.local_addr()?.port();
            // A browser may take `localhost` for either address.
            let sockets: Vec<_> = [first]
                .into_iter()
                .chain(TcpListener::bind((Ipv6Addr::LOCALHOST, port)))
                .collect();
            sockets
                .iter()
                .try_for_each(|socket| socket.set_nonblocking(true))?;
            io::Result::Ok(Self { sockets, port })
        };
        open().map_err(|error| {
            Error::usage(format!("cannot listen on port {port}: {error}"))
                .help("choose another with --port")
        })
    }

    /// Waits for the next request, and answers it. Fails only when interrupted.
    pub fn receive(&self, cancel: &Cancel) -> Result<Request> {
        while !cancel.is_cancelled() {
            let Some((mut stream, _)) = self.sockets.iter().find_map(|socket| socket.accept().ok())
            else {
                std::thread::sleep(POLL);
                continue;
            };
            let body = read_request(&mut stream);
            let status = body.as_ref().map_or_else(|refusal| refusal.0, |_| "200 OK");
            // The extension does not wait for the reply.
            let _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
            );
            return Ok(body.map_or_else(|refusal| Request::Refused(refusal.1), Request::Problem));
        }
        Err(Error::Cancelled)
    }
}

fn read_request(stream: &mut TcpStream) -> Result<String, Refusal> {
    let bad = |reason: &dyn std::fmt::Display| Refusal("400 Bad Request", reason.to_string());
    let started = Instant::now();
    let mut received = Vec::new();
    let mut wanted = None;
    loop {
        let mut chunk = [0; 8192];
        let left = TIMEOUT
            .checked_sub(started.elapsed())
            .ok_or_else(|| bad(&"it took too long"))?;
        let read = stream
            .set_nonblocking(false)
            .and_then(|()| stream.set_read_timeout(Some(left)))
            .and_then(|()| stream.read(&mut chunk));
        match read.map_err(|error| bad(&error))? {
            0 => return Err(bad(&"it ended early")),
            length => received.extend(&chunk[..length]),
        }
        if wanted.is_none() {
            wanted = body_place(&received)?;
        }
        if let Some(body) = wanted.clone().and_then(|place| received.get(place)) {
            return String::from_utf8(body.to_vec()).map_err(|_| bad(&"it is not UTF-8"));
        }
    }
}

/// Where the body will lie, once the head is complete.
fn body_place(received: &[u8]) -> Result<Option<std::ops::Range<usize>>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let start = match request.parse(received) {
        Ok(httparse::Status::Complete(start)) => start,
        Ok(httparse::Status::Partial) if received.len() as u64 <= MAX_HEAD => return Ok(None),
        _ => return Err(Refusal("400 Bad Request", "it is not HTTP".into())),
    };
    let header = |name: &str| {
        let found = request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name));
        found
            .map(|header| String::from_utf8_lossy(header.value).to_lowercase())
            .unwrap_or_default()
    };
    // Any web page can send to loopback, but then it names itself, and it cannot send this type.
    let is_from_page = header("origin").starts_with("http") || header("origin") == "null";
    if request.method != Some("POST")
        || !header("content-type").starts_with("application/json")
        || is_from_page
    {
        return Err(Refusal(
            "403 Forbidden",
            "it is not a POST of JSON from a browser extension".into(),
        ));
    }
    match header("content-length").trim().parse::<u64>() {
        Ok(length @ ..=MAX_BODY) => Ok(Some(start..start + length as usize)),
        _ => Err(Refusal(
            "413 Content Too Large",
            format!("it does not state a length of at most {}", Size(MAX_BODY)),
        )),
    }
}
