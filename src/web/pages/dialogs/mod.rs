//! The contents of the GM's modal dialog. The script fetches them, so errors are JSON.
//!
//! A control closes the dialog when its request succeeds. Inside a `data-stay` element, it leaves
//! the dialog open and fetches the contents again.

pub mod add_combatant;
pub mod combatant_editor;
pub mod damage;
pub mod effect;
pub mod fights;
pub mod help;
pub mod import;
pub mod invitation;
pub mod library_item;
pub mod library_picker;
pub mod library_save;
pub mod options;
pub mod pack;
pub mod ruleset_upload;
pub mod save;
