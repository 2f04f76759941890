"""Controllers for the list of documents, the open one and its export."""
