//! Expands inline tags, such as `{@hit 4}` and `{@spell fireball|phb}`, to the printed text.

use crate::import::fifth_edition::fields::{ABILITY_NAMES, find_ability_index};
use crate::import::json::monster_fields::format_recharge;
use crate::import::text::capitalize_words;

const TAG_OPENER: &str = "{@";
/// Deeper tags remain as they are, because each level copies its content.
const MAX_TAG_DEPTH: usize = 8;
const FIXED_TEXTS: [(&str, &str); 8] = [
    ("h", "Hit: "),
    ("m", "Miss: "),
    ("hom", "Hit or Miss: "),
    ("actSaveSuccess", "Success:"),
    ("actSaveSuccessOrFail", "Failure or Success:"),
    ("actTrigger", "Trigger:"),
    ("actResponse", "Response:"),
    ("hitYourSpellAttack", "your spell attack modifier"),
];
const FAILURE_ORDINALS: [&str; 3] = ["First", "Second", "Third"];

pub(super) fn expand_tags(text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    let mut tag_starts = Vec::new();
    for (index, character) in text.char_indices() {
        if text[index..].starts_with(TAG_OPENER) && tag_starts.len() < MAX_TAG_DEPTH {
            tag_starts.push(output.len());
        } else if character == '}'
            && let Some(start) = tag_starts.pop()
        {
            let tag = output.split_off(start);
            output += &expand_tag(tag.trim_start_matches(TAG_OPENER));
            continue;
        }
        output.push(character);
    }
    output
}

/// `tag` is a name, a space, and arguments between `|`.
fn expand_tag(tag: &str) -> String {
    let (name, argument_text) = tag.split_once(' ').unwrap_or((tag, ""));
    if let Some((_, text)) = FIXED_TEXTS
        .iter()
        .find(|(fixed_name, _)| *fixed_name == name)
    {
        return (*text).into();
    }
    let get_argument = |index| {
        argument_text
            .split('|')
            .nth(index)
            .filter(|text| !text.is_empty())
    };
    let value = get_argument(0).unwrap_or_default();
    let get_display_text = |index| get_argument(index).unwrap_or(value).to_owned();
    match name {
        "atk" => format!("{} Attack:", describe_attack_kinds(value)),
        "atkr" => format!("{} Attack Roll:", describe_attack_kinds(value)),
        "hit" | "d20" | "initiative" => match value.trim().parse::<i32>() {
            Ok(bonus) => format!("{bonus:+}"),
            Err(_) => get_display_text(1),
        },
        "dc" => format!("DC {}", get_display_text(1)),
        "dcYourSpellSave" => "your spell save DC".into(),
        "recharge" => format!("({})", format_recharge(value.parse().unwrap_or(6))),
        "actSave" => {
            let ability = find_ability_index(value).map_or(value, |index| ABILITY_NAMES[index]);
            format!("{} Saving Throw:", capitalize_words(ability))
        }
        "actSaveFail" => match (1..)
            .zip(FAILURE_ORDINALS)
            .find(|(number, _)| value.parse() == Ok(*number))
        {
            Some((_, ordinal)) => format!("{ordinal} Failure:"),
            None => "Failure:".into(),
        },
        "actSaveFailBy" => format!("Failure by {value} or More:"),
        "chance" => get_argument(1).map_or_else(|| format!("{value} percent"), String::from),
        "damage" | "dice" | "autodice" => get_display_text(1),
        "skillCheck" | "savingThrow" => {
            let bonus = value
                .rsplit(' ')
                .next()
                .and_then(|text| text.parse::<i32>().ok());
            bonus.map_or_else(|| value.into(), |bonus| format!("{bonus:+}"))
        }
        "deity" => get_display_text(3),
        "quickref" => get_display_text(4),
        "book" | "adventure" | "filter" | "link" | "5etools" | "footnote" | "area" | "color"
        | "classFeature" | "subclassFeature" => value.into(),
        // A reference has a name, a source and then the text to show.
        _ => get_display_text(2),
    }
}

/// Converts `mw,rw` to "Melee or Ranged Weapon".
fn describe_attack_kinds(codes: &str) -> String {
    let ranges = [('m', "Melee"), ('r', "Ranged")];
    let means = [('w', "Weapon"), ('s', "Spell")];
    let join_present = |words: [(char, &'static str); 2]| {
        let present_words = words.into_iter().filter(|(code, _)| codes.contains(*code));
        Vec::from_iter(present_words.map(|(_, word)| word)).join(" or ")
    };
    format!("{} {}", join_present(ranges), join_present(means))
        .trim()
        .into()
}
