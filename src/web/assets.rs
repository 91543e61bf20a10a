//! The embedded scripts, stylesheets and images, served under a URL that changes with them.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use axum::Router;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum_extra::routing::RouterExt;
use rust_embed::Embed;
use rustc_hash::FxBuildHasher;

use super::minify::minify_source;
use crate::api::paths::AssetPath;

/// The URL contains the version, so a browser never needs to revalidate an asset.
const CACHE_FOREVER: &str = "max-age=31536000, immutable";

static ASSETS: LazyLock<BTreeMap<String, Asset>> = LazyLock::new(load_assets);

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let hash = FxBuildHasher.hash_one(&*ASSETS);
    format!("{:08x}", hash >> u32::BITS)
});

#[derive(Embed)]
#[folder = "src/web/assets"]
struct EmbeddedFiles;

/// A file as it is served.
#[derive(Hash)]
struct Asset {
    content_type: &'static str,
    body: String,
}

/// Returns a hash of the contents of all assets.
pub fn get_version() -> &'static str {
    &VERSION
}

/// Returns the versioned URL of the file `name` in `src/web/assets`.
pub fn build_url(name: &str) -> String {
    let path = AssetPath {
        version: format!("v{}", get_version()),
        name: name.into(),
    };
    path.to_string()
}

pub fn build_router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new().typed_get(serve_asset)
}

async fn serve_asset(path: AssetPath) -> Response {
    let Some(asset) = ASSETS.get(&path.name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, asset.content_type),
        (header::CACHE_CONTROL, CACHE_FOREVER),
    ];
    (headers, asset.body.as_str()).into_response()
}

fn load_assets() -> BTreeMap<String, Asset> {
    let mut assets = BTreeMap::new();
    for name in EmbeddedFiles::iter() {
        if let Some(asset) = load_asset(&name) {
            assets.insert(name.into_owned(), asset);
        }
    }
    assets
}

/// Returns `None` if `name` does not have the extension of a file type that is served.
fn load_asset(name: &str) -> Option<Asset> {
    let (_, extension) = name.rsplit_once('.')?;
    let source = read_embedded_text(name)?;
    match extension {
        "js" => Some(Asset {
            content_type: "text/javascript; charset=utf-8",
            body: minify_source(&source),
        }),
        "css" => Some(Asset {
            content_type: "text/css; charset=utf-8",
            body: minify_source(&inline_imports(&source)),
        }),
        "svg" => Some(Asset {
            content_type: "image/svg+xml",
            body: source,
        }),
        _ => None,
    }
}

fn read_embedded_text(name: &str) -> Option<String> {
    let file = EmbeddedFiles::get(name)?;
    Some(String::from_utf8_lossy(&file.data).into_owned())
}

/// Replaces each `@import "file.css";` line with that file, so that a page needs one request for
/// all its styles. Imports in the imported files are left as they are.
fn inline_imports(stylesheet: &str) -> String {
    let mut output = String::new();
    for line in stylesheet.lines() {
        let imported_source = parse_import(line).and_then(read_embedded_text);
        output.push_str(imported_source.as_deref().unwrap_or(line));
        output.push('\n');
    }
    output
}

/// Returns the file name in `line`, if `line` is an `@import` rule.
fn parse_import(line: &str) -> Option<&str> {
    line.trim().strip_prefix("@import \"")?.strip_suffix("\";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entry_points_are_embedded() {
        for name in ["app.css", "app.js", "gm.css", "icon.svg", "player.css"] {
            assert!(!ASSETS[name].body.is_empty(), "{name} is empty");
        }
    }

    #[test]
    fn every_stylesheet_import_is_inlined() {
        for name in ["app.css", "gm.css", "player.css"] {
            assert!(!ASSETS[name].body.contains("@import"), "{name}");
        }
    }
}
