//! A roller whose faces a scenario can fix for one command.

use std::collections::VecDeque;

use ondeck::{Roller, Seeded};

pub struct ScriptedRoller {
    /// The source of the faces of a command that has no `expected_faces`.
    fallback: Seeded,
    expected_faces: Option<VecDeque<u32>>,
    errors: Vec<String>,
}

impl ScriptedRoller {
    pub fn new() -> Self {
        Self {
            fallback: Seeded::new(1),
            expected_faces: None,
            errors: Vec::new(),
        }
    }

    /// Makes the next command roll exactly `faces`.
    pub fn set_faces(&mut self, faces: VecDeque<u32>) {
        self.expected_faces = Some(faces);
    }

    /// Returns to seeded faces.
    ///
    /// # Errors
    ///
    /// Fails if the command rolled other dice than the faces of `set_faces` allow.
    pub fn finish_command(&mut self) -> Result<(), String> {
        let mut errors = std::mem::take(&mut self.errors);
        if let Some(faces) = self.expected_faces.take().filter(|faces| !faces.is_empty()) {
            errors.push(format!("the faces {faces:?} were not rolled"));
        }
        if errors.is_empty() {
            Ok(())
        } else {
            Err(errors.join(", "))
        }
    }
}

impl Roller for ScriptedRoller {
    fn roll(&mut self, sides: u32) -> u32 {
        let Some(faces) = &mut self.expected_faces else {
            return self.fallback.roll(sides);
        };
        let error = match faces.pop_front() {
            Some(face) if face <= sides => return face,
            Some(face) => format!("a d{sides} cannot show {face}"),
            None => format!("an extra d{sides} was rolled"),
        };
        self.errors.push(error);
        1
    }
}
