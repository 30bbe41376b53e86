"""An answer to the project, from its contracts and the standard library alone."""

import re
from collections import Counter, defaultdict

SINGLES = [bytes([value]) for value in range(256)]
HIDDEN = [*range(33), *range(127, 161), 173]
LETTER = {value: chr(256 + HIDDEN.index(value) if value in HIDDEN else value) for value in range(256)}
VALUE = {letter: value for value, letter in LETTER.items()}


def singles(chunk):
    return [SINGLES[value] for value in chunk.encode()]


def pairs_of(row):
    return list(zip(row, row[1:]))


def glued(row, pair):
    result, i = [], 0
    while i < len(row):
        width = 2 if tuple(row[i : i + 2]) == pair else 1
        result.append(b"".join(row[i : i + width]))
        i += width
    return result


def vocabulary(merges):
    return SINGLES + [left + right for left, right in merges]


def cut_at(text, names):
    longest_first = sorted(names, key=len, reverse=True)
    return re.split("(" + "|".join(map(re.escape, longest_first)) + ")", text) if names else [text]


def train_merges(text, limit, split):
    rows, merges = [singles(chunk) for chunk in split(text)], []
    while len(merges) < limit:
        counts = Counter(pair for row in rows for pair in pairs_of(row))
        best = max(counts, key=counts.get, default=None)
        if counts[best] < 2:
            break
        merges.append(best)
        rows = [glued(row, best) for row in rows]
    return merges


def text_to_ids(text, merges, split):
    ranks = {pair: rank for rank, pair in enumerate(merges)}
    id_of = {token: i for i, token in enumerate(vocabulary(merges))}
    ids = []
    for row in map(singles, split(text)):
        while known := [pair for pair in pairs_of(row) if pair in ranks]:
            row = glued(row, min(known, key=ranks.get))
        ids += [id_of[token] for token in row]
    return ids


def ids_to_text(ids, merges, special):
    tokens = vocabulary(merges) + [name.encode() for name in special]
    return b"".join(tokens[i] for i in ids).decode(errors="replace")


def encode_special(text, merges, split, special, allowed):
    ids = []
    for n, part in enumerate(cut_at(text, allowed)):
        ids += [256 + len(merges) + special.index(part)] if n % 2 else text_to_ids(part, merges, split)
    return ids


def train_special(text, limit, split, special):
    stretches = cut_at(text, special)[::2]
    return train_merges(text, limit, lambda _: [chunk for part in stretches for chunk in split(part)])


def save_merges(merges, path):
    lines = [" ".join("".join(LETTER[value] for value in token) for token in pair) for pair in merges]
    with path.open("w", encoding="utf-8") as file:
        file.write("\n".join(["#version: 0.2", *lines]) + "\n")


def load_merges(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    if lines[:1] != ["#version: 0.2"]:
        raise ValueError("the header is missing")
    rows = [line.split(" ") for line in lines[1:]]
    if any(len(row) != 2 or "" in row for row in rows):
        raise ValueError("a line does not hold two tokens")
    return [tuple(bytes(VALUE[letter] for letter in token) for token in row) for row in rows]


def gpt2_ids(text, merges, split):
    place = {value: i for i, value in enumerate(sorted(LETTER, key=LETTER.get))}
    return [place.get(i, i) for i in text_to_ids(text, merges, split)]


def encode_file(file, merges, split):
    waiting = ""
    while block := file.read(4096):
        waiting += block
        safe = max((found.start() for found in re.finditer(r"(?<=\S) ", waiting)), default=0)
        yield from text_to_ids(waiting[:safe], merges, split)
        waiting = waiting[safe:]
    yield from text_to_ids(waiting, merges, split)


def train_fast(text, limit, split):
    distinct = Counter(split(text))
    rows, times = [singles(chunk) for chunk in distinct], list(distinct.values())
    counts, holders, merges = Counter(), defaultdict(set), []

    def enter(n):
        for pair in pairs_of(rows[n]):
            counts[pair] += times[n]
            holders[pair].add(n)

    def leave(n):
        for pair in pairs_of(rows[n]):
            counts[pair] -= times[n]
            holders[pair].discard(n)

    def first_place(pair):
        n = min(holders[pair])
        return n, pairs_of(rows[n]).index(pair)

    for n in range(len(rows)):
        enter(n)
    while len(merges) < limit and (most := max(counts.values(), default=0)) >= 2:
        best = min((pair for pair, count in counts.items() if count == most), key=first_place)
        merges.append(best)
        for n in list(holders[best]):
            leave(n)
            rows[n] = glued(rows[n], best)
            enter(n)
    return merges
