//! Delimited text files.

use ondeck::limits::MAX_NAME_CHARS;

use crate::support::files::{encode_latin1, encode_utf16};
use crate::support::import::{
    IMP_EXPECTED, IMP_STAT_BLOCK, TABLE_CSV, TABLE_EXPECTED, assert_imports_as, assert_warnings,
    format_creatures, format_paragraphs, get_first_modifier, import_file, import_with_ruleset,
};

#[test]
fn delimiter_header_and_encoding_variants_import_identically() {
    let variants = [
        TABLE_CSV.to_owned(),
        TABLE_CSV.replace(',', ";").replace(";31;", ";31,0;"),
        TABLE_CSV.replace(',', "\t"),
        TABLE_CSV.replace(',', " | "),
        TABLE_CSV.replace('\n', ",,\r\n,,,\r\n"),
        TABLE_CSV
            .replace("-1", "–1")
            .replace("+7", "'+7")
            .replace("31", "3.1E+01"),
        TABLE_CSV.replace(
            "Name,Side,Init,Dex,HP,AC",
            "NAME, side ,Initiative,DEX score,Hit_Points (max),Armor Class",
        ),
        TABLE_CSV
            .replace("ë", "e\u{308}")
            .replace("pc", "Player")
            .replace("enemy", "Monster"),
        TABLE_CSV.replace("Bog", "Name,Side,Init,Dex,HP,AC\nBog"),
        format!("\u{feff}sep=,\n[Act 1] Monsters; and heroes\n\n{TABLE_CSV}"),
        format!("[Act 1]\n{TABLE_CSV}"),
        format!("```csv\n{TABLE_CSV}```"),
        "ac,hp,dex,init,side,name\n18,31,17,7,pc,Zoë\n16,9,8,-1,,Bog Imp".into(),
    ];
    for text in variants {
        assert_imports_as(text, &TABLE_EXPECTED);
    }
    assert_imports_as(encode_utf16(TABLE_CSV), &TABLE_EXPECTED);
    assert_imports_as(encode_latin1(TABLE_CSV), &TABLE_EXPECTED);
}

#[test]
fn cells_may_use_stat_block_notation_and_feats_count_once() {
    let tsv = "Name\tInit\tAC\tHP\tDex\tFeats\tDefensiveAbilities\n\
               Bog Imp\t+6M; Senses scent\t16, touch 13, flat-footed 14 (+2 Dex)\t9 (2d8)\t15\t\
               Improved Initiative\timproved uncanny dodge\n\
               Mud Hen\t\t—\t3/12\t12\tCold Celerity, Improved InitiativeB\t";
    let mud_hen = r#"enemy Mud Hen: dex=12 hp=12 with="Improved Initiative""#;
    let imp = r#"enemy Bog Imp: dex=15 init=+6 hp=9 ac=16 flat-ac=14 level=2 with="Uncanny Dodge""#;
    assert_imports_as(tsv, &[imp, mud_hen]);
}

#[test]
fn lines_of_a_stat_block_are_columns() {
    let tsv = "Name\tFeats\tMelee\tDR\tSaves\tWisdom\tSubtype\tType\tSize\tCR\tSenses\tResist\n\
               Wight\tDodge\tslam +4 (1d4+1)\t5/magic\tFort +3, Ref +2, Will +5\t13\tcold\tUndead\t\
               Medium\t0.5\tscent\tfire 5";
    let expected = "enemy Wight: with=Undead wis=13 fort=3 ref=2 will=5 dr=5/magic resist=fire:5 \
                    attack=slam:+4:1d4+1:bludgeoning:magic";
    assert_imports_as(tsv, &[expected]);
    let creature = import_file(tsv).unwrap().creatures.remove(0);
    assert_eq!(
        format_paragraphs(&creature),
        [
            "|Senses|scent",
            "Defense|DR|5/magic",
            "Defense|Resist|fire 5",
            "Offense|Melee|slam +4 (1d4+1)",
            "Statistics|Feats|Dodge",
        ]
    );
    let details = creature.stat_block.details.unwrap();
    assert_eq!(details.subtitle, "Medium undead (cold)");
    assert_eq!(details.challenge_rating.unwrap().to_string(), "1/2");

    let result = import_file("Name,CR,HP\nRat,2-Jan,4").unwrap();
    assert_eq!(format_creatures(&result), ["enemy Rat: hp=4"]);
    assert_warnings(&result, &["CR `2-Jan` is not a whole number"]);
}

#[test]
fn table_of_another_game_gets_no_pathfinder_rules() {
    let csv =
        "Name,Type,HP,Attacks,Resistances\nHound,Fiend,9 (2d8),bite +4 (1d6 piercing),lightning";
    let result = import_with_ruleset("dnd5e-2014", csv).unwrap();
    let expected = "enemy Hound: hp=9 resist=lightning attack=bite:+4:1d6:piercing";
    assert_eq!(format_creatures(&result), [expected]);
    let details = result.creatures[0].stat_block.details.as_ref().unwrap();
    assert_eq!(details.creature_type.as_deref(), Some("fiend"));
}

#[test]
fn party_sheet_needs_no_side_column() {
    for csv in [
        "PC,Init\nWren,2",
        "Player,Init\nWren,2",
        "Player,PC,Init\nSam,Wren,2",
        "Player,Character,Init\nSam,Wren,2",
        "Name,Type,Init\nWren,PC,2",
        "PC,Init,HP\nPC,Init,HP\nWren,2,",
    ] {
        assert_imports_as(csv, &["pc Wren: init=+2"]);
    }
}

#[test]
fn each_invalid_row_is_reported_with_its_reason() {
    let long_name = "x".repeat(MAX_NAME_CHARS + 1);
    let csv = format!(
        "Name,Side,Init,Dex\n\nA,,fast,\nB,,1.5,\nC,,,+2\nD,,,-3\nE,villain,1,\n,,1,\n@F,,1,\n\
         {long_name},,1,\nG,Monster,1,2,3\nH,,1.000,\nWren,,2,\nTotal,,9,\n\"I,,1,\nJ,,1,\n"
    );
    let result = import_file(csv).unwrap();
    assert_eq!(format_creatures(&result), ["enemy Wren: init=+2"]);
    let expected_warnings = [
        "line 3 (A) is left out: Init `fast` is not a number",
        "whole number",
        "is a modifier",
        "DEX is 0 to 1000, not -3",
        "Side `villain`",
        "line 8 is left out: it has no name",
        "start with @",
        "at most 100 characters",
        "more cells than the header",
        "thousands or a decimal",
        "(Total)",
        "a quote is not closed, so it runs on over 2 lines",
    ];
    assert_warnings(&result, &expected_warnings);
}

#[test]
fn misspelled_or_redundant_columns_are_reported() {
    let csv = "Name,Intiative,Dex (mod),HP,Max HP,Size\nWren,3,2,5,9,Small";
    let result = import_file(csv).unwrap();
    assert_eq!(format_creatures(&result), ["enemy Wren: hp=9"]);
    assert_warnings(
        &result,
        &[
            "(`HP`) is passed over for `Max HP`",
            "head it `Init`",
            "head it `DEX`",
        ],
    );
}

#[test]
fn ruleset_stats_are_columns_and_determine_the_side() {
    let csv = "Name,E/L,AP,Score\nWren,3,2,\nRook,7,2,\nOgre,,1,4";
    let result = import_with_ruleset("immortal-passive", csv).unwrap();
    assert_eq!(
        format_creatures(&result),
        ["pc Wren: el=3 ap=2", "enemy Ogre: score=4 ap=1"]
    );
    assert_warnings(&result, &["E/L is 2 to 5, not 7"]);

    let result = import_with_ruleset("immortal-passive", "Name,Side\nWren,pc").unwrap();
    assert_warnings(&result, &["it needs E/L"]);

    let csv = "Name,Speed,With\nWren,1,\"swashbuckler, Parrot\"";
    let result = import_with_ruleset("defilar", csv).unwrap();
    assert_eq!(get_first_modifier(&result, "defilar"), Some(2));
    assert_warnings(&result, &["no entry `Parrot`"]);
}

#[test]
fn stats_of_other_rulesets_are_kept_with_a_warning() {
    let result = import_file("Name,E/L,Speed\nWren,3,30 ft.").unwrap();
    assert_eq!(format_creatures(&result), ["pc Wren: el=3"]);
    assert_warnings(
        &result,
        &[
            "`E/L` means nothing in Pathfinder 1e",
            "for the rules defilar",
        ],
    );

    let result = import_with_ruleset("defilar", TABLE_CSV).unwrap();
    assert_eq!(format_creatures(&result), TABLE_EXPECTED);
    let result = import_with_ruleset("freeform", IMP_STAT_BLOCK).unwrap();
    assert_eq!(format_creatures(&result), [IMP_EXPECTED]);
}
