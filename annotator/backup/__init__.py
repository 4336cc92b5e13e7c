"""Backups that restore on either database, and the schema changes that they go through."""
