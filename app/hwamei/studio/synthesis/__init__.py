"""Makes the sound of single sentences: options, the cache, rendering and prefetching."""
