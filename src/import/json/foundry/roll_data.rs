//! The numbers of an actor that its formulas refer to, such as `@prof` and `@abilities.str.mod`.

use crate::dice::Amount;
use crate::import::fifth_edition::fields::{calculate_modifier, calculate_proficiency_bonus};
use crate::import::node::Node;
use crate::limits;
use crate::rules::ChallengeRating;

/// The most that is read of a formula or a value, which every placeholder can refer to. It exceeds
/// the length of any valid formula.
pub(super) const MAX_TEXT_BYTES: usize = 2 * limits::MAX_FORMULA_CHARS;
const BASE_DC: i32 = 8;
const PASSIVE_BASE: i32 = 10;
/// The key of each skill, its name, and the ability that it uses by default.
pub(super) const SKILLS: [(&str, &str, &str); 18] = [
    ("acr", "Acrobatics", "dex"),
    ("ani", "Animal Handling", "wis"),
    ("arc", "Arcana", "int"),
    ("ath", "Athletics", "str"),
    ("dec", "Deception", "cha"),
    ("his", "History", "int"),
    ("ins", "Insight", "wis"),
    ("itm", "Intimidation", "cha"),
    ("inv", "Investigation", "int"),
    ("med", "Medicine", "wis"),
    ("nat", "Nature", "int"),
    ("prc", "Perception", "wis"),
    ("prf", "Performance", "cha"),
    ("per", "Persuasion", "cha"),
    ("rel", "Religion", "int"),
    ("slt", "Sleight of Hand", "dex"),
    ("ste", "Stealth", "dex"),
    ("sur", "Survival", "wis"),
];

pub(super) struct RollData<'a> {
    pub actor: Node<'a>,
    pub system: Node<'a>,
    /// The sum of the levels of all classes.
    pub level: i32,
    pub proficiency_bonus: i32,
}

/// Returns the system data of an actor or an item. Before Foundry 10, its key was `data`.
pub(super) fn get_system(document: Node) -> Node {
    document.get_child("system").or(document.get_child("data"))
}

impl<'a> RollData<'a> {
    pub fn new(actor: Node<'a>) -> Self {
        let system = get_system(actor);
        let items = actor.get_child("items").list_elements();
        let classes = items.filter(|item| item.get_child("type").as_str() == "class");
        let levels = classes.filter_map(|class| get_system(class).get_child("levels").to_integer());
        let level = levels.fold(0, i32::saturating_add);
        let rating = system.get_child("details.cr").to_scalar_text().parse().ok();
        let rating = rating.max(ChallengeRating::from_integer(level));
        Self {
            actor,
            system,
            level,
            proficiency_bonus: rating.map_or(0, calculate_proficiency_bonus),
        }
    }

    /// Returns the modifier of the ability `key`; 0 if there is no such score.
    pub fn get_modifier(&self, key: &str) -> i32 {
        let score = self
            .system
            .get_child("abilities")
            .get_child(key)
            .get_child("value");
        score.to_integer().map_or(0, calculate_modifier)
    }

    pub fn get_spellcasting_ability(&self) -> &'a str {
        self.system.get_child("attributes.spellcasting").as_str()
    }

    /// Returns the DC of a save against an effect of the ability `key`.
    pub fn calculate_dc(&self, key: &str) -> i32 {
        BASE_DC + self.proficiency_bonus + self.get_modifier(key)
    }

    /// Multiplies the proficiency bonus by `multiplier`, which is 0, 0.5, 1 or 2.
    pub fn scale_proficiency(&self, multiplier: Node) -> i32 {
        match multiplier.to_integer() {
            Some(factor) => factor * self.proficiency_bonus,
            None if multiplier.to_short_text(MAX_TEXT_BYTES) == "0.5" => self.proficiency_bonus / 2,
            None => 0,
        }
    }

    pub fn calculate_skill(&self, key: &str) -> Option<i32> {
        let (_, _, default_ability) = SKILLS
            .into_iter()
            .find(|(other_key, ..)| *other_key == key)?;
        let skill = self.system.get_child("skills").get_child(key);
        let ability =
            Some(skill.get_child("ability").as_str()).filter(|ability| !ability.is_empty());
        let modifier = self.get_modifier(ability.unwrap_or(default_ability));
        let bonus = self.evaluate_constant(skill.get_child("bonuses.check"), 0)?;
        Some(modifier + self.scale_proficiency(skill.get_child("value")) + bonus)
    }

    /// Returns the derived value at `path`, which has no `@`.
    pub fn find_value(&self, path: &str) -> Option<i32> {
        match Vec::from_iter(path.split('.'))[..] {
            ["prof"] | ["attributes", "prof"] => Some(self.proficiency_bonus),
            ["abilities", key, "mod"] => Some(self.get_modifier(key)),
            ["abilities", key, "dc"] => Some(self.calculate_dc(key)),
            ["attributes", "spell", "dc"] | ["attributes", "spelldc"] => {
                Some(self.calculate_dc(self.get_spellcasting_ability()))
            }
            ["attributes", "spell", "attack"] => {
                Some(self.calculate_dc(self.get_spellcasting_ability()) - BASE_DC)
            }
            ["skills", key, "passive"] => Some(PASSIVE_BASE + self.calculate_skill(key)?),
            ["details", "level"] => Some(self.level),
            _ => self.system.get_child(path).to_integer(),
        }
    }

    /// Evaluates a formula without dice, in which `@mod` is `modifier`. A blank one is 0.
    pub fn evaluate_constant(&self, formula: Node, modifier: i32) -> Option<i32> {
        match formula.to_short_text(MAX_TEXT_BYTES).trim() {
            "" => Some(0),
            text => self.parse_formula(text, modifier)?.get_constant(),
        }
    }

    /// Parses `formula`, in which `@mod` is `modifier`. Returns `None` if a reference is unknown.
    pub fn parse_formula(&self, formula: &str, modifier: i32) -> Option<Amount> {
        if formula.len() > limits::MAX_FORMULA_CHARS {
            return None;
        }
        let mut fragments = formula.split('@');
        let mut text = fragments.next()?.to_owned();
        for fragment in fragments {
            let rest = fragment.trim_start_matches(|character: char| {
                character.is_alphanumeric() || character == '.'
            });
            let value = match &fragment[..fragment.len() - rest.len()] {
                "mod" => modifier,
                path => self.find_value(path)?,
            };
            text += &format!("{value}{rest}");
        }
        let text = text.replace(' ', "").replace("+-", "-").replace("--", "+");
        let text = text.trim_start_matches('+').trim_end_matches("+0");
        let zero = if text.starts_with('-') { "0" } else { "" };
        format!("{zero}{text}").parse().ok()
    }
}
