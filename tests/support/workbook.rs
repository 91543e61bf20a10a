//! Builds minimal `.xlsx` files.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const RELATIONSHIPS_NAMESPACE: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Builds a workbook whose sheets are named `Act 1`, `Act 2` and so on.
///
/// Each of `sheets` is the XML of one sheet's rows. `styles` is the content of `xl/styles.xml`.
pub fn build_workbook(sheets: &[&str], styles: Option<&str>) -> Vec<u8> {
    let mut sheet_relationships = String::new();
    let mut sheet_elements = String::new();
    for number in 1..=sheets.len() {
        let id = format!("s{number}");
        let target = format!("worksheets/{number}.xml");
        sheet_relationships += &format_relationship(&id, "worksheet", &target);
        sheet_elements +=
            &format!(r#"<sheet name="Act {number}" sheetId="{number}" r:id="{id}"/>"#);
    }
    let root_relationship = format_relationship("w", "officeDocument", "xl/workbook.xml");
    let sheet_list = format!("<sheets>{sheet_elements}</sheets>");

    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add_part = |path: &str, xml: &str| {
        archive
            .start_file(path, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    add_part(
        "_rels/.rels",
        &format!("<Relationships>{root_relationship}</Relationships>"),
    );
    add_part(
        "xl/_rels/workbook.xml.rels",
        &format!("<Relationships>{sheet_relationships}</Relationships>"),
    );
    add_part(
        "xl/workbook.xml",
        &format!(r#"<workbook xmlns:r="{RELATIONSHIPS_NAMESPACE}">{sheet_list}</workbook>"#),
    );
    for (number, rows) in (1..).zip(sheets) {
        add_part(
            &format!("xl/worksheets/{number}.xml"),
            &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
    }
    if let Some(styles) = styles {
        add_part("xl/styles.xml", styles);
    }
    archive.finish().unwrap().into_inner()
}

/// Converts unquoted CSV to the XML of a sheet's rows.
pub fn format_sheet_rows(csv: &str) -> String {
    let mut xml = String::new();
    for line in csv.lines() {
        let cells: String = line.split(',').map(format_cell).collect();
        xml += &format!("<row>{cells}</row>");
    }
    xml
}

fn format_cell(text: &str) -> String {
    match text.parse::<f64>() {
        Ok(number) => format!("<c><v>{number}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    }
}

fn format_relationship(id: &str, kind: &str, target: &str) -> String {
    format!(
        r#"<Relationship Id="{id}" Type="{RELATIONSHIPS_NAMESPACE}/{kind}" Target="{target}"/>"#
    )
}
