"""Search by meaning: a sentence encoder, and the vectors of the catalog. All of it is local."""
