//! Where the files of a pack come from.

use std::convert::Infallible;
use std::env;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::catalogue::PinnedFile;
use super::download::Downloader;
use super::error::{FileError, PackError};
use super::pack_id::PackId;
use crate::import::PackFile;

/// Names the mirror to use when no other is given.
const MIRROR_VARIABLE: &str = "ONDECK_BESTIARY_MIRROR";
const ORIGIN_URL: &str = "https://raw.githubusercontent.com";
const HTTP_NOT_FOUND: u16 = 404;

/// The published files, or a mirror. A mirror has the files under their own names, either directly
/// or in a subdirectory that is named after the pack.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PackSource {
    /// The pinned commit on GitHub.
    Origin,
    MirrorUrl(String),
    MirrorDirectory(PathBuf),
}

impl PackSource {
    /// Returns the mirror that `ONDECK_BESTIARY_MIRROR` names, or else the origin.
    pub fn from_environment() -> Self {
        match env::var_os(MIRROR_VARIABLE).filter(|mirror| !mirror.is_empty()) {
            None => Self::Origin,
            Some(mirror) => match mirror.to_str().map(str::parse) {
                Some(Ok(source)) => source,
                None => Self::MirrorDirectory(mirror.into()),
            },
        }
    }

    /// Returns the verified contents of `pinned_file`, and passes each new total to `report_size`.
    pub(super) fn fetch_file(
        &self,
        pack_id: PackId,
        pinned_file: &PinnedFile,
        report_size: &mut dyn FnMut(u64),
    ) -> Result<PackFile, PackError> {
        let name = &pinned_file.name;
        let mut fetch_from = |directory: &str| {
            let location = self.format_location(pack_id, &format!("{directory}{name}"));
            // One more byte than expected shows that the file has grown.
            self.read_location(&location, pinned_file.size + 1, report_size)
                .and_then(|bytes| pinned_file.verify_contents(&bytes).map(|()| bytes))
                .map_err(|cause| PackError::File { location, cause })
        };
        let mut result = fetch_from("");
        if *self != Self::Origin && is_missing_file(&result) {
            let nested_result = fetch_from(&format!("{pack_id}/"));
            if !is_missing_file(&nested_result) {
                result = nested_result;
            }
        }
        Ok(PackFile {
            name: name.clone(),
            bytes: result?,
        })
    }

    fn format_location(&self, pack_id: PackId, relative_path: &str) -> String {
        match self {
            Self::Origin => {
                let pack = pack_id.get_description();
                let (repository, commit, directory) =
                    (pack.repository, pack.commit, pack.directory);
                format!("{ORIGIN_URL}/{repository}/{commit}/{directory}{relative_path}")
            }
            Self::MirrorUrl(url) => format!("{}/{relative_path}", url.trim_end_matches('/')),
            Self::MirrorDirectory(path) => path.join(relative_path).display().to_string(),
        }
    }

    fn read_location(
        &self,
        location: &str,
        max_size: u64,
        report_size: &mut dyn FnMut(u64),
    ) -> Result<Vec<u8>, FileError> {
        match self {
            Self::Origin | Self::MirrorUrl(_) => {
                Downloader::new(location).download_file(location, max_size, report_size)
            }
            Self::MirrorDirectory(_) => {
                let mut bytes = Vec::new();
                File::open(Path::new(location))
                    .and_then(|file| file.take(max_size).read_to_end(&mut bytes))
                    .map_err(FileError::Unreadable)?;
                report_size(bytes.len() as u64);
                Ok(bytes)
            }
        }
    }
}

/// Parses the URL or the directory of a mirror.
impl FromStr for PackSource {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let scheme = text
            .split_once("://")
            .map(|(scheme, _)| scheme.to_ascii_lowercase());
        Ok(match scheme.as_deref() {
            Some("http" | "https") => Self::MirrorUrl(text.to_owned()),
            _ => Self::MirrorDirectory(text.into()),
        })
    }
}

fn is_missing_file(result: &Result<Vec<u8>, PackError>) -> bool {
    let Err(PackError::File { cause, .. }) = result else {
        return false;
    };
    match cause {
        FileError::Unreadable(error) => error.kind() == ErrorKind::NotFound,
        FileError::HttpStatus(status) => *status == HTTP_NOT_FOUND,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origin_url_names_the_pinned_commit() {
        assert_eq!(
            PackSource::Origin.format_location(PackId::Dnd5e2014, "5e-SRD-Monsters.json"),
            "https://raw.githubusercontent.com/5e-bits/5e-database/\
             bfd3db4bcc31699cce703b46feb9af3f0ff08999/src/2014/en/5e-SRD-Monsters.json"
        );
    }
}
