"""The two models that a leaderboard names itself."""

BASELINE, ENSEMBLE = "baseline", "ensemble"
