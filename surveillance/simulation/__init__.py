"""The seeded simulation behind the demo. It is never evidence of accuracy."""
