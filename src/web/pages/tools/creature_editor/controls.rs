//! The editor's fields, each with its error, and its lists of rows.

use maud::{Markup, html};

use crate::library::creature_form::{FieldErrors, FormFields, RowEdit, join_path};

/// How much room a text field takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Width {
    Number,
    Formula,
    Wide,
}

/// A one-line text field.
pub struct Input<'a> {
    label: &'a str,
    segment: &'a str,
    width: Width,
    example: Option<&'a str>,
    suggestions_id: Option<&'a str>,
}

impl<'a> Input<'a> {
    pub fn new(label: &'a str, segment: &'a str, width: Width) -> Self {
        Self {
            label,
            segment,
            width,
            example: None,
            suggestions_id: None,
        }
    }

    pub fn with_example(mut self, example: &'a str) -> Self {
        self.example = Some(example);
        self
    }

    /// Suggests the options of the `<datalist>` that has `element_id`.
    pub fn with_suggestions(mut self, element_id: &'a str) -> Self {
        self.suggestions_id = Some(element_id);
        self
    }
}

/// One option of a `<select>`.
pub struct Choice {
    value: String,
    label: String,
}

impl Choice {
    pub fn new(value: impl ToString, label: impl ToString) -> Self {
        Self {
            value: value.to_string(),
            label: label.to_string(),
        }
    }
}

/// A list of rows that can be added, removed and moved.
pub struct RowList<'a> {
    pub segment: &'a str,
    /// What one row is, such as "attack".
    pub noun: &'a str,
    pub add_label: &'a str,
}

/// Renders the fields of one row, or of the top level.
///
/// Every element has an id, by which the script keeps it with its field as rows move.
pub struct Controls<'a> {
    pub fields: &'a FormFields,
    pub errors: &'a FieldErrors,
    pub path: String,
}

impl Controls<'_> {
    pub fn get_value(&self, segment: &str) -> &str {
        self.fields.get_value(&join_path(&self.path, segment))
    }

    pub fn is_filled(&self, segment: &str) -> bool {
        !self.get_value(segment).is_empty()
    }

    pub fn render_input(&self, input: Input<'_>) -> Markup {
        let name = join_path(&self.path, input.segment);
        let class = match input.width {
            Width::Number => "field-narrow",
            Width::Formula => "field-formula",
            Width::Wide => "field-wide",
        };
        let control = html! {
            input
                name=(name)
                value=(self.fields.get_value(&name))
                placeholder=[input.example]
                list=[input.suggestions_id]
                aria-invalid=[self.errors.get(&name).map(|_| "true")]
                aria-describedby=[self.find_error_id(&name)]
                autocapitalize=[(input.width != Width::Wide).then_some("off")];
        };
        self.render_field(input.label, &name, class, control)
    }

    pub fn render_text_area(&self, label: &str, segment: &str) -> Markup {
        let name = join_path(&self.path, segment);
        let control = html! {
            textarea
                name=(name)
                rows="2"
                aria-label=(label)
                aria-invalid=[self.errors.get(&name).map(|_| "true")]
                aria-describedby=[self.find_error_id(&name)]
            {
                // The HTML parser drops a first line feed.
                "\n" (self.fields.get_value(&name))
            }
        };
        self.render_field(label, &name, "field-wide field-text", control)
    }

    pub fn render_select(&self, label: &str, segment: &str, choices: &[Choice]) -> Markup {
        let name = join_path(&self.path, segment);
        let selected_value = self.fields.get_value(&name);
        let control = html! {
            select
                name=(name)
                aria-invalid=[self.errors.get(&name).map(|_| "true")]
                aria-describedby=[self.find_error_id(&name)]
            {
                @for choice in choices {
                    option
                        id={ "option-" (name) "-" (choice.value) }
                        value=(choice.value)
                        selected[choice.value == selected_value]
                    {
                        (choice.label)
                    }
                }
            }
        };
        self.render_field(label, &name, "field-choice", control)
    }

    pub fn render_checkbox(&self, label: &str, segment: &str) -> Markup {
        let name = join_path(&self.path, segment);
        html! {
            label.checkbox-field id={ "field-" (name) } {
                input type="checkbox" name=(name) checked[self.is_filled(segment)];
                (label)
            }
        }
    }

    /// Renders the rows of `list`, each by `render_row`, and the button that adds one.
    pub fn render_rows(
        &self,
        list: &RowList<'_>,
        render_row: impl Fn(&Controls<'_>) -> Markup,
    ) -> Markup {
        let list_path = join_path(&self.path, list.segment);
        let row_paths = self.fields.list_rows(&list_path);
        let row_count = row_paths.len();
        html! {
            ol.editor-rows id={ "rows-" (list_path) } {
                @for (number, path) in (1..).zip(row_paths) {
                    @let row = Controls { path, ..*self };
                    @let row_name = format!("{} {number}", list.noun);
                    li id={ "row-" (row.path) } {
                        div.editor-row role="group" aria-label=(row_name) {
                            div.field-row { (render_row(&row)) }
                            (render_row_buttons(&row.path, &row_name, row_count))
                        }
                    }
                }
            }
            button.editor-add
                id={ "add-" (list_path) }
                type="button"
                data-edit=(RowEdit::Add)
                value=(list_path)
            {
                (list.add_label)
            }
        }
    }

    fn find_error_id(&self, name: &str) -> Option<String> {
        self.errors.get(name).map(|_| format!("error-{name}"))
    }

    fn render_field(&self, label: &str, name: &str, class: &str, control: Markup) -> Markup {
        html! {
            div id={ "field-" (name) } class=(class) {
                label.field {
                    span { (label) }
                    (control)
                }
                @if let Some(message) = self.errors.get(name) {
                    p.field-error id=[self.find_error_id(name)] { (message) }
                }
            }
        }
    }
}

fn render_row_buttons(row_path: &str, row_name: &str, row_count: usize) -> Markup {
    let render_button = |edit: RowEdit, label: String, symbol: &str| {
        html! {
            button.button-icon.button-quiet
                id={ (edit) "-" (row_path) }
                type="button"
                data-edit=(edit)
                value=(row_path)
                aria-label=(label)
                title=(label)
            {
                (symbol)
            }
        }
    };
    html! {
        div.editor-row-buttons {
            @if row_count > 1 {
                (render_button(RowEdit::Up, format!("Move {row_name} up"), "↑"))
                (render_button(RowEdit::Down, format!("Move {row_name} down"), "↓"))
            }
            (render_button(RowEdit::Remove, format!("Remove {row_name}"), "✕"))
        }
    }
}
