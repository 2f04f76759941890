"""What `hwamei talk` needs without Qt: the rules for a line, and commands for the running window."""
