"""Takes the content out of an opaque S/MIME signature. The signature itself is not verified."""

ENCRYPTED = "application/pkcs7-mime"
SIGNATURE = "application/pkcs7-signature"


def is_smime(media_type: str, filename: str | None) -> bool:
    return media_type.endswith("pkcs7-mime") or (filename or "").lower().endswith(".p7m")


def signed_content(data: bytes) -> bytes | None:
    """None if it is encrypted or unreadable, and empty if it holds only certificates or a detached signature."""
    from asn1crypto.cms import ContentInfo

    try:
        envelope = ContentInfo.load(data)
        if envelope["content_type"].native != "signed_data":
            return None
        content = envelope["content"]["encap_content_info"]["content"].native
    except (ValueError, TypeError, KeyError, IndexError, AttributeError, OverflowError, RecursionError):
        return None
    return content if isinstance(content, bytes) else b""
