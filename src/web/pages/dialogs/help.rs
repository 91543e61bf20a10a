//! The dialog that lists the keyboard shortcuts and the commands.

use axum::extract::State;
use maud::{Markup, html};

use crate::api::paths::HelpDialogPath;
use crate::language::list_command_usages;
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::features::has_turn_rules;
use crate::web::pages::layout::render_dialog;
use crate::web::state::SharedState;

/// The keys of each shortcut, and its description.
const KEYBOARD_SHORTCUTS: &[(&str, &str)] = &[
    ("Space", "start, or next turn"),
    ("H", "hold: pass or delay"),
    ("C", "the one who is up has acted"),
    ("E", "ready an action"),
    ("R", "roll the rest"),
    ("U, Y", "undo, redo"),
    ("A", "add a combatant"),
    ("L", "add from the library"),
    ("F", "fights: pause, resume, save, read"),
    ("J, K", "the next or the last row's hit points"),
    (
        "Enter, Shift+Enter",
        "after a number on a row: damage, heal",
    ),
    ("=15", "in a roll's box: a total, not a die"),
    ("↑, ↓", "on a count: move that combatant"),
    ("O", "options"),
    ("/", "the command bar; Tab completes"),
];

/// The further shortcuts of a game that has saves, attacks or dying.
const TURN_SHORTCUTS: &[(&str, &str)] = &[
    (
        "D, S, X",
        "damage, a save or an effect, for the ticked rows",
    ),
    ("P", "the first pending check; Enter with no die rolls it"),
    ("B, V", "show or hide the stat block; choose whose it is"),
    ("T", "the target of an attack; Enter leads to the attacks"),
    ("G", "deal the damage of the last attack"),
    ("I", "roll dice"),
    ("M", "add a combatant with saves, defences and attacks"),
    ("W", "between fights: wait"),
];

pub async fn show_dialog(
    HelpDialogPath { table_id }: HelpDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
) -> Result<Markup> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let mut shortcuts = KEYBOARD_SHORTCUTS.to_vec();
    if has_turn_rules(snapshot.get_rules()) {
        shortcuts.extend(TURN_SHORTCUTS);
    }
    let content = html! {
        dl.help-list {
            @for (keys, description) in shortcuts {
                dt {
                    kbd { (keys) }
                }
                dd { (description) }
            }
        }
        h3 { "Commands" }
        dl.help-list {
            @for usage in list_command_usages(snapshot.get_rules()) {
                dt {
                    code { (usage.form) }
                }
                dd { (usage.about) }
            }
        }
    };
    Ok(render_dialog("Keys", content))
}
