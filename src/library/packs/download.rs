//! Downloading one file over HTTP, within time and size limits.

use std::io::{self, Read};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ureq::http::Uri;
use ureq::tls::TlsConfig;
use ureq::{Agent, Proxy};

use super::error::FileError;

/// The longest wait for a connection, for the response headers, or for more of the body.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);
/// A download that averages less than this, after the timeout has passed once, is abandoned.
const MIN_BYTES_PER_SECOND: f64 = 4_096.0;
const BUFFER_BYTES: usize = 64 << 10;

/// An HTTP client for the files of one server.
pub(super) struct Downloader {
    agent: Agent,
    timeout: Duration,
}

impl Downloader {
    /// Uses the proxy that the environment names, unless `base_url` is on this computer.
    pub fn new(base_url: &str) -> Self {
        Self::with_timeout(base_url, DEFAULT_TIMEOUT)
    }

    fn with_timeout(base_url: &str, timeout: Duration) -> Self {
        #[expect(
            deprecated,
            reason = "the files are public and pinned by hash, so they need no post-quantum secrecy"
        )]
        let crypto_provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls_config = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(crypto_provider)
            .build();
        let config = Agent::config_builder()
            .tls_config(tls_config)
            .proxy(Proxy::try_from_env().filter(|_| !is_loopback_url(base_url)))
            .user_agent(concat!("ondeck/", env!("CARGO_PKG_VERSION")))
            // An HTTP/1.0 mirror can close a connection that looks reusable.
            .max_idle_connections(0)
            .timeout_resolve(Some(timeout))
            .timeout_connect(Some(timeout))
            .timeout_send_request(Some(timeout))
            .timeout_recv_response(Some(timeout))
            .timeout_per_read(Some(timeout))
            .build();
        Self {
            agent: config.into(),
            timeout,
        }
    }

    /// Returns the first `max_size` bytes at `url`, and passes each new total to `report_size`.
    pub fn download_file(
        &self,
        url: &str,
        max_size: u64,
        report_size: &mut dyn FnMut(u64),
    ) -> Result<Vec<u8>, FileError> {
        let response = self.agent.get(url).call().map_err(convert_http_error)?;
        let mut reader = response.into_body().into_reader().take(max_size);
        let start_time = Instant::now();
        let mut bytes = Vec::new();
        let mut buffer = vec![0; BUFFER_BYTES];
        loop {
            let byte_count = match reader.read(&mut buffer) {
                Ok(0) => return Ok(bytes),
                Ok(byte_count) => byte_count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(convert_http_error(error.into())),
            };
            bytes.extend_from_slice(&buffer[..byte_count]);
            report_size(bytes.len() as u64);
            let earned_time = Duration::from_secs_f64(bytes.len() as f64 / MIN_BYTES_PER_SECOND);
            if start_time.elapsed() > self.timeout + earned_time {
                return Err(FileError::Timeout);
            }
        }
    }
}

fn convert_http_error(error: ureq::Error) -> FileError {
    match error {
        ureq::Error::StatusCode(status) => FileError::HttpStatus(status),
        ureq::Error::Timeout(_) => FileError::Timeout,
        ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            FileError::Network("the connection closed before the end".to_owned())
        }
        ureq::Error::Io(error) => FileError::Network(error.to_string()),
        error => FileError::Network(error.to_string()),
    }
}

fn is_loopback_url(url: &str) -> bool {
    let uri: Uri = url.parse().unwrap_or_default();
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::net::{TcpListener, TcpStream};
    use std::thread;

    use super::*;

    const TEST_TIMEOUT: Duration = Duration::from_millis(200);
    const RESPONSE_HEAD: &[u8] = b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n";

    /// Downloads from a loopback server that calls `respond`, and then waits for the client to close.
    fn download_from(respond: fn(&mut TcpStream) -> io::Result<()>) -> Result<Vec<u8>, FileError> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/file", listener.local_addr().unwrap());
        thread::spawn(move || {
            let (mut stream, _) = listener.accept()?;
            respond(&mut stream)?;
            io::copy(&mut stream, &mut io::sink())
        });
        Downloader::with_timeout(&url, TEST_TIMEOUT).download_file(&url, 1_000, &mut |_| {})
    }

    #[test]
    fn missing_response_times_out() {
        let result = download_from(|_| Ok(()));
        assert!(matches!(result, Err(FileError::Timeout)), "{result:?}");
    }

    #[test]
    fn stalled_body_times_out() {
        let result = download_from(|stream| stream.write_all(RESPONSE_HEAD));
        assert!(matches!(result, Err(FileError::Timeout)), "{result:?}");
    }

    #[test]
    fn body_below_the_minimum_rate_times_out() {
        let result = download_from(|stream| {
            stream.write_all(RESPONSE_HEAD)?;
            for _ in 0..1_000 {
                stream.write_all(b"x")?;
                thread::sleep(TEST_TIMEOUT / 20);
            }
            Ok(())
        });
        assert!(matches!(result, Err(FileError::Timeout)), "{result:?}");
    }

    #[test]
    fn only_loopback_hosts_bypass_the_proxy() {
        for url in [
            "http://127.0.0.1:80/a",
            "http://[::1]:80",
            "https://LOCALHOST",
        ] {
            assert!(is_loopback_url(url), "{url}");
        }
        assert!(!is_loopback_url("https://localhost.example"));
    }
}
