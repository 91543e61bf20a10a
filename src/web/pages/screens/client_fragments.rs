//! The fragments of one client's screen, rendered through its table's cache.

use std::sync::Arc;

use super::gm::render_gm_fragments;
use super::phone::PlayerPanel;
use super::public_fragments::render_public_fragments;
use crate::table::PlayerSnapshot;
use crate::web::auth::ScreenSnapshot;
use crate::web::fragments::{ClientFragments, PublicFragments};
use crate::web::render_cache::RenderCache;

/// Returns the fragments that show `snapshot`. Those that several clients share are rendered by
/// the first client that needs them, and then taken from `cache`.
pub fn render_client_fragments(
    cache: &RenderCache,
    snapshot: &ScreenSnapshot,
) -> ClientFragments<PlayerPanel> {
    match snapshot {
        ScreenSnapshot::Gm(snapshot) => {
            let fragments = cache
                .gm
                .get_or_render(snapshot, |previous| render_gm_fragments(snapshot, previous));
            ClientFragments::Gm(fragments)
        }
        ScreenSnapshot::Phone(snapshot) => ClientFragments::Phone {
            shared: get_public_fragments(cache, snapshot),
            panel: PlayerPanel::from_snapshot(snapshot),
        },
        ScreenSnapshot::Tv(snapshot) => ClientFragments::Tv(get_public_fragments(cache, snapshot)),
    }
}

fn get_public_fragments(cache: &RenderCache, snapshot: &PlayerSnapshot) -> Arc<PublicFragments> {
    cache.public.get_or_render(snapshot, |previous| {
        render_public_fragments(snapshot, previous)
    })
}
