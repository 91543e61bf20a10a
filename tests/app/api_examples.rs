//! Runs the examples in `docs/api.md` as written.

use std::collections::HashMap;

use serde_json::Value;

use crate::support::files::read_code_blocks;
use crate::support::server::TestServer;

const STATUS_SWITCHING_PROTOCOLS: u16 = 101;

/// The token for each placeholder in the examples, such as `WATCH_TOKEN`.
type TokensByPlaceholder = HashMap<String, String>;

/// Returns whether `actual` has every value in `expected`.
///
/// A token placeholder in `expected` matches any string, which is recorded in `tokens`.
fn match_json(expected: &Value, actual: &Value, tokens: &mut TokensByPlaceholder) -> bool {
    match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => expected.iter().all(|(key, value)| {
            actual.contains_key(key) && match_json(value, &actual[key], tokens)
        }),
        (Value::Array(expected), Value::Array(actual)) => {
            let mut pairs = expected.iter().zip(actual);
            expected.len() == actual.len()
                && pairs.all(|(expected, actual)| match_json(expected, actual, tokens))
        }
        (Value::String(placeholder), Value::String(token)) if placeholder.ends_with("_TOKEN") => {
            tokens
                .entry(placeholder.clone())
                .or_insert_with(|| token.clone());
            true
        }
        _ => expected == actual,
    }
}

#[test]
fn responses_match_the_documented_examples() {
    let server = TestServer::start_empty();
    let mut tokens = TokensByPlaceholder::new();
    tokens.insert("GM_TOKEN".into(), server.get_gm_token().into());
    for example in read_code_blocks("docs/api.md", "http") {
        let (request, expected_response) = example.split_once("\n\nHTTP/1.1 ").unwrap();
        let (request_head, request_body) = request.split_once("\n\n").unwrap_or((request, ""));
        let (expected_head, expected_body) = expected_response.split_once("\n\n").unwrap();
        let expected_status: u16 = expected_head
            .split_whitespace()
            .next()
            .unwrap()
            .parse()
            .unwrap();

        let mut head_fields = request_head.split_whitespace();
        let method = head_fields.next().unwrap();
        let path = head_fields.next().unwrap();
        let token = head_fields.find_map(|field| tokens.get(field)).unwrap();
        let actual = if expected_status == STATUS_SWITCHING_PROTOCOLS {
            server.open_view_socket(token).read_json()
        } else {
            let response = server.send_with_token(token, method, path, request_body);
            assert_eq!(
                response.status, expected_status,
                "{request_head}: {}",
                response.body
            );
            response.parse_json()
        };
        let expected = serde_json::from_str(expected_body).unwrap();
        assert!(
            match_json(&expected, &actual, &mut tokens),
            "{request_head}: {actual}"
        );
    }
}
