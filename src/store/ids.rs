//! Typed row ids and revision numbers.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use rusqlite::types::{FromSql, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use serde::{Deserialize, Serialize};

/// Defines a wrapper of `i64` that is a plain integer in SQL, JSON and text.
macro_rules! define_integer_newtype {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(i64);

        impl $name {
            /// Wraps `value`, without checking that it exists in any store.
            pub const fn new(value: i64) -> Self {
                Self(value)
            }

            /// Returns the wrapped integer.
            pub const fn get_value(self) -> i64 {
                self.0
            }
        }

        impl From<i64> for $name {
            fn from(value: i64) -> Self {
                Self(value)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }

        impl ToSql for $name {
            fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
                self.0.to_sql()
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                i64::column_result(value).map(Self)
            }
        }
    };
}

define_integer_newtype! {
    /// Identifies a table within its data directory. Ids are never reused.
    TableId
}

define_integer_newtype! {
    /// Identifies a fight within its data directory. Ids are never reused.
    FightId
}

define_integer_newtype! {
    /// Identifies a library item within its data directory. Ids are never reused.
    ItemId
}

define_integer_newtype! {
    /// A table's version number. It increases with every accepted command, including undo.
    Revision
}

impl Revision {
    /// Returns the revision that follows this one.
    #[must_use]
    pub const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}
