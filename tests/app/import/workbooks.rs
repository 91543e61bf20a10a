//! `.xlsx` files.

use ondeck::import::Error;
use ondeck::limits::MAX_WORKBOOK_SHEETS;

use crate::support::import::{
    TABLE_CSV, TABLE_EXPECTED, assert_warnings, format_creatures, import_file,
};
use crate::support::workbook::{build_workbook, format_sheet_rows};

/// Overwrites the uncompressed size that the zip `archive` declares for its first file.
fn set_declared_size(archive: &mut [u8], size: u32) {
    const CENTRAL_HEADER_SIGNATURE: &[u8] = b"PK\x01\x02";
    const UNCOMPRESSED_SIZE_OFFSET: usize = 24;

    let header_offset = archive
        .windows(CENTRAL_HEADER_SIGNATURE.len())
        .position(|bytes| bytes == CENTRAL_HEADER_SIGNATURE)
        .unwrap();
    let size_field = &mut archive[header_offset + UNCOMPRESSED_SIZE_OFFSET..][..size_of::<u32>()];
    size_field.copy_from_slice(&size.to_le_bytes());
}

#[test]
fn each_sheet_is_imported_or_reported() {
    let notes_sheet = format_sheet_rows("Bring snacks");
    let creature_sheet = format_sheet_rows(&format!("The marsh\n\n{TABLE_CSV}"));
    let result = import_file(build_workbook(&[&notes_sheet, "", &creature_sheet], None)).unwrap();
    assert_eq!(format_creatures(&result), TABLE_EXPECTED);
    assert_warnings(&result, &["sheet `Act 1` is left out"]);
}

#[test]
fn number_formatted_as_a_date_is_reported() {
    let sheet = format_sheet_rows("Name,HP\nOgre,46000").replace("<c><v>", r#"<c s="0"><v>"#);
    let date_style = r#"<styleSheet><cellXfs><xf numFmtId="14"/></cellXfs></styleSheet>"#;
    let result = import_file(build_workbook(&[&sheet], Some(date_style))).unwrap();
    assert_warnings(&result, &["row 2 (Ogre) is left out: HP `(a date)`"]);
}

#[test]
fn small_workbook_with_many_styles_is_imported() {
    let style = r#"<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" applyFont="1"
        applyAlignment="1"><alignment horizontal="center" vertical="center" wrapText="1"/></xf>"#;
    let styles = format!(
        "<styleSheet><cellXfs>{}</cellXfs></styleSheet>",
        style.repeat(5_000)
    );
    let sheet = format_sheet_rows(TABLE_CSV);
    let result = import_file(build_workbook(&[&sheet], Some(&styles))).unwrap();
    assert_eq!(format_creatures(&result), TABLE_EXPECTED);
}

#[test]
fn workbook_above_a_resource_limit_is_rejected() {
    let sheet = format_sheet_rows(TABLE_CSV);

    let sparse_sheet = format!(r#"{sheet}<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#);
    let error = import_file(build_workbook(&[&sparse_sheet], None)).unwrap_err();
    assert!(
        matches!(
            error,
            Error::CellRangeTooLarge {
                row: 1_048_576,
                column: 16_384
            }
        ),
        "{error:?}"
    );

    let number_format = format!(r#"<numFmt formatCode="{}"/>"#, "0".repeat(100_000));
    let styles = number_format + &"<xf/>".repeat(1_000);
    let error = import_file(build_workbook(&[&sheet], Some(&styles))).unwrap_err();
    assert!(matches!(error, Error::UncompressedTooLarge), "{error:?}");

    let error = import_file(build_workbook(&[""; MAX_WORKBOOK_SHEETS + 1], None)).unwrap_err();
    assert!(matches!(error, Error::TooManySheets), "{error:?}");

    let mut workbook = build_workbook(&[&sheet], None);
    set_declared_size(&mut workbook, 1 << 30);
    let error = import_file(workbook).unwrap_err();
    assert!(matches!(error, Error::UncompressedTooLarge), "{error:?}");
}
