"""Registers keys with Windows or X11, which then report them to Hwamei alone, whichever program has the keyboard."""
