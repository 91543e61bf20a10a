//! Hero Lab Classic's portfolios and XML. Its plain text is read as pasted stat blocks are.

mod character;
mod document;
mod elements;
mod portfolio;
mod spell_lists;
mod weapons;

pub(in crate::import) use document::{is_hero_lab_xml, parse_hero_lab_xml};
pub(in crate::import) use portfolio::{is_portfolio, parse_portfolio};
