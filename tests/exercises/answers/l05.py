ANSWERS = [
    (
        "def hold_out(d):\n return [x for i, x in enumerate(d) if i % 5 != 4], d[4::5]",
        [("!= 4], d[4:", "!= 0], d[0:", "1st, 6th"), (" if i % 5 != 4", "", "leak")],
    ),
    (
        "def first_whole(tok, w):\n for n in range(0, len(tok.merges) + 1):\n  if tok.after(n).tokens(w) == [w]: return n",
        [("(0,", "(1,", "Start from 0"), (" + 1", "", "last merge")],
    ),
]  # fmt: skip
