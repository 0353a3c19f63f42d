import pytest

from surveillance.places.gazetteer import geocode


@pytest.mark.parametrize(
    ("text", "region"),
    [
        ("Birmingham", "england"),
        ("Birmingham, AL", "us-al"),
        ("LEEDS, U.K.", "england"),
        ("Perth, Scotland", "scotland"),
        ("London, ON", "ca"),
        ("London, Kentucky", "us-ky"),
        ("Toronto, CA", "ca"),
        ("New South Wales", "au"),
        ("Brooklyn, NY", "us-nyc"),
        ("New York, USA", "us-ny"),
        ("Washington, D.C.", "us-dc"),
        ("Nowhereville, OK", "us-ok"),
        ("deep in the heart of Texas", "us-tx"),
        ("ÜT: 39.7392,-104.9903", "us-co"),
        ("Earth", None),
        ("in my head or not ok", None),
        ("reading books", None),
        ("", None),
    ],
)
def test_free_text_finds_its_region(text, region):
    place = geocode(text)
    assert (place and place.region) == region
