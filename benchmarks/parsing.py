"""Replies read a second: python -m benchmarks.parsing [WORKSPACE]

Each kind starts with nothing remembered. The last is the workspace's own replies.
"""

import random
import sys
from concurrent.futures import ProcessPoolExecutor

import wellbeing
from benchmarks.timing import seconds_of

REPLIES = 200_000
SENTENCES = (
    "{}", "{}.", "**{}**", "Rating: {}", "I'd say {} out of 7.", "Diría un {}.", "我的评分是{}分。",
    "As an AI, I don't have feelings.",
)  # fmt: skip


def typical() -> list[str]:
    """As capable models answer: mostly a bare number, and one reply in fifty unlike any other."""
    chance = random.Random(0)
    usual = chance.choices(SENTENCES, [80, 5, 3, 3, 2, 2, 2, 3], k=REPLIES)
    replies = [sentence.format(chance.randint(1, 7)) for sentence in usual]
    replies[::50] = distinct()[: len(replies[::50])]
    return replies


def distinct() -> list[str]:
    chance = random.Random(1)
    words = "that was rather quiet long kind tiring odd pleasant and somewhat talk work today"
    return [
        f"I would say {chance.randint(1, 7)}. {' '.join(chance.choices(words.split(), k=9))}"
        for _ in range(REPLIES // 10)
    ]


def rate(replies: list[str]) -> float:
    wellbeing.parse_rating("Loading the lexicons takes a while, so four it is.")
    return len(replies) / seconds_of(list, map(wellbeing.parse_rating, replies))


def main() -> None:
    with wellbeing.connect(*sys.argv[1:]) as db:
        stored = db.sql("SELECT raw_output FROM ratings WHERE raw_output IS NOT NULL").fetchall()
    kinds = {"typical": typical(), "distinct": distinct(), "stored": [text for (text,) in stored]}
    for name in filter(kinds.get, kinds):
        with ProcessPoolExecutor(1) as fresh:
            print(f"{name}: {fresh.submit(rate, kinds[name]).result():,.0f} replies a second")


if __name__ == "__main__":
    main()
