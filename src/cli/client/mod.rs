//! Write access to a data directory, whether or not a running server owns it.

mod access;
mod api_client;
mod server_address_file;
mod transport;

pub(super) use access::DataDirectoryAccess;
pub(super) use api_client::ApiClient;
pub(super) use server_address_file::ServerAddressFile;
