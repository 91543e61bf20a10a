//! The names, sizes and hashes of each pack's files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::error::{FileError, PackError};
use super::pack_id::PackId;
use crate::limits;

/// Names a TOML file whose packs replace those of the built-in catalogue.
const CATALOGUE_VARIABLE: &str = "ONDECK_BESTIARY_CATALOGUE";
const BUILT_IN_CATALOGUE: &str = include_str!("catalogue.toml");

/// A file as it must arrive.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PinnedFile {
    pub name: String,
    pub size: u64,
    /// In hexadecimal.
    pub sha256: String,
}

/// The files of one pack.
#[derive(Debug)]
pub(super) struct CatalogueEntry {
    pub files: Vec<PinnedFile>,
    /// If not, the files exist only on a mirror.
    pub is_built_in: bool,
}

impl CatalogueEntry {
    pub fn load_for_pack(pack_id: PackId) -> Result<Self, PackError> {
        let mut custom_files = None;
        if let Some(path) = env::var_os(CATALOGUE_VARIABLE).filter(|path| !path.is_empty()) {
            let path = PathBuf::from(path);
            let text = fs::read_to_string(&path).map_err(|error| {
                PackError::InvalidCatalogue(format!("cannot read {}: {error}", path.display()))
            })?;
            custom_files = parse_files(&text, pack_id)?;
        }
        Ok(Self {
            is_built_in: custom_files.is_none(),
            files: match custom_files {
                Some(files) => files,
                None => parse_files(BUILT_IN_CATALOGUE, pack_id)?.unwrap_or_default(),
            },
        })
    }

    pub fn get_total_size(&self) -> u64 {
        self.files.iter().map(|file| file.size).sum()
    }
}

impl PinnedFile {
    pub fn verify_contents(&self, bytes: &[u8]) -> Result<(), FileError> {
        let expected_size = self.size;
        let actual_size = bytes.len() as u64;
        if actual_size > expected_size {
            return Err(FileError::TooLong { expected_size });
        }
        if actual_size < expected_size {
            return Err(FileError::TooShort {
                actual_size,
                expected_size,
            });
        }
        let digest = Sha256::digest(bytes);
        let sha256: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        if !sha256.eq_ignore_ascii_case(&self.sha256) {
            return Err(FileError::HashMismatch);
        }
        Ok(())
    }
}

fn parse_files(text: &str, pack_id: PackId) -> Result<Option<Vec<PinnedFile>>, PackError> {
    let mut packs: BTreeMap<PackId, Vec<PinnedFile>> = toml::from_str(text)
        .map_err(|error| PackError::InvalidCatalogue(error.message().to_owned()))?;
    let files = packs.remove(&pack_id);
    if files
        .iter()
        .flatten()
        .any(|file| file.size > limits::MAX_FILE_BYTES as u64)
    {
        let reason = format!("a `size` exceeds {} bytes", limits::MAX_FILE_BYTES);
        return Err(PackError::InvalidCatalogue(reason));
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn built_in_catalogue_pins_files_for_every_pack() {
        for &pack_id in PackId::VARIANTS {
            let files = parse_files(BUILT_IN_CATALOGUE, pack_id).unwrap().unwrap();
            assert!(!files.is_empty(), "{pack_id}");
            assert!(
                files.iter().all(|file| file.sha256.len() == 64),
                "{pack_id}"
            );
        }
    }
}
