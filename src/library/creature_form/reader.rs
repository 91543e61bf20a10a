//! Reads typed values from the fields of a form, and collects an error for each invalid field.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;

use super::fields::{FormFields, join_path};
use super::names;
use crate::creature::DamageType;
use crate::dice::{Amount, FormulaError};
use crate::encounter::{Refusal, validate_name};
use crate::language::parse_damage_types;
use crate::limits::MAX_NUMBER_MAGNITUDE;
use crate::rules::{Bonus, UNTYPED};
use crate::strings::{self, fold_case, parse_integer};

pub(super) const ANY_NUMBER: RangeInclusive<i32> = -MAX_NUMBER_MAGNITUDE..=MAX_NUMBER_MAGNITUDE;
pub(super) const NON_NEGATIVE: RangeInclusive<i32> = 0..=MAX_NUMBER_MAGNITUDE;
pub(super) const POSITIVE: RangeInclusive<i32> = 1..=MAX_NUMBER_MAGNITUDE;

/// The subject of the messages of the shared parsers.
pub(super) const SUBJECT: &str = "this";

/// The message for each invalid field, by name. The empty name stands for the whole creature.
pub type FieldErrors = IndexMap<String, String>;

/// Reads the fields of one row, or of the top level. An invalid field reads as empty.
pub(super) struct RowReader<'a> {
    pub fields: &'a FormFields,
    errors: &'a RefCell<FieldErrors>,
    path: String,
}

impl<'a> RowReader<'a> {
    pub fn new(fields: &'a FormFields, errors: &'a RefCell<FieldErrors>) -> Self {
        Self {
            fields,
            errors,
            path: String::new(),
        }
    }

    /// Records `message`, unless the field has an error already.
    pub fn add_error(&self, segment: &str, message: impl ToString) {
        let mut errors = self.errors.borrow_mut();
        let entry = errors.entry(join_path(&self.path, segment));
        entry.or_insert_with(|| message.to_string());
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.borrow().is_empty()
    }

    pub fn get_raw_value(&self, segment: &str) -> &'a str {
        self.fields.get_value(&join_path(&self.path, segment))
    }

    pub fn is_filled(&self, segment: &str) -> bool {
        !self.get_raw_value(segment).trim().is_empty()
    }

    /// Records an error if the field is empty.
    pub fn require_value(&self, segment: &str) {
        if !self.is_filled(segment) {
            self.add_error(segment, "this cannot be empty");
        }
    }

    /// Parses the trimmed text of a field that is not empty.
    pub fn read_with<T, E: ToString>(
        &self,
        segment: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<T> {
        let text = self.get_raw_value(segment).trim();
        if text.is_empty() {
            return None;
        }
        parse(text)
            .map_err(|error| self.add_error(segment, error))
            .ok()
    }

    /// Reads text that can have several lines. A pasted tab becomes a space.
    pub fn read_text(&self, segment: &str) -> String {
        let text = self.read_with(segment, |text| {
            let text = text.replace('\t', " ");
            if text.contains(|character| character != '\n' && strings::is_control(character)) {
                return Err("text cannot hold control characters");
            }
            Ok(text)
        });
        text.unwrap_or_default()
    }

    /// The result is in NFC, as it would be in a command.
    pub fn read_name(&self, segment: &str) -> Option<String> {
        self.read_with(segment, |text| {
            validate_name(SUBJECT, text).map(|name| name.nfc().collect())
        })
    }

    pub fn read_number(&self, segment: &str, range: RangeInclusive<i32>) -> Option<i32> {
        self.read_with(segment, |text| parse_number(text, &range))
    }

    /// Reads a number of at least `min_constant`, or dice.
    pub fn read_amount(&self, segment: &str, min_constant: i32) -> Option<Amount> {
        self.read_with(segment, |text| parse_amount(text, min_constant))
    }

    pub fn read_damage_types(&self, segment: &str) -> Vec<DamageType> {
        self.read_list(segment, |text| parse_damage_types(SUBJECT, text))
    }

    pub fn read_list<T>(
        &self,
        segment: &str,
        parse: impl FnOnce(&str) -> Result<Vec<T>, Refusal>,
    ) -> Vec<T> {
        self.read_with(segment, parse).unwrap_or_default()
    }

    /// Reads the rows of a list. Those that are blank or invalid are left out.
    pub fn read_rows<T>(&self, segment: &str, read_row: impl FnMut(&Self) -> Option<T>) -> Vec<T> {
        let mut rows = Vec::new();
        for path in self.fields.list_rows(&join_path(&self.path, segment)) {
            if !self.fields.is_blank(&path) {
                rows.push(Self { path, ..*self });
            }
        }
        rows.iter().filter_map(read_row).collect()
    }

    pub fn read_bonus(&self) -> Option<Bonus> {
        self.require_value(names::VALUE);
        let bonus_type = self.read_name(names::BONUS_TYPE);
        Some(Bonus {
            value: self.read_number(names::VALUE, ANY_NUMBER)?,
            bonus_type: bonus_type
                .map(|name| fold_case(&name))
                .filter(|name| name != UNTYPED),
        })
    }
}

pub(super) fn parse_number(text: &str, range: &RangeInclusive<i32>) -> Result<i32, String> {
    let (min, max) = (*range.start(), *range.end());
    match parse_integer(text) {
        Some(number) if range.contains(&number) => Ok(number),
        Some(number) if max == MAX_NUMBER_MAGNITUDE => {
            Err(format!("this is {min} or more, not {number}"))
        }
        Some(number) => Err(format!("this is {min} to {max}, not {number}")),
        None => Err(format!(
            "this takes a whole number up to {max}, not `{}`",
            text.trim()
        )),
    }
}

pub(super) fn parse_amount(text: &str, min_constant: i32) -> Result<Amount, String> {
    if parse_integer(text).is_some() {
        return parse_number(text, &(min_constant..=MAX_NUMBER_MAGNITUDE)).map(Amount::from);
    }
    let amount: Amount = text.parse().map_err(|error| match error {
        FormulaError::Syntax(_) => {
            format!("this takes a number or dice such as 2d6+3, not `{text}`")
        }
        error => error.to_string(),
    })?;
    match amount.get_constant() {
        Some(number) if number < min_constant => {
            Err(format!("this is {min_constant} or more, not {number}"))
        }
        _ => Ok(amount),
    }
}
