"""Your own estimators and functions. Name them in params.yaml as custom.MODULE.NAME."""
