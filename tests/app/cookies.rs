//! Servers on different ports of one host share a browser's cookies.

use std::collections::BTreeMap;
use std::fs;

use crate::support::http::HttpResponse;
use crate::support::server::TestServer;

/// The cookies of one browser for one host.
#[derive(Default)]
struct CookieStore {
    pairs_by_name: BTreeMap<String, String>,
}

impl CookieStore {
    fn send_request(
        &self,
        server: &TestServer,
        method: &str,
        path: &str,
        body: &str,
    ) -> HttpResponse {
        let pairs: Vec<&str> = self.pairs_by_name.values().map(String::as_str).collect();
        server.send_request(method, path, &[("cookie", &pairs.join("; "))], body)
    }

    fn store_cookie(&mut self, response: &HttpResponse) {
        let pair = response.get_cookie_pair();
        let (name, _) = pair.split_once('=').unwrap();
        self.pairs_by_name.insert(name.into(), pair.into());
    }

    fn open_link(&mut self, server: &TestServer, path: &str) {
        self.store_cookie(&self.send_request(server, "GET", path, ""));
    }

    fn sign_in_as_gm(&mut self, server: &TestServer) {
        self.open_link(server, &format!("/gm/{}", server.get_gm_token()));
    }
}

#[test]
fn signing_in_to_a_second_server_keeps_every_role_on_the_first() {
    let servers = [TestServer::start_empty(), TestServer::start_empty()];
    let mut gm = CookieStore::default();
    let mut player = CookieStore::default();
    let mut tv = CookieStore::default();
    for server in &servers {
        let watch_token = server.create_table("defilar", "add pc Ana hp=5");
        gm.sign_in_as_gm(server);
        tv.open_link(server, &format!("/tv/1/{watch_token}"));
        player.store_cookie(&server.send_claim(&watch_token, "Ana"));
    }
    for server in &servers {
        gm.send_request(server, "GET", "/t/1", "")
            .assert_status(200);
        tv.send_request(server, "GET", "/t/1/tv", "")
            .assert_status(200);
        let body = r#"{"line": "damage Ana 1"}"#;
        let response = player.send_request(server, "POST", "/api/tables/1/commands", body);
        response.assert_status(200);
    }
}

#[test]
fn cookie_name_survives_a_restart_and_differs_for_a_copied_data_directory() {
    let mut server = TestServer::start_empty();
    let mut gm = CookieStore::default();
    gm.sign_in_as_gm(&server);
    server.restart_process();
    gm.sign_in_as_gm(&server);
    assert_eq!(gm.pairs_by_name.len(), 1);

    server.kill_process();
    let copy_directory = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(server.get_data_directory()).unwrap() {
        let entry = entry.unwrap();
        if entry.file_name().to_string_lossy().starts_with("ondeck.db") {
            fs::copy(entry.path(), copy_directory.path().join(entry.file_name())).unwrap();
        }
    }
    let copy_server = TestServer::start_in(copy_directory);
    assert_eq!(copy_server.get_gm_token(), server.get_gm_token());
    gm.sign_in_as_gm(&copy_server);
    assert_eq!(gm.pairs_by_name.len(), 2);
}
