//! Installing, listing and removing a pack.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::mirror::{FILE_NAME, Mirror, PACK_ID, serve_requests, write_response_head};
use crate::support::assertions::assert_contains;
use crate::support::json::list_field_values;
use crate::support::process::run_ondeck_in;
use crate::support::server::TestServer;

const PACK_PATH: &str = "/api/bestiaries/dnd5e-2014";
const POLL_INTERVAL: Duration = Duration::from_millis(20);
const MAX_POLL_COUNT: usize = 1_000;

fn list_packs(data_directory: &Path) -> Value {
    run_ondeck_in(data_directory, &["bestiary", "list", "--json"], "").parse_json()
}

fn get_server_status(server: &TestServer) -> Value {
    server.get_json("/api/bestiaries")[1].take()
}

#[test]
fn listing_the_packs_writes_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let packs = list_packs(directory.path());
    assert_eq!(
        list_field_values(&packs, "id"),
        ["pathfinder", "dnd5e-2014", "dnd5e-2024"]
    );
    assert_eq!(list_field_values(&packs, "creatures"), [1_844, 334, 331]);
    assert_eq!(list_field_values(&packs, "state"), ["available"; 3]);
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);
}

#[test]
fn installed_pack_shows_its_licence_works_without_its_mirror_and_can_be_removed() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path();
    let mirror = Mirror::create();
    let output = mirror.install_from(mirror.get_path(), path);
    for expected in [
        "3 creatures",
        "Open Game License 1.0a",
        "Wizards of the Coast",
    ] {
        assert_contains(&output.stdout, expected);
    }
    drop(mirror);
    assert_eq!(list_packs(path)[1]["installed"], true);
    run_ondeck_in(path, &["library", "show", "bog imp"], "").assert_success();

    let remove_pack = || run_ondeck_in(path, &["bestiary", "remove", PACK_ID], "");
    remove_pack().assert_success();
    remove_pack().assert_failure("is not installed");
    run_ondeck_in(path, &["library", "show", "bog imp"], "").assert_failure("nothing called");
}

#[test]
fn mirror_can_have_a_subdirectory_for_the_pack() {
    let mirror = Mirror::create();
    let subdirectory = Path::new(mirror.get_path()).join(PACK_ID);
    fs::create_dir(&subdirectory).unwrap();
    fs::rename(mirror.get_file_path(), subdirectory.join(FILE_NAME)).unwrap();
    mirror.install_in(tempfile::tempdir().unwrap().path());
}

#[test]
fn changed_or_missing_file_is_named_and_leaves_the_installed_pack() {
    let directory = tempfile::tempdir().unwrap();
    let mirror = Mirror::create();
    mirror.install_in(directory.path());
    let mut changed_contents = mirror.contents.clone();
    changed_contents[20] ^= 1;
    for (contents, expected_message) in [
        (Some(changed_contents), "has changed: its SHA-256"),
        (
            Some(mirror.contents[..10].to_vec()),
            "is incomplete or has changed: it has 10 bytes",
        ),
        (
            Some(mirror.contents.repeat(2)),
            "has changed: it has more than",
        ),
        (None, "cannot be read"),
    ] {
        match contents {
            Some(contents) => fs::write(mirror.get_file_path(), contents).unwrap(),
            None => fs::remove_file(mirror.get_file_path()).unwrap(),
        }
        let output = mirror.install_from(mirror.get_path(), directory.path());
        output.assert_failure(&format!("{FILE_NAME} {expected_message}"));
        assert_contains(&output.stderr, "Nothing was installed");
        assert_eq!(list_packs(directory.path())[1]["state"], "installed");
    }
}

#[test]
fn file_that_matches_only_a_custom_catalogue_is_refused_without_it() {
    let directory = tempfile::tempdir().unwrap();
    let mirror = Mirror::create();
    let arguments = ["bestiary", "install", PACK_ID, "--from", mirror.get_path()];
    run_ondeck_in(directory.path(), &arguments, "").assert_failure("has changed");
}

#[test]
fn failed_download_installs_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let mirror = Mirror::create();
    let size = mirror.contents.len();
    let cases = [
        (
            serve_requests(2, |stream| write_response_head(stream, 404, 0)),
            "HTTP status 404",
        ),
        (
            serve_requests(1, |stream| write_response_head(stream, 500, 0)),
            "HTTP status 500",
        ),
        (
            serve_requests(1, move |stream| write_response_head(stream, 200, size)),
            "the connection closed before the end",
        ),
    ];
    for (url, expected_message) in cases {
        mirror
            .install_from(&url, directory.path())
            .assert_failure(expected_message);
    }
    let empty_mirror = Mirror::from_contents(b"[]".to_vec());
    let output = empty_mirror.install_from(empty_mirror.get_path(), directory.path());
    output.assert_failure("the pack's files cannot be read");
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);
}

#[test]
fn server_reports_progress_and_keeps_playing_during_a_download() {
    const FIRST_PART_BYTES: usize = 100;

    let mirror = Mirror::create();
    let contents = mirror.contents.clone();
    let (resume_sender, resume_receiver) = mpsc::channel();
    let url = serve_requests(1, move |stream| {
        write_response_head(stream, 200, contents.len());
        stream.write_all(&contents[..FIRST_PART_BYTES]).unwrap();
        resume_receiver.recv().unwrap();
        stream.write_all(&contents[FIRST_PART_BYTES..]).unwrap();
    });
    let server = mirror.start_server(&url);
    thread::scope(|scope| {
        let installation = scope.spawn(|| server.send_as_gm("POST", PACK_PATH, ""));
        let has_progress = (0..MAX_POLL_COUNT).any(|_| {
            thread::sleep(POLL_INTERVAL);
            get_server_status(&server)["received_bytes"] == FIRST_PART_BYTES
        });
        assert!(has_progress);
        server.send_as_gm("POST", PACK_PATH, "").assert_status(422);
        server.create_table(PACK_ID, "add pc Ana");
        assert_eq!(server.get_json("/api/library")["total"], 0);
        resume_sender.send(()).unwrap();
        assert_eq!(
            installation.join().unwrap().parse_json()["state"],
            "installed"
        );
    });
    assert_eq!(server.get_json("/api/library")["total"], 3);
    assert_contains(
        &server.get_text(&format!("{PACK_PATH}/licence")),
        "Open Game License",
    );
    server
        .send_as_gm("DELETE", PACK_PATH, "")
        .assert_status(200);
    assert_eq!(server.get_json("/api/library")["total"], 0);
}

#[test]
fn server_lists_a_failure_until_an_installation_succeeds() {
    let mirror = Mirror::create();
    let server = mirror.start_server(mirror.get_path());
    fs::write(mirror.get_file_path(), "changed").unwrap();
    let response = server.post_json(PACK_PATH, &json!({}));
    response.assert_status(502);
    let error = response.parse_json()["error"].take();
    assert_eq!(error["code"], "download_failed");
    assert_eq!(get_server_status(&server)["message"], error["message"]);

    fs::write(mirror.get_file_path(), &mirror.contents).unwrap();
    server.post_json(PACK_PATH, &json!({})).assert_status(200);
    assert_eq!(get_server_status(&server)["state"], "installed");
}

#[test]
fn damaged_pack_is_named_and_the_library_keeps_working() {
    let mirror = Mirror::create();
    let server = TestServer::start_empty();
    let path = server.get_data_directory();
    server.create_table(PACK_ID, "add pc Ana");
    server.post_json("/api/library", &json!({"name": "Rat"}));
    mirror.install_in(path);
    let pack_path = path.join("bestiaries/dnd5e-2014.pack");
    let intact_bytes = fs::read(&pack_path).unwrap();
    let mut flipped_bytes = intact_bytes.clone();
    flipped_bytes[intact_bytes.len() - 20] ^= 1;

    for bytes in [&flipped_bytes[..], &intact_bytes[..200], &[], &[0xff; 9]] {
        fs::write(&pack_path, bytes).unwrap();
        assert_eq!(list_packs(path)[1]["state"], "damaged");
        let results = server.get_json("/api/library");
        assert_eq!(results["total"], 1);
        assert_contains(
            &results["damaged"].to_string(),
            "the pack dnd5e-2014 is damaged",
        );
        let response = server.send_gm_command(&json!({"line": "add bog imp"}));
        assert_contains(&response.body, "the pack dnd5e-2014 is damaged");
        server.run_script("add rat");
    }
    mirror.install_in(path);
    server.run_script("add bog imp");
}
