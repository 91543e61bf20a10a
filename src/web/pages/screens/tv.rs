//! The body of the TV screen.

use maud::{Markup, html};

use crate::web::fragments::PublicFragments;
use crate::web::pages::components::order_row::render_order;

pub fn render_body(fragments: &PublicFragments) -> Markup {
    html! {
        main {
            div.tv-header {
                (fragments.title)
                (fragments.turn)
            }
            (render_order(&fragments.rows))
        }
    }
}
