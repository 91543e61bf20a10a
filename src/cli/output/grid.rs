//! Styled text in aligned columns.

use std::fmt::{self, Display};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

const COLUMN_GAP: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Alignment {
    Left,
    Right,
}

pub struct Cell {
    text: String,
    style: Style,
    alignment: Alignment,
}

impl Cell {
    pub fn align_left(text: impl Into<String>, style: Style) -> Self {
        Self {
            text: text.into(),
            style,
            alignment: Alignment::Left,
        }
    }

    pub fn align_right(text: impl Into<String>, style: Style) -> Self {
        Self {
            text: text.into(),
            style,
            alignment: Alignment::Right,
        }
    }
}

/// Rows of cells, aligned by display width. Empty columns and trailing spaces are omitted.
#[derive(Default)]
pub struct Grid {
    rows: Vec<GridRow>,
}

struct GridRow {
    cells: Vec<Cell>,
    /// Complete lines that follow the row, and that belong to no column.
    continuation: String,
}

impl Grid {
    pub fn add_row(&mut self, cells: impl Into<Vec<Cell>>) {
        self.rows.push(GridRow {
            cells: cells.into(),
            continuation: String::new(),
        });
    }

    /// Appends `lines`, each of which ends with a line feed, below the last row.
    pub fn add_continuation(&mut self, lines: &str) {
        if let Some(row) = self.rows.last_mut() {
            row.continuation.push_str(lines);
        }
    }

    fn calculate_column_widths(&self) -> Vec<usize> {
        let column_count = self
            .rows
            .iter()
            .map(|row| row.cells.len())
            .max()
            .unwrap_or(0);
        let mut column_widths = vec![0; column_count];
        for row in &self.rows {
            for (column_width, cell) in column_widths.iter_mut().zip(&row.cells) {
                *column_width = cell.text.width().max(*column_width);
            }
        }
        column_widths
    }
}

impl Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column_widths = self.calculate_column_widths();
        for row in &self.rows {
            // Spaces are written only before text, so that no line ends with them.
            let mut pending_spaces = 0;
            for (cell, &column_width) in row.cells.iter().zip(&column_widths) {
                if column_width == 0 {
                    continue;
                }
                let Cell { text, style, .. } = cell;
                let padding = column_width - text.width();
                if cell.alignment == Alignment::Right {
                    pending_spaces += padding;
                }
                if !text.is_empty() {
                    write!(formatter, "{:pending_spaces$}{style}{text}{style:#}", "")?;
                    pending_spaces = 0;
                }
                if cell.alignment == Alignment::Left {
                    pending_spaces += padding;
                }
                pending_spaces += COLUMN_GAP;
            }
            write!(formatter, "\n{}", row.continuation)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aligns_by_display_width_and_omits_empty_columns() {
        let mut grid = Grid::default();
        for [count, name, note] in [["7", "竜", "up"], ["12", "Ana", ""], ["", "", "out"]] {
            grid.add_row([
                Cell::align_right(count, Style::new()),
                Cell::align_left("", Style::new()),
                Cell::align_left(name, Style::new()),
                Cell::align_left(note, Style::new()),
            ]);
        }
        assert_eq!(grid.to_string(), " 7  竜   up\n12  Ana\n         out\n");
    }
}
