//! The dialog that previews an imported file, takes corrections, and confirms that it was saved.

mod item_table;
mod preview;

pub use preview::show_dialog;
