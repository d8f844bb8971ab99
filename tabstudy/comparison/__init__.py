"""Whether two runs of a study really differ."""
