"""The Write place: the editor, directing, the cast and readings."""
