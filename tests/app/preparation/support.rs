//! A server with rated creatures, and reading values out of its pages.

use crate::support::server::TestServer;

/// The ids are 1 to 4, in this order.
const CREATURE_TABLE: &str = "Name,CR,Type,Init,HP,AC
Mire Imp,1/3,fey,+6,6,16
Ash Ogre,3,humanoid,-1,30,17
Enemy Archer,1,humanoid,+3,11,14
Guard #2,,,+1,9,15";

/// Starts a server with four creatures, and a table of `ruleset_id` that has run `script`.
pub fn start_server(ruleset_id: &str, script: &str) -> TestServer {
    let server = TestServer::start_empty();
    server.create_table(ruleset_id, script);
    let response = server.send_as_gm("POST", "/api/import?rules=pathfinder", CREATURE_TABLE);
    response.assert_status(200);
    server
}

/// Lists the unescaped text between each `prefix` in `html` and the next `suffix`.
pub fn list_between(html: &str, prefix: &str, suffix: &str) -> Vec<String> {
    let tails = html.split(prefix).skip(1);
    tails
        .map(|tail| tail.split(suffix).next().unwrap())
        .map(|text| text.replace("&quot;", "\"").replace("&amp;", "&"))
        .collect()
}
