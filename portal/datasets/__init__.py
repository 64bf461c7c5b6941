"""Uploads, and the revisions that they are read into."""
