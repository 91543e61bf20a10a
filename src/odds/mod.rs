//! The exact probability of each position in the turn order. Nothing is sampled.
//!
//! ```
//! use ondeck::odds::Moment;
//! use ondeck::{Fight, Seeded};
//!
//! let mut fight = Fight::new();
//! for line in ["rules defilar", "add pc Josh speed=1", "add enemy Captain score=5"] {
//!     fight.run(line, &mut Seeded::new(0))?;
//! }
//! let odds = fight.encounter().odds(Moment::Now)?;
//! // Josh goes first on a 4 or more: five faces of the d8.
//! assert!((odds.combatants[0].places[0] - 5.0 / 8.0).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The calculation has three stages:
//!
//! 1. `model` reduces the encounter to *participants*: combatants, or groups that share one roll.
//! 2. `cells` lists the probability of each participant landing in each *cell*: a count together
//!    with everything that breaks ties on it. The order within a cell is uniformly random.
//! 3. `solver` sums over the cells. Identical participants form a *class* and share the work.

mod calculate;
mod cells;
mod error;
mod model;
mod quadrature;
mod report;
mod solver;
mod sum_distribution;

pub use calculate::calculate_first_turn_probability;
pub use error::OddsError;
pub use model::Moment;
pub use report::{CombatantOdds, Odds, format_percent};
