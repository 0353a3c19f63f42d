"""Tells reports of infection from awareness, after Lamb, Paul and Dredze (2013)."""
