ANSWERS = [
    (
        "def encode_words(t, v):\n ids = {w: i for i, w in enumerate(v)}\n return [ids.get(w) for w in t.split()]",
        [("split()", "split() if w in ids", "vanishes"), ("t.split", "t.lower().split", "capitals"), (".get(w)", "[w]", "KeyError")],
    ),
    (
        "def confusable():\n return ['a cat', 'no cat']",
        [("no cat", "a cat", "the same"), ("no cat", "the cat", "tell them apart"), (", 'no cat'", "", "two strings")],
    ),
]  # fmt: skip
