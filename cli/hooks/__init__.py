"""What an agent runs as a conversation starts, calls a tool, compacts and ends."""
