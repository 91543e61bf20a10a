//! Combat Manager's XML.

use crate::support::import::{
    assert_imports_as, assert_warnings, format_creatures, format_paragraphs, import_file,
};

const MONSTER: &str = "<Monster>
  <Name>Tar Moth</Name><CR>1/2</CR><MR>0</MR><Alignment>N</Alignment><Size>Small</Size>
  <Type>vermin</Type><SubType>(fire)</SubType><Init>2</Init>
  <AC>14, touch 13, flat-footed 12</AC><AC_Mods>(+2 Dex, +1 natural, +1 size)</AC_Mods>
  <HP>9</HP><HD>(2d8)</HD><HP_Mods>fast healing 1</HP_Mods>
  <Fort>3</Fort><Ref>2</Ref><Will>-1</Will><Save_Mods>+2 vs. smoke</Save_Mods>
  <Melee>fin +2 (1d4/19&amp;#8211;20)</Melee>
  <SpellLikeAbilities>Spell-Like Abilities (CL 1st) 1/day-glow</SpellLikeAbilities>
  <AbilitiyScores>Str 8, Dex 14, Con 10, Int -, Wis 9, Cha 2</AbilitiyScores><BaseAtk>1</BaseAtk>
  <SpecialAbilities>Dust (Ex) It sheds dust. Tar (Su) It sticks.</SpecialAbilities>
</Monster>";
const KEYS: &str = "ac=14 flat-ac=12 level=2 fort=3 ref=2 will=-1 str=8 con=10 wis=9 cha=2 \
    fast-healing=1 counter=glow:1:long attack=fin:+2:1d4:19-20";

#[test]
fn monster_is_read_whole_from_each_kind_of_file() {
    let expected = format!("enemy Tar Moth: dex=14 init=+2 hp=9 {KEYS}");
    for file in [
        MONSTER.to_owned(),
        format!("<?xml version=\"1.0\"?><ArrayOfMonster>{MONSTER}</ArrayOfMonster>"),
        format!("<ExportData><Monsters>{MONSTER}</Monsters><Spells/></ExportData>"),
    ] {
        assert_imports_as(file, &[&expected]);
    }
    assert_eq!(
        format_paragraphs(&import_file(MONSTER).unwrap().creatures[0]),
        [
            "Defense|hp|fast healing 1",
            "Defense|Saves|+2 vs. smoke",
            "Offense|Melee|fin +2 (1d4/19–20)",
            "Offense|Spell-Like Abilities|(CL 1st)",
            "Offense|1/day|glow",
            "Statistics|Base Atk|+1",
            "Special Abilities|Dust (Ex)|It sheds dust.",
            "Special Abilities|Tar (Su)|It sticks.",
        ]
    );
}

#[test]
fn party_member_has_its_own_name_side_and_hit_points() {
    let file = format!(
        "<ArrayOfCharacter>
        <Character><Name>Flit</Name><HP>2</HP><MaxHP>12</MaxHP><IsMonster>false</IsMonster>{MONSTER}</Character>
        <Character><Name>Blank</Name></Character></ArrayOfCharacter>"
    );
    let result = import_file(file).unwrap();
    let expected = format!("pc Flit: dex=14 init=+2 hp=12 {KEYS}");
    assert_eq!(format_creatures(&result), [expected]);
    assert_warnings(&result, &["creature 2 (Blank) is left out"]);
}

#[test]
fn missing_or_invalid_numbers_are_reported() {
    let file = "<ArrayOfMonster><Monster><Name>Wisp</Name><Init>3</Init></Monster>
        <Monster><Name>Ooze</Name><HP>many</HP></Monster></ArrayOfMonster>";
    assert_warnings(
        &import_file(file).unwrap(),
        &[
            "(Wisp): it states no hit points or AC",
            "(Ooze) is left out: hp `many`",
        ],
    );
}
