"""The pass and the daemon. Only this package decides to write a file in the vault."""
