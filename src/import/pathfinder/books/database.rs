//! Loads what one book's database holds about creatures.

use rusqlite::{Connection, MAIN_DB, Row};
use rustc_hash::FxHashMap;

/// The cells of a row that are not null, by column name. They hold HTML.
pub(super) type Cells = FxHashMap<String, String>;

/// A node of a book's tree of sections.
pub(super) struct BookSection {
    pub id: i64,
    pub parent_id: Option<i64>,
    /// The sections inside this one are those that follow it with a lower `right_bound`.
    right_bound: i64,
    /// Such as "creature", "ability" or "affliction".
    pub kind: String,
    pub subtype: String,
    pub name: String,
    /// The title of the book.
    pub source: String,
    pub description: String,
    pub body: String,
}

/// The tables of a book. Each map has the rows of one table by the id of their section.
pub(super) struct Book {
    /// In print order.
    pub sections: Vec<BookSection>,
    pub creatures: FxHashMap<i64, Vec<Cells>>,
    pub spell_lists: FxHashMap<i64, Vec<Cells>>,
    pub ability_types: FxHashMap<i64, Vec<Cells>>,
    pub afflictions: FxHashMap<i64, Vec<Cells>>,
}

impl Book {
    pub fn from_bytes(bytes: &[u8]) -> rusqlite::Result<Self> {
        let mut connection = Connection::open_in_memory()?;
        let is_read_only = true;
        connection.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), is_read_only)?;
        validate_schema_text(&connection)?;
        Ok(Self {
            sections: load_sections(&connection)?,
            creatures: load_table(&connection, "creature_details")?,
            spell_lists: load_table(&connection, "creature_spells")?,
            ability_types: load_table(&connection, "ability_types")?,
            afflictions: load_table(&connection, "affliction_details")?,
        })
    }
}

/// Returns the cell `column`; empty if it is null.
pub(super) fn get_cell<'a>(cells: &'a Cells, column: &str) -> &'a str {
    cells.get(column).map_or("", String::as_str)
}

/// A section and all that are inside it.
#[derive(Clone, Copy)]
pub(super) struct Subtree<'a> {
    pub root: &'a BookSection,
    pub descendants: &'a [BookSection],
}

impl<'a> Subtree<'a> {
    /// Returns the subtree of the first of `sections`, which are in print order.
    pub fn from_first(sections: &'a [BookSection]) -> Option<Self> {
        let (root, rest) = sections.split_first()?;
        let count = rest
            .iter()
            .take_while(|section| section.right_bound < root.right_bound)
            .count();
        let descendants = &rest[..count];
        Some(Self { root, descendants })
    }

    pub fn list_children(self) -> Vec<Self> {
        let mut children = Vec::new();
        let mut rest = self.descendants;
        while let Some(child) = Self::from_first(rest) {
            rest = &rest[1 + child.descendants.len()..];
            children.push(child);
        }
        children
    }
}

/// Fails if the schema is not UTF-8, because rusqlite panics on such a column name.
fn validate_schema_text(connection: &Connection) -> rusqlite::Result<()> {
    let mut statement = connection.prepare("SELECT sql FROM sqlite_schema")?;
    let mut definitions = statement.query_map([], |row| row.get::<_, Option<String>>(0))?;
    definitions.try_for_each(|definition| definition.map(drop))
}

fn load_sections(connection: &Connection) -> rusqlite::Result<Vec<BookSection>> {
    let mut statement = connection.prepare(
        "SELECT section_id, parent_id, rgt, type, subtype, name, source, description, body
         FROM sections ORDER BY lft",
    )?;
    let get_text = |row: &Row<'_>, index| {
        let text: Option<String> = row.get(index)?;
        rusqlite::Result::<_>::Ok(text.unwrap_or_default())
    };
    let sections = statement.query_map([], |row| {
        Ok(BookSection {
            id: row.get(0)?,
            parent_id: row.get(1)?,
            right_bound: row.get(2)?,
            kind: get_text(row, 3)?,
            subtype: get_text(row, 4)?,
            name: get_text(row, 5)?,
            source: get_text(row, 6)?,
            description: get_text(row, 7)?,
            body: get_text(row, 8)?,
        })
    })?;
    sections.collect()
}

fn load_table(
    connection: &Connection,
    table_name: &str,
) -> rusqlite::Result<FxHashMap<i64, Vec<Cells>>> {
    let mut statement =
        connection.prepare(&format!("SELECT * FROM {table_name} ORDER BY rowid"))?;
    let columns: Vec<String> = statement.column_names().map(Into::into).collect();
    let id_index = statement.column_index("section_id")?;
    let mut rows_by_section: FxHashMap<i64, Vec<Cells>> = FxHashMap::default();
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let mut cells = Cells::default();
        for (index, column) in columns.iter().enumerate() {
            if let Ok(text) = row.get_ref(index)?.as_str() {
                cells.insert(column.clone(), text.into());
            }
        }
        rows_by_section
            .entry(row.get(id_index)?)
            .or_default()
            .push(cells);
    }
    Ok(rows_by_section)
}
