//! A client can neither evade the rate limit nor use up that of another table.
//!
//! All requests come from one address, as they do behind a proxy.

use serde_json::json;

use crate::support::http::HttpResponse;
use crate::support::server::TestServer;

const MAX_FLOOD_REQUESTS: usize = 5_000;
/// Within the burst of a full bucket, but far more than an empty one refills meanwhile.
const PROBE_REQUEST_COUNT: usize = 100;
const INVALID_TOKEN: &str = "0123";

/// Sends requests until one gets status 429. `send_request` takes the index of the request.
#[track_caller]
fn exhaust_bucket(send_request: impl Fn(usize) -> HttpResponse) {
    let is_limited = (0..MAX_FLOOD_REQUESTS).any(|index| send_request(index).status == 429);
    assert!(is_limited, "{MAX_FLOOD_REQUESTS} requests were not limited");
}

#[test]
fn varying_the_table_id_does_not_evade_the_limit() {
    let server = TestServer::start_empty();
    let watch_token = server.create_table("defilar", "add pc Ana");
    exhaust_bucket(|index| {
        server.send_with_token(&watch_token, "GET", &format!("/api/tables/{index}"), "")
    });
}

#[test]
fn varying_the_tokens_does_not_evade_the_limit() {
    let server = TestServer::start_empty();
    let watch_token = server.create_table("defilar", "add pc Ana");
    exhaust_bucket(|index| {
        let cookies = format!("ondeck_a={index}; ondeck_b={watch_token}");
        server.send_request("GET", "/api/tables/1", &[("cookie", &cookies)], "")
    });
}

#[test]
fn flood_without_a_valid_token_does_not_limit_the_players_of_a_table() {
    let server = TestServer::start_empty();
    let watch_token = server.create_table("defilar", "add pc Ana");
    let other_table = server.post_json("/api/tables", &json!({})).parse_json();
    let other_watch_token = other_table["watch_token"].as_str().unwrap();

    for flood_token in ["", INVALID_TOKEN, other_watch_token] {
        exhaust_bucket(|_| server.send_with_token(flood_token, "GET", "/api/tables/1", ""));
    }
    exhaust_bucket(|_| server.send_with_token(other_watch_token, "GET", "/api/tables/2", ""));

    let open_link = |path: String| server.send_request("GET", &path, &[], "");
    open_link(format!("/join/1/{watch_token}")).assert_status(303);
    open_link(format!("/gm/{}", server.get_gm_token())).assert_status(303);
    let socket_path = format!("/api/tables/1/live?token={watch_token}");
    assert!(server.open_socket(&socket_path, &[]).is_ok());
    let player_token = server.claim_character(&watch_token, "Ana");
    for _ in 0..PROBE_REQUEST_COUNT {
        let response = server.send_with_token(&player_token, "GET", "/api/tables/1", "");
        response.assert_status(200);
    }
}
