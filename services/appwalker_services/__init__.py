"""The five services, the command line and the garden."""
