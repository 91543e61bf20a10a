//! The YAML of Obsidian's Fantasy Statblocks plugin.

use ondeck::import::{Error, ImportResult, guess_ruleset_id};

use crate::support::assertions::assert_contains;
use crate::support::files::read_code_blocks;
use crate::support::import::{
    IMP_STAT_BLOCK, assert_warnings, format_creatures, format_keys, format_paragraphs,
    format_skills, import_file, import_with_ruleset,
};

const OWL_YAML: &str = "name: Owl\nac: 14\nhp: 33\nstats: [12, 16]\n";
const OWL_EXPECTED: &str = "enemy Owl: dex=16 hp=33 ac=14 str=12";

fn import_note(note: &str) -> ImportResult {
    import_with_ruleset(guess_ruleset_id(note.as_bytes()), note).unwrap()
}

/// Returns the keys and the paragraphs of the only creature of `note`.
#[track_caller]
fn format_note(note: &str) -> String {
    let result = import_note(note);
    assert_warnings(&result, &[]);
    let [creature] = &result.creatures[..] else {
        panic!("expected one creature, actual {result:?}");
    };
    let paragraphs = format_paragraphs(creature).join("\n");
    format!(
        "{}\n{}\n{paragraphs}",
        format_keys(creature),
        format_skills(creature)
    )
}

#[test]
fn fifth_edition_layout_is_typed() {
    let text = format_note(include_str!("samples/obsidian-5e.md"));
    for expected in [
        "dex=16 hp=33 ac=14",
        "wis-save=4",
        "immune=thunder",
        "counter=Toll:1:recharge5",
        "attack=Talons:+5:1d8+3:slashing",
        "Stealth +5",
        "Each creature near it is deafened.",
        "Habitat|towers",
        "Note||It nests in belfries.",
    ] {
        assert_contains(&text, expected);
    }
}

#[test]
fn pathfinder_layout_is_typed() {
    let text = format_note(include_str!("samples/obsidian-pathfinder.md"));
    for expected in [
        "dex=8 init=-1 hp=30 ac=15 flat-ac=15",
        "fort=7 ref=0 will=2",
        "con=16 wis=12",
        "dr=5/slashing",
        "counter=entangle:2:long",
        "2 slams:+6:1d6+4",
        "Perception +6",
        "Sodden (Ex)|It cannot catch fire.",
    ] {
        assert_contains(&text, expected);
    }
}

#[test]
fn database_columns_are_read_as_pathfinder_keys() {
    let note = "Name: Tick\nCR: '2'\nInit: '3'\nAC: 15, touch 13, flat-footed 12\nHP: '19'\nFort: '4'\n\
                Melee:\n  - bite +4 (1d6)\n  - spine +2 (1d4)\nCharacterFlag: '0'\n";
    let text = format_note(note);
    assert_contains(&text, "init=+3 hp=19 ac=15 flat-ac=12 fort=4");
    assert!(
        text.ends_with("Melee|bite +4 (1d6) or spine +2 (1d4)"),
        "{text}"
    );
}

#[test]
fn both_pathfinder2e_layouts_give_the_same_creature() {
    let creature_layout = "
layout: Pathfinder 2e Creature Layout
name: Lantern Eel
level: Creature 2
modifier: 8
senses: darkvision
skills: [Stealth: 9]
attributes: [str: +1, dex: 4, con: 2, int: -4, wis: 2, cha: -1]
ac: 18
saves: [fort: 8, ref: 11, will: 5]
hp: 28
resistances: electricity 5
attacks:
  - {name: __Melee__ ⬻ jaws, bonus: 11, desc: (agile), damage: 1d8+3 piercing}
";
    let text = format_note(include_str!("samples/obsidian-pathfinder2e.md"));
    assert_contains(&text, "init=+8 hp=28 ac=18 level=2");
    assert_contains(
        &text,
        "fort=8 ref=11 will=5 resist=electricity:5 attack=jaws:+11/+7/+3:1d8+3:piercing\n",
    );
    assert_eq!(
        format_note(creature_layout),
        text.replace("); Damage", "), Damage")
    );
}

#[test]
fn documented_example_is_read() {
    let note = &read_code_blocks("docs/import/obsidian.md", "yaml")[0];
    assert_contains(&format_note(note), "dex=16 hp=33 ac=14");
}

#[test]
fn stat_block_is_found_in_every_container() {
    let indent = |prefix: &str| OWL_YAML.trim_end().replace('\n', &format!("\n{prefix}"));
    let notes = [
        (OWL_YAML.into(), 1),
        (OWL_YAML.replace(' ', "\u{a0}"), 1),
        (format!("---\n{OWL_YAML}---\n"), 1),
        (format!("---\n{OWL_YAML}---\n{OWL_YAML}"), 2),
        (format!("- {0}\n- {0}", indent("  ")), 2),
        (format!("{OWL_YAML}habitat: towers: tall ones"), 1),
        (format!("```yaml\n{OWL_YAML}```"), 1),
        (
            format!("> [!note]\n> ~~~statblock\n> {}\n> ~~~", indent("> ")),
            1,
        ),
        (
            format!("```statblock\n{OWL_YAML}```\n```dice\nd6\n```\n```statblock\n{OWL_YAML}```"),
            2,
        ),
        (format!("{OWL_YAML}senses: [[darkvision]] 60 ft."), 1),
    ];
    for (note, creature_count) in notes {
        let result = import_note(&note);
        assert_eq!(
            format_creatures(&result),
            vec![OWL_EXPECTED; creature_count],
            "{note}"
        );
        assert_warnings(&result, &[]);
    }
}

#[test]
fn other_front_matter_is_skipped() {
    let sources = "- name: Marsh Notes\n".repeat(300);
    let note = format!("---\nHP: 1\nCR: 9\nsources:\n{sources}---\n{IMP_STAT_BLOCK}");
    assert_eq!(
        import_note(&note).creatures,
        import_note(IMP_STAT_BLOCK).creatures
    );
}

#[test]
fn front_matter_of_the_same_creature_supplies_a_missing_challenge_rating() {
    for (hit_points, expected) in [(13, "1/3".parse().ok()), (40, None)] {
        let note = format!(
            "---\nCR: 1/3\nHP: {hit_points}\n---\n# Newt\n**Init** +3\n**AC** 15, touch 12\n**hp** 13"
        );
        let result = import_note(&note);
        let details = result.creatures[0].stat_block.details.as_ref().unwrap();
        assert_eq!(details.challenge_rating, expected);
    }
}

#[test]
fn unreadable_block_is_left_out_with_the_cause() {
    let cases = [
        ("monster: Goblin", "it only refers to `Goblin`"),
        ("ac: 12", "it has no name"),
        ("name: Imp", "it has no Init"),
        ("name: Imp\nhp: [1", "its YAML is broken"),
        (
            "name: Imp\nlayout: Daggerheart Adversary\nhp: 3",
            "`Daggerheart Adversary` is for a game",
        ),
        ("name: Imp\nstats: [1, high]", "dex `high` is not a number"),
    ];
    for (yaml, expected) in cases {
        let result = import_note(&format!(
            "```statblock\n{yaml}\n```\n```statblock\n{OWL_YAML}```"
        ));
        assert_warnings(&result, &[expected]);
        assert_eq!(result.creatures.len(), 1, "{yaml}");
    }
    assert!(matches!(
        import_file("title: Shopping\nitems: 3"),
        Err(Error::UnknownYaml)
    ));
}

#[test]
fn inherited_stats_are_missing_with_a_warning() {
    let result = import_note("name: Boss\nextends: Goblin\nhp: 30");
    assert_warnings(
        &result,
        &["inherits from `Goblin`", "it states no initiative or AC"],
    );
}

#[test]
fn aliases_and_nesting_are_bounded() {
    let mut exponential_aliases = String::from("a0: &a0 [x, x]\n");
    for level in 1..30 {
        exponential_aliases += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    let repeated_text = format!("a: &a {}\nb: [{}]", "x".repeat(5_000), "*a, ".repeat(50));
    let deep_nesting = format!("a: {}{}", "[".repeat(5_000), "]".repeat(5_000));
    for yaml in [exponential_aliases, repeated_text, deep_nesting] {
        assert_warnings(
            &import_note(&format!("{OWL_YAML}{yaml}")),
            &["its YAML is broken"],
        );
    }
    let result = import_note("name: Owl\nac: &number 14\nhp: *number\nstats: [1, 2]");
    assert_eq!(result.creatures[0].stat_block.hit_points.current, Some(14));
}
