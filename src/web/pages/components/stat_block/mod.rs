//! A creature's stat block. It is for the GM alone.

mod article;
mod attacks;
mod context;
mod d20_tests;
mod sections;

pub use article::render_stat_block;
pub use attacks::{ATTACK_FORM_ID, TARGET_FIELD_NAME, build_attack_template};
pub use context::StatBlockMode;
