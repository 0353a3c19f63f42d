"""The regions, urban centres, feeds and English markers that every site starts with."""

from django.apps.registry import Apps
from django.db import migrations

from surveillance.places.regions import data_rows, other_countries, uk_and_us_regions
from surveillance.text.language import ENGLISH, built_in_stems


def add_built_in_data(apps: Apps, schema_editor: object) -> None:
    Site, Region, Location, Marker = (
        apps.get_model("surveillance", name) for name in ("Site", "Region", "Location", "Marker")
    )
    Site.objects.create()
    for name in ("delphi", "erviss"):
        apps.get_model("surveillance", "Feed").objects.create(name=name)
    built_in = [*uk_and_us_regions().values(), *other_countries()]
    Region.objects.bulk_create(
        Region(**{name: value for name, value in region._asdict().items() if name != "part_of"})
        for region in built_in
    )
    regions = Region.objects.in_bulk(field_name="code")
    for region in built_in:
        if region.part_of:
            regions[region.code].wholes.add(*(regions[code] for code in region.part_of))
    for row in data_rows("centres.csv"):
        centre = Location.objects.create(
            name=row["name"],
            region=regions[row["region"]],
            latitude=row["latitude"],
            longitude=row["longitude"],
        )
        centre.also_in.add(*(regions[code] for code in row["also_in"].split()))
    Location.objects.bulk_create(
        Location(name=regions[code].name, region=regions[code]) for code in uk_and_us_regions()
    )
    # CDC's rates for the state leave the city out, but its posts count for both.
    Location.objects.get(region__code="us-nyc").also_in.add(regions["us-ny"])
    Marker.objects.bulk_create(Marker(stem=stem, origin="built-in") for stem in built_in_stems(ENGLISH))


class Migration(migrations.Migration):
    dependencies = [("surveillance", "0001_initial")]
    operations = [migrations.RunPython(add_built_in_data)]
