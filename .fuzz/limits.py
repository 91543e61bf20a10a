#!/usr/bin/env python3
"""Check that each input limit accepts input at its bound, and rejects input one past it.

Each run is restricted to 1 GiB of address space and 60 seconds. Linux only.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

MIB = 1 << 20
ADDRESS_SPACE_KIB = 1 << 20
TIMEOUT_SECONDS = 60
MAX_MESSAGE_BYTES = 300
RESOURCE_LIMIT_PREFIX = [
    "sh",
    "-c",
    f'ulimit -v {ADDRESS_SPACE_KIB}; exec timeout {TIMEOUT_SECONDS} "$@"',
    "sh",
]
ACCEPTED_EXIT_CODES = [0]
REJECTED_EXIT_CODES = [1, 2]

RUN = ["run"]
ODDS = ["odds"]
CHECK_RULES = ["rules", "check"]
IMPORT = ["import", "--dry-run"]

# Records are padded, so that the largest file has slightly fewer of them than the limit on entries.
RECORD_BYTES = 170
STAT_BLOCK = "Imp CR 1\nXP 400\nInit +6\nAC 14\nhp 9 (2d8)".ljust(RECORD_BYTES) + "\n\n"
JSON_CREATURE = (
    '{"Name": "Imp", "HP": {"Value": 9}, "AC": {"Value": 14}, "Abilities": {"Dex": 12}},'
).ljust(RECORD_BYTES)
EXPORT_FIXTURE = Path(__file__).parent.parent / "tests/fixtures/format-1/export.json"
RELATIONSHIP_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class Limit(NamedTuple):
    name: str
    bound: int
    subcommand: list[str]
    build_input: Callable[[int], str | bytes]


class RunResult(NamedTuple):
    exit_code: int
    seconds: float
    error_message: str


def repeat_line(count, template):
    """Return `count` lines of `template`, with each line's index in its placeholders."""
    return "".join(template.format(index) + "\n" for index in range(count))


def repeat_key(count, template):
    """Like `repeat_line`, but put a space before each copy and return one line."""
    return "".join(" " + template.format(index) for index in range(count))


def fill_to_length(length, prefix, unit, suffix=""):
    """Return exactly `length` characters: `prefix`, copies of `unit`, spaces and `suffix`."""
    unit_count = (length - len(prefix) - len(suffix)) // len(unit)
    return (prefix + unit * unit_count).ljust(length - len(suffix)) + suffix


def build_script(commands=""):
    return f"rules pathfinder auto=all\nadd pc Ana hp=9\n{commands}\nstart\nnext\n"


def build_effects_script(count):
    effects = "".join(f"effect o{index // 100 + 1} e{index % 100}\n" for index in range(count))
    return build_script(f"add enemy Orc x31\n{effects}")


def build_ongoing_effects_script(count):
    """Return a script in which one `next` fires `count` effects, whose bearers are all out."""
    effects = "".join(
        f"effect o{index // 100 + 1} e{index % 100} heal=1000d2-2000\n" for index in range(count)
    )
    return build_script(f"add enemy Orc x31 hp=9 out=yes\n{effects}")


def build_keys_script(count, template):
    """Return a script that gives 599 combatants `count` keys each."""
    return build_script("add enemy Orc x599" + repeat_key(count, template))


def build_attack_script(roll_count, multiplier):
    bonuses = "/".join(["+20"] * roll_count)
    return build_script(f"set Ana attack=Bite:{bonuses}:1000d100:2-20/x{multiplier}\nattack Ana Bite")


def build_ruleset(extra_toml="", pc_formula="d20"):
    return f'[order]\npc = "{pc_formula}"\nnpc = "d20"\n{extra_toml}\n'


def build_row_xml(row_number, values_by_column):
    cells = "".join(
        f'<c r="{column}{row_number}" t="inlineStr"><is><t>{value}</t></is></c>'
        for column, value in values_by_column.items()
    )
    return f'<row r="{row_number}">{cells}</row>'


def build_relationships_xml(kind, targets):
    relationships = "".join(
        f'<Relationship Id="r{index}" Type="{RELATIONSHIP_NAMESPACE}/{kind}" Target="{target}"/>'
        for index, target in enumerate(targets)
    )
    return f"<Relationships>{relationships}</Relationships>"


def build_workbook(sheet_count=1, last_row_number=2, unpacked_size=0):
    """Return an XLSX file, padded with spaces so that it unpacks to at least `unpacked_size`."""
    header_row = build_row_xml(1, {"A": "Name", "J": "HP"})
    last_row = build_row_xml(last_row_number, {"A": "Imp", "J": 9})
    sheet_xml = f"<worksheet><sheetData>{header_row}{last_row}</sheetData></worksheet>"
    sheet_list = repeat_line(sheet_count, '<sheet name="S{0}" r:id="r{0}"/>')
    sheet_paths = [f"worksheets/{index}.xml" for index in range(sheet_count)]
    parts = {
        "_rels/.rels": build_relationships_xml("officeDocument", ["xl/workbook.xml"]),
        "xl/workbook.xml": f"<workbook><sheets>{sheet_list}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": build_relationships_xml("worksheet", sheet_paths),
    }
    for path in sheet_paths:
        parts[f"xl/{path}"] = sheet_xml
    padding = " " * (unpacked_size - sum(map(len, parts.values())))
    parts[f"xl/{sheet_paths[0]}"] = sheet_xml.replace("</sheetData>", padding + "</sheetData>")

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, xml in parts.items():
            archive.writestr(path, xml)
    return buffer.getvalue()


def build_export(size):
    """Return a format-1 export of `size` bytes, with one table of many copies of a fight."""
    export = json.loads(EXPORT_FIXTURE.read_text())
    table = export["tables"][0]
    table.update(current=0, fights=table["fights"][:1])
    export["tables"] = [table]
    text = json.dumps(export, separators=(",", ":"))
    fight = json.dumps(table["fights"][0], separators=(",", ":"))
    fight_end = -len("]}]}")
    return fill_to_length(size, text[:fight_end], "," + fight, text[fight_end:])


COMMAND_LIMITS = [
    Limit("combatants", 600, RUN, lambda count: build_script(f"add enemy Orc x{count - 1}")),
    Limit(
        "combatants for odds", 600, ODDS, lambda count: f"rules pathfinder\nadd enemy Orc x{count}"
    ),
    Limit("name", 100, RUN, lambda length: build_script("add pc " + "é" * length)),
    Limit(
        "line",
        4096,
        RUN,
        lambda length: build_script(fill_to_length(length, "add pc Bo", " ", "hp=1")),
    ),
    Limit("number", 10**6, RUN, lambda value: build_script(f"damage Ana {value}")),
    Limit("bonus", 1000, RUN, lambda value: build_script(f"set Ana bonus=+{value}")),
    Limit("stat", 1000, RUN, lambda value: build_script(f"set Ana dex={value}")),
    Limit("effects", 100, RUN, lambda count: build_script(repeat_line(count, "effect Ana e{}"))),
    Limit(
        "bonuses", 100, RUN, lambda count: build_script(repeat_line(count, "set Ana bonus=+1:t{}"))
    ),
    Limit(
        "entries held",
        100,
        RUN,
        lambda count: build_script(repeat_line(count, "define e{0} bonus=1\nset Ana with=e{0}")),
    ),
    Limit("effects in all", 3000, RUN, build_effects_script),
    Limit("turns", 10, RUN, lambda count: build_script(f"add enemy Orc x50 turns={count}")),
    Limit("dice in an amount", 1000, RUN, lambda count: build_script(f"damage Ana {count}d100")),
    Limit(
        "damage types",
        20,
        RUN,
        lambda count: build_script("damage Ana 1" + repeat_key(count, "type=t{}")),
    ),
    Limit(
        "checks",
        20,
        RUN,
        lambda count: build_script(
            "add enemy Orc hp=9\noption auto=none\n"
            + repeat_line(count, "damage Orc 1 save=ref:{}")
            + "option auto=all"
        ),
    ),
    Limit("counters", 30, RUN, lambda count: build_keys_script(count, "counter=c{}:1:turn")),
    Limit("attacks", 30, RUN, lambda count: build_keys_script(count, "attack=a{}:+1:1000d100")),
    Limit("resistances", 30, RUN, lambda count: build_keys_script(count, "resist=t{}:5")),
    Limit("vulnerabilities", 30, RUN, lambda count: build_keys_script(count, "vulnerable=t{}")),
    Limit("immunities", 30, RUN, lambda count: build_keys_script(count, "immune=t{}")),
    Limit("rolls in an attack", 12, RUN, lambda count: build_attack_script(count, 12)),
    Limit("critical multiplier", 12, RUN, lambda multiplier: build_attack_script(12, multiplier)),
    Limit("ongoing effects in all", 3000, RUN, build_ongoing_effects_script),
    Limit(
        "script",
        32 * MIB,
        RUN,
        lambda size: fill_to_length(size, build_script(), "damage Ana 1\nheal Ana 1\n#".ljust(250) + "\n"),
    ),
]

RULESET_LIMITS = [
    Limit("dice", 20, CHECK_RULES, lambda count: build_ruleset(pc_formula=f"{count}d100")),
    Limit("sides", 100, CHECK_RULES, lambda count: build_ruleset(pc_formula=f"20d{count}")),
    Limit(
        "formula",
        200,
        CHECK_RULES,
        lambda length: build_ruleset(pc_formula=fill_to_length(length, "d6", "+1")),
    ),
    Limit(
        "brackets",
        16,
        CHECK_RULES,
        lambda depth: build_ruleset(pc_formula="d6+" + "max(1," * depth + "1" + ")" * depth),
    ),
    Limit(
        "cards",
        200,
        CHECK_RULES,
        lambda count: f"[deck]\nranks = {[str(rank) for rank in range(count)]}",
    ),
    Limit(
        "stats",
        100,
        CHECK_RULES,
        lambda count: build_ruleset("[stats]\n" + repeat_line(count, "s{} = {{ default = 0 }}")),
    ),
    Limit(
        "options",
        100,
        CHECK_RULES,
        lambda count: build_ruleset("[options]\n" + repeat_line(count, 'o{} = "An option"')),
    ),
    Limit(
        "tie steps", 20, CHECK_RULES, lambda count: build_ruleset(f"ties = {['pcs first'] * count}")
    ),
    # The base ruleset has two entries of its own.
    Limit(
        "catalogue",
        5000,
        CHECK_RULES,
        lambda count: (
            'extends = "defilar"\n[catalogue]\n' + repeat_line(count - 2, "e{}.bonus = 1")
        ),
    ),
    Limit(
        "ruleset file",
        MIB,
        CHECK_RULES,
        lambda size: fill_to_length(size, "conditions = [", '"Prone",\n', "]\n" + build_ruleset()),
    ),
]

IMPORT_LIMITS = [
    Limit(
        "import: stat blocks", 32 * MIB, IMPORT, lambda size: fill_to_length(size, "", STAT_BLOCK)
    ),
    Limit(
        "import: one JSON array",
        32 * MIB,
        IMPORT,
        lambda size: fill_to_length(size, f'[{JSON_CREATURE}{{"Name": "Imp", "AC": [', "1,", "1]}]"),
    ),
    Limit(
        "import: JSON",
        32 * MIB,
        IMPORT,
        lambda size: fill_to_length(size, "[", JSON_CREATURE, "{}]"),
    ),
    Limit(
        "import: one cell of feats",
        32 * MIB,
        IMPORT,
        lambda size: fill_to_length(size, "Name,Feats\nRat,Dodge\nImp,", "a;"),
    ),
    Limit(
        "import: creatures",
        200_000,
        IMPORT,
        lambda count: "Name,Init,Dex,HP,AC\n" + repeat_line(count, "Imp {},+6,15,9,16"),
    ),
    Limit(
        "import: columns", 16384, IMPORT, lambda count: "Name,HP" + ",x" * (count - 2) + "\nImp,9"
    ),
    Limit("workbook: unpacked", 128 * MIB, IMPORT, lambda size: build_workbook(unpacked_size=size)),
    Limit(
        "workbook: rows of ten cells",
        10**6,
        IMPORT,
        lambda count: build_workbook(last_row_number=count),
    ),
    Limit("workbook: sheets", 100, IMPORT, lambda count: build_workbook(sheet_count=count)),
    Limit("export", 128 * MIB, IMPORT, build_export),
]


def run_program(program, subcommand, content):
    """Run `subcommand` on a file that holds `content`, with an empty data directory."""
    with tempfile.TemporaryDirectory() as data_directory, tempfile.TemporaryFile() as stderr:
        input_path = Path(data_directory, "input.toml" if subcommand == CHECK_RULES else "input")
        input_path.write_bytes(content.encode() if isinstance(content, str) else content)
        start_time = time.monotonic()
        process = subprocess.run(
            [*RESOURCE_LIMIT_PREFIX, program, *subcommand, input_path],
            stdout=subprocess.DEVNULL,
            stderr=stderr,
            env={**os.environ, "ONDECK_DATA": data_directory},
            check=False,
        )
        seconds = time.monotonic() - start_time
        stderr.seek(0)
        first_line = stderr.readline(MAX_MESSAGE_BYTES).decode(errors="replace").strip()
    return RunResult(process.returncode, seconds, first_line.replace(str(input_path), "FILE"))


def check_size(program, limit, size, expected_exit_codes):
    """Print the result for an input of `size`, and return whether it is the expected one."""
    result = run_program(program, limit.subcommand, limit.build_input(size))
    is_expected = result.exit_code in expected_exit_codes
    verdict = "ok" if is_expected else f"EXIT {result.exit_code}"
    print(
        f"{verdict:8} {limit.name:28} {size:11,} {result.seconds:6.2f} s  {result.error_message}",
        flush=True,
    )
    return is_expected


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of the ondeck binary")
    parser.add_argument(
        "filters", nargs="*", help="check only limits whose name contains one of these"
    )
    args = parser.parse_args()

    results = []
    for limit in [*COMMAND_LIMITS, *RULESET_LIMITS, *IMPORT_LIMITS]:
        if args.filters and not any(text in limit.name for text in args.filters):
            continue
        results.append(check_size(args.program, limit, limit.bound, ACCEPTED_EXIT_CODES))
        results.append(check_size(args.program, limit, limit.bound + 1, REJECTED_EXIT_CODES))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
