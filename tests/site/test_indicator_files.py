"""Files of other indicators than flu-like illness, and of age bands. All are made up."""

import io
from contextlib import nullcontext, suppress

import polars as pl
import pytest
from django.core.management import CommandError
from django.utils import timezone

from surveillance.actions.reports.parsing import site_context
from surveillance.ages import band_spelt
from surveillance.errors import Refusal
from surveillance.models import OfficialRate, Region, Report
from surveillance.readers.reports import read_report
from surveillance.readers.reports.checks import checked_rates
from surveillance.readers.reports.entries import Options
from surveillance.simulation.epidemic import Epidemic
from surveillance.simulation.indicators import indicators_report
from surveillance.views.questions import Questions
from tests.archives import zipped
from tests.resaving import RESAVINGS, resaved
from tests.site.test_report_layouts import DATED, DECOYS, ILINET, WALES, workbook

CLINICAL = "REGION TYPE,REGION,YEAR,WEEK,TOTAL SPECIMENS,TOTAL A,TOTAL B,PERCENT POSITIVE\n"
PUBLIC_HEALTH = "REGION TYPE,REGION,YEAR,WEEK,TOTAL SPECIMENS,A (H3),B\nNational,X,2024,1,9,4,1"
COMBINED = "REGION TYPE,REGION,YEAR,WEEK,TOTAL SPECIMENS,PERCENT POSITIVE,A (H3)\nNational,X,2010,1,9,4,1"
TESTS = "survtype,countryname,yearweek,pathogen,pathogentype,pathogensubtype,indicator,age,value\n"
PLAIN = "region,week,rate,unit,indicator,age\n"
HUB = "date,location,location_name,value\n"
SARI_WATCH = "hospital admission rates per 100,000, SARI Watch, England"


def sheet(title, *rows):
    return [[title], DATED, *rows]


def stored():
    rows = OfficialRate.objects.values_list(
        "series__region__code", "series__indicator", "series__age", "week_start", "rate", "series__unit"
    )
    return {
        f"{code} {indicator} {age} {week} {rate:g} {unit}" for code, indicator, age, week, rate, unit in rows
    }


def parquet(**columns):
    pl.DataFrame(columns).write_parquet(file := io.BytesIO())
    return file.getvalue()


NEAR_MISSES = (
    *DECOYS,
    sheet("Influenza ICU or HDU admission rates per 100,000, SARI Watch", ["Week number", "Rate"], [1, 96]),
    sheet("Percentage of tests positive for RSV in SGSS", ["Week number", "RSV (%)"], [1, 95]),
    sheet("Positivity in the GP sentinel swabbing scheme", ["Week number", "Influenza (%)"], [1, 94]),
    sheet("DataMart positivity (%) for influenza by region", ["Week number", "Total"], [1, 93]),
    sheet("DataMart samples positive for influenza", ["Week number", "Influenza", "Influenza B"], [1, 92, 9]),
    sheet("DataMart positivity (%) for rhinovirus by age", ["Week number", "0 to 4 years"], [1, 91]),
)
CASES = {
    "FluView's zip": (
        zipped(
            {
                "public.csv": PUBLIC_HEALTH,
                "combined.csv": COMBINED,
                "clinical.csv": CLINICAL + "National,X,2024,1,80,9,1,12.5\nStates,Iowa,2024,1,0,0,0,0",
                "ILINet.csv": ILINET + "National,X,2024,1,2,3,9",
            }
        ),
        (),
        {"us flu-positivity all 2023-12-31 12.5 percent", "us ili all 2023-12-31 2 percent"},
    ),
    "a summer workbook, among its near misses": (
        workbook(
            *NEAR_MISSES,
            sheet(
                "DataMart weekly positivity (%) for respiratory viruses, England",
                [
                    "Week number",
                    "Parainfluenza (%)",
                    "Influenza (%)",
                    "Respiratory syncytial virus (RSV) (%)",
                ],
                [1, 90, 17.5, 4],
            ),
            sheet(
                "DataMart influenza positivity by seasons",
                ["Week no", "Influenza 2022-2023 (%)"],
                [52, 20],
                [1, 17.54],
            ),
            sheet(f"COVID-19 {SARI_WATCH}", ["Date", "Week number", "Rate"], ["2023-01-02", 1, 8]),
        ),
        (),
        {
            "england flu-positivity all 2022-12-26 20 percent",
            "england flu-positivity all 2023-01-02 17.5 percent",
            "england rsv-positivity all 2023-01-02 4 percent",
            "england covid-admissions all 2023-01-02 8 per_100k",
        },
    ),
    "a workbook's ages, in stacked tables too": (
        workbook(
            *DECOYS,
            sheet(
                "RCGP Research and Surveillance Centre: ILI by age group, England",
                ["Week number", "Under 1 year"],
                ["Week 1", 3],
            ),
            sheet(
                f"By age group: {SARI_WATCH}",
                ["Week number", "(a) COVID-19", ""],
                ["", "0 to 4", "Over 85 years"],
                [1, 5, 6],
                ["Week number", "(b) Influenza", ""],
                ["", "0 to 4", ""],
                [1, 7, ""],
                ["- : reporting began in week 40", "", ""],
            ),
        ),
        (),
        {
            "england ili 0-0 2023-01-02 3 per_100k",
            "england covid-admissions 0-4 2023-01-02 5 per_100k",
            "england covid-admissions 85+ 2023-01-02 6 per_100k",
            "england flu-admissions 0-4 2023-01-02 7 per_100k",
        },
    ),
    "a summer of zeros, a week 53 that never was, and a broken sheet": (
        workbook(
            *DECOYS,
            sheet(f"Influenza {SARI_WATCH}", ["Week number", "2019/20"], [39, 0], [52, 4], [53, 5], [1, 6]),
            sheet("DataMart RSV positivity (%)", ["Week number", "RSV (%)"], [52, 5], [1, 140]),
        ),
        (),
        {"england flu-admissions all 2019-12-23 4 per_100k"},
    ),
    "the dashboard": (
        "geography,metric,sex,age,date,metric_value\n"
        "England,influenza_testing_positivityByWeek,all,05-14,2024-01-01,11.9100\n"
        "London,influenza_testing_positivityByWeek,all,all,2024-01-01,9\n"
        "England,influenza_healthcare_ICUHDUadmissionRateByWeek,all,all,2024-01-01,1",
        (),
        {"england flu-positivity 5-14 2024-01-01 11.91 percent"},
    ),
    "ERVISS's rates": (
        "countryname,yearweek,indicator,age,value\nGermany,2024-W01,ARIconsultationrate,total,900\n"
        "Finland,2024-W01,ILIconsultationrate,65+,120\nLatvia,2024-W01,ILIconsultationrate,0-4,155763",
        (),
        {"de ari all 2024-01-01 900 per_100k", "fi ili 65+ 2024-01-01 0.12 percent"},
    ),
    "ERVISS's tests": (
        TESTS + "primary care sentinel,Finland,2024-W01,Influenza,Influenza,total,positivity,total,24.6\n"
        "primary care sentinel,Finland,2024-W01,Influenza,Influenza A,A(H3),positivity,total,9\n"
        "primary care sentinel,Finland,2024-W01,Influenza,Influenza,total,tests,total,80\n"
        "primary care sentinel,EU/EEA,2024-W01,RSV,RSV,RSV,positivity,total,8",
        (),
        {"fi flu-positivity all 2024-01-01 24.6 percent"},
    ),
    "a hub's Parquet": (
        parquet(
            date=["2024-01-06"] * 2,
            location=["72", "US"],
            target=["wk inc covid hosp", "wk inc covid prop ed visits"],
            observation=[12.0, 0.0929],
        ),
        (),
        {"us-pr covid-admissions all 2023-12-31 12 count", "us covid-ed-visits all 2023-12-31 9.29 percent"},
    ),
    "a hub's admissions": (
        HUB + "2024-01-06,48,Texas,2000\n2024-01-06,NA,United States,30000",
        ("--indicator", "flu-admissions"),
        {"us-tx flu-admissions all 2023-12-31 2000 count", "us flu-admissions all 2023-12-31 30000 count"},
    ),
    "RKI's consultations": (
        "Kalenderwoche\tBundesland_ID\tAltersgruppe\tARE_Konsultationsinzidenz\n"
        "2020-W53\t9\t00+\t1.800\n2020-W53\t0\t60+\t400",
        (),
        {"de-by ari all 2020-12-28 1800 per_100k", "de ari 60+ 2020-12-28 400 per_100k"},
    ),
    "GrippeWeb": (
        "Erkrankung\tAltersgruppe\tRegion\tKalenderwoche\tInzidenz\nILI\t00+\tBundesweit\t2024-W01\t1500\n"
        "ARE\t00+\tBundesweit\t2024-W01\t7000\nILI\t00+\tOsten\t2024-W01\t1600",
        (),
        {"de ili-survey all 2024-01-01 1500 per_100k"},
    ),
    "Sentinelles": (
        '# {"source":"Sentinelles, INSERM"}\nweek,indicator,inc,inc100,geo_insee\n'
        "202401,3,9000,14,FR\n202401,25,900,60,53\n202402,3,-,-,FR",
        (),
        {"fr ili all 2024-01-01 14 per_100k", "fr-bre ari all 2024-01-01 60 per_100k"},
    ),
    "the plain form": (
        PLAIN + "wales,2024-W01,1.5,per_1000,ARI,\nwales,2024-W01,7,count,rsv-admissions,Under 5",
        (),
        {"wales ari all 2024-01-01 150 per_100k", "wales rsv-admissions 0-4 2024-01-01 7 count"},
    ),
    "ages across": (
        "Year,Week,1-4yrs,65+yrs,All ages\n2024,1,9,8,7",
        WALES,
        {f"wales ili {age} 2024-01-01 {n} per_100k" for age, n in (("1-4", 9), ("65+", 8), ("all", 7))},
    ),
    "numbers of patients beside a rate": (
        "Week,Rate,0-4\n2024-W01,7,900",
        WALES,
        {"wales ili all 2024-01-01 7 per_100k"},
    ),
    "options that supply what it lacks": (
        "Week,ILI rate,Flu admissions\n2024-W01,7,3",
        (*WALES, "--indicator", "flu-admissions", "--age", "65 and over"),
        {"wales flu-admissions 65+ 2024-01-01 3 per_100k"},
    ),
}


@pytest.mark.parametrize(("content", "options", "expected"), CASES.values(), ids=CASES)
def test_every_series_of_a_known_file_is_stored(run, content, options, expected):
    run.load("import_reports", content, *options)
    assert stored() == expected


TEXTS = {name: case for name, case in CASES.items() if isinstance(case[0], str)}


@pytest.mark.parametrize(("content", "options", "expected"), TEXTS.values(), ids=TEXTS)
def test_saving_a_file_again_never_changes_what_is_read(db, content, options, expected):
    given = {name.lstrip("-"): value for name, value in zip(options[::2], options[1::2], strict=True)}
    context = site_context(Options(**given | {"age": band_spelt(given.get("age", ""))}), "")
    for how in RESAVINGS:
        # Among so few dates, nothing tells the day from the month.
        with suppress(Refusal) if how in ("continental", "American dates") else nullcontext():
            readings = read_report(resaved(content.replace("\t", ","), how), context)
            rates = checked_rates(readings, context).rates
            assert {f"{' '.join(r.series)} {r.week_start} {r.rate:g} {r.unit}" for r in rates} == expected, (
                how
            )


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (PUBLIC_HEALTH, (), "counts subtypes. A public-health laboratory"),
        (COMBINED, (), "pools clinical with public-health"),
        (CLINICAL + "National,X,2024,1,9,9,1,9\nNational,X,2024,2,9,9,1,111", (), "Line 3: 111 is too high"),
        (PLAIN + "wales,2024-W01,100.5,percent,flu-positivity,", (), "Line 2: 100.5 is too high"),
        (PLAIN + "wales,2024-W01,5,percent,flu-postivity,", (), "Line 2.*no indicator 'flu-postivity'"),
        (PLAIN + "wales,2024-W01,5,count,ili,", (), "flu-like illness is measured as"),
        (
            PLAIN + "us,2024-W01,5,count,flu-admissions,\nus,2024-W02,5,per_100k,flu-admissions,",
            (),
            "one unit",
        ),
        (workbook(*NEAR_MISSES), (), "without the RCGP"),
        (TESTS + "SARI virological,Spain,2024-W01,RSV,RSV,RSV,positivity,total,8", (), "in primary care"),
        (HUB + "2024-01-06,48,Texas,20", (), "does not name its target.*--indicator"),
        (HUB + "2024-01-06,48,Texas,0.02", ("--indicator", "flu-ed-visits"), "percent or proportion"),
        ("location,truth_date,value\nIE,2024-01-07,9", (), "names no target"),
        ("Hospital admissions\nweek,rate\n2024-W01,1", WALES, "'Hospital'.*--indicator"),
        ("week,admissions\n2024-W01,1", WALES, "'admission'.*--indicator"),
        ("week,virus,rate\n2024-W01,RSV,1", WALES, "'RSV'.*--indicator"),
        ("RSV admissions\nweek,rate\n2024-W01,1", (*WALES, "--indicator", "flu-admissions"), "speaks of RSV"),
        (ILINET + "National,X,2024,1,2,3,9", ("--indicator", "ari"), "ari was given, but the file holds ili"),
        ("week,rate\n2024-W01,1", (*WALES, "--age", "children"), "not an age band"),
        ("week,indicator,inc100,geo_insee\n202401,7,14,FR", (), "indicator 7"),
        (parquet(week=["2024-W01"], rate=[1])[:-20], WALES, "damaged"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value)[:20],
)
def test_what_is_in_doubt_is_asked_about_or_refused(run, content, options, cause):
    with pytest.raises(CommandError, match=cause):
        run.load("import_reports", content, *options)
    assert not OfficialRate.objects.exists()


def test_a_hubs_editions_are_dated_by_their_publication_and_repeats_are_dropped(run):
    editions = {"2024-01-10": 5, "2024-01-17": 5, "2024-01-24": 6, "2024-01-31": 6}
    rows = [f"2024-01-06,US,wk inc rsv hosp,{value},{day}" for day, value in editions.items()]
    run.load("import_reports", ["date,location,target,observation,as_of", *rows])
    published = OfficialRate.objects.order_by("published").values_list("published", flat=True)
    assert list(map(str, published)) == ["2024-01-10", "2024-01-24", "2024-01-31"]


def test_each_series_keeps_to_its_own_scheme_and_unit(run):
    header = "region,week,rate,unit,indicator,scheme\n"
    run.load("import_reports", header + "de,2024-W01,900,per_100k,ari,RKI")
    run.load(
        "import_reports", header + "de,2024-W02,800,per_100k,ari,ERVISS\nde,2024-W02,2,percent,ili,ERVISS"
    )
    assert "Germany follows RKI for acute respiratory illness" in run.said
    assert stored() == {"de ari all 2024-01-01 900 per_100k", "de ili all 2024-01-08 2 percent"}


def test_a_division_appears_when_its_rates_are_stored_and_not_before(run):
    options = ("--region", "de-by", "--unit", "per_100k")
    run.load("import_reports", "week,rate\n2024-W01,1", *options, "--dry-run")
    assert run("export_rates", "--region", "de-by") == []
    assert not Region.objects.filter(code="de-by").exists()
    run.load("import_reports", "week,rate\n2024-W01,1", *options)
    bavaria = Region.objects.get(code="de").parts.get()
    assert (bavaria.name, bavaria.time_zone, bavaria.language) == ("Bayern", "Europe/Berlin", "de")


def test_the_analyst_can_leave_any_series_out(run, analyst):
    rows = [
        f"{region},2024-W01,5,per_100k,ili,{age}" for region in ("wales", "de-by") for age in ("all", "0-4")
    ]
    with run.file(PLAIN + "\n".join(rows)).open("rb") as file:
        address = analyst.post("/admin/surveillance/report/add/", {"file": file}).url
    page = analyst.get(address).text
    assert "4 series" in page and "Leave out Bayern" in page

    refused = analyst.post(address, {"confirm": "", "leave_out": ["ili 0-4", "ili all"]}, follow=True).text
    assert "Every series is left out" in refused and "4 series" in refused
    analyst.post(address, {"confirm": "", "leave_out": ["ili 0-4", "ili all de-by"]})
    assert stored() == {"wales ili all 2024-01-01 5 per_100k"}
    assert Report.objects.get().left_out == ["ili 0-4", "ili all de-by"]
    assert not Region.objects.filter(code="de-by").exists()


def test_the_dashboard_carries_on_a_workbooks_series(run):
    datamart = sheet("DataMart weekly positivity (%)", ["Week number", "Influenza (%)"], [1, 17.5])
    run.load("import_reports", workbook(*DECOYS, datamart))
    download = "geography,metric,date,metric_value\nEngland,influenza_testing_positivityByWeek,2023-01-09,12"
    run.load("import_reports", download)
    assert [row["rate"] for row in run("export_rates", "--indicator", "flu-positivity")] == ["17.5", "12"]


def test_the_demo_simulates_each_kind_of_series(run):
    run.load("import_reports", indicators_report(Epidemic(today=timezone.localdate())))
    questions = Questions(Region.objects.get(code="south-england"), measured=[])
    assert [anchor for anchor, _ in questions.sections] == ["viruses", "ages", "hospitals"]
    assert {panel.provenance.source for panel in questions.hospitals} == {"a simulation"}


def test_many_impossible_lines_are_summed_up(run):
    rows = [f"Latvia,2024-W{week},ILIconsultationrate,total,155763" for week in range(1, 21)]
    sound = "Spain,2024-W1,ILIconsultationrate,total,9"
    run.load("import_reports", ["countryname,yearweek,indicator,age,value", *rows, sound])
    assert "Line 2 is left out. Latvia" in run.said and "12 more lines, of Latvia" in run.said
    assert stored() == {"es ili all 2024-01-01 9 per_100k"}
