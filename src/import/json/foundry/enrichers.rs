//! Replaces the placeholders in a description, such as `[[/damage]]`, with what Foundry shows.

use super::activity::{Activity, Grip, format_ability, format_damage};
use super::roll_data::{MAX_TEXT_BYTES, SKILLS, get_system};
use crate::import::fifth_edition::fields::find_ability_index;
use crate::import::markup::convert_html_to_text;
use crate::import::node::{Node, join_texts};
use crate::import::text::{capitalize_words, format_excerpt};

/// The longest placeholder or label. It bounds the search for a closing bracket.
const MAX_PLACEHOLDER_BYTES: usize = 300;
/// The most placeholders in one description that are evaluated.
const MAX_PLACEHOLDERS: usize = 300;
/// Shown for a value that only Foundry can compute.
const UNKNOWN_VALUE: &str = "(?)";
const OPTION_WORDS: [&str; 3] = ["average", "extended", "temp"];

/// The text between the brackets of a placeholder, and the text after it and its label.
struct Placeholder<'a> {
    content: &'a str,
    label: Option<&'a str>,
    remainder: &'a str,
}

/// Converts `html` to plain text. `activities` are those of the item that it describes.
pub(super) fn convert_description(html: &str, activities: &[Activity]) -> String {
    let text = convert_html_to_text(html);
    let mut output = String::new();
    let mut rest = text.as_str();
    for _ in 0..MAX_PLACEHOLDERS {
        let Some(start) = rest.find(['[', '@', '&']) else {
            break;
        };
        let (plain_text, marked_text) = rest.split_at(start);
        output.push_str(plain_text);
        if let Some(roll) = marked_text
            .strip_prefix("[[")
            .and_then(|text| split_placeholder(text, "]]"))
        {
            let value = expand_roll(roll.content, activities);
            // The label of a lookup is only its fallback.
            let label = roll
                .label
                .filter(|_| value.is_none() || !roll.content.starts_with("lookup"));
            output.push_str(label.or(value.as_deref()).unwrap_or(UNKNOWN_VALUE));
            rest = roll.remainder;
            if roll.content.starts_with("/heal") && !names_hit_points(rest) {
                output.push_str(" hit points");
            }
        } else if let Some(link) = parse_link(marked_text) {
            // Only a reference to a rule has a name in its brackets. Other links have an id.
            let rule_name = marked_text
                .starts_with('&')
                .then(|| get_target_name(link.content));
            output.push_str(link.label.or(rule_name).unwrap_or_default());
            rest = link.remainder;
        } else {
            output.push_str(&marked_text[..1]);
            rest = &marked_text[1..];
        }
    }
    output + rest
}

/// Returns whether one of the first two words of `text` starts the phrase "hit points".
fn names_hit_points(text: &str) -> bool {
    let mut words = text.split_whitespace().take(2);
    words.any(|word| word.eq_ignore_ascii_case("hit"))
}

fn split_placeholder<'a>(text: &'a str, closer: &str) -> Option<Placeholder<'a>> {
    let split_at_closer = |text: &'a str, closer: &str| {
        let end = text[..text.floor_char_boundary(MAX_PLACEHOLDER_BYTES)].find(closer)?;
        Some((&text[..end], &text[end + closer.len()..]))
    };
    let (content, remainder) = split_at_closer(text, closer)?;
    let labelled = remainder
        .strip_prefix('{')
        .and_then(|text| split_at_closer(text, "}"));
    Some(Placeholder {
        content,
        label: labelled.map(|(label, _)| label),
        remainder: labelled.map_or(remainder, |(_, remainder)| remainder),
    })
}

/// Parses `@UUID[target]{label}` or `&Reference[prone]`.
fn parse_link(marked_text: &str) -> Option<Placeholder<'_>> {
    let after_marker = marked_text.strip_prefix(['@', '&'])?;
    let after_kind = after_marker.trim_start_matches(char::is_alphabetic);
    split_placeholder(after_kind.strip_prefix('[')?, "]")
}

/// Returns the rule that `content` names, as in `condition=prone apply=false`; empty for an id.
fn get_target_name(content: &str) -> &str {
    let target = content.split(" apply").next().unwrap_or_default();
    let name = target.rsplit('=').next().unwrap_or_default();
    if name.contains('.') { "" } else { name }
}

fn expand_roll(content: &str, activities: &[Activity]) -> Option<String> {
    let (command, arguments) = content.split_once(' ').unwrap_or((content, ""));
    let has_word = |word| arguments.split(' ').any(|argument| argument == word);
    let is_extended = has_word("extended") || has_word("format=extended");
    let select =
        |is_suitable: fn(&Activity) -> bool| select_activity(arguments, activities, is_suitable);
    match command {
        "lookup" => expand_lookup(arguments, select(|_| true)?),
        "/item" => Some(get_target_name(arguments).into()),
        "/attack" => {
            let activity = select(|activity| activity.is_attack())?;
            if is_extended || arguments.is_empty() {
                return activity.format_attack_line();
            }
            Some(format!("{:+}", activity.calculate_attack_bonus()?))
        }
        "/damage" => {
            // The extended form starts with "Hit", so it is that of an attack.
            let attack = select(|activity| activity.is_attack())
                .filter(|activity| is_extended && activity.is_attack());
            let activity = attack.or_else(|| select(|activity| activity.has_damage()))?;
            let damage = expand_damage(arguments, activity)?;
            Some(if is_extended {
                format!("Hit: {damage} damage")
            } else {
                damage
            })
        }
        "/heal" | "/healing" => {
            let activity = select(|activity| activity.settings.get_child("healing").is_present())?;
            expand_inline_damage(arguments, activity).or_else(|| activity.format_healing())
        }
        "/save" => {
            expand_test(arguments).or_else(|| select(|activity| activity.has_save())?.format_save())
        }
        "/check" | "/skill" => expand_test(arguments).or_else(|| {
            let activity = select(|activity| activity.settings.get_child("check").is_present())?;
            let check = activity.settings.get_child("check");
            let skill = check.get_child("associated").get_first_element().as_str();
            let ability = check.get_child("ability").as_str();
            expand_test(&format!("{} {ability} {skill}", activity.calculate_dc()?))
        }),
        _ => {
            let formula = if command.starts_with('/') {
                arguments
            } else {
                content
            };
            let formula = formula.split('#').next()?;
            let amount = select(|_| true)?.data.parse_formula(formula, 0);
            amount
                .map(|amount| amount.to_string())
                .or_else(|| (!formula.contains('@')).then(|| formula.into()))
        }
    }
}

/// Returns the activity that `arguments` name, or else the first suitable one, or else the first.
fn select_activity<'a>(
    arguments: &str,
    activities: &[Activity<'a>],
    is_suitable: fn(&Activity) -> bool,
) -> Option<Activity<'a>> {
    let id = arguments
        .split(' ')
        .find_map(|argument| argument.strip_prefix("activity="));
    let named_activity = activities
        .iter()
        .find(|activity| Some(activity.settings.get_child("_id").as_str()) == id);
    let suitable_activity = activities.iter().find(|activity| is_suitable(activity));
    named_activity
        .or(suitable_activity)
        .or(activities.first())
        .copied()
}

fn expand_damage(arguments: &str, activity: Activity) -> Option<String> {
    if arguments.contains(|character: char| character.is_ascii_digit())
        && !arguments.contains("activity=")
    {
        return expand_inline_damage(arguments, activity);
    }
    let grip = if arguments.contains("twoHanded") {
        Grip::TwoHanded
    } else {
        Grip::OneHanded
    };
    activity.format_damage(grip).filter(|text| !text.is_empty())
}

/// Expands arguments such as `2d6 + 1 fire average` or `formula=2d6 type=fire`.
fn expand_inline_damage(arguments: &str, activity: Activity) -> Option<String> {
    let mut formula = String::new();
    let mut types = Vec::new();
    for argument in arguments.split(' ') {
        let value = match argument.split_once('=') {
            Some(("formula" | "type", value)) => value,
            Some(_) => continue,
            None => argument,
        };
        if !value.chars().all(char::is_alphabetic) {
            formula += value;
        } else if !OPTION_WORDS.contains(&value) {
            types.push(value.to_owned());
        }
    }
    let amount = activity
        .data
        .parse_formula(&formula, activity.get_modifier())?;
    Some(format_damage(&amount, &join_texts(types, " or ")))
}

/// Expands arguments such as `dex 15` or `ability=wis skill=med dc=12`, if they name a test.
fn expand_test(arguments: &str) -> Option<String> {
    let mut dc_text = String::new();
    let mut names = Vec::new();
    for argument in arguments.split(' ') {
        let value = argument.rsplit('=').next()?;
        let skill = SKILLS
            .iter()
            .find(|(key, name, _)| *key == value || name.eq_ignore_ascii_case(value));
        if let Some((_, name, _)) = skill {
            names.push(if names.is_empty() {
                (*name).into()
            } else {
                format!("({name})")
            });
        } else if find_ability_index(value).is_some() {
            names.push(format_ability(value));
        } else if value.parse::<u8>().is_ok() {
            dc_text = format!("DC {value} ");
        }
    }
    (!names.is_empty()).then(|| dc_text + &names.join(" "))
}

fn expand_lookup(arguments: &str, activity: Activity) -> Option<String> {
    let path = arguments
        .split(' ')
        .find_map(|argument| argument.strip_prefix('@'))?;
    let value = find_text(path, activity).filter(|text| !text.is_empty())?;
    Some(if arguments.contains(" lowercase") {
        value.to_lowercase()
    } else if arguments.contains(" capitalize") {
        capitalize_words(&value)
    } else {
        value
    })
}

fn find_text(path: &str, activity: Activity) -> Option<String> {
    let data = activity.data;
    // An activity inherits what it does not override from its item.
    let get_text = |path: &str| {
        let texts = [activity.settings, get_system(activity.item)]
            .map(|source| source.get_child(path).to_short_text(MAX_TEXT_BYTES));
        let text = texts
            .into_iter()
            .find(|text| !text.is_empty())
            .unwrap_or_default();
        if text == "ft" { "feet".into() } else { text }
    };
    let get_name = |document: Node| format_excerpt(document.get_child("name").as_str());
    Some(match path {
        "name" => get_name(data.actor),
        "item.name" => get_name(activity.item),
        "save.dc.value" | "check.dc.value" => activity.calculate_dc()?.to_string(),
        "healing.formula" => activity.format_healing()?,
        "labels.description.range" => join_texts(["range.value", "range.units"].map(get_text), " "),
        "labels.description.template" => {
            let [size, shape] = ["target.template.size", "target.template.type"].map(get_text);
            format!("{size}-foot {shape}")
        }
        "labels.description.affects" | "target.affects.labels.statblock" => join_texts(
            ["target.affects.count", "target.affects.type"].map(get_text),
            " ",
        ),
        "labels.duration" => match ["duration.value", "duration.units"].map(get_text) {
            [count, unit] if count == "1" || count.is_empty() => join_texts([count, unit], " "),
            [count, unit] => format!("{count} {unit}s"),
        },
        "resources.legact.label" => format!(
            "Legendary Action Uses: {}.",
            data.find_value("resources.legact.max")?
        ),
        _ => {
            let own_text = Some(get_text(path)).filter(|text| !text.is_empty());
            let derived_text = || data.find_value(path).map(|value| value.to_string());
            let get_actor_text = || data.system.get_child(path).to_short_text(MAX_TEXT_BYTES);
            own_text
                .or_else(derived_text)
                .unwrap_or_else(get_actor_text)
        }
    })
}
