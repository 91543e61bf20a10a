//! The minimum role that each route requires.

use std::fs;

use serde_json::json;

use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::files::{list_files_recursively, resolve_path};
use crate::support::server::TestServer;

use Role::{Anonymous, Gm, InvalidToken, Player, Spectator};

/// The sender of a request, from least to most privileged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Anonymous,
    InvalidToken,
    Spectator,
    Player,
    Gm,
}

/// The test's server has no mirror, so this pack can be neither installed nor removed.
const UNAVAILABLE_PACK_PATH: &str = "/api/bestiaries/pathfinder";

/// The minimum role, method, path and body of a request to each route.
///
/// Requests that revoke a token or delete a table come last.
#[rustfmt::skip]
const HTTP_REQUESTS: &[(Role, &str, &str, &str)] = &[
    (Spectator, "GET", "/api/tables/1", ""),
    (Spectator, "GET", "/t/1/phone", ""),
    (Spectator, "GET", "/t/1/tv", ""),
    (Spectator, "POST", "/api/tables/1/claims", r#"{"name": "Nobody"}"#),
    (Player, "POST", "/api/tables/1/commands", r#"{"line": "heal Ana 1"}"#),
    (Gm, "POST", "/api/tables/1/commands", r#"{"line": "heal Bram 1"}"#),
    (Gm, "POST", "/api/tables/1/commands", r#"{"line": "undo"}"#),
    (Gm, "POST", "/api/tables/1/commands", r#"{"line": "rules ./no-such-file.toml"}"#),
    (Gm, "GET", "/", ""),
    (Gm, "GET", "/t/1", ""),
    (Gm, "GET", "/t/1/invitation", ""),
    (Gm, "GET", "/t/1/options", ""),
    (Gm, "GET", "/t/1/help", ""),
    (Gm, "GET", "/t/1/odds", ""),
    (Gm, "GET", "/calculator?table=1", ""),
    (Spectator, "GET", "/api/tables/1/odds", ""),
    (Gm, "GET", "/t/1/effect/@1", ""),
    (Gm, "GET", "/t/1/effect", ""),
    (Gm, "GET", "/t/1/damage", ""),
    (Gm, "GET", "/t/1/save", ""),
    (Gm, "GET", "/t/1/stat-block?who=@1", ""),
    (Gm, "GET", "/api/tables/1/stat-blocks/Ana", ""),
    (Gm, "POST", "/t/1/attacks/1/0/damage", ""),
    (Gm, "GET", "/t/1/add", ""),
    (Gm, "GET", "/t/1/edit/@1", ""),
    (Gm, "POST", "/api/library", r#"{"name": "Rat"}"#),
    (Gm, "GET", "/api/library?q=rat", ""),
    (Gm, "GET", "/library?table=1", ""),
    (Gm, "GET", "/library/1", ""),
    (Gm, "GET", "/t/1/library", ""),
    (Gm, "GET", "/library/packs/pathfinder", ""),
    (Gm, "GET", "/encounters?table=1", ""),
    (Gm, "GET", "/encounters/creatures?table=1", ""),
    (Gm, "POST", "/encounters?table=1", r#"{"draft": {}, "action": {"add": 1}}"#),
    (Gm, "GET", "/creature?table=1&who=@1", ""),
    (Gm, "POST", "/creature", "name=Rat"),
    (Gm, "PATCH", "/api/library/1", r#"{"name": "Bat"}"#),
    (Gm, "DELETE", "/api/library/1", ""),
    (Gm, "GET", "/api/tables/1/stat-blocks/Ana", ""),
    (Gm, "GET", "/api/bestiaries", ""),
    (Gm, "GET", "/api/bestiaries/pathfinder/licence", ""),
    (Gm, "POST", UNAVAILABLE_PACK_PATH, ""),
    (Gm, "DELETE", UNAVAILABLE_PACK_PATH, ""),
    (Gm, "POST", "/api/tables/1/saves", r#"{"kind": "party", "name": "Us"}"#),
    (Gm, "POST", "/t/1/saves", r#"{"kind": "party", "name": "Us"}"#),
    (Gm, "GET", "/t/1/saves?kind=party&name=Us", ""),
    (Gm, "POST", "/api/tables/1/rules", r#"{"rules": "no-such-game"}"#),
    (Gm, "POST", "/api/import", "Name,HP\nRat,4"),
    (Gm, "POST", "/library/import", "Name,HP\nRat,4"),
    (Gm, "GET", "/api/export", ""),
    (Gm, "GET", "/t/1/fights", ""),
    (Gm, "GET", "/t/1/fights/1", ""),
    (Gm, "GET", "/api/tables/1/fights", ""),
    (Gm, "POST", "/api/tables/1/fights", ""),
    (Gm, "POST", "/api/tables/1/fights/1/resume", ""),
    (Gm, "GET", "/api/tables/1/fights/1/log", ""),
    (Gm, "GET", "/rules?table=1&edit=defilar", ""),
    (Gm, "POST", "/rules/upload", "extends = 'defilar'"),
    (Gm, "POST", "/api/rulesets?source=ours.toml", "extends = 'defilar'"),
    (Gm, "GET", "/api/rulesets", ""),
    (Gm, "GET", "/api/rulesets/ours", ""),
    (Gm, "DELETE", "/api/rulesets/ours", ""),
    (Gm, "GET", "/api/tables", ""),
    (Gm, "POST", "/api/tables", "{}"),
    (Gm, "GET", "/api/tables/2", ""),
    (Gm, "PATCH", "/api/tables/1", r#"{"name": "New"}"#),
    (Gm, "POST", "/api/tables/1/visit", ""),
    (Gm, "GET", "/api/tables/1/commands", ""),
    (Gm, "GET", "/api/tables/1/completions?line=s", ""),
    (Gm, "GET", "/api/tables/1/links", ""),
    (Gm, "POST", "/api/invitation", r#"{"address": "127.0.0.1"}"#),
    (Gm, "DELETE", "/api/invitation", ""),
    (Gm, "DELETE", "/api/tables/1/claims/Bram", ""),
    (Gm, "POST", "/api/tables/2/links", ""),
    (Gm, "DELETE", "/api/tables/1/fights/1", ""),
    (Gm, "DELETE", "/api/tables/2", ""),
    (Gm, "GET", "/deleted", ""),
    (Gm, "GET", "/api/deleted", ""),
    (Gm, "POST", "/api/deleted/table/2/restore", ""),
    (Gm, "GET", "/backups", ""),
    (Gm, "GET", "/backups/notices", ""),
    (Gm, "GET", "/api/backups", ""),
    (Gm, "POST", "/api/backups/unknown/restore", ""),
    (Gm, "POST", "/api/token", ""),
];

/// The minimum role and the path of each WebSocket.
const SOCKET_PATHS: [(Role, &str); 4] = [
    (Spectator, "/api/tables/1/live"),
    (Spectator, "/t/1/live/phone"),
    (Spectator, "/t/1/live/tv"),
    (Gm, "/t/1/live/gm"),
];

/// Substrings of the routes that are not in `HTTP_REQUESTS`: WebSockets, login links and assets.
const EXEMPT_ROUTE_PARTS: [&str; 3] = ["/live", "{token}", "/assets/"];

/// Lists the route patterns in the source code, such as `/api/tables/{table_id}`.
fn list_declared_routes() -> Vec<String> {
    let mut routes = Vec::new();
    for path in list_files_recursively(&resolve_path("src"), "rs") {
        let source = fs::read_to_string(path).unwrap();
        for marker in ["#[typed_path(", ".route("] {
            for arguments in source.split(marker).skip(1) {
                if let Some(literal) = arguments.trim_start().strip_prefix('"') {
                    routes.push(literal.split('"').next().unwrap().to_owned());
                }
            }
        }
    }
    routes
}

fn matches_route(route: &str, path_and_query: &str) -> bool {
    let path = path_and_query.split('?').next().unwrap();
    let mut segment_pairs = route.split('/').zip(path.split('/'));
    route.split('/').count() == path.split('/').count()
        && segment_pairs.all(|(pattern, segment)| pattern.starts_with('{') || pattern == segment)
}

#[test]
fn each_route_requires_its_minimum_role() {
    let server = TestServer::start_empty();
    let watch_token = server.create_table("defilar", "add pc Ana hp=5; add pc Bram hp=5");
    let player_token = server.claim_character(&watch_token, "Ana");
    let tokens_by_role = [
        (Anonymous, ""),
        (InvalidToken, "0123"),
        (Spectator, &watch_token),
        (Player, &player_token),
        (Gm, server.get_gm_token()),
    ];

    for (minimum_role, path) in SOCKET_PATHS {
        for (role, token) in tokens_by_role {
            let socket = server.open_socket(path, &[("cookie", &format!("ondeck_any={token}"))]);
            assert_eq!(socket.is_ok(), role >= minimum_role, "{role:?} on {path}");
        }
    }
    for &(minimum_role, method, path, body) in HTTP_REQUESTS {
        for (role, token) in tokens_by_role {
            let response = server.send_with_token(token, method, path, body);
            let expected_statuses: &[u16] = if role < minimum_role {
                &[401, 403]
            } else if path == UNAVAILABLE_PACK_PATH {
                &[404, 502]
            } else {
                &[200, 201, 422]
            };
            assert!(
                expected_statuses.contains(&response.status),
                "{role:?} on {method} {path}: {} {}",
                response.status,
                response.body
            );
            assert!(
                role == Gm || !response.body.contains(server.get_gm_token()),
                "{path} leaks the GM token to {role:?}"
            );
        }
    }
}

#[test]
fn every_route_that_takes_a_token_is_tested() {
    let routes = list_declared_routes();
    assert!(routes.len() > 20, "only {} routes were found", routes.len());
    for route in routes {
        let is_exempt = EXEMPT_ROUTE_PARTS.iter().any(|part| route.contains(part));
        let is_tested = HTTP_REQUESTS
            .iter()
            .any(|(_, _, path, _)| matches_route(&route, path));
        assert!(
            is_exempt || is_tested,
            "{route} is missing from HTTP_REQUESTS"
        );
    }
}

/// Text that only the stat block of the 5e sample's drake has.
const STAT_BLOCK_TEXTS: [&str; 7] = [
    "Large dragon",
    "glassy scales",
    "Swallowed Flame",
    "Searing Beam",
    "Athletics",
    "8d10",
    "1d10+4",
];

#[test]
fn no_route_gives_a_player_or_a_spectator_an_npcs_stat_block() {
    let server = TestServer::start_empty();
    let table = server.post_json("/api/tables", &json!({"sample": "dnd5e"}));
    let watch_token = table.parse_json()["watch_token"]
        .as_str()
        .unwrap()
        .to_owned();
    let player_token = server.claim_character(&watch_token, "Oru");
    let tokens = [&watch_token, &player_token];
    let mut sockets = Vec::new();
    for token in tokens {
        let cookie = format!("ondeck_any={token}");
        for (_, path) in SOCKET_PATHS {
            sockets.extend(server.open_socket(path, &[("cookie", &cookie)]));
        }
    }
    server.run_script(
        "set Lantern count=40; start; roll; attack Lantern Bite Oru; test Lantern Athletics; \
         use Lantern Searing; set Lantern hp=roll",
    );
    let stat_block_paths = [
        "/t/1/stat-block?who=@4",
        "/api/tables/1/stat-blocks/Lantern",
        "/creature?table=1&who=@4",
    ];
    for path in stat_block_paths {
        let text = server.get_text(path);
        for expected in STAT_BLOCK_TEXTS {
            assert_contains(&text, expected);
        }
    }

    let mut received_texts = Vec::new();
    for token in tokens {
        for &(_, method, path, body) in HTTP_REQUESTS {
            received_texts.push(server.send_with_token(token, method, path, body).body);
        }
        for path in stat_block_paths {
            received_texts.push(server.send_with_token(token, "GET", path, "").body);
        }
        for line in [
            "use Lantern Sear",
            "test Lantern Ath",
            "attack Lantern Bite",
        ] {
            received_texts.push(server.send_command(token, &json!({ "line": line })).body);
        }
    }
    for socket in &mut sockets {
        received_texts.extend(socket.read_until_pong());
    }
    let received_text = received_texts.join("\n");
    assert_contains(&received_text, "Lantern Drake");
    for secret in STAT_BLOCK_TEXTS {
        assert_not_contains(&received_text, secret);
    }
}
