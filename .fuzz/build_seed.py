#!/usr/bin/env python3
"""Write a seed that is binary or has several files to standard output. Needs Python 3.11."""

import argparse
import io
import json
import sqlite3
import sys
import zipfile
from pathlib import Path

SAMPLE_DIRECTORY = Path(__file__).parent.parent / "tests/app/import/samples"
FILE_SEPARATOR = b"\x1c"

# Small pages keep the database within the fuzzer's length limit.
BOOK_SQL = """
PRAGMA page_size = 512;
CREATE TABLE sections (section_id, parent_id, lft, rgt, type, subtype, name, body, description, source);
CREATE TABLE creature_details (section_id, cr, size, creature_type, init, ac, hp, dr, melee, dexterity);
CREATE TABLE creature_spells (section_id, name, body);
CREATE TABLE ability_types (section_id, ability_type);
CREATE TABLE affliction_details (section_id, contracted, save, effect);
INSERT INTO sections VALUES
    (1, NULL, 1, 6, 'creature', NULL, 'Moth, Rust', '<p>It eats <i>nails</i>.</p>', NULL, 'Notes'),
    (2, 1, 2, 5, 'section', 'special_abilities', 'Special Abilities', NULL, NULL, 'Notes'),
    (3, 2, 3, 4, 'ability', NULL, 'Dust', 'Once per day, it can shed dust.', NULL, 'Notes');
INSERT INTO creature_details VALUES
    (1, '1/2', 'Small', 'vermin', '+2', '14, touch 13', '9 (2d8)', '2/&mdash;', 'bite +2 (1d4/&times;3)', '15');
INSERT INTO creature_spells VALUES (1, 'spell-like abilities', '(CL 1st)<p>1/day-<i>glow</i></p>');
INSERT INTO ability_types VALUES (3, 'Extraordinary');
"""


def build_book():
    connection = sqlite3.connect(":memory:")
    connection.executescript(BOOK_SQL)
    return connection.serialize()


def build_fixtures():
    """Return a creature, an action, an attack and a trait as Open5e's Django fixtures."""
    creature = {
        "name": "Weir Crab",
        "size": "small",
        "type": "beast",
        "armor_class": 15,
        "hit_points": 13,
        "hit_dice": "3d6 + 3",
        "initiative_bonus": 1,
        "ability_score_dexterity": 13,
        "challenge_rating": "0.250",
    }
    action = {
        "parent": "crab",
        "name": "Pinch",
        "action_type": "ACTION",
        "desc": "Melee Attack Roll: +3, reach 5 ft. 4 (1d6 + 1) Slashing damage.",
        "uses_type": "PER_DAY",
        "uses_param": 3,
    }
    attack = {"parent": "pinch", "name": "Pinch attack", "to_hit_mod": 3}
    trait = {"parent": "crab", "name": "Amphibious", "desc": "It breathes air and water."}
    records = {"crab": creature, "pinch": action, "pinch-attack": attack, "amphibious": trait}
    files = [json.dumps([{"pk": key, "fields": fields}]).encode() for key, fields in records.items()]
    return FILE_SEPARATOR.join(files)


def build_portfolio():
    """Return a Hero Lab portfolio."""
    index = """<document signature="Portfolio Index"><characters><character name="Pell Arden"><statblocks>
        <statblock format="xml" folder="statblocks_xml" filename="1.xml"/>
        </statblocks></character></characters></document>"""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("index.xml", index)
        archive.write(SAMPLE_DIRECTORY / "hero-lab.xml", "statblocks_xml/1.xml")
    return buffer.getvalue()


def main():
    builders = {"book": build_book, "fixtures": build_fixtures, "portfolio": build_portfolio}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=builders)
    sys.stdout.buffer.write(builders[parser.parse_args().kind]())


if __name__ == "__main__":
    main()
