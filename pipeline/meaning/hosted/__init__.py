"""With a key, a hosted model reads each mail, code checks what it says, and a second reader must agree."""
