//! Derives the printed attack roll, damage and DC of one use of an item.

use super::roll_data::{MAX_TEXT_BYTES, RollData, get_system};
use crate::dice::Amount;
use crate::import::fifth_edition::fields::{ABILITY_NAMES, find_ability_index};
use crate::import::node::{Node, join_texts};
use crate::import::text::capitalize_words;

use crate::limits;

const DEFAULT_REACH: i32 = 5;
const MAX_ACTIVITIES: usize = 30;
const MAX_DAMAGE_PARTS: usize = 10;

/// One use of an item.
#[derive(Clone, Copy)]
pub(super) struct Activity<'a> {
    pub data: &'a RollData<'a>,
    pub item: Node<'a>,
    /// An element of the item's `activities`, or before version 4 the item's system data.
    pub settings: Node<'a>,
}

/// Which damage a weapon deals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grip {
    OneHanded,
    TwoHanded,
}

/// Formats an amount as printed, such as "7 (1d8+3) fire".
pub(super) fn format_damage(amount: &Amount, damage_type: &str) -> String {
    let text = match amount.get_constant() {
        Some(points) => format!("{} {damage_type}", points.max(0)),
        None => format!(
            "{} ({amount}) {damage_type}",
            (amount.estimate_double_total() / 2).max(1)
        ),
    };
    text.trim_end().into()
}

/// Returns the full name of the ability `key`; empty if there is none.
pub(super) fn format_ability(key: &str) -> String {
    capitalize_words(find_ability_index(key).map_or("", |index| ABILITY_NAMES[index]))
}

impl<'a> Activity<'a> {
    /// Lists the activities of `item`. An item from before version 4 is its own only one.
    pub fn list_all(data: &'a RollData<'a>, item: Node<'a>) -> Vec<Self> {
        let system = get_system(item);
        let mut all_settings = Vec::from_iter(
            system
                .get_child("activities")
                .list_entries()
                .take(MAX_ACTIVITIES),
        );
        if all_settings.is_empty() {
            all_settings.push(system);
        }
        let build_activity = |settings| Self {
            data,
            item,
            settings,
        };
        all_settings.into_iter().map(build_activity).collect()
    }

    pub fn is_attack(&self) -> bool {
        self.settings.get_child("type").as_str() == "attack"
            || self.get_legacy_kind().ends_with("ak")
    }

    pub fn has_save(&self) -> bool {
        !self
            .settings
            .get_child("save.ability")
            .get_first_element()
            .as_str()
            .is_empty()
    }

    pub fn has_damage(&self) -> bool {
        self.is_attack()
            || self
                .settings
                .get_child("damage.parts")
                .get_first_element()
                .is_present()
    }

    /// Formats the start of an attack line, such as "Melee Attack Roll: +4, reach 5 ft".
    pub fn format_attack_line(&self) -> Option<String> {
        let system = get_system(self.item);
        let range = if self.settings.get_child("range.override").is_true() {
            self.settings.get_child("range")
        } else {
            system.get_child("range")
        };
        let distances =
            ["value", "long"].map(|key| range.get_child(key).to_short_text(MAX_TEXT_BYTES));
        let distance = join_texts(distances.into_iter().filter(|text| text != "0"), "/");
        let reach = range.get_child("reach").to_integer();
        let bonus = self.calculate_attack_bonus()?;
        Some(if self.is_ranged() {
            let distance = if distance.is_empty() {
                distance
            } else {
                format!(", range {distance} ft")
            };
            format!("Ranged Attack Roll: {bonus:+}{distance}")
        } else if self.has_property("thr")
            || (reach.is_some() && range.get_child("value").to_integer() > reach)
        {
            let reach = reach.unwrap_or(DEFAULT_REACH);
            format!(
                "Melee or Ranged Attack Roll: {bonus:+}, reach {reach} ft. or range {distance} ft"
            )
        } else {
            let reach = reach
                .or(range.get_child("value").to_integer())
                .unwrap_or(DEFAULT_REACH);
            format!("Melee Attack Roll: {bonus:+}, reach {reach} ft")
        })
    }

    pub fn calculate_attack_bonus(&self) -> Option<i32> {
        let system = get_system(self.item);
        let formula = self
            .settings
            .get_child("attack.bonus")
            .or(system.get_child("attackBonus"));
        let bonus = self.data.evaluate_constant(formula, self.get_modifier())?;
        if self.settings.get_child("attack.flat").is_true() {
            return Some(bonus);
        }
        let proficiency = system.get_child("proficient");
        let is_unproficient = proficiency.is_present()
            && !proficiency.is_true()
            && proficiency.to_integer() != Some(1);
        let proficiency_bonus = if is_unproficient {
            0
        } else {
            self.data.proficiency_bonus
        };
        Some(bonus + self.get_modifier() + proficiency_bonus + self.get_magical_bonus())
    }

    /// Formats all parts of the damage, without the last "damage". Returns `None` if one of them
    /// cannot be evaluated.
    pub fn format_damage(&self, grip: Grip) -> Option<String> {
        let mut parts = Vec::new();
        let damage = self.settings.get_child("damage");
        let base = get_system(self.item).get_child("damage.base");
        if damage.get_child("includeBase").is_true() && !build_formula(base).is_empty() {
            parts.push(self.format_base_damage(grip)?);
        }
        let listed_parts = damage.get_child("parts").list_elements();
        for (index, part) in listed_parts.take(MAX_DAMAGE_PARTS).enumerate() {
            parts.push(if part.is_mapping() {
                self.format_part(&build_formula(part), part.get_child("types"))?
            } else {
                self.format_legacy_part(part, index, grip)?
            });
        }
        Some(parts.join(" damage plus "))
    }

    pub fn format_healing(&self) -> Option<String> {
        self.format_part(
            &build_formula(self.settings.get_child("healing")),
            Node::default(),
        )
    }

    pub fn is_versatile(&self) -> bool {
        self.has_property("ver")
    }

    pub fn calculate_dc(&self) -> Option<i32> {
        let dc = self
            .settings
            .get_child("save.dc")
            .or(self.settings.get_child("check.dc"));
        let method = dc
            .get_child("calculation")
            .or(self.settings.get_child("save.scaling"));
        match method.as_str() {
            "" | "flat" => self
                .data
                .evaluate_constant(dc.unwrap_key("formula"), self.get_modifier())
                .filter(|&dc| dc > 0),
            "spell" | "spellcasting" => {
                Some(self.data.calculate_dc(self.data.get_spellcasting_ability()))
            }
            ability => Some(self.data.calculate_dc(ability)),
        }
    }

    /// Formats the save, such as "DC 13 Dexterity".
    pub fn format_save(&self) -> Option<String> {
        let abilities = self
            .settings
            .get_child("save.ability")
            .list_elements()
            .take(ABILITY_NAMES.len());
        let names = join_texts(abilities.map(|key| format_ability(key.as_str())), " or ");
        Some(format!("DC {} {names}", self.calculate_dc()?))
    }

    /// Returns the modifier that `@mod` stands for.
    pub fn get_modifier(&self) -> i32 {
        let data = self.data;
        let chosen_ability = self
            .settings
            .get_child("attack.ability")
            .or(self.settings.get_child("ability"));
        let save_ability = self.settings.get_child("save.dc.calculation").as_str();
        let is_spell = self
            .settings
            .get_child("attack.type.classification")
            .as_str()
            == "spell"
            || self.get_legacy_kind().ends_with("sak");
        match chosen_ability.as_str() {
            "none" => 0,
            "" if find_ability_index(save_ability).is_some() => data.get_modifier(save_ability),
            "spellcasting" => data.get_modifier(data.get_spellcasting_ability()),
            "" if is_spell => data.get_modifier(data.get_spellcasting_ability()),
            "" if self.has_property("fin") || self.get_weapon_kind() == "natural" => {
                data.get_modifier("str").max(data.get_modifier("dex"))
            }
            "" if self.is_ranged() => data.get_modifier("dex"),
            "" => data.get_modifier("str"),
            ability => data.get_modifier(ability),
        }
    }

    /// Returns a code such as `mwak`, for "melee weapon attack"; empty from version 4 on.
    fn get_legacy_kind(&self) -> &'a str {
        self.settings.get_child("actionType").as_str()
    }

    /// Returns a code such as `simpleR` or `natural`.
    fn get_weapon_kind(&self) -> &'a str {
        get_system(self.item).get_child("type.value").as_str()
    }

    fn is_ranged(&self) -> bool {
        match self.settings.get_child("attack.type.value").as_str() {
            "" => {
                let weapon_kind = self.get_weapon_kind();
                self.get_legacy_kind().starts_with('r')
                    || (self.get_legacy_kind().is_empty() && weapon_kind.ends_with('R'))
            }
            range => range == "ranged",
        }
    }

    fn has_property(&self, code: &str) -> bool {
        let properties = get_system(self.item).get_child("properties");
        properties.get_child(code).is_true() || properties.has_element(code)
    }

    fn get_magical_bonus(&self) -> i32 {
        get_system(self.item)
            .get_child("magicalBonus")
            .to_integer()
            .unwrap_or(0)
    }

    fn format_base_damage(&self, grip: Grip) -> Option<String> {
        let damage = get_system(self.item).get_child("damage");
        let base = damage.get_child("base");
        let mut formula = match grip {
            Grip::OneHanded => build_formula(base),
            Grip::TwoHanded => build_versatile_formula(base, damage.get_child("versatile")),
        };
        // The system adds the modifier to a weapon's dice, but not to a fixed amount.
        if !formula.contains("@mod") && formula.contains('d') {
            formula += "+@mod";
        }
        let amount = self.data.parse_formula(&formula, self.get_modifier())?;
        let amount = amount.add_constant(self.get_magical_bonus());
        Some(format_damage(&amount, &join_types(base.get_child("types"))))
    }

    /// `part` is an array of a formula and a type.
    fn format_legacy_part(&self, part: Node, index: usize, grip: Grip) -> Option<String> {
        let mut fields = part.list_elements();
        let mut formula = fields.next()?.to_short_text(MAX_TEXT_BYTES);
        if index == 0 && grip == Grip::TwoHanded {
            formula = self
                .settings
                .get_child("damage.versatile")
                .to_short_text(MAX_TEXT_BYTES);
        }
        self.format_part(&formula, fields.next().unwrap_or_default())
    }

    fn format_part(&self, formula: &str, types: Node) -> Option<String> {
        let amount = self.data.parse_formula(formula, self.get_modifier())?;
        Some(format_damage(&amount, &join_types(types)))
    }
}

fn join_types(types: Node) -> String {
    let names = types.list_elements().take(limits::MAX_DAMAGE_TYPES);
    join_texts(
        names.map(|name| name.to_short_text(limits::MAX_NAME_CHARS)),
        " or ",
    )
}

/// Returns the formula of a part of damage or healing; empty if it has none.
fn build_formula(part: Node) -> String {
    if part.get_child("custom.enabled").is_true() {
        return part
            .get_child("custom.formula")
            .to_short_text(MAX_TEXT_BYTES);
    }
    let dice = match ["number", "denomination"].map(|key| part.get_child(key).to_integer()) {
        [Some(count @ 1..), Some(sides @ 1..)] => format!("{count}d{sides}"),
        _ => String::new(),
    };
    join_texts(
        [dice, part.get_child("bonus").to_short_text(MAX_TEXT_BYTES)],
        "+",
    )
}

/// A versatile weapon without its own dice uses the next larger die.
fn build_versatile_formula(base: Node, versatile: Node) -> String {
    const DIE_STEP: i32 = 2;
    let formula = build_formula(versatile);
    if formula.contains('d') {
        return formula;
    }
    let count = versatile
        .get_child("number")
        .to_integer()
        .filter(|&count| count > 0);
    let count = count.or(base.get_child("number").to_integer()).unwrap_or(1);
    let sides = versatile
        .get_child("denomination")
        .to_integer()
        .filter(|&sides| sides > 0);
    let sides = sides.or(base
        .get_child("denomination")
        .to_integer()
        .map(|sides| sides + DIE_STEP));
    let dice = sides.map(|sides| format!("{count}d{sides}"));
    join_texts(
        [
            dice.unwrap_or_default(),
            base.get_child("bonus").to_short_text(MAX_TEXT_BYTES),
        ],
        "+",
    )
}
