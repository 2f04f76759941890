"""A local server with OpenAI's speech API."""

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8880
