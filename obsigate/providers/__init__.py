"""Everything that talks to another program or machine. Nothing else uses the network."""
