//! Formats the values of `dr=`, `counter=` and `attack=`.

use super::keywords::{self, ResetKeyword};
use crate::creature::{
    Attack, Counter, CounterReset, CriticalRange, DamagePart, DamageReduction, join_types,
};

/// Formats the value of `dr=`, such as `10/magic; 5/-`.
pub fn format_reductions(reductions: &[DamageReduction]) -> String {
    let parts: Vec<String> = reductions.iter().map(ToString::to_string).collect();
    parts.join("; ")
}

/// Formats the value of `counter=`, such as `Breath:1:recharge5`.
pub fn format_counter(counter: &Counter) -> String {
    let reset = format_reset(&counter.reset);
    format!("{}:{}:{reset}", counter.label, counter.max)
}

fn format_reset(reset: &CounterReset) -> String {
    match reset {
        CounterReset::Turn => ResetKeyword::Turn.to_string(),
        CounterReset::Round => ResetKeyword::Round.to_string(),
        CounterReset::Fight => ResetKeyword::Fight.to_string(),
        CounterReset::ShortRest => ResetKeyword::Short.to_string(),
        CounterReset::LongRest => ResetKeyword::Long.to_string(),
        CounterReset::Recharge(min_face) => format!("{}{min_face}", ResetKeyword::Recharge),
        CounterReset::Cooldown(round_count) => round_count.to_string(),
        CounterReset::Never => ResetKeyword::Never.to_string(),
    }
}

/// Formats the value of `attack=`, such as `Longsword:+11/+6:1d8+5:19-20:slashing`.
pub fn format_attack(attack: &Attack) -> String {
    let bonuses: Vec<String> = attack
        .bonuses
        .iter()
        .map(|bonus| format!("{bonus:+}"))
        .collect();
    // A name that starts with a number would be read as a count.
    let name = if attack.count == 1
        && !attack
            .name
            .starts_with(|character: char| character.is_ascii_digit())
    {
        attack.name.clone()
    } else {
        format!("{} {}", attack.count, attack.name)
    };
    let damage = match &attack.damage {
        Some(amount) => amount.to_string(),
        None => keywords::ATTACK_NO_DAMAGE.into(),
    };
    let mut parts = vec![name, bonuses.join("/"), damage];
    if attack.is_ranged {
        parts.push(keywords::ATTACK_RANGED.into());
    }
    if attack.is_touch {
        parts.push(keywords::ATTACK_TOUCH.into());
    }
    parts.extend(format_critical_range(attack.critical));
    parts.extend(attack.damage_types.iter().map(ToString::to_string));
    for DamagePart { amount, types } in &attack.extra_damage {
        let keyword = keywords::ATTACK_EXTRA_DAMAGE;
        let part = format!("{keyword} {amount} {}", join_types(types, ","));
        parts.push(part.trim_end().into());
    }
    if !attack.rider.is_empty() {
        parts.push(format!("{} {}", keywords::ATTACK_RIDER, attack.rider));
    }
    parts.join(":")
}

/// Returns `None` for the default range.
pub fn format_critical_range(range: CriticalRange) -> Option<String> {
    let default_range = CriticalRange::default();
    let mut parts = Vec::new();
    if range.min_face != default_range.min_face {
        parts.push(format!("{}-{}", range.min_face, default_range.min_face));
    }
    if range.multiplier != default_range.multiplier {
        parts.push(format!("x{}", range.multiplier));
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}
