//! Kills a busy server at random times. `ONDECK_KILLS=N` sets the number of kills.

use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use ondeck::{Roller, Seeded};
use serde_json::{Value, json};

use crate::support::http::{format_bearer, send_http_request};
use crate::support::json::find_row;
use crate::support::process::build_command;
use crate::support::server::{SERVE_ARGUMENTS, TestServer};

const PC_NAMES: [&str; 4] = ["Ana", "Bram", "Cyd", "Dov"];
const INITIAL_HIT_POINTS: u64 = 1_000_000;

const DEFAULT_KILL_COUNT: u32 = 30;
/// The server is also killed during startup after every this many kills.
const STARTUP_KILL_INTERVAL: u32 = 4;
const MAX_RESPONSES_BEFORE_KILL: u32 = 40;
const MAX_KILL_DELAY_MICROS: u32 = 3_000;
const MAX_STARTUP_KILL_DELAY_MICROS: u32 = 20_000;

/// A sequence of commands in which each response shows that all earlier ones were applied once.
#[derive(Clone, Copy)]
enum Workload {
    /// Each command removes one hit point from the PC.
    Damage { pc_name: &'static str },
    /// Alternates `start` and `end`, which write several rows and are refused if repeated.
    StartAndEnd,
}

impl Workload {
    fn build_request(self, sequence_number: u64) -> Value {
        match self {
            Self::Damage { pc_name } => json!({
                "line": format!("damage {pc_name} 1"),
                "key": format!("{pc_name}-{sequence_number}"),
            }),
            Self::StartAndEnd => json!({
                "line": if sequence_number.is_multiple_of(2) { "end" } else { "start" },
                "key": format!("phase-{sequence_number}"),
            }),
        }
    }

    fn assert_view(self, view: &Value, sequence_number: u64) {
        match self {
            Self::Damage { pc_name } => {
                let row = find_row(view, pc_name).unwrap();
                assert_eq!(row["hp"], INITIAL_HIT_POINTS - sequence_number, "{pc_name}");
            }
            Self::StartAndEnd => {
                let has_ended = view["phase"] == "ended";
                assert_eq!(
                    has_ended,
                    sequence_number.is_multiple_of(2),
                    "{sequence_number}"
                );
            }
        }
    }
}

struct Client {
    workload: Workload,
    acknowledged_count: u64,
    /// The number of commands that were resent because the server saved them but did not respond.
    duplicate_count: u64,
}

impl Client {
    fn new(workload: Workload) -> Self {
        Self {
            workload,
            acknowledged_count: 0,
            duplicate_count: 0,
        }
    }

    /// Sends the first unacknowledged command. Fails if no response arrives.
    fn send_next_command(&mut self, server_url: &str, gm_token: &str) -> Result<(), ureq::Error> {
        let sequence_number = self.acknowledged_count + 1;
        let body = self.workload.build_request(sequence_number).to_string();
        let url = format!("{server_url}/api/tables/1/commands");
        let bearer = format_bearer(gm_token);
        let headers = [("authorization", bearer.as_str())];
        let response = send_http_request("POST", &url, &headers, body.as_bytes())?;
        assert_eq!(response.status, 200, "{body}: {}", response.body);

        let result = response.parse_json();
        self.workload.assert_view(&result["view"], sequence_number);
        self.acknowledged_count = sequence_number;
        if result["events"].as_array().is_none_or(Vec::is_empty) {
            self.duplicate_count += 1;
        }
        Ok(())
    }
}

fn sleep_randomly(random: &mut Seeded, max_micros: u32) {
    thread::sleep(Duration::from_micros(random.roll(max_micros).into()));
}

/// Kills `server` after a random number of responses, so that a slow machine is also under load.
fn kill_under_load(server: &mut TestServer, clients: &mut [Client], random: &mut Seeded) {
    let url = &server.get_url().to_owned();
    let gm_token = &server.get_gm_token().to_owned();
    let (response_sender, response_receiver) = mpsc::channel();
    thread::scope(|scope| {
        for client in clients {
            let response_sender = response_sender.clone();
            scope.spawn(move || {
                while client.send_next_command(url, gm_token).is_ok() {
                    response_sender.send(()).unwrap();
                }
            });
        }
        drop(response_sender);
        let expected_count = random.roll(MAX_RESPONSES_BEFORE_KILL) as usize;
        let actual_count = response_receiver.iter().take(expected_count).count();
        assert_eq!(
            actual_count, expected_count,
            "the server stopped before it was killed"
        );
        sleep_randomly(random, MAX_KILL_DELAY_MICROS);
        server.kill_process();
    });
}

/// Starts another process and kills it while it may be recovering the WAL file.
fn kill_during_startup(server: &TestServer, random: &mut Seeded) {
    let mut child = build_command(server.get_data_directory(), SERVE_ARGUMENTS)
        .spawn()
        .unwrap();
    sleep_randomly(random, MAX_STARTUP_KILL_DELAY_MICROS);
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn every_acknowledged_command_is_applied_exactly_once() {
    let kill_count =
        env::var("ONDECK_KILLS").map_or(DEFAULT_KILL_COUNT, |value| value.parse().unwrap());
    let mut random = Seeded::new(kill_count.into());
    let mut server = TestServer::start_empty();
    let add_commands = PC_NAMES.map(|name| format!("add pc {name} hp={INITIAL_HIT_POINTS}"));
    server.create_table("pathfinder auto=all", &add_commands.join("; "));
    let mut clients = Vec::from(PC_NAMES.map(|pc_name| Client::new(Workload::Damage { pc_name })));
    clients.push(Client::new(Workload::StartAndEnd));

    for kill_index in 0..kill_count {
        kill_under_load(&mut server, &mut clients, &mut random);
        if kill_index.is_multiple_of(STARTUP_KILL_INTERVAL) {
            kill_during_startup(&server, &mut random);
        }
        server.restart_process();
    }

    for client in &mut clients {
        client
            .send_next_command(server.get_url(), server.get_gm_token())
            .unwrap();
    }
    let command_count: u64 = clients.iter().map(|client| client.acknowledged_count).sum();
    let expected_revision = add_commands.len() as u64 + command_count;
    assert_eq!(
        server.get_json("/api/tables/1")["revision"],
        expected_revision
    );

    let duplicate_count: u64 = clients.iter().map(|client| client.duplicate_count).sum();
    println!(
        "{kill_count} kills, {command_count} commands, \
         {duplicate_count} of them saved but sent again"
    );
}
