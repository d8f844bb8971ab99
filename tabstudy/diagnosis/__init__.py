"""Why a model scores as it does, from the training rows alone."""
