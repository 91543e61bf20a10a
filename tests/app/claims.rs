//! A claim stays with its character, and never passes to another.

use serde_json::json;

use crate::support::server::TestServer;

/// A table at which one player has claimed Ana.
struct ClaimedTable {
    server: TestServer,
    watch_token: String,
    player_token: String,
}

impl ClaimedTable {
    fn create(script: &str) -> Self {
        let server = TestServer::start_empty();
        let watch_token = server.create_table("defilar", script);
        let player_token = server.claim_character(&watch_token, "Ana");
        Self {
            server,
            watch_token,
            player_token,
        }
    }

    fn can_control(&self, player_token: &str, name: &str) -> bool {
        let request = json!({ "line": format!("effect {name} Bless") });
        let is_accepted = self.server.send_command(player_token, &request).status == 200;
        if is_accepted {
            self.server.run_script("undo");
        }
        is_accepted
    }

    #[track_caller]
    fn assert_claimed(&self, name: &str) {
        assert!(self.can_control(&self.player_token, name), "{name}");
    }

    #[track_caller]
    fn assert_not_claimed(&self, name: &str) {
        assert!(!self.can_control(&self.player_token, name), "{name}");
    }

    fn create_fight(&self) {
        let response = self.server.send_as_gm("POST", "/api/tables/1/fights", "");
        assert!(response.status < 300, "{}", response.body);
    }

    fn resume_fight(&self, fight_id: u32) {
        let path = format!("/api/tables/1/fights/{fight_id}/resume");
        self.server.send_as_gm("POST", &path, "").assert_status(200);
    }
}

#[test]
fn new_character_with_an_earlier_name_is_unclaimed() {
    let scripts = [
        "rename Ana Bea; remove Bea; add pc Ana",
        "remove Ana; add pc Ana",
        "rename Ana Bea; undo; undo; add pc Ana",
        "remove Ana; add ally Ana; set Ana side=pc",
        "set Ana side=enemy; start; end; add pc Ana",
    ];
    for script in scripts {
        let table = ClaimedTable::create("add pc Bram; add pc Ana");
        table.server.run_script(script);
        table.assert_not_claimed("Ana");
        let claim = table.server.send_claim(&table.watch_token, "Ana");
        assert_eq!(claim.status, 201, "{script}");
    }
}

#[test]
fn undoing_a_removal_restores_the_claim_of_that_character() {
    let mut table = ClaimedTable::create("add pc Ana");
    table.server.run_script("remove Ana; add pc Ana");
    let second_token = table.server.claim_character(&table.watch_token, "Ana");

    table.server.run_script("undo; undo; redo; redo");
    table.server.restart_process();
    assert!(table.can_control(&second_token, "Ana"));

    table.server.run_script("undo; undo");
    table.assert_claimed("Ana");
    assert!(!table.can_control(&second_token, "Ana"));
}

#[test]
fn claim_is_suspended_while_its_character_is_an_npc_or_hidden() {
    let table = ClaimedTable::create("add pc Ana hp=37; add pc Bram");
    for (suspending_key, restoring_key) in [("side=enemy", "side=pc"), ("hidden=yes", "hidden=no")]
    {
        table
            .server
            .run_script(&format!("set Ana {suspending_key}"));
        table.assert_not_claimed("Ana");
        let view = table.server.get_view(&table.player_token).to_string();
        assert!(!view.contains("37"), "{view}");
        let claim = table.server.send_claim(&table.watch_token, "Ana");
        claim.assert_status(422);

        table.server.run_script(&format!("set Ana {restoring_key}"));
        table.assert_claimed("Ana");
    }
}

#[test]
fn claim_follows_its_character_between_paused_fights() {
    let table = ClaimedTable::create("add pc Ana; add enemy Orc; start");
    table.create_fight();
    table.server.run_script("rename Ana Bea; add pc Ana");
    table.assert_claimed("Bea");
    table.assert_not_claimed("Ana");
    table.resume_fight(1);
    table.assert_claimed("Bea");
    table.assert_not_claimed("Ana");
    table.server.run_script("undo");
    table.assert_claimed("Ana");
}

#[test]
fn characters_added_to_different_fights_have_separate_claims() {
    let table = ClaimedTable::create("add pc Ana; add enemy Orc; start");
    table.create_fight();
    // Both characters get the same combatant id and the same first name.
    table.server.run_script("add pc Cleo; rename Cleo Dara");
    let dara_token = table.server.claim_character(&table.watch_token, "Dara");
    table.resume_fight(1);
    table.server.run_script("add pc Cleo");
    assert!(!table.can_control(&dara_token, "Cleo"));
    table.resume_fight(2);
    assert!(table.can_control(&dara_token, "Dara"));
}
