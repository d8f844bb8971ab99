"""Learners written out in NumPy, close to their mathematics. They are for reading too."""
