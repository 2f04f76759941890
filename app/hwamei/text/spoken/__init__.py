"""Numbers, symbols and abbreviations written out as a person would say them."""
