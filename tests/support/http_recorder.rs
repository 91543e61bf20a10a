//! Records HTTP requests and responses as a transcript for a snapshot.

use super::http::HttpResponse;
use super::server::TestServer;
use super::snapshot::{assert_snapshot, format_if_json, format_json};

/// The transcript shows at most this many characters of a request body.
const MAX_BODY_CHARS: usize = 200;

struct NamedToken {
    name: &'static str,
    value: String,
}

/// A server and its transcript. A `sender` parameter is the name of the token to send.
pub struct HttpRecorder {
    pub server: TestServer,
    transcript: String,
    /// Every token that was issued. The last token with a given name is the current one.
    tokens: Vec<NamedToken>,
}

impl HttpRecorder {
    /// Starts with two tokens, named `gm` and `invalid`.
    pub fn new(server: TestServer) -> Self {
        let tokens = vec![
            NamedToken {
                name: "gm",
                value: server.get_gm_token().into(),
            },
            NamedToken {
                name: "invalid",
                value: "not-a-valid-token".into(),
            },
        ];
        Self {
            server,
            transcript: String::new(),
            tokens,
        }
    }

    fn get_token(&self, name: &str) -> &str {
        &self
            .tokens
            .iter()
            .rfind(|token| token.name == name)
            .unwrap()
            .value
    }

    /// Sends and records a request. `request_line` is a method and a path.
    pub fn record_request(&mut self, sender: &str, request_line: &str, body: &str) -> HttpResponse {
        let (method, path) = request_line.split_once(' ').unwrap();
        let response = self
            .server
            .send_with_token(self.get_token(sender), method, path, body);
        let title = format!("{sender}: {request_line} {body:.MAX_BODY_CHARS$}");
        self.record_response(title.trim_end(), &response);
        response
    }

    /// Calls [`Self::record_request`] with each sender, request line and body.
    pub fn record_requests(&mut self, requests: &[(&str, &str, &str)]) {
        for (sender, request_line, body) in requests {
            self.record_request(sender, request_line, body);
        }
    }

    pub fn record_response(&mut self, title: &str, response: &HttpResponse) {
        let content_type = response.headers.get("content-type");
        let content_type = content_type.map_or("-", |value| value.to_str().unwrap());
        let body = format_if_json(&response.body);
        self.transcript += &format!("{title}\n{} {content_type}\n{body}\n", response.status);
    }

    /// Records a request that issues a token, and saves the token as `new_token_name`.
    pub fn record_token_request(
        &mut self,
        new_token_name: &'static str,
        sender: &str,
        request_line: &str,
        body: &str,
    ) {
        let json = self.record_request(sender, request_line, body).parse_json();
        let token = json.get("token").unwrap_or(&json["watch_token"]);
        self.tokens.push(NamedToken {
            name: new_token_name,
            value: token.as_str().unwrap().into(),
        });
    }

    /// Records the first message on the WebSocket of table 1.
    pub fn record_socket_message(&mut self, sender: &str) {
        let mut socket = self.server.open_view_socket(self.get_token(sender));
        let message = format_json(&socket.read_json());
        self.transcript += &format!("{sender}: WebSocket /api/tables/1/live\n{message}\n");
    }

    /// Compares the transcript with a snapshot, after redacting the URL, tokens and times.
    pub fn assert_transcript(&self, snapshot_name: &str) {
        let mut text = self.transcript.replace(self.server.get_url(), "[url]");
        for token in &self.tokens {
            text = text.replace(&token.value, &format!("[{} token]", token.name));
        }
        // The id of a deleted house rule is the time of its deletion.
        if let Some((head, tail)) = text.split_once("/house_rule/") {
            text = format!(
                "{head}/house_rule/[id]{}",
                tail.trim_start_matches(char::is_numeric)
            );
        }
        assert_snapshot(snapshot_name, &redact_times(&text));
    }
}

/// Replaces the digits of each date and time of day with `#`, which keeps the format visible.
fn redact_times(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for pattern in ["####-##-##", "##:##:##", "##:##"].map(str::as_bytes) {
        for start in 0..bytes.len().saturating_sub(pattern.len() - 1) {
            let window = &mut bytes[start..start + pattern.len()];
            let masked = window
                .iter()
                .map(|&byte| if byte.is_ascii_digit() { b'#' } else { byte });
            if masked.eq(pattern.iter().copied()) {
                window.copy_from_slice(pattern);
            }
        }
    }
    String::from_utf8(bytes).unwrap()
}
