"""The tables that Moodle and Canvas export, and take back filled in.

An upload has a row only for a student whose grade it sets. Both platforms leave everyone else alone, so
whatever those students have in the gradebook is safe, even if they were given it after the export.
"""

from .upload import Gradebook, Upload

__all__ = ["Gradebook", "Upload"]
