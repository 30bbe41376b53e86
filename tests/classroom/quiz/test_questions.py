"""Each question is read from the written paper, solved with `plain.py`, and compared with the written key."""

import re
from collections import Counter
from fractions import Fraction

import pytest

from bpe_core import plain
from bpe_course.classroom.quiz import write_quiz
from bpe_course.topics.beyond.wordpiece import longest_match

from .reading import inside, merges, read_quiz, rows, texts, words


@pytest.fixture(
    scope="module",
    params=[(8, [1]), pytest.param((30, range(2, 22)), marks=pytest.mark.sweep)],
    ids=["one seed", "many seeds"],
)
def quizzes(request, tmp_path_factory):
    variants, seeds = request.param
    return [read_quiz(write_quiz(tmp_path_factory.mktemp("quiz"), variants, seed)) for seed in seeds]


@pytest.fixture
def papers(quizzes):
    return [paper for quiz in quizzes for paper in quiz]


def cut(tokens):
    return " | ".join(token.replace(" ", "␣") for token in tokens)


def pair(merge):
    return "+".join(merge).replace(" ", "␣")


def listed(numbers):
    return ", ".join(map(str, numbers))


def steps(text, pairs):
    """The line of working for each merge that fires."""
    stages = [plain.replay(text, pairs[:n]) for n in range(len(pairs) + 1)]
    return [
        f"{pair(merge)} gives {cut(after)}"
        for merge, before, after in zip(pairs, stages, stages[1:])
        if before != after
    ]


def test_three_merges(papers):
    for paper in papers:
        [text] = texts(paper.asked[0])
        learned = plain.learn_merges(text, 3)
        assert paper.answers[0] == steps(text, learned)
        assert (len(text), text.count(" "), len(learned), len(plain.replay(text, learned))) == (16, 2, 3, 9)
        assert sum(len(left + right) > 2 for left, right in learned) == 1

        ties, missed_overlaps, glued_from_the_right = [], [], []
        for n, winner in enumerate(learned):
            tokens = plain.replay(text, learned[:n])
            counts = plain.count_pairs(tokens)
            assert set(paper.working[0][n].split(": ")[1].split(", ")) == {
                f"{pair(p)} ×{count}" for p, count in counts.items() if count > 1
            }
            ties += [
                f"Wrong tie-break in round {n + 1}: {pair(p)}"
                for p in counts
                if p != winner and counts[p] == counts[winner]
            ]
            picked = max(counts, key=lambda p, tokens=tokens: len(tokens) - len(plain.merge(tokens, p)))
            missed_overlaps += [f"Overlap missed in round {n + 1}: {pair(picked)}"] * (picked != winner)
            if winner[0] == winner[1]:
                glued_from_the_right.append(
                    plain.merge(tokens[::-1], winner)[::-1] != plain.merge(tokens, winner)
                )
        no_recount = [p for p, _ in plain.count_pairs(text).most_common(3)]
        assert (len(ties), len(missed_overlaps), glued_from_the_right) == (1, 1, [True])
        assert ties[0].split("round")[1] != missed_overlaps[0].split("round")[1]
        assert no_recount != learned
        assert set(paper.mistakes[0]) == {
            *ties,
            *missed_overlaps,
            f"No recount: {listed(map(pair, no_recount))}",
        }


def test_replay(papers):
    for paper in papers:
        pairs = merges(paper.asked[1])
        assert [len(left + right) for left, right in pairs] == [2, 2, 3, 2, 2, 3]
        for part, word, answer, mistake in zip(
            "ab", texts(paper.asked[1]), paper.answers[1], paper.mistakes[1], strict=True
        ):
            tokens, wrong = plain.replay(word, pairs), longest_match(word, plain.make_vocab(word, pairs))
            assert answer == f"({part}) {cut(tokens)}"
            assert mistake == f"({part}) Longest match: {cut(wrong)}"
            assert wrong != tokens
            assert [line[4:] for line in paper.working[1] if line[1] == part] == steps(word, pairs)
            assert (sorted(map(len, tokens)), len(steps(word, pairs))) == ([1, 1, 2, 2, 3], 4)


def test_ids(papers):
    for paper in papers:
        [text], pairs = texts(paper.asked[2]), merges(paper.asked[2])
        alphabet = [c.replace("␣", " ") for c in inside("code", inside("p", paper.asked[2])[0])]
        vocab = plain.make_vocab(alphabet, pairs)
        ids, wrong = (
            plain.encode(text, pairs, vocab),
            [vocab.index(token) for token in longest_match(text, vocab)],
        )
        assert paper.answers[2] == [cut(plain.replay(text, pairs)), listed(ids)]
        assert paper.working[2] == [
            *steps(text, pairs),
            listed(f"{cut([token])} = {i}" for i, token in enumerate(vocab)),
        ]
        assert wrong != ids
        assert paper.mistakes[2][0] == f"Longest match: {listed(wrong)}"
        assert (len(alphabet), len(set(vocab)), text.count(" "), len(steps(text, pairs))) == (5, 10, 1, 4)
        assert sorted(len(vocab[i]) for i in ids) == [1, 1, 2, 2, 3]


def test_bytes(papers):
    for paper in papers:
        ranges, characters = map(rows, inside("table", paper.asked[3]))
        text = "".join(characters["Text"])
        sign = inside("code", inside("p", paper.asked[3])[1])[0]
        pairs = [tuple(plain.byte_tokens(sign)[:2])]
        size, tokens = (
            len(plain.byte_tokens(text)),
            len(plain.encode_bytes(text, pairs, lambda whole: [whole])),
        )
        assert paper.answers[3] == [f"(a) {size} bytes", f"(b) {tokens} tokens"]

        points = [int(point.replace(",", "")) for point in characters["Code point"]]
        starts = [int(span.split()[0].replace(",", "")) for span in ranges["Code point"]]
        by_hand = [
            int(ranges["Bytes in UTF-8"][sum(start <= point for start in starts) - 1]) for point in points
        ]
        assert points == list(map(ord, text))
        assert by_hand == [len(c.encode()) for c in text]
        assert (len(text), set(by_hand), text.count(" "), text.count(sign), size - tokens) == (
            10,
            {1, 2, 3, 4},
            1,
            2,
            2,
        )
        assert sum(128 <= point < 256 for point in points) == 1
        assert size > len(text)


def test_tokens_per_word(papers):
    for paper in papers:
        table, pairs = rows(paper.asked[4]), merges(paper.asked[4])
        text = "".join(chunk * int(times) for chunk, times in zip(table["Chunk"], table["Times in the text"]))
        total = sum(len(plain.replay(" " + word, pairs)) for word in text.split())
        counts = [len(plain.replay(chunk, pairs)) for chunk in table["Chunk"]]
        assert paper.answers[4][:2] == [
            f"Tokens in each chunk: {listed(counts)}",
            f"Tokens in the text: {total}",
        ]
        fraction, decimal = paper.answers[4][2].removeprefix("Tokens per word: ").split(" = ")
        assert Fraction(fraction) == Fraction(decimal) == Fraction(total, len(text.split()))
        assert all(abs(float(line.split(": ")[1]) - float(decimal)) > 0.1 for line in paper.mistakes[4])
        assert paper.mistakes[4][0].endswith(f"{sum(counts) / 4:.2f}")
        assert (sorted(counts), len(text), len(text.split()), len(pairs)) == ([2, 3, 4, 5], 100, 20, 4)


def test_neighbours_have_other_answers_even_with_the_letters_hidden(quizzes):
    def without_letters(paper):
        rounds = [line.split(" gives ")[1] for line in paper.answers[0]]
        return [
            re.sub("[a-z␣]", "x", line)
            for line in rounds + [line for lines in paper.answers[1:] for line in lines]
        ]

    for quiz in quizzes:
        answers = list(map(without_letters, quiz))
        for n, ours in enumerate(answers):
            for theirs in answers[n + 1 : n + 7]:
                assert not [line for line, other in zip(ours, theirs, strict=True) if line == other]


def test_no_two_papers_ask_the_same(papers):
    assert max(Counter(question for paper in papers for question in paper.asked).values()) == 1


def test_no_two_questions_of_a_paper_share_their_merges(papers):
    for paper in papers:
        learned = plain.learn_merges(texts(paper.asked[0])[0], 3)
        lists = [learned, *(merges(paper.asked[n]) for n in (1, 2, 4))]
        assert len({tuple(pairs[:3]) for pairs in lists}) == 4


def test_a_paper_holds_nothing_but_its_questions(papers):
    """With the givens taken out, all the papers have the same source, so that no answer can be hidden there."""

    def without_givens(sheet):
        sheet = re.sub(r'<code( class="text")?>[^<|]*</code>|Paper \d+ of quiz \w{4}', "", sheet)
        return re.sub(r"(<th>(?:Code point|Times in the text)</th>)(<td>[\d,]+</td>)+", r"\1", sheet)

    assert len({without_givens(paper.sheet) for paper in papers}) == 1
    assert [int(points) for points in re.findall(r"/ (\d+) points", words(papers[0].sheet))] == [
        20,
        6,
        4,
        4,
        3,
        3,
    ]
