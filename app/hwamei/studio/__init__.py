"""The one entry point under the window, the command line and the server."""
