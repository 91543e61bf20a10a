//! Writes lines to the standard streams without panicking on a closed pipe, as `println!` does.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use super::styles::{RED, YELLOW};
use crate::encoding;

/// Prints `text` to standard output.
pub fn print_line(text: &str) -> io::Result<()> {
    writeln!(anstream::stdout(), "{text}")
}

/// Prints `message` to standard error. It can quote input, so control characters are removed.
pub fn print_error(message: impl Display) {
    let message = encoding::strip_control_characters(&message.to_string());
    // A failure to write to standard error cannot be reported anywhere.
    let _ = writeln!(anstream::stderr(), "{RED}{message}{RED:#}");
}

/// Like [`print_error`], for something that succeeded but that the user may not expect.
pub fn print_notice(message: impl Display) {
    let message = encoding::strip_control_characters(&message.to_string());
    let _ = writeln!(anstream::stderr(), "{YELLOW}{message}{YELLOW:#}");
}

pub fn write_json_line(output: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *output, value)?;
    writeln!(output)
}
