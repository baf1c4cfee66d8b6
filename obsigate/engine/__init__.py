"""The pass, the daemon and the list of features. Only this package has vault files changed."""
