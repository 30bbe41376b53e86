ANSWERS = [
    (
        "def find_parts(token, ranks):\n t = list(token)\n while len(t) > 2:\n"
        "  _, i = min((ranks.get(t[i] + t[i + 1], 99), i) for i in range(len(t) - 1))\n"
        "  t = t[:i] + [t[i] + t[i + 1]] + t[i + 2:]\n return tuple(t)",
        [
            ("> 2", "> 1", "all the way"),
            ("t = list(token)", "return next([token[:i], token[i:]] for i in range(9) if {token[:i], token[i:]} <= set(ranks))", "first cut"),
        ],
    ),
    (
        "def build_prompt(tok, text):\n mark = lambda name: tok.encode(name, allow_special=True)\n"
        " return mark('<|user|>') + tok.encode(text) + mark('<|end|>')",
        [("tok.encode(text)", "mark(text)", "become a special token"), ("(text)", "(text.replace('<|end|>', '').replace('<|user|>', ''))", "Deleting")],
    ),
    (
        "def glitch_tokens(tok, a, b, least):\n t = tok.tokens(a)\n return {x for x in t if t.count(x) >= least and x not in tok.tokens(b)}",
        [(">=", ">", "exactly"), ("tok.tokens(b)", "b", "whose letters"), ("a, b,", "b, a,", "swapped"), (" and x not in tok.tokens(b)", "", "uses too")],
    ),
    (
        "def encode_by_rank(text, ranks, split):\n out = []\n for c in split(text):\n  t = plain.byte_tokens(c)\n"
        "  while found := [(ranks[t[i] + t[i + 1]], i) for i in range(len(t) - 1) if t[i] + t[i + 1] in ranks]:\n"
        "   i = min(found)[1]\n   t[i:i + 2] = [t[i] + t[i + 1]]\n  out += map(ranks.get, t)\n return out",
        [("map(ranks.get, t)", "t", "their ranks"), ("min(found)", "found[0]", "leftmost joint"), ("split(text)", "[text]", "does not keep to")],
    ),
]  # fmt: skip
