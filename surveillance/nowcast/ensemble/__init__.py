"""The `default` and `history` models.

Every array here has a row per week. Row c holds what could be said when week c was the latest official
one, and depends on no later rate. One sweep thus gives today's estimate together with the out-of-sample
record from which weights and bounds are learned. docs/accuracy.md describes the method.
"""
