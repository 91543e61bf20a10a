//! Reading users' files, and converting their bytes to text.

use std::fmt;
use std::io::{self, Read};
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use crate::strings;

/// Makes the detector prefer Windows-1252. Stat blocks are mostly English, so an accent or two is
/// all the evidence that it has.
const WESTERN_DOMAIN: &[u8] = b"uk";

/// The WHATWG label and the description of each encoding that a form offers.
const COMMON_ENCODINGS: [(&str, &str); 13] = [
    ("utf-8", "Unicode"),
    ("utf-16le", "Unicode, 16 bits"),
    ("windows-1252", "Western European"),
    ("macintosh", "Western European, Mac"),
    ("windows-1250", "Central European"),
    ("windows-1257", "Baltic"),
    ("windows-1251", "Cyrillic"),
    ("windows-1253", "Greek"),
    ("windows-1254", "Turkish"),
    ("shift_jis", "Japanese"),
    ("euc-kr", "Korean"),
    ("gbk", "Chinese, simplified"),
    ("big5", "Chinese, traditional"),
];

/// A character encoding. It is parsed from any WHATWG label, and formatted as its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TextEncoding(&'static Encoding);

/// An encoding, with the description that a form shows.
#[derive(Debug, Clone, Copy)]
pub struct EncodingChoice {
    pub encoding: TextEncoding,
    pub label: &'static str,
}

/// The text is not the label of a [`TextEncoding`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not an encoding such as utf-8, utf-16 or windows-1252")]
pub struct UnknownEncodingError(String);

/// Text, and the encoding that it was decoded from.
#[derive(Debug)]
pub struct DecodedText {
    pub text: String,
    pub encoding: TextEncoding,
    /// Whether `encoding` was detected from statistics, and so may be wrong.
    pub is_guessed: bool,
}

impl TextEncoding {
    /// Lists the encodings that spreadsheets and editors commonly save in.
    pub fn list_common() -> impl Iterator<Item = EncodingChoice> {
        COMMON_ENCODINGS.into_iter().filter_map(|(name, label)| {
            let encoding = name.parse().ok()?;
            Some(EncodingChoice { encoding, label })
        })
    }
}

impl FromStr for TextEncoding {
    type Err = UnknownEncodingError;

    fn from_str(label: &str) -> Result<Self, UnknownEncodingError> {
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        encoding
            .map(Self)
            .ok_or_else(|| UnknownEncodingError(strip_control_characters(label)))
    }
}

impl fmt::Display for TextEncoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.name())
    }
}

impl TryFrom<String> for TextEncoding {
    type Error = UnknownEncodingError;

    fn try_from(label: String) -> Result<Self, UnknownEncodingError> {
        label.parse()
    }
}

impl From<TextEncoding> for String {
    fn from(encoding: TextEncoding) -> Self {
        encoding.to_string()
    }
}

/// Reads all of `source`, and fails if it is longer than `max_bytes`.
pub fn read_bounded(source: impl Read, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes {
        let message = format!("it is larger than {} MB", max_bytes >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// Decodes `bytes` in their detected encoding, and converts every line ending to `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    decode_with_encoding(bytes, None).text
}

/// Like [`decode_text`], but uses `encoding` if there is one. A byte order mark overrides it.
pub fn decode_with_encoding(bytes: &[u8], encoding: Option<TextEncoding>) -> DecodedText {
    let known_encoding = match encoding {
        Some(TextEncoding(encoding)) => Some(encoding),
        None if str::from_utf8(bytes).is_ok() => Some(encoding_rs::UTF_8),
        None => Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
    };
    let encoding = known_encoding.unwrap_or_else(|| guess_encoding(bytes));
    let (text, used_encoding, _) = encoding.decode(bytes);
    DecodedText {
        text: text.replace("\r\n", "\n").replace('\r', "\n"),
        encoding: TextEncoding(used_encoding),
        is_guessed: known_encoding.is_none(),
    }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

/// Replaces each control character except `\n` with a space, so that `text` is safe to print.
pub fn strip_control_characters(text: &str) -> String {
    text.replace(
        |character| character != '\n' && strings::is_control(character),
        " ",
    )
}
