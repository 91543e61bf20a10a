//! The checksum of a JSON value, which does not depend on how the value is formatted.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::de::Error as _;
use serde_json::Value;
use serde_json::value::RawValue;

/// A larger value is split, because a parsed [`Value`] takes many times the size of its text.
const MAX_PARSED_BYTES: usize = 256 << 10;
/// Splitting reads a value once for each level. No valid export is nested this deeply.
const MAX_SPLIT_DEPTH: usize = 16;

pub(super) type RawObject<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Default)]
struct ChecksumWriter(crc32fast::Hasher);

impl Write for ChecksumWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns the CRC-32 of `json` in UTF-8, with sorted keys, no whitespace and minimal escapes.
pub(super) fn compute_json_checksum(json: &RawValue) -> serde_json::Result<u32> {
    // The hasher is slow on the few bytes at a time that the serializer writes.
    let mut writer = io::BufWriter::new(ChecksumWriter::default());
    write_canonical_json(&mut writer, json, 0).map_err(serde_json::Error::io)?;
    writer.flush().map_err(serde_json::Error::io)?;
    Ok(writer.get_ref().0.clone().finalize())
}

fn write_canonical_json(writer: &mut impl Write, json: &RawValue, depth: usize) -> io::Result<()> {
    let text = json.get();
    if text.len() <= MAX_PARSED_BYTES || !text.starts_with(['[', '{']) {
        let mut value: Value = serde_json::from_str(text)?;
        value.sort_all_objects();
        return Ok(serde_json::to_writer(writer, &value)?);
    }
    if depth == MAX_SPLIT_DEPTH {
        return Err(serde_json::Error::custom("it is nested too deeply").into());
    }
    let mut separator = "";
    if text.starts_with('[') {
        writer.write_all(b"[")?;
        for element in serde_json::from_str::<Vec<&RawValue>>(text)? {
            writer.write_all(separator.as_bytes())?;
            write_canonical_json(writer, element, depth + 1)?;
            separator = ",";
        }
        return writer.write_all(b"]");
    }
    writer.write_all(b"{")?;
    for (key, member) in serde_json::from_str::<RawObject<'_>>(text)? {
        write!(writer, "{separator}{}:", Value::String(key))?;
        write_canonical_json(writer, member, depth + 1)?;
        separator = ",";
    }
    writer.write_all(b"}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checksum_is_that_of_the_canonical_text_at_any_size() {
        let expected = crc32fast::hash(r#"{"a":[1,{"x":null,"y":"é"}],"b":true}"#.as_bytes());
        for padding_size in [0, MAX_PARSED_BYTES] {
            let padding = " ".repeat(padding_size);
            let text = format!(r#"{{"b": true, "a": [1, {{"y": "\u00e9",{padding}"x": null}}]}}"#);
            let json = RawValue::from_string(text).unwrap();
            assert_eq!(compute_json_checksum(&json).unwrap(), expected);
        }
    }
}
