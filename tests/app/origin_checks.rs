//! Which pages may use the GM's cookie, directly and through a reverse proxy.

use crate::support::server::TestServer;

type Headers = &'static [(&'static str, &'static str)];

const HOST_OPTIONS: &[&str] = &[
    "--host=table.example",
    "--host=overlay.example",
    "--host=ported.example:8443",
    "--host=localhost",
    "--host=127.0.0.1",
];

/// The `Origin` and `Host` headers of a request, and the headers that a proxy added.
#[rustfmt::skip]
const ACCEPTED_REQUESTS: &[(&str, &str, Headers)] = &[
    ("http://table.example:7420", "table.example:7420", &[]),
    ("http://table.example", "TABLE.example", &[]),
    ("http://[::1]:7420", "[::1]:7420", &[]),
    // A proxy that keeps `Host`.
    ("https://table.example", "table.example", &[("x-forwarded-proto", "https")]),
    ("https://table.example", "table.example:443", &[]),
    ("https://table.example:8443", "table.example:8443", &[]),
    // A proxy that replaces `Host`, or removes its port.
    ("https://table.example", "127.0.0.1:7420", &[]),
    ("https://table.example:8443", "127.0.0.1:7420", &[("x-forwarded-host", "table.example:8443")]),
    ("https://ported.example:8443", "127.0.0.1:7420", &[]),
    ("https://ported.example:8443", "ported.example", &[]),
];

#[rustfmt::skip]
const REJECTED_REQUESTS: &[(&str, &str, Headers)] = &[
    ("http://table.example:8000", "table.example:7420", &[]),
    ("http://table.example", "table.example:7420", &[]),
    ("https://table.example", "table.example:7420", &[]),
    ("https://overlay.example", "table.example:7420", &[]),
    ("http://overlay.example:7420", "table.example:7420", &[]),
    ("http://localhost:8000", "localhost:7420", &[]),
    ("https://localhost", "localhost:7420", &[]),
    ("http://127.0.0.1:8000", "127.0.0.1:7420", &[]),
    ("https://table.example:8443", "table.example", &[]),
    ("http://table.example", "table.example", &[("x-forwarded-proto", "https")]),
    ("http://table.example", "127.0.0.1:7420", &[]),
    ("https://table.example:8443", "127.0.0.1:7420", &[]),
    ("https://table.example", "127.0.0.1:7420", &[("x-forwarded-host", "table.example:8443")]),
    ("https://other.example", "127.0.0.1:7420", &[("x-forwarded-host", "other.example")]),
    ("https://ported.example", "127.0.0.1:7420", &[]),
];

fn start_server() -> TestServer {
    TestServer::start_with_options(tempfile::tempdir().unwrap(), HOST_OPTIONS)
}

#[test]
fn only_the_exact_origin_may_use_the_gm_cookie() {
    let server = start_server();
    server.create_table("defilar", "add pc Ana hp=50");
    let cookie = format!("ondeck_gm={}", server.get_gm_token());
    for (requests, expected_error) in [(ACCEPTED_REQUESTS, None), (REJECTED_REQUESTS, Some(403))] {
        for &(origin, host, proxy_headers) in requests {
            let mut headers = vec![("origin", origin), ("host", host), ("cookie", &cookie)];
            headers.extend(proxy_headers);
            let body = r#"{"line": "damage Ana 1"}"#;
            let response = server.send_request("POST", "/api/tables/1/commands", &headers, body);
            assert_eq!(
                response.status,
                expected_error.unwrap_or(200),
                "{headers:?}"
            );
            for path in ["/api/tables/1/live", "/t/1/live/gm"] {
                let socket = server.open_socket(path, &headers);
                assert_eq!(socket.err(), expected_error, "{path} with {headers:?}");
            }
        }
    }
}

#[test]
fn overlay_on_an_allowed_host_gets_only_the_role_of_its_query_token() {
    let server = start_server();
    let watch_token = server.create_table("defilar", "add pc Ana; add enemy Spy hidden=yes");
    let cookie = format!("ondeck_gm={}", server.get_gm_token());
    let open_socket = |origin: &str, path: &str| {
        server.open_socket(path, &[("origin", origin), ("cookie", &cookie)])
    };
    let overlay_origin = "http://overlay.example:8000";
    let view_path = format!("/api/tables/1/live?token={watch_token}");

    let mut socket = open_socket(overlay_origin, &view_path).unwrap();
    assert_eq!(socket.read_json()["view"], server.get_view(&watch_token));

    let rejected_requests = [
        ("http://other.example", view_path.as_str(), 403),
        (overlay_origin, "/api/tables/1/live?token=", 401),
        (overlay_origin, "/t/1/live/gm?token=0123", 403),
    ];
    for (origin, path, expected_status) in rejected_requests {
        let socket = open_socket(origin, path);
        assert_eq!(socket.err(), Some(expected_status), "{origin} on {path}");
    }
}

#[test]
fn host_option_with_a_port_gives_https_links() {
    let options = ["--host=table.example:8443"];
    let server = TestServer::start_with_options(tempfile::tempdir().unwrap(), &options);
    let response = server.send_as_gm("POST", "/api/invitation", "");
    assert_eq!(response.parse_json()["url"], "https://table.example:8443");
}
