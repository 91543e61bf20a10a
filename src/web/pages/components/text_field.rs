//! A text field that may be left empty, and that is often one part of a `data-argument`.

use std::fmt::Display;

use maud::{Markup, Render, html};

/// Builds a labelled text field.
#[must_use]
pub struct TextField<'a> {
    label: &'a str,
    name: String,
    value: Option<&'a str>,
    example: Option<&'a str>,
    missing_message: Option<&'a str>,
    suggestions_id: Option<&'a str>,
    is_list: bool,
    shape: FieldShape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FieldShape {
    Text,
    Formula,
    Number,
}

impl<'a> TextField<'a> {
    pub fn new(label: &'a str, name: impl Display) -> Self {
        Self {
            label,
            name: name.to_string(),
            value: None,
            example: None,
            missing_message: None,
            suggestions_id: None,
            is_list: false,
            shape: FieldShape::Text,
        }
    }

    /// Creates a short field that gets the full keyboard, because a numeric keypad lacks `d`.
    pub fn for_formula(label: &'a str, name: impl Display) -> Self {
        Self {
            shape: FieldShape::Formula,
            ..Self::new(label, name)
        }
    }

    /// Creates a short field that gets a numeric keypad.
    pub fn for_number(label: &'a str, name: impl Display) -> Self {
        Self {
            shape: FieldShape::Number,
            ..Self::new(label, name)
        }
    }

    pub fn with_value(self, value: Option<&'a str>) -> Self {
        Self { value, ..self }
    }

    pub fn with_example(mut self, example: &'a str) -> Self {
        self.example = Some(example);
        self
    }

    /// Sets the error for when the field is empty although its argument is sent.
    pub fn with_missing_message(mut self, message: &'a str) -> Self {
        self.missing_message = Some(message);
        self
    }

    /// Suggests the options of the `<datalist>` that has `element_id`.
    pub fn with_suggestions(mut self, element_id: &'a str) -> Self {
        self.suggestions_id = Some(element_id);
        self
    }

    /// Sends each of the field's comma-separated values under the field's name.
    pub fn into_list(mut self) -> Self {
        self.is_list = true;
        self
    }
}

impl Render for TextField<'_> {
    fn render(&self) -> Markup {
        let class = match self.shape {
            FieldShape::Text => "field field-wide",
            FieldShape::Formula => "field field-formula",
            FieldShape::Number => "field field-narrow",
        };
        html! {
            label class=(class) {
                span { (self.label) }
                input
                    name=(self.name)
                    value=[self.value]
                    placeholder=[self.example]
                    list=[self.suggestions_id]
                    data-missing=[self.missing_message]
                    data-list[self.is_list]
                    inputmode=[(self.shape == FieldShape::Number).then_some("numeric")]
                    autocapitalize=[(self.shape == FieldShape::Formula).then_some("off")]
                    autocomplete="off";
            }
        }
    }
}
