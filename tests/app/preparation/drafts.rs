//! What a draft keeps of its members, and what it changes.

use ondeck::creature::{Creature, CreatureGroup, GroupMember, LibraryContent};
use ondeck::language::{GroupMemberRecord, format_member, parse_stat_block};
use ondeck::library::{GroupDraft, LibraryItem};
use ondeck::rules::Side;

use crate::support::assertions::assert_contains;
use crate::support::saved_data::read_fixture_export;

fn build_member(name: &str, keys: &str) -> GroupMember {
    let creature = Creature {
        name: name.into(),
        side: Side::Enemy,
        stat_block: parse_stat_block(keys),
    };
    GroupMember {
        creature,
        copies: None,
    }
}

fn build_draft(members: Vec<GroupMember>) -> GroupDraft {
    let name = "Ford".into();
    GroupDraft::from_group(&CreatureGroup { name, members }, "pathfinder".into())
}

fn format_members(draft: &GroupDraft) -> Vec<String> {
    let members = draft.build_members().into_iter().map(Result::unwrap);
    members.map(|member| format_member(&member)).collect()
}

#[test]
fn groups_of_format_1_come_out_as_they_went_in() {
    let items: Vec<LibraryItem> =
        serde_json::from_value(read_fixture_export()["library"].take()).unwrap();
    let mut member_count = 0;
    for item in items {
        let LibraryContent::Group(group) = item.content else {
            continue;
        };
        let results = GroupDraft::from_group(&group, item.ruleset_id).build_members();
        for (result, member) in results.into_iter().zip(&group.members) {
            let expected = GroupMemberRecord::from(member);
            assert_eq!(GroupMemberRecord::from(&result.unwrap()), expected);
            member_count += 1;
        }
    }
    assert!(member_count > 0);
}

#[test]
fn hiding_changes_that_key_alone_wherever_it_is() {
    for (keys, expected_keys) in [
        ("pace=6 note=\"a # b\"", "hidden=yes pace=6 note=\"a # b\""),
        ("hidden=yes hp=4 then hidden=no", "hidden=yes hp=4 then"),
        ("hp=9 hp=5 HIDDEN=yes", "hp=9 hp=5"),
    ] {
        let mut draft = build_draft(vec![build_member("Imp", keys)]);
        draft.members[0].is_hidden ^= true;
        assert_eq!(
            format_members(&draft),
            [format!("enemy Imp {expected_keys}")]
        );
    }
}

#[test]
fn malformed_keys_are_kept_but_cannot_be_edited() {
    let mut draft = build_draft(vec![build_member("Imp", "note=\"open")]);
    assert_eq!(format_members(&draft), ["enemy Imp note=\"open"]);
    draft.members[0].is_hidden = true;
    assert!(draft.build_members()[0].is_err());
}

#[test]
fn rolled_hit_points_can_be_taken_back() {
    let mut draft = build_draft(vec![build_member("Imp", "hp=6")]);
    draft.members[0].has_rolled_hit_points = true;
    assert_eq!(format_members(&draft), ["enemy Imp hp=6 hp=roll"]);
    let mut draft = build_draft(vec![draft.build_members().remove(0).unwrap()]);
    assert!(draft.members[0].has_rolled_hit_points);
    draft.members[0].has_rolled_hit_points = false;
    assert_eq!(format_members(&draft), ["enemy Imp hp=6"]);
}

#[test]
fn companions_follow_a_renamed_owner() {
    let mut draft = build_draft(vec![
        build_member("Ogre", ""),
        build_member("Worg", "owner=ogre"),
        build_member("Rat", "owner=\"Ogre 2\""),
        build_member("Bat", "owner=Ana"),
    ]);
    draft.members[0].name = "Old Tusk".into();
    let expected = [
        "enemy \"Old Tusk\"",
        "enemy Worg owner=\"Old Tusk\"",
        "enemy Rat owner=\"Old Tusk 2\"",
        "enemy Bat owner=Ana",
    ];
    assert_eq!(format_members(&draft), expected);
}

#[test]
fn same_creature_is_counted_up_unless_its_row_was_changed() {
    let imp = build_member("Imp", "hp=6");
    let mut draft = build_draft(vec![imp.clone()]);
    draft.add_member(&imp).unwrap();
    draft.members[0].is_hidden = true;
    draft.add_member(&imp).unwrap();
    let expected = ["enemy Imp x2 hidden=yes hp=6", "enemy Imp hp=6"];
    assert_eq!(format_members(&draft), expected);
}

#[test]
fn invalid_number_of_copies_is_refused() {
    for text in ["", "0", "-2", "601", "many"] {
        let mut draft = build_draft(vec![build_member("Imp", "")]);
        draft.members[0].copies = text.into();
        let refusal = draft.build_members().remove(0).unwrap_err();
        assert_contains(&refusal.message, "from 1 to 600");
    }
}
