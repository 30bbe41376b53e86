"""The exercises: their cases, known mistakes, hints and solutions, and trying a function on them."""
