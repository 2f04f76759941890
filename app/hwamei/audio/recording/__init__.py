"""Preparing a person's recording: choosing, assessing and cleaning their speech."""
