"""Results kept between runs, in the user's cache folder.

A function that is `remembered` is answered from the cache while one is `opened`, and is otherwise just
called. Its key is a digest of all of its arguments, and a cache serves only the code that wrote it. So the
answers are those of a run with no cache, and a cache that is damaged or cannot be written costs only time.
"""

from stepcheck.cache.store import opened, recalled, remembered

__all__ = ["opened", "recalled", "remembered"]
