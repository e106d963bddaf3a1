"""Joins the lines that `format=flowed` (RFC 3676) broke."""

_MAX_LINES = 100_000


def unflow(text: str, *, delete_space: bool) -> str:
    paragraphs: list[tuple[int, list[str]]] = []
    flowing = False
    for line in text.split("\n", _MAX_LINES):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if not flowing or depth != paragraphs[-1][0] or content == "-- ":
            paragraphs.append((depth, []))
        flowing = content.endswith(" ") and content != "-- "
        paragraphs[-1][1].append(content[:-1] if flowing and delete_space else content)
    return "\n".join("> " * depth + "".join(pieces) for depth, pieces in paragraphs)
