//! Formats creatures as the arguments of `add`.

use crate::creature::{EntrySwitch, GroupMember, StatBlock, StatValue};
use crate::rules::CombatantKey;
use crate::syntax::{
    format_attack, format_boolean, format_counter, format_key, format_reductions,
    format_switch_target, get_switch_key, keywords, quote_token,
};

/// The spelling of a stat block that was not parsed from text.
#[derive(Debug, Clone, Copy, Default)]
pub struct KeyStyle<'a> {
    /// The keys that come first, in this order. The others follow in their default order.
    pub key_order: &'a [&'a str],
    /// The stats that are written with a sign, as in `init=+6`.
    pub signed_stats: &'a [&'a str],
}

/// One `KEY=VALUE` argument, unquoted.
pub(super) struct Assignment<'a> {
    pub key: &'a str,
    pub value: String,
}

impl Assignment<'_> {
    fn new(key: CombatantKey, value: impl ToString) -> Self {
        Self {
            key: key.get_keyword(),
            value: value.to_string(),
        }
    }

    fn from_switch(switch: &EntrySwitch) -> Self {
        let target = format_switch_target(&switch.entry_name, switch.switch_number);
        Self::new(get_switch_key(switch.is_enabled), target)
    }
}

/// Formats `block` as the keys of `add`.
///
/// A block that is unchanged since [`parse_stat_block`](super::parse_stat_block) or
/// [`apply_key_style`] keeps the spelling that it had then.
pub fn format_stat_block(block: &StatBlock) -> String {
    match block.get_source_text() {
        Some(text) => text.into(),
        None => format_with_style(block, &KeyStyle::default()),
    }
}

/// Makes [`format_stat_block`] spell `block` in `style`, until one of its fields changes.
pub fn apply_key_style(block: &mut StatBlock, style: &KeyStyle<'_>) {
    block.set_source_text(format_with_style(block, style));
}

/// Formats `member` as the arguments of `add`, such as `enemy Goblin x3 hp=6`.
pub fn format_member(member: &GroupMember) -> String {
    let creature = &member.creature;
    let mut parts = vec![
        creature.side.to_string(),
        quote_token(&creature.name).into_owned(),
    ];
    if let Some(copies) = &member.copies {
        parts.push(format!("x{copies}"));
    }
    parts.push(format_stat_block(&creature.stat_block));
    parts.join(" ").trim_end().into()
}

pub(super) fn format_with_style(block: &StatBlock, style: &KeyStyle<'_>) -> String {
    let mut tokens = Vec::new();
    append_tokens(&mut tokens, block, style);
    tokens.join(" ")
}

fn append_tokens(tokens: &mut Vec<String>, block: &StatBlock, style: &KeyStyle<'_>) {
    for assignment in list_assignments(block, style) {
        tokens.push(format_key(assignment.key, assignment.value));
    }
    tokens.extend_from_slice(&block.unparsed_keys);
    for override_block in &block.overrides {
        tokens.push(keywords::SEPARATOR.into());
        append_tokens(tokens, override_block, style);
    }
}

/// Lists the fields of `block` as keys, without its unparsed keys and its overrides.
pub(super) fn list_assignments<'a>(
    block: &'a StatBlock,
    style: &KeyStyle<'_>,
) -> Vec<Assignment<'a>> {
    let mut assignments = Vec::new();
    for (key, stat) in &block.stats {
        let value = format_stat_value(key, stat, style);
        assignments.push(Assignment { key, value });
    }
    // A switch follows its entry where that does not reorder the switches.
    let mut switches = block.switches.iter().peekable();
    for entry_name in &block.entries {
        assignments.push(Assignment::new(CombatantKey::With, entry_name));
        while let Some(switch) = switches.next_if(|switch| switch.entry_name == *entry_name) {
            assignments.push(Assignment::from_switch(switch));
        }
    }
    assignments.extend(switches.map(Assignment::from_switch));
    for bonus in &block.bonuses {
        assignments.push(Assignment::new(CombatantKey::Bonus, bonus));
    }
    assignments.extend(list_scalar_assignments(block));
    assignments.extend(list_ability_assignments(block));
    assignments.sort_by_key(|assignment| {
        let index = style
            .key_order
            .iter()
            .position(|key| *key == assignment.key);
        index.unwrap_or(style.key_order.len())
    });
    assignments
}

fn list_scalar_assignments<'a>(block: &StatBlock) -> impl Iterator<Item = Assignment<'a>> {
    use CombatantKey as Key;

    fn build_assignment<'a>(key: Key, value: Option<impl ToString>) -> Option<Assignment<'a>> {
        Some(Assignment::new(key, value?))
    }

    let assignments = [
        build_assignment(Key::Acts, block.fixed_position),
        build_assignment(Key::Hp, block.hit_points.current),
        build_assignment(Key::Hp, block.rolled_hit_points.as_ref()),
        build_assignment(Key::MaxHp, block.hit_points.maximum),
        build_assignment(Key::Temp, block.hit_points.temporary),
        build_assignment(Key::Ac, block.armor_class.normal),
        build_assignment(Key::FlatAc, block.armor_class.flat_footed),
        build_assignment(Key::Count, block.count),
        build_assignment(Key::Turns, block.turn_count),
        build_assignment(Key::Group, block.group.as_ref()),
        build_assignment(Key::Owner, block.owner.as_ref()),
        build_assignment(Key::Expires, block.expires.as_ref()),
        build_assignment(Key::Alias, block.alias.as_ref()),
        build_assignment(Key::Note, block.note.as_ref()),
        build_assignment(Key::Hidden, block.is_hidden.map(format_boolean)),
        build_assignment(Key::Surprised, block.is_surprised.map(format_boolean)),
        build_assignment(Key::Out, block.is_out.map(format_boolean)),
    ];
    assignments.into_iter().flatten()
}

fn list_ability_assignments<'a>(block: &StatBlock) -> Vec<Assignment<'a>> {
    use CombatantKey as Key;

    let defences = &block.defences;
    let mut assignments = Vec::new();
    if !defences.reductions.is_empty() {
        assignments.push(Assignment::new(
            Key::Dr,
            format_reductions(&defences.reductions),
        ));
    }
    for resistance in &defences.resistances {
        assignments.push(Assignment::new(Key::Resist, resistance));
    }
    for vulnerability in &defences.vulnerabilities {
        assignments.push(Assignment::new(Key::Vulnerable, vulnerability));
    }
    for immunity in &defences.immunities {
        assignments.push(Assignment::new(Key::Immune, immunity));
    }
    if defences.fast_healing != 0 {
        assignments.push(Assignment::new(Key::FastHealing, defences.fast_healing));
    }
    if let Some(regeneration) = &defences.regeneration {
        assignments.push(Assignment::new(Key::Regeneration, regeneration));
    }
    for counter in &block.counters {
        assignments.push(Assignment::new(Key::Counter, format_counter(counter)));
    }
    for attack in &block.attacks {
        assignments.push(Assignment::new(Key::Attack, format_attack(attack)));
    }
    assignments
}

fn format_stat_value(key: &str, stat: &StatValue, style: &KeyStyle<'_>) -> String {
    let mut text = if style.signed_stats.contains(&key) {
        format!("{:+}", stat.value)
    } else {
        stat.value.to_string()
    };
    for value in &stat.extra_turn_values {
        text.push_str(&format!("/{value:+}"));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::super::stat_block_parser::parse_stat_block;
    use super::*;

    const EVERY_FIELD: &str = "dex=15 init=12/-8 with=Alert off=Alert:1 with=\"Iron Will\" \
        on=Other bonus=+2:luck acts=first hp=5 max-hp=9 temp=2 ac=16 flat-ac=14 count=20 turns=2 \
        group=Pack owner=Ana expires=1d4 alias=Dog note=\"Flees at 2 hp\" hidden=yes surprised=no \
        out=no dr=\"10/magic and silver or good; 5/-\" resist=cold:10 resist=acid vulnerable=fire \
        immune=poison fast-healing=2 regeneration=5:acid,fire counter=Breath:1:recharge5 \
        attack=Bow:+11/+6:1d8+5:ranged:19-20/x3:piercing name=Rex then dex=17 hp=4d8+8";

    #[test]
    fn parsed_text_is_formatted_unchanged() {
        for text in [
            "",
            "HP=6  Dex=+15 # note",
            "hp= ?",
            "note=\"unclosed",
            "then",
        ] {
            assert_eq!(format_stat_block(&parse_stat_block(text)), text);
        }
    }

    #[test]
    fn every_field_round_trips_without_source_text() {
        let block = parse_stat_block(EVERY_FIELD);
        assert_eq!(block.unparsed_keys, ["name=Rex"]);
        assert_eq!(format_with_style(&block, &KeyStyle::default()), EVERY_FIELD);
    }

    #[test]
    fn changed_block_is_formatted_from_its_fields() {
        let mut block = parse_stat_block("HP=6 DEX=15");
        block.hit_points.current = Some(7);
        assert_eq!(format_stat_block(&block), "dex=15 hp=7");
    }

    #[test]
    fn style_sets_key_order_and_signs() {
        let mut block = parse_stat_block("ac=16 dex=15 hp=6 init=6");
        let style = KeyStyle {
            key_order: &["init", "hp"],
            signed_stats: &["init"],
        };
        apply_key_style(&mut block, &style);
        assert_eq!(format_stat_block(&block), "init=+6 hp=6 dex=15 ac=16");
    }
}
