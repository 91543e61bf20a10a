//! The body of a player's phone screen.

use maud::{Markup, html};

use super::player_panel::PlayerPanel;
use crate::web::fragments::PublicFragments;
use crate::web::pages::components::order_row::render_order;

pub fn render_body(fragments: &PublicFragments, panel: &PlayerPanel) -> Markup {
    html! {
        header.app-bar {
            (fragments.title)
            label.checkbox-field data-remember {
                input type="checkbox" name="sound";
                "Sound and buzz"
            }
        }
        main {
            (panel)
            (fragments.turn)
            (fragments.log)
            (render_order(&fragments.rows))
        }
    }
}
