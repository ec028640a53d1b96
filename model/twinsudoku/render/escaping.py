"""Keeps text from a user's file from acting as anything but text."""


def plain(text: str) -> str:
    """Return the text with line breaks, escape codes and other control characters spelt out."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
