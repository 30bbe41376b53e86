"""Right answers to `count_pairs`, in many styles. Each is a list of cells, before the one that checks it."""

from random import Random

STUB = "def count_pairs(tokens):\n    ...\n"
COUNTER = "from collections import Counter"


def using(step):
    """An answer that is right only where the expression `step` is 1."""
    return f"def count_pairs(tokens):\n    counts = {{}}\n    for pair in zip(tokens, tokens[{step}:]):\n        counts[pair] = counts.get(pair, 0) + 1\n    return counts\n"


PLAIN = using(1)
KEPT = {
    "under %%time": [STUB, "%%time\n" + PLAIN],
    "under %%capture": ["%%capture\nT = []\nT.append(0)", using("len(T)")],
    "after %time": ["%time N = 1", "%env BPE_UNUSED=1\n" + using("N")],
    "filled later": ["from collections import defaultdict\nseen = defaultdict(list)", using("len(seen['a'])"), "seen['a'].append(0)"],
    "large table": ["T = {}\nfor i in range(5000):\n    T[i] = i + 1", using("T[4999] - 4999")],
    "class attribute": ["class Config:\n    size = 9\nConfig.size = 2", using("Config.size - 1")],
    "default": ["n = 1", using("width").replace("(tokens):", "(tokens, width=n):"), "n = 9"],
    "rebound": ["n = 9", using("n"), "n = 1"],
    "under if": ["def step(): return 5", "if len('a'):\n    def step(): return 1", using("step()")],
    "under try": ["try:\n    from nowhere import step\nexcept ImportError:\n    def step(): return 1", using("step()")],
    "submodule": ["import urllib.parse", "import urllib", using("len(urllib.parse.quote('a'))")],
    "future": ["from __future__ import annotations", PLAIN.replace("(tokens):", "(tokens: Nowhere) -> Never:")],
    "hint from the course": ["import bpe_core as bpe", PLAIN.replace("(tokens):", "(tokens: list[bpe.Merge]):")],
    "semicolons": ["import math; import itertools; n = 1; print(n)", using("math.floor(n) * next(itertools.count(1))")],
    "star": ["from collections import *\nfrom os import *", "count_pairs = lambda t: Counter(zip(t, t[1:]))"],
    "alias": ["T = [[5]]", "row = T[0]\nrow[0] = 1", using("T[0][0]")],
    "chained": ["A = B = {}", "B[0] = 1", using("A[0]")],
    "as a script": ["if __name__ == '__main__':\n    N = 1", using("N")],
    "global": ["def set_up():\n    global N\n    N = 1", "set_up()", using("N")],
    "argument": ["def fill(x):\n    x.extend([0, 1])\nT = []\nfill(T)", using("T[1]")],
    "method": ["class Box:\n    def __init__(self): self.n = 0\n    def grow(self): self.n += 1\nbox = Box()", "box.grow()", using("box.n")],
    "registry": ["R = {}\ndef note(f):\n    R[f.__name__] = f\n    return f", "@note\ndef one(): return 1", using("R['one']()")],
    "wrapped": [PLAIN, "def loud(f):\n    def inner(t): return f(t)\n    return inner", "count_pairs = loud(count_pairs)"],
    "partial": [COUNTER, "import functools as f\ndef n(k, t): return k(zip(t, t[1:]))\ncount_pairs = f.partial(n, Counter)"],
    "registry with a key": ["R = {}\ndef note(key):\n    def put(f): R[key] = f\n    return put", "@note(0)\ndef one(): return 1", using("R[0]()")],
    "patched on": ["class A: pass\ndef onto(kind):\n    def put(f): setattr(kind, f.__name__, f)\n    return put", "@onto(A)\ndef one(self): return 1", using("A().one()")],
    "subclasses": ["class A:\n    kinds = []\n    def __init_subclass__(kind): A.kinds.append(kind)", "class B(A): pass", using("len(A.kinds)")],
    "a library's object": ["import configparser\nC = configparser.ConfigParser()", "C.read_string('[a]\\nn = 1')", using("C.getint('a', 'n')")],
    "imported over": ["import copy\nshallow = copy.copy", "from copy import deepcopy as copy", using("shallow(copy(1))")],
    "over a builtin": ["real = abs\ndef abs(n): return real(n) - 1", using("abs(-2)")],
    "dataclass": ["from dataclasses import dataclass\n@dataclass\nclass S:\n    n: int = 1", using("S().n")],
    "cache, tried out": ["SEEN = {}\ndef step(n):\n    return SEEN.setdefault(n, 1)", using("step(len(tokens))"), "print(count_pairs(open(__import__('os').devnull).read()))"],
    "a lock": ["import threading\nlock = threading.Lock()", using("1 + lock.locked()")],
    "after an error": ["N = 1", "1 / 0\nN = 7", using("N")],
    "deleted builtin": ["zip = None", "del zip", PLAIN],
    "after %cd": [PLAIN, "%cd .."],
    "own file": ["%%writefile mine.py\ndef one(): return 1\ndef step(): return one()", "from mine import step\none = 5", using("step()")],
}  # fmt: skip
# For these, `check` names the line to move.
LIVE_ONLY = {
    "exec": (["exec('N = 1')", using("N")], "exec('N = 1')"),
    "globals": (["N = 5", "globals()['N'] = 1", using("N")], "globals()['N'] = 1"),
    "last output": (["0 + 1", "N = _\nprint(N)", using("N")], "N = _"),
    "data file": (["%%writefile n.txt\n1", "N = int(open('n.txt').read())", using("N")], "n.txt"),
}

_STARTS = [
    "V = [0]",
    "V = list((0,))",
    "V = []\nV += [0]",
    "import copy\nV = copy.copy([0])",
    "if True:\n    V = [0]",
]
_RAISES = ["V[0] += 1", "V.insert(0, V[0] + 1)", "W = V\nW[0] = W[0] + 1", "V = [V[0] + 1]", "def up(v):\n    v[0] += 1\nup(V)", "for _i in 'a':\n    V[:] = [V[0] + 1]", "%time V[0] += 1"]  # fmt: skip
_NOISE = [
    "print(V)",
    "W = None",
    "up = 3",
    "V.count(0)",
    "1 / 0",
    "def oops(:",
    "U = list(V); U.clear()",
    STUB,
]


def generated(seed):
    """A value that is built up over several cells, among others that have no part in it."""
    random = Random(seed)
    raises = random.choices(_RAISES, k=random.randint(1, 4))
    cells = [random.choice(_STARTS)]
    for cell in raises:
        cells += [*random.sample(_NOISE, 2), cell]
    after_stubs = max((n for n, cell in enumerate(cells, 1) if cell == STUB), default=0)
    cells.insert(random.randint(after_stubs, len(cells)), using(f"V[0] - {len(raises) - 1}"))
    return cells
