class Refusal(Exception):
    """Input that cannot be used. The message names the cause, for the person who supplied it."""
