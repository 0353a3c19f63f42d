"""Lets public pages share what they all read, such as the holds, for as long as the pages are cached."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

Answers = dict[Hashable, Any]
Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_answers: ContextVar[Answers | None] = ContextVar("answers", default=None)


@contextmanager
def sharing(answers: Answers) -> Iterator[None]:
    """Inside it, shared queries are answered from `answers`. Its owner drops that when the data changes."""
    token = _answers.set(answers)
    try:
        yield
    finally:
        _answers.reset(token)


def shared(query: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Outside `sharing`, as in tasks and the admin, it reads the database every time.

    Other threads get the same answer, so do not change it. Its arguments must have few possible values.
    """
    parameters = signature(query)

    @wraps(query)
    def answer(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Answer:
        answers = _answers.get()
        if answers is None:
            return query(*arguments, **keywords)
        call = parameters.bind(*arguments, **keywords)
        call.apply_defaults()
        key = query, call.args
        if key not in answers:
            answers[key] = query(*arguments, **keywords)
        known: Answer = answers[key]
        return known

    return answer
