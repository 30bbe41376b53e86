ANSWERS = [
    (
        "def build_vocab(p):\n out = []\n for x in p:\n  if x not in out: out.append(x)\n return sorted(out)",
        [("if x not in out: ", "", "twice"), ("sorted(out)", "out", "sorted order"), ("sorted(", "set(", "a set")],
    ),
    (
        "def encode_chars(t, v):\n ids = {c: i for i, c in enumerate(v)}\n return tuple(ids[c] for c in t)",
        [("(v)", "(v, 1)", "from 0"), ("in t)", "in t.replace(' ', ''))", "A space"), ("ids[c]", "ord(c)", "own numbers")],
    ),
    (
        "def encode_words(t, v):\n ids = {w: i for i, w in enumerate(v)}\n return [ids.get(w) for w in t.split()]",
        [("split()", "split() if w in ids", "vanishes"), ("t.split", "t.lower().split", "capitals"), (".get(w)", "[w]", "KeyError")],
    ),
    (
        "def confusable():\n return ['a cat', 'no cat']",
        [("no cat", "a cat", "the same"), ("no cat", "the cat", "tell them apart"), (", 'no cat'", "", "two strings")],
    ),
]  # fmt: skip
