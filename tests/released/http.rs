//! The status and body of each `/api` route, and of each kind of error.

use crate::support::http_recorder::HttpRecorder;
use crate::support::server::TestServer;

/// Starts a server that has one table with a fight in setup, and a player who has claimed Ana.
fn start_recorder() -> HttpRecorder {
    let mut recorder = HttpRecorder::new(TestServer::start_empty());
    let table = r#"{"name": "Friday", "rules": "defilar auto=none"}"#;
    recorder.record_token_request("watch", "gm", "POST /api/tables", table);
    recorder.server.run_script(
        "add pc Ana hp=12 with=Swashbuckler; add pc Bram; add enemy Rat x2 hp=3 hidden=yes",
    );
    let claim = r#"{"name": "Ana"}"#;
    recorder.record_token_request("player", "watch", "POST /api/tables/1/claims", claim);
    recorder
}

#[test]
fn table_routes_are_unchanged() {
    let mut recorder = start_recorder();
    recorder.record_requests(&[
        ("gm", "GET /api/tables", ""),
        ("gm", "GET /api/tables/1", ""),
        ("watch", "GET /api/tables/1", ""),
        ("player", "GET /api/tables/1", ""),
        ("gm", "GET /api/tables/1/odds", ""),
        ("watch", "GET /api/tables/1/odds?fresh=true", ""),
        ("gm", "POST /api/tables/1/commands", r#"{"line": "start"}"#),
        (
            "player",
            "POST /api/tables/1/commands",
            r#"{"line": "roll Ana 7", "revision": 4, "key": "a"}"#,
        ),
        (
            "player",
            "POST /api/tables/1/commands",
            r#"{"line": "roll Ana 7", "revision": 4, "key": "a"}"#,
        ),
        ("gm", "GET /api/tables/1/commands", ""),
        ("gm", "GET /api/tables/1/links", ""),
    ]);
    for sender in ["gm", "watch", "player"] {
        recorder.record_socket_message(sender);
    }
    recorder.record_requests(&[
        ("gm", "POST /api/tables/1/fights", "{}"),
        ("gm", "GET /api/tables/1/fights", ""),
        ("gm", "POST /api/tables/1/fights/1/resume", ""),
        ("gm", "GET /api/tables/1/fights/1/log", ""),
        ("player", "DELETE /api/tables/1/claims/Ana", ""),
        ("gm", "PATCH /api/tables/1", r#"{"name": "Saturday"}"#),
        ("gm", "POST /api/tables/1/visit", ""),
        ("gm", "POST /api/invitation", r#"{"address": "127.0.0.1"}"#),
        ("gm", "DELETE /api/invitation", ""),
    ]);
    recorder.record_token_request("watch", "gm", "POST /api/tables/1/links", "");
    recorder.record_token_request(
        "watch",
        "gm",
        "POST /api/tables",
        r#"{"sample": "defilar"}"#,
    );
    recorder.record_token_request("gm", "gm", "POST /api/token", "");
    recorder.record_requests(&[
        ("gm", "DELETE /api/tables/1", ""),
        ("gm", "DELETE /api/tables/2", ""),
        ("gm", "GET /api/export", ""),
    ]);
    recorder.assert_transcript("http-tables");
}

#[test]
fn completions_are_unchanged() {
    let mut recorder = start_recorder();
    let encoded_lines = [
        "",
        "r",
        "rules+",
        "option+",
        "option+auto%3D",
        "add+",
        "add+pc+Cyd+",
        "add+pc+Cyd+with%3D",
        "set+",
        "set+Ana+",
        "set+Ana+hidden%3D",
        "set+Ana+acts%3D",
        "unset+Ana+",
        "roll+",
        "damage+",
        "effect+Ana+",
        "effect+Ana+Lit+",
        "effect+Ana+Lit+until%3D",
        "move+Ana+",
        "lower+Ana+",
    ];
    for line in encoded_lines {
        recorder.record_request(
            "gm",
            &format!("GET /api/tables/1/completions?line={line}"),
            "",
        );
    }
    recorder.assert_transcript("http-completions");
}

#[test]
fn library_and_ruleset_routes_are_unchanged() {
    let mut recorder = start_recorder();
    recorder.server.run_script(concat!(
        "rules pathfinder; set Ana dex=16 ac=17 with=Reactionary bonus=+1:luck acts=first; ",
        "add enemy Hydra init=+12/-8 hp=47 ac=15 flat-ac=14 ",
        "group=Pack surprised=yes note=\"Two heads\"; ",
        "add ally Mule turns=2; add event Tide count=3",
    ));
    recorder.record_requests(&[
        (
            "gm",
            "POST /api/tables/1/saves",
            r#"{"kind": "creature", "name": "Hydra"}"#,
        ),
        (
            "gm",
            "POST /api/tables/1/saves",
            r#"{"kind": "party", "name": "Heroes"}"#,
        ),
        (
            "gm",
            "POST /api/tables/1/saves",
            r#"{"kind": "encounter", "name": "Bridge"}"#,
        ),
        (
            "gm",
            "POST /api/library",
            r#"{"name": "Ogre", "rules": "defilar", "side": "enemy", "keys": "hp=30"}"#,
        ),
        (
            "gm",
            "POST /api/library",
            r#"{"name": "Cave", "members": "2 ogres\nevent Rockfall count=2"}"#,
        ),
        (
            "gm",
            "PATCH /api/library/4",
            r#"{"name": "Ogre", "side": "ally", "keys": "hp=31 hidden=yes"}"#,
        ),
        (
            "gm",
            "POST /api/import?rules=defilar&source=a.csv&dry_run=true",
            "name,hp\nNewt,4\n",
        ),
        (
            "gm",
            "POST /api/import?rules=defilar&source=a.csv",
            "name,hp\nNewt,4\n",
        ),
        ("gm", "GET /api/library", ""),
        ("gm", "GET /api/library?q=her&kind=party", ""),
        ("gm", "DELETE /api/library/1", ""),
        (
            "gm",
            "POST /api/rulesets?source=ours.toml&dry_run=true",
            "extends = 'defilar'\n",
        ),
        (
            "gm",
            "POST /api/rulesets?source=ours.toml",
            "extends = 'defilar'\n",
        ),
        ("gm", "GET /api/rulesets", ""),
        ("gm", "GET /api/rulesets/ours", ""),
        ("gm", "DELETE /api/rulesets/ours", ""),
    ]);
    recorder.server.run_script("rules defilar auto=none");
    recorder.record_request("gm", "POST /api/tables/1/fights", r#"{"prepared": "Cave"}"#);
    recorder.assert_transcript("http-library");
}

#[test]
fn errors_are_unchanged() {
    let mut recorder = start_recorder();
    let post_command = "POST /api/tables/1/commands";
    let oversized_body = format!(r#"{{"line": "{}"}}"#, "x".repeat(70_000));
    recorder.record_requests(&[
        ("invalid", "GET /api/tables/1", ""),
        ("watch", "GET /api/tables", ""),
        ("watch", post_command, r#"{"line": "next"}"#),
        ("player", post_command, r#"{"line": "start"}"#),
        ("player", post_command, r#"{"line": "roll Bram 3"}"#),
        ("player", post_command, r#"{"line": "next"}"#),
        ("watch", "POST /api/tables/1/claims", r#"{"name": "Ana"}"#),
        ("gm", "GET /api/tables/9", ""),
        ("gm", "GET /api/tables/one", ""),
        ("gm", "GET /api/nothing", ""),
        ("gm", "PUT /api/tables", ""),
        ("gm", "GET /api/tables/1/fights/9/log", ""),
        ("gm", "DELETE /api/library/9", ""),
        ("gm", "GET /api/rulesets/nothing", ""),
        (
            "gm",
            "POST /api/rulesets?source=bad.toml",
            "extends = 'defilar'\n[stats]\nhp = {}\n",
        ),
        (
            "gm",
            "POST /api/import",
            r#"{"format": "ondeck", "version": 999}"#,
        ),
        ("gm", post_command, "{"),
        ("gm", post_command, &oversized_body),
        ("gm", post_command, r#"{"line": "undo", "revision": 1}"#),
    ]);
    let refused_lines = [
        "add",
        "strat",
        "remove Nobody",
        "remove Rat",
        "rename Bram Ana",
        "roll Ana 99",
        r#"roll \"Rat A\" 3"#,
        "next",
        "set Ana hp=99999999",
    ];
    for line in refused_lines {
        recorder.record_request("gm", post_command, &format!(r#"{{"line": "{line}"}}"#));
    }
    for (header, value) in [
        ("host", "foreign.example"),
        ("origin", "http://foreign.example"),
    ] {
        let response = recorder
            .server
            .send_request("POST", "/api/tables", &[(header, value)], "");
        recorder.record_response(
            &format!("POST /api/tables with {header}: {value}"),
            &response,
        );
    }
    recorder.assert_transcript("http-errors");
}
