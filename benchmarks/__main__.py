"""Prints the figures of docs/performance.md, from made-up data. `make bench` runs it."""

import argparse
import os

from benchmarks import backfills, demo, imports, two_workers, whole_site, year_of_nights

USUAL = {"demo": demo, "backfills": backfills, "imports": imports, "whole_site": whole_site}
ONLY_WHEN_LARGE = {"two_workers": two_workers, "year_of_nights": year_of_nights}
PARTS = USUAL | ONLY_WHEN_LARGE


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument(
        "--large", action="store_true", help="import ten million posts, and add the two long parts"
    )
    options = parser.parse_args()
    # As an installed package has its modules compiled.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in options.only or (PARTS if options.large else USUAL):
        print(f"\n## {name}\n", flush=True)
        if name == "imports":
            imports.main(posts=imports.MANY_POSTS if options.large else imports.POSTS)
        else:
            PARTS[name].main()
        print(f"\nLoad over the last five minutes: {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
