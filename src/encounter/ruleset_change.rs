//! Changing the ruleset, its catalogue and the table's options.

use std::mem;
use std::sync::Arc;

use super::error::{Refusal, return_error};
use super::events::data::EventData;
use super::initiative::cursor::Phase;
use super::initiative::entry::CountSource;
use super::settings::{SettingChange, Settings};
use super::state::Encounter;
use super::trigger::Trigger;
use crate::rules::{Ruleset, Side};

impl Encounter {
    pub(super) fn select_ruleset(
        &mut self,
        ruleset: &Arc<Ruleset>,
        changes: &[SettingChange],
    ) -> Result<(), Refusal> {
        self.emit_event(EventData::RulesetSelected {
            name: ruleset.get_name().into(),
        });
        if *ruleset != self.rules {
            let is_same_game = ruleset.get_id() == self.rules.get_id();
            if is_same_game && self.get_phase().is_running() {
                self.emit_event(EventData::RulesetChangeDeferred);
            } else {
                *self.settings.edit() = self.migrate_settings(ruleset);
                self.rules = Arc::clone(ruleset);
                self.return_to_setup();
            }
        }
        if !self.get_phase().is_running() {
            self.settings.edit().next_ruleset_id = None;
        }
        self.open_next_encounter();
        self.apply_setting_changes(changes)
    }

    pub(super) fn defer_ruleset(&mut self, ruleset_id: &str) {
        self.emit_event(EventData::RulesetChangeDeferred);
        let is_other_game = ruleset_id != self.rules.get_id();
        self.settings.edit().next_ruleset_id = is_other_game.then(|| ruleset_id.to_owned());
    }

    /// Another game keeps only `auto`. A new version of this game keeps the options that it has.
    fn migrate_settings(&self, new_ruleset: &Ruleset) -> Settings {
        if new_ruleset.get_id() != self.rules.get_id() {
            return Settings {
                auto: self.settings.auto,
                ..Settings::default()
            };
        }
        let mut settings = self.get_settings().clone();
        settings
            .enabled_options
            .retain(|key| has_option(new_ruleset, key));
        settings
    }

    /// Keeps the combatants, their hit points and their effects, and discards the order.
    fn return_to_setup(&mut self) {
        self.detach_effects_from_order();
        let fight_name = self.metadata.fight_name.clone();
        self.reset_rounds(Phase::Setup);
        self.metadata.edit().fight_name = fight_name;
        for combatant_id in self.roster.list_ids() {
            self.rebuild_profile(combatant_id);
            self.triggers
                .push_back(Trigger::StateChanged { combatant_id });
            // An event's count comes from the GM, and no roll could restore it.
            if self.get_combatant(combatant_id).side != Side::Event {
                for slot in self.list_slots(combatant_id) {
                    self.turn_order.clear_entry(slot);
                }
            }
        }
    }

    pub(super) fn update_catalogue(&mut self, ruleset: &Arc<Ruleset>) -> Result<(), Refusal> {
        if !ruleset.has_same_mechanisms(&self.rules) {
            return_error!(BadValue, "those rules differ in more than their catalogue");
        }
        let old_ruleset = mem::replace(&mut self.rules, Arc::clone(ruleset));
        let entry_names: Vec<String> = ruleset
            .list_entries()
            .filter(|entry| old_ruleset.find_entry(&entry.name) != Some(entry))
            .map(|entry| entry.name.clone())
            .collect();
        let mut affected_ids = self.roster.list_ids();
        affected_ids.retain(|&combatant_id| {
            let own_entries = self.get_combatant(combatant_id).sheet.list_entries();
            own_entries.iter().any(|name| entry_names.contains(name))
                || !self.get_effects(combatant_id).is_empty()
        });
        self.emit_event(EventData::CatalogueUpdated { entry_names });
        for combatant_id in affected_ids {
            self.queue_refresh(combatant_id);
        }
        Ok(())
    }

    pub(super) fn change_settings(&mut self, changes: &[SettingChange]) -> Result<(), Refusal> {
        self.emit_event(EventData::OptionsChanged);
        self.apply_setting_changes(changes)
    }

    fn apply_setting_changes(&mut self, changes: &[SettingChange]) -> Result<(), Refusal> {
        let old_npc_rolls = self.settings.npc_rolls;
        for change in changes {
            let settings = self.settings.edit();
            match change {
                SettingChange::Auto(mode) => settings.auto = *mode,
                SettingChange::NpcRolls(npc_rolls) => settings.npc_rolls = *npc_rolls,
                SettingChange::Secret(secret) => settings.secret = *secret,
                SettingChange::RulesetOption { key, enabled } => {
                    if !has_option(&self.rules, key) {
                        return_error!(
                            UnknownWord,
                            "{} has no option `{key}`",
                            self.rules.get_name()
                        );
                    }
                    if *enabled {
                        settings.enabled_options.insert(key.clone());
                    } else {
                        settings.enabled_options.remove(key);
                    }
                }
            }
        }
        if self.settings.npc_rolls != old_npc_rolls && !self.is_order_set() {
            self.discard_npc_rolls();
        }
        Ok(())
    }

    fn discard_npc_rolls(&mut self) {
        let rolled_slots = self.collect_slots(|slot| {
            self.get_combatant(slot.combatant_id).side.is_npc()
                && self.get_initiative_entry(slot).source == CountSource::Roll
        });
        for slot in rolled_slots {
            self.return_cards_to_deck(slot);
            self.turn_order.clear_entry(slot);
        }
    }
}

fn has_option(ruleset: &Ruleset, key: &str) -> bool {
    ruleset
        .list_options()
        .any(|(option_key, _)| option_key == key)
}
