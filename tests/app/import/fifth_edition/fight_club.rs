//! Compendiums of Fight Club 5.

use super::support::{EDITION_2014, format_details, format_paragraphs, import_edition};
use crate::support::import::{assert_warnings, format_keys};

const COMPENDIUM: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<compendium version="5">
  <spell><name>Mist</name></spell>
  <monster>
    <name>Moss &amp; Bone</name><size>H</size><type>undead</type><alignment>Neutral Evil</alignment>
    <ac>15 (bark)</ac><hp>45 (6d12+6)</hp><dex>8</dex><init>3</init><save>Dex +2</save>
    <skill>Stealth +2</skill><passive>11</passive><cr>4</cr><vulnerable>fire</vulnerable><immune/>
    <action>
      <name>Slam</name>
      <text>Melee Weapon Attack: +6 to hit, reach 10 ft., one target. 11 (2d6 + 4) necrotic damage.</text>
      <attack>Slam|+6|2d6+4</attack>
    </action>
    <action><name>Hurl (Bonus Action)</name><text>A skull.</text><attack>Hurl|2|1d8</attack></action>
    <legendary><text>It can take 2 legendary actions.</text></legendary>
    <legendary><name>Lair Actions</name></legendary>
    <legendary><text>Roots stir.</text><text>Fog rolls in.</text></legendary>
    <spells>mist</spells><slots>2, 0</slots>
  </monster>
  <monster><name>Smudge</name><dex>quick</dex></monster>
</compendium>"#;

#[test]
fn monsters_of_a_compendium_are_read_whole() {
    let result = import_edition(EDITION_2014, COMPENDIUM);
    assert_warnings(
        &result,
        &["monster 2 (Smudge) is left out: dex `quick` is not a number"],
    );
    let creature = &result.creatures[0];
    assert_eq!(creature.name, "Moss & Bone");
    assert_eq!(
        format_keys(creature),
        "dex=8 init=+3 hp=45 ac=15 dex-save=2 vulnerable=fire counter=\"Legendary Actions:2:turn\" \
         counter=\"1st-level slots:2:long\" attack=Slam:+6:2d6+4:necrotic attack=Hurl:+2:1d8"
    );
    assert_eq!(
        format_details(creature),
        "Huge undead, Neutral Evil | undead | 4 | 6d12+6 | bark | Stealth +2"
    );
    assert_eq!(
        format_paragraphs(creature)[4..],
        [
            "Bonus Actions/Hurl (Bonus Action): A skull.\nAttack: +2 to hit. Hit: 1d8 damage.",
            "Legendary Actions/: It can take 2 legendary actions.",
            "Lair Actions/: Roots stir.\nFog rolls in.",
        ]
    );
}
