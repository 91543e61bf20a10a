//! The plain-language summary of what happens on a turn.

use super::effect_description::describe_effect_rules;
use super::ruleset::Ruleset;
use super::schema::{
    AttackRules, CriticalRule, DamageRules, DefenceKind, DyingRule, EffectKind, FallingRules,
    NaturalRule, NonlethalRule, OngoingTiming, RestRules, RuleFormula, TimeRules,
};
use crate::strings;

/// A file that declares more effects than this gets only their count.
const MAX_DESCRIBED_EFFECTS: usize = 10;

/// Returns one sentence or two for each combat table that `ruleset` has.
pub(super) fn summarize_combat(ruleset: &Ruleset) -> Vec<String> {
    let combat = &ruleset.combat;
    let mut lines = summarize_effects(ruleset);
    lines.extend(summarize_abilities(ruleset));
    lines.extend(summarize_saves(ruleset));
    if let Some(dc) = combat.concentration.dc.as_deref() {
        let check = match combat
            .concentration
            .save
            .as_ref()
            .and_then(|kind| combat.saves.get(kind))
        {
            Some(save) => format!("{} save", save.label),
            None => "check".into(),
        };
        lines.push(format!(
            "Damage to one who concentrates asks a {check} against {dc}."
        ));
    }
    lines.extend(combat.attacks.as_ref().map(summarize_attacks));
    lines.extend(summarize_damage(&combat.damage));
    if let Some(falling) = &combat.falling {
        lines.push(summarize_zero_hit_points(falling));
        lines.extend(summarize_dying(falling));
        lines.extend(summarize_nonlethal_damage(falling));
    }
    if let Some(time) = &combat.time {
        lines.extend(summarize_time(time));
    }
    lines
}

fn summarize_effects(ruleset: &Ruleset) -> Vec<String> {
    let kinds = [
        (EffectKind::Condition, "condition"),
        (EffectKind::Buff, "buff"),
        (EffectKind::Trait, "trait"),
    ];
    let mut counts = Vec::new();
    for (kind, noun) in kinds {
        let effects = ruleset
            .list_effects()
            .filter(|effect| effect.rules.kind == kind);
        if let Ok(count @ 1..) = u32::try_from(effects.count()) {
            counts.push(strings::format_count(count, noun));
        }
    }
    if counts.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!(
        "The rules know {}.",
        strings::format_list(counts, "and")
    )];
    let labels = &ruleset.declared_effect_labels;
    if labels.len() <= MAX_DESCRIBED_EFFECTS {
        for effect in labels.iter().filter_map(|label| ruleset.find_effect(label)) {
            lines.push(format!(
                "{}: {}.",
                effect.label,
                describe_effect_rules(effect.rules)
            ));
        }
    }
    lines
}

fn summarize_abilities(ruleset: &Ruleset) -> Option<String> {
    let labels = ruleset
        .abilities
        .iter()
        .map(|ability| ruleset.get_label(&ability.key));
    let list = strings::format_list(labels, "or");
    (!list.is_empty()).then(|| format!("A change to {list} moves the numbers that depend on it."))
}

fn summarize_saves(ruleset: &Ruleset) -> Option<String> {
    let combat = &ruleset.combat;
    if combat.saves.is_empty() {
        return None;
    }
    let labels = combat.saves.values().map(|save| &save.label);
    let mut clauses = vec![format!("Saves: {}", strings::format_list(labels, "and"))];
    if let Some(margin) = combat.checks.critical_margin {
        clauses.push(format!("beating or missing the DC by {margin} is critical"));
    }
    clauses.extend(describe_naturals(combat.checks.naturals).map(String::from));
    Some(join_clauses(&clauses))
}

fn describe_naturals(rule: NaturalRule) -> Option<&'static str> {
    match rule {
        NaturalRule::Ignored => None,
        NaturalRule::Decides => Some("a natural 20 or 1 decides"),
        NaturalRule::Shifts => Some("a natural 20 or 1 moves the result by one degree"),
    }
}

fn summarize_attacks(rules: &AttackRules) -> String {
    let multiplied = match rules.critical {
        CriticalRule::Rolls => "dice and bonuses",
        CriticalRule::Dice => "dice",
        CriticalRule::Total => "total",
    };
    let confirmation = if rules.confirms {
        ", once confirmed,"
    } else {
        ""
    };
    let mut clauses = vec![format!(
        "Attacks: a critical hit{confirmation} multiplies the {multiplied}"
    )];
    clauses.extend(describe_naturals(rules.naturals).map(String::from));
    if rules.min_damage > 0 {
        let minimum = rules.min_damage;
        clauses.push(match &rules.min_damage_type {
            Some(damage_type) => {
                format!("a hit for less than {minimum} deals {minimum} {damage_type}")
            }
            None => format!("a hit deals at least {minimum}"),
        });
    }
    join_clauses(&clauses)
}

fn summarize_damage(rules: &DamageRules) -> Vec<String> {
    let mut lines = Vec::new();
    let defences: Vec<&str> = rules
        .defences
        .iter()
        .map(|defence| match defence {
            DefenceKind::Immune => "immunity",
            DefenceKind::Vulnerable => "vulnerability",
            DefenceKind::Resist => "resistance",
            DefenceKind::Dr => "DR",
        })
        .collect();
    if !defences.is_empty() {
        lines.push(format!(
            "Damage with a type meets {}.",
            defences.join(", then ")
        ));
    }
    if rules.ongoing == OngoingTiming::End || rules.ongoing_dc.is_some() {
        let timing = match rules.ongoing {
            OngoingTiming::Start => "starts",
            OngoingTiming::End => "ends",
        };
        let mut clauses = vec![format!(
            "Ongoing damage is dealt as its bearer's turn {timing}"
        )];
        clauses.extend(
            rules
                .ongoing_dc
                .map(|dc| format!("a DC {dc} flat check then ends it")),
        );
        lines.push(join_clauses(&clauses));
    }
    lines
}

fn summarize_zero_hit_points(rules: &FallingRules) -> String {
    let mut clauses = vec![String::from(if rules.below_zero {
        "Hit points go below 0"
    } else {
        "Hit points stop at 0, where an NPC is dead"
    })];
    if rules.disabled_at_zero {
        clauses.push("one at exactly 0 is disabled".into());
    }
    clauses.extend(describe_formula(
        "a total of",
        rules.dead_at.as_ref(),
        " or less is death",
    ));
    clauses.extend(describe_formula(
        "one hit of",
        rules.lethal_damage.as_ref(),
        " kills",
    ));
    clauses.extend(describe_formula(
        "damage that leaves",
        rules.lethal_overflow.as_ref(),
        " over kills",
    ));
    if rules.moves_ahead {
        clauses.push("a felled PC moves just ahead of the turn that felled it".into());
    }
    join_clauses(&clauses)
}

fn summarize_dying(rules: &FallingRules) -> Option<String> {
    let check = rules.check.as_ref()?;
    let dc = rules
        .dc
        .as_deref()
        .map_or_else(|| "10".into(), ToString::to_string);
    let bonus = describe_formula(", adding", rules.bonus.as_ref(), "").unwrap_or_default();
    let mut clauses = vec![format!(
        "A dying PC's turn starts with a {check} check against {dc}{bonus}"
    )];
    match rules.dying {
        DyingRule::HitPoints => {
            clauses.push("a success stabilizes it, and a failure costs 1 hit point".into());
        }
        DyingRule::DeathSaves => {
            clauses.extend(describe_formula(
                "it is stable after",
                rules.successes.as_ref(),
                " successes",
            ));
            clauses.extend(describe_formula(
                "it dies after",
                rules.limit.as_ref(),
                " failures",
            ));
        }
        DyingRule::Value => {
            clauses.push("its dying value falls or rises with the result".into());
            clauses.extend(describe_formula("it dies at", rules.limit.as_ref(), ""));
        }
    }
    clauses.extend(
        rules
            .wounded
            .as_ref()
            .map(|label| format!("each recovery adds to {label}")),
    );
    Some(join_clauses(&clauses))
}

fn summarize_nonlethal_damage(rules: &FallingRules) -> Option<String> {
    match rules.nonlethal {
        NonlethalRule::Lethal => None,
        NonlethalRule::Tally => Some(
            "Nonlethal damage is counted apart, and knocks out above the hit points left.".into(),
        ),
        NonlethalRule::Knockout => {
            let hit_points = strings::format_count(rules.knockout_hp, "hit point");
            Some(format!(
                "Nonlethal damage knocks out, leaving {hit_points}."
            ))
        }
    }
}

fn summarize_time(rules: &TimeRules) -> Vec<String> {
    let mut clauses = vec![String::from("The party's longer effects outlast a fight")];
    clauses.extend(
        rules
            .rounds_per_minute
            .map(|count| format!("a minute has {}", strings::format_count(count, "round"))),
    );
    clauses.extend(describe_formula(
        "nonlethal damage fades by",
        rules.nonlethal_per_hour.as_ref(),
        " an hour",
    ));
    clauses.extend(describe_formula(
        "a stable PC wakes after",
        rules.wakes_after_hours.as_ref(),
        " hours",
    ));
    let mut lines = vec![join_clauses(&clauses)];
    lines.extend(summarize_rest("A short rest", &rules.short_rest));
    lines.extend(summarize_rest("A long rest", &rules.long_rest));
    lines
}

fn summarize_rest(subject: &str, rules: &RestRules) -> Option<String> {
    let mut clauses = Vec::from_iter(describe_formula("heals", rules.heals.as_ref(), ""));
    if rules.ends_temp {
        clauses.push("ends temporary hit points".into());
    }
    let label_lists = [
        ("ends", &rules.ends, ""),
        ("ends", &rules.ends_if_unhurt, " at full hit points"),
        ("lowers", &rules.reduces, " by 1"),
    ];
    for (verb, labels, suffix) in label_lists {
        if !labels.is_empty() {
            clauses.push(format!(
                "{verb} {}{suffix}",
                strings::format_list(labels, "and")
            ));
        }
    }
    for (old_label, new_label) in &rules.turns_into {
        clauses.push(format!("turns {old_label} into {new_label}"));
    }
    if clauses.is_empty() {
        return None;
    }
    if rules.needs_hp {
        clauses.push("does nothing for one at 0 hit points".into());
    }
    Some(format!("{subject} {}", join_clauses(&clauses)))
}

fn describe_formula(prefix: &str, formula: Option<&RuleFormula>, suffix: &str) -> Option<String> {
    Some(format!("{prefix} {}{suffix}", **formula?))
}

fn join_clauses(clauses: &[String]) -> String {
    clauses.join("; ") + "."
}
