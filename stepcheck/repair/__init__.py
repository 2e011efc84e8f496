"""One small change after which a wrong step is proved. Anything may be proposed; only the judge accepts."""

from stepcheck.repair.searching import suggest

__all__ = ["suggest"]
