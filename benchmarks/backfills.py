"""One region's first results: its rates and a count table are imported, and it is refreshed."""

from benchmarks.made_up_files import Rates, count_table, report
from benchmarks.measuring import cpu_seconds, print_table
from benchmarks.sites import empty_site, write

WEB = ("--region", "england", "--source", "web")


def backfill(*, terms: int, years: int, years_of_rates: int) -> list[str]:
    rates = Rates("england", years=years_of_rates)
    with empty_site() as site:
        seconds = cpu_seconds(site, "import_reports", write(site, "rates", report([rates])))
        table = write(site, "table", count_table(rates, terms=terms, years=years))
        seconds += cpu_seconds(site, "import_signals", table, *WEB)
        seconds += cpu_seconds(site, "refresh", "--region", "england")
        estimates = site.value("SELECT count(*) FROM $estimate")
    return [f"{terms:,}", years, years_of_rates, f"{estimates:,}", f"{seconds:.1f}"]


def main() -> None:
    cases = [
        {"terms": 1, "years": 4, "years_of_rates": 15},
        {"terms": 200, "years": 8, "years_of_rates": 8},
    ]
    header = ["Daily terms", "Years of them", "Years of rates", "Estimates made", "CPU seconds"]
    print_table(header, (backfill(**case) for case in cases))
