//! The result of an odds calculation, and its JSON and text forms.

use serde::{Serialize, Serializer};

/// The rounding error below which a probability counts as exactly 0 or 1.
const EPSILON: f64 = 1e-13;

/// The probabilities for one combatant.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CombatantOdds {
    pub name: String,
    /// The probability of going first, second and so on.
    pub places: Vec<f64>,
    /// The probability of going before each of [`Odds::combatants`]; 0 for the combatant itself.
    pub before: Vec<f64>,
}

/// The odds of a whole turn order, without events and combatants that are out of the fight.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Odds {
    /// In the order in which they were added to the encounter.
    pub combatants: Vec<CombatantOdds>,
}

#[derive(Serialize)]
struct OddsJson<'a> {
    combatants: Vec<CombatantOddsJson<'a>>,
}

#[derive(Serialize)]
struct CombatantOddsJson<'a> {
    name: &'a str,
    places: &'a [f64],
    before: PrecedenceMap<'a>,
}

/// Serializes `combatant.before` as a map from the name of each other combatant.
struct PrecedenceMap<'a> {
    combatant: &'a CombatantOdds,
    odds: &'a Odds,
}

impl Serialize for PrecedenceMap<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = self.odds.combatants.iter().map(|other| &other.name);
        let entries = names
            .zip(&self.combatant.before)
            .filter(|(name, _)| **name != self.combatant.name);
        serializer.collect_map(entries)
    }
}

impl Serialize for Odds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let combatants = self
            .combatants
            .iter()
            .map(|combatant| CombatantOddsJson {
                name: &combatant.name,
                places: &combatant.places,
                before: PrecedenceMap {
                    combatant,
                    odds: self,
                },
            })
            .collect();
        OddsJson { combatants }.serialize(serializer)
    }
}

/// Formats `probability` as a whole percentage, but never rounds it to 0% or to 100%.
pub fn format_percent(probability: f64) -> String {
    let percent = probability * 100.0;
    if probability > EPSILON && percent < 0.5 {
        "<1%".into()
    } else if probability < 1.0 - EPSILON && percent >= 99.5 {
        ">99%".into()
    } else {
        // `abs` prevents "-0%".
        format!("{:.0}%", percent.abs())
    }
}
