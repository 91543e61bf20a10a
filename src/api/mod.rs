//! The HTTP contract that the server and its clients share: paths, request and response types.
//!
//! Field names are wire names, which `docs/api.md` documents. Pin a renamed field with
//! `#[serde(rename)]`.

mod backups;
mod error;
mod import;
mod invitation;
mod library;
pub mod paths;
mod rulesets;
mod socket;
mod tables;

pub use backups::{BackupsResponse, DeletedItemsResponse, DeletionResponse, UndeleteQuery};
pub use error::{ApiError, ApiErrorCode, ErrorResponse};
pub use import::{ImportQuery, ItemEdits};
pub use invitation::{InvitationRequest, InvitationResponse};
pub use library::{SaveToLibraryRequest, SearchResponse, SearchResult};
pub use rulesets::{RulesetResponse, RulesetUploadQuery, SelectRulesetRequest};
pub use socket::{ScreenMessageHeader, SocketQuery};
pub use tables::{
    CompletionQuery, CreateFightRequest, CreateTableRequest, EmptyResponse, NameRequest, OddsQuery,
    TableLinkResponse, TokenResponse, ViewContext, ViewResponse,
};

pub use crate::library::SearchQuery;
