"""Make and maintain a study's DVC project: its params file, scripts and pins."""
