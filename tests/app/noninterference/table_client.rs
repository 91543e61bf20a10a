//! The GM, a watcher and a player of one table. What the last two receive has its revision masked.

use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::http::{HttpResponse, WebSocketClient, format_bearer};
use crate::support::server::TestServer;

/// The interval at which the server's rate limit allows one more request.
const RETRY_INTERVAL: Duration = Duration::from_millis(20);
const MAX_ATTEMPTS: usize = 100;

/// The text before a revision number in JSON and in HTML.
const REVISION_PREFIXES: [&str; 2] = ["\"revision\":", "data-revision=\""];

/// `{table}` stands for the table's id in every path.
const VIEW_SOCKET_PATH: &str = "/api/tables/{table}/live";
const PHONE_SOCKET_PATH: &str = "/t/{table}/live/phone";
const TV_SOCKET_PATH: &str = "/t/{table}/live/tv";
const COMMANDS_PATH: &str = "/api/tables/{table}/commands";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Watcher,
    /// The same as a watcher until the first claim.
    Player,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    Http,
    PhoneSocket,
}

pub struct TableClient<'a> {
    server: &'a TestServer,
    table_id: String,
    watch_token: String,
    player_token: Option<String>,
    /// The player's phone socket is the last one.
    sockets: Vec<WebSocketClient>,
    /// The revision after the GM's last command.
    pub revision: i64,
}

impl<'a> TableClient<'a> {
    pub fn create(server: &'a TestServer) -> Self {
        let table = server.post_json("/api/tables", &json!({})).parse_json();
        let mut client = Self {
            server,
            table_id: table["id"].to_string(),
            watch_token: table["watch_token"].as_str().unwrap().into(),
            player_token: None,
            sockets: Vec::new(),
            revision: 0,
        };
        for path in [VIEW_SOCKET_PATH, TV_SOCKET_PATH, PHONE_SOCKET_PATH] {
            client.open_socket(Role::Watcher, path);
        }
        client
    }

    /// # Errors
    ///
    /// Returns the body of a refusal.
    pub fn run_gm_line(&mut self, line: &str) -> Result<(), String> {
        let path = self.format_path(COMMANDS_PATH);
        let response = self.server.post_json(&path, &json!({ "line": line }));
        if response.status != 200 {
            return Err(format!("the server refused `{line}`: {}", response.body));
        }
        self.revision = response.parse_json()["revision"].as_i64().unwrap();
        Ok(())
    }

    /// Returns the status and the body of the response.
    pub fn send_without_body(&self, role: Role, method: &str, path: &str) -> String {
        self.format_response(&self.send_request(role, method, path, ""))
    }

    /// Claims `name` for the player. Returns the status, and the body of a refusal.
    pub fn claim_character(&mut self, name: &str) -> String {
        let body = json!({ "name": name }).to_string();
        let response = self.send_request(Role::Player, "POST", "/api/tables/{table}/claims", &body);
        if response.status != 201 {
            return self.format_response(&response);
        }
        if self.player_token.is_none() {
            self.player_token = response.parse_json()["token"].as_str().map(Into::into);
            for path in [VIEW_SOCKET_PATH, PHONE_SOCKET_PATH] {
                self.open_socket(Role::Player, path);
            }
        }
        response.status.to_string()
    }

    /// Sends the player's command, and returns its error. An accepted command is undone.
    pub fn try_player_line(
        &mut self,
        transport: Transport,
        line: &str,
        revision: Option<i64>,
    ) -> Option<Value> {
        let request = json!({ "line": line, "revision": revision }).to_string();
        let mut reply = match transport {
            Transport::Http => {
                let response = self.send_request(Role::Player, "POST", COMMANDS_PATH, &request);
                let mut reply = response.parse_json();
                if let Some(error) = reply.get_mut("error") {
                    error["status"] = response.status.into();
                }
                reply
            }
            Transport::PhoneSocket => {
                let socket = self.sockets.last_mut().unwrap();
                socket.send_text(&request).unwrap();
                let frame = socket.read_text().expect("the phone socket closed");
                serde_json::from_str(frame.lines().next().unwrap()).unwrap()
            }
        };
        if reply["revision"].as_i64() > Some(self.revision) {
            if line.starts_with("dice ") {
                // Undo would pass over the roll, and revert the GM's last command.
                self.revision = reply["revision"].as_i64().unwrap();
            } else {
                self.run_gm_line("undo").unwrap();
            }
            self.read_frames();
        }
        reply.get_mut("error").map(Value::take)
    }

    /// Returns the frames that each socket has received since the last call.
    pub fn read_frames(&mut self) -> Vec<Vec<String>> {
        let frames_by_socket = self
            .sockets
            .iter_mut()
            .map(WebSocketClient::read_until_pong);
        frames_by_socket
            .map(|frames| frames.iter().map(|frame| mask_revisions(frame)).collect())
            .collect()
    }

    fn get_token(&self, role: Role) -> &str {
        match (role, &self.player_token) {
            (Role::Player, Some(player_token)) => player_token,
            _ => &self.watch_token,
        }
    }

    fn format_path(&self, path: &str) -> String {
        path.replace("{table}", &self.table_id)
    }

    fn format_response(&self, response: &HttpResponse) -> String {
        let body = response.body.replace(&self.watch_token, "WATCH_TOKEN");
        format!("{} {}", response.status, mask_revisions(&body))
    }

    fn send_request(&self, role: Role, method: &str, path: &str, body: &str) -> HttpResponse {
        let path = self.format_path(path);
        let token = self.get_token(role);
        retry_while_rate_limited(|| {
            let response = self.server.send_with_token(token, method, &path, body);
            (response.status != 429).then_some(response)
        })
    }

    fn open_socket(&mut self, role: Role, path: &str) {
        let path = self.format_path(path);
        let authorization = format_bearer(self.get_token(role));
        let headers = [("authorization", authorization.as_str())];
        let socket = retry_while_rate_limited(|| match self.server.open_socket(&path, &headers) {
            Err(429) => None,
            result => Some(result.unwrap()),
        });
        self.sockets.push(socket);
    }
}

/// Calls `send_request` until it returns a value. It returns `None` for status 429.
fn retry_while_rate_limited<T>(send_request: impl Fn() -> Option<T>) -> T {
    for _ in 0..MAX_ATTEMPTS {
        if let Some(value) = send_request() {
            return value;
        }
        thread::sleep(RETRY_INTERVAL);
    }
    panic!("{MAX_ATTEMPTS} attempts got status 429");
}

fn mask_revisions(text: &str) -> String {
    let mut masked_text = text.to_owned();
    for prefix in REVISION_PREFIXES {
        if let Some((head, tail)) = masked_text.split_once(prefix) {
            let tail = tail.trim_start_matches(|character: char| character.is_ascii_digit());
            masked_text = format!("{head}{prefix}N{tail}");
        }
    }
    masked_text
}
