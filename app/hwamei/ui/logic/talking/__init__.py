"""What lies behind the Talk view."""
