"""Each kind of layout, on small made-up files. The real ones are at the end."""

import csv
import shlex
from xml.sax.saxutils import escape

import pytest
from django.core.management import CommandError

from surveillance.models import OfficialRate
from tests.archives import zipped

ILINET = "REGION TYPE,REGION,YEAR,WEEK,% WEIGHTED ILI,%UNWEIGHTED ILI,TOTAL PATIENTS\n"
RCGP = "DiseaseName,ISOYear,ISOWeek,RatePer100000\n"
WALES = ("--region", "wales", "--unit", "per_100k")
ADMISSIONS = ("--indicator", "flu-admissions", "--unit", "count")


def workbook(*sheets, number_format=0):
    """A Strict Open XML workbook."""
    base = "http://purl.oclc.org/ooxml"
    spaces = f'xmlns="{base}/spreadsheetml/main" xmlns:r="{base}/officeDocument/relationships"'
    package = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'

    def cell(value):
        return (
            f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
            if isinstance(value, str)
            else f"<c><v>{value}</v></c>"
        )

    numbers = range(1, len(sheets) + 1)
    listed = "".join(f'<sheet name="Sheet{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
    link = f'<Relationship Id="r{{}}" Type="{base}/officeDocument/relationships/{{}}" Target="{{}}"/>'
    style = f'<xf numFmtId="{number_format}"/>'
    files = {
        "_rels/.rels": package.format(link.format(0, "officeDocument", "xl/workbook.xml")),
        "xl/styles.xml": f"<styleSheet {spaces}><cellXfs>{style}</cellXfs></styleSheet>",
        "xl/workbook.xml": f"<workbook {spaces}><sheets>{listed}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": package.format(
            "".join(link.format(n, "worksheet", f"worksheets/{n}.xml") for n in numbers)
        ),
    }
    for n, rows in enumerate(sheets, 1):
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        files[f"xl/worksheets/{n}.xml"] = f"<worksheet {spaces}><sheetData>{data}</sheetData></worksheet>"
    return zipped(files)


DATED = ["12 January 2023 – Week 2 report (up to week 1 data)"]
DECOYS = (
    [["UKHSA weekly report"]],
    [
        ["Daily estimated ILI Google search query rates per 100,000, England"],
        DATED,
        ["Week number", "2022/23"],
        [52, 99],
    ],
    [["RCGP ILI swab positivity, England"], DATED, ["Week number", "2022/23"], [52, 98]],
    [
        ["RCGP ILI consultation rates in those aged 65 and over, England"],
        DATED,
        ["Week number", "2022/23"],
        [52, 97],
    ],
)
TITLE = ["RCGP ILI consultation rates, England"]
TURN_OF_YEAR = ["england 2022-12-26 1.234 per_100k", "england 2023-01-02 20 per_100k"]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (
            workbook(
                *DECOYS,
                [TITLE, DATED, ["Week number", "LRTI rate", "ILI rate"], [52, 70, 1.234], [1, 80, 20]],
            ),
            (),
            TURN_OF_YEAR,
        ),
        (
            workbook(
                *DECOYS, [TITLE, DATED, ["Week number", "2022 to 2023"], [52, 1.234], [1, "20"], [2, "[z]"]]
            ),
            (),
            TURN_OF_YEAR,
        ),
        (
            workbook([TITLE, ["Week number", "RCGP rate"], ["", "2022-23"], [52, 1.234], [1, 20]]),
            (),
            TURN_OF_YEAR,
        ),
        (
            zipped(
                {
                    "labs.csv": "YEAR,WEEK,TOTAL SPECIMENS\n2020,1,5",
                    "ILINet.csv": ILINET + "HHS Regions,Region 4,2020,1,2,3,9",
                }
            ),
            (),
            ["hhs-4 2019-12-29 2 percent"],
        ),
        (
            ILINET + "National,X,1997,40,1.10148,1.21686,9\nStates,Alabama,2010,40,X,2.13477,9",
            (),
            ["us 1997-09-28 1.10148 percent", "us-al 2010-10-03 2.13477 percent"],
        ),
        (
            "location,target_end_date,target,observation\nUS National,2015-10-24,ili perc,1.3711",
            (),
            ["us 2015-10-18 1.3711 percent"],
        ),
        ("region,issue,epiweek,wili\nnat,2015-10-18,2015-10-18,1.3711", (), ["us 2015-10-18 1.3711 percent"]),
        (
            "region,issue,epiweek,wili\ncen9,201542,201542,1.5\nny,201542,201542,9",
            (),
            ["census-pacific 2015-10-18 1.5 percent"],
        ),
        (
            "countryname,yearweek,indicator,age,value\nMalta,2024-W01,ILIconsultationrate,total,4.4\n"
            "Malta,2024-W01,ILIconsultationrate,0-4,9\n"
            "Finland,2024-W01,ILIconsultationrate,total,120\n"
            "Spain,2024-W01,ARIconsultationrate,total,900",
            (),
            ["fi 2024-01-01 0.12 percent", "mt 2024-01-01 4.4 percent"],
        ),
        (
            "target,location,truth_date,year_week,value\nILI incidence,MT,2024-01-07,2024-W01,4400\n"
            "ILI incidence,GB-WLS,2024-01-07,2024-W01,7",
            (),
            ["mt 2024-01-01 4.4 percent", "wales 2024-01-01 7 per_100k"],
        ),
        (
            "week,2016/17,2017/18\n40,5.0,6.8\n41,6.0,5.4",
            WALES,
            [
                "wales 2016-10-03 5 per_100k",
                "wales 2016-10-10 6 per_100k",
                "wales 2017-10-02 6.8 per_100k",
                "wales 2017-10-09 5.4 per_100k",
            ],
        ),
        (
            "HPA ILI rates per 100,000, 2009/10\nWeek;North;Central;South\n53;1,5;2;3\nSource: HPA",
            (),
            [
                "central-england-wales 2009-12-28 2 per_100k",
                "north-england 2009-12-28 1.5 per_100k",
                "south-england 2009-12-28 3 per_100k",
            ],
        ),
        (
            "Region,2020-W01,2020-W02\nWales,1,2\nScotland,3,",
            ("--unit", "per_100k"),
            ["scotland 2019-12-30 3 per_100k", "wales 2019-12-30 1 per_100k", "wales 2020-01-06 2 per_100k"],
        ),
        (
            "Year,Week,1-4yrs,All ages\n2019,52,9,1\n,1,9,2",
            WALES,
            ["wales 2019-12-23 1 per_100k", "wales 2019-12-30 2 per_100k"],
        ),
        (
            "Week,Rate\n52,1\n1,2",
            (*WALES, "--season", 2019),
            ["wales 2019-12-23 1 per_100k", "wales 2019-12-30 2 per_100k"],
        ),
        (
            "season,week,rate\n2022/23,40,1\n,1,\n,39,2\n2023/24,42,3\n,43,4*\nProvisional data",
            WALES,
            [
                f"wales {day} {n} per_100k"
                for n, day in enumerate(("2022-10-03", "2023-09-25", "2023-10-16", "2023-10-23"), 1)
            ],
        ),
        (
            "ILI (95% of practices)\nweek,rate\n2024-W01,7.5\nSource:,RCGP",
            WALES,
            ["wales 2024-01-01 7.5 per_100k"],
        ),
        ('{"week": "2024-W01", "rate": 7.5}\n', WALES, ["wales 2024-01-01 7.5 per_100k"]),
        (
            "indicator,age,week,rate\nili,total,2024-W01,3\n,,2024-W02,\n,,2024-W03,4",
            WALES,
            ["wales 2024-01-01 3 per_100k", "wales 2024-01-15 4 per_100k"],
        ),
        (
            "age,week,rate\n0-4,2024-W01,30\n,2024-W01,7",
            (*WALES, "--age", "all"),
            ["wales 2024-01-01 7 per_100k"],
        ),
        (
            "region,week,rate,unit\nwales,2024-W01,0.3%,proportion\nwales,2024-W02,0.004,proportion",
            (),
            ["wales 2024-01-01 0.3 percent", "wales 2024-01-08 0.4 percent"],
        ),
        ("ILI in Wales\nDate,Rate per 100k\n19/01/2020,2", (), ["wales 2020-01-13 2 per_100k"]),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value)[:20],
)
def test_each_layout_gives_its_rates(run, content, options, expected):
    run.load("import_reports", content, *options)
    assert [
        f"{r['region']} {r['week_start']} {r['rate']} {r['unit']}" for r in run("export_rates")
    ] == expected


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (workbook(*DECOYS), WALES, "without the RCGP consultation rate"),
        (workbook(*DECOYS)[:-40], (), "damaged"),
        (zipped({"Index/Document.iwa": ""}), (), "Apple Numbers"),
        ("Week,Rate\n52,1", WALES, "--season"),
        ("region,week,rate\nwales,2024-W01,4000000", ADMISSIONS, r"more than the [\d,]+ people of Wales"),
        ("region,week,rate\nde-by,2024-W01,1e30", ADMISSIONS, "too high for a count"),
        ("week,rate\n2024-W01,1e308", WALES, r"Line 2: 1e\+308 is too high for per_100k"),
        ("region,week,rate,unit\nwales,2024-W01,1e308,per_1000", (), "Line 2: .* is too high for per_100k"),
        ("indicator,week,rate\nari,2024-W01,300\n,2024-W02,310", WALES, "Line 3 has no indicator.*'ari'"),
        ("age,week,rate\n0-4,2024-W01,30\n,2024-W02,31", WALES, "Line 3 has no age.*'0-4'"),
        (RCGP + "Asthma,2024,1,30\n,2024,2,31", WALES, "Line 3 has no indicator.*'Asthma'"),
        (
            "week,rate per 100k\n2024-W01,0.3%",
            WALES,
            "0.3% is a percentage, but its unit is given as per_100k",
        ),
        ("ILI in England\nweek,rate\n2024-W01,1", WALES, "title names the region england"),
        ("ILI in Wales\nweek,rate\n2024-W01,1\nILI in Scotland\nweek,rate\n2024-W02,3", WALES, "Line 4"),
        ("week,Rate (per 10k)\n2024-W01,1", WALES, "per 10k"),
        ("COVID-19 rate\nweek,rate\n2024-W01,1", WALES, "COVID"),
        ("ILI in those aged 65 and over\nweek,rate\n2024-W01,1", WALES, "--age"),
        (ILINET + "HHS Regions,Region 4,2020,1,2,3,9\nHHS Reg", (), "cut off"),
        ("Week,Rate\n2019-W52,1", ("--region", "wales"), "--unit"),
        ("Date,Rate\n06/01/2020,1", WALES, "day or the month first"),
        ("Swab positivity (%)\nWeek,Wales\n2020-W01,30", (), "Swab"),
        ("Week,Rate per 1000 consultations\n2020-W01,30", WALES, "No table|000 consultations"),
        ("location,target_end_date,target,observation\nUS,2024-01-06,wk inc flu death,9", (), "flu death"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value)[:20],
)
def test_what_cannot_be_trusted_is_refused(run, content, options, cause):
    with pytest.raises(CommandError, match=cause):
        run.load("import_reports", content, *options)
    assert not OfficialRate.objects.exists()


def test_a_hubs_proportion_that_a_spreadsheet_shows_as_a_percentage_keeps_its_size(run):
    run.load(
        "import_reports",
        "location,target_end_date,target,observation\nUS,2024-01-13,wk inc flu prop ed visits,0.30%",
    )
    assert OfficialRate.objects.get().rate == 0.3


@pytest.mark.parametrize(
    ("cell", "number_format", "rate"), [(0.4, 0, 0.4), (2.3, 10, 2.3), ("0.4%", 10, 0.4)]
)
def test_a_workbooks_percentage_is_read_where_it_is_certain(run, cell, number_format, rate):
    content = workbook([["Week", "ILI %"], ["2024-W01", cell]], number_format=number_format)
    run.load("import_reports", content, "--region", "wales")
    assert OfficialRate.objects.get().rate == rate


def test_a_fraction_that_a_workbook_may_show_as_a_percentage_is_refused(run):
    rows = [["Week", "Indicator", "Rate"], ["2024-W01", "ili", 2.3], ["2024-W01", "flu-positivity", 0.18]]
    with pytest.raises(CommandError, match=r"Line 3 could be 0\.18% or 18%"):
        run.load("import_reports", workbook(rows, number_format=10), "--region", "wales", "--unit", "percent")


def test_an_empty_age_is_all_ages_where_the_band_above_has_that_week_already(run):
    run.load(
        "import_reports",
        "age,week,rate\n0-4,2024-W01,30\n,2024-W01,12\n0-4,2024-W02,31\n,2024-W02,13",
        *WALES,
    )
    assert sorted(OfficialRate.objects.filter(series__age="all").values_list("rate", flat=True)) == [12, 13]


def test_an_rcgp_extract_names_the_diseases_that_are_not_read(run):
    run.load("import_reports", RCGP + "ILI,2024,1,7\nAsthma,2024,1,30", *WALES)
    assert "These diseases were not read: Asthma." in run.said


def test_a_file_over_50_mb_is_refused(run):
    with pytest.raises(CommandError, match="limit of 50 MB"):
        run.load("import_reports", bytes(51 * 1024**2))


def test_a_hubverse_as_of_counts_as_published_six_days_later(run):
    run.load(
        "import_reports",
        "location,target_end_date,target,observation,as_of\n"
        "US National,2018-02-03,ili perc,7.6,2018-02-03\nUS National,2018-02-03,ili perc,7.4,2018-02-10",
    )
    seen = [
        [row["rate"] for row in run("export_rates", "--as-of", day)]
        for day in ("2018-02-08", "2018-02-09", "2018-02-16")
    ]
    assert seen == [[], ["7.6"], ["7.4"]]


def test_a_region_that_follows_another_scheme_is_left_out(run):
    run.load("import_reports", "region,week_start,rate,unit,scheme\nengland,2024-01-01,5,per_100k,RCGP")
    fluid = "location,truth_date,value\nGB-ENG,2024-01-07,9\nGB-WLS,2024-01-07,7"
    run("import_reports", run.file(fluid, "latest-ILI_incidence.csv"))
    assert "England follows RCGP" in run.said
    assert [row["rate"] for row in run("export_rates")] == ["5", "7"]


@pytest.mark.parametrize(
    "name",
    [
        "uk_phe_2019-20_to_w09_strict.xlsx",
        "uk_ukhsa_2022w01_rolling.xlsx",
        "uk_ukhsa_2025w51_seasons.ods",
        "uk_four_nations_2017-18_retyped.csv",
    ],
)
def test_real_reports_give_all_their_rates(run, real_data, name):
    (facts,) = (
        row
        for row in csv.DictReader((real_data / "reports/files.csv").read_text("utf-8").splitlines())
        if row["file"] == name
    )
    run("import_reports", real_data / "reports/files" / name, *shlex.split(facts["options"]))
    assert len(run("export_rates")) == int(facts["rates"])
