"""Pure functions: values in, HTML or a plot out."""
