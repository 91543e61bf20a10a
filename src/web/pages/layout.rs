//! The document around every page, and the frame around every dialog.

use maud::{DOCTYPE, Markup, html};

use super::text::format_sentence;
use super::urls::format_tool_url;
use crate::api::paths::{
    CalculatorPagePath, GmScreenPath, HomePagePath, LibraryPagePath, OddsPagePath, RulesPagePath,
    Screen, ScreenSocketPath,
};
use crate::store::{Revision, TableId};
use crate::web::assets;

/// What the script needs to keep a screen up to date.
pub struct SocketConfig {
    pub path: ScreenSocketPath,
    /// The digest of the fragments in the page. If it still matches when the socket opens, the
    /// server does not send them again.
    pub digest: String,
    pub revision: Revision,
}

/// Renders the document of a GM, phone or TV screen.
pub fn render_screen_page(title: &str, socket: &SocketConfig, body: Markup) -> Markup {
    render_document(title, Some(socket), body)
}

/// Renders the document of one of the GM's other pages. With a `table_id`, its navigation links
/// back to that table.
pub fn render_tool_page(title: &str, table_id: Option<TableId>, content: Markup) -> Markup {
    let main = html! {
        main.page-content { (content) }
    };
    render_tool_document(title, table_id, main)
}

/// Like [`render_tool_page`], for content that uses the width of a laptop's screen.
pub fn render_wide_tool_page(title: &str, table_id: Option<TableId>, content: Markup) -> Markup {
    let main = html! {
        main.page-content.page-wide { (content) }
    };
    render_tool_document(title, table_id, main)
}

fn render_tool_document(title: &str, table_id: Option<TableId>, main: Markup) -> Markup {
    let body = html! {
        header.app-bar {
            (render_brand_link())
            nav.align-end aria-label="Tools" {
                @if let Some(table_id) = table_id {
                    a.button.button-accent href=(GmScreenPath { table_id }) { "Back to the fight" }
                }
                (render_tool_links(table_id))
            }
        }
        (main)
        (render_undo_bar())
    };
    render_document(title, None, body)
}

pub fn render_error_page(message: &str) -> Markup {
    let content = html! {
        h1 { "That did not open" }
        p { (format_sentence(message)) }
        nav.tab-list aria-label="Other pages" {
            a.button href=(HomePagePath) { "Home page" }
        }
    };
    render_plain_page("Sorry", content)
}

/// Renders a document without navigation.
pub fn render_plain_page(title: &str, content: Markup) -> Markup {
    let body = html! {
        main.page-content { (content) }
    };
    render_document(title, None, body)
}

/// Renders the bar that the script fills in and shows after a deletion.
pub fn render_undo_bar() -> Markup {
    html! {
        form #undo-bar .panel hidden {
            p #undo-message {}
            button.button-primary aria-label="Undo the deletion" aria-describedby="undo-message" { "Undo" }
            button.button-icon type="button" aria-label="Dismiss" { "✕" }
        }
    }
}

/// Renders the content of the document's one `<dialog>`.
pub fn render_dialog(title: &str, content: Markup) -> Markup {
    html! {
        div #dialog-content {
            header {
                h2 #dialog-title { (title) }
                form method="dialog" {
                    button.button-icon aria-label="Close" { "✕" }
                }
            }
            (content)
        }
    }
}

pub fn render_brand_link() -> Markup {
    html! {
        a.app-brand href=(HomePagePath) aria-label="ondeck: all tables" {
            img src=(assets::build_url("icon.svg")) alt="" width="26" height="26";
            span { "ondeck" }
        }
    }
}

pub fn render_tool_links(table_id: Option<TableId>) -> Markup {
    html! {
        a.button href=(format_tool_url(LibraryPagePath, table_id)) { "Library" }
        @if let Some(table_id) = table_id {
            a.button href=(OddsPagePath { table_id }) { "Odds" }
        }
        a.button href=(format_tool_url(CalculatorPagePath, table_id)) { "Calculator" }
        a.button href=(format_tool_url(RulesPagePath, table_id)) { "House rules" }
    }
}

fn render_document(title: &str, socket: Option<&SocketConfig>, body: Markup) -> Markup {
    let root_class = match socket.map(|socket| socket.path.screen) {
        Some(Screen::Gm) => "gm-screen",
        Some(Screen::Phone) => "phone-screen",
        Some(Screen::Tv) => "tv-screen",
        None => "tool-page",
    };
    let stylesheet = match socket.map(|socket| socket.path.screen) {
        Some(Screen::Phone | Screen::Tv) => "player.css",
        Some(Screen::Gm) => "gm.css",
        None => "app.css",
    };
    html! {
        (DOCTYPE)
        html lang="en" class=(root_class) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · ondeck" }
                link rel="icon" href=(assets::build_url("icon.svg"));
                link rel="stylesheet" href=(assets::build_url(stylesheet));
                script type="module" src=(assets::build_url("app.js")) {}
            }
            body
                data-live=[socket.map(|socket| &socket.path)]
                data-seen=[socket.map(|socket| &socket.digest)]
                data-revision=[socket.map(|socket| socket.revision)]
                data-assets=(assets::get_version())
            {
                p #offline-banner role="alert" hidden { "Offline. Trying to reconnect…" }
                (body)
                dialog #dialog aria-labelledby="dialog-title" {}
                p #announcer .visually-hidden aria-live="polite" {}
            }
        }
    }
}
