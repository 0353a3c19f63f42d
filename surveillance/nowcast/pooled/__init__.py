"""Forecasts from official rates alone, learned from all of a site's series at once.

    archive    each series as it stood on any day
    scale      the common scale, and wild values
    features   what a series says of itself;  peers: what its family says
    design     those as a table;  bends: their kinks and products
    ridge, network    the two members;  shared_fit: both, fitted to all series
    feedback   the correction by the family's latest errors
    curriculum when the fit is remade, and from which rows
    forecaster the way in

An *origin* is a series' latest official week. A *moment* is an origin and the day on which it is looked at.
"""
