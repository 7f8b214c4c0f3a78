"""The command line, the web API and page, and the desktop app."""
