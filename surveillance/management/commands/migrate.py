from django.core.checks import Tags
from django.core.management.commands import migrate


class Command(migrate.Command):
    # The other checks load every view and the admin, which takes longer than most migrations.
    requires_system_checks = [Tags.database, Tags.models]
