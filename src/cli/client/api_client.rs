//! A blocking client of the HTTP API.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use axum::BoxError;
use axum::http::{Method, StatusCode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::access::DataDirectoryAccess;
use super::transport::{RawResponse, Transport};
use crate::api::paths::{RulesetsPath, format_url};
use crate::api::{ErrorResponse, RulesetResponse, RulesetUploadQuery};
use crate::cli::error::{CliError, CliResult};
use crate::cli::output::print_notice;
use crate::cli::ruleset_resolver::{RulesetSource, is_file_path};

/// Calls the API of one data directory as the GM.
///
/// It behaves the same with and without a running server, and reconnects if the server stops or
/// replaces its token.
pub struct ApiClient {
    data_directory: PathBuf,
    transport: RefCell<Transport>,
}

impl ApiClient {
    pub fn connect(data_directory: &Path) -> CliResult<Self> {
        Self::from_access(
            data_directory,
            DataDirectoryAccess::lock_or_find_server(data_directory)?,
        )
    }

    /// Uses `access`, which was acquired for `data_directory`.
    pub fn from_access(data_directory: &Path, access: DataDirectoryAccess) -> CliResult<Self> {
        Ok(Self {
            data_directory: data_directory.into(),
            transport: RefCell::new(Transport::new(access)?),
        })
    }

    pub fn get_json<T: DeserializeOwned>(&self, path: impl Display) -> CliResult<T> {
        let body = self.send_request(&Method::GET, path, &[])?;
        Ok(serde_json::from_slice(&body)?)
    }

    /// Like [`Self::get_json`], but never takes the lock that a restarting server has released.
    pub fn get_json_without_reconnect<T: DeserializeOwned>(
        &self,
        path: impl Display,
    ) -> CliResult<T> {
        let transport = self.transport.borrow();
        let send_result = transport.send_request(&Method::GET, &path.to_string(), &[]);
        Ok(serde_json::from_slice(&extract_body(send_result)?)?)
    }

    pub fn get_text(&self, path: impl Display) -> CliResult<String> {
        let body = self.send_request(&Method::GET, path, &[])?;
        Ok(String::from_utf8(body)?)
    }

    pub fn post_json<T: DeserializeOwned>(
        &self,
        path: impl Display,
        body: &impl Serialize,
    ) -> CliResult<T> {
        self.post_bytes(path, &serde_json::to_vec(body)?)
    }

    pub fn post_bytes<T: DeserializeOwned>(&self, path: impl Display, body: &[u8]) -> CliResult<T> {
        let response_body = self.send_request(&Method::POST, path, body)?;
        Ok(serde_json::from_slice(&response_body)?)
    }

    pub fn delete_resource(&self, path: impl Display) -> CliResult<()> {
        self.send_request(&Method::DELETE, path, &[])?;
        Ok(())
    }

    /// Returns the id by which the server knows the ruleset `reference`, uploading it first if it
    /// is a file path.
    pub fn upload_ruleset_if_file(&self, reference: &str) -> CliResult<String> {
        if !is_file_path(reference) {
            return Ok(reference.into());
        }
        let source = RulesetSource::load_file(Path::new(reference))?;
        let query = RulesetUploadQuery {
            source: source.file_name,
            ..RulesetUploadQuery::default()
        };
        let url = format_url(&RulesetsPath, &query);
        let response: RulesetResponse = self.post_bytes(url, source.text.as_bytes())?;
        if let Some(replaced) = response.replaces {
            print_notice(replaced.format_notice(&response.id));
        }
        Ok(response.id)
    }

    /// Returns the body of a successful response. Retries once after reconnecting.
    fn send_request(&self, method: &Method, path: impl Display, body: &[u8]) -> CliResult<Vec<u8>> {
        let path = path.to_string();
        let mut transport = self.transport.borrow_mut();
        let mut send_result = transport.send_request(method, &path, body);
        if transport.is_network() && requires_reconnect(&send_result) {
            tracing::debug!("reconnecting: the server has stopped or replaced the GM token");
            *transport = Transport::new(DataDirectoryAccess::lock_or_find_server(
                &self.data_directory,
            )?)?;
            send_result = transport.send_request(method, &path, body);
        }
        extract_body(send_result)
    }
}

/// Returns the body of a successful response, and converts any other to an error.
fn extract_body(send_result: Result<RawResponse, BoxError>) -> CliResult<Vec<u8>> {
    let response = send_result.map_err(CliError::Transport)?;
    if response.status.is_success() {
        return Ok(response.body);
    }
    let ErrorResponse { error } = serde_json::from_slice(&response.body)?;
    Err(CliError::Api(error))
}

fn requires_reconnect(send_result: &Result<RawResponse, BoxError>) -> bool {
    match send_result {
        Ok(response) => matches!(
            response.status,
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN
        ),
        Err(_) => true,
    }
}
