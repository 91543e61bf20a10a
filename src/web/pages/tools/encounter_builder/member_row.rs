//! The fields of one member of a draft.

use maud::{Markup, Render, html};
use serde_json::json;

use crate::creature::GroupMember;
use crate::encounter::Refusal;
use crate::library::{MemberDraft, MemberXp};
use crate::limits::MAX_NAME_CHARS;
use crate::rules::Side;
use crate::web::pages::components::fields::{render_checkbox, render_side_select};
use crate::web::pages::components::member_traits::list_member_traits;
use crate::web::pages::text::{format_sentence, format_thousands};

const CREATURE_SIDES: [Side; 3] = [Side::Enemy, Side::Ally, Side::Pc];

pub struct MemberRow<'a> {
    pub draft: &'a MemberDraft,
    /// The member that `draft` describes.
    pub result: &'a Result<GroupMember, Refusal>,
    pub xp: Option<MemberXp>,
    pub rating_label: &'a str,
}

impl Render for MemberRow<'_> {
    fn render(&self) -> Markup {
        let draft = self.draft;
        let name = &draft.original.creature.name;
        let member_json = json!({ "row_id": draft.row_id, "original": draft.original });
        html! {
            li.member id={ "member-" (draft.row_id) } data-member=(member_json) {
                div.member-main {
                    input.member-name
                        name="name"
                        value=(draft.name)
                        aria-label={ "Name of " (name) }
                        maxlength=(MAX_NAME_CHARS)
                        required;
                    @if !draft.is_event() { (render_copies_field(draft)) }
                    button.button-icon.button-quiet type="button" aria-label={ "Remove " (name) } data-removes {
                        "✕"
                    }
                }
                (render_options(draft))
                @match self.result {
                    Ok(member) => small.member-traits { (self.list_phrases(member).join(" · ")) },
                    Err(refusal) => p.text-danger role="alert" { (format_sentence(&refusal.message)) },
                }
            }
        }
    }
}

impl MemberRow<'_> {
    fn list_phrases(&self, member: &GroupMember) -> Vec<String> {
        let mut phrases = Vec::new();
        let details = self.draft.get_details();
        if let Some(rating) = details.and_then(|details| details.challenge_rating) {
            phrases.push(format!("{} {rating}", self.rating_label));
        }
        if let Some(MemberXp::Counted(xp)) = self.xp {
            phrases.push(format!("{} XP", format_thousands(xp)));
        }
        phrases.extend(list_member_traits(&member.creature));
        phrases
    }
}

fn render_copies_field(draft: &MemberDraft) -> Markup {
    let name = &draft.original.creature.name;
    html! {
        button.button-icon type="button" aria-label={ "One fewer " (name) } data-step="-1" data-repeats {
            "−"
        }
        input.member-copies
            name="copies"
            value=(draft.copies)
            aria-label={ "How many " (name) }
            autocapitalize="off"
            required;
        button.button-icon type="button" aria-label={ "One more " (name) } data-step="1" data-repeats {
            "+"
        }
    }
}

fn render_options(draft: &MemberDraft) -> Markup {
    let hit_dice = draft
        .get_details()
        .and_then(|details| details.hit_dice.as_ref());
    html! {
        div.member-options {
            @if draft.is_event() {
                label.field.field-narrow {
                    span { "On count" }
                    input name="event_count" value=(draft.event_count);
                }
            } @else {
                (render_side_select(&CREATURE_SIDES, draft.side))
            }
            (render_checkbox("Hidden", "is_hidden", draft.is_hidden))
            @if hit_dice.is_some() || draft.has_rolled_hit_points {
                (render_checkbox("Roll hit points", "has_rolled_hit_points", draft.has_rolled_hit_points))
            }
        }
    }
}
