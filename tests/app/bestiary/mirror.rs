//! A mirror of the pack `dnd5e-2014` with invented creatures, and a catalogue that pins its file.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::support::process::{ProcessOutput, build_command, run_command};
use crate::support::server::{SERVE_ARGUMENTS, TestServer};

pub const PACK_ID: &str = "dnd5e-2014";
pub const FILE_NAME: &str = "5e-SRD-Monsters.json";
/// Occurs only in the text of the pack's stat blocks.
pub const TRAIT_TEXT: &str = "It leaves no tracks in mud.";

pub struct Mirror {
    directory: TempDir,
    pub contents: Vec<u8>,
}

impl Mirror {
    pub fn create() -> Self {
        let monsters = json!([
            build_monster("Bog Imp", 0.25, 9),
            build_monster("Mud Hen", 0.125, 4),
            build_monster("Peat Golem", 5.0, 80),
        ]);
        Self::from_contents(monsters.to_string().into_bytes())
    }

    pub fn from_contents(contents: Vec<u8>) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let digest = Sha256::digest(&contents);
        let sha256: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        let size = contents.len();
        let catalogue =
            format!("[[{PACK_ID}]]\nname = '{FILE_NAME}'\nsize = {size}\nsha256 = '{sha256}'\n");
        fs::write(directory.path().join("catalogue.toml"), catalogue).unwrap();
        fs::write(directory.path().join(FILE_NAME), &contents).unwrap();
        Self {
            directory,
            contents,
        }
    }

    pub fn get_path(&self) -> &str {
        self.directory.path().to_str().unwrap()
    }

    pub fn get_file_path(&self) -> PathBuf {
        self.directory.path().join(FILE_NAME)
    }

    /// Runs `ondeck bestiary install` with the mirror at `location`.
    pub fn install_from(&self, location: &str, data_directory: &Path) -> ProcessOutput {
        let arguments = ["bestiary", "install", PACK_ID, "--from", location];
        run_command(self.build_command(data_directory, &arguments), "")
    }

    #[track_caller]
    pub fn install_in(&self, data_directory: &Path) {
        self.install_from(self.get_path(), data_directory)
            .assert_success();
    }

    /// Starts a server that installs from the mirror at `location`.
    pub fn start_server(&self, location: &str) -> TestServer {
        let mut server = TestServer::start_empty();
        let mut command = self.build_command(server.get_data_directory(), SERVE_ARGUMENTS);
        command.env("ONDECK_BESTIARY_MIRROR", location);
        server.restart_with_command(command);
        server
    }

    fn build_command(&self, data_directory: &Path, arguments: &[&str]) -> Command {
        let mut command = build_command(data_directory, arguments);
        command.env(
            "ONDECK_BESTIARY_CATALOGUE",
            self.directory.path().join("catalogue.toml"),
        );
        command
    }
}

/// Calls `respond` for each of the first `request_count` requests to a loopback port, and returns
/// the URL of that port.
pub fn serve_requests(
    request_count: usize,
    mut respond: impl FnMut(&mut TcpStream) + Send + 'static,
) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming().take(request_count) {
            let mut stream = stream.unwrap();
            let mut header_lines = BufReader::new(&stream).lines().map_while(Result::ok);
            header_lines.find(String::is_empty);
            respond(&mut stream);
        }
    });
    url
}

pub fn write_response_head(stream: &mut TcpStream, status: u16, content_length: usize) {
    write!(
        stream,
        "HTTP/1.1 {status} X\r\nContent-Length: {content_length}\r\n\r\n"
    )
    .unwrap();
}

fn build_monster(name: &str, challenge_rating: f64, hit_points: i32) -> Value {
    json!({
        "index": name.to_lowercase(), "name": name, "size": "Small", "type": "fey",
        "alignment": "neutral", "armor_class": [{"type": "natural", "value": 13}],
        "hit_points": hit_points, "hit_dice": "2d6", "hit_points_roll": "2d6+2",
        "strength": 8, "dexterity": 14, "constitution": 12,
        "intelligence": 10, "wisdom": 10, "charisma": 10,
        "challenge_rating": challenge_rating,
        "special_abilities": [{"name": "Light Step", "desc": TRAIT_TEXT}],
        "actions": [{
            "name": "Peck",
            "desc": "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. \
                     Hit: 5 (1d6 + 2) piercing damage.",
        }],
    })
}
