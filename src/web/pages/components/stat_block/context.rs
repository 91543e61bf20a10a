//! What every part of a stat block is rendered with.

use maud::{Markup, html};

use crate::store::TableId;
use crate::syntax::CommandLine;
use crate::view::StatBlockView;

/// Whether the numbers of a stat block can be rolled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatBlockMode {
    /// For a creature that is in no fight. The markup has no controls and no ids.
    ReadOnly,
    /// For a combatant of this table. Its attacks submit the form
    /// [`ATTACK_FORM_ID`](super::ATTACK_FORM_ID), which the caller renders.
    Interactive(TableId),
}

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub view: &'a StatBlockView,
    pub mode: StatBlockMode,
}

impl Context<'_> {
    pub fn is_interactive(self) -> bool {
        self.mode != StatBlockMode::ReadOnly
    }

    /// Renders `content` as a button that sends `command`, or as text in the read-only mode.
    pub fn render_roll(self, command: &CommandLine, why: &str, content: &Markup) -> Markup {
        html! {
            @if self.is_interactive() {
                button.stat-roll data-line=(command) title=[to_title(why)] { (content) }
            } @else {
                span.stat-roll { (content) }
            }
        }
    }
}

/// Returns the tooltip of a number, if `why` explains a change to it.
pub(super) fn to_title(why: &str) -> Option<&str> {
    Some(why).filter(|why| !why.is_empty())
}
