//! Encodes snapshots as HTML messages for pages.

use std::borrow::Cow;
use std::sync::Arc;

use crate::api::paths::Screen;
use crate::api::{ApiError, ScreenMessageHeader};
use crate::store::Revision;
use crate::web::assets;
use crate::web::auth::ScreenSnapshot;
use crate::web::fragments::{ClientFragments, FragmentDiff};
use crate::web::pages::{PlayerPanel, render_client_fragments};
use crate::web::render_cache::RenderCache;

/// The reply to one message from a page.
#[derive(Default)]
pub struct Acknowledgement {
    /// The idempotency key of the command, or empty if the message had none.
    pub key: String,
    pub error: Option<ApiError>,
}

impl Acknowledgement {
    /// Returns the message for a page that already shows `revision`, which needs no rendering.
    pub fn encode_message(self, revision: Revision) -> serde_json::Result<String> {
        let header = ScreenMessageHeader {
            revision,
            row_ids: None,
            acknowledged_key: Some(self.key),
            error: self.error,
            asset_version: None,
        };
        format_message(&header, &[])
    }
}

/// Remembers what a page shows, so that its socket sends only the changes.
pub struct ScreenEncoder {
    pub screen: Screen,
    render_cache: Arc<RenderCache>,
    /// The digest of the fragments that the page was loaded with.
    initial_digest: Option<String>,
    /// `None` until the first message.
    sent_fragments: Option<ClientFragments<PlayerPanel>>,
}

impl ScreenEncoder {
    pub fn new(
        screen: Screen,
        render_cache: Arc<RenderCache>,
        initial_digest: Option<String>,
    ) -> Self {
        Self {
            screen,
            render_cache,
            initial_digest,
            sent_fragments: None,
        }
    }

    /// Returns a line of JSON followed by the changed HTML, or `None` if there is nothing to send.
    ///
    /// A new revision alone is not sent, because it would reveal that the GM changed a secret.
    pub fn encode_update(
        &mut self,
        snapshot: &ScreenSnapshot,
        acknowledgement: Option<Acknowledgement>,
    ) -> serde_json::Result<Option<String>> {
        let fragments = render_client_fragments(&self.render_cache, snapshot);
        let previous_fragments = self.sent_fragments.take();
        let fragments = self.sent_fragments.insert(fragments);
        let is_first_message = previous_fragments.is_none();

        let diff = match self.initial_digest.take() {
            Some(digest) if digest == fragments.compute_digest() => FragmentDiff::default(),
            _ => fragments.compute_diff(previous_fragments.as_ref()),
        };
        if diff.is_empty() && acknowledgement.is_none() && !is_first_message {
            return Ok(None);
        }

        let mut header = ScreenMessageHeader {
            revision: snapshot.get_revision(),
            row_ids: diff.row_ids,
            acknowledged_key: None,
            error: None,
            asset_version: is_first_message.then(assets::get_version),
        };
        if let Some(acknowledgement) = acknowledgement {
            header.acknowledged_key = Some(acknowledgement.key);
            header.error = acknowledgement.error;
        }
        format_message(&header, &diff.changed_html).map(Some)
    }
}

fn format_message(
    header: &ScreenMessageHeader<'_>,
    html_fragments: &[Cow<'_, str>],
) -> serde_json::Result<String> {
    let mut message = serde_json::to_string(header)?;
    message.push('\n');
    message.reserve(html_fragments.iter().map(|html| html.len()).sum());
    for html in html_fragments {
        message.push_str(html);
    }
    Ok(message)
}
