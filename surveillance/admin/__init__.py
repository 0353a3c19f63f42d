from django.contrib import admin

from surveillance.admin import markers, records, regions, reports, thresholds

__all__ = ["markers", "records", "regions", "reports", "thresholds"]

admin.site.site_header = admin.site.site_title = "Flu Detector"
admin.site.index_title = "Data and runs"
