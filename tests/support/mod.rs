//! Support code for the integration tests. Each test target includes this module.
#![allow(dead_code, reason = "each test target uses only some of the helpers")]

pub mod assertions;
pub mod combat_generator;
pub mod coverage;
pub mod encounter;
pub mod files;
pub mod generator;
pub mod json;
pub mod random;
pub mod random_fights;
pub mod scenario;
pub mod twin_fights;

#[cfg(feature = "app")]
pub mod data_directory;
#[cfg(feature = "app")]
pub mod http;
#[cfg(feature = "app")]
pub mod http_recorder;
#[cfg(feature = "app")]
pub mod import;
#[cfg(feature = "app")]
pub mod process;
#[cfg(feature = "app")]
pub mod saved_data;
#[cfg(feature = "app")]
pub mod server;
#[cfg(feature = "app")]
pub mod snapshot;
#[cfg(feature = "app")]
pub mod table_service;
#[cfg(feature = "app")]
pub mod workbook;
