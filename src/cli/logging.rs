//! Writes `tracing` events to standard error, filtered by an environment variable.

use std::{env, io};

use tracing::Level;
use tracing_subscriber::filter::{ParseError, Targets};
use tracing_subscriber::prelude::*;

use super::output::print_error;

const FILTER_VARIABLE: &str = "ONDECK_LOG";
const DEFAULT_LEVEL: Level = Level::ERROR;

/// Installs the global subscriber. An invalid filter is reported and ignored.
pub(super) fn initialize_logging() {
    let directives = env::var(FILTER_VARIABLE).unwrap_or_default();
    let filter = parse_filter(&directives).unwrap_or_else(|error| {
        print_error(format_args!(
            "ondeck: ignoring {FILTER_VARIABLE}={directives}: {error}"
        ));
        Targets::new().with_default(DEFAULT_LEVEL)
    });
    // Reporting a failed write uses `eprintln!`, which panics if standard error is closed.
    let formatter = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .log_internal_errors(false);
    let subscriber = tracing_subscriber::registry().with(formatter).with(filter);
    if let Err(error) = subscriber.try_init() {
        tracing::debug!(%error, "keeping the subscriber that is already installed");
    }
}

/// Parses `directives` such as `warn,ondeck::web=debug`.
///
/// Targets that no directive covers keep [`DEFAULT_LEVEL`], so naming one target hides no errors.
fn parse_filter(directives: &str) -> Result<Targets, ParseError> {
    let filter = match directives.trim() {
        "" => Targets::new(),
        directives => directives.parse()?,
    };
    if filter.default_level().is_some() {
        Ok(filter)
    } else {
        Ok(filter.with_default(DEFAULT_LEVEL))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_filter_enables_only_errors() {
        let filter = parse_filter("").unwrap();
        assert!(filter.would_enable("ondeck::web", &Level::ERROR));
        assert!(!filter.would_enable("ondeck::web", &Level::WARN));
    }

    #[test]
    fn bare_level_applies_to_every_target() {
        assert!(
            parse_filter("debug")
                .unwrap()
                .would_enable("ondeck::store", &Level::DEBUG)
        );
        assert!(
            !parse_filter("off")
                .unwrap()
                .would_enable("ondeck::store", &Level::ERROR)
        );
    }

    #[test]
    fn target_directive_keeps_errors_of_other_targets() {
        let filter = parse_filter("ondeck::web=debug").unwrap();
        assert!(filter.would_enable("ondeck::web::listener", &Level::DEBUG));
        assert!(filter.would_enable("ondeck::store", &Level::ERROR));
        assert!(!filter.would_enable("ondeck::store", &Level::WARN));
    }

    #[test]
    fn unknown_level_is_rejected() {
        assert!(parse_filter("ondeck=loud").is_err());
    }
}
