//! The credentials of a request.

use crate::store::Token;

/// The tokens that came with a request. A browser can hold several, one in each cookie.
#[derive(Debug, Clone, Default)]
pub struct Tokens(Vec<Token>);

impl Tokens {
    /// Returns whether `token` is present. Each comparison takes constant time.
    pub fn contains_token(&self, token: &Token) -> bool {
        self.0.contains(token)
    }

    /// Lists the tokens, for a lookup by digest.
    pub fn list_tokens(&self) -> &[Token] {
        &self.0
    }

    /// Returns whether the request had no token at all.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<Token> for Tokens {
    fn from(token: Token) -> Self {
        Self(vec![token])
    }
}

impl FromIterator<Token> for Tokens {
    fn from_iter<I: IntoIterator<Item = Token>>(tokens: I) -> Self {
        Self(Vec::from_iter(tokens))
    }
}
