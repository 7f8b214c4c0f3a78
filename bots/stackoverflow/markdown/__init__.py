"""Reading a post as the site will show it, and editing it."""
