"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from softclust.app.cli.main import main
from softclust.app.scaling import measure
from tests.samples import SAMPLES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    return [text for kind, text in fenced if kind == language]


def commands(page, language):
    lines = "".join(blocks(page, language)).splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("softclust ")]


@pytest.mark.parametrize("example", blocks(ROOT / "docs" / "python.md", "python"))
def test_python_examples(example):
    exec(example, {})


@pytest.mark.parametrize("page", ["README.md", "docs/command-line.md"])
def test_command_examples(page, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    examples = commands(ROOT / page, "sh")
    assert examples
    for words in examples:
        with pytest.raises(SystemExit, match=r"^0$"):
            main(words)


@pytest.mark.parametrize("words", commands(ROOT / "docs" / "scaling.md", ""), ids=" ".join)
def test_scaling_examples(words, tmp_path, monkeypatch, capsys, qapp):
    monkeypatch.chdir(tmp_path)
    in_full = measure.measure
    monkeypatch.setattr(
        measure, "measure", lambda plan, *rest: in_full(replace(plan, repeats=1), *rest)
    )
    Path("customers.csv").write_bytes((SAMPLES / "penguins.csv").read_bytes())
    with pytest.raises(SystemExit, match=r"^0$"):
        main(words)
    assert "Karp-Flatt" in capsys.readouterr().out
    assert all(Path(word).stat().st_size for word in words if "." in word and ".." not in word)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
