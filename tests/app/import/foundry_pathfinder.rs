//! Actors of Foundry's pf1 system.

use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::import::{assert_warnings, format_keys, get_first_modifier, import_file};

const ACTOR: &str = include_str!("samples/foundry-pf1.json");

#[test]
fn saved_totals_are_read() {
    let result = import_file(ACTOR).unwrap();
    assert_warnings(&result, &[]);
    let keys = format_keys(&result.creatures[0]);
    for expected in [
        "dex=15 init=+6 hp=19 ac=15 flat-ac=13",
        "fort=4 ref=2 will=-1",
        "str=14",
        "dr=2/silver",
        "immune=electricity",
        "gaff:+4:1d6+2",
    ] {
        assert_contains(&keys, expected);
    }
    let details = result.creatures[0].stat_block.details.as_ref().unwrap();
    assert_eq!(details.subtitle, "CN Medium humanoid");
    assert_eq!(details.challenge_rating.unwrap().to_string(), "1/2");
}

#[test]
fn stale_totals_are_not_read_without_a_total_armor_class() {
    let actor = ACTOR.replace(r#""normal": {"total": 15}"#, r#""normal": {"value": 0}"#);
    let result = import_file(actor.replace(r#", "max": 19"#, "")).unwrap();
    assert_warnings(
        &result,
        &["Foundry did not save its totals", "it states no AC"],
    );
    let keys = format_keys(&result.creatures[0]);
    assert_contains(&keys, "dex=15 hp=11 str=12");
    assert_not_contains(&keys, "fort=");
    assert_eq!(get_first_modifier(&result, "pathfinder"), Some(6));
}
