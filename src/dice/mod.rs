//! Dice formulas such as `2d6 + el` and `2d20kh1`: parsing, evaluation and exact distributions.
//!
//! A [`Formula`] may contain variables. Substituting their values yields a [`Roll`], which totals
//! faces from real dice or from a [`Roller`].
//!
//! ```
//! use ondeck::dice::Roll;
//!
//! let roll: Roll = "2d6 + 3".parse()?;
//! assert_eq!(roll.total(&[4, 5]), Ok(12));
//! assert_eq!(roll.range(), 5..=15);
//! assert!(roll.total(&[4, 7]).is_err());
//! # Ok::<(), ondeck::dice::FormulaError>(())
//! ```

mod amount;
mod distribution;
mod error;
mod expression;
mod formula;
mod parse;
mod pool;
mod roll;
mod roller;

pub use amount::{Amount, RolledAmount};
pub use distribution::Distribution;
pub use error::{FaceError, FormulaError};
pub use expression::VariableLookup;
pub use formula::{Formula, Term};
pub use pool::{Dice, Keep};
pub use roll::Roll;
pub use roller::{Roller, Seeded};
