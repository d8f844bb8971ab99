"""Python objects from outside a stage: named by import path, or saved in a file."""
