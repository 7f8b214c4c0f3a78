"""The web API and the page that `plangrec serve` runs."""
