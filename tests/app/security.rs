//! The server's default protections: origin checks, cookies, limits and listening addresses.

use std::io::Write;
use std::iter;
use std::net::TcpStream;

use serde_json::json;

use crate::support::assertions::{assert_contains, assert_starts_with};
use crate::support::http::format_bearer;
use crate::support::server::TestServer;

const INVALID_TOKEN: &str = "0123";
const FLOOD_MESSAGE_COUNT: usize = 5_000;

#[test]
fn foreign_host_or_origin_header_is_rejected() {
    let server = TestServer::start_empty();
    server.create_table("defilar", "add pc Ana");
    let bearer = format_bearer(server.get_gm_token());
    let authorization = ("authorization", bearer.as_str());
    let foreign_headers = [
        ("host", "evil.example"),
        ("host", "127.0.0.1.evil.example"),
        ("origin", "http://evil.example"),
        ("origin", "null"),
        ("origin", "http://127.0.0.1:1"),
    ];
    for header in foreign_headers {
        let headers = [authorization, header];
        let response = server.send_request("GET", "/api/tables/1", &headers, "");
        assert_eq!(response.status, 403, "{header:?}");
        let socket = server.open_socket("/api/tables/1/live", &headers);
        assert_eq!(socket.err(), Some(403), "{header:?}");
    }
    let headers = [authorization, ("origin", server.get_url())];
    server
        .send_request("GET", "/api/tables/1", &headers, "")
        .assert_status(200);
}

#[test]
fn login_links_set_http_only_same_site_cookies() {
    let server = TestServer::start_empty();
    let watch_token = server.create_table("defilar", "add pc Ana");
    for (link_prefix, token, page_path) in [
        ("/gm", server.get_gm_token(), "/t/1"),
        ("/join/1", &watch_token, "/t/1/phone"),
        ("/tv/1", &watch_token, "/t/1/tv"),
    ] {
        let open_link =
            |token| server.send_request("GET", &format!("{link_prefix}/{token}"), &[], "");
        assert!(!open_link(INVALID_TOKEN).headers.contains_key("set-cookie"));

        let redirect = open_link(token);
        assert_contains(redirect.get_header("set-cookie"), "; HttpOnly");
        assert_contains(redirect.get_header("set-cookie"), "; SameSite=");
        assert_eq!(redirect.get_header("location"), page_path);

        let headers = [("cookie", redirect.get_cookie_pair())];
        let page = server.send_request("GET", page_path, &headers, "");
        page.assert_status(200);
        assert_starts_with(
            page.get_header("content-security-policy"),
            "default-src 'none'; script-src 'self';",
        );
    }
}

#[test]
fn invalid_requests_return_json_errors_and_change_nothing() {
    let server = TestServer::start_empty();
    server.create_table("defilar", "add pc Ana");
    let oversized_body = json!({"line": "x".repeat(40_000)}).to_string();
    let deeply_nested_body = "[".repeat(20_000);
    let requests = [
        ("POST", "/api/tables/1/commands", &*oversized_body, 413),
        ("POST", "/api/tables/1/commands", &deeply_nested_body, 400),
        ("POST", "/api/tables/1/commands", r#"{"line": 7}"#, 400),
        ("POST", "/api/tables", r#"{"rules": "no-such-game"}"#, 422),
        ("GET", "/api/tables/one", "", 400),
        ("GET", "/api/tables/9", "", 404),
        ("PUT", "/api/tables", "", 405),
    ];
    for (method, path, body, expected_status) in requests {
        let response = server.send_as_gm(method, path, body);
        assert_eq!(response.status, expected_status, "{method} {path}");
        let error = &response.parse_json()["error"];
        assert!(error["code"].is_string());
        assert!(error["message"].is_string());
    }
    assert_eq!(server.get_json("/api/tables").as_array().unwrap().len(), 1);
    assert_eq!(server.run_script("add pc Bram"), 2);
}

#[test]
fn stalled_flooding_or_disconnected_clients_do_not_affect_a_table() {
    let server = TestServer::start_empty();
    let watch_token = server.create_table("defilar", "add enemy Rat x300 hp=5; start");
    let _stalled_socket = server.open_view_socket(server.get_gm_token());
    let mut incomplete_request = TcpStream::connect(server.get_address()).unwrap();
    incomplete_request.write_all(b"GET /api/tab").unwrap();
    drop(server.open_view_socket(&watch_token));

    let cookie = format!("ondeck_watch={watch_token}");
    let mut flooding_socket = server
        .open_socket("/t/1/live/tv", &[("cookie", &cookie)])
        .unwrap();
    let sent_count = (0..FLOOD_MESSAGE_COUNT)
        .take_while(|_| flooding_socket.send_text("{}").is_ok())
        .count();
    let received_count = iter::from_fn(|| flooding_socket.read_text()).count();
    assert!(
        received_count < FLOOD_MESSAGE_COUNT,
        "all {sent_count} pings were answered"
    );

    // These updates are much larger than the buffers of the stalled socket.
    let mut reading_socket = server.open_view_socket(&watch_token);
    let last_revision = server.run_script(&["next"; 60].join("; "));
    while reading_socket.read_json()["revision"] != last_revision {}

    let is_rate_limited = (0..FLOOD_MESSAGE_COUNT)
        .map(|_| server.send_with_token(INVALID_TOKEN, "GET", "/api/tables", ""))
        .any(|response| response.status == 429);
    assert!(is_rate_limited);
    assert_eq!(server.run_script("next"), last_revision + 1);
}

// Other systems have only one loopback address by default.
#[cfg(target_os = "linux")]
#[test]
fn only_an_invitation_opens_a_second_address_and_it_survives_a_restart() {
    use crate::support::http::send_http_request;

    const SECOND_ADDRESS: &str = "127.0.0.2";

    let is_second_address_open = |server: &TestServer| {
        let url = server.get_url().replace("127.0.0.1", SECOND_ADDRESS);
        send_http_request("GET", &url, &[], b"").is_ok()
    };
    let mut server = TestServer::start_empty();
    assert!(!is_second_address_open(&server));
    server.post_json("/api/invitation", &json!({ "address": SECOND_ADDRESS }));
    assert!(is_second_address_open(&server));
    server.restart_process();
    assert!(is_second_address_open(&server));
    server.send_as_gm("DELETE", "/api/invitation", "");
    assert!(!is_second_address_open(&server));
}
