"""Which tags and block labels a post's languages call for."""
