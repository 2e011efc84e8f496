"""The notation of each topic: a syntax tree goes in, and a pre-term comes out."""
