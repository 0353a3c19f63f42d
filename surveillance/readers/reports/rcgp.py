"""Extracts from the Research and Surveillance Centre of the Royal College of General Practitioners."""

from surveillance.ages import band_spelt, not_age_bands
from surveillance.indicators import Unit
from surveillance.readers.reports.entries import Context, Entry, NotRead, Reading, check_no_gaps, not_read
from surveillance.readers.reports.week_columns import When
from surveillance.readers.table import Sheet, simplify

SCHEME = "RCGP"
AGE = "ageband|agegroup|age"
DISEASES = {
    "": "",
    **dict.fromkeys(("ili", "influenzalikeillness", "influenzalikeillnessili"), "ili"),
    **dict.fromkeys(("ari", "acuterespiratoryinfection", "acuterespiratoryinfectionsari"), "ari"),
}


def read(sheet: Sheet, context: Context) -> Reading | None:
    whole = sheet.table("rateper100000", "isoweekstartdate|isoweek")
    if whole is None:
        return None
    table = whole.where("diseasename", *DISEASES)
    if whole.rows and not table.rows:
        disease = whole.texts("diseasename")[0]
        raise NotRead(f"This RCGP extract is of {disease!r}, not of influenza-like illness.")
    unknown_ages = not_age_bands(table.texts(AGE))
    entries = [
        Entry(
            line=line,
            rate=rate,
            region="" if simplify(region) == "national" else region,  # That does not say which nation.
            unit=Unit.PER_100K,
            when=When(start=start, end=end, year=year, week=week),
            scheme=SCHEME,
            indicator=DISEASES[simplify(disease)],
            age=band_spelt(age),
        )
        for line, disease, age, rate, region, start, end, year, week in zip(
            table.lines,
            table.texts("diseasename"),
            table.texts(AGE),
            table.numbers("rateper100000"),
            table.texts("region"),
            table.dates("isoweekstartdate"),
            table.dates("isoweekenddate"),
            table.numbers("isoyear"),
            table.numbers("isoweek"),
            strict=True,
        )
        if rate is not None and age not in unknown_ages
    ]
    indicators = [DISEASES.get(simplify(name), name) for name in whole.texts("diseasename")]
    check_no_gaps(whole, entries, context.options, indicators=indicators, ages=whole.texts(AGE))
    other_diseases = {name for name in whole.texts("diseasename") if simplify(name) not in DISEASES}
    notes = not_read("diseases", other_diseases) + not_read("ages", unknown_ages)
    return Reading("RCGP extract", sheet.name, "RatePer100000", entries, country="uk", notes=notes)
