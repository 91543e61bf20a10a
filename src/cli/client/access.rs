//! Determines which process owns a data directory.

use std::path::Path;

use super::server_address_file::ServerAddressFile;
use crate::cli::error::CliResult;
use crate::store::{self, Store, Token};
use crate::table::{self, TableService};

/// The way in which this process can write to a data directory.
pub enum DataDirectoryAccess {
    /// This process holds the directory's lock.
    Exclusive(Box<TableService>),
    /// A running server holds the lock, so writes go through its API.
    ThroughServer { url: String, gm_token: Token },
}

impl DataDirectoryAccess {
    /// Locks `data_directory`, or finds the server that has locked it.
    pub fn lock_or_find_server(data_directory: &Path) -> CliResult<Self> {
        let address_file = ServerAddressFile::new(data_directory);
        match TableService::open(data_directory) {
            Ok(service) => {
                // A server that was killed leaves its address behind.
                address_file.remove_if_present();
                Ok(Self::Exclusive(Box::new(service)))
            }
            Err(error @ table::Error::Store(store::Error::Locked(_))) => {
                Ok(Self::find_server(data_directory)?.ok_or(error)?)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Returns `None` if the process that has locked `data_directory` is not a server.
    pub fn find_server(data_directory: &Path) -> CliResult<Option<Self>> {
        let Some(url) = ServerAddressFile::new(data_directory).read_url() else {
            return Ok(None);
        };
        tracing::debug!(url, "a running server owns the data directory");
        let gm_token = Store::open_read_only(data_directory)?.get_gm_token()?;
        Ok(Some(Self::ThroughServer {
            url,
            gm_token: gm_token.unwrap_or_else(|| Token::from("")),
        }))
    }
}
