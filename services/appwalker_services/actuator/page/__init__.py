"""The scripts that run in a web page, for any browser's driver."""
