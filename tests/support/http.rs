//! Blocking HTTP and WebSocket clients.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Bytes, HandshakeError, Message, WebSocket};
use ureq::http::{HeaderMap, Request};

const RESPONSE_TIMEOUT: Duration = Duration::from_secs(60);

pub struct HttpResponse {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl HttpResponse {
    #[track_caller]
    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| {
            panic!(
                "the {} response is not JSON ({error}): {}",
                self.status, self.body
            )
        })
    }

    pub fn get_header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    /// Returns the `name=value` pair of the `Set-Cookie` header, without its attributes.
    pub fn get_cookie_pair(&self) -> &str {
        self.get_header("set-cookie").split(';').next().unwrap()
    }

    #[track_caller]
    pub fn assert_status(&self, expected: u16) {
        assert_eq!(self.status, expected, "{}", self.body);
    }
}

/// Formats the value of an `Authorization` header.
pub fn format_bearer(token: &str) -> String {
    format!("Bearer {token}")
}

/// Sends one request and follows no redirect. Only a transport failure is an `Err`.
pub fn send_http_request(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: &[u8],
) -> Result<HttpResponse, ureq::Error> {
    let agent: ureq::Agent = ureq::Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(RESPONSE_TIMEOUT))
        .build()
        .into();
    let mut request = Request::builder().method(method).uri(url);
    for (name, value) in headers {
        request = request.header(*name, *value);
    }
    let mut response = agent.run(request.body(body).unwrap())?;
    let body = response.body_mut().with_config().read_to_string()?;
    Ok(HttpResponse {
        status: response.status().as_u16(),
        headers: response.headers().clone(),
        body,
    })
}

pub struct WebSocketClient(WebSocket<TcpStream>);

impl WebSocketClient {
    /// Connects to `path` at `address`. The error is the HTTP status of a rejected handshake.
    pub fn connect_to(
        address: &str,
        path: &str,
        headers: &[(&'static str, &str)],
    ) -> Result<Self, u16> {
        let mut request = format!("ws://{address}{path}")
            .into_client_request()
            .unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(RESPONSE_TIMEOUT)).unwrap();
        match tungstenite::client(request, stream) {
            Ok((socket, _response)) => Ok(Self(socket)),
            Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
                Err(response.status().as_u16())
            }
            Err(error) => panic!("the WebSocket handshake for {path} failed: {error}"),
        }
    }

    pub fn send_text(&mut self, text: &str) -> tungstenite::Result<()> {
        self.0.send(text.into())
    }

    /// Returns the next text message, or `None` after the connection has closed.
    pub fn read_text(&mut self) -> Option<String> {
        loop {
            match self.0.read() {
                Ok(Message::Text(text)) => return Some(text.to_string()),
                Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => {
                    panic!("no WebSocket message arrived within {RESPONSE_TIMEOUT:?}")
                }
                Ok(Message::Close(_)) | Err(_) => return None,
                Ok(_) => {}
            }
        }
    }

    /// Returns the text messages that arrive before the answer to a ping. The server sends a
    /// pending update before it reads a ping, so this needs no timeout to show that there is none.
    pub fn read_until_pong(&mut self) -> Vec<String> {
        self.0.send(Message::Ping(Bytes::new())).unwrap();
        let mut messages = Vec::new();
        loop {
            match self.0.read().unwrap() {
                Message::Pong(_) => return messages,
                Message::Text(text) => messages.push(text.to_string()),
                _ => {}
            }
        }
    }

    pub fn read_json(&mut self) -> Value {
        let text = self.read_text().expect("the WebSocket connection closed");
        serde_json::from_str(&text).unwrap()
    }
}
