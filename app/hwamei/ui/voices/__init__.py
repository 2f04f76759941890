"""The Voices place: choosing, recording, designing and refining voices."""
