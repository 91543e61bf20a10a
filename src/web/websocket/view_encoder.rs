//! Encodes snapshots as JSON messages for programs.

use std::hash::{BuildHasher, RandomState};

use serde::Serialize;

use crate::api::ViewContext;
use crate::table::RoleSnapshot;

/// Remembers the last view that a view socket sent.
#[derive(Default)]
pub struct ViewEncoder {
    hash_builder: RandomState,
    /// A hash, because a copy of the largest view for each socket would take hundreds of megabytes.
    sent_view_hash: Option<u64>,
}

/// The fields of a message other than `revision`.
#[derive(Serialize)]
struct MessageContent<V> {
    view: V,
    #[serde(flatten)]
    context: ViewContext,
}

impl ViewEncoder {
    /// Returns `{"revision", "view"}` with the fields of a [`ViewContext`], or `None` if only the
    /// revision has changed.
    ///
    /// A new revision alone is not sent, because it would reveal that the GM changed a secret.
    pub fn encode_update(&mut self, snapshot: &RoleSnapshot) -> serde_json::Result<Option<String>> {
        let content_json = serde_json::to_string(&MessageContent {
            view: snapshot.get_view(),
            context: ViewContext::from(snapshot),
        })?;
        let view_hash = self.hash_builder.hash_one(&content_json);
        if self.sent_view_hash.replace(view_hash) == Some(view_hash) {
            return Ok(None);
        }
        // Inserting the revision as text avoids serializing the view a second time.
        let revision = snapshot.get_revision();
        let fields = content_json.trim_start_matches('{');
        Ok(Some(format!(r#"{{"revision":{revision},{fields}"#)))
    }
}
