//! Detecting a damaged write-ahead log (WAL).
//!
//! SQLite takes the first invalid frame for the end of the log, and silently drops every commit
//! after it. That is right after a crash during a write, but not for acknowledged commits. The
//! file formats are described in <https://sqlite.org/walformat.html>.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;

use super::error::{Error, Result};
use super::layout::{WAL_FILE_NAME, WAL_INDEX_FILE_NAME};

const WAL_HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// Two copies of the WAL index's header, and the number of checkpointed frames.
const INDEX_PREFIX_BYTES: usize = 100;
const INDEX_HEADER_BYTES: usize = 48;
const LITTLE_ENDIAN_MAGIC: u32 = 0x377f_0682;
const BIG_ENDIAN_MAGIC: u32 = 0x377f_0683;
const MAX_PAGE_BYTES: usize = 65_536;

type Checksum = [u32; 2];
/// Identifies one generation of the log. Frames of earlier ones stay in the file.
type Salt = [u32; 2];
type WordDecoder = fn([u8; 4]) -> u32;

/// What the WAL index (`ondeck.db-shm`) says. SQLite updates it after each commit has reached the
/// disk, so it may lag after a power failure, but is never ahead.
struct WalIndex {
    salt: Salt,
    committed_frame_count: u32,
    checkpointed_frame_count: u32,
}

/// The result of reading a whole log.
#[derive(Default)]
struct WalScan {
    salt: Salt,
    /// The number of frames up to the last commit that SQLite accepts.
    recovered_frame_count: u32,
    /// Whether a commit frame follows those.
    has_dropped_commit: bool,
    /// Whether another transaction began after such a commit, which must then have been complete.
    has_frame_after_dropped_commit: bool,
}

/// Fails if SQLite would drop committed transactions from the WAL in `data_directory`.
///
/// No connection may be writing. Closing the index file also drops this process's locks on it.
pub(super) fn check_wal(data_directory: &Path) -> Result<()> {
    let wal_path = data_directory.join(WAL_FILE_NAME);
    let index = read_index(&data_directory.join(WAL_INDEX_FILE_NAME));
    let damage = match File::open(&wal_path) {
        Ok(file) => find_wal_damage(file, index.as_ref()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(index
            .filter(|index| index.checkpointed_frame_count < index.committed_frame_count)
            .map(|_| format!("it is missing, although {WAL_INDEX_FILE_NAME} lists its commits"))),
        Err(error) => Err(error),
    };
    match damage.map_err(|error| Error::from_io_error(&wal_path, error))? {
        None => Ok(()),
        Some(reason) => Err(Error::from_failed_check(reason).with_subject(format_args!(
            "{WAL_FILE_NAME}, which holds the latest commands"
        ))),
    }
}

fn find_wal_damage(file: File, index: Option<&WalIndex>) -> io::Result<Option<String>> {
    // SQLite syncs the header before it writes a frame, so only a file without frames may lack one.
    if file.metadata()?.len() <= WAL_HEADER_BYTES as u64 {
        return Ok(None);
    }
    let Some(scan) = scan_wal(BufReader::new(file))? else {
        return Ok(Some("its header is invalid".to_owned()));
    };
    let is_commit_lost = match index {
        Some(index) => {
            scan.has_frame_after_dropped_commit
                || (index.salt == scan.salt
                    && index.committed_frame_count > scan.recovered_frame_count)
        }
        // A crash leaves the index in place, so this is a copy, whose last commit is not torn.
        None => scan.has_dropped_commit,
    };
    let frame_count = scan.recovered_frame_count;
    Ok(is_commit_lost.then(|| format!("it cannot be read beyond frame {frame_count}")))
}

/// Returns `None` if the header is invalid.
fn scan_wal(mut reader: impl Read) -> io::Result<Option<WalScan>> {
    let mut header = [0; WAL_HEADER_BYTES];
    reader.read_exact(&mut header)?;
    let [magic, _, page_size, _, salt @ .., sum_0, sum_1] =
        decode_words::<8>(&header, u32::from_be_bytes);
    let decode_word: WordDecoder = match magic {
        LITTLE_ENDIAN_MAGIC => u32::from_le_bytes,
        BIG_ENDIAN_MAGIC => u32::from_be_bytes,
        _ => return Ok(None),
    };
    let mut previous_checksum = [sum_0, sum_1];
    let page_size = page_size as usize;
    if update_checksum([0, 0], &header[..24], decode_word) != previous_checksum
        || page_size > MAX_PAGE_BYTES
    {
        return Ok(None);
    }

    let mut scan = WalScan {
        salt,
        ..WalScan::default()
    };
    let mut is_prefix_valid = true;
    let mut is_after_dropped_commit = false;
    let mut frame = vec![0; FRAME_HEADER_BYTES + page_size];
    for frame_number in 1..=u32::MAX {
        match reader.read_exact(&mut frame) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => break,
            result => result?,
        }
        let [_, database_size, frame_salt @ .., sum_0, sum_1] =
            decode_words::<6>(&frame, u32::from_be_bytes);
        let checksum = update_checksum(previous_checksum, &frame[..8], decode_word);
        let checksum = update_checksum(checksum, &frame[FRAME_HEADER_BYTES..], decode_word);
        // Continuing from the saved checksum verifies each frame apart from those before it.
        previous_checksum = [sum_0, sum_1];
        let is_valid = frame_salt == salt && checksum == previous_checksum;
        let is_current = frame_salt == salt || (is_prefix_valid && checksum == previous_checksum);
        let is_commit = is_current && database_size != 0;

        is_prefix_valid &= is_valid;
        if is_prefix_valid && is_commit {
            scan.recovered_frame_count = frame_number;
        }
        scan.has_frame_after_dropped_commit |= is_after_dropped_commit && is_valid;
        is_after_dropped_commit = is_commit && !is_prefix_valid;
        scan.has_dropped_commit |= is_after_dropped_commit;
    }
    Ok(Some(scan))
}

/// Returns `None` if the file is missing or invalid.
fn read_index(path: &Path) -> Option<WalIndex> {
    let mut bytes = [0; INDEX_PREFIX_BYTES];
    File::open(path).ok()?.read_exact(&mut bytes).ok()?;
    let [version, _, _, _, committed_frame_count, .., sum_0, sum_1] =
        decode_words::<12>(&bytes, u32::from_ne_bytes);
    let checksum = update_checksum([0, 0], &bytes[..40], u32::from_ne_bytes);
    let [checkpointed_frame_count] =
        decode_words(&bytes[2 * INDEX_HEADER_BYTES..], u32::from_ne_bytes);
    (version != 0 && checksum == [sum_0, sum_1]).then(|| WalIndex {
        salt: decode_words(&bytes[32..], u32::from_be_bytes),
        committed_frame_count,
        checkpointed_frame_count,
    })
}

/// Decodes the first `COUNT` 32-bit words of `bytes`.
fn decode_words<const COUNT: usize>(bytes: &[u8], decode_word: WordDecoder) -> [u32; COUNT] {
    let (words, _) = bytes.as_chunks();
    std::array::from_fn(|index| words.get(index).copied().map_or(0, decode_word))
}

/// Continues SQLite's WAL checksum over `bytes`.
fn update_checksum(checksum: Checksum, bytes: &[u8], decode_word: WordDecoder) -> Checksum {
    let [mut sum_0, mut sum_1] = checksum;
    let (words, _) = bytes.as_chunks();
    let (word_pairs, _) = words.as_chunks();
    for &[even_word, odd_word] in word_pairs {
        sum_0 = sum_0
            .wrapping_add(decode_word(even_word))
            .wrapping_add(sum_1);
        sum_1 = sum_1
            .wrapping_add(decode_word(odd_word))
            .wrapping_add(sum_0);
    }
    [sum_0, sum_1]
}
