//! Sends the same requests to the plain table and the secret one, and compares the responses.

use std::mem;

use ondeck::view::{build_player_view, list_public_characters};
use proptest::test_runner::{TestCaseError, TestCaseResult};
use proptest::{prop_assert, prop_assert_eq};

use super::table_client::{Role, TableClient, Transport};
use crate::support::encounter::list_pc_ids;
use crate::support::generator::CommandGenerator;
use crate::support::random::Random;
use crate::support::server::TestServer;
use crate::support::twin_fights::TwinFights;

/// The number of characters that a failure shows on each side of the first difference.
const CONTEXT_LENGTH: usize = 120;

const PUBLIC_PATHS: &[&str] = &[
    "/api/tables/{table}",
    "/api/tables/{table}/odds",
    "/api/tables/{table}/odds?fresh=true",
    "/t/{table}/phone",
    "/t/{table}/tv",
];

/// These are the GM's, and their refusals must not depend on a secret. `@-1` is a hidden combatant.
const RESTRICTED_PATHS: &[&str] = &[
    "/api/tables/{table}/commands",
    "/api/tables/{table}/completions?line=go%20",
    "/api/tables/{table}/fights",
    "/api/tables/{table}/fights/2/log",
    "/calculator",
    "/calculator?table={table}",
    "/t/{table}",
    "/t/{table}/edit/@-1",
    "/t/{table}/effect/@-1",
    "/t/{table}/fights",
    "/t/{table}/help",
    "/t/{table}/odds",
    "/t/{table}/options",
];

/// The errors of these lines depend on the turn, or suggest names.
const PROBE_LINES: &[&str] = &["next", "act", "roll", "go q", "go Goblim"];

/// Lines about one combatant, whose name replaces `PC`.
const OWN_PC_LINES: &[&str] = &[
    "check PC 3",
    "check PC pass",
    "use PC Breath",
    "use PC Whispe",
];

/// The revisions of the two tables at one moment.
#[derive(Clone, Copy)]
struct RevisionPair {
    plain: i64,
    secret: i64,
}

/// Why the secret table may differ from the plain one, until the hidden turns are over.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TableWait {
    /// It shows the last turn of a round that the plain one has finished.
    RoundEnd,
    /// It lacks the results of triggers.
    Triggers,
}

impl TableWait {
    fn from_twins(twins: &TwinFights) -> Option<Self> {
        if twins.has_deferred_triggers() {
            Some(Self::Triggers)
        } else {
            twins.is_waiting_at_round_end().then_some(Self::RoundEnd)
        }
    }
}

pub struct TwinTables<'a> {
    plain: TableClient<'a>,
    secret: TableClient<'a>,
    /// The moments at which a player may have last seen the table, oldest first.
    seen_revisions: Vec<RevisionPair>,
    wait: Option<TableWait>,
}

impl<'a> TwinTables<'a> {
    pub fn create(plain_server: &'a TestServer, secret_server: &'a TestServer) -> Self {
        let mut tables = Self {
            plain: TableClient::create(plain_server),
            secret: TableClient::create(secret_server),
            seen_revisions: Vec::new(),
            wait: None,
        };
        tables.plain.read_frames();
        tables.secret.read_frames();
        tables
    }

    /// Sends the GM's last line to the tables, and compares the frames that it causes.
    pub fn apply_last_line(&mut self, twins: &TwinFights) -> TestCaseResult {
        let line = twins.lines.last().unwrap();
        if let Some(plain_line) = &line.plain {
            let result = self.plain.run_gm_line(plain_line);
            result.map_err(TestCaseError::fail)?;
        }
        let result = self.secret.run_gm_line(&line.secret);
        result.map_err(TestCaseError::fail)?;

        let previous_wait = mem::replace(&mut self.wait, TableWait::from_twins(twins));
        if self.wait.is_none() {
            self.record_revisions();
        }
        if previous_wait == self.wait && self.wait != Some(TableWait::Triggers) {
            return self.compare_frames();
        }
        // The plain table gets the new state when the wait begins, and the other when it ends.
        self.plain.read_frames();
        self.secret.read_frames();
        if self.wait.is_none() {
            for path in PUBLIC_PATHS {
                self.compare_responses(Role::Player, "GET", path)?;
            }
        }
        Ok(())
    }

    /// Compares a sample of the requests, because the rate limit allows only a few for each line.
    pub fn compare_random_requests(
        &mut self,
        twins: &TwinFights,
        generator: &mut CommandGenerator,
    ) -> TestCaseResult {
        if self.wait.is_some() {
            return Ok(());
        }
        let random = &mut generator.random;
        let role = random.pick_from(&[Role::Watcher, Role::Player]);
        self.compare_responses(role, "GET", random.pick_from(PUBLIC_PATHS))?;
        if random.is_one_in(6) {
            self.compare_responses(role, "GET", random.pick_from(RESTRICTED_PATHS))?;
        }
        if random.is_one_in(3) {
            self.compare_claims(&pick_name(twins, random))?;
        }
        self.compare_command_errors(twins, generator)
    }

    fn record_revisions(&mut self) {
        self.seen_revisions.push(RevisionPair {
            plain: self.plain.revision,
            secret: self.secret.revision,
        });
    }

    /// After a secret line the plain table has no frame, so the secret one must have none either.
    fn compare_frames(&mut self) -> TestCaseResult {
        let plain_frames = self.plain.read_frames();
        let secret_frames = self.secret.read_frames();
        for (index, (plain, secret)) in plain_frames.iter().zip(&secret_frames).enumerate() {
            let subject = format!("the frames of socket {index}");
            compare_text(&subject, &plain.join("\n"), &secret.join("\n"))?;
        }
        Ok(())
    }

    fn compare_responses(&self, role: Role, method: &str, path: &str) -> TestCaseResult {
        let plain = self.plain.send_without_body(role, method, path);
        let secret = self.secret.send_without_body(role, method, path);
        prop_assert!(!plain.starts_with('5'), "{}: {}", path, plain);
        compare_text(&format!("{method} {path} as {role:?}"), &plain, &secret)
    }

    fn compare_claims(&mut self, name: &str) -> TestCaseResult {
        let encoded_name: String = name.bytes().map(|byte| format!("%{byte:02X}")).collect();
        let path = format!("/api/tables/{{table}}/claims/{encoded_name}");
        self.compare_responses(Role::Watcher, "DELETE", &path)?;

        let plain = self.plain.claim_character(name);
        let secret = self.secret.claim_character(name);
        compare_text(&format!("the claim on {name}"), &plain, &secret)?;
        self.compare_frames()
    }

    fn compare_command_errors(
        &mut self,
        twins: &TwinFights,
        generator: &mut CommandGenerator,
    ) -> TestCaseResult {
        let line = generate_player_line(twins, generator);
        let random = &mut generator.random;
        let transport = random.pick_from(&[Transport::Http, Transport::PhoneSocket]);
        let age = random.pick_from(&[0, 1, 1, 2, 3, 6]);
        let seen = self.seen_revisions.iter().rev().nth(age).copied();
        let seen = seen.filter(|_| !random.is_one_in(4));

        let revision_before = self.plain.revision;
        let plain = self
            .plain
            .try_player_line(transport, &line, seen.map(|pair| pair.plain));
        let secret = self
            .secret
            .try_player_line(transport, &line, seen.map(|pair| pair.secret));
        if self.plain.revision > revision_before {
            // The command may have rolled other dice at each table, or changed only the plain one.
            self.seen_revisions.clear();
            self.record_revisions();
        }

        let must_wait = secret
            .as_ref()
            .is_some_and(|error| error["code"] == "gm_not_ready");
        // Where turns are picked, a round also waits for a hidden combatant that is yet to go.
        let is_pick = line.starts_with("go ") && twins.plain.view().picks;
        if !(plain.is_none() && must_wait && (is_pick || !twins.is_in_step())) {
            let age = seen.map(|_| age);
            prop_assert_eq!(plain, secret, "`{}` with a revision of age {:?}", line, age);
        }
        Ok(())
    }
}

/// Picks the name or the handle of a visible PC, or of any combatant of the secret fight.
fn pick_name(twins: &TwinFights, random: &mut Random) -> String {
    let characters = list_public_characters(twins.plain.encounter());
    if let Some(character) = random.pick_item(characters)
        && !random.is_one_in(3)
    {
        return character.reference.name;
    }
    let rows = twins.secret.view().fight.order;
    let names = rows.iter().flat_map(|row| [&row.name, &row.id]);
    random.pick_item(names).cloned().unwrap_or("Nobody".into())
}

fn generate_player_line(twins: &TwinFights, generator: &mut CommandGenerator) -> String {
    let plain = twins.plain.encounter();
    let random = &mut generator.random;
    let probe_line = random.pick_from(PROBE_LINES).to_owned();
    let line = match random.pick_below(6) {
        0 => probe_line,
        5 => {
            let name = pick_name(twins, random);
            random
                .pick_from(OWN_PC_LINES)
                .replace("PC", &format!("\"{name}\""))
        }
        1 => {
            let actions = build_player_view(plain, &list_pc_ids(plain))
                .available
                .actions;
            random
                .pick_item(actions)
                .map_or(probe_line, |action| action.line)
        }
        2 => {
            let keyword = random.pick_from(&["trigger", "go", "roll"]);
            format!("{keyword} \"{}\"", pick_name(twins, random))
        }
        3 => generator.generate_well_formed_line(plain),
        _ => generator.generate_well_formed_line(twins.secret.encounter()),
    };
    // A roll stays in the log, so it must have the same result at both tables.
    if line.starts_with("dice ") {
        return "dice 2+3".into();
    }
    line
}

/// Fails with the text around the first difference.
fn compare_text(subject: &str, plain: &str, secret: &str) -> TestCaseResult {
    if plain == secret {
        return Ok(());
    }
    let character_pairs = plain.chars().zip(secret.chars());
    let common_length = character_pairs
        .take_while(|(left, right)| left == right)
        .count();
    let extract_context = |text: &str| -> String {
        let start_index = common_length.saturating_sub(CONTEXT_LENGTH);
        let characters = text.chars().skip(start_index);
        characters.take(2 * CONTEXT_LENGTH).collect()
    };
    Err(TestCaseError::fail(format!(
        "difference in {subject}\nwithout secrets: {}\nwith secrets:    {}",
        extract_context(plain),
        extract_context(secret)
    )))
}
