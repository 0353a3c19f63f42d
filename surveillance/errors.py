import re

LONGEST_DESCRIPTION = 300


class Refusal(Exception):
    """Input that cannot be used. The message names the cause, for the person who supplied it."""


def describe(error: BaseException) -> str:
    """Of any other error only the first line, as a database goes on to quote the row, which may be a post."""
    if isinstance(error, Refusal):
        return str(error)
    first_line = str(error).partition("\n")[0]
    name = type(error).__name__
    return f"{name}: {first_line}"[:LONGEST_DESCRIPTION] if first_line else name


def printable(file_name: str) -> str:
    """The system hands over a name that is not UTF-8 with surrogates in it, which no database can store."""
    return file_name.encode(errors="replace").decode()


def without_options(error: object) -> str:
    """A refusal for the admin, which has fields in place of the command's options that it suggests."""
    return re.sub(r" \(--[^()]*\)", "", str(error))
