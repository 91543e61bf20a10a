//! A member of a party or an encounter, in words.

use std::iter;

use crate::creature::{Creature, StatBlock};

/// Lists short phrases for the hit points and AC of `creature`, and for what ties it to a fight.
pub fn list_member_traits(creature: &Creature) -> Vec<String> {
    let block = &creature.stat_block;
    let phrases = [
        find_phrase(block, |block| {
            let fixed = block.hit_points.current.map(Into::into);
            Some(format!("{} hp", block.rolled_hit_points.clone().or(fixed)?))
        }),
        find_phrase(block, |block| {
            Some(format!("AC {}", block.armor_class.normal?))
        }),
        block.get_owner().map(|name| format!("companion of {name}")),
        find_phrase(block, |block| Some(format!("on count {}", block.count?))),
        find_phrase(block, |block| {
            Some(format!("rolls with {}", block.group.as_ref()?))
        }),
        find_phrase(block, |block| {
            Some(format!("known as {}", block.alias.as_ref()?))
        }),
        find_phrase(block, |block| block.note.clone()),
    ];
    phrases.into_iter().flatten().collect()
}

/// Returns the phrase of the last override that has one, or else that of `block` itself.
fn find_phrase(block: &StatBlock, format: impl Fn(&StatBlock) -> Option<String>) -> Option<String> {
    iter::once(block)
        .chain(&block.overrides)
        .rev()
        .find_map(format)
}
