"""What one of Python's errors means, in plain words. Why it came about is not guessed at."""

import re

MEANINGS = {  # by a pattern in "TypeName: message", whose groups fill the gaps; the first that fits
    r"'NoneType'|NoneType found": "It uses a value that is `None`.",
    r"expected str instance, bytes found": '`"".join` joins only strings. For bytes, use `+` or `b"".join`.',
    r"expected (?:str instance|a bytes-like object), (\w+) found": "`join` cannot join the `{}` among these items.",
    r'can only concatenate (\w+) \(not "(\w+)"\)': "`+` cannot join `{}` and `{}`. Both sides must be of one kind.",
    r"can't concat (\w+) to (\w+)": "`+` cannot join `{1}` and `{0}`. Both sides must be of one kind.",
    r"operand type\(s\) for (\S+).*: '(\w+)' and '(\w+)'": "Python has no `{}` between `{}` and `{}`.",
    r"'(\S+)' not supported between instances of '(\w+)' and '(\w+)'": "Python has no `{}` between `{}` and `{}`.",
    r"can't multiply sequence by non-int of type '(\w+)'": "Python has no `*` between a sequence and `{}`.",
    r"must be (str|bytes).*, not (str|bytes)|required, not 'str'": "It mixes text and bytes.",
    r"^AttributeError: '(\w+)' object has no attribute '(\w+)'": "This value is of type `{}`, which has no `.{}`.",
    r"'(\w+)' (?:object is not iterable|has no len)": "It needs a collection here, and has a single `{}`.",
    r"'(\w+)' object is not subscriptable": "Square brackets cannot pick an item from a value of type `{}`.",
    r"'(\w+)' object is not callable": "Round brackets call a function, and this value is of type `{}`.",
    r"indices must be integers.* not '?(\w+)": "A position must be a whole number, and this one is of type `{}`.",
    r"'(\w+)' object cannot be interpreted as an integer": "A whole number is needed, and this is of type `{}`.",
    r"'(\w+)' object does not support item": "A value of type `{}` cannot be changed. Make a new one.",
    r"unhashable type: '(list|dict|set)'": "A {} cannot be a key, or be in a set. Use a tuple: `(left, right)`.",
    r"values to unpack|cannot unpack": "It unpacks into more or fewer names than there are items.",
    r"positional argument|keyword argument": "The arguments of a call do not fit the function's `def` line.",
    r"string argument without an encoding": "`bytes` was given a string. Text becomes bytes with `.encode()`.",
    r"bytes must be in range": "A byte's value is from 0 to 255, and `bytes` was given another number.",
    r"^UnicodeDecodeError": "It decodes bytes that are not whole characters, such as only a part of a character.",
    r"^UnicodeEncodeError: '(\S+)'": "The encoding `{}` lacks this character. UTF-8 has them all.",
    r"^IndexError": "It asks for an item that is not there: the position is past the end, or there are no items.",
    r"^KeyError: (.*)": "It looks up `{}` in something that has no such key.",
    r"not in list|not in tuple|substring not found": "It searches a list or a string for something that is not in it.",
    r"(max|min)\(\) .*empty": "It calls `{}` on something empty, so there is no item to choose.",
    r"^UnboundLocalError: .*?'(\w+)'": "`{}` is used before this function has given it a value.",
    r"^NameError: name '(\w+)'": "`{}` is not defined. Check its spelling, import it, or run its cell.",
    r"^RecursionError": "It calls itself too many times over. Does each call have less to do than the one before?",
    r"^ZeroDivisionError": "It divides by 0.",
    r"math domain error|expected a positive": "It takes the logarithm of 0 or less. A very small number rounds to 0.",
}


def meaning(error: str) -> str:
    """What an error such as "KeyError: 'a'" means, in plain words, or "" if it is not one that we know."""
    for pattern, sentence in MEANINGS.items():
        if found := re.search(pattern, error):
            return sentence.format(*found.groups())
    return ""
