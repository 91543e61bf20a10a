//! An `ondeck serve` process on a loopback port. Methods that take no path address table 1.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::http::{HttpResponse, WebSocketClient, format_bearer, send_http_request};
use super::process::build_command;

pub const SERVE_ARGUMENTS: &[&str] = &["serve", "--bind", "127.0.0.1:0", "--no-open", "--json"];

/// A child process that is killed on drop.
struct ServerProcess {
    child: Child,
    url: String,
    gm_token: String,
}

impl ServerProcess {
    /// Spawns `command` and waits for the line of JSON that the server prints once it listens.
    fn spawn_and_wait(mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let first_line = lines
            .next()
            .expect("the server exited before it printed its URL");
        let startup_info: Value = serde_json::from_str(&first_line.unwrap()).unwrap();
        Self {
            child,
            url: startup_info["url"].as_str().unwrap().into(),
            gm_token: startup_info["token"].as_str().unwrap().into(),
        }
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct TestServer {
    // Declared first, so that the process ends before its data directory is deleted.
    process: ServerProcess,
    data_directory: TempDir,
}

impl TestServer {
    pub fn start_empty() -> Self {
        Self::start_in(tempfile::tempdir().unwrap())
    }

    pub fn start_in(data_directory: TempDir) -> Self {
        Self::start_with_options(data_directory, &[])
    }

    /// Appends `options` to the arguments of `ondeck serve`.
    pub fn start_with_options(data_directory: TempDir, options: &[&str]) -> Self {
        let command = build_command(data_directory.path(), &[SERVE_ARGUMENTS, options].concat());
        Self {
            process: ServerProcess::spawn_and_wait(command),
            data_directory,
        }
    }

    /// Ends the process without a clean shutdown (`SIGKILL` on Unix).
    pub fn kill_process(&mut self) {
        self.process.child.kill().unwrap();
        self.process.child.wait().unwrap();
    }

    /// Kills the process and starts another on the same data directory.
    pub fn restart_process(&mut self) {
        self.restart_with_command(build_command(self.get_data_directory(), SERVE_ARGUMENTS));
    }

    pub fn restart_with_command(&mut self, command: Command) {
        self.kill_process();
        self.process = ServerProcess::spawn_and_wait(command);
    }

    pub fn get_data_directory(&self) -> &Path {
        self.data_directory.path()
    }

    pub fn get_url(&self) -> &str {
        &self.process.url
    }

    /// Returns the socket address, as `host:port`.
    pub fn get_address(&self) -> &str {
        self.get_url().trim_start_matches("http://")
    }

    pub fn get_gm_token(&self) -> &str {
        &self.process.gm_token
    }

    pub fn send_request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> HttpResponse {
        let url = format!("{}{path}", self.get_url());
        send_http_request(method, &url, headers, body.as_bytes()).unwrap()
    }

    pub fn send_with_token(
        &self,
        token: &str,
        method: &str,
        path: &str,
        body: &str,
    ) -> HttpResponse {
        let authorization = format_bearer(token);
        self.send_request(method, path, &[("authorization", &authorization)], body)
    }

    pub fn send_as_gm(&self, method: &str, path: &str, body: &str) -> HttpResponse {
        self.send_with_token(self.get_gm_token(), method, path, body)
    }

    /// Sends a `GET` request as the GM, asserts status 200 and returns the response body.
    #[track_caller]
    pub fn get_text(&self, path: &str) -> String {
        let response = self.send_as_gm("GET", path, "");
        assert_eq!(response.status, 200, "{path}: {}", response.body);
        response.body
    }

    #[track_caller]
    pub fn get_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get_text(path)).unwrap()
    }

    /// Sends a `POST` request as the GM.
    pub fn post_json(&self, path: &str, body: &Value) -> HttpResponse {
        self.send_as_gm("POST", path, &body.to_string())
    }

    /// Creates table 1, runs `script` on it and returns its watch token.
    #[track_caller]
    pub fn create_table(&self, rules: &str, script: &str) -> String {
        let response = self.post_json("/api/tables", &json!({"name": "Test", "rules": rules}));
        response.assert_status(201);
        self.run_script(script);
        response.parse_json()["watch_token"]
            .as_str()
            .unwrap()
            .into()
    }

    /// Runs the `; `-separated commands of `script` as the GM and returns the final revision.
    #[track_caller]
    pub fn run_script(&self, script: &str) -> i64 {
        let mut revision = 0;
        for line in script.split("; ") {
            let response = self.send_gm_command(&json!({ "line": line }));
            assert_eq!(response.status, 200, "{line}: {}", response.body);
            revision = response.parse_json()["revision"].as_i64().unwrap();
        }
        revision
    }

    pub fn send_command(&self, token: &str, request: &Value) -> HttpResponse {
        self.send_with_token(
            token,
            "POST",
            "/api/tables/1/commands",
            &request.to_string(),
        )
    }

    pub fn send_gm_command(&self, request: &Value) -> HttpResponse {
        self.send_command(self.get_gm_token(), request)
    }

    pub fn get_view(&self, token: &str) -> Value {
        let response = self.send_with_token(token, "GET", "/api/tables/1", "");
        response.parse_json()["view"].take()
    }

    pub fn get_gm_view(&self) -> Value {
        self.get_view(self.get_gm_token())
    }

    pub fn send_claim(&self, watch_token: &str, name: &str) -> HttpResponse {
        let body = json!({ "name": name }).to_string();
        self.send_with_token(watch_token, "POST", "/api/tables/1/claims", &body)
    }

    /// Claims the PC called `name` and returns the player token.
    pub fn claim_character(&self, watch_token: &str, name: &str) -> String {
        let claim = self.send_claim(watch_token, name).parse_json();
        claim["token"].as_str().unwrap().into()
    }

    /// Opens a WebSocket. The error is the HTTP status of a rejected handshake.
    pub fn open_socket(
        &self,
        path: &str,
        headers: &[(&'static str, &str)],
    ) -> Result<WebSocketClient, u16> {
        WebSocketClient::connect_to(self.get_address(), path, headers)
    }

    /// Opens the API's WebSocket, which sends the view for `token` after each change.
    pub fn open_view_socket(&self, token: &str) -> WebSocketClient {
        let authorization = format_bearer(token);
        self.open_socket("/api/tables/1/live", &[("authorization", &authorization)])
            .unwrap()
    }
}
