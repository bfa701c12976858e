"""Count the planted faults that the findings catch, and the false alarms, on generated trainings."""

from collections import Counter

import click

from benchmarks.trainings.judge import FAULTS, GENERATORS, cases, detected, findings_in, strays

PREFIXES = 0.1, 0.25, 0.5, 0.75
ROWS = [
    *(f"`{fault}` found" for fault in FAULTS if fault),
    "Faulty, with a stray finding",
    "Healthy, with a finding",
    "Healthy and unfinished, with a finding",
]


@click.command(help=__doc__)
@click.option("--first-seed", default=200_000, show_default=True, help="The rules were tuned on lower ones.")
@click.option(
    "--seeds", default=300, show_default=True, help="For networks. Formulas get four times as many."
)
@click.option("--verbose", is_flag=True, help="Describe each mistake.")
def main(first_seed: int, seeds: int, verbose: bool) -> None:
    hits, totals = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for name, generator in GENERATORS.items():
        for case in cases(
            generator, range(first_seed, first_seed + seeds * (1 if name == "networks" else 4))
        ):
            found = findings_in(case.logged.runs)
            if case.fault:
                outcomes = [
                    (f"`{case.fault}` found", detected(case, found)),
                    (ROWS[-3], bool(strays(case, found))),
                ]
            else:
                outcomes = [(ROWS[-2], bool(found))]
                outcomes += [(ROWS[-1], bool(findings_in(case.logged.runs, share))) for share in PREFIXES]
            for row, outcome in outcomes:
                hits[row, name] += outcome
                totals[row, name] += 1
                if verbose and outcome != row.endswith("found"):
                    print(f"{row}: {outcome}.", name, case.seed, case.logged.about, found)
    print("| |", " | ".join(GENERATORS), "|\n" + "| --- " * (len(GENERATORS) + 1) + "|")
    for row in ROWS:
        counts = (f"{hits[row, name]:,} of {totals[row, name]:,}" for name in GENERATORS)
        print("|", " | ".join([row, *counts]), "|")


if __name__ == "__main__":
    main()
