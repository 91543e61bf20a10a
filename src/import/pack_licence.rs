//! Reading the licence that comes with a bestiary pack.

use rusqlite::{Connection, MAIN_DB};

use super::markup::convert_html_to_text;
use super::pack::PackFile;

/// The book of the Pathfinder pack that holds the Open Game License and its copyright notices.
const LICENCE_FILE_NAME: &str = "book-ogl.db";

/// Returns the licence among `files` as plain text, or `None` if they have none that is readable.
pub fn read_pack_licence(files: &[PackFile]) -> Option<String> {
    let file = files.iter().find(|file| file.name == LICENCE_FILE_NAME)?;
    let sections = read_sections(&file.bytes).ok()?;
    Some(sections.join("\n\n"))
}

fn read_sections(bytes: &[u8]) -> rusqlite::Result<Vec<String>> {
    let mut connection = Connection::open_in_memory()?;
    let is_read_only = true;
    connection.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), is_read_only)?;
    let sql = "SELECT coalesce(name, ''), body FROM sections WHERE body NOT NULL ORDER BY lft";
    let mut statement = connection.prepare(sql)?;
    let sections = statement.query_map([], |row| {
        let name = convert_html_to_text(&row.get::<_, String>(0)?);
        let body = convert_html_to_text(&row.get::<_, String>(1)?);
        // The body of a copyright notice continues the sentence that its name begins.
        let separator = if body.starts_with([',', '.', '©']) {
            ""
        } else {
            "\n"
        };
        Ok(format!("{name}{separator}{body}"))
    })?;
    sections.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sections_are_joined_in_book_order_as_plain_text() {
        let mut connection = Connection::open_in_memory().unwrap();
        let sql = "CREATE TABLE sections (lft, name, body);
                   INSERT INTO sections VALUES
                       (3, 'Bog Tales', '<p>, &copy; 2001</p>'),
                       (1, 'Heading', NULL),
                       (2, 'Terms', '<p>Share it.</p>')";
        connection.execute_batch(sql).unwrap();
        let file = PackFile {
            name: LICENCE_FILE_NAME.into(),
            bytes: connection.serialize(MAIN_DB).unwrap().to_vec(),
        };
        let expected = "Terms\nShare it.\n\nBog Tales, © 2001";
        assert_eq!(read_pack_licence(&[file]).as_deref(), Some(expected));
        assert_eq!(read_pack_licence(&[]), None);
    }
}
