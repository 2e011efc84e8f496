"""From syntax trees to shaped terms: what names mean, and which shapes fit."""
