"""Seconds for a dry run of the demo and of a study with over 500 jobs, and for `graftmt --help`."""

import re
import statistics

import yaml
from harness import BIN, WORK, measure, parser, report


def main() -> None:
    args = parser(__doc__).parse_args()
    children = ("ro-en", "mk-en", "hr-en", "sq-en")
    study = {
        "name": "large",
        "corpora": {pair: {"opus": "Tatoeba/v2022-03-03"} for pair in (*children, "es-en", "fr-en")},
        "experiments": [{"child": child, "parent": parent} for child in children for parent in ("es-en", "fr-en")],
        "methods": ["scratch", "original-tl", "htl", "mean-pc", "batl"],
        "seeds": 3,
    }
    (WORK / "large.yaml").write_text(yaml.safe_dump(study))
    commands = {"help": ["--help"], "demo": ["run", "demo", "--dry-run"], "large": ["run", "large.yaml", "--dry-run"]}
    runs = {name: [measure([BIN / "graftmt", *options]) for _ in range(3)] for name, options in commands.items()}
    seconds = {name: statistics.median(run.seconds for run in each) for name, each in runs.items()}
    report({"seconds": seconds, "large_jobs": int(re.findall(r"total +(\d+)", runs["large"][0].output)[0])}, args.json)


if __name__ == "__main__":
    main()
