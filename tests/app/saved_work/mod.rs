//! Saving, importing, pausing and resuming replace nothing and leave nothing behind unannounced.

mod house_rules;
mod import_choices;
mod name_conflicts;
mod party_updates;
mod prepared_fights;
mod support;
