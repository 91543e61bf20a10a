//! Access tokens.

use std::fmt;
use std::sync::Arc;

use rusqlite::types::{FromSql, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use subtle::ConstantTimeEq;

/// A secret that grants access as the GM, a player or a spectator.
///
/// To keep it out of logs, it implements neither `Display` nor `Serialize`, and its `Debug` output
/// is redacted. Tokens of equal length are compared in constant time.
#[derive(Clone)]
pub struct Token(Arc<str>);

impl Token {
    /// Generates a token of 128 bits from a cryptographically secure generator.
    pub(crate) fn generate() -> Self {
        Self::from(format!("{:032x}", rand::random::<u128>()))
    }

    /// Returns the secret text, for a link, a cookie or a response body.
    pub fn expose_secret(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Token {
    fn from(secret: &str) -> Self {
        Self(secret.into())
    }
}

impl From<String> for Token {
    fn from(secret: String) -> Self {
        Self(secret.into())
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_bytes().ct_eq(other.0.as_bytes()).into()
    }
}

impl Eq for Token {}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Token(<redacted>)")
    }
}

impl ToSql for Token {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        self.expose_secret().to_sql()
    }
}

impl FromSql for Token {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str().map(Self::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn debug_output_omits_the_secret() {
        let token = Token::generate();
        assert!(!format!("{token:?}").contains(token.expose_secret()));
    }

    #[test]
    fn tokens_are_equal_only_if_their_whole_secrets_are() {
        assert_eq!(Token::from("abc"), Token::from("abc"));
        assert_ne!(Token::from("abc"), Token::from("abd"));
        assert_ne!(Token::from("abc"), Token::from("ab"));
    }
}
