//! A draft's XP and difficulty, and the party that they are for.

use maud::{Markup, html};

use super::context::BuilderContext;
use crate::creature::GroupMember;
use crate::library::{Assessment, MemberXp};
use crate::rules::{Difficulty, EncounterRules, PartyLevels, Side};
use crate::strings::format_list;
use crate::web::pages::components::text_field::TextField;
use crate::web::pages::text::format_thousands;

pub struct DraftDifficulty<'a> {
    members: &'a [GroupMember],
    context: &'a BuilderContext,
    rules: &'a EncounterRules,
    party: Option<PartyLevels>,
    assessment: Assessment,
}

impl<'a> DraftDifficulty<'a> {
    /// Returns `None` if the game does not rate encounters.
    pub fn new(members: &'a [GroupMember], context: &'a BuilderContext) -> Option<Self> {
        let rules = context.rules.get_encounter_rules()?;
        let party = context.find_party_levels();
        Some(Self {
            assessment: Assessment::new(members, rules, party.as_ref()),
            members,
            context,
            rules,
            party,
        })
    }

    pub fn list_member_xp(&self) -> impl Iterator<Item = MemberXp> {
        self.assessment.member_xp.iter().copied()
    }

    /// Renders the difficulty and the XP in one line.
    pub fn render_verdict(&self) -> Markup {
        let assessment = &self.assessment;
        let mut phrases = Vec::new();
        if let Some(rating) = assessment.rating {
            phrases.push(format!(
                "{} {rating}",
                self.context.rules.get_rating_label()
            ));
        }
        if !assessment.member_xp.contains(&MemberXp::NeedsParty) {
            phrases.push(format!("{} XP", format_thousands(assessment.total_xp)));
        }
        if let Some(award) = assessment.award {
            phrases.push(format!("{} XP each", format_thousands(award)));
        }
        html! {
            @if let Some(difficulty) = &assessment.difficulty {
                strong { (self.format_difficulty(difficulty)) }
            }
            span { (phrases.join(" · ")) }
        }
    }

    /// Renders the party, its budgets, and what the verdict leaves out.
    pub fn render_details(&self) -> Markup {
        html! {
            section #difficulty .stack-layout aria-label="Difficulty" {
                (self.render_party())
                ul #budgets {
                    @for budget in &self.assessment.budgets {
                        @let difficulty = Difficulty::Within(budget.label.clone());
                        @let is_current = self.assessment.difficulty == Some(difficulty);
                        li aria-current=[is_current.then_some("true")] {
                            strong { (budget.label) }
                            span { (format_thousands(budget.xp)) }
                        }
                    }
                }
                ul #difficulty-notes .help-text {
                    @for note in self.list_notes() { li { (note) } }
                }
            }
        }
    }

    fn format_difficulty(&self, difficulty: &Difficulty) -> String {
        let is_lower_bound = self.assessment.member_xp.contains(&MemberXp::Unrated);
        match difficulty {
            Difficulty::Beyond(label) => format!("Beyond {label}"),
            Difficulty::Within(label) if is_lower_bound => format!("{label} or harder"),
            Difficulty::Within(label) => label.clone(),
            Difficulty::Below(label) if is_lower_bound => format!("Below {label}, or harder"),
            Difficulty::Below(label) => format!("Below {label}"),
        }
    }

    fn render_party(&self) -> Markup {
        let table_party = &self.context.table_party;
        if let Some(party) = table_party.to_levels() {
            return html! { p #party-summary { (format_party(&party)) } };
        }
        let fields = &self.context.party_fields;
        let names = &table_party.names_without_level;
        html! {
            div #party-fields .field-row {
                (TextField::for_number("Party size", "size").with_value(Some(&fields.size)))
                (TextField::for_number("Party level", "level").with_value(Some(&fields.level)))
                p.help-text.field-row-text {
                    @if !names.is_empty() {
                        "No level is known for " (format_list(names, "and")) ". "
                    }
                    "Give the party's size and level to see the difficulty."
                }
            }
        }
    }

    fn list_notes(&self) -> Vec<String> {
        let label = self.context.rules.get_rating_label();
        let mut notes = Vec::new();
        for (member_xp, reason) in [
            (MemberXp::Unrated, format!("with no {label}")),
            (MemberXp::Unlisted, format!("with no XP for that {label}")),
            (MemberXp::OffScale, "too strong for the game's table".into()),
        ] {
            let members = self.members.iter().zip(self.list_member_xp());
            let names = members
                .filter(|&(_, xp)| xp == member_xp)
                .map(|(member, _)| &member.creature.name);
            let name_list = format_list(names, "and");
            if !name_list.is_empty() {
                notes.push(format!("Not counted, {reason}: {name_list}."));
            }
        }
        if self.members.iter().any(has_rolled_copies) {
            notes.push("A rolled number of creatures counts as its average.".into());
        }
        let is_ally = |member: &GroupMember| member.creature.side == Side::Ally;
        if self.members.iter().any(is_ally) {
            notes.push("Allies change neither the XP nor the budgets.".into());
        }
        if self.party.is_some() && self.assessment.budgets.is_empty() {
            notes.push("The game has no budgets for a party of this level.".into());
        }
        notes.extend(self.rules.get_note().map(String::from));
        notes
    }
}

fn has_rolled_copies(member: &GroupMember) -> bool {
    let copies = member.copies.as_ref();
    copies.is_some_and(|copies| copies.get_constant().is_none())
}

fn format_party(party: &PartyLevels) -> String {
    let levels = party.list_levels();
    let characters = match levels.len() {
        1 => "1 PC".to_owned(),
        size => format!("{size} PCs"),
    };
    let min_level = levels.iter().min().unwrap_or(&0);
    let max_level = levels.iter().max().unwrap_or(&0);
    if min_level == max_level {
        format!("Budgets in XP for {characters} of level {min_level}:")
    } else {
        format!("Budgets in XP for {characters} of levels {min_level} to {max_level}:")
    }
}
