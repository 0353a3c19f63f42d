"""The time to preview and to store a report through the admin, into an empty site and over itself.

python -m benchmarks.upload_speed ILINet.csv
"""

import sys
from pathlib import Path

from benchmarks.throwaway import new_site, timed

with new_site():
    from django.contrib.auth.models import User
    from django.test import Client

    from surveillance.models import OfficialRate

    client = Client()
    client.force_login(User.objects.create_superuser("analyst"))
    for occasion, fields in (("empty site", {}), ("a new edition", {"published": "2026-12-31"})):
        with Path(sys.argv[1]).open("rb") as file, timed(f"Preview, {occasion}"):
            preview = client.post("/admin/surveillance/report/add/", {"file": file, **fields}, follow=True)
        with timed(f"Store, {occasion}"):
            client.post(preview.request["PATH_INFO"], {"confirm": "1"}, follow=True)
        print(f"{OfficialRate.objects.count():,} rates are stored")
