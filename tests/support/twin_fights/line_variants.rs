//! Gives one public command other secret numbers and names in each fight.

use ondeck::Encounter;

use crate::support::encounter::list_party_handles;
use crate::support::generator::SECRET_TEXT;

/// The secret values that one of the two fights uses.
pub struct SecretValues {
    /// Multiplies the constant hit points, damage and healing of an NPC.
    ///
    /// It is so large that no unscaled amount changes how hurt an NPC looks, and a multiple of a
    /// power of two, so that halving is exact.
    hp_factor: u32,
    /// Replaces each DC that the GM gives. No total reaches it.
    pub dc: i32,
}

pub const PLAIN_VALUES: SecretValues = SecretValues {
    hp_factor: 4096,
    dc: 500,
};
pub const SECRET_VALUES: SecretValues = SecretValues {
    hp_factor: 3 * 4096,
    dc: 700,
};

/// The keys whose value starts with a number of hit points.
#[rustfmt::skip]
const HIT_POINT_KEYS: &[&str] = &[
    "hp", "max-hp", "temp", "damage", "heal", "fast-healing", "regeneration",
];

impl SecretValues {
    /// Returns `line` with these values. `encounter` is the state that `line` is applied to.
    pub fn substitute_in_line(&self, encounter: &Encounter, line: &str) -> String {
        let tokens: Vec<&str> = line.split(' ').collect();
        let is_scaled = has_only_npc_targets(encounter, &tokens);
        let has_amount = matches!(tokens[0], "damage" | "heal" | "temp");
        let substitute_token = |token: &&str| match token.split_once('=') {
            Some(("dc", _)) => format!("dc={}", self.dc),
            Some(("save", save)) => format!("save={}:{}", save.split(':').next().unwrap(), self.dc),
            Some((key, value)) if is_scaled && HIT_POINT_KEYS.contains(&key) => {
                format!("{key}={}", self.scale_amount(value))
            }
            None if is_scaled && has_amount => self.scale_amount(token),
            _ => (*token).to_owned(),
        };
        let tokens: Vec<String> = tokens.iter().map(substitute_token).collect();
        tokens.join(" ")
    }

    /// Scales `text` if it is `NUMBER` or `NUMBER:TYPE`.
    fn scale_amount(&self, text: &str) -> String {
        let (amount, suffix) = text.split_at(text.find(':').unwrap_or(text.len()));
        match amount.parse::<u32>() {
            Ok(number) => format!("{}{suffix}", number * self.hp_factor),
            Err(_) => text.into(),
        }
    }
}

/// Whether the table may see the numbers of none of the combatants that `tokens` add or target.
fn has_only_npc_targets(encounter: &Encounter, tokens: &[&str]) -> bool {
    let party_handles = list_party_handles(encounter);
    let is_in_party = |handle: &str| party_handles.iter().any(|other| other == handle);
    if let ["add", side, ..] = tokens {
        let mut owner_handles = tokens
            .iter()
            .filter_map(|token| token.strip_prefix("owner="));
        return *side != "pc" && !owner_handles.any(is_in_party);
    }
    !tokens.iter().any(|token| is_in_party(token))
}

/// If `line` adds one NPC with a unique name, makes that name the alias of a secret one.
pub fn disguise_added_npc(line: &str) -> Option<String> {
    let tokens: Vec<&str> = line.split(' ').collect();
    let ["add", side @ ("ally" | "enemy"), name, keys @ ..] = &tokens[..] else {
        return None;
    };
    let is_excluded = |key: &&str| {
        ["x", "alias=", "owner="]
            .iter()
            .any(|start| key.starts_with(start))
    };
    if !name.starts_with('Q') || keys.iter().any(is_excluded) {
        return None;
    }
    let keys = keys.join(" ");
    Some(format!(
        "add {side} {SECRET_TEXT}{name} alias={name} {keys}"
    ))
}

/// Whether `line` changes a name of an NPC that `disguise_added_npc` added to `secret`.
pub fn is_renaming_disguised_npc(secret: &Encounter, line: &str) -> bool {
    let target_handle = line.split(' ').nth(1).unwrap_or_default();
    let is_disguised = secret.list_combatants().any(|(_, combatant)| {
        combatant.name.starts_with(SECRET_TEXT) && combatant.format_handle() == target_handle
    });
    is_disguised && (line.starts_with("rename ") || line.contains(" alias"))
}
