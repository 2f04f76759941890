"""What every place of the window shares: the state machine, tasks, notices, settings and playback."""
