//! Which backups are kept: the recent ones, one a day and one a week, within a total size.

use super::catalog::{Backup, BackupReason};

const RECENT_COUNT: usize = 12;
const BEFORE_CHANGE_COUNT: usize = 6;
const DAILY_COUNT: usize = 7;
const WEEKLY_COUNT: usize = 12;
const MAX_TOTAL_BYTES: u64 = 500_000_000;

const SECONDS_PER_DAY: i64 = 24 * 60 * 60;
const SECONDS_PER_WEEK: i64 = 7 * SECONDS_PER_DAY;

/// Returns those of `backups`, which are sorted newest first, that are no longer kept.
///
/// Only days and weeks that have a backup count, so a break in play expires nothing. The newest
/// backup and the newest good one are kept whatever their size.
pub(super) fn select_expired_backups(backups: &[Backup]) -> Vec<&Backup> {
    let mut kept_backups: Vec<&Backup> = backups.first().into_iter().collect();
    kept_backups.extend(backups.iter().find(|backup| backup.is_good()));
    kept_backups.dedup();
    let mut total_bytes: u64 = kept_backups.iter().map(|backup| backup.size_bytes).sum();

    for backup in list_by_priority(backups) {
        if !kept_backups.contains(&backup) && total_bytes + backup.size_bytes <= MAX_TOTAL_BYTES {
            total_bytes += backup.size_bytes;
            kept_backups.push(backup);
        }
    }
    let backups = backups.iter();
    backups
        .filter(|backup| !kept_backups.contains(backup))
        .collect()
}

/// Interleaves the tiers, so that the size limit shortens all of them alike.
fn list_by_priority(backups: &[Backup]) -> Vec<&Backup> {
    let before_change_backups = backups
        .iter()
        .filter(|backup| backup.reason != BackupReason::Automatic);
    let tiers = [
        before_change_backups.take(BEFORE_CHANGE_COUNT).collect(),
        backups.iter().take(RECENT_COUNT).collect(),
        list_newest_per_period(backups, SECONDS_PER_DAY, DAILY_COUNT),
        list_newest_per_period(backups, SECONDS_PER_WEEK, WEEKLY_COUNT),
    ];
    let mut ranked_backups: Vec<_> = tiers
        .into_iter()
        .flat_map(|tier| tier.into_iter().enumerate())
        .collect();
    ranked_backups.sort_by_key(|(rank, _)| *rank);
    let ranked_backups = ranked_backups.into_iter();
    ranked_backups.map(|(_, backup)| backup).collect()
}

fn list_newest_per_period(backups: &[Backup], period_seconds: i64, count: usize) -> Vec<&Backup> {
    let mut newest_backups: Vec<&Backup> = backups.iter().collect();
    newest_backups.dedup_by_key(|backup| backup.created_at.as_second().div_euclid(period_seconds));
    newest_backups.truncate(count);
    newest_backups
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    const SECONDS_PER_HOUR: i64 = 60 * 60;
    const HOURS_PER_YEAR: i64 = 365 * 24;

    /// Adds one backup an hour for a year, rotating after each, and returns those that remain.
    fn simulate_year(adjust_backup: impl Fn(i64, &mut Backup)) -> Vec<Backup> {
        let mut backups = Vec::new();
        for hour in 0..HOURS_PER_YEAR {
            let mut backup = Backup {
                id: hour.to_string(),
                created_at: Timestamp::from_second(hour * SECONDS_PER_HOUR).unwrap(),
                ..Backup::default()
            };
            adjust_backup(hour, &mut backup);
            backups.insert(0, backup);
            let expired_backups = select_expired_backups(&backups).into_iter();
            let expired_backups: Vec<Backup> = expired_backups.cloned().collect();
            backups.retain(|backup| !expired_backups.contains(backup));
        }
        backups
    }

    fn get_age_in_days(backup: &Backup) -> i64 {
        (HOURS_PER_YEAR * SECONDS_PER_HOUR - backup.created_at.as_second()) / SECONDS_PER_DAY
    }

    #[test]
    fn recent_daily_and_weekly_backups_are_kept() {
        let ages: Vec<i64> = simulate_year(|_, _| ())
            .iter()
            .map(get_age_in_days)
            .collect();
        assert_eq!(ages[..RECENT_COUNT], [0; RECENT_COUNT]);
        let expected_ages = [1, 2, 3, 4, 5, 6, 8, 15, 22, 29, 36, 43, 50, 57, 64, 71];
        assert_eq!(ages[RECENT_COUNT..], expected_ages);
    }

    #[test]
    fn total_size_is_bounded_and_still_spans_days() {
        let backups = simulate_year(|_, backup| backup.size_bytes = MAX_TOTAL_BYTES / 6);
        assert_eq!(backups.len(), 6);
        assert!(get_age_in_days(&backups[5]) >= 2);
    }

    #[test]
    fn last_good_backup_outlasts_any_age_and_size() {
        let backups = simulate_year(|hour, backup| {
            backup.size_bytes = 2 * MAX_TOTAL_BYTES;
            if hour > 3 {
                backup.damage.push("fight 1".to_owned());
            }
        });
        let ids: Vec<&str> = backups.iter().map(|backup| backup.id.as_str()).collect();
        assert_eq!(ids, ["8759", "3"]);
    }

    #[test]
    fn automatic_backups_do_not_displace_one_taken_before_an_import() {
        let backups = simulate_year(|hour, backup| {
            if hour == 5 {
                backup.reason = BackupReason::BeforeImport;
            }
        });
        assert_eq!(backups.last().unwrap().id, "5");
    }
}
