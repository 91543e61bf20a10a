//! The dialog that edits one combatant.

use axum::extract::State;
use maud::{Markup, Render, html};

use crate::api::paths::{CombatantDialogPath, LibrarySaveDialogPath};
use crate::encounter::{Combatant, CombatantId, Encounter, Placement};
use crate::language::CommandParser;
use crate::library::LibraryItemKind;
use crate::rules::schema::FixedPosition;
use crate::rules::{CombatantKey, Ruleset, Side, Stat};
use crate::store::TableId;
use crate::syntax::{CommandKind, CommandLine, format_boolean};
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::commands::{Placeholder, build_combatant_command};
use crate::web::pages::components::ability_fields::AbilitySections;
use crate::web::pages::components::breakdown::{ActionTarget, render_breakdown};
use crate::web::pages::components::fields::Signedness::{Signed, Unsigned};
use crate::web::pages::components::fields::{
    list_used_stats, render_checkbox, render_name_field, render_number_field, render_side_select,
    render_stat_field,
};
use crate::web::pages::components::select::Select;
use crate::web::pages::features::has_turn_rules;
use crate::web::pages::layout::render_dialog;
use crate::web::pages::urls::format_calculator_url;
use crate::web::state::SharedState;

/// A creature cannot be turned into an event.
const CREATURE_SIDES: &[Side] = &[Side::Pc, Side::Ally, Side::Enemy];

pub async fn show_dialog(
    CombatantDialogPath { table_id, handle }: CombatantDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
) -> Result<Markup> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let encounter = snapshot.get_encounter();
    let combatant_id = CommandParser::for_gm(encounter).resolve_combatant(&handle)?;
    let combatant = encounter.get_combatant(combatant_id);
    let handle = combatant.format_handle();
    let row = snapshot
        .get_gm_view()
        .order
        .iter()
        .find(|row| row.id == handle);
    let editor = CombatantEditor {
        table_id,
        encounter,
        rules: encounter.get_rules(),
        combatant_id,
        combatant,
        handle,
        expires: row.and_then(|row| row.expires.as_deref()),
    };
    let content = html! {
        (editor.render_main_form())
        (editor.render_modifier_section())
        (editor.render_position_section())
    };
    Ok(render_dialog(&combatant.name, content))
}

struct CombatantEditor<'a> {
    table_id: TableId,
    encounter: &'a Encounter,
    rules: &'a Ruleset,
    combatant_id: CombatantId,
    combatant: &'a Combatant,
    handle: String,
    expires: Option<&'a str>,
}

impl CombatantEditor<'_> {
    fn is_creature(&self) -> bool {
        self.combatant.side != Side::Event
    }

    fn build_command(&self, kind: CommandKind) -> CommandLine {
        build_combatant_command(kind, &self.handle)
    }

    /// With `data-changes` only the edited fields are sent, so the form does not overwrite a
    /// change that someone else makes while it is open.
    fn render_main_form(&self) -> Markup {
        let combatant = self.combatant;
        let count = self.encounter.get_count(self.combatant_id.into());
        let count = count.and_then(|count| count.to_number());
        let hidden_label = "Hidden from the table";
        let can_be_surprised = self.is_creature() && self.rules.opening.surprise.is_some();
        html! {
            form #combatant-form data-line=(self.build_command(CommandKind::Set)) data-changes {
                div.field-row {
                    (render_name_field("Name", CombatantKey::Name, Some(&combatant.name)))
                    @if self.is_creature() {
                        (render_side_select(CREATURE_SIDES, combatant.side))
                    }
                    (render_number_field("Count", CombatantKey::Count, count, Signed))
                }
                @if self.is_creature() {
                    (self.render_number_row())
                    (self.render_turn_row())
                }
                div.field-row {
                    label.field.field-wide {
                        span { "Note (only you see it)" }
                        input name=(CombatantKey::Note) value=(combatant.note) autocomplete="off";
                    }
                }
                div.field-row {
                    (render_checkbox(hidden_label, CombatantKey::Hidden, combatant.hidden))
                    @if can_be_surprised {
                        (render_checkbox("Surprised", CombatantKey::Surprised, combatant.surprised))
                    }
                    button.button-primary.align-end { "Save" }
                }
                @if self.is_creature() {
                    (self.render_ability_sections())
                }
            }
        }
    }

    /// Lists the stats of the first rows. Saves and scores that have a value stay in their section.
    fn list_main_stats(&self) -> Vec<&Stat> {
        let sheet = &self.combatant.sheet;
        let mut stats = list_used_stats(self.rules, self.combatant.side, sheet);
        if has_turn_rules(self.rules) {
            let combat_stats = self.rules.list_combat_stats();
            stats.retain(|stat| {
                let is_given = sheet.get_explicit_stat(&stat.key).is_some();
                !(stat.on_request && is_given && combat_stats.contains(stat))
            });
        }
        stats
    }

    fn render_ability_sections(&self) -> Markup {
        let stats = self.list_main_stats();
        let stat_keys: Vec<&str> = stats.iter().map(|stat| stat.key.as_str()).collect();
        let sections = AbilitySections {
            encounter: self.encounter,
            combatant: Some(self.combatant),
            expires: self.expires,
            displayed_stat_keys: &stat_keys,
        };
        sections.render()
    }

    fn render_number_row(&self) -> Markup {
        let combatant = self.combatant;
        let health = self.encounter.get_health(self.combatant_id);
        let maximum_hp = health.hp.is_some().then_some(health.max);
        let temporary_hp = (health.temp > 0).then_some(health.temp);
        let flat_ac = combatant.flat_ac;
        html! {
            div.field-row {
                @for stat in self.list_main_stats() {
                    (render_stat_field(stat, &combatant.sheet, ""))
                }
                (render_number_field("HP", CombatantKey::Hp, health.hp, Signed))
                (render_number_field("Max HP", CombatantKey::MaxHp, maximum_hp, Unsigned))
                (render_number_field("Temp HP", CombatantKey::Temp, temporary_hp, Unsigned))
                (render_number_field("AC", CombatantKey::Ac, combatant.ac, Unsigned))
                @if self.rules.opening.flat_footed {
                    (render_number_field("Flat-footed AC", CombatantKey::FlatAc, flat_ac, Unsigned))
                }
            }
        }
    }

    fn render_turn_row(&self) -> Markup {
        let combatant = self.combatant;
        let fixed_position = combatant.sheet.get_fixed_position();
        let position_select = Select::new("Acts", CombatantKey::Acts)
            .with_option("", "on its count")
            .with_option(FixedPosition::First, "always first")
            .with_option(FixedPosition::Last, "always last")
            .with_selected(fixed_position.map_or("", FixedPosition::get_keyword));
        let out_override = self.encounter.get_health(self.combatant_id).out;
        let out_select = Select::new("Out of the fight", CombatantKey::Out)
            .with_option("", "by hit points")
            .with_option(format_boolean(true), "yes")
            .with_option(format_boolean(false), "no")
            .with_selected(out_override.map_or("", format_boolean));
        let turn_count = i32::try_from(1 + combatant.extra_turns.len()).ok();
        html! {
            div.field-row {
                (position_select)
                (out_select)
                (render_number_field("Turns a round", CombatantKey::Turns, turn_count, Unsigned))
                @if combatant.side.is_npc() {
                    label.field {
                        span { "Group" }
                        input
                            name=(CombatantKey::Group)
                            value=[&combatant.group]
                            autocomplete="off";
                    }
                }
            }
        }
    }

    /// Renders the modifier's breakdown, if the ruleset lets anything change the modifier.
    fn render_modifier_section(&self) -> Markup {
        let combatant = self.combatant;
        let has_catalogue = self.rules.list_entries().next().is_some();
        let accepts_bonuses = self.rules.has_modifier(combatant.side);
        let target = ActionTarget::Combatant {
            handle: &self.handle,
        };
        let calculator_url = format_calculator_url(self.table_id, &self.handle);
        html! {
            @if self.is_creature() && (has_catalogue || accepts_bonuses) {
                section #modifier-editor data-stay {
                    h3 { "What changes its initiative" }
                    (render_breakdown(self.rules, combatant.side, &combatant.sheet, target))
                    form.field-row data-line=(self.build_command(CommandKind::Set)) {
                        @if has_catalogue {
                            (render_entry_field(self.rules))
                        }
                        @if accepts_bonuses {
                            (render_bonus_field())
                        }
                        button { "Add" }
                        a.button href=(calculator_url) { "What if…" }
                    }
                }
            }
        }
    }

    fn render_position_section(&self) -> Markup {
        let table_id = self.table_id;
        html! {
            section #position-editor {
                h3 { "Its place" }
                div.field-row {
                    (self.render_move_form())
                    @if self.encounter.check_reroll(self.combatant_id).is_ok() {
                        button data-line=(self.build_command(CommandKind::Reroll)) { "Roll again" }
                    }
                    form data-post=(LibrarySaveDialogPath { table_id }) {
                        input type="hidden" name="kind" value=(LibraryItemKind::Creature);
                        button name="name" value=(self.handle) { "Save to the library" }
                    }
                    @let remove_command = self.build_command(CommandKind::Remove);
                    button.text-danger.align-end data-line=(remove_command) { "Remove" }
                }
            }
        }
    }

    /// Renders the form that moves the combatant next to another, if any other has a count.
    fn render_move_form(&self) -> Markup {
        let mut other_select = Select::new("Whom", "other");
        for (other_id, other) in self.encounter.list_combatants() {
            let has_count = self.encounter.get_count(other_id.into()).is_some();
            if other_id != self.combatant_id && has_count {
                other_select.add_option(other.format_handle(), &other.name);
            }
        }
        if other_select.is_empty() {
            return Markup::default();
        }
        let placement_select = Select::new("Move it", "where")
            .with_option(Placement::Before, "before")
            .with_option(Placement::After, "after");
        let template = self
            .build_command(CommandKind::Move)
            .with_argument(Placeholder::Quoted("where"))
            .with_argument(Placeholder::Quoted("other"));
        html! {
            form.field-row data-line=(template) {
                (placement_select)
                (other_select)
                button { "Move" }
            }
        }
    }
}

fn render_entry_field(rules: &Ruleset) -> Markup {
    html! {
        label.field.field-wide {
            span { "Feat, ability, item…" }
            input name=(CombatantKey::With) list="entries" autocomplete="off";
        }
        datalist #entries {
            @for name in rules.list_source_names() {
                option value=(name) {}
            }
        }
    }
}

fn render_bonus_field() -> Markup {
    html! {
        label.field {
            span { "Or a bonus" }
            input
                name=(CombatantKey::Bonus)
                placeholder="+2 or +2:luck"
                size="12"
                autocomplete="off";
        }
    }
}
