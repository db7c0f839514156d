"""Comparing two single values: their kinds, spellings, dates and near misses."""
