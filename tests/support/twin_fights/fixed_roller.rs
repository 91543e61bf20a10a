//! Dice that give both fights the same faces, however many secret rolls come between them.

use ondeck::{Encounter, Fight, Refusal, Roller};

/// The number of different faces that a die shows over successive lines.
const FACE_VARIANT_COUNT: usize = 7;

/// Returns one face for each number of sides.
pub struct FixedRoller {
    /// Selects the face: 0 is the lowest, and `FACE_VARIANT_COUNT - 1` the highest.
    variant: u32,
    roll_count: usize,
}

impl FixedRoller {
    pub fn for_line(line_index: usize) -> Self {
        Self {
            variant: (line_index % FACE_VARIANT_COUNT) as u32,
            roll_count: 0,
        }
    }

    pub fn has_rolled(&self) -> bool {
        self.roll_count > 0
    }

    /// Returns the state that `line` leads to from `encounter`.
    pub fn simulate_line(&mut self, encounter: &Encounter, line: &str) -> Result<Fight, Refusal> {
        let mut fight = Fight::from(encounter.clone());
        fight.run(line, self)?;
        Ok(fight)
    }
}

impl Roller for FixedRoller {
    fn roll(&mut self, sides: u32) -> u32 {
        self.roll_count += 1;
        1 + (sides - 1) * self.variant / (FACE_VARIANT_COUNT as u32 - 1)
    }
}
