//! Opens the server to other devices, and restores that state after a restart.
//!
//! By default the server listens only on loopback until the GM opens an invitation.

use std::error::Error;
use std::fmt;
use std::net::IpAddr;
use std::time::{Duration, SystemTime};

use super::error::{HttpError, Result};
use super::state::AppState;

/// Long enough to survive a restart during a game, but not until the next day on another network.
const INVITATION_TTL: Duration = Duration::from_hours(12);

const INVITATION_SETTING_KEY: &str = "invitation";

/// An invitation as it is stored in the settings: `ADDRESS UNIX_SECONDS`.
#[derive(Debug, PartialEq, Eq)]
struct SavedInvitation {
    address: IpAddr,
    /// The time since the Unix epoch.
    expires_at: Duration,
}

impl SavedInvitation {
    /// Returns `None` for the empty setting that a closed invitation leaves.
    fn parse(setting: &str) -> Option<Self> {
        let (address, seconds) = setting.split_once(' ')?;
        Some(Self {
            address: address.parse().ok()?,
            expires_at: Duration::from_secs(seconds.parse().ok()?),
        })
    }
}

impl fmt::Display for SavedInvitation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.address, self.expires_at.as_secs())
    }
}

/// Listens on `requested_address`, or on a default if it is `None`, and saves the invitation.
pub async fn open_invitation(state: &AppState, requested_address: Option<IpAddr>) -> Result<()> {
    // With `--host`, the GM has already arranged access, for example through a reverse proxy.
    if requested_address.is_none() && !state.allowed_hosts.is_empty() {
        return Ok(());
    }
    let address = state
        .listeners
        .bind_invitation(requested_address)
        .map_err(HttpError::from_bad_value)?;
    let invitation = SavedInvitation {
        address,
        expires_at: get_unix_time() + INVITATION_TTL,
    };
    save_setting(state, invitation.to_string()).await
}

/// Deletes the saved invitation, and disconnects the devices that it admitted.
pub async fn close_invitation(state: &AppState) -> Result<()> {
    save_setting(state, String::new()).await?;
    state.listeners.unbind_invitation();
    Ok(())
}

/// Reopens the saved invitation unless it has expired.
///
/// A failure is only logged: on another network, the saved address no longer exists.
pub async fn restore_invitation(state: &AppState) {
    let Some(invitation) = load_invitation(state).await else {
        return;
    };
    if get_unix_time() >= invitation.expires_at {
        return;
    }
    if let Err(error) = state.listeners.bind_invitation(Some(invitation.address)) {
        tracing::warn!(%error, "failed to reopen the saved invitation");
    }
}

async fn load_invitation(state: &AppState) -> Option<SavedInvitation> {
    let result = state
        .worker
        .run_job(|transaction| transaction.get_setting(INVITATION_SETTING_KEY))
        .await;
    match result {
        Ok(setting) => SavedInvitation::parse(&setting?),
        Err(error) => {
            let error: &dyn Error = &error;
            tracing::warn!(error, "failed to load the saved invitation");
            None
        }
    }
}

async fn save_setting(state: &AppState, value: String) -> Result<()> {
    state
        .worker
        .run_job(move |transaction| transaction.set_setting(INVITATION_SETTING_KEY, &value))
        .await?;
    Ok(())
}

fn get_unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_invitation_round_trips() {
        let setting = "192.0.2.1 1800000000";
        let invitation = SavedInvitation::parse(setting).unwrap();
        assert_eq!(invitation.to_string(), setting);
    }

    #[test]
    fn empty_setting_is_no_invitation() {
        assert_eq!(SavedInvitation::parse(""), None);
    }
}
