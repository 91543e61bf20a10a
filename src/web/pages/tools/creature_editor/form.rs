//! The sections of the editor's form.

use maud::{Markup, html};
use strum::VariantArray;

use super::controls::Width::{Formula, Number, Wide};
use super::controls::{Choice, Controls, Input};
use super::lists;
use crate::creature::StatBlock;
use crate::library::creature_form::{format_kept_keys, format_stat_name, join_path, names};
use crate::rules::schema::FixedPosition;
use crate::rules::{CombatantKey, Ruleset, RulesetMetadata, Side, Stat};
use crate::web::pages::components::defence_fields::{DAMAGE_TYPES_ID, render_damage_type_datalist};
use crate::web::pages::text::{capitalize_first_letter, get_side_label};

/// The field that has the id of the creature's ruleset.
pub const RULESET_FIELD: &str = "rules";

/// A field that its game has no use for is still shown if it has a value, so that nothing is lost.
pub struct CreatureForm<'a> {
    pub form: Controls<'a>,
    pub rules: &'a Ruleset,
    pub rulesets: &'a [RulesetMetadata],
    pub original: &'a StatBlock,
}

impl CreatureForm<'_> {
    pub fn render_sections(&self) -> Markup {
        let form = &self.form;
        html! {
            (render_section("Creature", self.render_identity()))
            (render_section("Hit points and AC", self.render_vitals()))
            (render_section("Scores and saves", self.render_stats()))
            (render_section("Skills", lists::render_skills(form, self.rules)))
            @if self.has_list(CombatantKey::Attack, names::ATTACKS) {
                (render_section("Attacks", lists::render_attacks(form)))
            }
            (render_section("Defences", self.render_defences()))
            @if self.has_list(CombatantKey::With, names::ENTRIES) {
                (render_section("Feats and traits", lists::render_entries(form, self.rules)))
            }
            (render_section("Limited uses", lists::render_counters(form)))
            (render_section("Text", lists::render_sections(form)))
            (render_section("In a fight", self.render_turn_options()))
            (render_damage_type_datalist(self.rules))
        }
    }

    fn has_list(&self, key: CombatantKey, segment: &str) -> bool {
        key.is_available(self.rules) || !self.form.fields.list_segments(segment).is_empty()
    }

    fn has_field(&self, key: CombatantKey, segment: &str) -> bool {
        key.is_available(self.rules) || self.form.is_filled(segment)
    }

    fn render_inputs<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>>) -> Markup {
        html! {
            @for input in inputs { (self.form.render_input(input)) }
        }
    }

    fn render_identity(&self) -> Markup {
        let form = &self.form;
        let sides = Side::VARIANTS.iter();
        let sides: Vec<Choice> = sides
            .map(|&side| Choice::new(side, get_side_label(side)))
            .collect();
        let details = [
            Input::new("Line under the name", names::SUBTITLE, Wide)
                .with_example("e.g. Large beast, unaligned"),
            Input::new("Type", names::CREATURE_TYPE, Wide).with_example("e.g. beast"),
            Input::new(self.rules.get_rating_label(), names::RATING, Number),
        ];
        html! {
            div.field-row {
                (form.render_input(Input::new("Name", names::NAME, Wide)))
                (form.render_select("Side", names::SIDE, &sides))
                (form.render_select("Game", RULESET_FIELD, &self.list_ruleset_choices()))
            }
            div.field-row { (self.render_inputs(details)) }
        }
    }

    /// Includes the selected ruleset even if its file has been deleted.
    fn list_ruleset_choices(&self) -> Vec<Choice> {
        let selected_id = self.form.get_value(RULESET_FIELD);
        let mut choices = Vec::new();
        for ruleset in self.rulesets {
            choices.push(Choice::new(&ruleset.id, &ruleset.name));
        }
        if self
            .rulesets
            .iter()
            .all(|ruleset| ruleset.id != selected_id)
        {
            choices.push(Choice::new(selected_id, selected_id));
        }
        choices
    }

    fn render_vitals(&self) -> Markup {
        let hit_point_inputs = [
            Input::new("HP", names::HIT_POINTS, Formula),
            Input::new("Hit Dice", names::HIT_DICE, Formula).with_example("4d8+8"),
            Input::new("Max HP, if higher", names::MAX_HIT_POINTS, Number),
            Input::new("Temp HP", names::TEMPORARY_HIT_POINTS, Number),
        ];
        let mut armor_inputs = vec![Input::new("AC", names::ARMOR_CLASS, Number)];
        for (label, segment) in [
            ("Touch AC", names::TOUCH_ARMOR_CLASS),
            ("Flat-footed AC", names::FLAT_FOOTED_ARMOR_CLASS),
        ] {
            if self.has_field(CombatantKey::FlatAc, segment) {
                armor_inputs.push(Input::new(label, segment, Number));
            }
        }
        armor_inputs.push(Input::new("Beside the AC", names::ARMOR_CLASS_NOTE, Wide));
        html! {
            div.field-row { (self.render_inputs(hit_point_inputs)) }
            div.field-row { (self.render_inputs(armor_inputs)) }
            (lists::render_armor_class_parts(&self.form))
        }
    }

    fn render_stats(&self) -> Markup {
        let rules = self.rules;
        let side_text = self.form.get_value(names::SIDE);
        let mut sides = Side::VARIANTS.iter().copied();
        let side = sides.find(|side| side.to_string() == side_text);
        let mut abilities = Vec::new();
        let mut saves = Vec::new();
        let mut usual_stats = Vec::new();
        let mut rare_stats = Vec::new();
        for stat in rules.list_stats() {
            let mut save_rules = rules.get_combat_rules().saves.values();
            if !stat.applies_to(side.unwrap_or(Side::Enemy)) {
                continue;
            } else if rules.find_ability_index(&stat.key).is_some() {
                abilities.push(stat);
            } else if save_rules.any(|save| save.stat == stat.key) {
                saves.push(stat);
            } else if stat.on_request && !stat.required {
                rare_stats.push(stat);
            } else {
                usual_stats.push(stat);
            }
        }
        abilities.sort_by_key(|stat| rules.find_ability_index(&stat.key));
        let own_stats = [&abilities, &saves, &usual_stats, &rare_stats];
        let own_stats = own_stats.into_iter().flatten();
        let own_names: Vec<String> = own_stats.map(|stat| format_stat_name(&stat.key)).collect();
        let is_given = |stat: &&&Stat| self.form.is_filled(&format_stat_name(&stat.key));
        let given_rare_count = rare_stats.iter().filter(is_given).count();
        html! {
            div #ability-fields .field-row { (self.render_stat_inputs(&abilities)) }
            div #save-fields .field-row {
                (self.render_stat_inputs(&usual_stats))
                (self.render_stat_inputs(&saves))
            }
            @if !rare_stats.is_empty() {
                details {
                    summary {
                        "More numbers"
                        @if given_rare_count > 0 { " (" (given_rare_count) " given)" }
                    }
                    div.field-row { (self.render_stat_inputs(&rare_stats)) }
                }
            }
            (self.render_foreign_stats(&own_names))
        }
    }

    fn render_stat_inputs(&self, stats: &[&Stat]) -> Markup {
        html! {
            @for stat in stats {
                @let label = capitalize_first_letter(&stat.label).replace('_', " ");
                @let name = format_stat_name(&stat.key);
                (self.form.render_input(Input::new(&label, &name, Number)))
            }
        }
    }

    /// Renders the stats that have a value, and no field among `own_names`.
    fn render_foreign_stats(&self, own_names: &[String]) -> Markup {
        let mut inputs = Vec::new();
        for key in self.form.fields.list_segments(names::STATS) {
            let name = join_path(names::STATS, key);
            if self.form.is_filled(&name) && !own_names.contains(&name) {
                inputs.push(self.form.render_input(Input::new(key, &name, Number)));
            }
        }
        html! {
            @if !inputs.is_empty() {
                p.help-text { "This game has no use for these. They are kept for other games." }
                div #foreign-stats .field-row { @for input in inputs { (input) } }
            }
        }
    }

    fn render_defences(&self) -> Markup {
        use CombatantKey::{Dr, Immune, Resist, Vulnerable};

        let mut inputs = Vec::new();
        for (key, label, segment, example) in [
            (Immune, "Immune to", names::IMMUNITIES, "e.g. fire, poison"),
            (Resist, "Resists", names::RESISTANCES, "e.g. cold, acid 10"),
            (
                Vulnerable,
                "Vulnerable to",
                names::VULNERABILITIES,
                "e.g. fire",
            ),
            (Dr, "DR", names::REDUCTIONS, "e.g. 10/magic and silver"),
        ] {
            if self.has_field(key, segment) {
                inputs.push(Input::new(label, segment, Wide).with_example(example));
            }
        }
        let healing_inputs = [
            Input::new("Fast healing", names::FAST_HEALING, Number),
            Input::new("Regeneration", names::REGENERATION, Number),
            Input::new("Stopped by", names::REGENERATION_TYPES, Wide)
                .with_suggestions(DAMAGE_TYPES_ID),
        ];
        html! {
            div.field-row { (self.render_inputs(inputs)) }
            div.field-row {
                (self.render_inputs(healing_inputs))
                (self.form.render_checkbox("Can die while it regenerates", names::IS_MORTAL))
            }
        }
    }

    fn render_turn_options(&self) -> Markup {
        let form = &self.form;
        let positions = [
            Choice::new("", "on its count"),
            Choice::new(FixedPosition::First, "always first"),
            Choice::new(FixedPosition::Last, "always last"),
        ];
        let turn_inputs = [
            Input::new("Fixed count", names::COUNT, Number),
            Input::new("Turns a round", names::TURN_COUNT, Number),
            Input::new("Leaves after rounds", names::EXPIRES, Formula),
        ];
        let name_inputs = [
            Input::new("Rolls with the group", names::GROUP, Wide),
            Input::new("Companion of", names::OWNER, Wide),
            Input::new("The table knows it as", names::ALIAS, Wide),
        ];
        let kept_keys = format_kept_keys(self.original);
        html! {
            div.field-row {
                (form.render_select("Acts", names::FIXED_POSITION, &positions))
                (self.render_inputs(turn_inputs))
            }
            div.field-row { (self.render_inputs(name_inputs)) }
            div.field-row {
                (form.render_input(Input::new("Note on its row", names::NOTE, Wide)))
                (form.render_checkbox("Starts hidden", names::IS_HIDDEN))
                @if self.has_field(CombatantKey::Surprised, names::IS_SURPRISED) {
                    (form.render_checkbox("Starts surprised", names::IS_SURPRISED))
                }
            }
            @if self.has_list(CombatantKey::Bonus, names::BONUSES) {
                (lists::render_initiative_bonuses(form))
            }
            @if !kept_keys.is_empty() {
                div.notice {
                    "It was also given " code { (kept_keys) } ", which applies after these fields."
                    (form.render_checkbox("Drop that", names::DROPS_KEPT_KEYS))
                }
            }
        }
    }
}

fn render_section(title: &str, content: Markup) -> Markup {
    html! {
        section.panel.stack-layout id={ "section-" (title.replace(' ', "-")) } aria-label=(title) {
            h2 { (title) }
            (content)
        }
    }
}
