import random

import pytest

import hybrid
from hybrid.formats.markup import reordered
from hybrid.formats.text import read_lines, write_lines
from tests.engine.decode.test_chart import random_rule, rule_line


def normal(line):
    fields = [field.split() for field in line.split("|||")]
    return (
        fields[0],
        fields[1],
        [*map(float, fields[2])],
        sorted(fields[3]),
        [*fields, [], [], []][5:7],
    )


def pack_random(folder, seed):
    rng = random.Random(seed)
    lines = [rule_line(*random_rule(rng, "XA")) for _ in range(40)]
    lines += ["X é [X] ||| N [N] ||| 0.25 ||| 1-0 0-0 ||| 1 1 1 ||| new 2 ||| {{Counts 1 1 1}}"]
    write_lines(folder / "rules", lines)
    hybrid.pack_rules(folder / "rules", folder / "disk")
    return lines


@pytest.mark.parametrize("seed", range(5))
def test_rules_come_back_from_disk(tmp_path, cli, seed):
    lines = pack_random(tmp_path, seed)
    cli("rules", "unpack", tmp_path / "disk", "-o", tmp_path / "back")
    assert sorted(map(normal, read_lines(tmp_path / "back"))) == sorted(map(normal, lines))


def test_mosess_on_disk_table_is_read(golden, tmp_path):
    hybrid.unpack_rules(golden / "tree.labelled-rules.ondisk", tmp_path / "back")
    expected = read_lines(golden / "tree.labelled-rules")
    assert list(map(normal, read_lines(tmp_path / "back"))) == list(map(normal, expected))


@pytest.mark.parametrize("name", ["Source.dat", "TargetColl.dat", "TargetInd.dat", "Vocab.dat"])
def test_damage_on_disk_is_an_error_or_other_rules(tmp_path, name):
    pack_random(tmp_path, 0)
    rng, file, refused = random.Random(name), tmp_path / "disk" / name, 0
    sound = file.read_bytes()
    for attempt in range(60):
        data = bytearray(sound)
        data[rng.randrange(len(data))] = rng.choice([0, 1, 127, 255])
        file.write_bytes(data if attempt else data[: len(data) // 2])
        try:
            hybrid.unpack_rules(tmp_path / "disk", tmp_path / "back")
        except hybrid.HybridError:
            refused += 1
    assert refused > 5


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("a [X] ||| b [X] ||| 1\rb [X] ||| c [X] ||| 1", "lone CR"),
        ("a ||| b ||| 1", "does not end in a label"),
        ("a [b] [X] ||| b [X] ||| 1", "a gap lacks a label"),
        ("a [X][X] [X] ||| [X][X] [X] ||| 1", "each gap needs one link"),
        ("a [X][X] [X] ||| [X][X] [X] ||| 1 ||| 0-0", "joins a gap and a word"),
        ("[X][X] a [X] ||| [X][X] [X][X] [X] ||| 1 ||| 0-0 0-1", "each gap needs one link"),
        ("a [X] ||| b [X] ||| 1 ||| 1-1", "names a side's label"),
    ],
)
def test_a_malformed_rule(tmp_path, refusal, rule, message):
    write_lines(tmp_path / "rules", ["a [X] ||| b [X] ||| 1", rule])
    said = refusal("rules", "pack", tmp_path / "rules", "-o", tmp_path / "disk")
    assert "rules:2: " in said and message in said and not (tmp_path / "disk").exists()


def test_phrases_become_flat_rules(tmp_path, cli, refusal):
    write_lines(tmp_path / "phrases", ["a b ||| c ||| 0.5 ||| 1-0"])
    cli("rules", "flat", tmp_path / "phrases", "-o", tmp_path / "rules")
    assert read_lines(tmp_path / "rules") == ["a b [X] ||| c [X] ||| 0.5 ||| 1-0"]
    assert "holds rules" in refusal("rules", "flat", tmp_path / "rules", "-o", tmp_path / "again")


def test_marked_words_move_together():
    line = 'a <t translation="x"> b <u> c </u> </t> d <wall/>'
    expected = 'd <t translation="x"> b <u> c </u> </t> a <wall/>'
    assert reordered(line, [2, 3, 1, 0]) == (expected, [3, 1, 2, 0])
