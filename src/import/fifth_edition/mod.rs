//! Fifth edition stat blocks: the parsers of their lines, pasted text and Fight Club's XML.

mod edition;
pub(super) mod fields;
mod fight_club;
mod pasted;

pub(super) use edition::guess_text_ruleset_id;
pub(super) use fight_club::{is_fight_club_xml, parse_fight_club_xml};
pub(super) use pasted::{is_pasted_text, parse_pasted_text};
