//! The `--data` option, which every subcommand that reads saved data or rulesets shares.

use std::path::PathBuf;

use clap::Args;

use super::error::UsageError;
use super::ruleset_resolver::RulesetResolver;
use crate::store;

#[derive(Args)]
pub(super) struct DataDirectoryArgs {
    /// The data folder [default: your system's, with ondeck in it]
    #[arg(
        id = "data",
        long = "data",
        value_name = "DIR",
        env = "ONDECK_DATA",
        global = true
    )]
    path: Option<PathBuf>,
}

impl DataDirectoryArgs {
    /// Returns the given directory, or else the platform's default.
    pub fn resolve_path(&self) -> Result<PathBuf, UsageError> {
        self.path
            .clone()
            .or_else(store::get_default_data_directory)
            .ok_or(UsageError::NoDataDirectory)
    }

    /// Without a data directory, the resolver finds only files and built-in rulesets.
    pub fn build_ruleset_resolver(&self) -> RulesetResolver {
        RulesetResolver::new(self.resolve_path().ok().as_deref())
    }
}
