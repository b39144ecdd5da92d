"""`graftmt score` against sacreBLEU's paired randomisation test: 20 systems of 3,000 lines, 10,000 trials.

Both commands give BLEU and chrF for every system. sacreBLEU tests both, and we only BLEU, so the ratio
is taken against its faster way to the same figures: the test on BLEU, then a plain run for chrF.
"""

import random

from harness import BIN, CORES, WORK, measure, parser, report
from workloads import download

from graftmt.corpus.reading import read_lines, write_lines

SETIMES = "https://raw.githubusercontent.com/alexandra-chron/relm_unmt/7a289efd2b2a859d079a25634f7b7bfbf65b4f1c/data"


def main() -> None:
    args = parser(__doc__).parse_args()
    reference = download(f"{SETIMES}/sq-en/test_raw.en")
    lines, draw = [line.split() for line in read_lines(reference)], random.Random(0)
    words, files = [word for line in lines for word in line], [WORK / f"system-{number}.txt" for number in range(20)]
    for file in files:
        write_lines(file, [" ".join(draw.choice(words) if draw.random() < 0.3 else w for w in line) for line in lines])
    ours = measure([BIN / "graftmt", "score", "--lang", "en", "--ref", reference, *files]).seconds
    command = [BIN / "sacrebleu", reference, "--input", *files, "--format", "text", "--metrics"]
    test = min(measure([*command, "bleu", "--paired-ar", "--paired-jobs", jobs]).seconds for jobs in {1, CORES})
    seconds = {"graftmt": ours, "sacrebleu_test": test, "sacrebleu_chrf": measure([*command, "chrf"]).seconds}
    report(
        {"seconds": seconds, "ratio": (test + seconds["sacrebleu_chrf"]) / ours, "ratio_to_test": test / ours},
        args.json,
    )


if __name__ == "__main__":
    main()
