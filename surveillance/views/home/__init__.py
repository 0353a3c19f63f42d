"""The home page: every region at a glance."""
