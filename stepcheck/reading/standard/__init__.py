"""The standard formulas of statistics, against which a definition that the words name is compared."""
