"""From a student's lines to a `Route` through one question, and how far that route has come."""
