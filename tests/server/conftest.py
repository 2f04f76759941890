from support.serving import serve, served  # noqa: F401
