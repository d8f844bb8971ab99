"""Our own scikit-learn estimators: the default portfolio, a selector and an autoencoder."""
