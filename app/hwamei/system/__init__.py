"""What the operating system provides: folders, safe writing, memory, libraries and the desktop's menu."""
