"""The kinds of flu post that are counted each day, in the order in which they are stored."""

CLASSES = ("keywords", "all flu", "infection", "infection by self", "awareness", "topic model")
# No count of fewer is public, as it might point to a person.
MIN_POSTS = 5
