//! A labelled `<select>`.

use std::fmt::Display;

use maud::{Markup, Render, html};

/// Builds a labelled `<select>`. By default, the option with an empty value is selected.
pub struct Select<'a> {
    label: &'a str,
    name: String,
    selected_value: String,
    options: Vec<SelectOption>,
}

struct SelectOption {
    value: String,
    label: String,
}

impl<'a> Select<'a> {
    pub fn new(label: &'a str, name: impl Display) -> Self {
        Self {
            label,
            name: name.to_string(),
            selected_value: String::new(),
            options: Vec::new(),
        }
    }

    pub fn get_name(&self) -> &str {
        &self.name
    }

    pub fn is_empty(&self) -> bool {
        self.options.is_empty()
    }

    pub fn add_option(&mut self, value: impl Display, label: impl Display) {
        self.options.push(SelectOption {
            value: value.to_string(),
            label: label.to_string(),
        });
    }

    pub fn with_option(mut self, value: impl Display, label: impl Display) -> Self {
        self.add_option(value, label);
        self
    }

    /// Adds an option for the selected value if there is none, so that the form does not lose it.
    pub fn with_selected_option(self) -> Self {
        let value = self.selected_value.clone();
        if self.options.iter().any(|option| option.value == value) {
            return self;
        }
        self.with_option(&value, &value)
    }

    pub fn with_selected(mut self, value: impl Display) -> Self {
        self.selected_value = value.to_string();
        self
    }
}

impl Render for Select<'_> {
    fn render(&self) -> Markup {
        html! {
            label.field {
                span { (self.label) }
                select name=(self.name) {
                    @for option in &self.options {
                        option value=(option.value) selected[option.value == self.selected_value] {
                            (option.label)
                        }
                    }
                }
            }
        }
    }
}
