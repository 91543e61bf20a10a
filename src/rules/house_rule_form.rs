//! The form for common house rules, and the ruleset file that it generates.

use serde::Deserialize;
use toml::{Table, Value};

use super::ruleset::Ruleset;

/// The field value that removes a mechanism from the base ruleset.
const REMOVE_KEYWORD: &str = "none";

/// Changes to a built-in ruleset. An empty field leaves its rule unchanged.
///
/// The field names are those of the HTML form.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct HouseRuleForm {
    /// The display name of the new ruleset.
    pub name: String,
    /// The count formula for PCs.
    pub pc: String,
    /// The count formula for NPCs.
    pub npc: String,
    /// A value of `order.first`.
    pub first: String,
    /// A value of `order.rolled`.
    pub rolled: String,
    /// A tie step. A roll-off becomes the last step, and any other step the first.
    pub ties: String,
    /// A value of `hold.unused`, or "none".
    pub hold: String,
    /// A value of `order.ready`, or "none".
    pub ready: String,
    /// A value of `opening.surprise`, or "none".
    pub surprise: String,
}

/// The differences between a ruleset file and the ruleset that it extends.
#[derive(Default)]
struct Overrides {
    tables: Table,
    /// The dotted paths for the `without` key.
    removed_paths: Vec<&'static str>,
}

impl Overrides {
    fn set_value(&mut self, table_name: &str, key: &str, value: impl Into<Value>) {
        let table = self
            .tables
            .entry(table_name)
            .or_insert_with(|| Table::new().into());
        if let Value::Table(table) = table {
            table.insert(key.into(), value.into());
        }
    }
}

impl HouseRuleForm {
    /// Returns a ruleset file that extends `base` and contains only the form's changes.
    pub fn build_ruleset_file(&self, base: &Ruleset) -> String {
        let mut overrides = Overrides::default();
        self.override_order(base, &mut overrides);
        self.override_ready(base, &mut overrides);
        self.override_surprise(base, &mut overrides);
        self.override_hold(base, &mut overrides);

        let name = match self.name.trim() {
            "" => format!("Our {}", base.name),
            name => name.into(),
        };
        let mut file = Table::new();
        file.insert("name".into(), name.into());
        file.insert("extends".into(), base.id.as_str().into());
        if !overrides.removed_paths.is_empty() {
            file.insert("without".into(), overrides.removed_paths.into());
        }
        file.extend(overrides.tables);
        file.to_string()
    }

    /// Returns the form for which [`Self::build_ruleset_file`] gives exactly `text`, if there is one.
    pub fn parse_ruleset_file(text: &str, base: &Ruleset) -> Option<Self> {
        let file = Value::Table(text.parse().ok()?);
        if file.get("extends")?.as_str()? != base.id {
            return None;
        }
        let find_value = |path: &str| path.split('.').try_fold(&file, Value::get);
        let get_text = |path| find_value(path).and_then(Value::as_str).unwrap_or_default();
        let list_texts = |path| -> Vec<&str> {
            let values = find_value(path).and_then(Value::as_array).into_iter();
            values.flatten().filter_map(Value::as_str).collect()
        };
        let get_choice = |removed_path, value_path| {
            if list_texts("without").contains(&removed_path) {
                REMOVE_KEYWORD
            } else {
                get_text(value_path)
            }
        };
        let tie_steps = list_texts("order.ties");
        let tie_step = match tie_steps.as_slice() {
            [first_step, ..] if is_side_step(first_step) => first_step,
            steps => steps.last().copied().unwrap_or_default(),
        };
        let form = Self {
            name: get_text("name").into(),
            pc: get_text("order.pc").into(),
            npc: get_text("order.npc").into(),
            first: get_text("order.first").into(),
            rolled: get_text("order.rolled").into(),
            ties: tie_step.into(),
            hold: get_choice("hold", "hold.unused").into(),
            ready: get_choice("order.ready", "order.ready").into(),
            surprise: get_choice("opening.surprise", "opening.surprise").into(),
        };
        (form.build_ruleset_file(base) == text).then_some(form)
    }

    fn override_order(&self, base: &Ruleset, overrides: &mut Overrides) {
        let fields = [
            ("pc", self.pc.trim()),
            ("npc", self.npc.trim()),
            ("first", self.first.trim()),
            ("rolled", self.rolled.trim()),
        ];
        for (key, value) in fields {
            if !value.is_empty() {
                overrides.set_value("order", key, value);
            }
        }
        let has_count_formula = !self.pc.trim().is_empty() || !self.npc.trim().is_empty();
        if has_count_formula && base.deck.is_some() {
            overrides.removed_paths.push("deck");
        }
        if !self.ties.is_empty() {
            overrides.set_value("order", "ties", self.build_tie_steps(base));
        }
    }

    fn override_ready(&self, base: &Ruleset, overrides: &mut Overrides) {
        match self.ready.as_str() {
            REMOVE_KEYWORD if base.order.ready.is_some() => {
                overrides.removed_paths.push("order.ready");
            }
            REMOVE_KEYWORD | "" => {}
            value => overrides.set_value("order", "ready", value),
        }
    }

    fn override_surprise(&self, base: &Ruleset, overrides: &mut Overrides) {
        match self.surprise.as_str() {
            REMOVE_KEYWORD if base.opening.surprise.is_some() => {
                overrides.removed_paths.push("opening.surprise");
            }
            REMOVE_KEYWORD | "" => {}
            value => overrides.set_value("opening", "surprise", value),
        }
    }

    fn override_hold(&self, base: &Ruleset, overrides: &mut Overrides) {
        match self.hold.as_str() {
            REMOVE_KEYWORD if base.hold.is_some() => overrides.removed_paths.push("hold"),
            REMOVE_KEYWORD | "" => {}
            value => {
                overrides.set_value("hold", "unused", value);
                // An inherited `last_call_count` is an error under any other policy.
                if value != "last-call"
                    && let Some(hold) = &base.hold
                    && hold.last_call_count.is_some()
                {
                    overrides.removed_paths.push("hold.last_call_count");
                }
            }
        }
    }

    /// Returns the tie steps of `base` plus the form's step, less those that contradict it.
    fn build_tie_steps(&self, base: &Ruleset) -> Vec<String> {
        let mut steps = base.order.ties.clone();
        steps.retain(|step| !is_side_step(step));
        if is_roll_off_step(&self.ties) {
            steps.retain(|step| !is_roll_off_step(step));
            steps.push(self.ties.clone());
        } else {
            steps.insert(0, self.ties.clone());
        }
        steps
    }
}

fn is_roll_off_step(step: &str) -> bool {
    step.starts_with("roll")
}

fn is_side_step(step: &str) -> bool {
    step.contains(" first")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::schema::TurnSelection;
    use crate::rules::{BuiltIn, Shelf};

    #[test]
    fn generated_file_contains_only_the_changes() {
        let form = HouseRuleForm {
            pc: "d10 + modifier".into(),
            ties: "npcs first".into(),
            ready: "none".into(),
            ..HouseRuleForm::default()
        };
        assert_eq!(
            form.build_ruleset_file(&BuiltIn.find("defilar").unwrap()),
            "name = \"Our Defilar\"\nextends = \"defilar\"\n\n\
             [order]\npc = \"d10 + modifier\"\nties = [\"npcs first\"]\n"
        );
    }

    #[test]
    fn generated_file_parses_back_unless_it_has_been_extended() {
        for base in BuiltIn.list_rulesets() {
            for (ties, choice) in [("", ""), ("pcs first", "none"), ("roll d20", "lapses")] {
                let form = HouseRuleForm {
                    name: "Ours".into(),
                    pc: "d10".into(),
                    ties: ties.into(),
                    hold: choice.into(),
                    ready: "none".into(),
                    surprise: "round".into(),
                    ..HouseRuleForm::default()
                };
                let file = form.build_ruleset_file(&base);
                let parsed_form = HouseRuleForm::parse_ruleset_file(&file, &base).unwrap();
                assert_eq!((parsed_form.pc, parsed_form.ties), (form.pc, form.ties));
                let extended_file = format!("{file}# A comment");
                assert_eq!(
                    HouseRuleForm::parse_ruleset_file(&extended_file, &base),
                    None
                );
            }
        }
    }

    #[test]
    fn every_hold_policy_is_valid_in_every_ordered_ruleset() {
        for base in BuiltIn.list_rulesets() {
            if base.order.next != TurnSelection::InOrder {
                continue;
            }
            for policy in ["none", "last-call", "lapses", "carries"] {
                let form = HouseRuleForm {
                    hold: policy.into(),
                    ..HouseRuleForm::default()
                };
                let file = form.build_ruleset_file(&base);
                let ruleset = Ruleset::parse("house", &file).unwrap();
                assert_eq!(ruleset.hold.is_some(), policy != "none", "{file}");
            }
        }
    }
}
