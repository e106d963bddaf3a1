"""Reading a capture, and editing its front matter."""
