//! The collapsed sections of the forms that add and edit a combatant: saves, defences, attacks,
//! counters and companions.

use std::fmt::Display;

use maud::{Markup, Render, html};

use super::defence_fields::{DAMAGE_TYPES_ID, render_damage_type_datalist, render_defence_fields};
use super::fields::{Signedness, render_choice_chip, render_number_field};
use super::select::Select;
use super::text_field::TextField;
use crate::creature::Defences;
use crate::encounter::{Combatant, Encounter};
use crate::rules::schema::EffectKind;
use crate::rules::{CombatantKey, Ruleset, Side};
use crate::syntax::{CommandKind, keywords};
use crate::web::pages::commands::{build_combatant_command, format_argument_template};
use crate::web::pages::features::has_turn_rules;
use crate::web::pages::text::capitalize_first_letter;

/// The value of each reset of a counter, and its label.
const COUNTER_RESETS: &[(&str, &str)] = &[
    ("turn", "as its turn starts"),
    ("round", "each round"),
    ("fight", "after the fight"),
    ("short", "after a short rest"),
    ("long", "after a long rest"),
    ("recharge4", "on a 4 to 6"),
    ("recharge5", "on a 5 or 6"),
    ("recharge6", "on a 6"),
    ("1d4", "after 1d4 rounds"),
    ("1d6", "after 1d6 rounds"),
    ("never", "never"),
];

/// The sections are part of one form, so that sending it applies what was typed in any of them.
pub struct AbilitySections<'a> {
    pub encounter: &'a Encounter,
    /// `None` in the form that adds a combatant.
    pub combatant: Option<&'a Combatant>,
    /// The time until the combatant is removed, as its row has it.
    pub expires: Option<&'a str>,
    /// The keys of the stats that the rest of the form has fields for.
    pub displayed_stat_keys: &'a [&'a str],
}

impl Render for AbilitySections<'_> {
    fn render(&self) -> Markup {
        html! {
            div.ability-sections {
                (self.render_stat_section())
                (self.render_defence_section())
                (self.render_attack_section())
                (self.render_counter_section())
                (self.render_companion_section())
                (render_damage_type_datalist(self.get_rules()))
            }
        }
    }
}

impl AbilitySections<'_> {
    fn get_rules(&self) -> &Ruleset {
        self.encounter.get_rules()
    }

    /// Renders a section. In the editor, its button saves the form and leaves the dialog open.
    fn render_section(&self, title: &str, tags: &[Markup], fields: Markup) -> Markup {
        html! {
            details id={ "section-" (title.replace(' ', "-")) } {
                summary {
                    (title)
                    @if !tags.is_empty() { " (" (tags.len()) ")" }
                }
                @if !tags.is_empty() {
                    p.tag-line { @for tag in tags { (tag) } }
                }
                (fields)
                @if self.combatant.is_some() {
                    div.field-row {
                        button.align-end data-stay aria-label={ "Apply: " (title) } { "Apply" }
                    }
                }
            }
        }
    }

    /// Renders the tag that removes `item` of `key`, or all of `key` if `item` is empty.
    fn render_removal_tag(&self, key: CombatantKey, item: &str, text: impl Display) -> Markup {
        let handle = self.combatant.map(Combatant::format_handle);
        let command = build_combatant_command(CommandKind::Unset, &handle.unwrap_or_default());
        let command = match item {
            "" => command.with_argument(key),
            _ => command.with_key(key, item),
        };
        html! {
            button.tag.tag-effect type="button" data-stay data-line=(command) {
                span.visually-hidden { "Take back " }
                (text) " ✕"
            }
        }
    }

    fn render_stat_section(&self) -> Markup {
        let rules = self.get_rules();
        if !has_turn_rules(rules) {
            return Markup::default();
        }
        let side = self.combatant.map(|combatant| combatant.side);
        let stats = rules.list_combat_stats().into_iter().filter(|stat| {
            side.is_none_or(|side| stat.applies_to(side))
                && !self.displayed_stat_keys.contains(&stat.key.as_str())
        });
        let fields = html! {
            div.field-row {
                @for stat in stats {
                    @let sheet = self.combatant.map(|combatant| &combatant.sheet);
                    @let value = sheet.and_then(|sheet| sheet.get_explicit_stat(&stat.key));
                    @let label = capitalize_first_letter(&stat.label);
                    (render_number_field(&label, &stat.key, value, Signedness::from_stat(stat)))
                }
            }
        };
        self.render_section("Saves and scores", &[], fields)
    }

    fn render_defence_section(&self) -> Markup {
        let rules = self.get_rules();
        let mut tags = match self.combatant {
            Some(combatant) => self.list_defence_tags(&combatant.defences),
            None => Vec::new(),
        };
        let entry_names = self
            .combatant
            .map(|combatant| combatant.sheet.list_entries());
        let mut trait_chips = Vec::new();
        for effect in rules.list_effects() {
            let label = effect.label;
            if effect.rules.kind != EffectKind::Trait {
                continue;
            }
            if entry_names.is_some_and(|names| names.iter().any(|name| name == label)) {
                tags.push(self.render_removal_tag(CombatantKey::With, label, label));
            } else {
                let summary = Some(effect.rules.summary.as_str());
                trait_chips.push(render_choice_chip(CombatantKey::With, label, summary));
            }
        }
        let fields = html! {
            (render_defence_fields(rules))
            @if !trait_chips.is_empty() {
                div.field-row.chip-list role="group" aria-label="Traits" {
                    @for chip in trait_chips { (chip) }
                }
            }
        };
        let title = match has_turn_rules(rules) {
            true => "Defences and traits",
            false => "Healing each turn",
        };
        self.render_section(title, &tags, fields)
    }

    fn list_defence_tags(&self, defences: &Defences) -> Vec<Markup> {
        let mut tags = Vec::new();
        let mut add_tag = |key, item: &str, text: String| {
            tags.push(self.render_removal_tag(key, item, text));
        };
        for (key, verb, adjustments) in [
            (CombatantKey::Resist, "resists", &defences.resistances),
            (
                CombatantKey::Vulnerable,
                "vulnerable to",
                &defences.vulnerabilities,
            ),
        ] {
            for adjustment in adjustments {
                let text = format!("{verb} {adjustment}").replace(':', " ");
                add_tag(key, adjustment.damage_type.as_str(), text);
            }
        }
        for damage_type in &defences.immunities {
            let text = format!("immune to {damage_type}");
            add_tag(CombatantKey::Immune, damage_type.as_str(), text);
        }
        if !defences.reductions.is_empty() {
            let reductions = defences.reductions.iter().map(ToString::to_string);
            let text = format!("DR {}", reductions.collect::<Vec<_>>().join(", "));
            add_tag(CombatantKey::Dr, "", text);
        }
        if defences.fast_healing > 0 {
            let text = format!("fast healing {}", defences.fast_healing);
            add_tag(CombatantKey::FastHealing, "", text);
        }
        if let Some(regeneration) = &defences.regeneration {
            let text = format!("regeneration {regeneration}");
            let text = text.replace(',', ", ").replace(':', ", stopped by ");
            add_tag(CombatantKey::Regeneration, "", text);
        }
        tags
    }

    fn render_attack_section(&self) -> Markup {
        if !CombatantKey::Attack.is_available(self.get_rules()) {
            return Markup::default();
        }
        let attacks = self
            .combatant
            .into_iter()
            .flat_map(|combatant| &combatant.attacks);
        let tags: Vec<Markup> = attacks
            .map(|attack| self.render_removal_tag(CombatantKey::Attack, &attack.name, &attack.name))
            .collect();
        self.render_section("Attacks", &tags, render_attack_fields())
    }

    fn render_counter_section(&self) -> Markup {
        if !CombatantKey::Counter.is_available(self.get_rules()) {
            return Markup::default();
        }
        let mut tags = Vec::new();
        for counter in self
            .combatant
            .into_iter()
            .flat_map(|combatant| &combatant.counters)
        {
            let text = format!("{} ×{}", counter.label, counter.max);
            tags.push(self.render_removal_tag(CombatantKey::Counter, &counter.label, text));
        }
        self.render_section("Limited uses", &tags, render_counter_fields())
    }

    fn render_companion_section(&self) -> Markup {
        let rules = self.get_rules();
        let mut tags = Vec::new();
        if let Some(remaining) = self.expires {
            let text = format!("leaves after {remaining}");
            tags.push(self.render_removal_tag(CombatantKey::Expires, "", text));
        }
        let alias = self
            .combatant
            .and_then(|combatant| combatant.alias.as_deref());
        let is_pc = self
            .combatant
            .is_some_and(|combatant| combatant.side == Side::Pc);
        let fields = html! {
            div.field-row {
                @if CombatantKey::Owner.is_available(rules) { (self.render_owner_select()) }
                @if CombatantKey::Expires.is_available(rules) {
                    (TextField::for_formula("Leaves after rounds", CombatantKey::Expires))
                }
                @if CombatantKey::Alias.is_available(rules) && !is_pc {
                    (TextField::new("The table knows it as", CombatantKey::Alias).with_value(alias))
                }
            }
        };
        self.render_section("Companion or alias", &tags, fields)
    }

    fn render_owner_select(&self) -> Markup {
        let own_handle = self.combatant.map(Combatant::format_handle);
        let owner_id = self.combatant.and_then(|combatant| combatant.owner_id);
        let mut select = Select::new("Companion of", CombatantKey::Owner).with_option("", "nobody");
        for (other_id, other) in self.encounter.list_combatants() {
            let handle = other.format_handle();
            if other.side != Side::Event && own_handle.as_ref() != Some(&handle) {
                select.add_option(&handle, &other.name);
            }
            if owner_id == Some(other_id) {
                select = select.with_selected(handle);
            }
        }
        select.render()
    }
}

fn render_attack_fields() -> Markup {
    let field_names = [
        "attack-name",
        "attack-bonuses",
        "attack-damage",
        "attack-type",
        "attack-critical",
        "attack-range",
    ];
    let [name, bonuses, damage, damage_type, critical, range] = field_names;
    let name_field = TextField::new("Attack", name)
        .with_example("Bite")
        .with_missing_message("the attack needs a name");
    let bonus_field = TextField::for_formula("To hit", bonuses)
        .with_example("+11/+6")
        .with_missing_message("the attack needs a bonus to hit");
    let damage_field = TextField::for_formula("Damage", damage)
        .with_example("1d8+5")
        .with_missing_message("the attack needs its damage");
    html! {
        div.field-row data-argument=(format_argument_template(CombatantKey::Attack, &field_names)) {
            (name_field)
            (bonus_field)
            (damage_field)
            (TextField::for_formula("Type", damage_type).with_suggestions(DAMAGE_TYPES_ID))
            (TextField::for_formula("Critical", critical).with_example("19-20/x3"))
            (render_choice_chip(range, keywords::ATTACK_RANGED, None))
        }
    }
}

fn render_counter_fields() -> Markup {
    let field_names = ["counter-label", "counter-max", "counter-reset"];
    let [label, max, reset] = field_names;
    let label_field = TextField::new("Ability", label)
        .with_example("Legendary actions")
        .with_missing_message("the ability needs a name");
    let mut reset_select = Select::new("They return", reset);
    for (value, text) in COUNTER_RESETS {
        reset_select.add_option(value, text);
    }
    html! {
        div.field-row data-argument=(format_argument_template(CombatantKey::Counter, &field_names)) {
            (label_field)
            (TextField::for_number("Uses", max).with_missing_message("give the number of uses"))
            (reset_select)
        }
    }
}
