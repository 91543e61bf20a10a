//! Which groups of controls a game needs. A game with none keeps the plain screens.

use crate::encounter::Phase;
use crate::rules::{Ruleset, Side};
use crate::strings::is_default;
use crate::table::GmSnapshot;

/// Returns whether `rules` has saves, attacks, defences or dying, which are what the dialogs for
/// damage and saves, the dice roller and a row's numbers are for.
pub fn has_turn_rules(rules: &Ruleset) -> bool {
    let combat_rules = rules.get_combat_rules();
    !combat_rules.saves.is_empty()
        || !combat_rules.damage.defences.is_empty()
        || combat_rules.attacks.is_some()
        || combat_rules.falling.is_some()
}

/// Returns whether the GM's screen shows stat blocks. It does not depend on whose turn it is, so
/// that the layout holds still.
pub fn has_stat_panel(snapshot: &GmSnapshot) -> bool {
    let encounter = snapshot.get_encounter();
    let mut combatants = encounter.list_combatants();
    has_turn_rules(snapshot.get_rules())
        || combatants.any(|(id, _)| !is_default(&**encounter.get_details(id)))
}

/// Returns whether the table is between fights, with a party that time can do something for.
pub fn can_rest(snapshot: &GmSnapshot) -> bool {
    let view = snapshot.get_gm_view();
    let has_time_rules = snapshot.get_rules().get_combat_rules().time.is_some();
    let mut pcs = view.order.iter().filter(|row| row.side == Side::Pc);
    matches!(view.phase, Phase::Setup | Phase::Ended)
        && pcs.any(|row| has_time_rules || !row.counters.is_empty())
}
