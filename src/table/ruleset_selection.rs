//! Selecting a table's ruleset without disturbing a running fight.

use super::error::{Error, Result};
use super::role_snapshot::GmSnapshot;
use super::worker::TableWorker;
use crate::encounter::Command;
use crate::language::CommandParser;
use crate::store::TableId;
use crate::syntax::{CommandKind, CommandLine};

impl TableWorker {
    /// Executes `rules ruleset_id`. That would return a running fight to its setup, so during one
    /// the ruleset is only recorded, to be offered after it.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] if the ruleset is unknown or invalid.
    pub async fn select_ruleset(
        &self,
        table_id: TableId,
        ruleset_id: String,
    ) -> Result<GmSnapshot> {
        let _command_guard = self.lock_commands(table_id).await;
        let snapshot = self
            .run_job(move |transaction| transaction.load_gm_snapshot(table_id))
            .await?;
        let line = CommandLine::new(CommandKind::Rules).with_argument(ruleset_id);
        let parse_result = self.read_store(move |store| {
            let ruleset_directory = store.get_ruleset_directory();
            let parser = CommandParser::for_gm(snapshot.get_encounter());
            Ok(parser
                .with_shelf(&ruleset_directory)
                .parse_line(&line.to_string())?)
        });
        let command = parse_result.await?.ok_or(Error::NotFound)?;
        self.run_job(move |transaction| {
            let snapshot = transaction.update_table(table_id, |table, store, roller| {
                let is_running = table.get_encounter().get_phase().is_running();
                let command = match &command {
                    Command::Rules { ruleset, .. } if is_running => {
                        &Command::DeferRules(ruleset.get_id().to_owned())
                    }
                    command => command,
                };
                table.apply_command(store, command, roller, None)
            })?;
            Ok(GmSnapshot::new(snapshot))
        })
        .await
    }
}
