"""Commands, buttons and menus."""
