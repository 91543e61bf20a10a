//! One contribution to a modifier.

use serde::Serialize;

/// The `bonus_type` of a bonus that has no type. Untyped bonuses always stack.
pub const UNTYPED: &str = "untyped";

/// The `bonus_type` of the value that bonuses are added to.
pub(super) const BASE_TYPE: &str = "base";

/// One line of a [`ModifierBreakdown`](crate::rules::ModifierBreakdown).
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ModifierTerm {
    /// The name of the catalogue entry, stat or other source of the term.
    pub source: String,
    /// The amount that the term adds if it counts. `None` if it is not numeric or not yet known.
    pub value: Option<i32>,
    #[serde(rename = "type")]
    pub bonus_type: String,
    /// Whether the term applies.
    #[serde(rename = "counted")]
    pub is_counted: bool,
    /// The reason why the term does not count, or the description of a non-numeric effect.
    pub note: Option<String>,
    /// The circumstance of the term's switch, if it has one.
    #[serde(rename = "when")]
    pub circumstance: Option<String>,
}

impl ModifierTerm {
    pub(super) fn new(source: impl Into<String>, value: i32, bonus_type: &str) -> Self {
        Self {
            source: source.into(),
            value: Some(value),
            bonus_type: bonus_type.into(),
            is_counted: true,
            note: None,
            circumstance: None,
        }
    }

    /// Returns the amount that the term adds to the total: 0 if it does not count.
    pub fn get_contribution(&self) -> i32 {
        match self.value {
            Some(value) if self.is_counted => value,
            _ => 0,
        }
    }

    /// Formats the bonus type, the circumstance and the note as one line.
    pub fn format_remarks(&self) -> String {
        let mut remarks: Vec<&str> = Vec::new();
        if self.value.is_some() && self.bonus_type != UNTYPED && self.bonus_type != BASE_TYPE {
            remarks.push(&self.bonus_type);
        }
        if let Some(circumstance) = &self.circumstance {
            remarks.push(circumstance);
        }
        if let Some(note) = &self.note {
            remarks.push(note);
        }
        remarks.join("; ")
    }

    /// Stops the term from counting. A term that is already excluded keeps its first reason.
    pub(super) fn mark_excluded(&mut self, reason: impl Into<String>) {
        if self.is_counted {
            self.is_counted = false;
            self.note = Some(reason.into());
        }
    }
}
