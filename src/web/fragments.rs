//! A screen as a set of HTML fragments, and the difference between two such sets.
//!
//! The page's script replaces the element that has a fragment's id, so only changed fragments need
//! to be sent.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::Arc;

use maud::{Markup, Render};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::view::View;

/// Rendered HTML that is cheap to clone.
#[derive(Debug, Clone)]
pub struct HtmlFragment(Arc<str>);

impl HtmlFragment {
    fn as_str(&self) -> &str {
        &self.0
    }
}

impl PartialEq for HtmlFragment {
    fn eq(&self, other: &Self) -> bool {
        // Most fragments are reused from the previous render, so the pointers usually match.
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl From<Markup> for HtmlFragment {
    fn from(markup: Markup) -> Self {
        Self(markup.into_string().into())
    }
}

impl Render for HtmlFragment {
    fn render_to(&self, buffer: &mut String) {
        buffer.push_str(&self.0);
    }
}

/// One row of the turn order.
#[derive(Debug, Clone)]
pub struct RowFragment {
    /// The `id` attribute of the row's element.
    pub id: HtmlFragment,
    pub html: HtmlFragment,
}

/// The fragments that all GM screens of a table share.
#[derive(Debug)]
pub struct GmFragments {
    pub title: HtmlFragment,
    pub history: HtmlFragment,
    pub turn: HtmlFragment,
    pub add_form: HtmlFragment,
    pub log: HtmlFragment,
    pub rows: Vec<RowFragment>,
}

/// The fragments that all phone and TV screens of a table share.
#[derive(Debug)]
pub struct PublicFragments {
    pub title: HtmlFragment,
    pub turn: HtmlFragment,
    /// The TV has no room for it.
    pub log: HtmlFragment,
    pub rows: Vec<RowFragment>,
}

/// Everything that one client shows.
///
/// `Panel` is the data of a phone's own section. It is compared first and rendered only if it
/// changed, because it cannot be shared between clients.
#[derive(Debug)]
pub enum ClientFragments<Panel> {
    Gm(Arc<GmFragments>),
    Phone {
        shared: Arc<PublicFragments>,
        panel: Panel,
    },
    Tv(Arc<PublicFragments>),
}

/// The changes that bring a client up to date.
#[derive(Debug, Default)]
pub struct FragmentDiff<'a> {
    /// The id of every row, if the sequence of rows changed.
    pub row_ids: Option<Vec<&'a str>>,
    pub changed_html: Vec<Cow<'a, str>>,
}

impl FragmentDiff<'_> {
    pub fn is_empty(&self) -> bool {
        self.row_ids.is_none() && self.changed_html.is_empty()
    }
}

impl<Panel: Render + PartialEq> ClientFragments<Panel> {
    /// Hashes all fragments, so that a page can prove to its socket that it is up to date.
    pub fn compute_digest(&self) -> String {
        let all_html = self.compute_diff(None).changed_html;
        format!("{:x}", FxBuildHasher.hash_one(all_html))
    }

    /// Returns what changed since `previous`, which is everything if `previous` is `None`.
    pub fn compute_diff(&self, previous: Option<&Self>) -> FragmentDiff<'_> {
        let mut diff = FragmentDiff::default();

        let previous_sections = previous.map(Self::list_sections).unwrap_or_default();
        for (index, section) in self.list_sections().into_iter().enumerate() {
            if previous_sections.get(index) != Some(&section) {
                diff.changed_html.push(section.as_str().into());
            }
        }

        add_changed_rows(&mut diff, self.get_rows(), previous.map(Self::get_rows));

        if let Some(panel) = self.get_panel()
            && previous.and_then(Self::get_panel) != Some(panel)
        {
            diff.changed_html.push(panel.render().into_string().into());
        }
        diff
    }

    /// Lists the shared fragments other than rows. The patterns are exhaustive, so that a new
    /// field cannot be left out of updates.
    fn list_sections(&self) -> Vec<&HtmlFragment> {
        match self {
            Self::Gm(fragments) => {
                let GmFragments {
                    title,
                    history,
                    turn,
                    add_form,
                    log,
                    rows: _,
                } = &**fragments;
                vec![title, history, turn, add_form, log]
            }
            Self::Phone { shared, .. } | Self::Tv(shared) => {
                let PublicFragments {
                    title,
                    turn,
                    log,
                    rows: _,
                } = &**shared;
                match self {
                    Self::Tv(_) => vec![title, turn],
                    _ => vec![title, turn, log],
                }
            }
        }
    }

    fn get_rows(&self) -> &[RowFragment] {
        match self {
            Self::Gm(fragments) => &fragments.rows,
            Self::Phone { shared, .. } | Self::Tv(shared) => &shared.rows,
        }
    }

    fn get_panel(&self) -> Option<&Panel> {
        match self {
            Self::Phone { panel, .. } => Some(panel),
            Self::Gm(_) | Self::Tv(_) => None,
        }
    }
}

fn add_changed_rows<'a>(
    diff: &mut FragmentDiff<'a>,
    rows: &'a [RowFragment],
    previous_rows: Option<&[RowFragment]>,
) {
    // Most updates keep the sequence of rows, and then no lookup table is needed.
    if let Some(previous_rows) = previous_rows
        && has_same_ids(rows, previous_rows)
    {
        for (row, previous_row) in rows.iter().zip(previous_rows) {
            if row.html != previous_row.html {
                diff.changed_html.push(row.html.as_str().into());
            }
        }
        return;
    }

    let previous_html_by_id: FxHashMap<&str, &HtmlFragment> = previous_rows
        .unwrap_or_default()
        .iter()
        .map(|row| (row.id.as_str(), &row.html))
        .collect();
    for row in rows {
        if previous_html_by_id.get(row.id.as_str()) != Some(&&row.html) {
            diff.changed_html.push(row.html.as_str().into());
        }
    }
    diff.row_ids = Some(rows.iter().map(|row| row.id.as_str()).collect());
}

fn has_same_ids(rows: &[RowFragment], other_rows: &[RowFragment]) -> bool {
    let ids = rows.iter().map(|row| &row.id);
    ids.eq(other_rows.iter().map(|row| &row.id))
}

/// Returns whether the row at `index` renders the same in both views, so that its fragment from
/// `previous_view` can be reused.
pub fn is_row_unchanged<R: PartialEq>(
    previous_view: &View<R>,
    view: &View<R>,
    index: usize,
) -> bool {
    previous_view.phase == view.phase
        && previous_view.picks == view.picks
        && previous_view.order.get(index) == view.order.get(index)
}

#[cfg(test)]
mod tests {
    use super::*;

    type TestFragments = ClientFragments<&'static str>;

    fn build_fragment(html: &str) -> HtmlFragment {
        HtmlFragment(html.into())
    }

    /// Each of `rows` is the row's HTML, whose first character is also its id.
    fn build_phone(turn: &str, rows: &[&str], panel: &'static str) -> TestFragments {
        let rows = rows.iter().map(|html| RowFragment {
            id: build_fragment(&html[..1]),
            html: build_fragment(html),
        });
        let shared = Arc::new(PublicFragments {
            title: build_fragment("title"),
            turn: build_fragment(turn),
            log: build_fragment("log"),
            rows: rows.collect(),
        });
        ClientFragments::Phone { shared, panel }
    }

    #[test]
    fn first_diff_contains_every_fragment() {
        let fragments = build_phone("turn", &["a1", "b1"], "panel");
        let diff = fragments.compute_diff(None);
        assert_eq!(
            diff.changed_html,
            ["title", "turn", "log", "a1", "b1", "panel"]
        );
        assert_eq!(diff.row_ids, Some(vec!["a", "b"]));
    }

    #[test]
    fn first_diff_clears_the_rows_of_an_empty_order() {
        let fragments = build_phone("turn", &[], "panel");
        assert_eq!(fragments.compute_diff(None).row_ids, Some(Vec::new()));
    }

    #[test]
    fn equal_fragments_have_an_empty_diff_and_the_same_digest() {
        let previous = build_phone("turn", &["a1"], "panel");
        let current = build_phone("turn", &["a1"], "panel");
        assert!(current.compute_diff(Some(&previous)).is_empty());
        assert_eq!(current.compute_digest(), previous.compute_digest());
    }

    #[test]
    fn diff_contains_only_changed_sections_and_rows() {
        let previous = build_phone("turn 1", &["a1", "b1"], "panel");
        let current = build_phone("turn 2", &["a1", "b2"], "panel");
        let diff = current.compute_diff(Some(&previous));
        assert_eq!(diff.changed_html, ["turn 2", "b2"]);
        assert_eq!(diff.row_ids, None);
    }

    #[test]
    fn moved_rows_are_listed_but_not_resent() {
        let previous = build_phone("turn", &["a1", "b1", "c1"], "panel");
        let current = build_phone("turn", &["b1", "d1", "a2"], "panel");
        let diff = current.compute_diff(Some(&previous));
        assert_eq!(diff.changed_html, ["d1", "a2"]);
        assert_eq!(diff.row_ids, Some(vec!["b", "d", "a"]));
    }

    #[test]
    fn changed_panel_changes_the_diff_and_the_digest() {
        let previous = build_phone("turn", &["a1"], "panel 1");
        let current = build_phone("turn", &["a1"], "panel 2");
        let diff = current.compute_diff(Some(&previous));
        assert_eq!(diff.changed_html, ["panel 2"]);
        assert_ne!(current.compute_digest(), previous.compute_digest());
    }
}
