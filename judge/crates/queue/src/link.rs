//! The connection to the server. No message of ours shows a URL as it was given, as it may hold a password.

use std::path::{Path, PathBuf};
use std::time::Duration;

use async_nats::{Client, ConnectErrorKind, ConnectOptions, ServerAddr};
use judge_base::{Error, Result};
use percent_encoding::percent_decode_str;
use tokio::runtime::Runtime;

/// A connection that has silently died is noticed after a few of these.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const RECONNECT_DELAY: Duration = Duration::from_millis(250);

/// What proves to the server who we are, and to us who it is.
#[derive(Default)]
pub struct Credentials {
    /// The user's name.
    pub user: Option<String>,
    /// That user's password.
    pub password: Option<String>,
    /// The server's token.
    pub token: Option<String>,
    /// A NATS credentials file.
    pub creds: Option<PathBuf>,
    /// A file with an NKey seed.
    pub nkey: Option<PathBuf>,
    /// Our TLS certificate.
    pub tlscert: Option<PathBuf>,
    /// Its private key.
    pub tlskey: Option<PathBuf>,
    /// The authority that signed the server's certificate.
    pub tlsca: Option<PathBuf>,
}

impl Credentials {
    /// The files that hold secrets, which no program may read.
    pub fn private_files(&self) -> impl Iterator<Item = &Path> {
        [&self.creds, &self.nkey, &self.tlskey]
            .into_iter()
            .filter_map(Option::as_deref)
    }

    fn options(&self, address: &ServerAddr) -> Result<ConnectOptions> {
        let read = |path: &Path| {
            std::fs::read_to_string(path).map_err(|error| Error::unreadable(path, error))
        };
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let user = address.username().map(decoded).or(self.user.clone());
        let password = address.password().map(decoded).or(self.password.clone());
        let mut options = match (user, password, self.token.clone()) {
            (Some(user), Some(password), _) => {
                ConnectOptions::with_user_and_password(user, password)
            }
            // A lone name is a token.
            (_, _, Some(token)) | (Some(token), None, None) => ConnectOptions::with_token(token),
            (None, _, None) => ConnectOptions::new(),
        };
        if let Some(path) = &self.creds {
            options = options
                .credentials(&read(path)?)
                .map_err(|_| Error::unreadable(path, "it is not a NATS credentials file"))?;
        }
        if let Some(path) = &self.nkey {
            let text = read(path)?;
            let seed = text.split_whitespace().find(|word| word.starts_with("SU"));
            let seed =
                seed.ok_or_else(|| Error::unreadable(path, "it holds no user's NKey seed"))?;
            options = options.nkey(seed.to_owned());
        }
        if let Some((certificate, key)) = self.tlscert.as_ref().zip(self.tlskey.as_ref()) {
            read(certificate).and(read(key))?;
            options = options
                .add_client_certificate(certificate.clone(), key.clone())
                .require_tls(true);
        }
        if let Some(authority) = &self.tlsca {
            read(authority)?;
            options = options
                .add_root_certificates(authority.clone())
                .require_tls(true);
        }
        Ok(options)
    }
}

/// An open connection to a NATS server that has JetStream.
pub struct Link {
    pub(super) client: Client,
    /// The host and the port.
    pub(super) server: String,
    /// Its one thread keeps the connection alive while ours judge.
    pub(super) runtime: Runtime,
}

impl Link {
    /// Connects to one of `urls`, which commas separate. A server that is not there at the start
    /// is an error; later the link reconnects by itself.
    pub fn connect(urls: &str, credentials: &Credentials) -> Result<Self> {
        let addresses = urls.split(',').map(|url| {
            let address = url.trim().parse::<ServerAddr>().ok()?;
            // An unescaped `/` in a token would make a host of its start.
            let parts = address.clone().into_inner();
            let is_whole = parts.has_host()
                && parts.path().len() <= 1
                && parts.query().or(parts.fragment()).is_none();
            is_whole.then_some(address)
        });
        let addresses: Vec<_> = addresses.collect::<Option<_>>().ok_or_else(|| {
            Error::usage("--server is not the URL of a NATS server")
                .help("write it like nats://host:4222; in a password, write `/` as %2F")
        })?;
        let server = format!("{}:{}", addresses[0].host(), addresses[0].port());
        let options = credentials
            .options(&addresses[0])?
            .name("judge")
            .ping_interval(PING_INTERVAL)
            .reconnect_delay_callback(|attempts| RECONNECT_DELAY * u32::from(attempts > 1));
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        let runtime = runtime
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(Error::fault)?;
        let client = runtime
            .block_on(options.connect(addresses))
            .map_err(|error| {
                let cure = match error.kind() {
                    ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                        "check --creds, --user and --password, or --token"
                    }
                    _ if credentials.tlsca.is_some()
                        || error.to_string().contains("certificate") =>
                    {
                        "check that it runs with TLS, and --tlsca, --tlscert and --tlskey"
                    }
                    _ => "start one with `nats-server -js`, or correct --server",
                };
                let reason = match error.kind() {
                    // The error's own text says this twice.
                    kind @ ConnectErrorKind::AuthorizationViolation => kind.to_string(),
                    _ => error.to_string(),
                };
                Error::fault(format!(
                    "cannot connect to the NATS server {server}: {reason}\n{cure}"
                ))
            })?;
        if !client.server_info().jetstream {
            return Err(Error::fault(format!(
                "the NATS server {server} has no JetStream; start it with -js"
            )));
        }
        Ok(Self {
            client,
            server,
            runtime,
        })
    }
}
