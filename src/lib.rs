//! An initiative tracker for tabletop role-playing games that knows the rules.
//!
//! A [`Fight`] takes commands, as text or as [`Command`]s, and gives each viewer a view.
//!
//! ```
//! use ondeck::{Fight, Seeded};
//!
//! let mut fight = Fight::new();
//! let mut dice = Seeded::new(42);
//! let script = "
//!     rules defilar
//!     add pc Josh with=Swashbuckler
//!     add enemy Pirate x2
//!     add enemy Assassin score=9 hidden=yes
//!     start
//!     roll Josh 7
//! ";
//! for line in script.lines() {
//!     fight.run(line, &mut dice)?;
//! }
//! assert_eq!(fight.view().active.as_deref(), Some("Assassin"));
//!
//! let table = fight.encounter().table_view();
//! assert_eq!(table.active.as_deref(), Some("Josh"));
//! assert_eq!(table.order[0].why, "d8 (7) + 1 Swashbuckler");
//! # Ok::<(), ondeck::Refusal>(())
//! ```
//!
//! With `default-features = false` this is the engine alone: no files, threads, clock or network.
//! The `app` feature adds the importers and the `ondeck` program. The program's modules are not
//! library API: they are hidden from these docs, and change without notice.

pub mod creature;
pub mod dice;
pub mod encounter;
pub mod language;
pub mod limits;
pub mod odds;
pub mod rules;
mod strings;
pub mod syntax;
pub mod view;

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod api;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod backup;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "app")]
mod encoding;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod export;
#[cfg(feature = "app")]
pub mod import;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod library;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod store;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod table;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod web;

pub use dice::{Roller, Seeded};
pub use encounter::{Command, Encounter, Fight, Refusal};
