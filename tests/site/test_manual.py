"""The docs' commands parse, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from django.core.management import get_commands, load_command_class

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

# What follows the program's name, up to a comment, a redirection or the end of the code.
COMMAND_LINE = re.compile(r"(?:^ {4,}(?:.*[ /])?|`)fludetector ([a-z][^`#<>|)\n]*)", re.MULTILINE)
# A row of the tables of commands starts with one or more, as code.
TABLE_ROW = re.compile(r"^\| (`[a-z_]+[ `].*?) \| ", re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
# The recipe that adds these comes just before the commands that use them.
ADDED_BY_RECIPES = {"--model last": "--model history", "--indicator pneumonia": "--indicator ari"}


def parser_of(command):
    return load_command_class(get_commands()[command], command).create_parser("fludetector", command)


def command_lines(page):
    text = page.read_text("utf-8").replace("\\\n", " ")
    for added, present in ADDED_BY_RECIPES.items():
        text = text.replace(added, present)
    return [shlex.split(line) for line in COMMAND_LINE.findall(text)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_every_command_line_parses(page):
    for command, *arguments in command_lines(page):
        parser_of(command).parse_args(arguments)


def test_command_lines_are_found_in_blocks_in_sentences_and_behind_docker():
    found = command_lines(ROOT / "docs/operations.md")
    for line in ["serve"], ["collect", "--follow"], ["restore", "-"]:
        assert line in found


def test_the_page_of_commands_has_them_all_and_only_real_options():
    rows = TABLE_ROW.findall((ROOT / "docs/commands.md").read_text("utf-8"))
    usages = [usage for row in rows for usage in re.findall("`(.*?)`", row)]
    own = {command for command, app in get_commands().items() if app == "surveillance"}
    assert own <= {usage.split()[0] for usage in usages}
    for usage in usages:
        real = parser_of(usage.split()[0]).format_usage()
        assert set(re.findall(r"--[\w-]+", usage)) <= set(re.findall(r"--[\w-]+", real)), usage


@each_page
def test_every_link_leads_somewhere(page):
    for path, anchor in LINK.findall(page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
