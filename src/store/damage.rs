//! Descriptions of damaged data.

use std::fmt;

use super::error::{Error, Result};
use super::ids::{FightId, ItemId, TableId};

/// The smallest part of a data directory that contains some damage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DamageScope {
    /// The file's structure, its write-ahead log, a manifest or a setting.
    Database,
    /// A table's own row, its claims or its list of fights.
    Table(TableId),
    Fight {
        table_id: TableId,
        fight_id: FightId,
    },
    LibraryItem(ItemId),
}

/// A part of a data directory that does not read back as it was written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Damage {
    pub scope: DamageScope,
    /// What is damaged and how, such as "revision 9 of fight 2: its checksum does not match".
    pub description: String,
}

/// Damage that was found while a store was opened, and that its queries cannot detect.
#[derive(Debug)]
pub(super) struct FileDamage {
    pub description: String,
    /// What may be missing as a result, if no manifest would show it.
    pub lost_part: Option<&'static str>,
}

impl FileDamage {
    /// Returns `error` itself if it is not corruption.
    pub fn from_error(error: Error, lost_part: Option<&'static str>) -> Result<Self> {
        match error {
            Error::Corrupt { reason, .. } => Ok(Self {
                description: reason,
                lost_part,
            }),
            error => Err(error),
        }
    }
}

impl DamageScope {
    /// Returns the value of `result`, or adds its error to `damage_list` if that is corruption.
    pub(crate) fn collect_damage<T>(
        self,
        result: Result<T>,
        damage_list: &mut Vec<Damage>,
    ) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Error::Corrupt { reason, .. }) => {
                damage_list.push(Damage {
                    scope: self,
                    description: reason,
                });
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.description)
    }
}

/// Converts corruption to `None`, for a caller that can continue without the value.
pub(crate) fn skip_if_corrupt<T>(result: Result<T>) -> Result<Option<T>> {
    DamageScope::Database.collect_damage(result, &mut Vec::new())
}
