//! Hero Lab's XML exports, portfolios and plain text.

use std::io::{Cursor, Write};

use ondeck::import::Error;
use ondeck::limits::MAX_FILE_BYTES;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::support::import::{
    assert_imports_as, assert_warnings, format_creatures, format_paragraphs, import_file,
};

const EXPORT: &str = r#"<?xml version="1.0"?>
<document><public><program name="Hero Lab"/>
<character role="pc" relationship="ally" name="Wren">
  <race name="elf"/><alignment name="Chaotic Good"/><size name="Medium"/>
  <challengerating value="-1" text="CR 1/2"/>
  <classes summary="bard 2"><class name="Bard" casterlevel="2" concentrationcheck="+5"/></classes>
  <types><type name="Humanoid" active="yes"/></types><subtypes><subtype name="Elf"/></subtypes>
  <health hitdice="2d8+2" hitpoints="15" currenthp="4"/>
  <attributes>
    <attribute name="Dexterity"><attrvalue text="14/16"/></attribute>
    <attribute name="Constitution"><attrvalue text="-" modified="0"/></attribute>
  </attributes>
  <saves><save abbr="Will" save="+3"><situationalmodifiers text="+2 vs. charms"/></save></saves>
  <damagereduction><special name="Damage Reduction (2/-)" shortname="2/&amp;#151;"/></damagereduction>
  <armorclass ac="15" touch="13" flatfooted="12" fromarmor="+2" fromdexterity="+3" fromsize=""/>
  <initiative total="+7"/>
  <skills><skill name="Bluff" ranks="2" value="8"/><skill name="Swim" ranks="0" value="0"/></skills>
  <attack><special name="Jeer (3/day) (Su)" shortname="Jeer"><description>Mocks.</description></special></attack>
  <melee>
    <weapon name="Dart" attack="+2" crit="19-20/×2" damage="1d4 plus 1d6 cold" quantity="2">
      <rangedattack attack="+4"/>
    </weapon>
    <weapon name="Horn x2 (Elf)" attack="+1 x2" crit="20/x3" damage="1d3"/>
  </melee>
  <spellsknown><spell name="Hum" level="1" class="Bard" dc="14" save="Will negates"/></spellsknown>
  <spellclasses>
    <spellclass name="Bard" spells="Spontaneous"><spelllevel level="1" maxcasts="3"/></spellclass>
  </spellclasses>
  <minions><character role="pc" name="Pip">
    <health hitpoints="7"/><armorclass ac="14" touch="14" flatfooted="12"/><initiative total="+2"/>
  </character></minions>
</character></public></document>"#;

const EXPORT_EXPECTED: [&str; 2] = [
    "pc Wren: dex=16 init=+7 hp=15 ac=15 flat-ac=12 level=2 will=3 concentration=5 dr=2/- \
     counter=Jeer:3:long counter=\"1st-level spells:3:long\" \
     attack=\"Dart:+2:1d4:19-20:piercing:plus 1d6 cold\" attack=\"2 Horn:+1:1d3:x3\" \
     attack=\"Dart (ranged):+4:1d4:ranged:19-20:piercing:plus 1d6 cold\"",
    "ally Pip: init=+2 hp=7 ac=14 flat-ac=12",
];

const TEXT: &str = "Wren
Female Elf Bard 2
CG Medium Humanoid (Elf)
Init +7; Senses Perception +2
--------------------
Defense
--------------------
AC 15, touch 13, flat-footed 12
hp 15
--------------------
Special Abilities
--------------------
Jeer (Su) Mocks a foe.
--------------------
Born on a barge.

Hero Lab and the Hero Lab logo are Registered Trademarks of their owner.";

fn build_portfolio(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(1));
    for (path, content) in parts {
        archive.start_file(*path, options).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn export_gives_a_whole_character_and_its_minions() {
    assert_imports_as(EXPORT, &EXPORT_EXPECTED);
    let creature = import_file(EXPORT).unwrap().creatures.remove(0);
    let details = creature.stat_block.details.as_deref().unwrap();
    assert_eq!(details.subtitle, "CG Medium humanoid (elf)");
    assert_eq!(details.challenge_rating.unwrap().to_string(), "1/2");
    assert_eq!(details.skills.len(), 1);
    let paragraphs = format_paragraphs(&creature);
    for expected in [
        "Defense|Will|(+2 vs. charms)",
        "Offense|1st (3/day)|Hum (DC 14)",
        "Special Abilities|Jeer (3/day) (Su)|Mocks.",
    ] {
        assert!(paragraphs.contains(&expected.into()), "{paragraphs:#?}");
    }
}

#[test]
fn portfolio_is_read_from_its_xml_stat_blocks() {
    let portfolio = build_portfolio(&[
        (
            "index.xml",
            r#"<document><game folder="pathfinder"/></document>"#,
        ),
        ("statblocks_text/1_Wren.txt", TEXT),
        ("statblocks_xml/1_Wren.xml", EXPORT),
    ]);
    assert_imports_as(portfolio, &EXPORT_EXPECTED);
}

#[test]
fn text_is_read_without_its_rules_and_notice() {
    let creature = import_file(TEXT).unwrap().creatures.remove(0);
    assert_eq!(creature.name, "Wren");
    assert_eq!(
        format_paragraphs(&creature),
        [
            "||Female Elf Bard 2",
            "Special Abilities|Jeer (Su)|Mocks a foe.",
            "Description||Born on a barge.",
        ]
    );
}

#[test]
fn older_portfolio_is_read_from_its_text() {
    let portfolio = format!(
        r#"<document signature="Hero Lab Portfolio"><game folder="pathfinder"/><portfolio>
        <hero heroname="Wren Ash" isally="no"><statblock>{TEXT}</statblock></hero>
        <hero heroname="Rook"/></portfolio></document>"#
    );
    let result = import_file(portfolio).unwrap();
    let expected = "enemy Wren Ash: init=+7 hp=15 ac=15 flat-ac=12";
    assert_eq!(format_creatures(&result), [expected]);
    assert_warnings(&result, &["(Rook) is left out: it has no stat block"]);
}

#[test]
fn unreadable_file_is_refused_with_its_cause() {
    let other_index = r#"<document><game folder="shadow"/></document>"#;
    let portfolio = build_portfolio(&[("index.xml", other_index), ("herolab/lead1.xml", "")]);
    assert!(matches!(
        import_file(portfolio),
        Err(Error::OtherHeroLabGame)
    ));

    let result = import_file(build_portfolio(&[("herolab/lead1.xml", "")]));
    assert!(matches!(result, Err(Error::PortfolioWithoutStatBlocks)));

    let padding = " ".repeat(MAX_FILE_BYTES + 1);
    let result = import_file(build_portfolio(&[("statblocks_xml/1.xml", &padding)]));
    assert!(matches!(result, Err(Error::PortfolioTooLarge)));

    let result = import_file(EXPORT.replace("</document>", ""));
    assert!(matches!(result, Err(Error::Xml(_))));

    let result = import_file(EXPORT.replace("flatfooted", "kac")).unwrap();
    assert_warnings(&result, &["it is not a Pathfinder 1e character"; 2]);
}
