//! Rate limits for every client except the GM.

use std::net::IpAddr;
use std::num::NonZeroU32;

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::error::{HttpError, Result};
use super::token_index::TokenIndex;
use crate::store::TableId;

const REFILL_PER_SECOND: NonZeroU32 = NonZeroU32::new(50).unwrap();
const BUCKET_CAPACITY: NonZeroU32 = NonZeroU32::new(200).unwrap();

/// Applies to the requests of one [`BucketKey`], and to the messages on one socket.
const CLIENT_QUOTA: Quota = Quota::per_second(REFILL_PER_SECOND).allow_burst(BUCKET_CAPACITY);

/// Keeps a flood of requests from causing a flood of warnings.
const WARNING_QUOTA: Quota = Quota::per_minute(NonZeroU32::MIN);

/// At this number of buckets, those that have refilled are evicted.
const EVICTION_THRESHOLD: usize = 20_000;

/// Each address has a bucket for each table, so a flood at one table does not affect another.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct BucketKey {
    address: IpAddr,
    /// The table for which the request has a valid token. All other requests share one bucket, so
    /// a client can neither choose a new bucket nor empty that of another table.
    table_id: Option<TableId>,
}

/// Limits the rate of HTTP requests.
#[derive(Debug)]
pub struct RequestRateLimiter {
    pub token_index: TokenIndex,
    buckets: DefaultKeyedRateLimiter<BucketKey>,
    warnings: DefaultDirectRateLimiter,
}

impl RequestRateLimiter {
    pub fn new() -> Self {
        Self {
            token_index: TokenIndex::default(),
            buckets: RateLimiter::keyed(CLIENT_QUOTA),
            warnings: RateLimiter::direct(WARNING_QUOTA),
        }
    }

    /// Counts one request from `address`, and fails with 429 if it exceeds the quota.
    ///
    /// `table_id` must come from [`TokenIndex::find_table_id`], never from the request itself.
    pub fn check_request(&self, address: IpAddr, table_id: Option<TableId>) -> Result<()> {
        if self.buckets.len() >= EVICTION_THRESHOLD {
            self.buckets.retain_recent();
        }
        let key = BucketKey { address, table_id };
        if self.buckets.check_key(&key).is_err() {
            self.log_exceeded_limit(address, "request rate");
            return Err(HttpError::from_rate_limit());
        }
        Ok(())
    }

    /// Logs that `address` exceeded `limit`: as a warning within [`WARNING_QUOTA`], else at debug.
    pub fn log_exceeded_limit(&self, address: IpAddr, limit: &'static str) {
        if self.warnings.check().is_ok() {
            tracing::warn!(%address, limit, "client exceeded a limit");
        } else {
            tracing::debug!(%address, limit, "client exceeded a limit");
        }
    }
}

/// Creates the limiter for the messages that one socket receives.
pub fn create_message_limiter() -> DefaultDirectRateLimiter {
    RateLimiter::direct(CLIENT_QUOTA)
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;
    use std::time::Duration;

    use governor::clock::FakeRelativeClock;

    use super::*;

    #[test]
    fn quota_allows_a_burst_of_200_and_then_50_per_second() {
        let clock = FakeRelativeClock::default();
        let limiter = RateLimiter::direct_with_clock(CLIENT_QUOTA, clock.clone());
        let count_allowed = || (0..300).filter(|_| limiter.check().is_ok()).count();
        assert_eq!(count_allowed(), 200);
        clock.advance(Duration::from_secs(1));
        assert_eq!(count_allowed(), 50);
    }

    #[test]
    fn exhausting_one_table_does_not_limit_another() {
        let limiter = RequestRateLimiter::new();
        let address = Ipv4Addr::LOCALHOST.into();
        let check_table = |id| limiter.check_request(address, Some(TableId::new(id)));
        assert!((0..10_000).any(|_| check_table(1).is_err()));
        assert!(check_table(2).is_ok());
    }
}
