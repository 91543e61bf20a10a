//! The static parts of the GM's screen, around its fragments.

use maud::{Markup, html};

use super::stat_panel::render_stat_panel;
use crate::api::paths::{
    CompletionsPath, FightsDialogPath, FightsPath, HelpDialogPath, InvitationPath,
    OptionsDialogPath,
};
use crate::library::SearchResults;
use crate::store::TableId;
use crate::syntax::{CommandKind, CommandLine};
use crate::web::backup_status::BackupStatus;
use crate::web::fragments::GmFragments;
use crate::web::pages::commands::{Placeholder, format_item_reference};
use crate::web::pages::components::order_row::render_order;
use crate::web::pages::components::recovery::render_notices;
use crate::web::pages::layout::{render_brand_link, render_tool_links, render_undo_bar};
use crate::web::pages::urls::FollowUp;

/// Renders the screen. `encounters` are the library's prepared encounters, listed in the sidebar.
pub fn render_body(
    table_id: TableId,
    fragments: &GmFragments,
    encounters: &SearchResults,
) -> Markup {
    html! {
        header.app-bar {
            (render_brand_link())
            (fragments.title)
            (fragments.history)
            (render_table_navigation(table_id))
        }
        main.gm-layout {
            div {
                (render_notices(&BackupStatus::default()))
                (fragments.turn)
                (render_order(&fragments.rows))
                (render_selection_form())
                (fragments.add_form)
            }
            aside {
                nav.tab-list aria-label="Tools" {
                    button data-open=(FightsDialogPath { table_id }) data-key="f" { "Fights" }
                    (render_tool_links(Some(table_id)))
                }
                (render_prepared_encounters(table_id, encounters))
                p #timer .panel role="timer" {}
                (render_command_bar(table_id))
                (render_stat_panel())
                section.panel aria-labelledby="log-title" {
                    h2 #log-title { "Log" }
                    (fragments.log)
                }
            }
        }
        (render_undo_bar())
    }
}

fn render_table_navigation(table_id: TableId) -> Markup {
    html! {
        nav aria-label="Table" {
            button data-open=(OptionsDialogPath { table_id }) data-key="o" { "Options" }
            button.button-icon
                data-open=(HelpDialogPath { table_id })
                data-key="?"
                aria-label="Keys and commands"
            {
                "?"
            }
            form data-post=(InvitationPath) data-then=(FollowUp::OpenInvitationDialog(table_id)) {
                button.button-accent { "Invite players" }
            }
        }
    }
}

/// Renders the form that changes the hit points of the selected rows. Each row's checkbox belongs
/// to it through its `form` attribute.
fn render_selection_form() -> Markup {
    let build_template = |kind| {
        CommandLine::new(kind)
            .with_argument(Placeholder::Raw("picked"))
            .with_argument(Placeholder::Quoted("amount"))
    };
    html! {
        form #selection-form .panel data-line=(build_template(CommandKind::Damage)) hidden {
            strong #selection-count {}
            input
                name="amount"
                data-digits="d("
                autocapitalize="off"
                aria-label="Amount for the selected"
                required
                autocomplete="off";
            button.text-danger { "Damage" }
            button data-line=(build_template(CommandKind::Heal)) data-shift { "Heal" }
            button data-line=(build_template(CommandKind::Temp)) { "Temporary" }
            button.button-quiet type="reset" { "Deselect" }
        }
    }
}

fn render_prepared_encounters(table_id: TableId, encounters: &SearchResults) -> Markup {
    html! {
        @if !encounters.rows.is_empty() {
            details #prepared-encounters .panel open {
                summary { "Start a prepared fight" }
                form data-post=(FightsPath { table_id }) {
                    @for encounter in &encounters.rows {
                        button name="prepared" value=(format_item_reference(encounter.reference)) {
                            (encounter.summary.name)
                        }
                    }
                }
            }
        }
    }
}

fn render_command_bar(table_id: TableId) -> Markup {
    html! {
        form #command-bar .panel
            data-line=(Placeholder::Raw("line"))
            data-complete=(CompletionsPath { table_id })
        {
            input
                name="line"
                data-key="/"
                list="completions"
                aria-label="Command"
                placeholder="/ Type a command"
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                required;
            datalist #completions {}
        }
    }
}
